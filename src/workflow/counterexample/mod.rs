//! Turns a confirmed failure into a counterexample, with all that helps to explain it.

mod diagnosis;

use std::sync::Arc;

use super::solution_under_test::SolutionUnderTest;
use super::{Counterexample, DialogueTurn, SHOWN_COLUMNS, SHOWN_LINES, lossy};
use crate::compare::suggest_checker;
use crate::input;
use crate::judge::{Case, Judgement, OutputChecker};
use crate::problem::{Verdict, shown};
use diagnosis::is_non_deterministic;
pub use diagnosis::{finding, reason};

/// Of an output that a limit cut off, only the start means anything.
const CUT_OFF_OUTPUT_BYTES: usize = 4096;
const STDERR_BYTES: usize = 4096;

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Arc<[u8]>>,
    pub judgement: Judgement,
}

impl Failure {
    pub fn case(&self) -> Case<'_> {
        Case { input: &self.input, answer: self.answer.as_deref() }
    }
}

/// [`evidence`] and [`diagnose`] in one.
pub fn counterexample(tested: &SolutionUnderTest, failure: &Failure) -> Counterexample {
    let mut found = evidence(tested, failure);
    diagnose(tested, failure, &mut found);
    found
}

/// What can be said without another run.
pub fn evidence(
    tested: &SolutionUnderTest,
    Failure { input, answer, judgement }: &Failure,
) -> Counterexample {
    let (run, built) = (&judgement.run, &tested.executable().built);
    let answer = if answer.is_some() { answer } else { &judgement.implied_answer };
    let actual = if judgement.broke_a_limit() {
        &run.stdout[..run.stdout.len().min(CUT_OFF_OUTPUT_BYTES)]
    } else {
        &run.stdout
    };
    let stderr_end = &run.stderr[run.stderr.len().saturating_sub(STDERR_BYTES)..];
    let offset_in_text = |bytes: &[u8], offset: usize| lossy(&bytes[..offset.min(bytes.len())]).len();
    let values = tested.spec.as_ref().and_then(|spec| Some((spec, input::read(spec, input).ok()?)));
    let texts = [("input", Some(&input[..])), ("expected", answer.as_deref()), ("actual", Some(actual))];
    let texts: Vec<_> = texts.iter().filter_map(|&(name, text)| Some((name, text?))).collect();
    let folder = tested.prepared.session.toolchains.cache().save_files(&texts).ok();
    let input_file = folder.as_ref().map(|folder| shown(&folder.join("input")));
    let group = tested.group.map(|group| group.name.as_str());
    Counterexample {
        input: lossy(input),
        expected: answer.as_deref().map(lossy),
        actual: lossy(actual),
        verdict: judgement.verdict,
        message: reason(tested, judgement),
        difference: judgement.difference.zip(answer.as_deref()).map(|((in_answer, in_output), answer)| {
            (offset_in_text(answer, in_answer), offset_in_text(actual, in_output))
        }),
        stderr: built.without_cache_paths(&lossy(stderr_end)),
        compiler_warnings: built.warnings(None),
        hint: answer
            .as_deref()
            .filter(|_| judgement.verdict == Verdict::WrongAnswer)
            .and_then(|answer| hint(tested, answer, actual)),
        tokens: input::token_count(input),
        dialogue: judgement.dialogue.iter().map(DialogueTurn::of).collect(),
        figure: values.and_then(|(spec, values)| input::figure(spec, &values)),
        files: folder
            .filter(|_| texts.iter().any(|(_, text)| is_too_long_to_show(text)))
            .map(|folder| shown(&folder)),
        debug: tested.debug_command(input_file.as_ref()),
        input_file,
        is_answer_implied: judgement.implied_answer.is_some(),
        unread: unread(tested),
        subtasks: tested.prepared.membership.of_input(group, input),
        group: group.map(str::to_owned),
        ..Counterexample::default()
    }
}

/// What the description may allow and the problem not.
fn unread(tested: &SolutionUnderTest) -> Vec<String> {
    let is_vouched_for = !tested.prepared.jury.validators.is_empty();
    let text = tested.spec.as_ref().filter(|_| !is_vouched_for).map_or("", |spec| spec.text());
    input::unread_in(text).chain(input::guesses_in(text)).map(str::to_owned).collect()
}

/// It runs the solution again, so call it while nothing else runs. What cannot be learnt is left out.
pub fn diagnose(tested: &SolutionUnderTest, failure: &Failure, found: &mut Counterexample) {
    found.finding = finding(tested, &failure.input, &failure.judgement);
    found.compiler_warnings = tested.executable().built.warnings(found.finding.as_deref());
    found.non_deterministic = !failure.judgement.broke_a_limit() && is_non_deterministic(tested, failure);
}

fn hint(tested: &SolutionUnderTest, answer: &[u8], output: &[u8]) -> Option<String> {
    let jury = &tested.prepared.jury;
    let OutputChecker::BuiltIn(rule) = &jury.checker else { return None };
    suggest_checker(rule, answer, output).filter(|_| jury.interactor.is_none())
}

fn is_too_long_to_show(text: &[u8]) -> bool {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
    lines.any(|(index, line)| index >= SHOWN_LINES || line.len() > SHOWN_COLUMNS)
}
