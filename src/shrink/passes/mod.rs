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

const SHORTEN: Pass = Pass::new("shorten strings", delete::characters);

/// These can lower the number of tokens.
const STRUCTURE: [Pass; 4] = [
    Pass::new("delete", delete::rounds_and_elements),
    Pass::new("delete in step", delete::in_step),
    Pass::new("delete by structure", delete::by_structure),
    Pass::new("merge", delete::by_merging).bold(),
];

const VALUES: [Pass; 7] = [
    Pass::new("flatten", columns::flatten).one_part_in(3),
    Pass::new("compress", columns::compress).one_part_in(3),
    Pass::new("relabel", arrange::relabel).one_part_in(10).bold(),
    Pass::new("lower equal values", lower::equal_values).one_part_in(3),
    Pass::new("lower", lower::each_value).one_part_in(2),
    Pass::new("sort", arrange::sort).one_part_in(10).bold(),
    Pass::new("move between values", lower::pairs).one_part_in(3).bold(),
];

const FIRST_LOOK: Pass = Pass::new("look among tiny inputs", restart::tiny).one_part_in(30);
const EXAGGERATE: Pass = Pass::new("exaggerate and delete", exaggerate::columns);

/// For an input that no single step improves.
const ESCAPES: [Pass; 6] = [
    Pass::new("delete and adjust", wander::delete_and_adjust).one_part_in(4),
    Pass::new("enumerate plain inputs", restart::plain).one_part_in(3),
    Pass::new("generate smaller inputs", restart::smaller).one_part_in(3),
    Pass::new("wander", wander::among_failures).one_part_in(2),
    Pass::new("start afresh", restart::elsewhere).one_part_in(2),
    Pass::new("change several values", wander::downhill).one_part_in(6),
];

/// Rounds of the value passes that may go by without a token saved. Some values creep for ever.
const IDLE_ROUNDS: usize = 6;
/// Escapes that may succeed without a token saved.
const IDLE_ESCAPES: usize = 2;

pub fn run_all(shrinker: &mut Shrinker) -> Outcome {
    if !shrinker.inquiry.oracle.knows_validity() {
        return settle(shrinker);
    }
    shrinker.run(&FIRST_LOOK)?;
    trim(shrinker)?;
    shrinker.run(&EXAGGERATE)?;
    let mut idle = 0;
    loop {
        settle(shrinker)?;
        let tokens = shrinker.tokens();
        shrinker.inquiry.oracle.turning_to_long_shots();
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
pub fn settle(shrinker: &mut Shrinker) -> Outcome {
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
