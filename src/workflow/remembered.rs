//! What earlier runs of `check` found, by the content of all that decided it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Budget;
use super::arena::fingerprint;
use super::search::Searched;
use super::stored::{LoadedCase, Record};
use super::trial::Trial;
use crate::problem::write_atomically;

const DAY: Duration = Duration::from_secs(24 * 3600);
const KEPT_DAYS: u32 = 14;

/// One solution's results under one set of rules. Failing to read or write them only costs time.
pub struct Remembered<'a> {
    trial: &'a Trial<'a>,
    path: PathBuf,
    contents: Contents,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    cases: BTreeMap<String, Record>,
    search: Option<(String, Searched)>,
}

impl<'a> Remembered<'a> {
    pub fn open(trial: &'a Trial<'a>) -> Self {
        let (session, executable) = (trial.arena.session, trial.executable());
        // The binary's size tells apart builds that share a version number.
        let build = std::env::current_exe().and_then(fs::metadata).map_or(0, |binary| binary.len());
        let program = (&executable.name, executable.built.fingerprint(), executable.limits);
        let running = (session.crew.sandbox, session.crew.best_mode, session.options.shard);
        let key =
            format!("{} {build} {program:?} {running:?} {}", env!("CARGO_PKG_VERSION"), trial.arena.rules());
        let path = session.cache_dir.join("results").join(fingerprint(&key));
        let saved = (!session.options.fresh).then(|| serde_json::from_slice(&fs::read(&path).ok()?).ok());
        Self { trial, path, contents: saved.flatten().unwrap_or_default() }
    }

    pub fn has(&self, case: &LoadedCase) -> bool {
        self.contents.cases.contains_key(&self.case_key(case))
    }

    pub fn case(&self, case: &LoadedCase) -> Option<Record> {
        self.contents.cases.get(&self.case_key(case)).cloned()
    }

    pub fn search(&self, budget: Budget) -> Option<Searched> {
        let (key, searched) = self.contents.search.as_ref()?;
        (*key == self.search_key(budget)).then(|| searched.clone())
    }

    pub fn save(&self, cases: &[&LoadedCase], records: Vec<Record>, search: Option<(Budget, Searched)>) {
        let contents = Contents {
            cases: cases.iter().map(|case| self.case_key(case)).zip(records).collect(),
            search: search.map(|(budget, searched)| (self.search_key(budget), searched)),
        };
        if let (Ok(bytes), Some(folder)) = (serde_json::to_vec(&contents), self.path.parent()) {
            prune(folder);
            let _ = write_atomically(&self.path, &bytes);
        }
    }

    fn case_key(&self, case: &LoadedCase) -> String {
        let reference = self.trial.arena.jury.reference.as_ref().filter(|_| case.stored_answer.is_none());
        format!("{:032x}{}", case.digest, reference.map_or("", |reference| reference.built.fingerprint()))
    }

    fn search_key(&self, budget: Budget) -> String {
        let options = &self.trial.arena.session.options;
        let spec = self.trial.search_spec().ok().flatten();
        let course =
            (options.seed, budget, options.exhaustive, options.shrink_time, &self.trial.solution.expectation);
        fingerprint(&format!(
            "{} {:?} {course:?}",
            self.trial.arena.sources(),
            spec.as_ref().map(|spec| spec.conditions())
        ))
    }
}

/// Once a day, removes the old entries of one of the cache's folders.
pub fn prune(folder: &Path) {
    let age = |path: &Path| path.metadata().and_then(|entry| entry.modified()).ok()?.elapsed().ok();
    let marker = folder.join(".pruned");
    if age(&marker).is_some_and(|age| age < DAY) || write_atomically(&marker, b"").is_err() {
        return;
    }
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if age(&path).is_some_and(|age| age > DAY * KEPT_DAYS) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}
