//! Looks ahead, so that each value is chosen where the rest of the input is still possible.
//!
//! It errs only by allowing too much: the builder still checks every `require` with the evaluator.

mod demands;
mod layout;
mod narrow;
mod outlook;
mod sizes;
mod term;
mod translate;

pub use crate::input::interval::Interval;
use demands::{Demand, Source, Survey};
pub use layout::Layout;
pub use outlook::{Draft, Outlook, Progress};
pub use sizes::{Dimension, SizeRole, Sizes};
pub use term::Term;

use crate::spec::{Binary, Slot, Span, Spec};

/// Limits that go on tightening each other, as in `a < b and b < a`, are left to the builder after this.
const MOST_PASSES: usize = 16;

/// One demand, as it bears on one slot.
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

pub struct Rules {
    pub layout: Layout,
    /// By slot, a range that holds every value or length that it can have.
    pub hulls: Vec<Interval>,
    pub sizes: Sizes,
    pub distinct: Vec<Slot>,
    pub totals: usize,
    by_slot: Vec<Vec<Rule>>,
}

impl Rules {
    /// The error is a part of the description that no input can meet.
    pub fn of(spec: &Spec) -> Result<Self, Span> {
        let survey = Survey::of(spec);
        let all: Vec<&Demand> = survey.demands.iter().collect();
        let mut hulls = tighten(&survey, &rules_by_slot(&survey.layout, &all))?;
        let binding: Vec<&Demand> =
            all.into_iter().filter(|demand| can_bind(&survey.layout, &mut hulls, demand)).collect();
        let outlook = Outlook::new(&survey.layout, &hulls);
        if let Some(broken) = binding
            .iter()
            .find(|demand| outlook.value(&guarded(&survey.layout, demand, &[])) == Interval::FALSE)
        {
            return Err(broken.span);
        }
        let by_slot = rules_by_slot(&survey.layout, &binding);
        let sizes = Sizes::of(spec, &survey, &hulls, &binding);
        let Survey { layout, distinct, translator, .. } = survey;
        Ok(Self { layout, hulls, sizes, distinct, totals: translator.totals, by_slot })
    }

    pub fn on(&self, slot: Slot) -> &[Rule] {
        &self.by_slot[slot.0]
    }

    pub fn outlook<'a>(&'a self, slot: Slot, draft: &'a Draft<'a>) -> Outlook<'a> {
        Outlook::new(&self.layout, &self.hulls).on(slot, Some(draft))
    }
}

/// True too where one of the demand's scopes is not entered. Those in `entered` are known to be.
fn guarded(layout: &Layout, demand: &Demand, entered: &[usize]) -> Term {
    let uncertain = demand.scopes.iter().rev().filter(|scope| !entered.contains(scope));
    uncertain.fold(demand.holds.clone(), |holds, &scope| {
        layout.scopes[scope].guard.clone().negation().with(Binary::Or, holds)
    })
}

fn rules_by_slot(layout: &Layout, demands: &[&Demand]) -> Vec<Vec<Rule>> {
    let mut by_slot: Vec<Vec<Rule>> = layout.places.iter().map(|_| Vec::new()).collect();
    for demand in demands {
        for slot in layout.slots_of(&guarded(layout, demand, &[])) {
            let place = layout.place(slot);
            // A slot that several branches share is not sure to be in the one that it was first seen in.
            let is_shared = place.domains.len() > 1 && demand.source != Source::Require;
            if place.is_index || is_shared || [Source::Low(slot), Source::High(slot)].contains(&demand.source)
            {
                continue;
            }
            let holds = guarded(layout, demand, &place.scopes);
            let total = holds.totals().into_iter().find(|total| total.members.contains(&slot));
            let total =
                total.map(|total| TotalRole { depth: total.depth, is_plain: total.item.name().is_some() });
            let is_other_list =
                |&other: &Slot| other != slot && !place.scopes.starts_with(&layout.place(other).scopes);
            let is_pairwise = layout
                .slots_of(&holds)
                .iter()
                .any(|other| is_other_list(other) || layout.place(*other).is_index);
            by_slot[slot.0].push(Rule { holds, span: demand.span, total, is_pairwise });
        }
    }
    by_slot
}

fn tighten(survey: &Survey, rules: &[Vec<Rule>]) -> Result<Vec<Interval>, Span> {
    let layout = &survey.layout;
    let mut hulls = vec![Interval::ALL; layout.places.len()];
    let mut slots: Vec<Slot> =
        (0..hulls.len()).map(Slot).filter(|&slot| !layout.place(slot).domains.is_empty()).collect();
    slots.sort_by_key(|&slot| layout.place(slot).turn);
    for pass in 0..MOST_PASSES {
        let before = hulls.clone();
        for &slot in &slots {
            let (outlook, place) = (Outlook::new(layout, &hulls), layout.place(slot));
            let ranges = place
                .domains
                .iter()
                .map(|(low, high)| Interval::new(outlook.value(low).low, outlook.value(high).high));
            let range = ranges.fold(Interval::EMPTY, Interval::join).meet(hulls[slot.0]);
            let is_always_there = place
                .scopes
                .iter()
                .all(|&scope| outlook.value(&layout.scopes[scope].guard) == Interval::TRUE);
            let own = if pass == 0 { &[] } else { &rules[slot.0][..] };
            let shaved = |rules| outlook.on(slot, None).shaved(rules, range);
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

/// Whether values within their hulls can still break the demand.
fn can_bind(layout: &Layout, hulls: &mut [Interval], demand: &Demand) -> bool {
    // One value in its own range is enough for a slot, so the one that fits most easily is tried.
    let easiest = match demand.source {
        Source::High(slot) => Some((slot, hulls[slot.0].low)),
        Source::Low(slot) => Some((slot, hulls[slot.0].high)),
        Source::Require | Source::Structure => None,
    };
    let kept =
        easiest.map(|(slot, value)| (slot, std::mem::replace(&mut hulls[slot.0], Interval::point(value))));
    let binds = Outlook::new(layout, hulls).value(&demand.holds) != Interval::TRUE;
    if let Some((slot, hull)) = kept {
        hulls[slot.0] = hull;
    }
    binds
}
