//! Judges a solution that talks with an interactor.

use super::{BuiltTool, Case, Executable, FatalCase, JudgeError, Judgement, Startup};
use crate::exec::{self, End, Interaction, Request, Side, Stall, Worker};
use crate::problem::{Convention, Verdict};

/// Where a testlib interactor writes what the checker is to read.
const RESULT_FILE: &str = "result";

/// The judgement's output is the interactor's result file.
pub fn interact(
    interactor: &BuiltTool,
    worker: Worker,
    solution: &Executable,
    case: Case,
    startup: Startup,
) -> Result<Judgement, JudgeError> {
    let (input, answer) = (("input", case.input), ("answer", case.answer.unwrap_or_default()));
    let (files, names, collect): (&[_], _, _) = match interactor.convention {
        Convention::Testlib => (&[input, answer], ["input", RESULT_FILE, "answer"], &[RESULT_FILE][..]),
        Convention::Icpc => (
            &[input, answer, ("feedback/", &[])],
            ["input", "answer", "feedback/"],
            interactor.feedback_files(),
        ),
    };
    let args = interactor.args_after(&names);
    let request = Request { stdin: &[], args: &args, files, collect };
    let is_warm =
        solution.allowed(startup) == Startup::Warm && interactor.executable.allowed(startup) == Startup::Warm;
    let start = if is_warm { exec::interact } else { exec::interact_cold };
    let interaction = start(
        (&mut solution.runner(worker), &solution.limits),
        (&mut interactor.executable.runner(worker), &request, &interactor.executable.limits),
    )?;
    rule(interactor, interaction, solution, case.input)
}

/// As ICPC judges do: a rejection that came first stands, and otherwise the solution's own failure does.
fn rule(
    interactor: &BuiltTool,
    interaction: Interaction,
    Executable { name, limits, .. }: &Executable,
    input: &[u8],
) -> Result<Judgement, JudgeError> {
    let Interaction { solution, interactor: mut run, first_to_end, dialogue, stall } = interaction;
    let mut judgement = Judgement { dialogue, ..Judgement::of_run(solution, limits) };
    run.stdout.clear();
    let ruling = interactor.ruling(&run);
    if interactor.convention == Convention::Testlib {
        judgement.run.stdout = run.collected.pop().flatten().unwrap_or_default();
    } else {
        judgement.run.stdout.clear();
    }
    if let Some(stall) = stall {
        let cause = match stall {
            Stall::BothReading => "deadlock: both sides were blocked, waiting to read; is a flush missing?",
            Stall::BothWriting => {
                "deadlock: both sides were blocked, writing; the solution does not read the replies"
            }
        };
        judgement.verdict = Verdict::TimeLimit;
        judgement.message = Some(cause.to_owned());
        return Ok(judgement);
    }
    // An interactor that dies at the end of its input has been let down by the solution, which is to blame.
    if first_to_end == Side::Solution && !judgement.passed() {
        return Ok(judgement);
    }
    match ruling {
        Ok(ruling) => judgement.follow(ruling),
        Err(_) if run.end == End::Signaled(libc::SIGPIPE) && first_to_end == Side::Solution => {
            judgement.reject("the solution ended before the dialogue did".to_owned());
        }
        Err(error) => {
            let (solution, input, dialogue) = (name.clone(), input.to_vec(), judgement.dialogue);
            return Err(error.on(|| FatalCase { solution, input, output: None, dialogue }));
        }
    }
    Ok(judgement)
}
