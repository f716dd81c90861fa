//! Chooses which mutants to build, within a budget that counts source text and compilations.

use std::collections::BTreeMap;

use super::code::Code;
use super::combined_source::EmbeddedMutant;
use super::lexer::Dialect;
use super::mutant::Mutant;
use super::operators;
use super::statements::statements;
use crate::judge::digest;

/// The bytes of copied statements that each mutant of the budget adds.
const COPIED_BYTES_EACH: usize = 300;
/// Of the budget, one in this many may be a compilation of its own.
const ALONE_ONE_IN: usize = 25;
/// The copies in one program. The JVM does not optimise a method of more than 8,000 bytes.
const BATCH_BYTES: usize = 12_000;
const JAVA_BATCH_BYTES: usize = 6_000;

/// One compilation, if all goes well.
pub enum Batch<'a> {
    Together(Vec<EmbeddedMutant<'a>>),
    Alone(&'a Mutant),
}

/// All the mutants of a source. Any first part of the list is spread over the kinds and over the source.
pub fn ranked(code: &Code) -> Vec<Mutant> {
    let mut by_kind: BTreeMap<_, Vec<Mutant>> = BTreeMap::new();
    for mutant in operators::mutants(code, &statements(code)) {
        by_kind.entry(mutant.kind).or_default().push(mutant);
    }
    let mut turns: Vec<(usize, Mutant)> = Vec::new();
    for mut mutants in by_kind.into_values() {
        mutants.sort_by_cached_key(|mutant| digest(format!("{:?}", mutant.edits).as_bytes()));
        turns.extend(mutants.into_iter().enumerate());
    }
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, mutant)| mutant).collect()
}

pub fn batches<'a>(code: &Code, ranked: &'a [Mutant], most: usize) -> Vec<Batch<'a>> {
    if code.dialect == Dialect::Python {
        return ranked.iter().take(most.div_ceil(2)).map(Batch::Alone).collect();
    }
    let hosts: Vec<_> = statements(code).movable.into_iter().map(|tokens| code.span(tokens)).collect();
    let (mut embedded, mut alone) = (Vec::new(), Vec::new());
    let mut room = most.saturating_mul(COPIED_BYTES_EACH);
    for mutant in ranked {
        let extent = mutant.extent();
        let around =
            hosts.iter().filter(|statement| statement.start <= extent.start && extent.end <= statement.end);
        match around.min_by_key(|statement| statement.len()) {
            Some(statement) if statement.len() <= room && embedded.len() < most => {
                room -= statement.len();
                embedded.push(EmbeddedMutant { mutant, statement: statement.clone() });
            }
            Some(_) => {}
            None => alone.push(mutant),
        }
    }
    alone.sort_by_key(|mutant| !mutant.kind.depends_on_size());
    alone.truncate(most.div_ceil(ALONE_ONE_IN));
    embedded.truncate(most - alone.len());

    let batch_bytes = if code.dialect == Dialect::Java { JAVA_BATCH_BYTES } else { BATCH_BYTES };
    let count = embedded.iter().map(|entry| entry.statement.len()).sum::<usize>().div_ceil(batch_bytes);
    let share = |first| Batch::Together(embedded.iter().skip(first).step_by(count).cloned().collect());
    (0..count.min(embedded.len())).map(share).chain(alone.into_iter().map(Batch::Alone)).collect()
}
