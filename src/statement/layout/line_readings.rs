//! The ways in which a clause may give the values of a line, and how far each departs from what it says.

use super::queries::forms_in;
use super::search::{Options, Search};
use super::{Clause, Item, MOST_SINGLES, Rounds, Step};
use crate::spec::Binary;
use crate::statement::formula::{Formula, Name};

impl Search<'_, '_> {
    /// `ahead` has the next line of each sample, and `tails` all that are left.
    pub(super) fn contents(
        &self,
        clause: &Clause,
        nth: usize,
        rounds: Option<&Rounds>,
        ahead: &[Vec<&str>],
        tails: &[Vec<&str>],
    ) -> Options<Vec<Step>> {
        let own = |items: Vec<Item>| {
            Vec::from_iter(items.into_iter().map(|item| Item {
                sentence: clause.sentence,
                clause: nth,
                ..item
            }))
        };
        let said = clause.lines.first().map_or(&[][..], Vec::as_slice);
        let is_repeated = rounds.is_some();
        let mut first = self.line_readings(clause, rounds, ahead, false);
        if said.iter().chain(&clause.spare).any(|item| !item.is_bounded)
            && said.iter().chain(&clause.spare).any(|item| item.is_bounded)
        {
            first.extend(self.line_readings(clause, rounds, ahead, true));
        }
        if !clause.is_certain
            && clause.counts.contains(&Formula::Integer(said.len() as i128))
            && said.iter().any(|item| self.is_declared(item))
        {
            first.insert(0, (0, said.to_vec()));
        }
        if is_repeated && !clause.is_certain && said.iter().any(|item| item.length.is_some()) {
            first.push((1, said.iter().map(|item| Item { length: None, ..item.clone() }).collect()));
        }
        let later = || clause.lines.iter().skip(1).map(|items| Step::Line(own(items.clone())));
        let mut options: Options<Vec<Step>> = first
            .into_iter()
            .map(|(cost, items)| (cost, [Step::Line(own(items))].into_iter().chain(later()).collect()))
            .collect();
        if is_repeated && !clause.is_certain {
            if clause.alternatives.len() > 1 {
                options.insert(
                    0,
                    (0, vec![Step::OneOf(clause.alternatives.iter().cloned().map(own).collect())]),
                );
            }
            options.extend(forms_in(tails).map(|forms| {
                (
                    5 + forms.len() as u32 / 2
                        + 4 * u32::from(clause.counts.iter().any(|count| count.integer().is_none())),
                    vec![Step::OneOf(forms.into_iter().map(own).collect())],
                )
            }));
        }
        options
    }

    fn line_readings(
        &self,
        clause: &Clause,
        rounds: Option<&Rounds>,
        ahead: &[Vec<&str>],
        takes_only_bounded: bool,
    ) -> Options<Vec<Item>> {
        let said = clause.lines.first().map_or(&[][..], Vec::as_slice);
        let (mut options, has_words) =
            (Vec::new(), ahead.iter().flatten().any(|token| token.parse::<f64>().is_err()));
        let joined = |items: &[Item]| {
            Vec::from_iter(
                items
                    .iter()
                    .map(|item| Item { is_joined: item.is_joined != item.length.is_some(), ..item.clone() }),
            )
        };
        let with_length = |items: &[Item], length: &Formula| {
            let mut items = items.to_vec();
            items
                .last_mut()
                .into_iter()
                .for_each(|last| (last.length, last.is_indexed) = (Some(length.clone()), true));
            items
        };
        if clause.is_certain {
            let readings = [said.to_vec()]
                .into_iter()
                .chain(clause.other_lengths.iter().map(|length| with_length(said, length)));
            readings.for_each(|items| options.extend([(1, joined(&items)), (0, items)]));
            let prose = said.iter().enumerate().map(|(nth, item)| Item {
                is_prose: nth + 1 == said.len() && item.length.is_none(),
                ..item.clone()
            });
            options.extend(has_words.then(|| (4, prose.collect())));
        }
        let doubt = if clause.is_certain { 8 } else { 0 };
        let fresh = said
            .iter()
            .chain(&clause.spare)
            .filter(|item| self.is_new(item, clause) && (item.is_bounded || !takes_only_bounded));
        let named = fresh.fold(Vec::new(), |mut named: Vec<Item>, item| {
            named.extend(
                (!named.iter().any(|other| {
                    other.name == item.name
                        || item
                            .name
                            .as_ref()
                            .is_some_and(|name| other.is_indexed && other.is_same_value(name))
                }))
                .then(|| item.clone()),
            );
            named
        });
        let own = said
            .iter()
            .filter(|item| self.is_new(item, clause) && (item.is_bounded || !takes_only_bounded))
            .count();
        let has_bounded = named.iter().any(|item| item.is_bounded);
        // A number that has no limit is more likely to be a word of the story than a value.
        let unbounded = |len: usize| {
            u32::from(has_bounded && !has_words && named.iter().take(len).any(|item| !item.is_bounded))
        };
        let anonymous = |place: usize| Item {
            name: Some(Name::plain(&format!("?{}.{place}", self.steps.len()))),
            ..Item::default()
        };
        let padded = |len: usize| {
            Vec::from_iter(
                (0..len).map(|place| named.get(place).cloned().unwrap_or_else(|| anonymous(place))),
            )
        };
        let departure = |len: usize| {
            doubt
                + unbounded(len)
                + if len > named.len() { 1 + 2 * u32::from(own > 0) } else { u32::from(len != own) }
        };
        let widths: Vec<usize> = ahead.iter().map(Vec::len).collect();
        let is_stated = |len: usize| clause.counts.contains(&Formula::Integer(len as i128));
        for len in 1..=named.len().max(widths.first().copied().unwrap_or(0).min(MOST_SINGLES)) {
            let items = padded(len);
            let says_array = clause.counts.iter().any(|count| count.integer().is_none())
                && items.iter().all(|item| item.length.is_none());
            let cost = if is_stated(len) {
                doubt
                    + unbounded(len)
                    + u32::from(len > named.len() && own > 0)
                    + 2 * u32::from(len > named.len() + 4)
            } else {
                // Several unnamed values are more likely an array whose length the samples hardly vary.
                let most_unnamed = if rounds.is_none() || clause.is_grid { 1 } else { 3 };
                departure(len) + u32::from(says_array) + u32::from(len > named.len() + most_unnamed) * 2
            };
            if items.iter().any(|item| item.length.is_some()) {
                options.push((cost + 1, joined(&items)));
            }
            if len <= 3 && len <= named.len() + 2 {
                let mut lengths: Options<Formula> = clause
                    .counts
                    .iter()
                    .filter(|count| count.integer().is_none_or(|count| count > 3))
                    .map(|count| (0, count.clone()))
                    .collect();
                let mut sizes = self.sizes();
                sizes.sort_by_key(
                    |(_, size)| matches!(rounds, Some(Rounds::Counted { count, .. }) if count == size),
                );
                lengths.extend(
                    items[..len - 1].iter().filter_map(|item| Some((1, Formula::Name(item.name.clone()?)))),
                );
                lengths.extend(sizes.iter().flat_map(|(_, size)| {
                    [
                        (1, size.clone()),
                        (4, size.clone().plus(-1)),
                        (5, size.clone().with(Binary::Multiply, Formula::Integer(2))),
                        (6, Formula::Integer(2).with(Binary::Power, size.clone())),
                        (6, Formula::Integer(2).with(Binary::Power, size.clone()).plus(-1)),
                    ]
                }));
                // The rows of a triangle.
                lengths.extend(rounds.filter(|_| len == 1).map(|_| (3, Formula::Name(Name::plain("i")))));
                lengths.extend(
                    widths
                        .first()
                        .filter(|&&width| width > 4 && len == 1)
                        .map(|&width| (4, Formula::Integer(width as i128))),
                );
                let is_plural = items[len - 1].is_indexed || len > named.len() || clause.is_grid;
                for (extra, length) in lengths {
                    let (cost, items) = (
                        departure(len) + extra + if is_plural { 0 } else { 2 },
                        with_length(&items, &length),
                    );
                    options.extend(clause.is_unspaced.then(|| (cost, joined(&items))));
                    options.push((cost, items));
                }
            }
            options.push((cost, items));
        }
        let is_wide = widths.iter().any(|&width| width > 1);
        if is_wide || clause.has_spaces {
            options.extend(has_words.then(|| {
                (
                    if clause.has_spaces { 2 * u32::from(!is_wide && rounds.is_none()) } else { 7 },
                    vec![Item { is_prose: true, length: None, ..padded(1).remove(0) }],
                )
            }));
        }
        options.sort_by_key(|(cost, _)| *cost);
        options
    }
}
