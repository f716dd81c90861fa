//! Verdicts and timings of an earlier run, as a regression check.

mod compare;
mod file;
mod pace;
mod record;
mod stopwatch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::problem::{Solution, Verdict, shown};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{Event, Events, Report, SetupError, SolutionResult};
use file::{Baseline, RecordedProblem};
use pace::Pace;
use stopwatch::Stopwatch;

/// The baseline to compare with and the one to record, each if it is asked for.
#[derive(Default)]
pub struct Baselines {
    earlier: Option<(PathBuf, Baseline)>,
    recording: Option<Recording>,
}

struct Recording {
    path: PathBuf,
    pace: Pace,
    baseline: Mutex<Baseline>,
}

impl Baselines {
    pub fn new(
        command: &str,
        compare_with: Option<&Path>,
        save_to: Option<&Path>,
    ) -> Result<Self, SetupError> {
        let earlier = compare_with.map(|path| Baseline::read(path, command).map(|it| (path.to_owned(), it)));
        let recording = save_to.map(|path| Recording {
            path: path.to_owned(),
            pace: Pace::measure(),
            baseline: Mutex::new(Baseline::new(command)),
        });
        Ok(Self { earlier: earlier.transpose()?, recording })
    }

    /// Compares and records a solution that has just been judged. It measures, so nothing else may run.
    pub(in crate::workflow) fn attend_to(
        &self,
        prepared: &PreparedProblem,
        result: &mut SolutionResult,
    ) -> Result<(), SetupError> {
        let is_wanted = self.earlier.is_some() || self.recording.is_some();
        if !is_wanted || result.unfinished || result.verdict == Verdict::Skipped {
            return Ok(());
        }
        let problem = prepared.problem;
        let path = problem.root.join(&result.path);
        let known = problem.solutions.iter().find(|solution| solution.path == path);
        let solution = known.cloned().unwrap_or_else(|| Solution::new(path));
        let tested = if result.reference {
            SolutionUnderTest::of_reference(prepared)?
        } else {
            SolutionUnderTest::begin(prepared, &solution)?.ok()
        };
        let stopwatch = tested.as_ref().map(Stopwatch::new);
        if let Some((_, earlier)) = &self.earlier {
            compare::compare(earlier, prepared, stopwatch.as_ref(), result)?;
            result.hold_to_baseline(prepared.session.options.extent());
        }
        if let Some(Recording { pace, baseline, .. }) = &self.recording {
            let mut baseline = baseline.lock().unwrap_or_else(PoisonError::into_inner);
            let blank =
                || RecordedProblem { pace: pace.clone(), yardstick: None, solutions: BTreeMap::new() };
            record::record(
                baseline.problems.entry(problem.id.clone()).or_insert_with(blank),
                stopwatch.as_ref(),
                result,
            )?;
        }
        Ok(())
    }

    /// Saves what was recorded, if the run came to its end. Those of `ids` that were not run keep their records.
    pub fn finish(&self, report: &Report, ids: &[String], events: &dyn Events) -> Result<(), SetupError> {
        let is_whole = !report.interrupted && report.error.is_none();
        if let Some((path, earlier)) = self.earlier.as_ref().filter(|_| is_whole && report.shard.is_none()) {
            if report.solutions().all(|solution| solution.baseline.is_none()) {
                let advice = "record one with --save-baseline";
                return Err(SetupError::Usage(format!(
                    "{} holds none of these solutions; {advice}",
                    shown(path)
                )));
            }
            for path in earlier.missing_from(report).filter(|_| report.command == "check") {
                events.emit(Event::Warning(&format!(
                    "{path} is in the baseline, and no longer in the harness"
                )));
            }
        }
        let Some(Recording { path, baseline, .. }) = &self.recording else { return Ok(()) };
        let replaces_earlier = self.earlier.as_ref().is_some_and(|(earlier, _)| earlier == path);
        if !is_whole {
            events.emit(Event::Warning("the baseline is not saved, since not everything was judged"));
        } else if replaces_earlier && report.solutions().any(|solution| !solution.changes().is_empty()) {
            events.emit(Event::Warning(
                "the baseline is kept as it was; to accept the changes, leave out --baseline",
            ));
        } else {
            let mut baseline = baseline.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(Ok(older)) = path.is_file().then(|| Baseline::read(path, &report.command)) {
                baseline.inherit(older, ids);
            }
            baseline.write(path)?;
            events.emit(Event::Notice(&format!("saved the baseline as {}", shown(path))));
        }
        Ok(())
    }
}
