//! What earlier runs of `check` found, by the content of all that decided it.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::loaded_case::LoadedCase;
use super::solution_under_test::SolutionUnderTest;
use super::stored::CaseRecord;
use super::{Budget, Counterexample, Searched, Shard};
use crate::exec::Sandbox;
use crate::problem::Group;
use crate::problem::fingerprint::{Effect, fingerprint, parts, solution_part};
use crate::toolchain::Key;

/// A counterexample with more text than this is found again, and not kept.
const LARGEST_COUNTEREXAMPLE: usize = 16 << 20;

/// One solution's results under one set of rules. Failing to read or write them only costs time.
pub struct ResultCache<'a> {
    tested: &'a SolutionUnderTest<'a>,
    key: Key,
    contents: Contents,
    has_changed: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    cases: BTreeMap<String, CaseRecord>,
    search: Option<PastSearch>,
}

#[derive(Serialize, Deserialize)]
struct PastSearch {
    key: String,
    /// How its repeating commands begin, which depends on the working directory.
    command: String,
    searched: Searched,
}

impl<'a> ResultCache<'a> {
    pub fn open(tested: &'a SolutionUnderTest<'a>, shard: Shard) -> Self {
        let (session, executable) = (tested.prepared.session, tested.executable());
        // The binary's size tells apart builds that share a version number.
        let build = std::env::current_exe().and_then(fs::metadata).map_or(0, |binary| binary.len());
        let (problem, limits) = (tested.prepared.problem, executable.limits);
        let program = (&executable.name, executable.built.fingerprint(), limits.cpu, limits.memory.0);
        // Shards that run at once on one cache must not write over each other.
        let running = (session.workers.sandbox == Sandbox::On, session.workers.best_mode, shard);
        let identify =
            |path: &Path, language: Option<&String>| session.identify_by_build(problem, path, language);
        let rules = parts(problem, &[Effect::Builds, Effect::Verdicts], &identify);
        let key = Key::new("results").with(fingerprint(&rules, (build, program, running)));
        let saved = (!session.options.fresh).then(|| session.toolchains.cache().get(&key)).flatten();
        Self { tested, key, contents: saved.map(|entry| entry.info).unwrap_or_default(), has_changed: false }
    }

    pub fn case(&self, case: &LoadedCase) -> Option<CaseRecord> {
        self.contents.cases.get(&self.case_key(case)).cloned()
    }

    pub fn search(&self, budget: Budget, subtasks: &[&Group]) -> Option<Searched> {
        let past =
            self.contents.search.as_ref().filter(|past| past.key == self.search_key(budget, subtasks))?;
        let mut searched = past.searched.clone();
        for failure in &mut searched.failures {
            failure.again = failure.again.replacen(&past.command, &self.command(), 1);
        }
        Some(searched)
    }

    pub fn note_cases(&mut self, cases: &[&LoadedCase], records: Vec<CaseRecord>) {
        for (case, record) in cases.iter().zip(records) {
            let record = CaseRecord { failure: record.failure.filter(is_small), ..record };
            self.contents.cases.insert(self.case_key(case), record);
            self.has_changed = true;
        }
    }

    /// One that the clock ended is kept too: its seed would only lead through the same inputs again.
    pub fn note_search(&mut self, budget: Budget, subtasks: &[&Group], searched: &Searched) {
        if searched.failures.iter().all(is_small) {
            let (key, command) = (self.search_key(budget, subtasks), self.command());
            self.contents.search = Some(PastSearch { key, command, searched: searched.clone() });
            self.has_changed = true;
        }
    }

    pub fn save(mut self) {
        let stored: HashSet<String> =
            self.tested.prepared.stored.iter().map(|case| self.case_key(case)).collect();
        self.contents.cases.retain(|key, _| stored.contains(key));
        if self.has_changed {
            let _ = self.tested.prepared.session.toolchains.cache().put(&self.key, self.contents);
        }
    }

    fn command(&self) -> String {
        self.tested.command_line("stress", &[])
    }

    fn case_key(&self, case: &LoadedCase) -> String {
        let reference = self.tested.prepared.jury.reference.as_ref().filter(|_| case.stored_answer.is_none());
        format!("{:032x}{}", case.digest, reference.map_or("", |reference| reference.built.fingerprint()))
    }

    fn search_key(&self, budget: Budget, subtasks: &[&Group]) -> String {
        let (session, problem) = (self.tested.prepared.session, self.tested.prepared.problem);
        let identify =
            |path: &Path, language: Option<&String>| session.identify_by_build(problem, path, language);
        let mut parts = parts(problem, &[Effect::Inputs], &identify);
        parts.push(solution_part(problem, self.tested.solution, &identify));
        let subtasks = Vec::from_iter(subtasks.iter().map(|group| &group.name));
        fingerprint(&parts, (budget.cases, budget.time, subtasks, session.options.search_fingerprint()))
    }
}

fn is_small(found: &Counterexample) -> bool {
    found.input.len() + found.actual.len() + found.expected.as_ref().map_or(0, String::len)
        <= LARGEST_COUNTEREXAMPLE
}
