//! Answers the shrinker's questions by running the programs, and decides when it has had long enough.

use std::time::{Duration, Instant};

use super::steps::Steps;
use super::time_limits::WatchedProgram;
use crate::exec::{self, Worker};
use crate::input::token_count;
use crate::judge::{Case, JudgeError, Judgement, Startup, TimedAnswer, digest};
use crate::problem::Verdict;
use crate::shrink::{Oracle, Stop};
use crate::workflow::SetupError;
use crate::workflow::counterexample::Failure;
use crate::workflow::solution_under_test::SolutionUnderTest;

/// Below this for a question, one worker with a whole batch is quicker than several threads.
const WORTH_SHARING: Duration = Duration::from_micros(500);
/// The effort, times the cost of the programs that answer a question.
const WORK: u32 = 6000;
const EFFORTS: (u32, u32) = (300, 3000);
/// Long shots that save no token may take one of this many parts of the time.
const LONG_SHOT_PARTS: u32 = 3;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// When shrinking began, and how long it may take.
pub type Clock = (Instant, Duration);

/// Why the shrinker was stopped.
pub enum StopReason {
    OutOfTime,
    NoProgress,
    /// Another submission's failure was shrunk to the same input, and the long shots found none smaller.
    ShrunkBefore,
    /// The time-out comes from the size of the input, so no small input has it.
    MerelySlow,
    Error(SetupError),
}

/// What is worth knowing about a candidate.
enum Notable {
    Fails,
    SlowReference(Duration),
    SlowSolution,
}

type FirstNotable = Result<Option<(usize, Notable)>, SetupError>;

pub struct ProgramOracle<'a> {
    tested: &'a SolutionUnderTest<'a>,
    failure: &'a Failure,
    solution: WatchedProgram,
    /// Where it runs too: for the answer, or as the only sign that an input is valid.
    reference: Option<WatchedProgram>,
    /// Whether numbers above those of the original input have proved too slow.
    avoids_large_numbers: bool,
    /// For a time-out: the size of the last step that was seen to break the real limit.
    verified: usize,
    clock: Clock,
    long_shots_since: Option<Instant>,
    last_shown: Instant,
    cost_of_a_question: Duration,
    steps: Steps,
    tokens: usize,
    pass: &'static str,
    reason: Option<StopReason>,
}

impl<'a> ProgramOracle<'a> {
    pub fn new(tested: &'a SolutionUnderTest<'a>, failure: &'a Failure, clock: Clock) -> Self {
        let (Judgement { verdict, run, .. }, prepared) = (&failure.judgement, tested.prepared);
        let needs_answers = *verdict == Verdict::WrongAnswer
            || prepared.jury.interactor.is_some()
            || !prepared.knows_validity();
        let reference =
            prepared.jury.reference.as_ref().filter(|_| needs_answers && failure.answer.is_some());
        Self {
            tested,
            failure,
            solution: match verdict {
                Verdict::TimeLimit => WatchedProgram::shortened(tested.executable()),
                _ => WatchedProgram::new(tested.executable(), Some(run.cpu)),
            },
            reference: reference.map(|reference| WatchedProgram::new(reference, None)),
            avoids_large_numbers: false,
            verified: failure.input.len(),
            clock,
            long_shots_since: None,
            last_shown: clock.0,
            cost_of_a_question: run.wall,
            steps: Steps::default(),
            tokens: token_count(&failure.input),
            pass: "starting",
            reason: None,
        }
    }

    /// All the ways in which timing changed the course of shrinking.
    pub fn notes(&self) -> Vec<String> {
        let ending = match self.reason {
            _ if exec::interrupted() => Some("shrinking was interrupted; this is the smallest so far"),
            Some(StopReason::OutOfTime) => {
                Some("shrinking ran out of time, so timing chose this input; --shrink-time gives it longer")
            }
            Some(StopReason::NoProgress) => {
                Some("the look for a still smaller input ran out of time; --shrink-time gives it longer")
            }
            Some(StopReason::MerelySlow) => {
                Some("its time grows with the input, so timing chose how far this one was shrunk")
            }
            Some(StopReason::Error(_) | StopReason::ShrunkBefore) | None => None,
        };
        let slow = "shrinking tried no larger numbers, since a program is slow on them";
        ending.into_iter().chain(self.avoids_large_numbers.then_some(slow)).map(str::to_owned).collect()
    }

    pub fn finish(self) -> Result<(Steps, Option<StopReason>), SetupError> {
        if self.long_shots_since.is_some() && self.tested.prepared.session.options.has_submissions {
            self.tested.prepared.shrunk_inputs().insert(self.smallest_digest());
        }
        match self.reason {
            Some(StopReason::Error(error)) if !matches!(error, SetupError::Interrupted) => Err(error),
            reason => Ok((self.steps, reason)),
        }
    }

    fn smallest_digest(&self) -> u128 {
        digest(self.steps.smallest().unwrap_or(&self.failure.input))
    }

    fn find(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, StopReason> {
        let mut open: Vec<usize> = (0..candidates.len()).collect();
        loop {
            self.keep_time()?;
            if self.avoids_large_numbers {
                let greatest = largest_number(&self.failure.input);
                open.retain(|&nth| largest_number(candidates[nth]) <= greatest);
            }
            let inputs: Vec<&[u8]> = open.iter().map(|&nth| candidates[nth]).collect();
            match self.first_notable(&inputs).map_err(StopReason::Error)? {
                None => return Ok(None),
                Some((at, Notable::Fails)) => return Ok(Some(open[at])),
                Some((at, slowness)) => {
                    self.learn(inputs[at], &slowness)?;
                    open.drain(..=at);
                }
            }
        }
    }

    fn keep_time(&mut self) -> Result<(), StopReason> {
        let (started, time) = self.clock;
        if self.last_shown.elapsed() > PROGRESS_INTERVAL {
            self.last_shown = Instant::now();
            let detail = format!("shrinking: down to {} tokens ({})", self.tokens, self.pass);
            let fraction = started.elapsed().div_duration_f64(time).min(1.0);
            self.tested.prepared.session.progress(&self.tested.short_name(), fraction, &detail);
        }
        match self.long_shots_since {
            _ if exec::interrupted() => Err(StopReason::Error(SetupError::Interrupted)),
            _ if started.elapsed() > time => Err(StopReason::OutOfTime),
            Some(_) if self.tested.prepared.shrunk_inputs().contains(&self.smallest_digest()) => {
                Err(StopReason::ShrunkBefore)
            }
            Some(since) if since.elapsed() > time / LONG_SHOT_PARTS => Err(StopReason::NoProgress),
            _ => Ok(()),
        }
    }

    fn learn(&mut self, input: &[u8], slowness: &Notable) -> Result<(), StopReason> {
        let (jury, worker) = (&self.tested.prepared.jury, self.tested.prepared.session.workers.first());
        match (slowness, &mut self.reference) {
            (&Notable::SlowReference(cpu), Some(reference)) => {
                if reference.usual.is_none() {
                    let case = Case { input: &self.failure.input, answer: None };
                    let usual = jury.judge(worker, &reference.executable, case, Startup::Warm);
                    reference.usual = Some(usual.map_err(|error| StopReason::Error(error.into()))?.run.cpu);
                }
                if !reference.is_slow(cpu) {
                    return Ok(());
                }
                reference.shorten();
            }
            _ if self.failure.judgement.verdict == Verdict::TimeLimit => return self.verify_time_out(),
            _ => self.solution.shorten(),
        }
        self.avoids_large_numbers |= largest_number(input) > largest_number(&self.failure.input);
        Ok(())
    }

    /// A run that nearly timed out suggests that the smallest input so far breaks only the shortened limit.
    fn verify_time_out(&mut self) -> Result<(), StopReason> {
        let Some(smallest) = self.steps.smallest().filter(|smallest| smallest.len() < self.verified) else {
            return Ok(());
        };
        self.verified = smallest.len();
        let confirmed = super::confirm(self.tested, self.failure, smallest).map_err(StopReason::Error)?;
        confirmed.map(drop).ok_or(StopReason::MerelySlow)
    }

    fn first_notable(&mut self, inputs: &[&[u8]]) -> FirstNotable {
        let (workers, started) = (self.tested.prepared.session.workers, Instant::now());
        let is_plain = self.tested.prepared.jury.validators.is_empty() && self.knows_validity();
        let first = if is_plain && self.cost_of_a_question < WORTH_SHARING {
            self.look_through(workers.first(), inputs)?
        } else {
            let is_last = |first: &FirstNotable| !matches!(first, Ok(None));
            let mut results = workers.map_until(inputs, |worker, input| self.look_at(worker, input), is_last);
            results.pop().transpose()?.flatten().map(|(_, notable)| (results.len(), notable))
        };
        let asked = first.as_ref().map_or(inputs.len(), |(at, _)| at + 1);
        self.cost_of_a_question =
            started.elapsed().checked_div(asked as u32).unwrap_or(self.cost_of_a_question);
        Ok(first)
    }

    fn look_at(&self, worker: Worker, input: &[u8]) -> FirstNotable {
        let (started, time) = self.clock;
        if started.elapsed() > time || self.tested.objection(worker, input)?.is_some() {
            return Ok(None);
        }
        match self.look_through(worker, &[input]) {
            // A checker may well refuse an input that nothing has validated.
            Err(SetupError::Tool(_)) if !self.knows_validity() => Ok(None),
            first => first,
        }
    }

    fn look_through(&self, worker: Worker, inputs: &[&[u8]]) -> FirstNotable {
        let mut first = 0;
        while first < inputs.len() {
            let mut cases: Vec<Case> =
                inputs[first..].iter().map(|&input| Case { input, answer: None }).collect();
            let Some(reference) = &self.reference else {
                return Ok(self.try_solution(worker, &cases)?);
            };
            let answers =
                self.tested.prepared.jury.answer_some(worker, &reference.executable, &inputs[first..])?;
            let is_trouble =
                |timed: &TimedAnswer| timed.answer.text().is_none() || reference.is_slow(timed.cpu);
            let last = answers.iter().position(is_trouble).unwrap_or(answers.len() - 1);
            cases.truncate(last + usize::from(answers[last].answer.text().is_some()));
            cases.iter_mut().zip(&answers).for_each(|(case, timed)| case.answer = timed.answer.text());
            if let Some((at, notable)) = self.try_solution(worker, &cases)? {
                return Ok(Some((first + at, notable)));
            }
            if reference.is_slow(answers[last].cpu) {
                return Ok(Some((first + last, Notable::SlowReference(answers[last].cpu))));
            }
            first += last + 1;
        }
        Ok(None)
    }

    fn try_solution(&self, worker: Worker, cases: &[Case]) -> Result<Option<(usize, Notable)>, JudgeError> {
        let (jury, executable, mut at) = (&self.tested.prepared.jury, &self.solution.executable, 0);
        let wanted = self.failure.judgement.verdict;
        let is_slow = |judgement: &Judgement| match wanted {
            Verdict::TimeLimit => self.solution.comes_near_limit(judgement.run.cpu),
            _ => judgement.verdict == Verdict::TimeLimit || self.solution.is_slow(judgement.run.cpu),
        };
        while at < cases.len() {
            for judgement in jury.judge_some(worker, executable, &cases[at..])? {
                if judgement.verdict == wanted
                    && jury.fault_in_answer(worker, cases[at], &judgement)?.is_none()
                {
                    return Ok(Some((at, Notable::Fails)));
                }
                if is_slow(&judgement) {
                    return Ok(Some((at, Notable::SlowSolution)));
                }
                at += 1;
            }
        }
        Ok(None)
    }
}

impl Oracle for ProgramOracle<'_> {
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop> {
        self.find(candidates).map_err(|reason| {
            self.reason = Some(reason);
            Stop
        })
    }

    fn improved(&mut self, pass: &'static str, text: &[u8]) {
        self.steps.push(text);
        let tokens = token_count(text);
        self.long_shots_since = self.long_shots_since.filter(|_| tokens == self.tokens);
        (self.tokens, self.pass) = (tokens, pass);
    }

    fn turning_to_long_shots(&mut self) {
        self.long_shots_since.get_or_insert_with(Instant::now);
    }

    fn effort(&self) -> u32 {
        let jury = &self.tested.prepared.jury;
        let tools = jury.checker.program().into_iter().chain(&jury.interactor).chain(&jury.validators);
        let programs = [&self.solution]
            .into_iter()
            .chain(&self.reference)
            .map(|program| program.executable.cost().small_run);
        // The jury's tools take files and arguments, which no snapshot does.
        let tools = tools.map(|tool| tool.executable.cost().small_run + 3);
        (WORK / programs.chain(tools).sum::<u32>()).clamp(EFFORTS.0, EFFORTS.1)
    }

    fn knows_validity(&self) -> bool {
        self.tested.prepared.knows_validity()
    }
}

/// The longest run of digits, and of those the greatest.
fn largest_number(text: &[u8]) -> Option<(usize, &[u8])> {
    text.split(|byte| !byte.is_ascii_digit()).map(|digits| (digits.len(), digits)).max()
}
