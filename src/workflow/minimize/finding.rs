//! Shrinks an input on which the checked build finds undefined behaviour.

use std::time::Instant;

use crate::exec::{Deadline, Worker};
use crate::judge::{Case, CheckedBuild, Startup};
use crate::problem::shown;
use crate::shrink::{Oracle, Stop};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{SetupError, UndefinedBehaviour, lossy};

/// A finding changes no verdict, so it gets one part in so many of the time for shrinking.
const TIME_PARTS: u32 = 4;
const EFFORT: u32 = 300;

struct FindingOracle<'a> {
    tested: &'a SolutionUnderTest<'a>,
    checked: &'a CheckedBuild,
    deadline: Deadline,
    smallest: Option<Vec<u8>>,
}

pub fn minimize_finding(
    tested: &SolutionUnderTest,
    input: &[u8],
    finding: String,
) -> Result<UndefinedBehaviour, SetupError> {
    let (session, mut smallest) = (tested.prepared.session, None);
    // Nothing could tell whether a smaller input is valid, and on an invalid one a finding means nothing.
    let time = session.options.shrink_time.filter(|_| tested.prepared.knows_validity());
    if let Some((time, checked)) = time.zip(tested.checked_build()?) {
        session.progress(&tested.short_name(), 1.0, "shrinking an input with undefined behaviour");
        let deadline = Deadline::new(Instant::now().checked_add(time / TIME_PARTS));
        let mut oracle = FindingOracle { tested, checked: &checked, deadline, smallest: None };
        super::shrink_with(&mut oracle, tested, input)?;
        if let Some(input) = oracle.smallest.take() {
            smallest = oracle
                .finding_on(session.workers.first(), &input, Startup::Cold)?
                .map(|finding| (input, finding));
        }
    }
    let (input, finding) = smallest.unwrap_or_else(|| (input.to_vec(), finding));
    let folder = session.toolchains.cache().save_files(&[("input", &input)]).ok();
    let input_file = folder.map(|folder| shown(&folder.join("input")));
    Ok(UndefinedBehaviour {
        compiler_warnings: tested.executable().built.warnings(Some(&finding)),
        finding,
        input: lossy(&input),
        again: input_file
            .as_ref()
            .map(|file| tested.command_line("run", &[file.clone(), "--sanitize".to_owned()]))
            .unwrap_or_default(),
        debug: tested.debug_command(input_file.as_ref()),
        input_file,
    })
}

impl FindingOracle<'_> {
    fn finding_on(
        &self,
        worker: Worker,
        input: &[u8],
        startup: Startup,
    ) -> Result<Option<String>, SetupError> {
        let (jury, usual) = (&self.tested.prepared.jury, self.tested.executable());
        if self.tested.objection(worker, input)?.is_some() {
            return Ok(None);
        }
        let output = jury.run(worker, usual, Case { input, answer: None }, startup)?.run.stdout;
        Ok(jury.undefined_behaviour(
            worker,
            (usual, self.checked),
            Case { input, answer: Some(&output) },
            startup,
        )?)
    }
}

impl Oracle for FindingOracle<'_> {
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop> {
        let ask =
            |worker, input: &&[u8]| self.deadline.enforce(|| self.finding_on(worker, input, Startup::Warm));
        let mut findings = self
            .tested
            .prepared
            .session
            .workers
            .map_until(candidates, ask, |finding| !matches!(finding, Ok(None)));
        let last = findings.pop().transpose().map_err(|_| Stop)?;
        Ok(last.flatten().map(|_| findings.len()))
    }

    fn improved(&mut self, _pass: &'static str, text: &[u8]) {
        self.smallest = Some(text.to_vec());
    }

    fn turning_to_long_shots(&mut self) {}

    fn effort(&self) -> u32 {
        EFFORT
    }

    fn knows_validity(&self) -> bool {
        true
    }
}
