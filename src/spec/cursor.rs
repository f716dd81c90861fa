//! Walks the columns of an input in the order of its text, without evaluating anything.

use std::ops::Range;

use super::{Column, Field, Line, Slot, Statement, Target};

/// The next unread value of each column. It stops short, and does not panic, where a column does.
#[derive(Debug, Clone, Default)]
pub struct Cursor {
    next: Vec<usize>,
}

/// A stretch of an input's text.
pub enum Tokens<'s> {
    Literal(&'s str),
    Values(Slot, Range<usize>),
    LineEnd,
}

impl Cursor {
    pub fn new(columns: &[Column]) -> Self {
        Self { next: vec![0; columns.len()] }
    }

    pub fn position(&self, slot: Slot) -> usize {
        self.next[slot.0]
    }

    pub fn seek(&mut self, slot: Slot, position: usize) {
        self.next[slot.0] = position;
    }

    #[inline]
    pub fn take(&mut self, columns: &[Column], slot: Slot, count: usize) -> Range<usize> {
        let start = self.next[slot.0];
        self.next[slot.0] = start.saturating_add(count).min(columns[slot.0].len());
        start..self.next[slot.0]
    }

    /// The next count or choice.
    #[inline]
    pub fn count(&mut self, columns: &[Column], slot: Slot) -> usize {
        let taken = self.take(columns, slot, 1);
        columns[slot.0].numbers()[taken].first().and_then(|&count| count.try_into().ok()).unwrap_or(0)
    }

    /// The values of the next occurrence of a name or an array.
    #[inline]
    pub fn target(&mut self, columns: &[Column], target: &Target) -> Range<usize> {
        let count = target.array.as_ref().map_or(1, |array| self.count(columns, array.slot));
        self.take(columns, target.slot, count)
    }

    pub fn walk<'s>(
        &mut self,
        columns: &[Column],
        body: &'s [Statement],
        visit: &mut impl FnMut(Tokens<'s>),
    ) {
        for statement in body {
            match statement {
                Statement::Line(line) => self.walk_line(columns, line, visit),
                Statement::Repeat(repeat) => {
                    for _ in 0..self.count(columns, repeat.count.slot) {
                        self.walk(columns, &repeat.body, visit);
                    }
                }
                Statement::OneOf(one_of) => {
                    let choice = self.count(columns, one_of.choice).min(one_of.alternatives.len() - 1);
                    self.walk(columns, &one_of.alternatives[choice].body, visit);
                }
                Statement::If(branch) => {
                    let choice = self.count(columns, branch.choice);
                    self.walk(columns, branch.branch(choice), visit);
                }
                Statement::Let(_) | Statement::Update(_) | Statement::Require(_) => {}
            }
        }
    }

    fn walk_line<'s>(&mut self, columns: &[Column], line: &'s Line, visit: &mut impl FnMut(Tokens<'s>)) {
        for field in &line.fields {
            match field {
                Field::Literal(token) => visit(Tokens::Literal(token)),
                Field::Values(values) => {
                    values
                        .targets
                        .iter()
                        .for_each(|target| visit(Tokens::Values(target.slot, self.target(columns, target))));
                }
            }
        }
        visit(Tokens::LineEnd);
    }
}
