//! Runs one solution on stored cases. The runs are cold, since their times are held against the limit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{LoadedCase, TimeoutAfterTle};
use crate::exec::{Limits, Worker};
use crate::judge::{Case, Executable, Judgement, Startup, digest};
use crate::problem::{Verdict, shown};
use crate::workflow::counterexample::{Failure, counterexample};
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{CaseRun, Cost, Counterexample, SetupError, Shard, SolutionResult};

/// A failing stored case of more tokens than this is worth shrinking.
const READABLE_TOKENS: usize = 30;

/// What one stored case showed of one solution.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub verdict: Verdict,
    pub cost: Cost,
    pub failure: Option<Counterexample>,
}

/// A verdict in a group. One confirmed failure of a kind is evidence enough; later ones are only counted.
type Kind<'a> = (Verdict, Option<&'a str>);

impl<'a> SolutionUnderTest<'a> {
    /// The stored cases that are this solution's to run, on this shard.
    pub fn stored_cases(&self) -> Vec<&'a LoadedCase> {
        self.stored_cases_in(self.prepared.session.options.shard.unwrap_or(Shard::WHOLE))
    }

    pub fn stored_cases_in(&self, shard: Shard) -> Vec<&'a LoadedCase> {
        // The offset spreads problems with few cases over all shards.
        let offset = digest(self.prepared.problem.id.as_bytes()) as u32;
        let numbered = (u64::from(offset)..).zip(&self.prepared.stored);
        numbered
            .filter(|(number, case)| shard.owns(*number) && case.fits(self.spec.as_ref()))
            .map(|(_, case)| case)
            .collect()
    }

    /// Runs those of `cases` that `known` has no record of, and adds them all to `result`.
    /// An interrupt ends it early, and leaves `result` unfinished.
    pub fn run_stored(
        &self,
        cases: &[&LoadedCase],
        known: impl Fn(&LoadedCase) -> Option<Record> + Sync,
        result: &mut SolutionResult,
    ) -> Result<Vec<Record>, SetupError> {
        self.run_stored_on(TimeoutAfterTle::none(), cases, known, result)
    }

    pub fn run_stored_on(
        &self,
        leash: TimeoutAfterTle,
        cases: &[&LoadedCase],
        known: impl Fn(&LoadedCase) -> Option<Record> + Sync,
        result: &mut SolutionResult,
    ) -> Result<Vec<Record>, SetupError> {
        let mut course = Course {
            tested: self,
            cases,
            known: &known,
            leash,
            leashed: OnceLock::new(),
            attempts: cases.iter().map(|_| OnceLock::new()).collect(),
            earliest: Mutex::default(),
            confirmed: BTreeSet::new(),
            records: Vec::new(),
        };
        match course.run(result) {
            Err(SetupError::Interrupted) => result.unfinished = true,
            outcome => outcome?,
        }
        Ok(course.records)
    }

    /// Adds what depends on where the case is stored, which a remembered failure cannot know.
    fn placed(&self, mut failure: Counterexample, case: &LoadedCase, group: Option<&str>) -> Counterexample {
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
            self.command_line("run", &[path])
        };
        Counterexample { case: Some(case.name.clone()), group: group.map(str::to_owned), ..failure }
    }
}

struct Attempt {
    record: Record,
    is_reused: bool,
}

/// One solution's way through its cases: side by side on all workers, then accounted for in case order.
struct Course<'a> {
    tested: &'a SolutionUnderTest<'a>,
    cases: &'a [&'a LoadedCase],
    known: &'a (dyn Fn(&LoadedCase) -> Option<Record> + Sync),
    leash: TimeoutAfterTle,
    /// The solution under the leash's time limit.
    leashed: OnceLock<Executable>,
    attempts: Vec<OnceLock<Result<Attempt, SetupError>>>,
    /// Outputs can be huge, so only that of the earliest failure of each kind is kept.
    earliest: Mutex<BTreeMap<Kind<'a>, (usize, Judgement)>>,
    confirmed: BTreeSet<Kind<'a>>,
    records: Vec<Record>,
}

impl<'a> Course<'a> {
    fn run(&mut self, result: &mut SolutionResult) -> Result<(), SetupError> {
        while self.records.len() < self.cases.len() {
            let places: Vec<usize> = (self.records.len()..self.cases.len()).collect();
            let must_pause = |worker, &place: &usize| {
                let attempt = self.attempts[place].get_or_init(|| self.attempt(worker, place, result));
                let tightens = |verdict| self.leash.is_tightened_by(result, self.group(place), verdict);
                attempt.as_ref().map_or(true, |attempt| tightens(attempt.record.verdict))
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

    fn attempt(&self, worker: Worker, place: usize, result: &SolutionResult) -> Result<Attempt, SetupError> {
        let (tested, case, group) = (self.tested, self.cases[place], self.group(place));
        let is_leashed = self.leash.holds(result, group);
        if let Some(record) = (self.known)(case).filter(|it| is_leashed || it.verdict != Verdict::Skipped) {
            return Ok(Attempt { record, is_reused: true });
        }
        tested.prepared.session.progress(
            &tested.short_name(),
            place as f64 / self.cases.len() as f64,
            &case.name,
        );
        let answer = self.answer_to(worker, case)?;
        let executable = if is_leashed { self.leashed() } else { tested.executable() };
        let question = Case { input: &case.input, answer: answer.as_deref() };
        let judgement = tested.prepared.jury.judge(worker, executable, question, Startup::Cold)?;
        let (verdict, cost) = (judgement.verdict, Cost::of(&case.input, &judgement.run));
        if verdict.is_failure() {
            let mut earliest = self.earliest();
            if earliest.get(&(verdict, group)).is_none_or(|(earlier, _)| *earlier > place) {
                earliest.insert((verdict, group), (place, judgement));
            }
        } else if tested.is_reference() && case.stored_answer.is_none() {
            let _ = case.reference_answer.set(Some(judgement.run.stdout.into()));
        }
        Ok(Attempt { record: Record { verdict, cost, failure: None }, is_reused: false })
    }

    /// Call it while nothing else runs, since it confirms failures.
    fn account_for(
        &mut self,
        place: usize,
        attempt: Attempt,
        result: &mut SolutionResult,
    ) -> Result<(), SetupError> {
        let Attempt { mut record, mut is_reused } = attempt;
        let (case, group) = (self.cases[place], self.group(place));
        let mut run = CaseRun {
            case: case.name.clone(),
            group: group.map(str::to_owned),
            verdict: record.verdict,
            cost: record.cost,
        };
        self.leash.cut(result, &mut run);
        if run.verdict == Verdict::Skipped {
            record = Record { verdict: run.verdict, cost: run.cost, failure: None };
        } else if run.verdict.is_failure() && !self.confirmed.contains(&(run.verdict, group)) {
            if record.failure.is_none() {
                (record, is_reused) = (self.confirm(place, run.verdict)?, false);
                (run.verdict, run.cost) = (record.verdict, record.cost);
            }
            self.confirmed.insert((run.verdict, group));
            let failure = record.failure.clone().map(|failure| self.tested.placed(failure, case, group));
            result.other_failures.extend(failure);
        }
        self.leash.learn(result, &run);
        result.reused_cases += u64::from(is_reused);
        result.runs.push(run);
        self.records.push(record);
        Ok(())
    }

    fn confirm(&self, place: usize, verdict: Verdict) -> Result<Record, SetupError> {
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
        let failure = Failure { input: case.input.clone(), answer, judgement };
        Ok(Record { verdict, cost, failure: verdict.is_failure().then(|| counterexample(tested, &failure)) })
    }

    fn answer_to(&self, worker: Worker, case: &LoadedCase) -> Result<Option<Arc<[u8]>>, SetupError> {
        if self.tested.is_reference() {
            Ok(case.stored_answer.clone())
        } else {
            case.answer(self.tested.prepared, worker)
        }
    }

    fn group(&self, place: usize) -> Option<&'a str> {
        self.tested.prepared.problem.group_of(&self.cases[place].name).map(|group| group.name.as_str())
    }

    fn leashed(&self) -> &Executable {
        self.leashed.get_or_init(|| {
            let Executable { name, built, limits, .. } = self.tested.executable();
            let limits = Limits { cpu: Duration::from_secs_f64(self.leash.limit_ms / 1000.0), ..*limits };
            Executable::new(name.clone(), Arc::clone(built), limits, &self.tested.prepared.session.workers)
        })
    }

    fn earliest(&self) -> MutexGuard<'_, BTreeMap<Kind<'a>, (usize, Judgement)>> {
        self.earliest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
