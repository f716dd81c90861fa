//! Small changes to the columns of an input. They need not keep it valid: the builder sees to that.

use std::ops::Range;
use std::sync::Arc;

use super::context::Context;
use super::recipe::Recipe;
use super::shapes::Weighted;
use super::shapes::distribution::{Distribution, Spread};
use crate::input::Input;
use crate::input::rng::Rng;
use crate::spec::Cursor;
use crate::spec::{Column, Count, CountKind, Domain, Expr, Repeat, Slot, Statement, for_each_field};

/// The first parent, with one to three changes.
pub fn mutated(context: &Context, [parent, mate]: &[Arc<Input>; 2], recipe: &Recipe) -> Input {
    let mut mutator =
        Mutator { context, recipe, columns: parent.columns().to_vec(), rng: Rng::stream(recipe.seed, 1) };
    let slots = &context.features.styled;
    let mut changes = mutator.rng.pick(&[1, 1, 1, 2, 3]);
    for _ in 0..if slots.is_empty() { 0 } else { 12 } {
        let slot = mutator.rng.pick(slots);
        let changed = match mutator.rng.below(10) {
            0..=2 => mutator.resize(slot),
            3 if !Arc::ptr_eq(parent, mate) => mutator.splice(slot, mate),
            _ if context.analysis.sizes.dimensions[slot.0].is_some()
                && mutator.columns[slot.0].texts().len() == 0 =>
            {
                None
            }
            _ => mutator.change_numbers(slot).or_else(|| mutator.change_text(slot)),
        };
        changes -= usize::from(changed.is_some());
        if changes == 0 {
            break;
        }
    }
    Input::from_columns(mutator.columns)
}

struct Mutator<'a> {
    context: &'a Context,
    recipe: &'a Recipe,
    columns: Vec<Column>,
    rng: Rng,
}

/// What becomes of a run of elements or rounds.
#[derive(Clone, Copy)]
enum Resize {
    Delete,
    /// So many copies go in at this place.
    Copy {
        to: usize,
        times: usize,
    },
}

impl Mutator<'_> {
    fn change_numbers(&mut self, slot: Slot) -> Option<()> {
        let Column::Numbers(numbers) = &mut self.columns[slot.0] else { return None };
        let (rng, constants) = (&mut self.rng, &self.context.constants.values);
        let (at, other) = (rng.below(numbers.len()), rng.below(numbers.len()));
        let old = *numbers.get(at)?;
        let hull = self.context.analysis.hulls[slot.0];
        let range = hull.around(hull.origin(), self.recipe.magnitude.max(old.unsigned_abs()));
        let new = match rng.below(5) {
            0 => old.saturating_add(rng.pick(&[-1, 1, -1, 1, -2, 2])),
            1 => numbers[other].saturating_add(rng.nudge() * rng.below(2) as i128),
            2 => rng.pick(&[
                old / 2,
                old.saturating_mul(2),
                old.saturating_neg(),
                old.saturating_add(numbers[other]),
            ]),
            _ if self.context.features.values.contains(&slot) => {
                Distribution::new(Spread::draw(rng), constants, rng).draw(range, constants, rng)
            }
            _ => rng.below(4) as i128,
        };
        let part = at.min(other)..at.max(other) + 1;
        match rng.below(14) {
            0 | 1 if at != other => numbers.swap(at, other),
            2 if at != other => numbers[part].reverse(),
            3 if at != other => numbers[part].fill(new),
            4 => {
                numbers.iter_mut().for_each(|number| *number = number.saturating_add(new.saturating_sub(old)))
            }
            5 => {
                let factor = rng.pick(&[2, 3, 10, 1000]);
                numbers.iter_mut().for_each(|number| *number = number.saturating_mul(factor));
            }
            6..=9 => numbers.iter_mut().filter(|number| **number == old).for_each(|number| *number = new),
            _ => numbers[at] = new,
        }
        Some(())
    }

    fn change_text(&mut self, slot: Slot) -> Option<()> {
        let Column::Texts(texts) = &mut self.columns[slot.0] else { return None };
        let rng = &mut self.rng;
        let letters = texts.chars_mut();
        let (at, other) = (rng.below(letters.len()), rng.below(letters.len()));
        let old = *letters.get(at)?;
        let alphabet = self.context.features.alphabets[slot.0].as_ref();
        let new =
            alphabet.filter(|_| rng.percent(50)).map_or(letters[other], |all| all.nth(rng.below(all.len())));
        match rng.below(8) {
            0 | 1 => letters.swap(at, (at + 1) % letters.len()),
            2 => letters.swap(at, other),
            3 => letters[at.min(other)..=at.max(other)].reverse(),
            4 => letters.iter_mut().filter(|letter| **letter == old).for_each(|letter| *letter = new),
            _ => letters[at] = new,
        }
        Some(())
    }

    fn splice(&mut self, slot: Slot, mate: &Input) -> Option<()> {
        let (own, other) = (&mut self.columns[slot.0], mate.column(slot));
        let (cut, old) = (self.rng.below(own.len().min(other.len())), own.clone());
        own.truncate(cut);
        own.extend_from(other, cut..other.len().min(old.len()));
        own.extend_from(&old, own.len()..old.len());
        (*own != old).then_some(())
    }

    /// Deletes or repeats a part of what holds the slot: an outermost `repeat`, or its last array or string.
    fn resize(&mut self, slot: Slot) -> Option<()> {
        let spec = &self.context.spec;
        let repeat = spec.body().iter().find_map(|statement| match statement {
            Statement::Repeat(repeat) if repeat.slots.contains(&slot) => Some(repeat),
            _ => None,
        });
        let mut field = None;
        for_each_field(spec.body(), &mut |values| {
            field = field.or(values
                .targets
                .iter()
                .find(|target| target.slot == slot)
                .map(|target| (values, target)));
        });
        let is_inner = repeat.is_none() || self.rng.percent(50);
        match field.map(|(values, target)| (&values.domain, &target.array)) {
            Some((_, Some(count))) if is_inner => self.resize_array(slot, count),
            Some((Domain::String { length, .. }, None)) if is_inner => self.resize_string(slot, &length.high),
            _ => self.resize_rounds(repeat?),
        }
    }

    fn resize_array(&mut self, slot: Slot, count: &Count) -> Option<()> {
        let length = *self.columns[count.slot.0].numbers().last()? as usize;
        let start = self.columns[slot.0].len().checked_sub(length)?;
        let (part, edit) = self.edit(length)?;
        apply(&mut self.columns[slot.0], start + part.start..start + part.end, edit, |to| start + to);
        self.recount(count, growth(&part, edit));
        Some(())
    }

    fn resize_string(&mut self, slot: Slot, length: &Expr) -> Option<()> {
        let texts = self.columns[slot.0].texts();
        let last = texts.len().checked_sub(1)?;
        let mut letters = Column::Numbers(texts.get(last).iter().map(|&letter| letter as i128).collect());
        let (part, edit) = self.edit(letters.len())?;
        apply(&mut letters, part.clone(), edit, |to| to);
        let letters: Vec<char> =
            letters.numbers().iter().filter_map(|&code| char::from_u32(code as u32)).collect();
        self.columns[slot.0].texts_mut().replace(last, &letters);
        self.add_to(length.name(), growth(&part, edit));
        Some(())
    }

    fn resize_rounds(&mut self, repeat: &Repeat) -> Option<()> {
        let rounds = *self.columns[repeat.count.slot.0].numbers().first()? as usize;
        let (part, edit) = self.edit(rounds)?;
        let mut cursor = Cursor::new(&self.columns);
        let mut starts = Vec::new();
        for _ in 0..=rounds {
            starts.push(cursor.clone());
            cursor.walk(&self.columns, &repeat.body, &mut |_| ());
        }
        for &slot in &repeat.slots {
            let start = |round: usize| starts[round].position(slot);
            apply(&mut self.columns[slot.0], start(part.start)..start(part.end), edit, start);
        }
        self.recount(&repeat.count, growth(&part, edit));
        Some(())
    }

    fn edit(&mut self, length: usize) -> Option<(Range<usize>, Resize)> {
        let rng = &mut self.rng;
        let start = rng.below(length);
        let part = start..start + if rng.percent(70) { 1 } else { rng.few(length - start) };
        let copy = Resize::Copy {
            to: if rng.percent(50) { start } else { rng.below(length + 1) },
            times: rng.few(2),
        };
        (length > 0).then(|| (part, if rng.percent(40) { Resize::Delete } else { copy }))
    }

    fn recount(&mut self, count: &Count, growth: i128) {
        self.add_to(Some(count.slot), growth);
        if let CountKind::Exact(expr)
        | CountKind::Indexed { range: crate::spec::Bounds { high: expr, .. }, .. } = &count.kind
        {
            self.add_to(expr.name().or_else(|| expr.children().find_map(Expr::name)), growth);
        }
    }

    fn add_to(&mut self, slot: Option<Slot>, growth: i128) {
        if let Some(Column::Numbers(numbers)) = slot.map(|slot| &mut self.columns[slot.0]) {
            numbers.last_mut().into_iter().for_each(|count| *count = count.saturating_add(growth).max(0));
        }
    }
}

fn growth(part: &Range<usize>, edit: Resize) -> i128 {
    part.len() as i128 * if let Resize::Copy { times, .. } = edit { times as i128 } else { -1 }
}

fn apply(column: &mut Column, part: Range<usize>, edit: Resize, place_of: impl Fn(usize) -> usize) {
    let old = column.clone();
    let (cut, copies, resume) = match edit {
        Resize::Delete => (part.start, 0, part.end),
        Resize::Copy { to, times } => (place_of(to), times, place_of(to)),
    };
    column.truncate(cut);
    (0..copies).for_each(|_| column.extend_from(&old, part.clone()));
    column.extend_from(&old, resume..old.len());
}
