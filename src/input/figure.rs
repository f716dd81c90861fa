//! The tree, graph or grid in an input, for drawing.
use super::Input;
use crate::spec::Spec;
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figure {
    Graph { directed: bool, tree: bool, vertices: Vec<String>, edges: Vec<FigureEdge> },
    Grid { rows: Vec<Vec<String>> },
}
/// The ends are places in `vertices`. The label is the rest of the edge's values.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct FigureEdge {
    pub from: usize,
    pub to: usize,
    pub label: String,
}
pub fn figure(_: &Spec, _: &Input) -> Option<Figure> {
    None
}
