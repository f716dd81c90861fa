//! Times one solution on named inputs, one run at a time.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use super::file::RecordedRun;
use crate::input::generate::SourceConstants;
use crate::judge::{Case, Startup, digest};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::source::{InputRequest, InputSource};
use crate::workflow::{CHECK_SEED, RunOutcome, SetupError, SolutionResult, milliseconds};

const FULL_SIZE_INPUTS: usize = 3;
const FULL_SIZE_NAME: &str = "generated full-size input ";

pub struct SolutionTimer<'a> {
    pub tested: &'a SolutionUnderTest<'a>,
    stored: HashMap<&'a str, &'a [u8]>,
    full_size: OnceLock<Vec<(String, Vec<u8>)>>,
}

impl<'a> SolutionTimer<'a> {
    pub fn new(tested: &'a SolutionUnderTest<'a>) -> Self {
        let stored =
            tested.prepared.stored.iter().map(|case| (case.name.as_str(), &case.input[..])).collect();
        Self { tested, stored, full_size: OnceLock::new() }
    }

    pub fn is_full_size(case: &str) -> bool {
        case.starts_with(FULL_SIZE_NAME)
    }

    /// The runs that `result` holds already.
    pub fn stored_runs(&self, result: &SolutionResult) -> BTreeMap<String, RecordedRun> {
        let runs = result.runs.iter().filter_map(|run| {
            let input = fingerprint(self.stored.get(run.case.as_str())?);
            Some((run.case.clone(), RecordedRun { input, outcome: run.outcome, cpu_ms: run.cost.cpu_ms }))
        });
        runs.collect()
    }

    /// For a solution that no stored case keeps busy.
    pub fn full_size_runs(&self) -> Result<Vec<(String, RecordedRun)>, SetupError> {
        self.full_size().iter().map(|(name, input)| Ok((name.clone(), self.run(name, input)?))).collect()
    }

    /// `None` if there is no such case.
    pub fn time(&self, case: &str) -> Result<Option<RecordedRun>, SetupError> {
        let generated =
            || self.full_size().iter().find(|(name, _)| name == case).map(|(_, input)| &input[..]);
        self.stored.get(case).copied().or_else(generated).map(|input| self.run(case, input)).transpose()
    }

    fn run(&self, case: &str, input: &[u8]) -> Result<RecordedRun, SetupError> {
        let (tested, session) = (self.tested, self.tested.prepared.session);
        session.progress(&tested.short_name(), 1.0, &format!("timing it on {case}"));
        let question = Case { input, answer: None };
        let judgement = tested.prepared.jury.judge(
            session.workers.first(),
            tested.executable(),
            question,
            Startup::Cold,
        )?;
        Ok(RecordedRun {
            input: fingerprint(input),
            outcome: RunOutcome::Judged(judgement.verdict),
            cpu_ms: milliseconds(judgement.run.cpu),
        })
    }

    /// They owe nothing to the solution's source or to `--seed`, so an edit leaves them as they were.
    fn full_size(&self) -> &[(String, Vec<u8>)] {
        let prepared = self.tested.prepared;
        let generate = || {
            let spec = self.tested.spec.clone().filter(|_| prepared.generators.is_empty());
            let source = InputSource::new(
                prepared.problem,
                spec,
                (&[], &prepared.jury.validators),
                SourceConstants::default(),
                CHECK_SEED,
            )
            .ok()?;
            let requests = source
                .generator
                .as_ref()?
                .full_size(CHECK_SEED)
                .take(FULL_SIZE_INPUTS)
                .map(InputRequest::Plan);
            let inputs = requests.filter_map(|request| {
                Some(source.make(prepared.session.workers.first(), &request).ok()??.text.to_vec())
            });
            Some((1..).map(|number| format!("{FULL_SIZE_NAME}{number}")).zip(inputs).collect())
        };
        self.full_size.get_or_init(|| generate().unwrap_or_default())
    }
}

fn fingerprint(input: &[u8]) -> String {
    format!("{:016x}", digest(input) as u64)
}
