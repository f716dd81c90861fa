//! Reads stored cases and runs a solution on them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::arena::Arena;
use super::evidence::{Failure, counterexample};
use super::trial::Trial;
use super::{CaseRun, Cost, Counterexample, Session, SetupError, Shard, SolutionResult};
use crate::exec::Worker;
use crate::input;
use crate::judge::{Answer, Case, Heat, Judgement, digest};
use crate::problem::{Problem, StoredCase, Verdict, read_case, shown};
use crate::spec::Spec;

/// A failing stored case of more tokens than this is worth shrinking.
const READABLE_TOKENS: usize = 30;

pub struct LoadedCase {
    pub name: String,
    pub path: PathBuf,
    /// In the description's own format, where it fits the description.
    pub input: Vec<u8>,
    pub stored_answer: Option<Arc<[u8]>>,
    /// How it breaks the description.
    pub flaw: Option<String>,
    /// Of the input and the stored answer.
    pub digest: u128,
    reference_answer: OnceLock<Option<Arc<[u8]>>>,
}

/// What one stored case showed of one solution.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub verdict: Verdict,
    pub cost: Cost,
    pub failure: Option<Counterexample>,
}

pub fn load_cases(
    session: &Session,
    problem: &Problem,
    cases: &[StoredCase],
) -> Result<Vec<LoadedCase>, SetupError> {
    session.crew.try_map(cases, |_, case| LoadedCase::load(problem.spec.as_ref(), case))
}

/// An input as a judge would hold it, and how it breaks the description if it does.
pub fn tidy_input(spec: Option<&Spec>, mut text: Vec<u8>) -> (Vec<u8>, Option<String>) {
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    let Some(spec) = spec.filter(|spec| input::validate(spec, &text).is_err()) else { return (text, None) };
    match input::read(spec, &text) {
        Ok(values) => {
            text.clear();
            input::write(spec, &values, &mut text);
            (text, None)
        }
        Err(error) => (text, Some(error.to_string())),
    }
}

impl LoadedCase {
    fn load(spec: Option<&Spec>, case: &StoredCase) -> Result<Self, SetupError> {
        let (input, flaw) = tidy_input(spec, read_case(&case.input)?);
        let stored_answer: Option<Arc<[u8]>> =
            case.answer.as_deref().map(read_case).transpose()?.map(Arc::from);
        let digest = digest(&input) ^ stored_answer.as_deref().map_or(0, digest).rotate_left(1);
        let (name, path) = (case.name.clone(), case.input.clone());
        Ok(Self { name, path, input, stored_answer, flaw, digest, reference_answer: OnceLock::new() })
    }

    /// Whether it lies within the conditions that `spec` has been narrowed by.
    pub fn fits(&self, spec: Option<&Spec>) -> bool {
        spec.is_none_or(|spec| spec.conditions().is_empty() || input::validate(spec, &self.input).is_ok())
    }

    /// The stored answer, or else the reference's.
    pub fn answer(&self, arena: &Arena, worker: Worker) -> Result<Option<Arc<[u8]>>, SetupError> {
        if let Some(known) =
            self.stored_answer.as_ref().map(|_| &self.stored_answer).or(self.reference_answer.get())
        {
            return Ok(known.clone());
        }
        let problem = arena.problem;
        let name = problem.name_of(&self.path);
        let reference_spec =
            problem.spec_where(problem.reference.iter().flat_map(|reference| &reference.condition))?;
        let lack = match self
            .fits(reference_spec.as_ref())
            .then(|| arena.jury.answer(worker, &self.input, Heat::Cold))
        {
            Some(Ok(Answer::Given(text))) => {
                return Ok(self.reference_answer.get_or_init(|| Some(text)).clone());
            }
            Some(Ok(Answer::NoReference)) if arena.jury.interactor.is_some() => return Ok(None),
            Some(Ok(Answer::NoReference)) => "there is no reference to give one".to_owned(),
            Some(Ok(Answer::Failed(failure))) => format!("the reference fails on it: {}", describe(&failure)),
            Some(Err(error)) => return Err(error.into()),
            None => "it lies outside the reference's `where`".to_owned(),
        };
        // A crash or a time-out is saved as a regression even where no answer could be had.
        if !self.name.starts_with("regressions/") {
            return Err(SetupError::Reference(format!("{name} has no stored answer, and {lack}")));
        }
        arena.warn(format!("{name} can show only crashes and limits: it has no answer, and {lack}"));
        Ok(self.reference_answer.get_or_init(|| None).clone())
    }
}

/// A failure in a line or two: the verdict, its cause, and the last words on stderr.
pub fn describe(judgement: &Judgement) -> String {
    let stderr = String::from_utf8_lossy(&judgement.run.stderr);
    let lines: Vec<&str> = stderr.trim_end().lines().rev().take(6).collect();
    let last_words: String = lines.iter().rev().map(|line| format!("\n  {line:.200}")).collect();
    let cause = judgement.message.as_ref().map(|message| format!(", {message}")).unwrap_or_default();
    format!("{}{cause}{last_words}", judgement.verdict.in_words())
}

impl<'a> Trial<'a> {
    /// The stored cases that are this solution's to run, on this shard.
    pub fn stored_cases(&self) -> Vec<&'a LoadedCase> {
        let shard = self.arena.session.options.shard.unwrap_or(Shard::WHOLE);
        // The offset spreads problems with few cases over all shards.
        let offset = digest(self.arena.problem.id.as_bytes()) as u32;
        let numbered = (u64::from(offset)..).zip(&self.arena.stored);
        numbered
            .filter(|(number, case)| shard.owns(*number) && case.fits(self.spec.as_ref()))
            .map(|(_, case)| case)
            .collect()
    }

    /// Runs those of `cases` that `known` has no record of, and adds them all to `result`.
    /// The runs are cold, since their times are held against the limit.
    pub fn run_stored(
        &self,
        cases: &[&LoadedCase],
        known: impl Fn(&LoadedCase) -> Option<Record> + Sync,
        result: &mut SolutionResult,
    ) -> Result<Vec<Record>, SetupError> {
        let session = self.arena.session;
        let (name, done) = (self.short_name(), AtomicUsize::new(0));
        let attempts = session.crew.map_until(
            cases,
            |worker, case| {
                let fraction = done.fetch_add(1, Ordering::Relaxed) as f64 / cases.len() as f64;
                known(case).map(|record| Ok((record, None))).unwrap_or_else(|| {
                    session.progress(&name, fraction, &case.name);
                    self.attempt(worker, case)
                })
            },
            Result::is_err,
        );
        let mut kinds = BTreeSet::new();
        let mut records = Vec::new();
        for (case, attempt) in cases.iter().zip(attempts) {
            let (mut record, judgement) = attempt?;
            let group = self.arena.problem.group_of(&case.name).map(|group| group.name.clone());
            // One confirmed failure of a kind settles the verdict; the later ones are only counted.
            if record.verdict.is_failure() && !kinds.contains(&(record.verdict, group.clone())) {
                if record.failure.is_none() {
                    record = self.confirm_stored(case, judgement)?;
                }
                kinds.insert((record.verdict, group.clone()));
                result
                    .other_failures
                    .extend(record.failure.clone().map(|failure| self.placed(failure, case, &group)));
            }
            result.runs.push(CaseRun {
                case: case.name.clone(),
                group,
                verdict: record.verdict,
                cost: record.cost,
            });
            records.push(record);
        }
        Ok(records)
    }

    fn attempt(&self, worker: Worker, case: &LoadedCase) -> Result<(Record, Option<Judgement>), SetupError> {
        let answer = self.answer_to(worker, case)?;
        let question = Case { input: &case.input, answer: answer.as_deref() };
        let mut judgement = self.arena.jury.judge(worker, self.executable(), question, Heat::Cold)?;
        let record =
            Record { verdict: judgement.verdict, cost: Cost::of(&case.input, &judgement.run), failure: None };
        if self.is_reference() && judgement.passed() {
            let _ = case.reference_answer.set(Some(std::mem::take(&mut judgement.run.stdout).into()));
        }
        // An endless output is not worth its memory: confirming runs the case again.
        Ok((
            record,
            Some(judgement)
                .filter(|judgement| !judgement.passed() && judgement.verdict != Verdict::OutputLimit),
        ))
    }

    fn answer_to(&self, worker: Worker, case: &LoadedCase) -> Result<Option<Arc<[u8]>>, SetupError> {
        if self.is_reference() { Ok(case.stored_answer.clone()) } else { case.answer(self.arena, worker) }
    }

    fn confirm_stored(&self, case: &LoadedCase, seen: Option<Judgement>) -> Result<Record, SetupError> {
        let (jury, worker) = (&self.arena.jury, self.arena.session.crew.first());
        let answer = self.answer_to(worker, case)?;
        let question = Case { input: &case.input, answer: answer.as_deref() };
        let judgement = match seen {
            Some(seen) => jury.confirm(worker, self.executable(), question, seen)?,
            None => jury.judge(worker, self.executable(), question, Heat::Cold)?,
        };
        let (verdict, cost) = (judgement.verdict, Cost::of(&case.input, &judgement.run));
        let failure = Failure { input: case.input.clone(), answer, judgement };
        Ok(Record { verdict, cost, failure: verdict.is_failure().then(|| counterexample(self, &failure)) })
    }

    /// Adds what depends on where the case is stored, which a remembered failure cannot know.
    fn placed(
        &self,
        mut failure: Counterexample,
        case: &LoadedCase,
        group: &Option<String>,
    ) -> Counterexample {
        let (problem, path) = (self.arena.problem, shown(&case.path));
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
        let can_shrink = self.arena.jury.reference.is_some() && !self.is_reference() && case.flaw.is_none();
        failure.again = if can_shrink && failure.tokens > READABLE_TOKENS {
            self.command_line("shrink", &["--from".to_owned(), path])
        } else {
            self.command_line("run", &[path])
        };
        Counterexample { case: Some(case.name.clone()), group: group.clone(), ..failure }
    }

    /// Holds the reference to the stored cases. Breaking a limit where the answer is stored harms nothing.
    pub fn vouch_for_reference(&self, result: &mut SolutionResult) -> Result<(), SetupError> {
        let name = &self.executable().name;
        let needs_it = |run: &&CaseRun| {
            let case = self.arena.stored.iter().find(|case| case.name == run.case);
            let is_unanswered = case
                .is_some_and(|case| case.stored_answer.is_none() && !case.name.starts_with("regressions/"));
            run.verdict == Verdict::WrongAnswer || is_unanswered
        };
        let failed: Vec<&CaseRun> = result.runs.iter().filter(|run| run.verdict.is_failure()).collect();
        if let Some(run) = failed.iter().copied().find(needs_it) {
            let failure = result.failures().find(|failure| failure.case.as_ref() == Some(&run.case));
            let cause =
                failure.and_then(|failure| failure.message.as_deref()).unwrap_or(run.verdict.in_words());
            let how = if run.verdict == Verdict::WrongAnswer {
                "disagrees with the stored answer of"
            } else {
                "fails on"
            };
            return Err(SetupError::Reference(format!("the reference {name} {how} {}: {cause}", run.case)));
        }
        if let Some(first) = failed.first() {
            let (count, case, verdict) = (failed.len(), &first.case, first.verdict);
            self.arena.warn(format!(
                "the reference {name} cannot manage {count} of the stored cases, such as {case} ({verdict})"
            ));
        }
        result.runs.retain(|run| !run.verdict.is_failure());
        result.other_failures.clear();
        Ok(())
    }
}
