//! Writes a fitted outline as a description.

mod line;
mod role;

use std::collections::BTreeSet;

use role::Roles;

use super::column::{Column, are_forests, vertices};
use super::domain::{self, quoted, round_above};
use super::fit::Fit;
use super::names::Names;
use super::outline::{Count, Step, close_of, rows_of};

const HEADING: &str = "# Drafted from the samples. Every limit is a guess: put in those of the statement.\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Daring {
    /// Also guess trees, orders and limits by other values.
    Structure,
    LimitsOnly,
}

pub fn write(fit: &Fit, daring: Daring) -> String {
    let roles = Roles::new(fit);
    let mut page =
        Page { fit, daring, roles, names: Names::default(), text: HEADING.to_owned(), blocks: Vec::new() };
    for (at, &step) in fit.steps.iter().enumerate() {
        match step {
            Step::Line { singles, array } => page.line(at, singles, array),
            Step::Kinds => page.kinds(at),
            Step::Prose => {
                let lines = fit.places[at].iter().map(|place| fit.samples.lines[place.line].text);
                let name = page.names.fresh("line text");
                page.put(&format!("{name}: {}", domain::prose(lines)));
            }
            Step::Open(count) => page.open(at, count),
            Step::Close => page.close(),
        }
    }
    page.text
}

struct Page<'f> {
    fit: &'f Fit<'f>,
    daring: Daring,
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

impl Page<'_> {
    fn put(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.blocks.len()));
    }

    fn open(&mut self, at: usize, count: Count) {
        let fit = self.fit;
        let mut block = Block::default();
        let most = fit.places[at + 1].iter().map(|place| place.round).max().unwrap_or(1);
        let least = usize::from(
            fit.places[at]
                .iter()
                .all(|place| place.line + usize::from(count == Count::Terminated) < place.end),
        );
        let mut rounds =
            self.names.count(count).unwrap_or_else(|| format!("{least}..{}", round_above(most as i128)));
        let body = &fit.steps[at + 1..close_of(fit.steps, at).unwrap_or(at + 1)];
        if body.iter().any(|step| step.count() == Some(Count::Round)) {
            block.index = self.names.fresh("i j");
            rounds = format!("{} in 1..{rounds}", block.index);
        }
        let edges = vertices(fit, at + 1).filter(|_| self.daring == Daring::Structure);
        let (shape, remark) = match (edges, count) {
            (Some(edges), Count::Stated { plus: -1, .. }) if are_forests(fit, at + 1, edges) => {
                (" as tree", "")
            }
            (Some(_), _) => {
                (" as graph", "  # or digraph, dag; put simple or connected before it if the statement does")
            }
            (_, Count::Constant(_)) => ("", "  # as many as in each sample"),
            (_, Count::Unstated) => ("", "  # to the end of the input"),
            _ => ("", ""),
        };
        self.put(&format!("repeat {rounds}{shape} {{{remark}"));
        if let (Count::Terminated, Some(last)) = (count, fit.samples.lines.last()) {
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
    fn require_landmarks(&mut self, at: usize, name: &str, column: &Column) {
        if self.daring == Daring::LimitsOnly || rows_of(self.fit.steps, at).is_none() {
            return;
        }
        let grids = column.cells.chunk_by(|_, (_, place)| place.round > 1);
        let grids: Vec<String> =
            grids.map(|rows| rows.iter().map(|(row, _)| row[0].text).collect()).collect();
        let seen: BTreeSet<char> = grids.iter().flat_map(|grid| grid.chars()).collect();
        let is_map = seen.len() <= 6 && (seen.iter().any(char::is_ascii_punctuation) || grids.len() > 2);
        let is_landmark = |mark: &&char| {
            is_map && mark.is_ascii_uppercase() && grids.iter().all(|grid| grid.matches(**mark).count() == 1)
        };
        if let Some(block) = self.blocks.last_mut() {
            block.after.extend(
                seen.iter().filter(is_landmark).map(|mark| format!("require count({name}, \"{mark}\") == 1")),
            );
        }
    }
}
