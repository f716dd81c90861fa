//! A copy of a source with one small change.

use std::ops::Range;

use serde::Serialize;

use super::code::{Code, line_around};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MutantKind {
    NarrowerType,
    /// A large constant made much smaller.
    Constant,
    Comparison,
    OffByOne,
    /// A special case, a statement or a remainder left out.
    Omission,
    Operator,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub kind: MutantKind,
    /// Bytes and what replaces them, in order. There is at least one.
    pub edits: Vec<(Range<usize>, String)>,
}

/// A mutant as reports show it.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub kind: MutantKind,
    /// From 1. It is the first, if several change.
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl MutantKind {
    /// Whether it may show only on a large input.
    pub fn depends_on_size(self) -> bool {
        matches!(self, Self::NarrowerType | Self::Constant)
    }
}

impl Mutant {
    /// From the first byte that changes to the last.
    pub fn extent(&self) -> Range<usize> {
        self.edits[0].0.start..self.edits[self.edits.len() - 1].0.end
    }

    /// That `part` of `source`, with the edits that lie within it.
    pub fn applied(&self, source: &str, part: Range<usize>) -> String {
        let (mut text, mut at) = (String::new(), part.start);
        for (span, new) in
            self.edits.iter().filter(|(span, _)| part.start <= span.start && span.end <= part.end)
        {
            text.extend([&source[at..span.start], new]);
            at = span.end;
        }
        text + &source[at..part.end]
    }

    pub fn change(&self, source: &str) -> Change {
        let first = &self.edits[0].0;
        let last = first.end - usize::from(source[first.clone()].ends_with('\n'));
        let lines = line_around(source, first.start).start..line_around(source, last).end.max(first.end);
        let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        Change {
            kind: self.kind,
            line: source[..first.start].matches('\n').count() + 1,
            before: on_one_line(&source[lines.clone()]),
            after: on_one_line(&self.applied(source, lines)),
        }
    }
}

pub fn replacing(code: &Code, kind: MutantKind, tokens: Range<usize>, text: &str) -> Mutant {
    Mutant { kind, edits: vec![(code.span(tokens), text.to_owned())] }
}
