//! Looks ahead, so that each value is chosen where the rest of the input is still possible.
//!
//! It errs only by allowing too much: the builder still checks every `require` with the evaluator.

mod constraints;
pub mod idioms;
mod interval_eval;
mod layout;
mod narrow;
mod room;
mod sizes;
mod term;
mod translate;

use constraints::{Collector, Constraint, Origin};
pub use interval_eval::{IntervalEval, PartialInput, Progress};
pub use layout::Layout;
use layout::Scope;
pub use sizes::{Dimension, SizeRole, Sizes};
use std::collections::HashMap;
pub use term::Term;

use crate::spec::{Binary, Domain, Expr, Filter, Interval, Members, Slot, Span, Spec};

/// Limits that go on tightening each other, as in `a < b and b < a`, are left to the builder after this.
const MOST_PASSES: usize = 16;

/// One constraint, as it bears on one slot.
pub struct Rule {
    pub holds: Term,
    pub span: Span,
    /// Set if the slot's values add up to a limited total.
    pub total: Option<TotalRole>,
    /// Whether it ties each value to its own element of another list.
    pub is_pairwise: bool,
    /// Whether something is divided by the value, for its remainder.
    pub is_divisor: bool,
    /// Whether it seldom fails, and is checked in the value's own round, which can be made again if it does.
    pub can_wait: bool,
}

#[derive(Clone, Copy)]
pub struct TotalRole {
    pub depth: usize,
    /// The total is of the values themselves.
    pub is_plain: bool,
}

pub struct Analysis {
    pub layout: Layout,
    /// By slot, a range that holds every value or length that it can have.
    pub hulls: Vec<Interval>,
    pub sizes: Sizes,
    pub distinct: Vec<Slot>,
    pub totals: usize,
    by_slot: Vec<Vec<Rule>>,
    operands: HashMap<Span, Term>,
    /// Sets of scopes that no input enters all of.
    barred: Vec<Vec<usize>>,
}

impl Analysis {
    /// The error is a part of the description that no input can meet.
    pub fn of(spec: &Spec) -> Result<Self, Span> {
        Self::assuming(spec, None)
    }

    /// For the inputs in which this side of an `or` holds.
    pub fn assuming(spec: &Spec, side: Option<Span>) -> Result<Self, Span> {
        let collector = Collector::of(spec, side);
        let all: Vec<&Constraint> = collector.constraints.iter().collect();
        let mut hulls = tighten(&collector, &rules_by_slot(&collector.layout, &all))?;
        let mut binding = all;
        binding.retain(|constraint| {
            constraint.origin != Origin::Order && can_bind(&collector.layout, &mut hulls, constraint)
        });
        let eval = IntervalEval::new(&collector.layout, &hulls);
        let unmet = binding.iter().filter(|constraint| eval.value(&constraint.holds) == Interval::FALSE);
        let closed =
            collector.layout.scopes.iter().filter(|scope| eval.value(&scope.guard) == Interval::FALSE);
        let barred = unmet
            .map(|constraint| constraint.scopes.clone())
            .chain(closed.map(|scope| scope.path.clone()))
            .collect();
        if let Some(broken) = binding
            .iter()
            .find(|constraint| eval.value(&guarded(&collector.layout, constraint, &[])) == Interval::FALSE)
        {
            return Err(broken.span);
        }
        let by_slot = rules_by_slot(&collector.layout, &binding);
        let sizes = Sizes::of(spec, &collector, &hulls, &binding);
        let Collector { layout, distinct, translator, operands, .. } = collector;
        Ok(Self { layout, hulls, sizes, distinct, totals: translator.totals, by_slot, operands, barred })
    }

    /// What a side of a comparison or of an `or` in a `require` can come to.
    pub fn range_of(&self, operand: &Expr) -> Interval {
        let eval = IntervalEval::new(&self.layout, &self.hulls);
        self.operands.get(&operand.span).map_or(Interval::ALL, |term| eval.value(term))
    }

    pub fn may_enter(&self, scopes: &[usize]) -> bool {
        !self.barred.iter().any(|barred| barred.iter().all(|scope| scopes.contains(scope)))
    }

    pub fn may_take(&self, slot: Slot, value: i128) -> bool {
        let eval = IntervalEval::new(&self.layout, &self.hulls).on(slot, None);
        self.hulls[slot.0].contains(value) && eval.admits(self.on(slot), Interval::point(value))
    }

    pub fn on(&self, slot: Slot) -> &[Rule] {
        &self.by_slot[slot.0]
    }

    pub fn eval<'a>(&'a self, slot: Slot, partial: &'a PartialInput<'a>) -> IntervalEval<'a> {
        IntervalEval::new(&self.layout, &self.hulls).on(slot, Some(partial))
    }
}

/// All that a domain allows, as far as its constants say.
pub fn constant_members(domain: &Domain) -> Members<'_> {
    let members =
        domain.members_by(|limit| Ok::<_, ()>(limit.constant().map_or(Interval::ALL, Interval::point)));
    members.unwrap_or(Members::of(Interval::ALL, Filter::All))
}

/// True too where one of the constraint's scopes is not entered. Those in `entered` are known to be.
fn guarded(layout: &Layout, constraint: &Constraint, entered: &[usize]) -> Term {
    let uncertain = constraint.scopes.iter().rev().filter(|scope| !entered.contains(scope));
    uncertain.fold(constraint.holds.clone(), |holds, &scope| {
        layout.scopes[scope].guard.clone().negation().with(Binary::Or, holds)
    })
}

fn rules_by_slot(layout: &Layout, constraints: &[&Constraint]) -> Vec<Vec<Rule>> {
    let mut by_slot: Vec<Vec<Rule>> = layout.places.iter().map(|_| Vec::new()).collect();
    for constraint in constraints {
        for slot in layout.slots_of(&guarded(layout, constraint, &[])) {
            let place = layout.place(slot);
            if place.is_index || [Origin::Low(slot), Origin::High(slot)].contains(&constraint.origin) {
                continue;
            }
            let holds = guarded(layout, constraint, &place.scopes);
            let total = holds.totals().into_iter().find(|total| total.members.contains(&slot));
            let total =
                total.map(|total| TotalRole { depth: total.depth, is_plain: total.item.name().is_some() });
            let is_other_list =
                |&other: &Slot| other != slot && !place.scopes.starts_with(&layout.place(other).scopes);
            let is_pairwise = layout
                .slots_of(&holds)
                .iter()
                .any(|other| is_other_list(other) || layout.place(*other).is_index);
            let mut is_divisor = false;
            holds.visit(&mut |term| is_divisor |= matches!(term, Term::Binary(Binary::Remainder, _, divisor) if divisor.name() == Some(slot)));
            let can_wait = holds.is_inequality()
                && constraint.origin == Origin::Require
                && !place.loops.is_empty()
                && constraint.depth == place.scopes.len()
                && constraint.scopes.starts_with(&place.scopes);
            by_slot[slot.0].push(Rule {
                holds,
                span: constraint.span,
                total,
                is_pairwise,
                is_divisor,
                can_wait,
            });
        }
    }
    by_slot
}

fn tighten(collector: &Collector, rules: &[Vec<Rule>]) -> Result<Vec<Interval>, Span> {
    let layout = &collector.layout;
    let mut hulls = vec![Interval::ALL; layout.places.len()];
    let mut slots: Vec<Slot> =
        (0..hulls.len()).map(Slot).filter(|&slot| !layout.place(slot).domains.is_empty()).collect();
    slots.sort_by_key(|&slot| layout.place(slot).turn);
    for pass in 0..MOST_PASSES {
        let before = hulls.clone();
        for &slot in &slots {
            let (eval, place) = (IntervalEval::new(layout, &hulls), layout.place(slot));
            let range = own_range(layout, &hulls, slot);
            let is_always_there =
                place.scopes.iter().all(|&scope| eval.value(&layout.scopes[scope].guard) == Interval::TRUE);
            let own = if pass == 0 { &[] } else { &rules[slot.0][..] };
            let shaved = |rules| {
                let hull = eval.on(slot, None).shaved(rules, range);
                place.domain.as_ref().map_or(hull, |domain| constant_members(domain).within(hull).hull())
            };
            match shaved(own) {
                hull if !hull.is_empty() => hulls[slot.0] = hull,
                _ if pass == 0 => hulls[slot.0] = Interval::point(range.low),
                _ if is_always_there => {
                    if let Some(culprit) = (1..=own.len()).find(|&count| shaved(&own[..count]).is_empty()) {
                        return Err(own[culprit - 1].span);
                    }
                }
                _ => {}
            }
        }
        if pass > 0 && hulls == before {
            break;
        }
    }
    Ok(hulls)
}

/// What its limits leave of a slot's hull, given that its branches are taken.
fn own_range(layout: &Layout, hulls: &[Interval], slot: Slot) -> Interval {
    let (place, mut hulls) = (layout.place(slot), std::borrow::Cow::Borrowed(hulls));
    let ends = || place.domains.iter().flat_map(|(low, high)| [low, high]);
    let branches =
        place.scopes.iter().map(|&scope| &layout.scopes[scope]).filter(|scope| scope.rounds.is_none());
    for Scope { guard, span, .. } in branches.filter(|_| ends().all(Term::is_plain)) {
        let rule = [Rule {
            holds: guard.clone(),
            span: *span,
            total: None,
            is_pairwise: false,
            is_divisor: false,
            can_wait: false,
        }];
        for (name, _) in ends().flat_map(Term::names) {
            let narrower = IntervalEval::new(layout, &hulls).on(name, None).narrowed(&rule, hulls[name.0]);
            if !narrower.is_empty() {
                hulls.to_mut()[name.0] = narrower;
            }
        }
    }
    let eval = IntervalEval::new(layout, &hulls);
    let ranges =
        place.domains.iter().map(|(low, high)| Interval::new(eval.value(low).low, eval.value(high).high));
    ranges.fold(Interval::EMPTY, Interval::join).meet(hulls[slot.0])
}

/// Whether values within their hulls can still break the constraint.
fn can_bind(layout: &Layout, hulls: &mut [Interval], constraint: &Constraint) -> bool {
    // One value in its own range is enough for a slot, so the one that fits most easily is tried.
    let easiest = match constraint.origin {
        Origin::High(slot) => Some((slot, hulls[slot.0].low)),
        Origin::Low(slot) => Some((slot, hulls[slot.0].high)),
        _ => None,
    };
    let kept =
        easiest.map(|(slot, value)| (slot, std::mem::replace(&mut hulls[slot.0], Interval::point(value))));
    let binds = IntervalEval::new(layout, hulls).value(&constraint.holds) != Interval::TRUE;
    if let Some((slot, hull)) = kept {
        hulls[slot.0] = hull;
    }
    binds
}
