//! Generates and mutates inputs, and chooses which to try next.
use crate::{input::Input, spec::Spec};
use std::sync::Arc;
#[derive(Default)]
pub struct Hints;
impl Hints {
    pub fn from_sources(_: &[&str]) -> Self {
        Self
    }
}
#[derive(Debug, thiserror::Error)]
#[error("x")]
pub struct GenerateError;
pub struct Generator(Spec);
impl Generator {
    pub fn new(spec: Spec, _: Hints, _input_limit: u64) -> Result<Self, GenerateError> {
        Ok(Self(spec))
    }
    pub fn spec(&self) -> &Spec {
        &self.0
    }
    /// The same plan always gives the same valid input. An error is about this plan alone; others may do.
    pub fn realize(&self, _: &Plan) -> Result<Input, GenerateError> {
        Err(GenerateError)
    }
    /// Endless, and spread evenly over the sizes.
    pub fn samples(&self, _seed: u64) -> impl Iterator<Item = Plan> {
        std::iter::empty()
    }
    /// Endless, each of a few tokens.
    pub fn tiny(&self, _seed: u64) -> impl Iterator<Item = Plan> {
        std::iter::empty()
    }
    /// Endless, each at full size.
    pub fn full_size(&self, _seed: u64) -> impl Iterator<Item = Plan> {
        std::iter::empty()
    }
    /// A few dozen: the ends of the limits, and every structure that applies at full size.
    pub fn landmarks(&self, _seed: u64) -> Vec<Plan> {
        vec![]
    }
    /// A plan near `plan`, which gave `input`: one choice of its recipe changed, or the input mutated.
    pub fn neighbour(&self, plan: &Plan, _input: &Arc<Input>, _seed: u64) -> Plan {
        plan.clone()
    }
    /// The same recipe with about this many tokens, as far as the limits allow.
    pub fn resized(&self, plan: &Plan, _tokens: u64) -> Plan {
        plan.clone()
    }
}
#[derive(Clone)]
pub struct Plan;
impl Plan {
    /// About how many tokens (or characters of strings) it has.
    pub fn size(&self) -> u64 {
        0
    }
    pub fn within_ceiling(&self) -> bool {
        true
    }
    /// A few words fit for a file's name, such as `max-path` or `small-all-equal`.
    pub fn purpose(&self) -> String {
        String::new()
    }
}
pub struct Observation<'a> {
    pub answer: Option<&'a [u8]>,
}
/// Rounds of plans with feedback from the answers.
pub struct Explorer;
impl Explorer {
    pub fn new(_: Arc<Generator>, _seed: u64) -> Self {
        Self
    }
    pub fn next_round(&mut self) -> Vec<Plan> {
        vec![]
    }
    pub fn observe(&mut self, _: &Plan, _: &Arc<Input>, _: Observation) {}
    pub fn too_large(&mut self, _: &Plan, _: &Input) {}
    pub fn ceiling(&self) -> Option<String> {
        None
    }
}
