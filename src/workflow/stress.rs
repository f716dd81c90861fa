//! The commands that try named solutions and take any failure as a refutation: `stress`, `test` and `shrink`.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use super::baseline::Baselines;
use super::blame::{Blame, Effort, blame};
use super::counterexample::Failure;
use super::last_counterexample::{remember_counterexample, try_last_counterexample};
use super::prepared_problem::PreparedProblem;
use super::refutation::refute;
use super::regression::save_regression;
use super::session::BuildOrder;
use super::solution_under_test::SolutionUnderTest;
use super::solutions::{Counterexamples, judge_each, meant_to_pass};
use super::source::{no_way_to_generate, tidy_input};
use super::subtask_search::{open_subtasks, search_subtasks};
use super::{
    Budget, Cost, Event, Extent, ReferenceError, Replay, Report, Session, SetupError, Shard, SolutionResult,
};
use crate::judge::{Answer, Case, Startup};
use crate::package::FoundCases;
use crate::problem::{
    Expectation, ExpectedScore, Points, Problem, SkippedSolution, Solution, read_case, shown,
};
use crate::toolchain::Flavour;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const CASES_FOR_A_SUBMISSION: u64 = 2000;
const DEFAULT_EXHAUSTIVE_TIME: Duration = Duration::from_secs(120);

/// A problem, and the solutions to try on it.
pub struct Subject {
    pub problem: Problem,
    pub solutions: Vec<Solution>,
    /// Submissions that are no programs.
    pub skipped: Vec<SkippedSolution>,
}

impl Subject {
    /// Makes each solution one that is expected to get `score`.
    pub fn claim(&mut self, score: Points) -> Result<(), SetupError> {
        if !self.problem.has_points() {
            return Err(SetupError::Usage(
                "--score needs a problem of a harness whose groups have `points`".to_owned(),
            ));
        }
        for solution in &mut self.solutions {
            (solution.expectation, solution.score) =
                (Expectation::partial(), Some(ExpectedScore::Exactly(score)));
        }
        Ok(())
    }
}

pub fn stress(session: &Session, subjects: &[Subject]) -> Report {
    build(session, subjects);
    let results = subjects.iter().map(|Subject { problem, solutions, skipped }| {
        PreparedProblem::hold(
            session,
            problem,
            PreparedProblem::cases_of(problem, None),
            |prepared, hand_in| {
                prepare_search(prepared, solutions)?;
                // The last counterexample may have to come before it.
                let verified = OnceLock::new();
                let verify = || {
                    SolutionUnderTest::of_reference(prepared)?
                        .iter()
                        .try_for_each(SolutionUnderTest::verify_reference)
                };
                let judge = |tested: &SolutionUnderTest| {
                    stress_solution(tested, || verified.get_or_init(verify).clone())
                };
                let is_whole = session.options.condition.is_none() && session.options.subtask.is_none();
                let claims = |own: &Solution| is_whole && own.score.is_some() && !own.expectation.must_pass();
                let solutions = (solutions.iter().zip(meant_to_pass(solutions))).map(|(own, plain)| {
                    if claims(own) {
                        Solution { expectation: Expectation::partial(), ..plain }
                    } else {
                        plain
                    }
                });
                judge_each(
                    prepared,
                    (&solutions.collect::<Vec<_>>(), skipped),
                    Counterexamples::Shared,
                    judge,
                    &mut |place, mut result| {
                        if session.options.save {
                            save_regression(prepared, &mut result);
                        }
                        hand_in(place, result);
                        Ok(())
                    },
                )
            },
        )
    });
    session.report("stress", results.collect())
}

/// Runs the problem's stored cases, or those that the options name.
pub fn test(session: &Session, subjects: Vec<Subject>, baselines: &Baselines) -> Report {
    let mut results = Vec::new();
    for mut subject in subjects {
        let cases = cases_to_test(&subject.problem, session.options.cases_place.as_deref());
        subject.problem.generators.clear();
        subject.problem.validators.clear();
        if cases.as_ref().is_ok_and(|found| !needs_reference(session, &subject.problem, found)) {
            subject.problem.reference = None;
        }
        build(session, std::slice::from_ref(&subject));
        let Subject { problem, solutions, skipped } = &subject;
        results.push(PreparedProblem::hold(session, problem, cases, |prepared, hand_in| {
            prepared.refuse_impossible_search()?;
            prepared.warn_of_empty_subtasks();
            judge_each(
                prepared,
                (&meant_to_pass(solutions), skipped),
                Counterexamples::Own,
                test_solution,
                &mut |place, mut result| {
                    let measured = baselines.compare_and_record(prepared, &mut result);
                    hand_in(place, result);
                    measured
                },
            )
        }));
    }
    session.report("test", results)
}

/// Shrinks the failing input in the file `from`.
pub fn shrink(session: &Session, subjects: &[Subject], from: &Path) -> Report {
    build(session, subjects);
    let results = subjects.iter().map(|Subject { problem, solutions, skipped }| {
        PreparedProblem::hold(session, problem, Ok(FoundCases::default()), |prepared, hand_in| {
            let judge = |tested: &SolutionUnderTest| shrink_given(tested, from);
            judge_each(
                prepared,
                (&meant_to_pass(solutions), skipped),
                Counterexamples::Own,
                judge,
                &mut |place, result| {
                    hand_in(place, result);
                    Ok(())
                },
            )
        })
    });
    session.report("shrink", results.collect())
}

fn build(session: &Session, subjects: &[Subject]) {
    let orders = subjects.iter().flat_map(|Subject { problem, solutions, .. }| {
        let solutions = solutions.iter().chain(&problem.reference);
        solutions
            .map(|solution| BuildOrder::for_solution(problem, solution, Flavour::Normal))
            .chain(BuildOrder::for_tools(problem))
    });
    session.build_ahead(&orders.collect::<Vec<_>>());
}

fn prepare_search(prepared: &PreparedProblem, solutions: &[Solution]) -> Result<(), SetupError> {
    if !prepared.can_search() {
        return Err(no_way_to_generate());
    }
    prepared.refuse_impossible_search()?;
    if let Some(group) = prepared.chosen_group()?.filter(|group| !prepared.problem.knows_inputs_of(group)) {
        let name = &group.name;
        return Err(SetupError::Usage(format!(
            "nothing says which inputs the group {name} allows; give it a `where`"
        )));
    }
    let jury = &prepared.jury;
    if let (Some(spec), Some(_)) = (&prepared.problem.spec, &prepared.problem.statement) {
        prepared.session.events.emit(Event::Description(spec.text()));
    }
    if prepared.session.options.compare {
        let mut voters = Vec::new();
        for solution in solutions {
            voters
                .extend(SolutionUnderTest::begin(prepared, solution)?.ok().map(|it| it.executable().clone()));
        }
        let _ = jury.voters.set(voters);
    } else if jury.reference.is_none() && jury.interactor.is_none() {
        let consequence = match (&jury.tests_alone, jury.checker.program()) {
            (Some(alone), _) if alone.multitest.is_assumed => {
                "each test is also run alone, which must give the same answer; `t` is assumed to count independent tests"
            }
            (Some(_), _) => "each test is also run alone, which must give the same answer",
            (None, Some(_)) => "the checker gets each output as the answer too",
            (None, None) => "only crashes and limits can be found",
        };
        prepared.warn(format!("there is no reference (--ref), so {consequence}"));
    }
    match solutions {
        [_] => jury.memo.serve_one_search(),
        _ => drop(prepared.peers.set(solutions.iter().map(|solution| solution.path.clone()).collect())),
    }
    Ok(())
}

fn stress_solution(
    tested: &SolutionUnderTest,
    verify_reference: impl Fn() -> Result<(), SetupError>,
) -> Result<SolutionResult, SetupError> {
    let options = &tested.prepared.session.options;
    let default_time = if options.exhaustive { DEFAULT_EXHAUSTIVE_TIME } else { DEFAULT_TIME };
    // A count gives all submissions the same inputs, which is fair and lets the reference answer each once.
    let cases = (options.has_submissions && !options.exhaustive).then_some(CASES_FOR_A_SUBMISSION);
    let budget = options.budget.or(Budget { cases, time: Some(default_time) });
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let replay = |when: Replay, result: &mut SolutionResult| {
        if options.replay != when || !result.is_open_to_failures() {
            return Ok(());
        }
        match try_last_counterexample(
            tested,
            if when == Replay::AtOnce { Effort::Show } else { Effort::Shrink },
            result,
        ) {
            Err(SetupError::Interrupted) => result.extent = Extent::Interrupted,
            tried => tried?,
        }
        Ok::<_, SetupError>(())
    };
    let mut result = tested.blank_result();
    if result.has_claim() {
        verify_reference()?;
        tested.run_stored(&mut result)?;
        let subtasks = open_subtasks(tested, &result);
        if !subtasks.is_empty() && !result.is_unfinished() {
            result.add_search(search_subtasks(tested, &subtasks, budget, shard)?);
        }
        return Ok(result);
    }
    // One counterexample says nothing of the other subtasks.
    result.scoring = None;
    replay(Replay::AtOnce, &mut result)?;
    if result.is_open_to_failures() {
        verify_reference()?;
        tested.run_stored(&mut result)?;
    }
    replay(Replay::BeforeTheSearch, &mut result)?;
    if result.is_open_to_failures() {
        result.add_search(refute(tested, &result.expectation, budget, shard)?);
    }
    replay(Replay::AfterTheSearch, &mut result)?;
    if options.replay != Replay::Never {
        remember_counterexample(tested, &result);
    }
    Ok(result)
}

/// It gives the answers that are not stored, and tells whether a saved one has gone stale.
fn needs_reference(session: &Session, problem: &Problem, found: &FoundCases) -> bool {
    let builds = |reference| {
        matches!(session.build(&BuildOrder::for_solution(problem, reference, Flavour::Normal)), Ok(Ok(_)))
    };
    let has_regressions = found.cases.iter().any(|case| case.name.starts_with("regressions/"));
    found.cases.iter().any(|case| case.answer.is_none())
        || (has_regressions && problem.reference.as_ref().is_some_and(builds))
}

fn cases_to_test(problem: &Problem, folder: Option<&Path>) -> Result<FoundCases, SetupError> {
    let found = PreparedProblem::cases_of(problem, folder)?;
    if !found.cases.is_empty() {
        return Ok(found);
    }
    let unused: String = found.unused.iter().take(3).map(|file| format!("\n{file}")).collect();
    Err(SetupError::Usage(match folder.or(problem.cases_dir.as_deref()) {
        Some(folder) => {
            format!(
                "there are no cases in {}; a case is a pair such as 1.in and 1.out{unused}",
                shown(folder)
            )
        }
        None => "there are no cases to run; name their folder with --dir".to_owned(),
    }))
}

fn test_solution(tested: &SolutionUnderTest) -> Result<SolutionResult, SetupError> {
    let mut result = tested.blank_result();
    if let Some(scoring) = &mut result.scoring {
        let own = tested.prepared.problem.solutions.iter().find(|own| own.path == tested.solution.path);
        let is_meant_to_fail = own.is_some_and(|own| !own.expectation.must_pass());
        scoring.expected = if is_meant_to_fail { tested.solution.score } else { scoring.expected };
        scoring.is_binding = !is_meant_to_fail;
    }
    if !tested.prepared.stored.iter().any(|case| tested.takes(case)) {
        return Err(SetupError::Usage(format!(
            "no stored case meets the `where` that applies to {}",
            result.path
        )));
    }
    tested.run_stored(&mut result)?;
    Ok(result)
}

fn shrink_given(tested: &SolutionUnderTest, from: &Path) -> Result<SolutionResult, SetupError> {
    let (jury, worker, name) = (&tested.prepared.jury, tested.prepared.session.workers.first(), shown(from));
    let (input, flaw) = tidy_input(tested.spec.as_ref(), read_case(from)?);
    if let Some(flaw) = flaw.map_or_else(|| tested.objection(worker, &input), |flaw| Ok(Some(flaw)))? {
        return Err(SetupError::Usage(format!("{name} is not a valid input: {flaw}")));
    }
    let (answer, reference_failure) = match jury.answer(worker, &input, Startup::Cold)? {
        Answer::Given(text) => (Some(text), None),
        Answer::Failed(failure) => (None, Some(failure)),
        Answer::NoReference => (None, None),
    };
    let judgement = jury.judge(
        worker,
        tested.executable(),
        Case { input: &input, answer: answer.as_deref() },
        Startup::Cold,
    )?;
    let mut result = SolutionResult {
        replay_cost: Some(Cost::of(&input, &judgement.run)),
        scoring: None,
        ..tested.blank_result()
    };
    let reference = tested.prepared.reference_name();
    if !judgement.passed() {
        match blame(tested, &Failure { input, answer, judgement }, Effort::Shrink)? {
            Blame::Solution(mut found) => {
                found.again = tested.command_line("shrink", &["--from".to_owned(), name]);
                result.found.push(*found);
            }
            Blame::Reference(fault) => {
                return Err(ReferenceError::UnsoundAnswer { name: reference, place: name, fault }.into());
            }
        }
    } else if let Some(failure) = reference_failure {
        return Err(ReferenceError::FailsOn {
            name: reference,
            place: name,
            how: tested.prepared.reference_summary(&failure),
        }
        .into());
    } else {
        tested
            .prepared
            .warn(format!("{} does not fail on {name}, so there is nothing to shrink", result.path));
    }
    if tested.prepared.session.options.save {
        save_regression(tested.prepared, &mut result);
    }
    Ok(result)
}
