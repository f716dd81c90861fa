//! The commands that try named solutions and take any failure as a refutation: `stress`, `test` and `shrink`.

use std::path::Path;
use std::time::Duration;

use super::counterexample::Failure;
use super::minimize::minimize;
use super::prepared_problem::PreparedProblem;
use super::regression::save_regression;
use super::search::search;
use super::session::BuildOrder;
use super::solution_under_test::SolutionUnderTest;
use super::stored::{describe, tidy_input};
use super::{Budget, Cost, Counterexample, Extent, Report, Session, SetupError, Shard, SolutionResult};
use crate::exec;
use crate::judge::{Answer, Case, Startup};
use crate::package::FoundCases;
use crate::problem::{Expectation, Problem, Solution, read_case, shown};
use crate::toolchain::Flavour;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_EXHAUSTIVE_TIME: Duration = Duration::from_secs(120);

/// A problem, and the solutions to try on it.
pub struct Subject {
    pub problem: Problem,
    pub solutions: Vec<Solution>,
}

pub fn stress(session: &Session, subjects: &[Subject]) -> Report {
    build(session, subjects);
    let results = subjects.iter().map(|Subject { problem, solutions }| {
        PreparedProblem::hold(session, problem, PreparedProblem::cases_of(problem, None), |prepared, hand_in| {
            if !prepared.can_search() {
                let advice = "give --input, --input-file or --gen, or set `input` in harness.toml";
                return Err(SetupError::Usage(format!("there is no way to generate inputs: {advice}")));
            }
            prepared.refuse_impossible_search()?;
            match SolutionUnderTest::of_reference(prepared)? {
                Some(reference) => verify_reference(&reference)?,
                None if prepared.jury.interactor.is_none() && prepared.jury.checker.program().is_some() => {
                    let warning =
                        "there is no reference (--ref), so the checker gets each output as the answer too";
                    prepared.warn(warning.to_owned());
                }
                None if prepared.jury.interactor.is_none() => {
                    prepared.warn(
                        "there is no reference (--ref), so only crashes and limits can be found".to_owned(),
                    );
                }
                None => {}
            }
            if solutions.len() == 1 {
                prepared.jury.memo.serve_one_search();
            }
            try_each(prepared, solutions, hand_in, stress_solution)
        })
    });
    session.report("stress", results.collect())
}

/// Runs the problem's stored cases, or those in `folder`.
pub fn test(session: &Session, subjects: Vec<Subject>, folder: Option<&Path>) -> Report {
    let mut results = Vec::new();
    for mut subject in subjects {
        let cases = cases_to_test(&subject.problem, folder);
        // Nothing is built that the stored cases can do without.
        if cases.as_ref().is_ok_and(|found| found.cases.iter().all(|case| case.answer.is_some())) {
            subject.problem.reference = None;
        }
        subject.problem.generators.clear();
        subject.problem.validators.clear();
        build(session, std::slice::from_ref(&subject));
        results.push(PreparedProblem::hold(session, &subject.problem, cases, |prepared, hand_in| {
            prepared.refuse_impossible_search()?;
            try_each(prepared, &subject.solutions, hand_in, test_solution)
        }));
    }
    session.report("test", results)
}

/// Shrinks the failing input in the file `from`.
pub fn shrink(session: &Session, subjects: &[Subject], from: &Path) -> Report {
    build(session, subjects);
    let results = subjects.iter().map(|Subject { problem, solutions }| {
        PreparedProblem::hold(session, problem, Ok(FoundCases::default()), |prepared, hand_in| {
            try_each(prepared, solutions, hand_in, |tested| shrink_given(tested, from))
        })
    });
    session.report("shrink", results.collect())
}

fn build(session: &Session, subjects: &[Subject]) {
    let (mut needed, mut spare) = (Vec::new(), Vec::new());
    for Subject { problem, solutions } in subjects {
        let order = |flavour| move |solution| BuildOrder::for_solution(problem, solution, flavour);
        needed.extend(solutions.iter().chain(&problem.reference).map(order(Flavour::Normal)));
        needed.extend(BuildOrder::for_tools(problem));
        spare.extend(solutions.iter().map(order(Flavour::Sanitized)));
    }
    session.build_ahead(&needed, &spare);
}

fn try_each(
    prepared: &PreparedProblem,
    solutions: &[Solution],
    hand_in: &mut dyn FnMut(SolutionResult),
    judge: impl Fn(&SolutionUnderTest) -> Result<SolutionResult, SetupError>,
) -> Result<(), SetupError> {
    for solution in solutions.iter().take_while(|_| !exec::interrupted()) {
        let solution = Solution {
            expectation: Expectation::default(),
            group_expectations: Default::default(),
            ..solution.clone()
        };
        hand_in(match SolutionUnderTest::begin(prepared, &solution)? {
            Ok(tested) => judge(&tested)?,
            Err(unbuilt) => *unbuilt,
        });
    }
    Ok(())
}

fn verify_reference(reference: &SolutionUnderTest) -> Result<(), SetupError> {
    let mut result = reference.blank_result();
    reference.run_stored(&reference.stored_cases(), |_| None, &mut result)?;
    reference.check_reference(&mut result)
}

fn stress_solution(tested: &SolutionUnderTest) -> Result<SolutionResult, SetupError> {
    let options = &tested.prepared.session.options;
    let mut result = tested.blank_result();
    tested.run_stored(&tested.stored_cases(), |_| None, &mut result)?;
    let budget = options.budget.or(Budget::of_time(if options.exhaustive {
        DEFAULT_EXHAUSTIVE_TIME
    } else {
        DEFAULT_TIME
    }));
    let shard = options.shard.unwrap_or(Shard::WHOLE);
    let searched =
        (!result.is_decided_by_stored_cases()).then(|| search(tested, &result.expectation, budget, shard));
    result.absorb(searched.transpose()?, options.extent());
    if options.save {
        save_regression(tested, &mut result);
    }
    Ok(result)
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
    if !tested.prepared.stored.iter().any(|case| case.fits(tested.spec.as_ref())) {
        return Err(SetupError::Usage(format!(
            "no stored case meets the `where` that applies to {}",
            result.path
        )));
    }
    tested.run_stored(&tested.stored_cases(), |_| None, &mut result)?;
    result.aggregate(tested.prepared.session.options.extent());
    Ok(result)
}

fn shrink_given(tested: &SolutionUnderTest, from: &Path) -> Result<SolutionResult, SetupError> {
    let (jury, worker, name) = (&tested.prepared.jury, tested.prepared.session.workers.first(), shown(from));
    let (input, flaw) = tidy_input(tested.spec.as_ref(), read_case(from)?);
    if let Some(flaw) = flaw.map_or_else(|| jury.objection(worker, &input), |flaw| Ok(Some(flaw)))? {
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
    let mut result = tested.blank_result();
    let cost = Cost::of(&input, &judgement.run);
    if !judgement.passed() {
        let found = minimize(tested, &Failure { input, answer, judgement })?;
        let again = tested.command_line("shrink", &["--from".to_owned(), name]);
        result.other_failures.push(Counterexample { again, ..found });
    } else if let Some(failure) = reference_failure {
        return Err(SetupError::Reference(format!("the reference fails on {name}: {}", describe(&failure))));
    } else {
        tested
            .prepared
            .warn(format!("{} does not fail on {name}, so there is nothing to shrink", result.path));
    }
    result.aggregate(Extent::Whole);
    if tested.prepared.session.options.save {
        save_regression(tested, &mut result);
    }
    Ok(SolutionResult {
        max_cpu_ms: cost.cpu_ms,
        median_cpu_ms: cost.cpu_ms,
        max_memory_kib: cost.memory_kib,
        ..result
    })
}
