//! The jury's own programs, and what their exit statuses mean in each convention.

use std::time::Duration;

use super::credit::{self, ICPC_SCORE_FILES};
use super::{Executable, JudgeError, Startup, ToolError, ToolRole};
use crate::exec::{ByteSize, End, Limits, Request, Run, Worker};
use crate::problem::{CheckerPoints, Convention, Credit, Problem};

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
/// Wrong answer, presentation error, leftover output, partial points and an early end.
const TESTLIB_REJECTED: [i32; 5] = [1, 2, 4, 7, 8];
const TESTLIB_POINTS: i32 = 7;
/// The messages, and then the score.
const ICPC_FEEDBACK: [&str; 4] =
    ["feedback/judgemessage.txt", "feedback/teammessage.txt", ICPC_SCORE_FILES[0], ICPC_SCORE_FILES[1]];
const ICPC_MESSAGES: usize = 2;
const MESSAGE_BYTES: usize = 2000;

/// What Python, the JVM, Node, Go and Rust print as they die, with a status that could pass for a rejection.
const CRASH_MARKS: [&str; 5] = [
    "Traceback (most recent call last):",
    "Exception in thread \"",
    "\nNode.js v",
    "\ngoroutine ",
    " panicked at ",
];

/// Generous, since the jury's programs are not on trial.
pub fn tool_limits(problem: &Problem) -> Limits {
    Limits {
        cpu: (problem.limits.cpu * 2).max(Duration::from_secs(30)),
        memory: problem.limits.memory.max(ByteSize::mib(2048)),
        output: problem.limits.output.max(problem.input_limit),
    }
}

/// A checker, generator, validator or interactor that is ready to run.
pub struct BuiltTool {
    pub role: ToolRole,
    pub executable: Executable,
    pub convention: Convention,
    pub args: Vec<String>,
    /// What a validator finds in its working folder. A name that ends in `/` is a folder.
    pub files: Vec<(String, Vec<u8>)>,
    /// `None` in a problem with no points.
    pub points: Option<CheckerPoints>,
}

/// What a checker or an interactor says of an output.
pub(super) struct Ruling {
    /// `None` if it accepts.
    pub objection: Option<String>,
    pub credit: Option<Credit>,
}

impl BuiltTool {
    /// A generator's output for these arguments, which follow its own.
    pub fn generate(&self, worker: Worker, args: &[&str]) -> Result<Vec<u8>, JudgeError> {
        self.produce(worker, Request { args, ..Request::default() })
    }

    /// The same with any input, and from the file that `request` collects if it names one.
    pub fn produce(&self, worker: Worker, request: Request) -> Result<Vec<u8>, JudgeError> {
        let args: Vec<&str> = self.own_args().chain(request.args.iter().copied()).collect();
        let mut run = self.run_confirmed(worker, &Request { args: &args, ..request }, End::Exited(0))?;
        if !run.end.is_success() {
            return Err(self.failure(&run, &format!(" with the arguments `{}`", args.join(" "))));
        }
        let Some(name) = request.collect.last() else { return Ok(run.stdout) };
        run.collected
            .pop()
            .flatten()
            .ok_or_else(|| JudgeError::Tool(self.error(format!("wrote no file `{name}`"))))
    }

    pub fn error(&self, complaint: String) -> Box<ToolError> {
        Box::new(ToolError { role: self.role, name: self.executable.name.clone(), complaint, case: None })
    }

    /// A validator's objection to `input`, if it has one.
    fn objection(&self, worker: Worker, input: &[u8]) -> Result<Option<String>, JudgeError> {
        let args: Vec<&str> = self.own_args().collect();
        let files: Vec<(&str, &[u8])> = self.files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
        let request = Request { stdin: input, args: &args, files: &files, collect: &[] };
        let valid = End::Exited(if self.convention == Convention::Icpc { ICPC_ACCEPTED } else { 0 });
        let run = self.executable.run(worker, &request, Startup::Warm)?;
        match run.end {
            end if end == valid => Ok(None),
            End::Exited(ICPC_ACCEPTED) => Err(self.failure(&run, "")),
            // Validators commonly reject by a failed assertion.
            End::Exited(_) | End::Signaled(_) => {
                let words = [message_of(&run.stderr), message_of(&run.stdout), run.end.to_string()];
                Ok(words.into_iter().find(|words| !words.is_empty()))
            }
            _ => Err(self.failure(&run, "")),
        }
    }

    /// Files, then the tool's own arguments.
    pub(super) fn args_after<'a>(&'a self, files: &[&'a str]) -> Vec<&'a str> {
        files.iter().copied().chain(self.own_args()).collect()
    }

    /// The files that hold a checker's or an interactor's message and score.
    pub(super) fn feedback_files(&self) -> &'static [&'static str] {
        match (self.convention, self.points) {
            (Convention::Testlib, _) => &[],
            (Convention::Icpc, None) => &ICPC_FEEDBACK[..ICPC_MESSAGES],
            (Convention::Icpc, Some(_)) => &ICPC_FEEDBACK,
        }
    }

    fn messages<'a>(&self, run: &'a Run) -> impl Iterator<Item = &'a Vec<u8>> {
        run.collected.iter().take(self.feedback_files().len().min(ICPC_MESSAGES)).flatten()
    }

    pub(super) fn ruling(&self, run: &Run) -> Result<Ruling, JudgeError> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let credit = match (self.convention, run.end) {
            (Convention::Testlib, End::Exited(status)) => {
                let unit = self.points.unwrap_or_default();
                let by_points = || {
                    credit::from_points(&stderr, unit)
                        .filter(|_| status == TESTLIB_POINTS && self.points.is_some())
                };
                credit::from_partially_correct(&stderr, unit).or_else(by_points)
            }
            (Convention::Icpc, End::Exited(ICPC_ACCEPTED)) => {
                let credit = credit::from_files(run.collected.get(ICPC_MESSAGES..).unwrap_or_default())
                    .map_err(|text| {
                        JudgeError::Tool(self.error(format!("gave `{text}` as a score, which is no number")))
                    })?;
                return Ok(Ruling { objection: None, credit });
            }
            _ => None,
        };
        let objection = match credit {
            Some(Credit::Share(1.0..)) => None,
            // Only the subtask knows how many points are all of them.
            Some(Credit::Points(points)) if points > 0.0 => None,
            Some(_) => Some(message_of(&run.stderr)),
            None => self.objection_in(run)?,
        };
        Ok(Ruling { objection, credit: credit.filter(|_| self.points.is_some()) })
    }

    fn objection_in(&self, run: &Run) -> Result<Option<String>, JudgeError> {
        let message = || {
            let mut texts =
                self.messages(run).chain([&run.stderr, &run.stdout]).map(|bytes| message_of(bytes));
            texts.find(|text| !text.is_empty()).unwrap_or_default()
        };
        let has_crashed = || {
            let stderr = String::from_utf8_lossy(&run.stderr);
            CRASH_MARKS.iter().any(|mark| stderr.contains(mark))
        };
        match (self.convention, run.end) {
            (Convention::Testlib, End::Exited(0)) => Ok(None),
            (Convention::Icpc, End::Exited(ICPC_REJECTED)) => Ok(Some(message())),
            (Convention::Testlib, End::Exited(status))
                if TESTLIB_REJECTED.contains(&status) && !has_crashed() =>
            {
                Ok(Some(message()))
            }
            _ => Err(self.failure(run, "")),
        }
    }

    fn own_args(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(String::as_str)
    }

    /// Runs warm, and again cold unless it ends as `hoped`.
    fn run_confirmed(&self, worker: Worker, request: &Request, hoped: End) -> Result<Run, JudgeError> {
        let run = self.executable.run(worker, request, Startup::Warm)?;
        Ok(if run.end == hoped { run } else { self.executable.run(worker, request, Startup::Cold)? })
    }

    fn failure(&self, run: &Run, circumstances: &str) -> JudgeError {
        let mut details = format!("{}{circumstances}", run.end);
        if self.convention == Convention::Testlib
            && matches!(run.end, End::Exited(ICPC_ACCEPTED | ICPC_REJECTED))
        {
            details += "; 42 and 43 are the ICPC convention: set `convention = \"icpc\"`, or write `icpc=FILE` in the flag";
        }
        let texts = self.messages(run).chain([&run.stderr]);
        for text in texts.map(|bytes| message_of(bytes)).filter(|text| !text.is_empty()) {
            details = format!("{details}\n{text}");
        }
        JudgeError::Tool(self.error(format!("failed: {details}")))
    }
}

/// What the first of `validators` that rejects `input` has to say.
pub fn objection(
    validators: &[BuiltTool],
    worker: Worker,
    input: &[u8],
) -> Result<Option<String>, JudgeError> {
    for validator in validators {
        if let Some(reason) = validator.objection(worker, input)? {
            return Ok(Some(format!("{}: {reason}", validator.executable.name)));
        }
    }
    Ok(None)
}

fn message_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(MESSAGE_BYTES)..]).trim().to_owned()
}
