//! The fingerprints of a run, made of those of its problem, its builds and its options.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::session::{BuildOrder, Options, Session};
use crate::judge::digest;
use crate::package::{CaseFile, StoredCase};
use crate::problem::fingerprint::{Effect, file_hashes, fingerprint, parts, short_hash};
use crate::problem::{Problem, Solution};
use crate::toolchain::Flavour;

impl Options {
    /// Those that have a say in what a search finds. A new option does not compile until it has a place here.
    pub(super) fn search_fingerprint(&self) -> impl Serialize {
        let Self {
            seed,
            budget,
            shrink_time,
            condition,
            subtask,
            exhaustive,
            look_for,
            sanitize,
            no_checked_build,
            // Each shard has its own results, which add up to those of one run.
            shard: _,
            // These decide what is done with a result.
            no_skip: _,
            fresh: _,
            save: _,
            repeat_flags: _,
            cases_place: _,
            replay: _,
            has_submissions: _,
            // Only `stress` has it, which remembers no result.
            compare: _,
        } = self;
        let condition = condition.as_ref().map(|source| source.text.clone());
        let condition = subtask.as_ref().map(|name| format!("{name}: {condition:?}")).or(condition);
        (
            seed,
            budget.cases,
            budget.time,
            shrink_time,
            condition,
            exhaustive,
            look_for,
            sanitize,
            no_checked_build,
        )
    }
}

impl Session<'_> {
    /// All that went into a program on this machine.
    pub(super) fn identify_by_build(
        &self,
        problem: &Problem,
        path: &Path,
        language: Option<&String>,
    ) -> String {
        match self.build(&BuildOrder::new(problem, path, language)) {
            Ok(Ok(built)) => built.fingerprint().to_owned(),
            _ => String::new(),
        }
    }

    /// The files other than its own that a program is made of. `None` if it cannot be built.
    pub(super) fn dependencies(&self, order: &BuildOrder) -> Option<Vec<PathBuf>> {
        let built = self.build(order).ok()?.ok()?;
        let own = crate::toolchain::without_dots(&order.request().source);
        Some(built.dependencies().iter().filter(|file| !file.starts_with(&own)).cloned().collect())
    }
}

/// Of the text of a program and of the files that it uses, so the same on every machine.
pub fn source_fingerprint(session: &Session, problem: &Problem, solution: &Solution) -> String {
    let used = session.dependencies(&BuildOrder::for_solution(problem, solution, Flavour::Normal));
    let mut used: Vec<_> = used.iter().flatten().flat_map(|file| file_hashes(file, digest)).collect();
    used.sort();
    // Baselines store this hash, so the spelling of the list must stay as it is.
    short_hash(&format!("{:?}", [file_hashes(&solution.path, digest), used].concat()))
}

/// Of all that the shards of one run have in common for a problem. Empty outside a shard.
pub fn shard_fingerprint(session: &Session, problem: &Problem, cases: &[StoredCase]) -> String {
    if session.options.shard.is_none() {
        return String::new();
    }
    let hash = |file: &CaseFile| file.read().ok().map(|text| format!("{:x}", digest(&text)));
    let cases = session
        .workers
        .map(cases, |_, case| (case.name.clone(), hash(&case.input), case.answer.as_ref().map(hash)));
    // A shard builds only its own problems, so a program counts by its own text.
    let parts = parts(problem, Effect::ALL, &crate::problem::fingerprint::identify_by_text);
    fingerprint(&parts, (env!("CARGO_PKG_VERSION"), cases, session.options.search_fingerprint()))
}
