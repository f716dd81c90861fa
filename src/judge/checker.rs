//! Decides whether an output is right, by a built-in rule or by a program.

use super::{BuiltTool, JudgeError, Judgement, Startup};
use crate::compare::{Comparison, compare, tokens};
use crate::exec::{Request, Worker};
use crate::problem::Convention;

pub enum OutputChecker {
    BuiltIn(Comparison),
    Program(Box<BuiltTool>),
}

/// The wrong outputs that a checker program accepted on every case that it was tried on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leniency {
    RejectsNothing,
    AcceptsEmpty,
    AcceptsJunk,
    AcceptsCut,
}

impl Leniency {
    /// It completes "the checker …".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::RejectsNothing => {
                "rejects nothing, not even an empty output or junk. It gives its verdict by its exit status, not by what it prints"
            }
            Self::AcceptsEmpty => "accepts an empty output. It must reject an output that ends too early",
            Self::AcceptsJunk => "accepts junk in place of every token of the answer",
            Self::AcceptsCut => {
                "accepts the first half of an answer. It should reject an output that ends too early"
            }
        }
    }

    /// In some problems any part of a right answer is right too.
    pub fn is_surely_a_fault(self) -> bool {
        self != Self::AcceptsCut
    }
}

impl OutputChecker {
    /// Turns a run that ended well into a wrong answer if its output is wrong.
    pub(super) fn check(
        &self,
        worker: Worker,
        (input, answer): (&[u8], &[u8]),
        judgement: &mut Judgement,
        startup: Startup,
    ) -> Result<(), JudgeError> {
        match self {
            Self::BuiltIn(rule) => {
                if let Err(mismatch) = compare(rule, answer, &judgement.run.stdout) {
                    judgement.reject_at(mismatch);
                }
            }
            Self::Program(checker) => {
                let ask = |startup| ask(checker, worker, [input, &judgement.run.stdout, answer], startup);
                let ruling = match ask(startup) {
                    Err(JudgeError::Tool(_)) if startup == Startup::Warm => ask(Startup::Cold),
                    ruling => ruling,
                };
                judgement.follow(ruling?);
            }
        }
        Ok(())
    }

    /// Whether a checker program accepts `output`. One that dies on it does not.
    pub(super) fn accepts(&self, worker: Worker, texts: [&[u8]; 3]) -> Result<bool, JudgeError> {
        let Some(checker) = self.program() else { return Ok(true) };
        match ask(checker, worker, texts, Startup::Warm) {
            Err(JudgeError::Tool(_)) => Ok(false),
            ruling => Ok(ruling?.objection.is_none()),
        }
    }

    /// Tries a checker program on damaged copies of the answers to `cases`.
    pub fn probe(&self, worker: Worker, cases: &[(&[u8], &[u8])]) -> Result<Option<Leniency>, JudgeError> {
        let cases =
            || cases.iter().filter(|(_, answer)| self.program().is_some() && !answer.trim_ascii().is_empty());
        let accepts_all = |damage: fn(&[u8]) -> Option<Vec<u8>>| {
            let mut has_tried = false;
            for &(input, answer) in cases() {
                let Some(output) = damage(answer) else { continue };
                if !self.accepts(worker, [input, &output, answer])? {
                    return Ok(false);
                }
                has_tried = true;
            }
            Ok::<_, JudgeError>(has_tried)
        };
        let accepts_junk = accepts_all(|answer| Some(replaced(answer, "junk")))?;
        Ok(
            match (
                accepts_all(|_| Some(Vec::new()))?,
                accepts_junk && accepts_all(|answer| Some(replaced(answer, "-987654321")))?,
            ) {
                (true, true) => Some(Leniency::RejectsNothing),
                (true, false) => Some(Leniency::AcceptsEmpty),
                (false, true) => Some(Leniency::AcceptsJunk),
                (false, false) => accepts_all(first_half)?.then_some(Leniency::AcceptsCut),
            },
        )
    }

    pub fn program(&self) -> Option<&BuiltTool> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Program(checker) => Some(checker),
        }
    }
}

fn replaced(answer: &[u8], token: &str) -> Vec<u8> {
    format!("{token}\n").repeat(tokens(answer).count()).into_bytes()
}

fn first_half(answer: &[u8]) -> Option<Vec<u8>> {
    let answer = answer.trim_ascii();
    let (start, rest) = answer.split_at(answer.len() / 2);
    let end = start.iter().rposition(u8::is_ascii_whitespace);
    let end = end.or_else(|| Some(start.len() + rest.iter().position(u8::is_ascii_whitespace)?))?;
    Some([&answer[..end], b"\n"].concat())
}

fn ask(
    checker: &BuiltTool,
    worker: Worker,
    [input, output, answer]: [&[u8]; 3],
    startup: Startup,
) -> Result<super::tool::Ruling, JudgeError> {
    let (files, stdin): ([(&str, &[u8]); 3], &[u8]) = match checker.convention {
        Convention::Testlib => ([("input", input), ("output", output), ("answer", answer)], &[]),
        Convention::Icpc => ([("input", input), ("answer", answer), ("feedback/", &[])], output),
    };
    let args = checker.args_after(&files.map(|(name, _)| name));
    let request = Request { stdin, args: &args, files: &files, collect: checker.feedback_files() };
    checker.ruling(&checker.executable.run(worker, &request, startup)?)
}
