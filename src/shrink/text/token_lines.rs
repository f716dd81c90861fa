//! A text as lines of tokens, and the numbers in it that seem to count something.

use std::ops::Range;

/// Counts are looked for among this many tokens at the start of a line, on this many lines before a list.
const LEADING_TOKENS: usize = 4;
const NEARBY_LINES: usize = 4;

/// Bytes to replace, and what takes their place.
pub type Splice = (Range<usize>, Vec<u8>);

pub struct TokenLines<'t> {
    pub text: &'t [u8],
    pub lines: Vec<Line>,
}

pub struct Line {
    /// With its line break.
    pub bytes: Range<usize>,
    pub tokens: Vec<Range<usize>>,
    /// The lines around it that have as many tokens.
    pub run: Range<usize>,
}

/// A positive number that comes before a list.
#[derive(Clone)]
pub struct CountToken {
    pub line: usize,
    pub token: Range<usize>,
    pub value: usize,
}

impl CountToken {
    /// As `n` counts `n` elements, or the `n - 1` edges of a tree.
    pub fn fits(&self, len: usize) -> bool {
        len > 0 && (self.value == len || self.value == len + 1)
    }

    pub fn lowered(&self, by: usize) -> Option<Splice> {
        Some((self.token.clone(), self.value.checked_sub(by)?.to_string().into_bytes()))
    }
}

impl<'t> TokenLines<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        let (mut lines, mut start) = (Vec::new(), 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let mut next = start;
            let tokens = line.split(u8::is_ascii_whitespace).filter_map(|word| {
                next += word.len() + 1;
                (!word.is_empty()).then(|| next - 1 - word.len()..next - 1)
            });
            lines.push(Line { bytes: start..start + line.len(), tokens: tokens.collect(), run: 0..0 });
            start += line.len();
        }
        let mut first = 0;
        for run in lines.chunk_by_mut(|one, other| one.tokens.len() == other.tokens.len()) {
            let lines = first..first + run.len();
            first = lines.end;
            run.iter_mut().for_each(|line| line.run = lines.clone());
        }
        Self { text, lines }
    }

    pub fn widths(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().map(|line| line.tokens.len())
    }

    /// Whether they differ in nothing but the spaces within lines.
    pub fn has_same_words(&self, other: &TokenLines) -> bool {
        self.widths().eq(other.widths()) && self.words().eq(other.words())
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Range<usize>> {
        self.lines.iter().flat_map(|line| &line.tokens)
    }

    pub fn word(&self, token: &Range<usize>) -> &'t [u8] {
        &self.text[token.clone()]
    }

    pub fn number(&self, token: &Range<usize>) -> Option<i128> {
        let word = str::from_utf8(self.word(token)).ok()?;
        word.parse().ok().filter(|number: &i128| number.to_string() == word)
    }

    /// What a line is a list of: the characters of a lone word, or else its tokens.
    pub fn pieces(&self, line: usize) -> Vec<Range<usize>> {
        match &self.lines[line].tokens[..] {
            [word] if self.is_spelled(word) => word.clone().map(|at| at..at + 1).collect(),
            tokens => tokens.to_vec(),
        }
    }

    /// Those of the first line and of the few before `line`, the nearest first.
    pub fn counts_before(&self, line: usize) -> Vec<CountToken> {
        let run = self.lines[line].run.start;
        let near = (run.saturating_sub(NEARBY_LINES)..line.min(run + 2)).rev();
        let lines = near.chain((run > NEARBY_LINES).then_some(0));
        lines.flat_map(|line| self.counts_on(line)).collect()
    }

    /// The count at the start of a line such as `3 7 8 9`.
    pub fn own_count(&self, line: usize) -> Option<CountToken> {
        let tokens = &self.lines[line].tokens;
        self.counts_on(line)
            .next()
            .filter(|count| count.token == tokens[0] && count.value + 1 == tokens.len())
    }

    /// Whether it is the number of lines in the run of `line`, or of all that follow it.
    pub fn counts_lines(&self, count: &CountToken, line: usize) -> bool {
        let (run, first) = (&self.lines[line].run, count.line + 1);
        count.fits(run.end - run.start.max(first)) || count.value == self.lines.len() - first
    }

    /// The numbers that are the length of a list.
    pub fn evident_counts(&self) -> impl Iterator<Item = CountToken> {
        // Within a run, the same few counts would come again and again.
        let lines = (0..self.lines.len()).filter(|&line| line < self.lines[line].run.start + 3);
        lines.flat_map(move |line| {
            let len = self.pieces(line).len();
            let fits = move |count: &CountToken| count.fits(len) || self.counts_lines(count, line);
            self.counts_before(line).into_iter().filter(fits).chain(self.own_count(line))
        })
    }

    /// Whether a number of the first line is the length of a list.
    pub fn has_counts(&self) -> bool {
        self.evident_counts().any(|count| count.line == 0 && count.value > 3)
    }

    /// The splices do not overlap.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Vec<u8> {
        splices.sort_by_key(|(bytes, _)| bytes.start);
        let (mut text, mut next) = (Vec::with_capacity(self.text.len()), 0);
        for (bytes, replacement) in splices {
            text.extend_from_slice(&self.text[next..bytes.start]);
            text.extend(replacement);
            next = bytes.end;
        }
        text.extend_from_slice(&self.text[next..]);
        text
    }

    fn words(&self) -> impl Iterator<Item = &'t [u8]> {
        self.tokens().map(|token| self.word(token))
    }

    /// Whether it is a string, and not a number that a machine word holds.
    fn is_spelled(&self, token: &Range<usize>) -> bool {
        let word = self.word(token);
        word.is_ascii() && self.number(token).is_none_or(|_| word.len() > 20)
    }

    fn counts_on(&self, line: usize) -> impl Iterator<Item = CountToken> {
        self.lines[line].tokens.iter().take(LEADING_TOKENS).filter_map(move |token| {
            let value = usize::try_from(self.number(token)?).ok().filter(|&value| value > 0)?;
            Some(CountToken { line, token: token.clone(), value })
        })
    }
}
