//! The named passes, and the order in which they run.

mod arrange;
mod columns;
mod delete;
mod exaggerate;
mod lower;
mod orderings;
mod restart;
mod wander;

use super::inquiry::Outcome;
use super::shrinker::{Pass, Shrinker};

const DELETE: Pass = Pass { name: "delete", run: delete::rounds_and_elements, parts: None };
const SHORTEN: Pass = Pass { name: "shorten strings", run: delete::characters, parts: None };

/// These can lower the number of tokens.
const STRUCTURE: [Pass; 4] = [
    DELETE,
    Pass { name: "delete in step", run: delete::in_step, parts: None },
    Pass { name: "delete by structure", run: delete::by_structure, parts: None },
    Pass { name: "merge", run: delete::by_merging, parts: None },
];

const VALUES: [Pass; 7] = [
    Pass { name: "flatten", run: columns::flatten, parts: Some(3) },
    Pass { name: "compress", run: columns::compress, parts: Some(3) },
    Pass { name: "relabel", run: arrange::relabel, parts: Some(10) },
    Pass { name: "lower equal values", run: lower::equal_values, parts: Some(3) },
    Pass { name: "lower", run: lower::each_value, parts: Some(2) },
    Pass { name: "sort", run: arrange::sort, parts: Some(10) },
    Pass { name: "move between values", run: lower::pairs, parts: Some(3) },
];

const FIRST_LOOK: Pass = Pass { name: "look among tiny inputs", run: restart::tiny, parts: Some(30) };
const EXAGGERATE: Pass = Pass { name: "exaggerate and delete", run: exaggerate::columns, parts: None };

/// For an input that no single step improves.
const ESCAPES: [Pass; 6] = [
    Pass { name: "delete and adjust", run: wander::delete_and_adjust, parts: Some(4) },
    Pass { name: "enumerate plain inputs", run: restart::plain, parts: Some(3) },
    Pass { name: "generate smaller inputs", run: restart::smaller, parts: Some(3) },
    Pass { name: "wander", run: wander::among_failures, parts: Some(2) },
    Pass { name: "start afresh", run: restart::elsewhere, parts: Some(2) },
    Pass { name: "change several values", run: wander::downhill, parts: Some(6) },
];

/// Rounds of the value passes that may go by without a token saved. Some values creep for ever.
const IDLE_ROUNDS: usize = 6;
/// Escapes that may succeed without a token saved.
const IDLE_ESCAPES: usize = 2;

pub fn run_all(shrinker: &mut Shrinker) -> Outcome {
    shrinker.run(&FIRST_LOOK)?;
    trim(shrinker)?;
    shrinker.run(&EXAGGERATE)?;
    let mut idle = 0;
    loop {
        settle(shrinker)?;
        let tokens = shrinker.tokens();
        if restart::is_proven_smallest(shrinker)? || idle == IDLE_ESCAPES || !escape(shrinker)? {
            return Ok(());
        }
        idle = if shrinker.tokens() < tokens { 0 } else { idle + 1 };
    }
}

/// Ends early when a token is saved, and otherwise says whether anything else was.
fn escape(shrinker: &mut Shrinker) -> Outcome<bool> {
    let (tokens, mut has_progressed) = (shrinker.tokens(), false);
    for pass in [&EXAGGERATE].into_iter().chain(&ESCAPES) {
        has_progressed |= shrinker.run(pass)?;
        if shrinker.tokens() < tokens {
            break;
        }
    }
    Ok(has_progressed)
}

/// Deletes all that can be. Strings come last, since a token saved counts for more than any bytes.
fn trim(shrinker: &mut Shrinker) -> Outcome {
    loop {
        let mut has_progressed = false;
        for pass in STRUCTURE.iter().chain([&SHORTEN]) {
            has_progressed = has_progressed || shrinker.run(pass)?;
        }
        if !has_progressed {
            return Ok(());
        }
    }
}

/// Runs the ordinary passes to a fixed point.
fn settle(shrinker: &mut Shrinker) -> Outcome {
    let mut idle = 0;
    // A large input has too many values for another round to matter.
    while idle < IDLE_ROUNDS.min(1 + shrinker.inquiry.share(100)) {
        trim(shrinker)?;
        let (tokens, mut has_progressed) = (shrinker.tokens(), false);
        for pass in &VALUES {
            has_progressed |= shrinker.run(pass)?;
        }
        if !has_progressed {
            break;
        }
        trim(shrinker)?;
        idle = if shrinker.tokens() < tokens { 0 } else { idle + 1 };
    }
    Ok(())
}
