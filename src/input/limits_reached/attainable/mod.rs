//! How far a valid input can take each quantity.
//!
//! Suppose that one place of the description has a value in some range, and follow what the rest says of
//! it until nothing changes. A contradiction rules the range out; bisection finds what is left.

mod field;
mod walk;

use std::cell::Cell;

use walk::Walk;

use super::quantity::Quantity;
use super::state::{Nesting, Presence, State};
use crate::input::interval::Interval;
use crate::spec::{Arity, Line, Slot, Span, Spec, Statement};

/// Walks of the description for one supposition.
const MAX_WALKS: usize = 40;
/// Values at one end that are ruled out singly, as the odd ones are by `n % 2 == 0`.
const MAX_SKIPS: usize = 100;
/// Statements times slots for the whole analysis, after which nothing more is ruled out.
const FUEL: usize = 20_000_000;

/// By quantity; `None` where no input has it.
pub fn ends(spec: &Spec, quantities: &[Quantity]) -> Vec<Option<Interval>> {
    let mut nestings = vec![Nesting::default(); spec.slots().len()];
    note_nestings(spec.body(), &Nesting::default(), &mut nestings);
    let every = vec![Interval::ALL; nestings.len()];
    let mut analysis = Analysis { spec, nestings, every, fuel: Cell::new(FUEL) };
    // The second time, totals can use what the first found out about their terms.
    for _ in 0..2 {
        let Some((every, _)) = analysis.settle(None) else { return vec![None; quantities.len()] };
        analysis.every = every;
    }
    let of_quantity = |quantity: &Quantity| {
        quantity.sites.iter().filter_map(|&site| analysis.ends(site)).reduce(Interval::join)
    };
    quantities.iter().map(of_quantity).collect()
}

struct Analysis<'s> {
    spec: &'s Spec,
    nestings: Vec<Nesting>,
    every: Vec<Interval>,
    fuel: Cell<usize>,
}

impl Analysis<'_> {
    fn ends(&self, site: Span) -> Option<Interval> {
        let possible = |range| self.settle(Some((site, range))).map(|(_, found)| found);
        let outer = possible(Interval::ALL)?;
        let low = self.least(outer, &possible)?;
        let high = self.least(outer.negated(), &|range| possible(range.negated()))?;
        Some(Interval::new(low, high.saturating_neg()))
    }

    fn least(&self, mut range: Interval, possible: &dyn Fn(Interval) -> Option<Interval>) -> Option<i128> {
        for _ in 0..MAX_SKIPS {
            if self.fuel.get() == 0 || possible(Interval::point(range.low)).is_some() {
                break;
            }
            // Rule out ever longer stretches, then ever shorter ones.
            let mut step: i128 = 1;
            let mut is_growing = true;
            while step > 0 {
                let last = range.low.saturating_add(step - 1).min(range.high);
                if possible(Interval::new(range.low, last)).is_none() {
                    range = range.overlap(Interval::at_least(last.checked_add(1)?))?;
                } else {
                    is_growing = false;
                }
                step = if is_growing { step.saturating_mul(2) } else { step / 2 };
            }
        }
        Some(range.low)
    }

    /// The ranges of all slots and of the supposed value, unless the supposition fails.
    fn settle(&self, supposed: Option<(Span, Interval)>) -> Option<(Vec<Interval>, Interval)> {
        let mut chosen = self.every.clone();
        let walk = Walk { spec: self.spec, supposed, found: Cell::new(Interval::ALL), steps: Cell::new(0) };
        for _ in 0..MAX_WALKS {
            let presence = vec![Presence::Absent; chosen.len()];
            let mut state =
                State { chosen: chosen.clone(), presence, every: &self.every, nestings: &self.nestings };
            let feasible = walk.block(self.spec.body(), &mut state);
            self.fuel.set(self.fuel.get().saturating_sub(walk.steps.take() * chosen.len()));
            feasible?;
            if std::mem::replace(&mut chosen, state.chosen) == chosen || self.fuel.get() == 0 {
                break;
            }
        }
        Some((chosen, walk.found.get()))
    }
}

fn note_nestings(body: &[Statement], around: &Nesting, nestings: &mut [Nesting]) {
    let irregular = Nesting { is_irregular: true, ..Nesting::default() };
    for statement in body {
        match statement {
            Statement::Line(line) => note_line(line, around, nestings),
            Statement::Let(binding) => {
                let nesting = if binding.value.arity == Arity::One { around } else { &irregular };
                nestings[binding.slot.0] = nesting.clone();
            }
            Statement::Repeat(repeat) => {
                note_nestings(&repeat.body, &inside(around, repeat.count.slot, repeat.depth), nestings);
            }
            Statement::OneOf(one_of) => {
                one_of.lines.iter().for_each(|line| note_line(line, &irregular, nestings))
            }
            Statement::If(branch) => {
                note_nestings(&branch.then, &irregular, nestings);
                note_nestings(&branch.otherwise, &irregular, nestings);
            }
            Statement::Require(_) => {}
        }
    }
}

fn note_line(line: &Line, around: &Nesting, nestings: &mut [Nesting]) {
    for target in line.values().flat_map(|values| &values.targets) {
        nestings[target.slot.0] = target
            .array
            .as_ref()
            .map_or_else(|| around.clone(), |count| inside(around, count.slot, usize::MAX));
    }
}

fn inside(around: &Nesting, count: Slot, depth: usize) -> Nesting {
    let mut nesting = around.clone();
    nesting.counts.push((count, depth));
    nesting
}
