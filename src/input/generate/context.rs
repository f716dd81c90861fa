//! What is known of a description before any input is made.

use super::features::Features;
use super::source_constants::SourceConstants;
use crate::input::analysis::Analysis;
use crate::spec::Spec;

pub struct Context {
    pub spec: Spec,
    pub constants: SourceConstants,
    pub analysis: Analysis,
    /// For each of the features' sides, the analysis of the inputs in which it holds, once that is needed.
    pub by_side: Vec<std::sync::OnceLock<Option<Analysis>>>,
    pub features: Features,
    pub input_limit: u64,
    /// The greatest scale whose text is sure to be within the input limit.
    pub affordable_scale: u64,
}
