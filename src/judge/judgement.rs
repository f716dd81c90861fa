//! A case, and what a run on it is worth.

use std::time::Duration;

use super::executable::Executable;
use super::tool::Ruling;
use crate::compare::Mismatch;
use crate::exec::{End, Limits, Run, Side};
use crate::problem::{Credit, Verdict};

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
    /// The part of the points that the checker gave, if it named one.
    pub credit: Option<Credit>,
    /// Where a built-in checker saw the first difference: offsets in the answer and in the output.
    pub difference: Option<(usize, usize)>,
    pub dialogue: Vec<(Side, Vec<u8>)>,
    /// What it was compared with for want of a reference: another program's output, or its own for each test alone.
    pub implied_answer: Option<std::sync::Arc<[u8]>>,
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
            End::MemoryLimit => (Verdict::MemoryLimit, Some(memory_message(&run, limits))),
            End::OutputLimit => (Verdict::OutputLimit, Some(format!("wrote more than {}", limits.output))),
        };
        Self {
            verdict,
            run,
            message,
            credit: None,
            difference: None,
            dialogue: Vec::new(),
            implied_answer: None,
        }
    }

    pub fn broke_a_limit(&self) -> bool {
        matches!(self.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// In a line or two: the verdict, its cause, and the last words on stderr.
    pub fn summary(&self) -> String {
        let stderr = String::from_utf8_lossy(&self.run.stderr);
        let lines: Vec<&str> = stderr.trim_end().lines().rev().take(6).collect();
        let last_words: String = lines.iter().rev().map(|line| format!("\n  {line:.200}")).collect();
        let cause = self.message.as_ref().map(|message| format!(", {message}")).unwrap_or_default();
        format!("{}{cause}{last_words}", self.verdict.in_words())
    }

    /// A JVM or Python whose worker thread runs out of memory still ends with status 0.
    pub(super) fn blame_memory_if_exhausted(&mut self, solution: &Executable) {
        if self.verdict == Verdict::WrongAnswer && solution.program().says_out_of_memory(&self.run.stderr) {
            self.verdict = Verdict::MemoryLimit;
            self.message = Some(memory_message(&self.run, &solution.limits));
            self.difference = None;
        }
    }

    /// Takes the answer from a reference's run that ended well.
    pub(super) fn disqualify(&mut self, message: String) {
        (self.verdict, self.message) = (Verdict::RunTimeError, Some(message));
    }

    pub(super) fn reject(&mut self, message: String) {
        self.verdict = Verdict::WrongAnswer;
        self.message = Some(message).filter(|message| !message.is_empty());
    }

    pub(super) fn follow(&mut self, Ruling { objection, credit }: Ruling) {
        self.credit = credit.filter(|_| self.passed()).or(self.credit);
        objection.into_iter().for_each(|reason| self.reject(reason));
    }

    pub(super) fn reject_at(&mut self, mismatch: Mismatch) {
        self.difference = Some((mismatch.expected_at, mismatch.actual_at));
        self.reject(mismatch.message);
    }
}

/// A refused allocation never shows in the measured size.
fn memory_message(run: &Run, limits: &Limits) -> String {
    let deed = if run.memory > limits.memory { "used" } else { "asked for" };
    format!("{deed} more than {} of memory", limits.memory)
}
