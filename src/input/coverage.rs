//! Which limits of a description a set of inputs has reached.
use super::Input;
use crate::spec::Spec;
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct LimitReach {
    pub name: String,
    pub least: String,
    pub greatest: String,
    pub seen_least: Option<String>,
    pub seen_greatest: Option<String>,
    pub reached_least: bool,
    pub reached_greatest: bool,
}
#[derive(Clone)]
pub struct Coverage;
impl Coverage {
    pub fn new(_: &Spec) -> Self {
        Self
    }
    pub fn record(&mut self, _: &Spec, _: &Input) {}
    pub fn merge(&mut self, _: &Self) {}
    pub fn limits(&self, _: &Spec) -> Vec<LimitReach> {
        vec![]
    }
}
