//! Finds the outlines that fit all the samples, cheapest first, by growing them a step at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::fit::{self, Position};
use super::outline::{DraftCount, Step, Var, open_blocks, vars_in_scope};
use super::sample::{Samples, Token};
use super::score::{self, Cost};

const MAX_STEPS: usize = 24;
const MAX_DEPTH: usize = 3;
const MAX_SINGLES: usize = 10;
/// Only the last few values read are tried as counts.
const MAX_VARS: usize = 8;
const MAX_OUTLINES: usize = 60_000;

/// The best first. The last ones fit any text. `most_work` counts the steps taken on samples, in all.
pub fn outlines(samples: &Samples, most_work: usize) -> Vec<Vec<Step>> {
    let mut found: Vec<(Cost, Vec<Step>)> = Vec::new();
    let mut grown = vec![Vec::new()];
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    let mut work = 0;
    while let Some(Reverse((cost, index))) = queue.pop() {
        if found.iter().any(|(best, _)| *best <= cost) || work > most_work {
            break;
        }
        let steps = std::mem::take(&mut grown[index]);
        let Some(progress) = fit::advance(samples, &steps, &mut work) else { continue };
        if open_blocks(&steps).is_empty() && progress.waiting.iter().all(|place| place.line == place.end) {
            work += samples.lines.iter().map(|line| line.tokens.len()).sum::<usize>() * MAX_VARS;
            let doubt = fit::observe(samples, &steps).and_then(|fit| score::doubt(&fit));
            found.extend(doubt.map(|doubt| (cost + doubt, steps)));
            continue;
        }
        for step in next_steps(samples, &steps, &progress.waiting) {
            let longer = [&steps[..], &[step]].concat();
            if let Some(progress) =
                fit::advance(samples, &longer, &mut work).filter(|_| grown.len() < MAX_OUTLINES)
            {
                queue.push(Reverse((score::cost(&longer, progress.loose_lines), grown.len())));
                grown.push(longer);
            }
        }
    }
    found.sort_by_key(|(cost, _)| *cost);
    let any_lines = |line| vec![Step::Open(DraftCount::Unstated), line, Step::Close];
    let last_resorts =
        [Step::Line { singles: 0, array: Some(DraftCount::Unstated) }, Step::Prose].map(any_lines);
    found.into_iter().map(|(_, steps)| steps).chain(last_resorts).collect()
}

/// What could come next, going by the first sample that has a line there.
fn next_steps(samples: &Samples, steps: &[Step], waiting: &[Position]) -> Vec<Step> {
    let depth = open_blocks(steps).len();
    let mut next = Vec::new();
    if depth > 0 && !matches!(steps.last(), Some(Step::Open(_))) {
        next.push(Step::Close);
    }
    let first = waiting.iter().find_map(|place| Some((place, &place.line(samples)?.tokens)));
    let Some((place, tokens)) = first.filter(|_| steps.len() < MAX_STEPS) else { return next };
    let vars = vars_in_scope(steps);
    let counts = stated_counts(&vars[vars.len().saturating_sub(MAX_VARS)..]);

    let fixed = match tokens.len() {
        singles @ ..=MAX_SINGLES => Step::Line { singles, array: None },
        len => Step::Line { singles: 0, array: Some(DraftCount::Constant(len)) },
    };
    next.push(fixed);
    let lengths = [DraftCount::Constant(tokens.len()), DraftCount::Unstated]
        .into_iter()
        .chain((depth > 0).then_some(DraftCount::Round));
    next.extend(
        counts.iter().copied().chain(lengths).map(|count| Step::Line { singles: 0, array: Some(count) }),
    );
    for singles in 1..=tokens.len().min(3) {
        let own = stated_counts(&[Var { step: steps.len(), nth: singles - 1 }]);
        let outer =
            counts.iter().copied().filter(|count| singles == 1 && matches!(count.offset(), Some((_, 0))));
        next.extend(own.into_iter().chain(outer).map(|count| Step::Line { singles, array: Some(count) }));
    }
    next.push(Step::Prose);
    if depth > 0 {
        next.push(Step::Kinds);
    }
    if depth < MAX_DEPTH {
        let alike =
            samples.lines[place.line..place.end].iter().take_while(|line| line.tokens.len() == tokens.len());
        let constant = Some(alike.count()).filter(|&rounds| rounds >= 3).map(DraftCount::Constant);
        let open_ended =
            [Some(DraftCount::Unstated), is_terminated(samples).then_some(DraftCount::Terminated)];
        let open_ended = open_ended.into_iter().flatten().filter(|_| depth == 0);
        next.extend(counts.into_iter().chain(constant).chain(open_ended).map(Step::Open));
    }
    next.dedup();
    next
}

fn stated_counts(vars: &[Var]) -> Vec<DraftCount> {
    let forms = [(1, 0), (1, -1), (1, 1), (2, 0)];
    let stated =
        vars.iter().flat_map(|&var| forms.map(|(times, plus)| DraftCount::Stated { var, times, plus }));
    let products = vars.windows(2).filter(|pair| pair[0].step == pair[1].step);
    stated.chain(products.map(|pair| DraftCount::Product(pair[0], pair[1]))).collect()
}

/// Whether all samples end with the same line of the kind that ends an input, such as `0 0`.
fn is_terminated(samples: &Samples) -> bool {
    let last =
        |range: &std::ops::Range<usize>| samples.lines[range.clone()].last().map(|line| line.text.trim());
    let is_mark = |token: &Token| {
        ["0", "-1", "0.0", "#", ".", "*", "end", "eof", "quit", "exit"].contains(&&*token.text.to_lowercase())
    };
    samples.ranges.iter().all(|range| last(range) == last(&samples.ranges[0]))
        && samples.lines.last().is_some_and(|line| line.tokens.iter().all(is_mark))
}
