//! Makes sure that a failure is real and is the solution's own, before it becomes a counterexample.

use super::counterexample::{Failure, diagnose, evidence};
use super::error::SetupError;
use super::events::Event;
use super::minimize::{Shrunk, minimize};
use super::results::Counterexample;
use super::solution_under_test::SolutionUnderTest;
use crate::exec;
use crate::input;
use crate::judge::{Answer, AnswerFault, Case, Distrust, Startup};
use crate::problem::Verdict;

pub enum Confirmation {
    Fails(Box<Failure>),
    Passes,
    NoAnswer(AnswerFault),
}

pub enum Blame {
    Solution(Box<Counterexample>),
    Reference(AnswerFault),
}

/// How much work a counterexample is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Shrunk, and explained by further runs.
    Shrink,
    Explain,
    /// As it is, for a user who waits.
    Show,
}

/// Repeats both programs' runs cold. Call it while nothing else runs.
pub fn confirm(
    tested: &SolutionUnderTest,
    Failure { input, mut answer, mut judgement }: Failure,
) -> Result<Confirmation, SetupError> {
    let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
    if let (Some(warm), Some(reference), Verdict::WrongAnswer) = (&answer, &jury.reference, judgement.verdict)
    {
        let Answer::Given(cold) = jury.answer(worker, &input, Startup::Cold)? else {
            return Ok(Confirmation::Passes);
        };
        if cold != *warm {
            let case = Case { input: &input, answer: Some(&cold) };
            let again = jury.judge(worker, reference, case, Startup::Cold)?;
            let was_cold = reference.distrusted().is_some();
            reference.distrust(if again.run.stdout == *cold {
                Distrust::DiffersWarm
            } else {
                Distrust::NonDeterministic
            });
            if !again.passed() || (was_cold && jury.checker.program().is_none()) {
                return Ok(Confirmation::NoAnswer(AnswerFault::NonDeterministic));
            }
            judgement = jury.judge(worker, tested.executable(), case, Startup::Cold)?;
            answer = Some(cold);
        }
    }
    if !judgement.passed() {
        judgement = jury.confirm(
            worker,
            tested.executable(),
            Case { input: &input, answer: answer.as_deref() },
            judgement,
        )?;
    }
    Ok(if judgement.passed() {
        Confirmation::Passes
    } else {
        Confirmation::Fails(Box::new(Failure { input, answer, judgement }))
    })
}

/// Shrinks a confirmed failure, and vets the reference on the result.
pub fn blame(tested: &SolutionUnderTest, failure: &Failure, effort: Effort) -> Result<Blame, SetupError> {
    let (prepared, was_vetting) = (tested.prepared, tested.prepared.jury.vetting.has_checked_reference());
    let shrinks = effort == Effort::Shrink && !exec::interrupted();
    let shrunk = if shrinks { minimize(tested, failure)? } else { Shrunk::default() };
    let smallest = shrunk.failure.as_ref().unwrap_or(failure);
    let mut found = shrunk.annotate(tested, failure, evidence(tested, smallest));
    found.again = found.input_file.as_deref().map(|file| tested.replay_command(file)).unwrap_or_default();
    let is_disputed = smallest.judgement.verdict == Verdict::WrongAnswer
        && smallest.answer.is_some()
        && !tested.is_reference();
    prepared.session.events.emit(Event::Provisional(&tested.executable().name, &found));
    let vetted = (|| {
        prepared.session.progress(&tested.short_name(), 1.0, "making the checked builds");
        let own = (effort != Effort::Show).then_some(tested.solution);
        prepared.make_checked_builds(
            &prepared.problem.reference.iter().filter(|_| is_disputed).chain(own).collect::<Vec<_>>(),
        )?;
        if is_disputed { fault_in_answer(tested, smallest) } else { Ok(None) }
    })();
    match vetted {
        Ok(None) => {}
        // Shrinking may have wandered from a real failure to an input that the reference gets wrong.
        Ok(Some(_)) if shrunk.failure.is_some() && fault_in_answer(tested, failure)?.is_none() => {
            return blame(
                tested,
                failure,
                if was_vetting || !prepared.jury.vetting.has_checked_reference() {
                    Effort::Explain
                } else {
                    effort
                },
            );
        }
        Ok(Some(fault)) => {
            prepared.session.events.emit(Event::Withdrawn);
            return Ok(Blame::Reference(fault));
        }
        Err(SetupError::Interrupted) => {
            found.notes.extend(is_disputed.then(|| "the reference was not checked on this input".to_owned()))
        }
        Err(error) => return Err(error),
    }
    if effort != Effort::Show {
        diagnose(tested, smallest, &mut found);
    }
    if smallest.answer.is_none() && prepared.jury.reference.is_some() && !tested.is_reference() {
        found.notes.push("the reference gave no answer for this input".to_owned());
    }
    Ok(Blame::Solution(Box::new(found)))
}

/// Tries the solution on an input from elsewhere, if that is valid for it. Call it while nothing else runs.
pub fn replay(
    tested: &SolutionUnderTest,
    input: &[u8],
    effort: Effort,
) -> Result<Option<Counterexample>, SetupError> {
    let (jury, worker) = (&tested.prepared.jury, tested.prepared.session.workers.first());
    let is_outside =
        |spec: &Option<_>| spec.as_ref().is_some_and(|spec| input::validate(spec, input).is_err());
    if tested.is_reference() || is_outside(&tested.spec) || tested.objection(worker, input)?.is_some() {
        return Ok(None);
    }
    let answer = if is_outside(&tested.search_spec()?) {
        None
    } else {
        jury.answer(worker, input, Startup::Warm)?.given()
    };
    let judgement =
        jury.judge(worker, tested.executable(), Case { input, answer: answer.as_deref() }, Startup::Cold)?;
    if judgement.passed() {
        return Ok(None);
    }
    let Confirmation::Fails(failure) = confirm(tested, Failure { input: input.to_vec(), answer, judgement })?
    else {
        return Ok(None);
    };
    // Shrinking a time-out takes many time limits, and the input was worth reporting as it is.
    let effort = if effort == Effort::Shrink && failure.judgement.verdict == Verdict::TimeLimit {
        Effort::Explain
    } else {
        effort
    };
    Ok(if let Blame::Solution(found) = blame(tested, &failure, effort)? { Some(*found) } else { None })
}

fn fault_in_answer(tested: &SolutionUnderTest, failure: &Failure) -> Result<Option<AnswerFault>, SetupError> {
    Ok(tested.prepared.jury.fault_in_answer(
        tested.prepared.session.workers.first(),
        failure.case(),
        &failure.judgement,
    )?)
}
