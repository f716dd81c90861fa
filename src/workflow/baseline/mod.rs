//! Verdicts and timings of an earlier run, as a regression check.

mod calibration;
mod compare;
mod file;
mod record;
mod timer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::problem::{FolderLock, Solution, Verdict, shown};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{Event, Events, Report, SetupError, SolutionResult};
use calibration::Calibration;
use file::{Baseline, MachineSpeed, RecordedProblem};
use timer::SolutionTimer;

/// The baseline to compare with and the one to record, each if it is asked for.
#[derive(Default)]
pub struct Baselines {
    earlier: Option<(PathBuf, Baseline)>,
    recording: Option<Recording>,
}

struct Recording {
    path: PathBuf,
    calibration: Calibration,
    baseline: Mutex<Baseline>,
}

impl Baselines {
    pub fn new(
        command: &str,
        compare_with: Option<&Path>,
        save_to: Option<&Path>,
    ) -> Result<Self, SetupError> {
        let earlier = compare_with.map(|path| match Baseline::read(path, command) {
            Ok(baseline) => Ok((path.to_owned(), baseline)),
            Err(why) => Err(SetupError::Usage(format!(
                "{why}; record one with `refute {command} --save-baseline {}`",
                shown(path)
            ))),
        });
        save_to.iter().try_for_each(|path| saved_earlier(path, command).map(drop))?;
        let recording = save_to.map(|path| Recording {
            path: path.to_owned(),
            calibration: Calibration::measure(),
            baseline: Mutex::new(Baseline::new(command)),
        });
        Ok(Self { earlier: earlier.transpose()?, recording })
    }

    /// Compares and records a solution that has just been judged. It measures, so nothing else may run.
    pub(in crate::workflow) fn compare_and_record(
        &self,
        prepared: &PreparedProblem,
        result: &mut SolutionResult,
    ) -> Result<(), SetupError> {
        let is_wanted = self.earlier.is_some() || self.recording.is_some();
        if !is_wanted || result.is_unfinished() || result.is_skipped() {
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
        let timer = tested.as_ref().map(SolutionTimer::new);
        if let Some((_, earlier)) = &self.earlier {
            compare::compare(earlier, prepared, timer.as_ref(), result)?;
        }
        if let Some(Recording { calibration, baseline, .. }) = &self.recording {
            // It has no timings, and its repair must not count as a change.
            if result.program().is_none() && !result.expectation.expects(Verdict::CompileError) {
                prepared
                    .warn(format!("{} does not build, so the baseline keeps what it had of it", result.path));
                return Ok(());
            }
            let mut baseline = baseline.lock().unwrap_or_else(PoisonError::into_inner);
            let machine = || MachineSpeed { calibration: calibration.clone(), reference_run: None };
            let blank = || RecordedProblem { machine: machine(), solutions: BTreeMap::new() };
            record::record(
                baseline.problems.entry(problem.id.clone()).or_insert_with(blank),
                timer.as_ref(),
                result,
            )?;
        }
        Ok(())
    }

    /// Saves what was recorded, if the run came to its end. `ids` are those of all problems in the harness.
    pub fn finish(&self, report: &mut Report, ids: &[String], events: &dyn Events) -> Result<(), SetupError> {
        let is_whole = !report.interrupted && report.error.is_none();
        if let Some((path, earlier)) = self.earlier.as_ref().filter(|_| is_whole && report.shard.is_none()) {
            if report.solutions().all(|solution| solution.baseline.is_none()) {
                let advice = "record one with --save-baseline";
                return Err(SetupError::Usage(format!(
                    "{} holds none of these solutions; {advice}",
                    shown(path)
                )));
            }
            if report.command == "check" {
                warn_of_what_is_gone(earlier, report, ids, events);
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
            let _lock = FolderLock::around(path)?;
            // Only `check` of a problem sees all of its solutions, and so knows that one is gone.
            let is_gone = |id: &str, path: &str| {
                let checked =
                    report.problems.iter().find(|it| it.id == id).filter(|_| report.command == "check");
                checked.is_some_and(|problem| problem.solutions.iter().all(|solution| solution.path != path))
            };
            let is_whole_harness = report.command == "check" && report.problems.len() >= ids.len();
            if let Some(older) = saved_earlier(path, &report.command)? {
                let is_known = |id: &str| ids.iter().any(|known| known == id);
                baseline.inherit(older, |id, path| !is_gone(id, path) && (is_known(id) || !is_whole_harness));
            }
            baseline.write(path)?;
            events.emit(Event::Notice(&format!("saved the baseline as {}", shown(path))));
        }
        Ok(())
    }
}

/// The baseline that saving to `path` adds to. One that cannot be added to must not be lost.
fn saved_earlier(path: &Path, command: &str) -> Result<Option<Baseline>, SetupError> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(None);
    }
    let refusal =
        |why| SetupError::Usage(format!("{why}; choose another name for --save-baseline, or remove it"));
    Baseline::read(path, command).map(Some).map_err(refusal)
}

fn warn_of_what_is_gone(baseline: &Baseline, report: &mut Report, ids: &[String], events: &dyn Events) {
    for (id, recorded) in &baseline.problems {
        let place = report.problems.iter().position(|problem| problem.id == *id);
        let gone: Vec<String> = match place.map(|at| &report.problems[at].solutions) {
            Some(judged) => recorded
                .solutions
                .keys()
                .filter(|path| judged.iter().all(|it| it.path != **path))
                .cloned()
                .collect(),
            None => Vec::from_iter((!ids.contains(id)).then(|| format!("the problem {id}"))),
        };
        for name in gone {
            let warning = format!("{name} is in the baseline, and no longer in the harness");
            events.emit(Event::Warning(&warning));
            report
                .problems
                .get_mut(place.unwrap_or(0))
                .into_iter()
                .for_each(|it| it.warnings.push(warning.clone()));
        }
    }
}
