//! An input as text, in the strict format.

use std::ops::Range;

use super::Input;
use crate::spec::{Column, Cursor, Slot, Spec, Tokens, write_number};

/// Appends the text of `input`.
pub fn write(spec: &Spec, input: &Input, out: &mut Vec<u8>) {
    let mut writer = Writer { line_start: out.len(), out };
    Cursor::new(input.columns()).walk(input.columns(), spec.body(), &mut |tokens| match tokens {
        Tokens::Literal(token) => writer.separated().extend_from_slice(token.as_bytes()),
        Tokens::Values(slot, part) => writer.values(spec, input, slot, part),
        Tokens::LineEnd => {
            writer.out.push(b'\n');
            writer.line_start = writer.out.len();
        }
    });
}

/// The text of `input`.
pub fn text_of(spec: &Spec, input: &Input) -> Vec<u8> {
    let mut text = Vec::new();
    write(spec, input, &mut text);
    text
}

/// How many runs of characters other than white space there are.
pub fn token_count(text: &[u8]) -> usize {
    // With no branch and a count that fits a byte, the compiler takes many bytes at once.
    const PIECE: usize = 256;
    let is_space = |byte: u8| (byte == b' ') | ((byte.wrapping_sub(b'\t') < 5) & (byte != 0x0B));
    let Some((&first, rest)) = text.split_first() else { return 0 };
    let starts = text.chunks(PIECE).zip(rest.chunks(PIECE)).map(|(before, bytes)| {
        let pairs = before.iter().zip(bytes);
        pairs.map(|(&before, &byte)| u8::from(is_space(before) & !is_space(byte))).sum::<u8>()
    });
    usize::from(!is_space(first)) + starts.map(usize::from).sum::<usize>()
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    line_start: usize,
}

impl Writer<'_> {
    /// The text, ready for another token.
    #[inline]
    fn separated(&mut self) -> &mut Vec<u8> {
        if self.out.len() > self.line_start {
            self.out.push(b' ');
        }
        self.out
    }

    #[inline]
    fn values(&mut self, spec: &Spec, input: &Input, slot: Slot, part: Range<usize>) {
        match input.column(slot) {
            Column::Numbers(numbers) => {
                let decimals = spec.slot(slot).kind.decimals();
                let spelled = input.spellings.get(slot.0).map_or(&[][..], Vec::as_slice);
                for at in part {
                    let digits = spelled.get(at).map_or(0, |&digits| digits.into());
                    write_number(numbers[at], decimals, digits, self.separated());
                }
            }
            Column::Texts(texts) => {
                part.map(|at| texts.get(at)).filter(|text| !text.is_empty()).for_each(|text| self.text(text));
            }
        }
    }

    fn text(&mut self, text: &[char]) {
        let out = self.separated();
        if text.iter().all(char::is_ascii) {
            out.extend(text.iter().map(|&character| character as u8));
        } else {
            out.extend_from_slice(text.iter().collect::<String>().as_bytes());
        }
    }
}
