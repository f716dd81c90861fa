//! Carries out an edit, and repairs what depends on it: counts, ranges, branches, orders, lists and totals.

use std::collections::VecDeque;

use super::edit::Edit;
use super::edit_model::Cell;
use super::repair::{Origins, mend_requirement};
use super::slot_roles::SlotRoles;
use crate::input::{Input, text_of};
use crate::spec::walk::{self, Supplier};
use crate::spec::{
    Count, CountKind, Cursor, Domain, Env, EvalError, Expr, Extent, If, Kind, Line, Members, OneOf, Repeat,
    Slot, Spec, Statement, Tokens, Values,
};

/// Mending one `require` may break another.
const ROUNDS_OF_MENDING: usize = 3;
/// Characters that a count may ask for beyond those of the input. A string is lengthened by repeating it.
const MOST_INVENTED: usize = 1_000_000;
/// A new element or round counts as this many.
const ITEM_WEIGHT: usize = 1000;
/// Numbers of a branch that is no longer taken, which are kept for the one that is.
const MOST_SPARE: usize = 8;

type Step = Result<(), ()>;

/// The text of the edited input. It is nearly always valid, but the reader has to say so.
pub fn rebuild(spec: &Spec, roles: &SlotRoles, mut edit: Edit) -> Option<Vec<u8>> {
    for _ in 0..ROUNDS_OF_MENDING {
        let mut rebuild = Rebuild {
            env: Env::new(spec),
            roles,
            edit: &edit,
            old: &edit.model.input,
            cursor: Cursor::new(edit.model.input.columns()),
            is_inventing: false,
            invented: 0,
            spare: VecDeque::new(),
            origins: Origins::new(spec.slots().len()),
            mends: Vec::new(),
        };
        walk::block(&mut rebuild, spec.body()).ok()?;
        if rebuild.mends.is_empty() {
            return Some(text_of(spec, &Input::from(rebuild.env)));
        }
        let mends = rebuild.mends;
        mends.into_iter().for_each(|(cell, value)| edit.set(cell, value));
    }
    None
}

struct Rebuild<'a> {
    env: Env<'a>,
    roles: &'a SlotRoles,
    edit: &'a Edit<'a>,
    old: &'a Input,
    cursor: Cursor,
    /// In a part that the model does not have, values come from `spare` or are the plainest.
    is_inventing: bool,
    invented: usize,
    spare: VecDeque<i128>,
    origins: Origins,
    mends: Vec<(Cell, i128)>,
}

impl<'a> Supplier<'a> for Rebuild<'a> {
    type Stop = ();

    fn env(&mut self) -> &mut Env<'a> {
        &mut self.env
    }

    fn undefined(&self, _: EvalError) {}

    fn line(&mut self, line: &'a Line) -> Step {
        line.values().try_for_each(|values| self.field(values)).ok_or(())
    }

    /// With a `var`, a round that an edit has made illegal goes too, as the removal of what is no longer added does.
    fn repeat(&mut self, repeat: &'a Repeat, extent: &Extent) -> Step {
        let may_lose_rounds = self.roles.has_vars;
        let build = |rebuild: &mut Self, nth| {
            let before = (may_lose_rounds && !rebuild.is_inventing).then(|| rebuild.cursor.clone());
            if walk::round(rebuild, repeat, extent, nth).is_ok() {
                return Some(true);
            }
            (rebuild.cursor, rebuild.is_inventing) = (before?, false);
            rebuild.env.undo_round(repeat);
            rebuild.skip(&repeat.body);
            Some(false)
        };
        self.items(&repeat.count, extent, build, |rebuild| rebuild.skip(&repeat.body)).ok_or(())
    }

    fn one_of(&mut self, one_of: &'a OneOf) -> Step {
        let cell = self.take(one_of.choice);
        let choice = cell
            .map_or(0, |cell| self.edit.value(cell))
            .clamp(0, one_of.alternatives.len() as i128 - 1) as usize;
        self.switch(
            cell,
            choice,
            |old| &one_of.alternatives[old].body,
            |rebuild| walk::alternative(rebuild, one_of, choice),
        )
    }

    fn branch(&mut self, branch: &'a If, choice: usize) -> Step {
        let cell = self.take(branch.choice);
        self.switch(
            cell,
            choice,
            |old| branch.branch(old),
            |rebuild| walk::block(rebuild, branch.branch(choice)),
        )
    }

    fn require(&mut self, condition: &'a Expr, holds: bool) -> Step {
        if holds {
            return Ok(());
        }
        for part in condition.conjuncts().into_iter().filter(|part| self.env.holds(part) != Ok(true)) {
            self.mends
                .extend(mend_requirement(&self.env, self.roles, self.edit, &self.origins, part).ok_or(())?);
        }
        Ok(())
    }
}

impl<'a> Rebuild<'a> {
    /// Builds the branch that is now taken, anew if the model took another.
    fn switch(
        &mut self,
        cell: Option<Cell>,
        choice: usize,
        body: impl Fn(usize) -> &'a [Statement],
        build: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        match cell.map(|cell| self.edit.model.value(cell) as usize) {
            Some(old) if old != choice => {
                self.spare.clear();
                self.skip(body(old));
                self.invent(build)
            }
            _ => build(self),
        }
    }

    fn invent<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_inventing, true);
        let built = build(self);
        self.is_inventing = before;
        built
    }

    /// Builds as many items as the count now asks for: those that were not dropped, then new ones.
    /// `build` says whether the item stays.
    fn items(
        &mut self,
        count: &Count,
        extent: &Extent,
        mut build: impl FnMut(&mut Self, usize) -> Option<bool>,
        skip: impl Fn(&mut Self),
    ) -> Option<()> {
        let model = self.edit.model;
        let old = self.take(count.slot).map_or(0..0, |cell| model.items(cell));
        let kept = old.clone().filter(|&item| !self.edit.is_dropped(count.slot, item)).count();
        let (wanted, mut made, mut lost) = (kept.clamp(extent.least, extent.most), 0, 0);
        self.allow_new(wanted.saturating_sub(kept).saturating_mul(ITEM_WEIGHT))?;
        for item in old {
            if made + lost == wanted || self.edit.is_dropped(count.slot, item) {
                skip(self);
            } else {
                *(if build(self, made)? { &mut made } else { &mut lost }) += 1;
            }
        }
        (made..wanted - lost).try_for_each(|item| self.invent(|rebuild| build(rebuild, item)).map(drop))?;
        self.env.push_count(count.slot, wanted - lost);
        if lost > 0 && !matches!(count.kind, CountKind::Unstated(_)) {
            *self.env.column_mut(count.high().name()?).numbers_mut().last_mut()? -= lost as i128;
        }
        Some(())
    }

    fn allow_new(&mut self, weight: usize) -> Option<()> {
        self.invented = self.invented.saturating_add(weight);
        (self.invented <= MOST_INVENTED).then_some(())
    }

    fn field(&mut self, values: &'a Values) -> Option<()> {
        let mut members = None;
        for target in &values.targets {
            let mut value = |rebuild: &mut Self| {
                if members.is_none() || target.array.as_ref().is_some_and(|array| array.index().is_some()) {
                    members = values.domain.members(&rebuild.env).ok();
                }
                rebuild.value(values, target.slot, members.as_ref()?)
            };
            let Some(array) = &target.array else {
                value(self)?;
                continue;
            };
            let extent = self.env.extent(array).ok()?;
            let build = |rebuild: &mut Self, element| {
                rebuild.env.begin_element(&extent, element);
                value(rebuild).map(|()| true)
            };
            self.items(array, &extent, build, |rebuild| _ = rebuild.take(target.slot))?;
        }
        if let Some(members) = members.filter(|_| values.clash(&self.env).is_some()) {
            values.repair_order(&mut self.env, &members);
        }
        values.first_misplaced(&self.env).ok()?.is_none().then_some(())
    }

    fn value(&mut self, values: &Values, slot: Slot, members: &Members) -> Option<()> {
        let is_text = self.env.spec().slot(slot).kind == Kind::Text;
        if is_text && !matches!(values.domain, Domain::Texts(_)) {
            return self.text(&values.domain, slot, members);
        }
        let cell = self.take(slot);
        let proposal = cell.map(|cell| self.edit.value(cell)).or_else(|| self.spare.pop_front()).unwrap_or(0);
        self.origins.push(slot, cell);
        match &values.domain {
            Domain::Texts(options) => self.env.push_text(
                slot,
                options[proposal.clamp(0, options.len() as i128 - 1) as usize].iter().copied(),
            ),
            _ => self.env.push_number(
                slot,
                members.at_most(members.range.clamp(proposal)).or_else(|| members.at_least(proposal))?,
            ),
        }
        Some(())
    }

    fn text(&mut self, domain: &Domain, slot: Slot, lengths: &Members) -> Option<()> {
        let (edit, old) =
            (self.edit, self.take(slot).map_or(0..0, |string| self.old.texts(slot).place(string.at)));
        let kept: Vec<Cell> =
            old.filter(|&at| !edit.is_dropped(slot, at)).map(|at| Cell { slot, at }).collect();
        let len =
            usize::try_from(lengths.at_most(kept.len() as i128).or_else(|| lengths.at_least(0))?).ok()?;
        self.allow_new(len.saturating_sub(kept.len()))?;
        (0..len).for_each(|at| self.origins.push(slot, kept.get(at).copied()));
        let codes = super::build_model::character_limits(domain);
        let character =
            |code: i128| char::from_u32(codes.clamp(code) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let old = kept.iter().map(|&cell| edit.value(cell)).chain(kept.is_empty().then_some(0));
        let mut text: Vec<char> = old.map(character).cycle().take(len).collect();
        domain.repair_text(&mut text);
        self.env.push_text(slot, text);
        Some(())
    }

    /// The next value of the old input. For a string, it is its number among the strings.
    fn take(&mut self, slot: Slot) -> Option<Cell> {
        (!self.is_inventing).then(|| Cell { slot, at: self.cursor.take(self.old.columns(), slot, 1).start })
    }

    fn skip(&mut self, body: &[Statement]) {
        let Self { cursor, old, edit, spare, .. } = self;
        cursor.walk(old.columns(), body, &mut |tokens| {
            if let Tokens::Values(slot, part) = tokens
                && !old.numbers(slot).is_empty()
            {
                let room = MOST_SPARE.saturating_sub(spare.len());
                spare.extend(part.take(room).map(|at| edit.value(Cell { slot, at })));
            }
        });
    }
}
