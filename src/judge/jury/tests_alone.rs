//! With no reference: the answer to a test must not depend on the tests before it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Jury;
use crate::compare::{Comparison, compare, tokens};
use crate::exec::Worker;
use crate::input::{Multitest, Tests};
use crate::judge::{Case, Executable, JudgeError, Judgement, Startup};

/// Each costs a run, and state that is left over shows with two.
const MOST_TESTS: usize = 8;
const DEPENDS: &str = "its answer to a test depends on the tests before it, so something is not reset; \
                       `expected` is what it prints for each test alone";

pub struct TestsAlone {
    pub multitest: Multitest,
    /// A program has shown that the rounds are no tests after all.
    is_disproved: AtomicBool,
}

impl TestsAlone {
    pub fn new(multitest: Multitest) -> Self {
        Self { multitest, is_disproved: AtomicBool::new(false) }
    }

    pub fn is_disproved(&self) -> bool {
        self.is_disproved.load(Relaxed)
    }
}

impl Jury {
    /// Rejects a run that has passed so far, if the program answers its tests otherwise one at a time.
    pub(super) fn check_tests_alone(
        &self,
        worker: Worker,
        (solution, startup): (&Executable, Startup),
        input: &[u8],
        judgement: &mut Judgement,
    ) -> Result<(), JudgeError> {
        let Some(alone) = self.tests_alone.as_ref().filter(|alone| !alone.is_disproved()) else {
            return Ok(());
        };
        let Some(tests) = alone.multitest.split(input, MOST_TESTS) else { return Ok(()) };
        let output_for = |chosen: &[usize]| {
            let Some(input) = alone.multitest.joined(&tests, chosen) else { return Ok(None) };
            let judgement = self.run(worker, solution, Case { input: &input, answer: None }, startup)?;
            Ok::<_, JudgeError>(judgement.passed().then_some(judgement.run.stdout))
        };
        let outputs = (0..tests.rounds.len()).map(|nth| output_for(&[nth]));
        let Some(outputs) = outputs.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(()) };
        let mut rejections = Vec::new();
        for answer in joinings(&outputs) {
            let mut tried = judgement.clone();
            self.checker.check(worker, (input, &answer), &mut tried, startup)?;
            let without_rules = without_separators(&judgement.run.stdout);
            if tried.passed() || compare(&Comparison::Tokens, &answer, &without_rules).is_ok() {
                return Ok(());
            }
            rejections.push((tried, answer));
        }
        // Nothing comes before the first test, so a difference there has another cause, such as a closing line.
        let is_first_alike = goes_on_from(&judgement.run.stdout, &outputs[0]);
        if alone.multitest.is_assumed
            && !(is_first_alike && is_each_first_alike(&tests, &outputs, &output_for)?)
        {
            alone.is_disproved.store(true, Relaxed);
        } else if is_first_alike {
            let nearest =
                rejections.into_iter().rev().max_by_key(|(tried, _)| tried.difference.map(|at| at.1));
            if let Some((tried, answer)) = nearest {
                *judgement = Judgement { implied_answer: Some(answer.into()), ..tried };
                judgement.message = Some(DEPENDS.to_owned());
            }
        }
        Ok(())
    }
}

type OutputFor<'a> = &'a dyn Fn(&[usize]) -> Result<Option<Vec<u8>>, JudgeError>;

/// Whether each round is answered as it is alone when it comes first, which rows that are sorted or summed are not.
fn is_each_first_alike(tests: &Tests, alone: &[Vec<u8>], output_for: OutputFor) -> Result<bool, JudgeError> {
    let count = tests.rounds.len();
    for (first, own) in alone.iter().enumerate().skip(1) {
        let rotated: Vec<usize> = (first..count).chain(0..first).collect();
        if output_for(&rotated)?.is_some_and(|output| !goes_on_from(&output, own)) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn goes_on_from(whole: &[u8], start: &[u8]) -> bool {
    let mut rest = tokens(whole);
    tokens(start).all(|token| rest.next() == Some(token)) && rest.next().is_some()
}

/// The ways in which a right program may print these outputs together: numbered or not, and under one heading.
fn joinings(outputs: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let first_line = |output: &[u8]| output.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let heading = &outputs[0][..first_line(&outputs[0])];
    let is_headed = heading.iter().any(u8::is_ascii_alphabetic)
        && outputs.iter().all(|output| output.len() > heading.len() && output.starts_with(heading));
    let mut all = Vec::new();
    for skipped in [0].into_iter().chain(is_headed.then_some(heading.len())) {
        let parts =
            || (1..).zip(outputs).map(|(nth, output)| (nth, &output[if nth > 1 { skipped } else { 0 }..]));
        let ended = |text: Vec<u8>| if text.ends_with(b"\n") { text } else { [text, vec![b'\n']].concat() };
        all.push(parts().flat_map(|(_, output)| ended(output.to_vec())).collect());
        let numbered: Option<Vec<_>> =
            parts().map(|(nth, output)| renumbered(output, nth).map(ended)).collect();
        all.extend(numbered.map(|parts| parts.concat()));
    }
    all
}

/// With `number` for the 1 of `Case #1:`, `#1` or `1.`, if it starts so and more follows.
fn renumbered(output: &[u8], number: usize) -> Option<Vec<u8>> {
    let (label, rest) = output.split_at(output.iter().position(u8::is_ascii_digit)?);
    let rest = rest.strip_prefix(b"1").filter(|rest| !rest.first().is_some_and(u8::is_ascii_digit))?;
    (!rest.trim_ascii().is_empty()).then(|| [label, number.to_string().as_bytes(), rest].concat())
}

/// Without lines such as `-----`, which some problems want between tests.
fn without_separators(output: &[u8]) -> Vec<u8> {
    let is_separator = |line: &&[u8]| line.trim_ascii().iter().all(|byte| b"-=*".contains(byte));
    output
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !is_separator(line))
        .flatten()
        .copied()
        .collect()
}
