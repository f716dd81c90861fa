//! Carries out an edit, and repairs what depends on it: counts, ranges, branches, orders and totals.

use std::collections::VecDeque;

use super::build_model::limits_of;
use super::edit::Edit;
use super::edit_model::{Cell, Limits};
use super::repair::{Origins, fit_character, fit_number, mend_order, mend_requirement};
use super::slot_roles::SlotRoles;
use crate::input::{Input, text_of};
use crate::spec::{Count, CountKind, Domain, Env, Extent, Line, Slot, Spec, Statement, Values};

/// Mending one `require` may break another.
const ROUNDS_OF_MENDING: usize = 3;
/// Characters that a count may ask for beyond those of the input. A string is lengthened by repeating it.
const MOST_INVENTED: usize = 1_000_000;
/// A new element or round counts as this many.
const ITEM_WEIGHT: usize = 1000;

/// The text of the edited input. It is nearly always valid, but the reader has to say so.
pub fn rebuild(spec: &Spec, roles: &SlotRoles, mut edit: Edit) -> Option<Vec<u8>> {
    for _ in 0..ROUNDS_OF_MENDING {
        let slots = spec.slots().len();
        let mut rebuild = Rebuild {
            env: Env::new(spec),
            roles,
            edit: &edit,
            next: vec![Place::default(); slots],
            is_inventing: false,
            invented: 0,
            spare: VecDeque::new(),
            origins: Origins::new(slots),
            mends: Vec::new(),
        };
        rebuild.block(spec.body())?;
        if rebuild.mends.is_empty() {
            return Some(text_of(spec, &Input::from(rebuild.env)));
        }
        let mends = rebuild.mends;
        mends.into_iter().for_each(|(cell, value)| edit.set(cell, value));
    }
    None
}

/// How much of one slot of the model has been used.
#[derive(Clone, Copy, Default)]
struct Place {
    cells: usize,
    items: usize,
    strings: usize,
}

struct Rebuild<'a> {
    env: Env<'a>,
    roles: &'a SlotRoles,
    edit: &'a Edit<'a>,
    next: Vec<Place>,
    /// In a part that the model does not have, values come from `spare` or are the plainest.
    is_inventing: bool,
    invented: usize,
    /// The numbers of a branch that is no longer taken.
    spare: VecDeque<i128>,
    origins: Origins,
    mends: Vec<(Cell, i128)>,
}

impl Rebuild<'_> {
    fn block(&mut self, body: &[Statement]) -> Option<()> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line),
            Statement::Let(binding) => self.env.bind(binding).ok(),
            Statement::Require(require) => require.condition.conjuncts().into_iter().try_for_each(|part| {
                if !self.env.holds(part).ok()? {
                    self.mends.extend(mend_requirement(
                        &self.env,
                        self.roles,
                        self.edit,
                        &self.origins,
                        part,
                    )?);
                }
                Some(())
            }),
            Statement::Repeat(repeat) => self.items(
                &repeat.count,
                |rebuild, extent, round| {
                    rebuild.env.begin_round(repeat, extent, round);
                    rebuild.block(&repeat.body)
                },
                |rebuild| rebuild.skip_block(&repeat.body),
            ),
            Statement::OneOf(one_of) => {
                let cell = self.take(one_of.choice);
                let choice =
                    cell.map_or(0, |cell| self.edit.value(cell)).clamp(0, one_of.lines.len() as i128 - 1);
                self.branch(
                    (one_of.choice, cell, choice as usize),
                    |rebuild, choice| rebuild.line(&one_of.lines[choice]),
                    |rebuild, choice| rebuild.skip_line(&one_of.lines[choice]),
                )
            }
            Statement::If(branch) => {
                let (cell, choice) =
                    (self.take(branch.choice), usize::from(!self.env.holds(&branch.condition).ok()?));
                self.branch(
                    (branch.choice, cell, choice),
                    |rebuild, choice| rebuild.block(branch.branch(choice)),
                    |rebuild, choice| rebuild.skip_block(branch.branch(choice)),
                )
            }
        })
    }

    fn branch(
        &mut self,
        (slot, cell, choice): (Slot, Option<Cell>, usize),
        build: impl Fn(&mut Self, usize) -> Option<()>,
        skip: impl Fn(&mut Self, usize),
    ) -> Option<()> {
        self.env.push_count(slot, choice);
        match cell.map(|cell| self.edit.model.value(cell) as usize) {
            Some(old) if old != choice => {
                self.spare.clear();
                skip(self, old);
                self.invent(|rebuild| build(rebuild, choice))
            }
            _ => build(self, choice),
        }
    }

    fn invent(&mut self, build: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = std::mem::replace(&mut self.is_inventing, true);
        build(self)?;
        self.is_inventing = before;
        Some(())
    }

    /// Builds as many items as the count now asks for: those that were not dropped, then new ones.
    fn items(
        &mut self,
        count: &Count,
        mut build: impl FnMut(&mut Self, &Extent, usize) -> Option<()>,
        skip: impl Fn(&mut Self),
    ) -> Option<()> {
        let (extent, old) = (self.env.extent(count).ok()?, self.take_items(count.slot));
        let kept = old.clone().filter(|&item| !self.edit.is_dropped(count.slot, item)).count();
        let (wanted, mut made) = (kept.clamp(extent.least, extent.most), 0);
        self.allow_new(wanted.saturating_sub(kept).saturating_mul(ITEM_WEIGHT))?;
        self.env.push_count(count.slot, wanted);
        for item in old {
            if made == wanted || self.edit.is_dropped(count.slot, item) {
                skip(self);
            } else {
                build(self, &extent, made)?;
                made += 1;
            }
        }
        (made..wanted).try_for_each(|item| self.invent(|rebuild| build(rebuild, &extent, item)))
    }

    fn allow_new(&mut self, weight: usize) -> Option<()> {
        self.invented = self.invented.saturating_add(weight);
        (self.invented <= MOST_INVENTED).then_some(())
    }

    fn line(&mut self, line: &Line) -> Option<()> {
        for values in line.values() {
            for target in &values.targets {
                let Some(array) = &target.array else {
                    self.value(values, target.slot, limits_of(&self.env, &values.domain)?)?;
                    continue;
                };
                let mut fixed = None;
                let build = |rebuild: &mut Self, extent: &Extent, element| {
                    rebuild.env.begin_element(extent, element);
                    let limits = fixed.or_else(|| limits_of(&rebuild.env, &values.domain))?;
                    fixed = Some(limits).filter(|_| !matches!(array.kind, CountKind::Indexed { .. }));
                    rebuild.value(values, target.slot, limits)
                };
                self.items(array, build, |rebuild| rebuild.skip_value(values, target.slot))?;
            }
            mend_order(&mut self.env, values);
        }
        Some(())
    }

    fn value(&mut self, values: &Values, slot: Slot, limits: Limits) -> Option<()> {
        let (least, most) = match &values.domain {
            Domain::String { length, .. } => self.env.bounds(length).ok()?,
            Domain::Pattern(pattern) => (pattern.lengths.0 as i128, pattern.lengths.1 as i128),
            domain => {
                let cell = self.take(slot);
                let proposal = cell.map(|cell| self.edit.value(cell)).or_else(|| self.spare.pop_front());
                let value = fit_number(domain, limits, proposal.unwrap_or(0))?;
                self.origins.push(slot, cell);
                match domain {
                    Domain::Texts(options) => {
                        self.env.push_text(slot, options[value as usize].iter().copied())
                    }
                    _ => self.env.push_number(slot, value),
                }
                return Some(());
            }
        };
        let (edit, old) = (self.edit, self.take_string(slot));
        let kept = old.filter(|&at| !edit.is_dropped(slot, at)).map(|at| Cell { slot, at });
        let kept =
            kept.take(usize::try_from(most).ok()?).inspect(|&cell| self.origins.push(slot, Some(cell)));
        let mut text: Vec<char> =
            kept.map(|cell| fit_character(&values.domain, limits, edit.value(cell))).collect();
        let missing = usize::try_from(least - text.len() as i128).unwrap_or(0);
        self.allow_new(missing)?;
        (0..missing).for_each(|_| self.origins.push(slot, None));
        let len = text.len() + missing;
        text.extend((text.is_empty() && missing > 0).then(|| fit_character(&values.domain, limits, 0)));
        while text.len() < len {
            text.extend_from_within(..text.len().min(len - text.len()));
        }
        self.env.push_text(slot, text);
        Some(())
    }

    fn take(&mut self, slot: Slot) -> Option<Cell> {
        (!self.is_inventing).then(|| {
            self.next[slot.0].cells += 1;
            Cell { slot, at: self.next[slot.0].cells - 1 }
        })
    }

    fn take_count(&mut self, slot: Slot) -> usize {
        self.take(slot).map_or(0, |cell| self.edit.model.value(cell) as usize)
    }

    fn take_items(&mut self, slot: Slot) -> std::ops::Range<usize> {
        let (first, count) = (self.next[slot.0].items, self.take_count(slot));
        self.next[slot.0].items += count;
        first..first + count
    }

    fn take_string(&mut self, slot: Slot) -> std::ops::Range<usize> {
        let place = &mut self.next[slot.0];
        let first = place.cells;
        if !self.is_inventing {
            place.cells += self.edit.model.lengths[slot.0][place.strings];
            place.strings += 1;
        }
        first..place.cells
    }

    fn skip_block(&mut self, body: &[Statement]) {
        for statement in body {
            match statement {
                Statement::Line(line) => self.skip_line(line),
                Statement::Repeat(repeat) => {
                    self.take_items(repeat.count.slot).for_each(|_| self.skip_block(&repeat.body));
                }
                Statement::OneOf(one_of) => {
                    let choice = self.take_count(one_of.choice);
                    self.skip_line(&one_of.lines[choice]);
                }
                Statement::If(branch) => {
                    let choice = self.take_count(branch.choice);
                    self.skip_block(branch.branch(choice));
                }
                Statement::Let(_) | Statement::Require(_) => {}
            }
        }
    }

    fn skip_line(&mut self, line: &Line) {
        for values in line.values() {
            for target in &values.targets {
                let count = target.array.as_ref().map_or(1, |array| self.take_items(array.slot).len());
                (0..count).for_each(|_| self.skip_value(values, target.slot));
            }
        }
    }

    fn skip_value(&mut self, values: &Values, slot: Slot) {
        if let Domain::String { .. } | Domain::Pattern(_) = values.domain {
            self.take_string(slot);
        } else if let Some(cell) = self.take(slot).filter(|_| self.spare.len() < 8) {
            self.spare.push_back(self.edit.value(cell));
        }
    }
}
