//! Runs one solution on stored cases. The runs are cold, since their times are held against the limit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::timeout_after_tle::{Placement, TimeoutAfterTle};
use crate::exec::Worker;
use crate::judge::{Case, Judgement, Startup, digest};
use crate::problem::{Credit, Verdict, shown};
use crate::workflow::counterexample::{Failure, counterexample};
use crate::workflow::loaded_case::LoadedCase;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{CaseRun, Cost, Counterexample, Extent, RunOutcome, SetupError, Shard, SolutionResult};

/// A failing stored case of more tokens than this is worth shrinking.
const READABLE_TOKENS: usize = 30;

/// What one stored case showed of one solution.
#[derive(Clone, Serialize, Deserialize)]
pub struct CaseRecord {
    pub outcome: RunOutcome,
    pub cost: Cost,
    pub credit: Option<Credit>,
    pub failure: Option<Counterexample>,
}

/// A verdict in a group. One confirmed failure of a kind is evidence enough; later ones are only counted.
type FailureKind<'a> = (Verdict, Placement<'a>);

impl<'a> SolutionUnderTest<'a> {
    /// The stored cases that are this solution's to run, on this shard.
    pub fn stored_cases_in(&self, shard: Shard) -> Vec<&'a LoadedCase> {
        // The offset spreads problems with few cases over all shards.
        let offset = digest(self.prepared.problem.id.as_bytes()) as u32;
        let numbered = (u64::from(offset)..).zip(&self.prepared.stored);
        numbered
            .filter(|(number, case)| shard.owns(*number) && self.takes(case))
            .map(|(_, case)| case)
            .collect()
    }

    /// Runs all of this shard's stored cases, each with the whole time limit unless it is held to a score.
    pub fn run_stored(&self, result: &mut SolutionResult) -> Result<(), SetupError> {
        let cases = self.stored_cases_in(self.prepared.session.options.shard.unwrap_or(Shard::WHOLE));
        let short_limit =
            if result.has_claim() { TimeoutAfterTle::of(result) } else { TimeoutAfterTle::none() };
        self.run_stored_on(short_limit, &cases, |_| None, result).map(drop)
    }

    /// Runs those of `cases` that `known` has no record of, and adds them all to `result`.
    /// An interrupt ends it early, and leaves `result` unfinished.
    pub fn run_stored_on(
        &self,
        short_limit: TimeoutAfterTle,
        cases: &[&LoadedCase],
        known: impl Fn(&LoadedCase) -> Option<CaseRecord> + Sync,
        result: &mut SolutionResult,
    ) -> Result<Vec<CaseRecord>, SetupError> {
        let mut runs = StoredRuns {
            tested: self,
            cases,
            known: &known,
            short_limit,
            attempts: cases.iter().map(|_| OnceLock::new()).collect(),
            passed: cases.iter().map(|case| (case.digest, OnceLock::new())).collect(),
            earliest: Mutex::default(),
            confirmed: BTreeSet::new(),
            records: Vec::new(),
        };
        match runs.run(result) {
            Err(SetupError::Interrupted) => result.extent = Extent::Interrupted,
            outcome => outcome?,
        }
        Ok(runs.records)
    }

    /// Adds what depends on where the case is stored, which a remembered failure cannot know.
    fn placed(
        &self,
        mut failure: Counterexample,
        case: &LoadedCase,
        (group, subtasks): Placement,
    ) -> Counterexample {
        let (problem, path) = (self.prepared.problem, shown(&case.file.path));
        let has_loose_spaces =
            case.input.ends_with(b"\n\n") || case.input.windows(2).any(|pair| pair == b" \n");
        failure
            .notes
            .extend(case.flaw.iter().map(|flaw| format!("this input breaks the description: {flaw}")));
        if problem.spec.is_none() && has_loose_spaces {
            failure.notes.push(
                "this input has trailing spaces or blank lines at its end, which may be the cause".into(),
            );
        }
        let can_shrink =
            self.prepared.jury.reference.is_some() && !self.is_reference() && case.flaw.is_none();
        failure.again = if can_shrink && failure.tokens > READABLE_TOKENS {
            self.command_line("shrink", &["--from".to_owned(), path])
        } else {
            let place = self.prepared.session.options.cases_place.iter();
            self.command_line(
                "test",
                &place.flat_map(|place| ["--dir".to_owned(), shown(place)]).collect::<Vec<_>>(),
            )
        };
        Counterexample {
            case: Some(case.name.clone()),
            group: group.map(str::to_owned),
            subtasks: subtasks.to_vec(),
            ..failure
        }
    }
}

struct FirstRun {
    record: CaseRecord,
    is_reused: bool,
}

/// One solution's runs on its cases: side by side on all workers, then accounted for in case order.
struct StoredRuns<'a> {
    tested: &'a SolutionUnderTest<'a>,
    cases: &'a [&'a LoadedCase],
    known: &'a (dyn Fn(&LoadedCase) -> Option<CaseRecord> + Sync),
    short_limit: TimeoutAfterTle,
    attempts: Vec<OnceLock<Result<FirstRun, SetupError>>>,
    /// By digest. Olympiad packages repeat a case in each subtask that it fits, and one pass serves for all.
    passed: BTreeMap<u128, OnceLock<CaseRecord>>,
    /// Outputs can be huge, so only that of the earliest failure of each kind is kept.
    earliest: Mutex<BTreeMap<FailureKind<'a>, (usize, Judgement)>>,
    confirmed: BTreeSet<FailureKind<'a>>,
    records: Vec<CaseRecord>,
}

impl<'a> StoredRuns<'a> {
    fn run(&mut self, result: &mut SolutionResult) -> Result<(), SetupError> {
        while self.records.len() < self.cases.len() {
            let places: Vec<usize> = (self.records.len()..self.cases.len()).collect();
            let must_pause = |worker, &place: &usize| {
                let attempt = self.attempts[place].get_or_init(|| self.attempt(worker, place, result));
                let starts_short_limit =
                    |verdict| self.short_limit.is_started_by(result, self.group(place), verdict);
                attempt
                    .as_ref()
                    .map_or(true, |attempt| attempt.record.outcome.verdict().is_some_and(starts_short_limit))
            };
            let done =
                self.tested.prepared.session.workers.map_until(&places, must_pause, |&pause| pause).len();
            for &place in &places[..done] {
                let attempt = self.attempts[place].take().expect("every case up to the pause was attempted");
                self.account_for(place, attempt?, result)?;
            }
        }
        Ok(())
    }

    fn attempt(&self, worker: Worker, place: usize, result: &SolutionResult) -> Result<FirstRun, SetupError> {
        let (tested, case, group) = (self.tested, self.cases[place], self.group(place));
        let is_shortened = self.short_limit.holds(result, group);
        if let Some(record) =
            (self.known)(case).filter(|it| is_shortened || it.outcome != RunOutcome::CutShort)
        {
            return Ok(FirstRun { record, is_reused: true });
        }
        let passed = &self.passed[&case.digest];
        if let Some(record) = passed.get().filter(|_| tested.prepared.problem.has_points()) {
            return Ok(FirstRun { record: record.clone(), is_reused: false });
        }
        tested.prepared.session.progress(
            &tested.short_name(),
            place as f64 / self.cases.len() as f64,
            &case.name,
        );
        let answer = self.answer_to(worker, case)?;
        let limit = if is_shortened {
            Duration::from_secs_f64(self.short_limit.limit_ms / 1000.0)
        } else {
            tested.executable().limits.cpu
        };
        let executable = &tested.executable().with_time_limit(limit);
        let question = Case { input: &case.input, answer: answer.as_deref() };
        let judgement = tested.prepared.jury.judge(worker, executable, question, Startup::Cold)?;
        let (verdict, cost, credit) =
            (judgement.verdict, Cost::of(&case.input, &judgement.run), judgement.credit);
        if verdict.is_failure() {
            let mut earliest = self.earliest();
            if earliest.get(&(verdict, group)).is_none_or(|(earlier, _)| *earlier > place) {
                earliest.insert((verdict, group), (place, judgement));
            }
        } else if tested.is_reference() && case.stored_answer.is_none() {
            let _ = case.reference_answer.set(Some(judgement.run.stdout.into()));
        }
        let record = CaseRecord { outcome: RunOutcome::Judged(verdict), cost, credit, failure: None };
        if !verdict.is_failure() {
            let _ = passed.set(record.clone());
        }
        Ok(FirstRun { record, is_reused: false })
    }

    /// Call it while nothing else runs, since it confirms failures.
    fn account_for(
        &mut self,
        place: usize,
        attempt: FirstRun,
        result: &mut SolutionResult,
    ) -> Result<(), SetupError> {
        let FirstRun { mut record, mut is_reused } = attempt;
        let (case, group) = (self.cases[place], self.group(place));
        let mut run = CaseRun {
            case: case.name.clone(),
            group: group.0.map(str::to_owned),
            subtasks: case.subtasks.clone(),
            credit: record.credit,
            outcome: record.outcome,
            cost: record.cost,
        };
        self.short_limit.cut(result, &mut run);
        if run.outcome == RunOutcome::CutShort {
            record = CaseRecord { outcome: run.outcome, cost: run.cost, credit: None, failure: None };
        } else if let Some(verdict) =
            run.outcome.failure().filter(|&verdict| !self.confirmed.contains(&(verdict, group)))
        {
            if record.failure.is_none() {
                (record, is_reused) = (self.confirm(place, verdict)?, false);
                (run.outcome, run.cost, run.credit) = (record.outcome, record.cost, record.credit);
            }
            self.confirmed.extend(run.outcome.failure().map(|verdict| (verdict, group)));
            let failure = record.failure.clone().map(|failure| self.tested.placed(failure, case, group));
            result.found.extend(failure);
        }
        self.short_limit.learn(result, &run);
        result.reused_cases += u64::from(is_reused);
        result.runs.push(run);
        self.records.push(record);
        Ok(())
    }

    fn confirm(&self, place: usize, verdict: Verdict) -> Result<CaseRecord, SetupError> {
        let (tested, case) = (self.tested, self.cases[place]);
        let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
        let seen = self.earliest().remove(&(verdict, self.group(place))).filter(|(at, _)| *at == place);
        let answer = self.answer_to(worker, case)?;
        let question = Case { input: &case.input, answer: answer.as_deref() };
        let judgement = match seen {
            Some((_, seen)) => jury.confirm(worker, tested.executable(), question, seen)?,
            None => jury.judge(worker, tested.executable(), question, Startup::Cold)?,
        };
        let (verdict, cost) = (judgement.verdict, Cost::of(&case.input, &judgement.run));
        if !tested.is_reference() {
            tested.prepared.refuse_unsound_answer(case, answer.as_deref(), &judgement)?;
        }
        let failure = Failure { input: case.input.clone(), answer, judgement };
        Ok(CaseRecord {
            outcome: RunOutcome::Judged(verdict),
            cost,
            credit: failure.judgement.credit,
            failure: verdict.is_failure().then(|| counterexample(tested, &failure)),
        })
    }

    fn answer_to(&self, worker: Worker, case: &LoadedCase) -> Result<Option<Arc<[u8]>>, SetupError> {
        if self.tested.is_reference() {
            Ok(case.stored_answer.clone())
        } else {
            self.tested.prepared.answer_to(case, worker)
        }
    }

    fn group(&self, place: usize) -> Placement<'a> {
        let case = self.cases[place];
        (self.tested.prepared.problem.group_of(&case.name).map(|group| group.name.as_str()), &case.subtasks)
    }

    fn earliest(&self) -> MutexGuard<'_, BTreeMap<FailureKind<'a>, (usize, Judgement)>> {
        self.earliest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
