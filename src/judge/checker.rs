//! Decides whether an output is right, by a built-in rule or by a program.

use super::{BuiltTool, JudgeError, Judgement, Startup, compare};
use crate::exec::{Request, Worker};
use crate::problem::{Comparison, Convention};

pub enum OutputChecker {
    BuiltIn(Comparison),
    Program(Box<BuiltTool>),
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
                    Err(JudgeError::Tool { .. }) if startup == Startup::Warm => ask(Startup::Cold),
                    ruling => ruling,
                };
                if let Some(reason) = ruling? {
                    judgement.reject(reason);
                }
            }
        }
        Ok(())
    }

    pub fn program(&self) -> Option<&BuiltTool> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Program(checker) => Some(checker),
        }
    }
}

fn ask(
    checker: &BuiltTool,
    worker: Worker,
    [input, output, answer]: [&[u8]; 3],
    startup: Startup,
) -> Result<Option<String>, JudgeError> {
    let (files, stdin): ([(&str, &[u8]); 3], &[u8]) = match checker.convention {
        Convention::Testlib => ([("input", input), ("output", output), ("answer", answer)], &[]),
        Convention::Icpc => ([("input", input), ("answer", answer), ("feedback/", &[])], output),
    };
    let args = checker.args_after(&files.map(|(name, _)| name));
    let request = Request { stdin, args: &args, files: &files, collect: checker.message_files() };
    checker.ruling(&checker.executable.run(worker, &request, startup)?)
}
