//! A case, and what a run on it is worth.

use std::time::Duration;

use super::Mismatch;
use crate::exec::{End, Limits, Run, Side};
use crate::problem::Verdict;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub input: &'a [u8],
    /// Without it, any output will do.
    pub answer: Option<&'a [u8]>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Its `stdout` is the program's output, wherever the problem has it written.
    pub run: Run,
    pub message: Option<String>,
    /// Where a built-in checker saw the first difference: offsets in the answer and in the output.
    pub difference: Option<(usize, usize)>,
    pub dialogue: Vec<(Side, Vec<u8>)>,
}

impl Judgement {
    /// By how the run ended alone.
    pub fn of_run(run: Run, limits: &Limits) -> Self {
        let seconds = |time: Duration| format!("{:.2} s", time.as_secs_f64());
        let (verdict, message) = match run.end {
            End::Exited(0) => (Verdict::Accepted, None),
            End::Exited(_) | End::Signaled(_) => (Verdict::RunTimeError, Some(run.end.to_string())),
            End::CpuLimit => {
                (Verdict::TimeLimit, Some(format!("used more than {} of CPU time", seconds(limits.cpu))))
            }
            End::WallLimit => {
                let (wall, cpu) = (seconds(run.wall), seconds(run.cpu));
                (
                    Verdict::TimeLimit,
                    Some(format!("stopped after {wall} of wall time, having used {cpu} of CPU time")),
                )
            }
            End::MemoryLimit => {
                (Verdict::MemoryLimit, Some(format!("used more than {} of memory", limits.memory)))
            }
            End::OutputLimit => (Verdict::OutputLimit, Some(format!("wrote more than {}", limits.output))),
        };
        Self { verdict, run, message, difference: None, dialogue: Vec::new() }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub(super) fn reject(&mut self, message: String) {
        self.verdict = Verdict::WrongAnswer;
        self.message = Some(message).filter(|message| !message.is_empty());
    }

    pub(super) fn reject_at(&mut self, mismatch: Mismatch) {
        self.difference = Some((mismatch.expected_at, mismatch.actual_at));
        self.reject(mismatch.message);
    }
}
