//! The named passes, and the order in which they run.

mod columns;
mod delete;
mod extremes;
mod lower;
mod maximize;
mod orderings;
mod random_walk;
mod regenerate;
mod reorder;

use std::rc::Rc;

use super::cached_oracle::Outcome;
use super::shrinker::{Pass, Shrinker};

const DELETE: Pass = Pass::new("delete", delete::rounds_and_elements);
const SHORTEN: Pass = Pass::new("shorten strings", delete::characters);

/// These can lower the number of tokens.
const STRUCTURE: [Pass; 4] = [
    DELETE,
    Pass::new("delete in step", delete::in_step),
    Pass::new("delete by structure", delete::by_structure),
    Pass::new("merge", delete::by_merging).only_if_validated(),
];

const VALUES: [Pass; 7] = [
    Pass::new("flatten", columns::flatten).one_part_in(3),
    Pass::new("compress", columns::compress).one_part_in(3),
    Pass::new("relabel", reorder::relabel).one_part_in(10).only_if_validated(),
    Pass::new("lower equal values", lower::equal_values).one_part_in(3),
    Pass::new("lower", lower::each_value).one_part_in(2),
    Pass::new("sort", reorder::sort).one_part_in(10).only_if_validated(),
    Pass::new("move between values", lower::pairs).one_part_in(3).only_if_validated(),
];

const MAXIMIZE: Pass = Pass::new("exaggerate and delete", maximize::whole_columns);

/// These are quick, and spare the others most of their work.
const OPENING: [Pass; 4] = [
    Pass::new("look among tiny inputs", regenerate::tiny).one_part_in(30),
    Pass::new("look among smaller inputs", regenerate::far_smaller),
    Pass::new("delete roughly", delete::roughly),
    MAXIMIZE,
];

/// For an input that no single step improves.
const ESCAPES: [Pass; 8] = [
    MAXIMIZE,
    Pass::new("raise values and delete", maximize::single_values),
    Pass::new("delete and adjust", random_walk::delete_and_adjust).one_part_in(4),
    Pass::new("enumerate plain inputs", regenerate::plain).one_part_in(3),
    Pass::new("generate smaller inputs", regenerate::smaller).one_part_in(3),
    Pass::new("wander", random_walk::among_failures).one_part_in(2),
    Pass::new("start afresh", regenerate::other_failures).one_part_in(2),
    Pass::new("change several values", random_walk::random_changes).one_part_in(6),
];

/// Rounds of the value passes that may go by with next to no token saved. Some values creep for ever.
const IDLE_ROUNDS: usize = 6;
/// Escapes that may succeed with next to no token saved.
const IDLE_ESCAPES: usize = 2;

pub fn run_all(shrinker: &mut Shrinker) -> Outcome {
    if !shrinker.oracle.inner.knows_validity() {
        return settle(shrinker);
    }
    for pass in &OPENING {
        shrinker.run(pass)?;
    }
    settle(shrinker)?;
    let mut idle = 0;
    while idle < IDLE_ESCAPES {
        let before = Rc::clone(&shrinker.oracle.current);
        shrinker.oracle.inner.turning_to_long_shots();
        if regenerate::is_proven_smallest(shrinker)? || !escape(shrinker)? {
            break;
        }
        settle(shrinker)?;
        let (after, bytes) = (&shrinker.oracle.current, before.text.len());
        if after.tokens == before.tokens && after.text.len() + bytes / 8 >= bytes {
            break;
        }
        idle = if after.has_far_fewer_tokens_than(&before) { 0 } else { idle + 1 };
    }
    Ok(())
}

/// Ends early when tokens are saved, and otherwise says whether anything else was.
fn escape(shrinker: &mut Shrinker) -> Outcome<bool> {
    let (before, mut has_progressed) = (Rc::clone(&shrinker.oracle.current), false);
    for pass in &ESCAPES {
        has_progressed |= shrinker.run(pass)?;
        if shrinker.oracle.current.has_far_fewer_tokens_than(&before) {
            break;
        }
    }
    Ok(has_progressed)
}

/// Deletes what can be. Strings come last, since a token saved counts for more than any bytes.
fn trim(shrinker: &mut Shrinker) -> Outcome {
    let mut idle = 0;
    while idle <= shrinker.oracle.share(200) {
        let before = Rc::clone(&shrinker.oracle.current);
        for pass in STRUCTURE.iter().chain([&SHORTEN]) {
            if shrinker.run(pass)? && shrinker.oracle.current.has_far_fewer_tokens_than(&before) {
                break;
            }
        }
        let (after, bytes) = (&shrinker.oracle.current, before.text.len());
        if !after.is_smaller_than(&before) {
            break;
        }
        let has_gained = after.has_far_fewer_tokens_than(&before) || after.text.len() + bytes / 100 < bytes;
        idle = if has_gained { 0 } else { idle + 1 };
    }
    Ok(())
}

/// Runs the ordinary passes to a fixed point.
pub fn settle(shrinker: &mut Shrinker) -> Outcome {
    trim(shrinker)?;
    let mut idle = 0;
    // A large input has too many values for another round to matter.
    while idle < IDLE_ROUNDS.min(1 + shrinker.oracle.share(100)) {
        let (before, mut has_progressed) = (Rc::clone(&shrinker.oracle.current), false);
        for pass in &VALUES {
            has_progressed |= shrinker.run(pass)?;
        }
        if !has_progressed {
            break;
        }
        if shrinker.oracle.is_large() { shrinker.run(&DELETE).map(drop) } else { trim(shrinker) }?;
        idle = if shrinker.oracle.current.has_far_fewer_tokens_than(&before) { 0 } else { idle + 1 };
    }
    Ok(())
}
