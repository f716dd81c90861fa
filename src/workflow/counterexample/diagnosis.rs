//! Runs a failing solution again, to learn why it fails. What cannot be learnt is left out.

use std::sync::Arc;
use std::time::Duration;

use super::Failure;
use crate::exec::{Run, Sandbox, inherited_cap};
use crate::judge::{Case, Distrust, Executable, Judgement, Startup, wait_for_next_second};
use crate::problem::{Verdict, read_raw};
use crate::toolchain::{STACK_OVERFLOW, sanitizer_finding};
use crate::workflow::solution_under_test::SolutionUnderTest;

/// A program that fails one time in two needs several runs to show it.
const MOST_REPEATS: u32 = 12;
const CPU_FOR_REPEATS: Duration = Duration::from_millis(250);
/// For a program that draws random numbers, where the repeats are likely to pay.
const CPU_FOR_A_RANDOMISED_PROGRAM: Duration = Duration::from_millis(1500);
/// What sends a program into an endless loop happens early, and the loop is not worth waiting for.
const CPU_FOR_AN_ENDLESS_LOOP: Duration = Duration::from_secs(1);

/// The judgement's message, and a warning where the surroundings may be the cause of the failure.
pub fn reason(tested: &SolutionUnderTest, judgement: &Judgement) -> Option<String> {
    let message = judgement.message.clone()?;
    let limits = &tested.executable().limits;
    let has_crashed = matches!(judgement.verdict, Verdict::RunTimeError | Verdict::MemoryLimit);
    if !has_crashed || judgement.run.memory > limits.memory {
        return Some(message);
    }
    let was_refused =
        tested.prepared.session.workers.sandbox == Sandbox::On && mentions_a_refusal(&judgement.run);
    Some(match inherited_cap(limits) {
        _ if was_refused => {
            format!("{message}, after the sandbox refused it something; if you trust it, try --no-sandbox")
        }
        Some(cap) => format!("{message}; the cause may be {cap}, which refute cannot lift"),
        None => message,
    })
}

fn mentions_a_refusal(run: &Run) -> bool {
    const REFUSALS: [&str; 3] = ["permission denied", "operation not permitted", "accessdeniedexception"];
    let stderr = String::from_utf8_lossy(&run.stderr).to_lowercase();
    REFUSALS.iter().any(|phrase| stderr.contains(phrase))
}

/// Whether another run on the same input gives another output, or ends in another way.
pub fn is_non_deterministic(tested: &SolutionUnderTest, failure: &Failure) -> bool {
    let (jury, workers, usual) =
        (&tested.prepared.jury, &tested.prepared.session.workers, tested.executable());
    if usual.distrusted() == Some(Distrust::NonDeterministic) {
        return true;
    }
    // In a dialogue, how far a solution gets before it is cut off is a matter of timing.
    if jury.interactor.is_some() {
        return false;
    }
    let moved = Arc::new(usual.built.at_random_addresses());
    let moved = Executable::new(usual.name.clone(), moved, usual.limits, workers);
    let first = &failure.judgement.run;
    let differs = |worker, (): &()| {
        let again = jury.judge(worker, &moved, Case { input: &failure.input, answer: None }, Startup::Cold);
        again.is_ok_and(|again| {
            again.verdict != Verdict::TimeLimit
                && (again.run.stdout != first.stdout || again.run.end.is_success() != first.end.is_success())
        })
    };
    let source = read_raw(&tested.solution.path).unwrap_or_default();
    let source = String::from_utf8_lossy(&source).to_lowercase();
    let is_randomised = usual.is_randomised;
    let time = if is_randomised { CPU_FOR_A_RANDOMISED_PROGRAM } else { CPU_FOR_REPEATS };
    let repeats = (time.div_duration_f64(first.cpu) as u32).clamp(1, MOST_REPEATS);
    let any_differs = |repeats: u32| {
        workers.map_until(&vec![(); repeats as usize], differs, |&found| found).contains(&true)
    };
    any_differs(repeats)
        || (is_randomised && reads_the_second(&source) && {
            wait_for_next_second();
            any_differs(repeats.min(2))
        })
}

fn reads_the_second(source: &str) -> bool {
    ["time(0)", "time(null)", "time(nullptr)"].iter().any(|call| source.contains(call))
}

/// What the solution's checked build finds on the input where it got `judgement`.
pub fn finding(tested: &SolutionUnderTest, input: &[u8], judgement: &Judgement) -> Option<String> {
    let (prepared, source) = (tested.prepared, &tested.solution.path);
    if prepared.session.options.sanitize {
        return sanitizer_finding(&judgement.run.stderr, source);
    }
    prepared.session.progress(&tested.short_name(), 1.0, "running the checked build");
    let mut checked = tested.checked_build().ok()??.executable;
    if judgement.broke_a_limit() {
        checked = checked.shortened(CPU_FOR_AN_ENDLESS_LOOP);
    }
    let again = prepared
        .jury
        .run(prepared.session.workers.first(), &checked, Case { input, answer: None }, Startup::Cold)
        .ok()?;
    // Checked frames are larger, so the stack can overflow where the real one held.
    let may_have_overflowed = matches!(judgement.verdict, Verdict::MemoryLimit | Verdict::RunTimeError);
    sanitizer_finding(&again.run.stderr, source)
        .filter(|finding| may_have_overflowed || !finding.ends_with(STACK_OVERFLOW))
}
