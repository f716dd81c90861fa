//! Holds a problem's solutions to a test set, with cold runs under the real limits.

use std::cmp::Reverse;
use std::time::Duration;

use serde::Serialize;

use super::weighed_case::WeighedCase;
use crate::input;
use crate::judge::Startup;
use crate::problem::{Expectation, ExpectedScore, Points, Verdict};
use crate::toolchain::Flavour;
use crate::workflow::counterexample::Failure;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::session::BuildOrder;
use crate::workflow::solution_under_test::SolutionUnderTest;
use crate::workflow::{GroupScore, Session, SetupError, milliseconds};

/// A wrong solution is to be stopped by this many cases. After that it is spared the costly ones.
pub const STOPS_WANTED: usize = 2;

/// A case of a set.
pub struct SetCase<'a> {
    pub name: String,
    pub group: Option<&'a str>,
    /// Those that it lies in.
    pub subtasks: &'a [String],
    pub weighed: &'a WeighedCase,
}

#[derive(Default)]
pub struct SetRuns {
    /// Places in the set, in the order of the runs.
    pub runs: Vec<(usize, Verdict, Duration)>,
    /// The places at which it failed as it is expected to.
    pub stops: Vec<usize>,
    /// The first failure that is neither expected nor allowed.
    pub unexpected_failure: Option<(usize, Failure)>,
}

/// How a set deals with one solution.
#[derive(Serialize)]
pub struct SolutionOnSet {
    pub path: String,
    pub expected: &'static str,
    /// Whether it fails where it must. `unexpected` tells whether it passes where it must.
    pub stopped: bool,
    /// Cases on which it failed as expected. There may be more.
    pub stopped_by: Vec<String>,
    /// The groups in which it must fail, and does not.
    pub passes_groups: Vec<String>,
    pub unexpected: Option<Unexpected>,
    pub cases_run: usize,
    pub max_cpu_ms: f64,
    #[serde(skip)]
    pub must_fail: bool,
    /// For one that is held to a score.
    #[serde(flatten)]
    pub score: Option<SetScore>,
}

#[derive(Serialize)]
pub struct SetScore {
    pub score: Points,
    pub expected_score: ExpectedScore,
    pub scores_too_much: bool,
    pub scores_too_little: bool,
    pub groups: Vec<GroupScore>,
}

#[derive(Serialize)]
pub struct Unexpected {
    pub case: String,
    pub verdict: Verdict,
}

impl SolutionOnSet {
    pub fn gets_through(&self) -> bool {
        (self.must_fail && !self.stopped)
            || !self.passes_groups.is_empty()
            || self.score.as_ref().is_some_and(|it| it.scores_too_much)
    }
}

/// Whether only the clock can show the failure that is expected.
pub fn is_about_time(expectation: &Expectation) -> bool {
    expectation.expect == [Verdict::TimeLimit]
}

pub fn build_all(session: &Session, problem: &crate::problem::Problem) {
    let solutions = problem.reference.iter().chain(&problem.solutions);
    let orders = solutions.map(|solution| BuildOrder::for_solution(problem, solution, Flavour::Normal));
    session.build_ahead(&orders.chain(BuildOrder::for_tools(problem)).collect::<Vec<_>>());
}

/// The solutions, other than the reference, that give a program.
pub fn built_solutions<'a>(
    prepared: &'a PreparedProblem<'a>,
) -> Result<Vec<SolutionUnderTest<'a>>, SetupError> {
    let mut tested_solutions = Vec::new();
    for solution in &prepared.problem.solutions {
        let unbuilt = match SolutionUnderTest::begin(prepared, solution)? {
            Ok(tested) => {
                tested_solutions.push(tested);
                continue;
            }
            Err(unbuilt) => unbuilt,
        };
        let (path, why) = (&unbuilt.path, unbuilt.message().unwrap_or_default());
        match unbuilt.verdict() {
            Verdict::Skipped if prepared.session.options.no_skip => {
                return Err(SetupError::Toolchain(format!("{path} cannot be built: {why}")));
            }
            Verdict::Skipped => prepared.warn(format!("{path} is skipped: {why}")),
            _ if unbuilt.is_ok() => {}
            _ => return Err(SetupError::Configuration(format!("{path} does not build:\n{why}"))),
        }
    }
    Ok(tested_solutions)
}

impl SolutionUnderTest<'_> {
    /// Whether a valid input lies within this solution's own `where`.
    pub(super) fn may_run_on(&self, input: &[u8]) -> bool {
        let narrowed = self.spec.as_ref().filter(|_| self.solution.condition.is_some());
        narrowed.is_none_or(|spec| input::validate(spec, input).is_ok())
    }

    pub(super) fn judge_on_set(&self, set: &[SetCase]) -> Result<SetRuns, SetupError> {
        let (jury, session) = (&self.prepared.jury, self.prepared.session);
        let expectation = |place: usize| self.expectation_in(set[place].group);
        let scope =
            |place: usize| set[place].group.filter(|&group| self.group_expectations.contains_key(group));
        let mut waiting: Vec<usize> =
            (0..set.len()).filter(|&place| self.may_run_on(&set[place].weighed.input)).collect();
        waiting.sort_by_key(|&place| {
            let weight = set[place].weighed.weight;
            (Reverse(is_about_time(expectation(place)).then_some(weight)), weight)
        });
        let mut found = SetRuns::default();
        while !waiting.is_empty() {
            let is_free = |place: usize| expectation(place).must_pass();
            let count = if is_free(waiting[0]) { 4 * session.workers.jobs } else { session.workers.jobs };
            let places: Vec<usize> = waiting.drain(..count.min(waiting.len())).collect();
            session.progress(
                &self.short_name(),
                found.runs.len() as f64 / set.len() as f64,
                &set[places[0]].name,
            );
            let judged = session.workers.map_until(
                &places,
                |worker, &place| {
                    jury.judge(worker, self.executable(), set[place].weighed.case(), Startup::Cold)
                },
                Result::is_err,
            );
            for (place, judgement) in places.into_iter().zip(judged) {
                let (weighed, mut judgement) = (set[place].weighed, judgement?);
                let is_news = if expectation(place).permits(judgement.verdict) {
                    found.stops.is_empty()
                } else {
                    found.unexpected_failure.is_none()
                };
                if !judgement.passed() && is_news {
                    judgement =
                        jury.confirm(session.workers.first(), self.executable(), weighed.case(), judgement)?;
                }
                found.runs.push((place, judgement.verdict, judgement.run.cpu));
                if !expectation(place).passes_over(judgement.verdict)
                    && expectation(place).permits(judgement.verdict)
                {
                    found.stops.push(place);
                } else if !expectation(place).permits(judgement.verdict) && found.unexpected_failure.is_none()
                {
                    let (input, answer) = (weighed.input.to_vec(), weighed.answer.clone());
                    found.unexpected_failure = Some((place, Failure { input, answer, judgement }));
                }
            }
            waiting.retain(|&place| {
                let stops = found.stops.iter().filter(|&&stop| scope(stop) == scope(place)).count();
                let is_cheap =
                    set[place].weighed.is_light() && !expectation(place).expects(Verdict::TimeLimit);
                if is_free(place) {
                    found.unexpected_failure.is_none()
                } else {
                    stops < STOPS_WANTED || is_cheap
                }
            });
        }
        Ok(found)
    }

    pub(super) fn on_set(&self, set: &[SetCase], found: &SetRuns) -> SolutionOnSet {
        let mut stops = found.stops.clone();
        stops.sort_unstable();
        let passes = |(group, expectation): &(&String, &Expectation)| {
            expectation.must_fail() && !stops.iter().any(|&stop| set[stop].group == Some(group))
        };
        SolutionOnSet {
            path: self.prepared.problem.name_of(&self.solution.path),
            expected: self.solution.expectation.label(),
            stopped: !stops.is_empty(),
            stopped_by: stops.iter().map(|&stop| set[stop].name.clone()).collect(),
            passes_groups: self
                .solution
                .group_expectations
                .iter()
                .filter(passes)
                .map(|(group, _)| group.clone())
                .collect(),
            unexpected: (found.unexpected_failure.as_ref()).map(|(place, failure)| Unexpected {
                case: set[*place].name.clone(),
                verdict: failure.judgement.verdict,
            }),
            cases_run: found.runs.len(),
            max_cpu_ms: milliseconds(found.runs.iter().map(|&(.., cpu)| cpu).max().unwrap_or_default()),
            must_fail: self.solution.expectation.must_fail(),
            score: None,
        }
    }
}
