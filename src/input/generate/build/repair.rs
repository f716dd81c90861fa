//! Mends what looking ahead cannot arrange for a `require`: counted letters and values, and single cells.

use super::{Attempt, Builder, Stuck};
use crate::input::analysis::idioms::{Frequency, Occurrences};
use crate::input::generate::recipe::Adherence;
use crate::input::rng::Rng;
use crate::spec::{
    Arity, Binary, Column, Comparison, CountKind, Expr, Interval, Members, Node, Order, Repeat, Slot,
};

/// Counts are kept in an array for a range of at most this many values.
const MOST_COUNTED: u128 = 10_000_000;

impl Builder<'_> {
    pub(super) fn repair(&mut self, condition: &Expr) -> Attempt {
        if let Node::Binary(Binary::And, left, right) = &condition.node {
            return self.repair(left).and_then(|()| self.repair(right));
        }
        let holds = |builder: &Self| builder.partial.env.holds(condition);
        let counted = Occurrences::of(condition);
        let is_missing = counted
            .is_some_and(|counted| self.context.features.scarce.contains(&(counted.slot, counted.letter)));
        if (is_missing && !self.is_replaying) || !holds(self)? {
            let mended = match counted {
                Some(counted) => self.recount(counted),
                None => self.set_cell(condition),
            };
            self.needs_rereading |= mended.is_some();
            if !holds(self)? {
                return Err(Stuck::At(condition.span));
            }
        }
        Ok(())
    }

    /// Before the loop that checks it, moves values from those that occur too often to those that may occur more.
    pub(super) fn even_out(
        &mut self,
        repeat: &Repeat,
        Frequency { lists, comparison, bound }: &Frequency,
    ) -> Option<()> {
        let (CountKind::Indexed { range, .. }, env) = (&repeat.count.kind, &mut self.partial.env) else {
            return None;
        };
        let range = Some(Interval::from(env.bounds(range).ok()?))
            .filter(|range| !range.is_empty() && range.width() < MOST_COUNTED)?;
        let allowed = Interval::point(env.number(bound).ok()?).admitted_by(*comparison);
        let mut places = Vec::new();
        for list in lists {
            let Node::Name { slot, depth } = list.node else { return None };
            let numbers = env.column(slot).numbers();
            places.extend(
                (env.round_start(slot, depth)..numbers.len())
                    .filter(|&at| range.contains(numbers[at]))
                    .map(|at| (slot, at)),
            );
        }
        let mut counts = vec![0; range.size() as usize];
        places
            .iter()
            .for_each(|&(slot, at)| counts[(env.column(slot).numbers()[at] - range.low) as usize] += 1);
        self.rng.shuffle(&mut places);
        for level in [allowed.low, allowed.high] {
            let mut lacking = 0;
            for &(slot, at) in &places {
                let own = (env.column(slot).numbers()[at] - range.low) as usize;
                if counts[own] > level {
                    let Some(skipped) = counts[lacking..].iter().position(|&count| count < level) else {
                        break;
                    };
                    lacking += skipped;
                    (counts[own], counts[lacking]) = (counts[own] - 1, counts[lacking] + 1);
                    env.column_mut(slot).numbers_mut()[at] = range.low + lacking as i128;
                    self.needs_rereading = true;
                }
            }
        }
        Some(())
    }

    /// Brings the number of one letter to what the condition allows.
    fn recount(
        &mut self,
        counted @ Occurrences { slot, depth, letter, comparison, bound }: Occurrences,
    ) -> Option<()> {
        let bound = Interval::point(self.partial.env.number(bound).ok()?);
        let (style, features) = (self.style(slot), &self.context.features);
        let is_counted = |other: char| features.counted.contains(&(slot, other));
        let filler = features.alphabets[slot.0].as_ref()?.iter().take(100).find(|&other| !is_counted(other));
        let first =
            depth.map_or(self.place(slot).checked_sub(1)?, |depth| self.partial.env.round_start(slot, depth));
        let texts = self.partial.env.column_mut(slot).texts_mut();
        let start = if first < texts.len() { texts.place(first).start } else { texts.chars().len() };
        let cells = &mut texts.chars_mut()[start..];
        let mut own: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == letter).collect();
        if let Some(partner) = counted.partner() {
            // Each change of one letter to the other closes the gap by two.
            let excess = own.len() as i128 - bound.admitted_by(comparison).clamp(own.len() as i128);
            let (old, new) = if excess > 0 { (letter, partner) } else { (partner, letter) };
            let mut places: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == old).collect();
            self.rng.shuffle(&mut places);
            let (excess, mut places) = (excess.unsigned_abs() as usize, places.into_iter());
            places.by_ref().take(excess / 2).for_each(|at| cells[at] = new);
            places.take(excess % 2).for_each(|at| cells[at] = filler.unwrap_or(new));
            return Some(());
        }
        let is_free = |at: &usize| cells[*at] != letter && (filler.is_none() || !is_counted(cells[*at]));
        let mut free: Vec<usize> = (0..cells.len()).filter(is_free).collect();
        let allowed = bound.admitted_by(comparison).meet(Interval::new(0, (own.len() + free.len()) as i128));
        let rng = &mut self.rng;
        let wanted = match comparison {
            _ if allowed.is_empty() => return None,
            Comparison::NotEqual => own.len() as i128 + if free.is_empty() { -1 } else { 1 },
            Comparison::AtMost | Comparison::Less if own.is_empty() && rng.percent(50) => allowed.high,
            Comparison::AtMost | Comparison::Less if own.is_empty() => {
                rng.logarithmic(allowed.high as u128) as i128
            }
            _ => allowed.clamp(own.len() as i128),
        }
        .max(0) as usize;
        if own.len() > wanted {
            let other = filler
                .or_else(|| features.alphabets[slot.0].as_ref()?.iter().find(|&other| other != letter))?;
            rng.shuffle(&mut own);
            own[wanted..].iter().for_each(|&at| cells[at] = other);
        }
        // Marks at the two ends of a grid make the longest routes.
        let is_at_an_end = style.adherence == Adherence::Strict || Rng::new(style.detail ^ 1).percent(45);
        let nth = features.counted.iter().position(|&counted| counted == (slot, letter)).unwrap_or(0);
        for placed in own.len()..wanted.min(own.len() + free.len()) {
            let end = if (nth + (style.detail >> 9) as usize).is_multiple_of(2) { 0 } else { free.len() - 1 };
            let at = free.swap_remove(if is_at_an_end && placed == 0 { end } else { rng.below(free.len()) });
            cells[at] = letter;
        }
        Some(())
    }

    /// `a[1] == 0`, `row[n][m] != "#"` and the like.
    fn set_cell(&mut self, condition: &Expr) -> Option<()> {
        let Node::Binary(Binary::Compare(comparison), left, right) = &condition.node else { return None };
        self.set(left, *comparison, right).or_else(|| self.set(right, comparison.mirrored(), left))
    }

    fn set(&mut self, cell: &Expr, comparison: Comparison, other: &Expr) -> Option<()> {
        // Evaluating `other` may copy a long list, and this runs for each round that is drawn again.
        matches!(cell.node, Node::Character(..) | Node::Element(..)).then_some(())?;
        (other.arity != Arity::List).then_some(())?;
        let other = self.partial.env.values(other).ok().filter(|values| values.len() == 1)?;
        match (&cell.node, other) {
            (Node::Character(text, index), Column::Texts(other)) => {
                let ((slot, at), index) = (self.locate(text)?, self.index(index)?);
                let letters = self.context.features.alphabets[slot.0].as_ref()?;
                let letter = letters
                    .iter()
                    .take(1000)
                    .find(|&letter| comparison.accepts([letter][..].cmp(other.get(0))))?;
                let texts = self.partial.env.column_mut(slot).texts_mut();
                let place = texts.place(at).nth(index)?;
                texts.chars_mut()[place] = letter;
            }
            (Node::Element(..), Column::Numbers(other)) => {
                let (slot, at) = self.locate(cell)?;
                let numbers = self.partial.env.column_mut(slot).numbers_mut();
                let start = at.saturating_sub(1000);
                // An exchange keeps a permutation one.
                let fitting =
                    numbers[start..].iter().position(|number| comparison.accepts(number.cmp(&other[0])));
                match fitting {
                    Some(found) => numbers.swap(at, start + found),
                    None => {
                        numbers[at] = Interval::point(other[0]).admitted_by(comparison).clamp(numbers[at])
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// The place in its column of a single value, or of one element of a list.
    fn locate(&self, expr: &Expr) -> Option<(Slot, usize)> {
        let (slot, at) = match &expr.node {
            &Node::Name { slot, .. } => (slot, self.place(slot).checked_sub(1)?),
            Node::Element(list, index) => {
                let Node::Name { slot, depth } = list.node else { return None };
                (slot, self.partial.env.round_start(slot, depth).checked_add(self.index(index)?)?)
            }
            _ => return None,
        };
        (at < self.place(slot)).then_some((slot, at))
    }

    fn index(&self, index: &Expr) -> Option<usize> {
        usize::try_from(self.partial.env.number(index).ok()?).ok()?.checked_sub(1)
    }
}

/// Makes each number stand so to the next.
pub fn arrange_neighbours(list: &mut [i128], members: &Members, comparison: Comparison) -> Option<()> {
    match comparison {
        Comparison::Equal => (1..list.len()).for_each(|at| list[at] = list[0]),
        Comparison::NotEqual => {
            for at in 1..list.len() {
                if list[at] == list[at - 1] {
                    let above = list[at].checked_add(1).and_then(|next| members.at_least(next));
                    list[at] = above.or_else(|| members.at_most(list[at].checked_sub(1)?))?;
                }
            }
        }
        Comparison::AtMost | Comparison::AtLeast => members.put_in_order(list, Order::Sorted)?,
        Comparison::Less | Comparison::Greater => members.put_in_order(list, Order::Increasing)?,
    }
    if matches!(comparison, Comparison::AtLeast | Comparison::Greater) {
        list.reverse();
    }
    Some(())
}
