//! The inputs that the reference did not answer, and whether their size excuses it.

use std::sync::Arc;

use crate::input;
use crate::input::generate::small_plans;
use crate::judge::{Answer, Startup};
use crate::problem::Verdict;
use crate::workflow::error::{ReferenceError, SetupError, excerpt};
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::source::{InputRequest, InputSource, ValidInput};

/// Where every input has more tokens than this, the first ones of the search try the reference just as well.
const LARGEST_SMALLEST_INPUT: u64 = 50_000;
/// No brute force is excused from an input of so few tokens, if its numbers are small too.
const FEW_TOKENS: usize = 20;
const PROBES: usize = 40;
/// A crash is looked for among so many of the smallest inputs.
const ENUMERATED: usize = 300;
/// "Nearly every input" is all but one in so many.
const NEARLY: u64 = 10;

#[derive(Default)]
pub struct ReferenceFailures {
    pub broken_limit: Option<Verdict>,
    /// With undefined behaviour, dead threads and answers that the checker rejects.
    crashes: u64,
    smallest_crash: Option<Crash>,
}

struct Crash {
    input: Arc<[u8]>,
    tokens: usize,
    how: String,
}

impl ReferenceFailures {
    pub fn has_any(&self) -> bool {
        self.crashes > 0 || self.broken_limit.is_some()
    }

    pub fn note_crash(&mut self, input: &ValidInput, tokens: usize, how: impl FnOnce() -> String) {
        self.crashes += 1;
        if self
            .smallest_crash
            .as_ref()
            .is_none_or(|known| (tokens, input.text.len()) < (known.tokens, known.input.len()))
        {
            self.smallest_crash = Some(Crash { input: Arc::clone(&input.text), tokens, how: how() });
        }
    }

    /// An error if the reference fails on nearly every input, and their size is not the cause.
    pub fn refuse_a_broken_reference(
        &self,
        prepared: &PreparedProblem,
        source: &InputSource,
        answered: u64,
    ) -> Result<(), SetupError> {
        let Some(seen) = &self.smallest_crash else { return Ok(()) };
        let is_rare = seen.tokens > FEW_TOKENS || self.crashes < (NEARLY - 1) * answered;
        let small = small_inputs(source).take(PROBES);
        if answered > 0 && is_rare {
            let answers = answers_to(prepared, source, small)?;
            let failed = answers.iter().filter(|(_, answer)| answer.text().is_none()).count() as u64;
            if failed == 0 || failed * NEARLY < (NEARLY - 2) * answers.len() as u64 {
                return Ok(());
            }
        }
        let smallest = source.generator.iter().flat_map(|generator| input::enumerate(generator.spec()));
        let mut crash = None;
        for request in smallest.take(ENUMERATED).map(|text| InputRequest::Text(text.into())) {
            if let Some((input, Answer::Failed(failure))) =
                answers_to(prepared, source, [request].into_iter())?.pop()
            {
                crash = Some((input.text, prepared.reference_summary(&failure)));
                break;
            }
        }
        let (input, how) = crash.unwrap_or_else(|| (Arc::clone(&seen.input), seen.how.clone()));
        Err(ReferenceError::FailsOnNearlyAll { name: prepared.reference_name(), input: input.to_vec(), how }
            .into())
    }

    /// `ceiling` is the sizes that the search kept to, and `rest` what was done on the other inputs.
    pub fn warnings(&self, name: &str, ceiling: Option<String>, rest: &str) -> Vec<String> {
        let slow = self.broken_limit.map(|verdict| {
            let cause = match verdict {
                Verdict::TimeLimit => "is too slow",
                Verdict::MemoryLimit => "needs too much memory",
                _ => "prints too much",
            };
            match ceiling {
                Some(ceiling) => format!("the reference {name} {cause} for large inputs, so the search kept to {ceiling} for answers{rest}"),
                None => format!("the reference {name} {cause} for some inputs, so they have no answer{rest}"),
            }
        });
        let crash = self.smallest_crash.as_ref().map(|Crash { input, tokens, how }| {
            let count = if self.crashes == 1 { "1 input".to_owned() } else { format!("{} inputs", self.crashes) };
            let smallest = match tokens {
                ..=FEW_TOKENS => format!("is\n{}", excerpt(input)),
                _ => format!("has {tokens} tokens"),
            };
            format!("the reference {name} gave no answer on {count}, so nothing was compared there: {how}\nthe smallest of them {smallest}")
        });
        slow.into_iter().chain(crash).collect()
    }
}

/// An error if the reference fails on it.
pub fn try_reference_on_smallest_input(
    prepared: &PreparedProblem,
    source: &InputSource,
) -> Result<(), SetupError> {
    let generator =
        source.generator.iter().filter(|generator| generator.least_size() <= LARGEST_SMALLEST_INPUT);
    let smallest = generator.filter_map(|generator| input::enumerate(generator.spec()).next());
    let Some((input, Answer::Failed(_))) =
        answers_to(prepared, source, smallest.map(|text| InputRequest::Text(text.into())))?.pop()
    else {
        return Ok(());
    };
    let Answer::Failed(failure) =
        prepared.jury.answer(prepared.session.workers.first(), &input.text, Startup::Cold)?
    else {
        return Ok(());
    };
    let (name, how) = (prepared.reference_name(), prepared.reference_summary(&failure));
    Err(ReferenceError::FailsOnSmallest { name, input: input.text.to_vec(), how }.into())
}

/// An error if the reference prints nothing on a range of inputs, so that its silence is no answer.
pub fn refuse_a_silent_reference(prepared: &PreparedProblem, source: &InputSource) -> Result<(), SetupError> {
    let drawn = source.generator.iter().flat_map(|generator| generator.samples(source.seed).take(PROBES));
    let requests = small_inputs(source).take(PROBES).chain(drawn.map(InputRequest::Plan));
    for request in requests {
        let answers = answers_to(prepared, source, [request].into_iter())?;
        if answers.iter().any(|(_, answer)| answer.text().is_none_or(|text| !text.trim_ascii().is_empty())) {
            return Ok(());
        }
    }
    Err(ReferenceError::Silent { who: format!("the reference {}", prepared.reference_name()) }.into())
}

/// A few values, all small, where the description can be steered.
fn small_inputs<'a>(source: &'a InputSource) -> impl Iterator<Item = InputRequest> + 'a {
    let plans = source.generator.iter().flat_map(|generator| small_plans(generator, source.seed));
    plans.map(InputRequest::Plan).chain(source.seeds())
}

/// It ends with the first input on which the reference breaks a limit, which it leaves out unless that is the first.
fn answers_to(
    prepared: &PreparedProblem,
    source: &InputSource,
    requests: impl Iterator<Item = InputRequest>,
) -> Result<Vec<(ValidInput, Answer)>, SetupError> {
    let (jury, worker, mut answers) = (&prepared.jury, prepared.session.workers.first(), Vec::new());
    for request in requests.filter(|_| jury.reference.is_some()) {
        let Some(input) = source.make(worker, &request)? else { continue };
        let answer = jury.answer(worker, &input.text, Startup::Warm)?;
        let is_last = matches!(&answer, Answer::Failed(failure) if failure.broke_a_limit());
        if !is_last || answers.is_empty() {
            answers.push((input, answer));
        }
        if is_last {
            break;
        }
    }
    Ok(answers)
}
