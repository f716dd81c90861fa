//! The input language: parse, check and evaluate.

mod alphabet;
mod check;
mod column;
mod cursor;
mod domain;
mod error;
mod eval;
mod expr;
mod interval;
pub mod limits;
mod number;
mod parse;
mod pattern;
mod rule;
mod shape;
mod slot;
#[cfg(test)]
mod tests;
mod tree;
pub mod walk;

use std::sync::Arc;

pub use alphabet::Alphabet;
pub use column::{Column, Scalar, Texts};
pub use cursor::{Cursor, Tokens};
pub use domain::{FieldFlaw, Members, TextFlaw};
pub use error::{Source, Span, SpecError, printable};
pub use eval::{Cause, Env, EvalError, Extent, stop_evaluating_when};
pub use expr::{Arity, Binary, Comparison, Expr, Node, Reduce, Unary};
pub use interval::Interval;
pub use number::{gcd, is_prime, show_number, sort_numbers, write_number};
pub use parse::RESERVED;
pub use pattern::{Pattern, Piece, TooAmbiguous};
pub use rule::{BRACKETS, NumberRule, StringRule};
pub use shape::{Clash, Components, Flaw, Pair, ShapeCheck, WIDEST_COORDINATE, first_clash, turn};
pub use slot::{Kind, Role, Slot, SlotInfo};
pub use tree::*;

/// A checked description of a problem's input. Cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Spec(Arc<Checked>);

#[derive(Debug)]
struct Checked {
    /// The description, then each `where`.
    sources: Vec<Source>,
    body: Vec<Statement>,
    slots: Vec<SlotInfo>,
    /// The deepest nesting of `repeat`s.
    depth: usize,
    /// How many expressions have their result remembered.
    memos: usize,
}

impl Spec {
    pub fn parse(source: Source) -> Result<Self, SpecError> {
        check::check(vec![source]).map(|checked| Self(Arc::new(checked)))
    }

    /// Adds a `where`. The slots stay the same, so an input of one is an input of the other.
    pub fn narrowed(&self, condition: Source) -> Result<Self, SpecError> {
        let sources = self.0.sources.iter().cloned().chain([condition]).collect();
        check::check(sources).map(|checked| Self(Arc::new(checked)))
    }

    /// The description as written.
    pub fn text(&self) -> &str {
        &self.0.sources[0].text
    }

    /// Each `where` as written.
    pub fn conditions(&self) -> Vec<&str> {
        self.0.sources[1..].iter().map(|source| source.text.as_str()).collect()
    }

    /// The statements, with a `require` at the end for each `where`.
    pub fn body(&self) -> &[Statement] {
        &self.0.body
    }

    pub fn slots(&self) -> &[SlotInfo] {
        &self.0.slots
    }

    pub fn slot(&self, slot: Slot) -> &SlotInfo {
        &self.0.slots[slot.0]
    }

    /// Each slot that has this role, in the order written.
    pub fn slots_with(&self, role: Role) -> impl Iterator<Item = Slot> {
        (0..self.slots().len()).map(Slot).filter(move |&slot| self.slot(slot).role == role)
    }

    /// A part of the description or of a `where`, as written.
    pub fn excerpt(&self, span: Span) -> &str {
        &self.0.sources[span.source].text[span.start..span.end]
    }

    /// An error that points at `span`, with `advice` beside the mark.
    pub fn error_at(&self, span: Span, message: &str, advice: &str) -> SpecError {
        SpecError::new(&self.0.sources[span.source], span, message, advice)
    }
}
