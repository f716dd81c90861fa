//! Makes valid inputs, from the description and from generator programs.

use std::sync::{Arc, OnceLock};

use crate::exec::Worker;
use crate::input::generate::{Generator, Plan};
use crate::input::{self, Input};
use crate::judge::digest;
use crate::problem::clean_case;
use crate::spec::Spec;
use crate::workflow::SetupError;
use crate::workflow::prepared_problem::PreparedProblem;
use crate::workflow::solution_under_test::SolutionUnderTest;

/// Seeds for programs stay within what `atoi` reads.
const SEED_RANGE: u64 = 1_000_000_000;

#[derive(Clone)]
pub enum Order {
    Plan(Plan),
    /// For the generator programs, which take turns.
    Seed(u64),
}

#[derive(Clone)]
pub struct Made {
    pub text: Arc<[u8]>,
    /// `None` without a description.
    pub values: Option<Arc<Input>>,
    pub plan: Option<Plan>,
    pub purpose: String,
}

pub struct Supply<'a> {
    pub prepared: &'a PreparedProblem<'a>,
    pub spec: Option<Spec>,
    /// `None` where a description is lacking or is only an outline.
    pub generator: Option<Arc<Generator>>,
    first_refusal: OnceLock<String>,
}

impl<'a> Supply<'a> {
    /// It knows the constants in the source of `trial`, and keeps within `spec`.
    pub fn new(tested: &SolutionUnderTest<'a>, spec: Option<Spec>) -> Result<Self, SetupError> {
        let prepared = tested.prepared;
        let described = spec.clone().filter(|_| prepared.knows_validity());
        let generator = described.map(|spec| tested.generator(spec).map(Arc::new)).transpose()?;
        Ok(Self { prepared, spec, generator, first_refusal: OnceLock::new() })
    }

    /// A seed of its own for each use, drawn from the run's.
    pub fn seed(&self, purpose: &str, number: usize) -> u64 {
        digest(format!("{} {purpose} {number}", self.prepared.session.options.seed).as_bytes()) as u64
    }

    /// Endless if there are generator programs, and otherwise empty.
    pub fn program_orders(&self) -> impl Iterator<Item = Order> + use<> {
        let (first, has_programs) =
            (self.seed("programs", 0) % SEED_RANGE, !self.prepared.generators.is_empty());
        (first..).take_while(move |_| has_programs).map(Order::Seed)
    }

    /// `None` if this order gives no valid input.
    pub fn make(&self, worker: Worker, order: &Order) -> Result<Option<Made>, SetupError> {
        let made = match (order, &self.generator) {
            (Order::Plan(plan), Some(generator)) => {
                generator.realize(plan).map_err(|error| error.to_string()).map(|values| Made {
                    text: input::text_of(generator.spec(), &values).into(),
                    values: Some(Arc::new(values)),
                    plan: Some(plan.clone()),
                    purpose: plan.purpose(),
                })
            }
            (Order::Plan(_), None) => return Ok(None),
            (Order::Seed(seed), _) => {
                let program = &self.prepared.generators[*seed as usize % self.prepared.generators.len()];
                self.read(clean_case(program.generate(worker, &[&seed.to_string()])?), format!("seed-{seed}"))
            }
        };
        let refusal = match made {
            Ok(made) => match self.prepared.jury.objection(worker, &made.text)? {
                Some(objection) => objection,
                None => return Ok(Some(made)),
            },
            Err(refusal) => refusal,
        };
        let _ = self.first_refusal.set(refusal);
        Ok(None)
    }

    /// An input from elsewhere in the strict format, or how it breaks the description.
    pub fn read(&self, mut text: Vec<u8>, purpose: String) -> Result<Made, String> {
        let values = self.spec.as_ref().map(|spec| input::read(spec, &text)).transpose();
        let values = values.map_err(|error| error.to_string())?;
        match self.spec.as_ref().zip(values.as_ref()) {
            Some((spec, values)) => text = input::text_of(spec, values),
            None if text.last().is_some_and(|&last| last != b'\n') => text.push(b'\n'),
            None => {}
        }
        Ok(Made { text: text.into(), values: values.map(Arc::new), plan: None, purpose })
    }

    /// The error for when no order has given a valid input.
    pub fn failure(&self) -> SetupError {
        match self.first_refusal.get() {
            Some(refusal) => SetupError::Description(format!("no valid input could be generated: {refusal}")),
            None => SetupError::Usage(
                "there is no way to generate inputs: give --input, --input-file or --gen, or set `input` in harness.toml"
                    .to_owned(),
            ),
        }
    }
}
