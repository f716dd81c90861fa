//! Writes a fitted outline as a description.

mod line;
mod role;

use std::collections::BTreeSet;

use role::Roles;

use super::column::{TokenColumn, are_forests, vertices};
use super::domain::{self, quoted, round_above};
use super::fit::Fit;
use super::names::Names;
use super::outline::{DraftCount, Step, close_of, rows_of};

const HEADING: &str = "# Drafted from the samples. Every limit is a guess: put in those of the statement.\n";

/// Whether a description still says that its limits are guesses.
pub fn is_drafted(description: &str) -> bool {
    description.contains(HEADING.trim_end())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Guesses {
    /// Also guess trees, orders and limits by other values.
    Structure,
    LimitsOnly,
}

pub fn write(fit: &Fit, guesses: Guesses) -> String {
    let roles = Roles::new(fit);
    let mut renderer = Renderer {
        fit,
        guesses,
        roles,
        names: Names::default(),
        text: HEADING.to_owned(),
        blocks: Vec::new(),
    };
    for (at, &step) in fit.steps.iter().enumerate() {
        match step {
            Step::Line { singles, array } => renderer.line(at, singles, array),
            Step::Kinds => renderer.kinds(at),
            Step::Prose => {
                let lines = fit.places[at].iter().map(|place| fit.samples.lines[place.line].text);
                let name = renderer.names.fresh("line text");
                renderer.put(&format!("{name}: {}", domain::prose(lines)));
            }
            Step::Open(count) => renderer.open(at, count),
            Step::Close => renderer.close(),
        }
    }
    renderer.text
}

struct Renderer<'f> {
    fit: &'f Fit<'f>,
    guesses: Guesses,
    roles: Roles,
    names: Names,
    text: String,
    blocks: Vec<Block>,
}

/// A `repeat` that is being written.
#[derive(Default)]
struct Block {
    index: String,
    /// The lines that follow its `}`.
    after: Vec<String>,
}

impl Renderer<'_> {
    fn put(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.blocks.len()));
    }

    fn open(&mut self, at: usize, count: DraftCount) {
        let fit = self.fit;
        let mut block = Block::default();
        let most = fit.places[at + 1].iter().map(|place| place.round).max().unwrap_or(1);
        let least = usize::from(
            fit.places[at]
                .iter()
                .all(|place| place.line + usize::from(count == DraftCount::Terminated) < place.end),
        );
        let mut rounds =
            self.names.count(count).unwrap_or_else(|| format!("{least}..{}", round_above(most as i128)));
        let body = &fit.steps[at + 1..close_of(fit.steps, at).unwrap_or(at + 1)];
        if body.iter().any(|step| step.count() == Some(DraftCount::Round)) {
            block.index = self.names.fresh("i j");
            rounds = format!("{} in 1..{rounds}", block.index);
        }
        let edges = vertices(fit, at + 1).filter(|_| self.guesses == Guesses::Structure);
        let (shape, remark) = match (edges, count) {
            (Some(edges), DraftCount::Stated { plus: -1, .. }) if are_forests(fit, at + 1, edges) => {
                (" as tree", "")
            }
            (Some(_), _) => {
                (" as graph", "  # or digraph, dag; put simple or connected before it if the statement does")
            }
            (_, DraftCount::Constant(_)) => ("", "  # as many as in each sample"),
            (_, DraftCount::Unstated) => ("", "  # to the end of the input"),
            _ => ("", ""),
        };
        self.put(&format!("repeat {rounds}{shape} {{{remark}"));
        if let (DraftCount::Terminated, Some(last)) = (count, fit.samples.lines.last()) {
            let literal = |token: &super::sample::Token| {
                token.integer().map_or_else(|| quoted(token.text), |number| number.to_string())
            };
            block.after.push(last.tokens.iter().map(literal).collect::<Vec<_>>().join(", "));
        }
        self.blocks.push(block);
    }

    fn close(&mut self) {
        let block = self.blocks.pop().unwrap_or_default();
        self.put("}");
        block.after.iter().for_each(|line| self.put(line));
    }

    /// A character that each grid has once, such as the start of a maze.
    fn require_unique_marks(&mut self, at: usize, name: &str, column: &TokenColumn) {
        if self.guesses == Guesses::LimitsOnly || rows_of(self.fit.steps, at).is_none() {
            return;
        }
        let grids = column.cells.chunk_by(|_, (_, place)| place.round > 1);
        let grids: Vec<String> =
            grids.map(|rows| rows.iter().map(|(row, _)| row[0].text).collect()).collect();
        let seen: BTreeSet<char> = grids.iter().flat_map(|grid| grid.chars()).collect();
        let is_map = seen.len() <= 6 && (seen.iter().any(char::is_ascii_punctuation) || grids.len() > 2);
        let is_unique = |mark: &&char| {
            is_map && mark.is_ascii_uppercase() && grids.iter().all(|grid| grid.matches(**mark).count() == 1)
        };
        if let Some(block) = self.blocks.last_mut() {
            block.after.extend(
                seen.iter().filter(is_unique).map(|mark| format!("require count({name}, \"{mark}\") == 1")),
            );
        }
    }
}
