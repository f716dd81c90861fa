//! Makes valid inputs, from a description or from generator programs.

use std::sync::{Arc, OnceLock};

use super::error::SetupError;
use crate::exec::{self, Worker};
use crate::input::generate::{Generator, Plan, SourceConstants};
use crate::input::{self, Input};
use crate::judge::{BuiltTool, digest, objection};
use crate::problem::{Problem, clean_case};
use crate::spec::Spec;

/// Seeds for programs stay within what `atoi` reads.
const SEED_RANGE: u64 = 1_000_000_000;
/// A 32-bit number and a space. Room that is not used costs less than growing would.
const USUAL_TOKEN_BYTES: usize = 11;
pub const PRINTED_NOTHING: &str =
    "printed nothing; a generator writes its input to standard output, not to a file";

type TextAndValues = (Vec<u8>, Option<Input>);

/// An input that is yet to be made.
#[derive(Clone)]
pub enum InputRequest {
    Plan(Plan),
    Text(Arc<[u8]>),
    /// For the generator programs, which take turns.
    Seed(u64),
}

#[derive(Clone)]
pub struct ValidInput {
    pub text: Arc<[u8]>,
    /// `None` without a description.
    pub values: Option<Arc<Input>>,
    pub request: InputRequest,
}

pub struct InputSource<'a> {
    /// The description under the conditions in force.
    pub spec: Option<Spec>,
    /// `None` where a description is lacking or is only an outline.
    pub generator: Option<Arc<Generator>>,
    pub programs: &'a [BuiltTool],
    pub validators: &'a [BuiltTool],
    pub seed: u64,
    problem: &'a Problem,
    first_rejection: OnceLock<SetupError>,
}

impl InputRequest {
    /// About how many tokens it will have.
    pub fn size(&self) -> u64 {
        match self {
            Self::Plan(plan) => plan.size(),
            Self::Text(text) => text.len() as u64 / 2,
            Self::Seed(_) => 1,
        }
    }

    pub fn plan(&self) -> Option<&Plan> {
        if let Self::Plan(plan) = self { Some(plan) } else { None }
    }

    /// A few words fit for a file's name.
    pub fn purpose(&self) -> String {
        match self {
            Self::Plan(plan) => plan.purpose(),
            Self::Text(_) => "counterexample".to_owned(),
            Self::Seed(seed) => format!("seed-{seed}"),
        }
    }
}

impl ValidInput {
    /// False if it is larger than a program was found to manage.
    pub fn is_below_ceiling(&self) -> bool {
        self.request.plan().zip(self.values.as_ref()).is_none_or(|(plan, values)| plan.is_answerable(values))
    }
}

impl<'a> InputSource<'a> {
    pub fn new(
        problem: &'a Problem,
        spec: Option<Spec>,
        (programs, validators): (&'a [BuiltTool], &'a [BuiltTool]),
        constants: SourceConstants,
        seed: u64,
    ) -> Result<Self, SetupError> {
        let described = spec.clone().filter(|_| programs.is_empty() || !validators.is_empty());
        let generator = described
            .map(|spec| Generator::new(spec, constants, problem.input_limit.0))
            .transpose()?
            .map(Arc::new);
        Ok(Self { spec, generator, programs, validators, seed, problem, first_rejection: OnceLock::new() })
    }

    /// A seed of its own for each use, drawn from the run's.
    pub fn seed_for(&self, purpose: &str, number: usize) -> u64 {
        digest(format!("{} {purpose} {number}", self.seed).as_bytes()) as u64
    }

    /// Endless if there are generator programs, and otherwise empty.
    pub fn seeds(&self) -> impl Iterator<Item = InputRequest> + Send + use<> {
        let (first, has_programs) = (self.seed_for("programs", 0) % SEED_RANGE, !self.programs.is_empty());
        (first..).take_while(move |_| has_programs).map(|seed| InputRequest::Seed(seed % (2 * SEED_RANGE)))
    }

    /// `None` if this request gives no valid input.
    pub fn make(&self, worker: Worker, request: &InputRequest) -> Result<Option<ValidInput>, SetupError> {
        let Some(input) = self.make_unvalidated(worker, request)? else { return Ok(None) };
        Ok(self.passes_validators(worker, &input)?.then_some(input))
    }

    /// It fits the description. Apart from [`Self::make`] so that a repeat need not be put to the validators.
    pub fn make_unvalidated(
        &self,
        worker: Worker,
        request: &InputRequest,
    ) -> Result<Option<ValidInput>, SetupError> {
        let made = match request {
            InputRequest::Plan(plan) => self.realize(plan),
            InputRequest::Text(text) => self.within_conditions(text.to_vec()),
            InputRequest::Seed(seed) => self.run_program(worker, *seed)?,
        };
        if made.is_none() {
            exec::check_interrupt()?;
        }
        Ok(made.map(|(text, values)| ValidInput {
            text: text.into(),
            values: values.map(Arc::new),
            request: request.clone(),
        }))
    }

    pub fn passes_validators(&self, worker: Worker, input: &ValidInput) -> Result<bool, SetupError> {
        let Some(reason) = objection(self.validators, worker, &input.text)? else { return Ok(true) };
        self.reject(match input.request {
            InputRequest::Seed(seed) => self.invalid_from_program(seed, &reason),
            _ => SetupError::Description(format!("the validator rejects the description's inputs: {reason}")),
        });
        Ok(false)
    }

    pub fn first_rejection(&self) -> Option<&SetupError> {
        self.first_rejection.get()
    }

    /// The error for when no request has given a valid input.
    pub fn failure(&self) -> SetupError {
        match self.first_rejection() {
            Some(rejection) => rejection.clone(),
            None if self.spec.is_none() && self.programs.is_empty() => no_way_to_generate(),
            None => SetupError::Usage("no generated input meets the conditions".to_owned()),
        }
    }

    /// Says so if the limits allow larger inputs than are made.
    pub fn size_note(&self) -> Option<String> {
        self.generator.as_ref().filter(|generator| generator.is_capped())?;
        let limit = self.problem.input_limit;
        Some(format!(
            "the limits allow inputs over {limit}, and none is made larger; limit a total, as in `require sum(n) <= 2e5`, or raise --input-limit"
        ))
    }

    fn reject(&self, error: SetupError) {
        // An evaluation that was stopped says nothing of the input.
        if exec::check_interrupt().is_ok() {
            let _ = self.first_rejection.set(error);
        }
    }

    fn realize(&self, plan: &Plan) -> Option<TextAndValues> {
        let generator = self.generator.as_ref()?;
        let values = generator.realize(plan).map_err(|error| self.reject(error.into())).ok()?;
        let mut text = Vec::with_capacity((plan.size().min(1 << 20) as usize + 4) * USUAL_TOKEN_BYTES);
        input::write(generator.spec(), &values, &mut text);
        Some((text, Some(values)))
    }

    fn within_conditions(&self, text: Vec<u8>) -> Option<TextAndValues> {
        let values = self.spec.as_ref().map(|spec| input::validate(spec, &text)).transpose().ok()?;
        Some((text, values))
    }

    fn run_program(&self, worker: Worker, seed: u64) -> Result<Option<TextAndValues>, SetupError> {
        let output = clean_case(self.program_for(seed).generate(worker, &[&seed.to_string()])?);
        if output.trim_ascii().is_empty() {
            self.reject(self.program_for(seed).error(PRINTED_NOTHING.to_owned()).into());
            return Ok(None);
        }
        let (text, flaw) = tidy_input(self.problem.spec.as_ref(), output);
        if let Some(flaw) = flaw {
            self.reject(self.invalid_from_program(seed, &flaw));
            return Ok(None);
        }
        Ok(self.within_conditions(text))
    }

    fn program_for(&self, seed: u64) -> &BuiltTool {
        &self.programs[(seed % self.programs.len() as u64) as usize]
    }

    fn invalid_from_program(&self, seed: u64, reason: &str) -> SetupError {
        self.program_for(seed).error(format!("gave an invalid input for the seed {seed}: {reason}")).into()
    }
}

pub fn no_way_to_generate() -> SetupError {
    let advice = "give --input, --input-file or --gen, or set `input` in harness.toml";
    SetupError::Usage(format!("there is no way to generate inputs: {advice}"))
}

/// An input as a judge would hold it, and how it breaks the description if it does.
pub fn tidy_input(spec: Option<&Spec>, mut text: Vec<u8>) -> (Vec<u8>, Option<String>) {
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    let Some(spec) = spec.filter(|spec| input::validate(spec, &text).is_err()) else { return (text, None) };
    match input::read(spec, &text) {
        Ok(values) => (input::text_of(spec, &values), None),
        Err(error) => (text, Some(error.to_string())),
    }
}
