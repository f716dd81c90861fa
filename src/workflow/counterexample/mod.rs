//! Turns a confirmed failure into a counterexample, with all that helps to explain it.

mod diagnosis;

use std::sync::Arc;

use super::solution_under_test::SolutionUnderTest;
use super::{Counterexample, Utterance};
use crate::exec::Side;
use crate::input;
use crate::judge::Judgement;
use crate::problem::{Verdict, shown};
use diagnosis::is_non_deterministic;
pub use diagnosis::{finding, reason};

/// Of an output that a limit cut off, only the start means anything.
const CUT_OFF_OUTPUT_BYTES: usize = 4096;
const STDERR_BYTES: usize = 4096;
/// Reports show a text whole only within these bounds.
pub const SHOWN_LINES: usize = 12;
pub const SHOWN_COLUMNS: usize = 80;

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Arc<[u8]>>,
    pub judgement: Judgement,
}

/// It runs the solution again, so call it while nothing else runs. What cannot be learnt is left out.
pub fn counterexample(tested: &SolutionUnderTest, failure: &Failure) -> Counterexample {
    let Failure { input, answer, judgement } = failure;
    let run = &judgement.run;
    let ran_to_an_end = matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::RunTimeError);
    let actual =
        if ran_to_an_end { &run.stdout } else { &run.stdout[..run.stdout.len().min(CUT_OFF_OUTPUT_BYTES)] };
    let stderr_end = &run.stderr[run.stderr.len().saturating_sub(STDERR_BYTES)..];
    let offset_in_text = |bytes: &[u8], offset: usize| text(&bytes[..offset.min(bytes.len())]).len();
    let values = tested.spec.as_ref().and_then(|spec| Some((spec, input::read(spec, input).ok()?)));
    Counterexample {
        input: text(input),
        expected: answer.as_deref().map(text),
        actual: text(actual),
        verdict: judgement.verdict,
        message: reason(tested, judgement),
        difference: judgement.difference.zip(answer.as_deref()).map(|((in_answer, in_output), answer)| {
            (offset_in_text(answer, in_answer), offset_in_text(actual, in_output))
        }),
        stderr: tested.executable().built.without_cache_paths(&text(stderr_end)),
        finding: finding(tested, input, judgement),
        non_deterministic: ran_to_an_end && is_non_deterministic(tested, failure),
        tokens: input::token_count(input),
        dialogue: judgement.dialogue.iter().map(|(side, bytes)| utterance(*side, bytes)).collect(),
        figure: values.and_then(|(spec, values)| input::figure(spec, &values)),
        files: keep_whole(
            tested,
            [("input", Some(input)), ("expected", answer.as_deref()), ("actual", Some(actual))],
        ),
        ..Counterexample::default()
    }
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn utterance(side: Side, bytes: &[u8]) -> Utterance {
    let from = if side == Side::Solution { "solution" } else { "interactor" };
    Utterance { from: from.to_owned(), text: text(bytes) }
}

/// Writes the texts to the cache if any is too long to show, and gives their folder.
fn keep_whole(tested: &SolutionUnderTest, texts: [(&str, Option<&[u8]>); 3]) -> Option<String> {
    let is_long = |text: &[u8]| {
        let mut lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
        lines.any(|(index, line)| index >= SHOWN_LINES || line.len() > SHOWN_COLUMNS)
    };
    let texts: Vec<_> = texts.iter().filter_map(|&(name, text)| Some((name, text?))).collect();
    if !texts.iter().any(|(_, text)| is_long(text)) {
        return None;
    }
    tested.prepared.session.toolchains.cache().save_files(&texts).ok().map(|folder| shown(&folder))
}
