//! Looks ahead, so that each value is chosen where the rest of the input is still possible.
//!
//! It errs only by allowing too much: the builder still checks every `require` with the evaluator.

mod constraints;
mod interval_eval;
mod layout;
mod narrow;
mod sizes;
mod term;
mod translate;

pub use crate::input::interval::Interval;
use constraints::{Collector, Constraint, Origin};
pub use interval_eval::{IntervalEval, PartialInput, Progress};
pub use layout::Layout;
pub use sizes::{Dimension, SizeRole, Sizes};
pub use term::Term;

use crate::spec::{Binary, Slot, Span, Spec};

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
}

impl Analysis {
    /// The error is a part of the description that no input can meet.
    pub fn of(spec: &Spec) -> Result<Self, Span> {
        let collector = Collector::of(spec);
        let all: Vec<&Constraint> = collector.constraints.iter().collect();
        let mut hulls = tighten(&collector, &rules_by_slot(&collector.layout, &all))?;
        let binding: Vec<&Constraint> = all
            .into_iter()
            .filter(|constraint| can_bind(&collector.layout, &mut hulls, constraint))
            .collect();
        let eval = IntervalEval::new(&collector.layout, &hulls);
        if let Some(broken) = binding
            .iter()
            .find(|constraint| eval.value(&guarded(&collector.layout, constraint, &[])) == Interval::FALSE)
        {
            return Err(broken.span);
        }
        let by_slot = rules_by_slot(&collector.layout, &binding);
        let sizes = Sizes::of(spec, &collector, &hulls, &binding);
        let Collector { layout, distinct, translator, .. } = collector;
        Ok(Self { layout, hulls, sizes, distinct, totals: translator.totals, by_slot })
    }

    pub fn on(&self, slot: Slot) -> &[Rule] {
        &self.by_slot[slot.0]
    }

    pub fn eval<'a>(&'a self, slot: Slot, partial: &'a PartialInput<'a>) -> IntervalEval<'a> {
        IntervalEval::new(&self.layout, &self.hulls).on(slot, Some(partial))
    }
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
            // A slot that several branches share is not sure to be in the one that it was first seen in.
            let is_shared = place.domains.len() > 1 && constraint.origin != Origin::Require;
            if place.is_index
                || is_shared
                || [Origin::Low(slot), Origin::High(slot)].contains(&constraint.origin)
            {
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
            by_slot[slot.0].push(Rule { holds, span: constraint.span, total, is_pairwise });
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
            let ranges = place
                .domains
                .iter()
                .map(|(low, high)| Interval::new(eval.value(low).low, eval.value(high).high));
            let range = ranges.fold(Interval::EMPTY, Interval::join).meet(hulls[slot.0]);
            let is_always_there =
                place.scopes.iter().all(|&scope| eval.value(&layout.scopes[scope].guard) == Interval::TRUE);
            let own = if pass == 0 { &[] } else { &rules[slot.0][..] };
            let shaved = |rules| eval.on(slot, None).shaved(rules, range);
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

/// Whether values within their hulls can still break the constraint.
fn can_bind(layout: &Layout, hulls: &mut [Interval], constraint: &Constraint) -> bool {
    // One value in its own range is enough for a slot, so the one that fits most easily is tried.
    let easiest = match constraint.origin {
        Origin::High(slot) => Some((slot, hulls[slot.0].low)),
        Origin::Low(slot) => Some((slot, hulls[slot.0].high)),
        Origin::Require | Origin::Structure => None,
    };
    let kept =
        easiest.map(|(slot, value)| (slot, std::mem::replace(&mut hulls[slot.0], Interval::point(value))));
    let binds = IntervalEval::new(layout, hulls).value(&constraint.holds) != Interval::TRUE;
    if let Some((slot, hull)) = kept {
        hulls[slot.0] = hull;
    }
    binds
}
