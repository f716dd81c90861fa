//! How unlikely an outline is. The figures only rank outlines, by how often contest problems have each form.

use std::collections::HashSet;

use super::column::{TokenColumn, vertices};
use super::fit::Fit;
use super::outline::{DraftCount, Step, Var, rows_of};

pub type Cost = usize;

const LINE: Cost = 200;
const SINGLE: Cost = 200;
const ARRAY: Cost = 290;
const REPEAT: Cost = 200;
const LOOSE_LINE: Cost = 200;
/// A number before the data that counts and limits nothing.
const IDLE: Cost = 150;
/// Words and numbers in one place.
const MIXED: Cost = 1500;
const MAX_TIE: usize = 6;

/// The part that the steps alone decide. It never falls as an outline grows.
pub fn cost(steps: &[Step], loose_lines: usize) -> Cost {
    let mut used = HashSet::new();
    let mut depth = 0;
    let of_step = |step: &Step| {
        let own = match *step {
            Step::Line { singles, array } => LINE + singles * SINGLE + array.map_or(0, |_| ARRAY),
            Step::Prose => LINE + 600,
            Step::Kinds => LINE + 800,
            Step::Open(_) => REPEAT,
            Step::Close => 0,
        };
        let is_repeat = matches!(step, Step::Open(_));
        let count = step.count().map_or(0, |count| {
            // Other things being equal, counts are used once each, in the order given.
            let ties: Cost = count
                .vars()
                .map(|var| if used.insert(var) { var.nth * (MAX_TIE - used.len().min(MAX_TIE)) } else { 40 })
                .sum();
            ties + cost_of_count(count, is_repeat)
        });
        depth = depth + usize::from(is_repeat) - usize::from(*step == Step::Close);
        // And a block of tests runs to the end.
        own + count + usize::from(depth == 0)
    };
    steps.iter().map(of_step).sum::<Cost>() + loose_lines * LOOSE_LINE
}

fn cost_of_count(count: DraftCount, is_repeat: bool) -> Cost {
    match count {
        DraftCount::Stated { times: 1, plus: 0, .. } => 0,
        DraftCount::Stated { plus: -1, .. } => 280,
        DraftCount::Stated { plus: 0, .. } | DraftCount::Product(..) => 550,
        DraftCount::Stated { .. } => 950,
        DraftCount::Round => 300,
        DraftCount::Constant(_) if is_repeat => 550,
        DraftCount::Constant(_) => 800,
        DraftCount::Unstated if is_repeat => 1100,
        DraftCount::Unstated => 700,
        DraftCount::Terminated => 0,
    }
}

/// The part that the values decide. `None` if a step stands on no evidence.
pub fn doubt(fit: &Fit) -> Option<Cost> {
    let mut explained: HashSet<Var> =
        fit.steps.iter().filter_map(|step| step.count()).flat_map(DraftCount::vars).collect();
    let mut doubt = 0;
    for (at, &step) in fit.steps.iter().enumerate() {
        doubt += match step {
            Step::Close => 0,
            Step::Open(count) => doubt_of_repeat(fit, at, count),
            _ if fit.lines(at).next().is_none() => return None,
            Step::Prose => {
                fit.lines(at).any(|(tokens, _)| tokens.iter().any(|token| token.is_word())).then_some(0)?
            }
            Step::Kinds => doubt_of_kinds(fit, at)?,
            Step::Line { singles, array } => {
                explained.extend(vertices(fit, at).map(|(var, _)| var));
                let columns = TokenColumn::of_line(fit, at);
                explained.extend(columns.iter().filter_map(|column| Some(column.stated_length()?.0)));
                let mixed = columns.iter().filter(|column| column.is_mixed()).count();
                mixed * MIXED + array.map_or(0, |count| doubt_of_array(fit, at, singles, count))
            }
        };
    }
    Some(doubt + idle_values(fit, &explained))
}

fn doubt_of_repeat(fit: &Fit, at: usize, count: DraftCount) -> Cost {
    let never_repeats = fit.places[at + 1].iter().all(|place| place.round <= 1);
    let is_edges = vertices(fit, at + 1).is_some();
    let uses_a_value = fit.steps[at + 1].count().is_some_and(|count| count.vars().next().is_some());
    match count {
        // With `3 3` before them, edges are counted by the second.
        _ if is_edges => 0,
        DraftCount::Constant(_) if at == 0 || uses_a_value => 500,
        DraftCount::Unstated if fit.steps[at + 1] == Step::Kinds => 500,
        DraftCount::Stated { var, times: 1, plus: 0 } if leads_alone(fit, var.step) => 20,
        _ if never_repeats => 420,
        _ => 20,
    }
}

/// A number alone on the first line of a block, with more to come, nearly always counts something.
fn leads_alone(fit: &Fit, step: usize) -> bool {
    fit.steps[step] == Step::Line { singles: 1, array: None }
        && (step == 0 || matches!(fit.steps[step - 1], Step::Open(_)))
        && fit.steps.get(step + 1).is_some_and(|next| *next != Step::Close)
}

fn doubt_of_array(fit: &Fit, at: usize, singles: usize, count: DraftCount) -> Cost {
    let lengths: HashSet<usize> = fit.lines(at).map(|(tokens, _)| tokens.len() - singles).collect();
    let longest = lengths.iter().copied().max().unwrap_or_default();
    let is_row = rows_of(fit.steps, at).is_some();
    match (is_row, lengths.len(), longest) {
        // `1 x` and `2 l r` are queries.
        (true, 2.., ..=2) if singles == 1 && count.vars().any(|var| var.step == at) => 600,
        (_, 1, ..=3) if singles > 0 => 700,
        (true, 1, 1 | 2) => 220,
        (true, 1, 3) => 350,
        (false, 1, 1 | 2) if count.offset().is_none_or(|(var, plus)| plus != 0 || var.nth > 0) => 300,
        (false, 1, 1) => 50,
        _ => 0,
    }
}

fn doubt_of_kinds(fit: &Fit, at: usize) -> Option<Cost> {
    let kinds = TokenColumn::of_kinds(fit, at);
    let mixed = kinds.iter().flat_map(|(_, columns)| columns).filter(|column| column.is_mixed()).count();
    let has_words = fit.lines(at).any(|(tokens, _)| tokens[0].is_word());
    let has_numbers = fit.lines(at).any(|(tokens, _)| !tokens[0].is_word());
    let is_plausible =
        kinds.len() > 1 && !(has_words && has_numbers) && kinds.iter().any(|(_, rest)| !rest.is_empty());
    // A kind of query shares its block with nothing else, as a rule.
    let company = if rows_of(fit.steps, at).is_some() { 0 } else { 600 };
    let last = kinds.iter().filter_map(|(tag, _)| tag.integer()).max().unwrap_or_default() as usize;
    let unseen = last.saturating_sub(kinds.len());
    is_plausible.then_some(mixed * MIXED + company + last * 60 + unseen * 250)
}

fn idle_values(fit: &Fit, explained: &HashSet<Var>) -> Cost {
    let headers = (0..fit.steps.len()).filter(|&at| rows_of(fit.steps, at).is_none());
    let of_line = |step| {
        let Step::Line { singles, .. } = fit.steps[step] else { return 0 };
        let idle = (0..singles).filter(|&nth| !explained.contains(&Var { step, nth }));
        let numbers = idle.filter(|&nth| fit.lines(step).all(|(tokens, _)| tokens[nth].integer().is_some()));
        numbers.count() * if leads_alone(fit, step) { 3 * IDLE } else { IDLE }
    };
    headers.map(of_line).sum()
}
