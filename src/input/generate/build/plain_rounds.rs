//! Takes the proposals for a `repeat` whole, where its rounds are only lines of numbers that nothing else bears on.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::Builder;
use crate::spec::{Interval, Order, Repeat, Shape, Slot, Statement};

/// A round that must differ from all others is drawn again at most this often, from a range that widens each time.
const MOST_DRAWS: u32 = 200;

struct PlainColumn {
    slot: Slot,
    range: Interval,
    numbers: Vec<i128>,
}

impl<'a> Builder<'a> {
    /// Whether it could.
    pub(super) fn take_plain_rounds(&mut self, repeat: &'a Repeat, rounds: usize) -> bool {
        let Some(mut columns) = self.plain_columns(repeat, rounds) else { return false };
        if let Some(Shape::Order { order, chosen }) = &repeat.shape {
            let all: Vec<Slot> = columns.iter().map(|column| column.slot).collect();
            let keys = chosen
                .as_ref()
                .unwrap_or(&all)
                .iter()
                .filter_map(|slot| all.iter().position(|own| own == slot));
            let keys: Vec<usize> = keys.collect();
            if *order != Order::Sorted && !self.make_distinct(&mut columns, &keys, rounds) {
                return false;
            }
            if *order != Order::Distinct {
                let key = |round: usize| {
                    keys.iter().map(|&key| &columns[key].numbers).map(move |numbers| numbers[round])
                };
                let mut sorted: Vec<usize> = (0..rounds).collect();
                sorted.sort_by(|&one, &other| key(one).cmp(key(other)));
                columns.iter_mut().for_each(|column| {
                    column.numbers = sorted.iter().map(|&round| column.numbers[round]).collect()
                });
            }
        }
        for column in columns {
            self.partial.env.column_mut(column.slot).numbers_mut().extend(column.numbers);
        }
        true
    }

    fn plain_columns(&self, repeat: &'a Repeat, rounds: usize) -> Option<Vec<PlainColumn>> {
        (rounds > 0 && self.retries == 0 && repeat.terminator.is_none()).then_some(())?;
        let mut columns = Vec::new();
        for statement in &repeat.body {
            let Statement::Line(line) = statement else { return None };
            for (values, target) in
                line.values().flat_map(|values| values.targets.iter().map(move |target| (values, target)))
            {
                let slot = target.slot;
                let is_free = values.order.is_none() && values.membership.is_none() && target.array.is_none();
                (is_free
                    && self.analysis.on(slot).is_empty()
                    && self.context.features.varies[slot.0] < repeat.depth)
                    .then_some(())?;
                let numbers =
                    self.proposals[slot.0].as_ref()?.numbers_from(self.place(slot)).get(..rounds)?;
                let range = self.members(values, slot).ok().filter(|members| members.is_whole_range())?.range;
                numbers.iter().all(|&number| range.contains(number)).then_some(())?;
                columns.push(PlainColumn { slot, range, numbers: numbers.to_vec() });
            }
        }
        Some(columns)
    }

    fn make_distinct(&mut self, columns: &mut [PlainColumn], keys: &[usize], rounds: usize) -> bool {
        let mut seen = FxHashSet::with_capacity_and_hasher(rounds, Default::default());
        let mut bits = 0;
        (0..rounds).all(|round| {
            (0..MOST_DRAWS).any(|draw| {
                let mut hasher = FxHasher::default();
                for &key in keys {
                    let PlainColumn { range, numbers, .. } = &mut columns[key];
                    if draw > 0 {
                        numbers[round] = self.rng.within(range.around(numbers[round], 1 << bits));
                    }
                    numbers[round].hash(&mut hasher);
                }
                // The range stays as wide as the rounds before needed it, so that few are drawn more than twice.
                bits = (bits + u32::from(draw > 1)).min(126);
                seen.insert(hasher.finish())
            })
        })
    }
}
