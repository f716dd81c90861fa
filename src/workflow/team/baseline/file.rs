//! A baseline on disk. It is meant to be committed, so its keys are sorted and it holds no machine's paths.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::pace::Pace;
use crate::problem::{Verdict, read_text, shown, write_atomically};
use crate::workflow::{Report, SetupError};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    #[serde(rename = "baseline")]
    version: u32,
    command: String,
    pub problems: BTreeMap<String, RecordedProblem>,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedProblem {
    /// Each has its own, since problems may be recorded one by one, on different machines.
    pub pace: Pace,
    /// `None` where the reference is too quick to say anything of the machine.
    pub yardstick: Option<Yardstick>,
    pub solutions: BTreeMap<String, RecordedSolution>,
}

/// The reference's longest run.
#[derive(Serialize, Deserialize)]
pub struct Yardstick {
    pub case: String,
    pub source_fingerprint: String,
    #[serde(flatten)]
    pub run: RecordedRun,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedSolution {
    pub verdict: Verdict,
    pub case: Option<String>,
    pub fingerprint: String,
    pub source_fingerprint: String,
    pub runs: BTreeMap<String, RecordedRun>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RecordedRun {
    /// A fingerprint of the input. Runs on different inputs are not compared.
    pub input: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
}

impl RecordedRun {
    /// A run that was stopped tells only the limit.
    pub fn is_timed(&self) -> bool {
        !matches!(self.verdict, Verdict::TimeLimit | Verdict::Skipped)
    }
}

impl Baseline {
    pub fn new(command: &str) -> Self {
        Self { version: VERSION, command: command.to_owned(), problems: BTreeMap::new() }
    }

    pub fn read(path: &Path, command: &str) -> Result<Self, SetupError> {
        #[derive(Deserialize)]
        struct Header {
            baseline: u32,
        }
        let refusal = |why: String| {
            SetupError::Usage(format!(
                "{why}; record one with `refute {command} --save-baseline {}`",
                shown(path)
            ))
        };
        let foreign = |error| refusal(format!("{} is not a baseline ({error})", shown(path)));
        let text = read_text(path).map_err(|error| refusal(error.to_string()))?;
        let version = serde_json::from_str::<Header>(&text).map_err(foreign)?.baseline;
        if version != VERSION {
            let why = format!(
                "{} is a baseline of version {version}, and this refute reads {VERSION}",
                shown(path)
            );
            return Err(refusal(why));
        }
        let baseline: Self = serde_json::from_str(&text).map_err(foreign)?;
        if baseline.command != command {
            return Err(refusal(format!("{} is a baseline of `refute {}`", shown(path), baseline.command)));
        }
        Ok(baseline)
    }

    /// Takes over the problems of `older` that it lacks and that are `wanted`.
    pub fn inherit(&mut self, older: Self, wanted: &[String]) {
        for (id, problem) in older.problems.into_iter().filter(|(id, _)| wanted.contains(id)) {
            self.problems.entry(id).or_insert(problem);
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), SetupError> {
        let text =
            serde_json::to_string_pretty(self).map_err(|error| SetupError::System(error.to_string()))?;
        Ok(write_atomically(path, (text + "\n").as_bytes())?)
    }

    /// The solutions that it holds of the report's problems, and the report does not.
    pub fn missing_from<'a>(&'a self, report: &'a Report) -> impl Iterator<Item = &'a String> {
        report.problems.iter().flat_map(|problem| {
            let recorded = self.problems.get(&problem.id).into_iter().flat_map(|it| it.solutions.keys());
            recorded.filter(|path| !problem.solutions.iter().any(|solution| solution.path == **path))
        })
    }
}
