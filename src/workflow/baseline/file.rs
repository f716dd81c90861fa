//! A baseline on disk. It is meant to be committed, so its keys are sorted and it holds no machine's paths.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use crate::problem::{OutputKind, Verdict, read_text, shown, write_output};
use crate::workflow::{RunOutcome, SetupError};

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
    #[serde(flatten)]
    pub machine: MachineSpeed,
    pub solutions: BTreeMap<String, RecordedSolution>,
}

/// How fast the machine was when the times were taken.
#[derive(Clone, Serialize, Deserialize)]
pub struct MachineSpeed {
    #[serde(rename = "pace")]
    pub calibration: Calibration,
    /// `None` where the reference is too quick to say anything of the machine.
    #[serde(rename = "yardstick")]
    pub reference_run: Option<ReferenceRun>,
}

/// The reference's longest run.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReferenceRun {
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
    /// Where it was recorded in an earlier run than the rest of its problem.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<MachineSpeed>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RecordedRun {
    /// A fingerprint of the input. Runs on different inputs are not compared.
    pub input: String,
    #[serde(rename = "verdict")]
    pub outcome: RunOutcome,
    pub cpu_ms: f64,
}

impl RecordedRun {
    /// A run that was stopped tells only the limit.
    pub fn is_timed(&self) -> bool {
        self.outcome.verdict().is_some_and(|verdict| verdict != Verdict::TimeLimit)
    }
}

impl Baseline {
    pub fn new(command: &str) -> Self {
        Self { version: VERSION, command: command.to_owned(), problems: BTreeMap::new() }
    }

    /// The error says why the file is no baseline of `command`.
    pub fn read(path: &Path, command: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            baseline: u32,
        }
        let foreign = |error| format!("{} is not a baseline ({error})", shown(path));
        let text = read_text(path).map_err(|error| error.to_string())?;
        let version = serde_json::from_str::<Header>(&text).map_err(foreign)?.baseline;
        if version != VERSION {
            let why = format!(
                "{} is a baseline of version {version}, and this refute reads {VERSION}",
                shown(path)
            );
            return Err(why);
        }
        let baseline: Self = serde_json::from_str(&text).map_err(foreign)?;
        if baseline.command != command {
            return Err(format!("{} is a baseline of `refute {}`", shown(path), baseline.command));
        }
        Ok(baseline)
    }

    /// Takes over those records of `older` that it lacks, and that `is_kept` by their problem and path.
    pub fn inherit(&mut self, older: Self, is_kept: impl Fn(&str, &str) -> bool) {
        for (id, mut old) in older.problems {
            old.solutions.retain(|path, _| is_kept(&id, path));
            match self.problems.get_mut(&id) {
                Some(new) => {
                    for (path, mut solution) in old.solutions {
                        solution.machine.get_or_insert_with(|| old.machine.clone());
                        new.solutions.entry(path).or_insert(solution);
                    }
                }
                None if old.solutions.is_empty() => {}
                None => drop(self.problems.insert(id, old)),
            }
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), SetupError> {
        let text =
            serde_json::to_string_pretty(self).map_err(|error| SetupError::System(error.to_string()))?;
        Ok(write_output(path, (text + "\n").as_bytes(), OutputKind::Baseline)?)
    }
}
