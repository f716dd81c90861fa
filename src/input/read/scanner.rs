//! The tokens and line ends of an input's text, strictly or leniently.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Strict,
    Lenient,
}

/// The blanks beyond ASCII that web pages and editors leave, the byte-order mark among them.
pub const WIDE_BLANKS: [char; 7] =
    ['\u{a0}', '\u{2007}', '\u{2009}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}'];

#[derive(Debug, Clone, Copy)]
pub struct Scanner<'t> {
    pub text: &'t [u8],
    pub at: usize,
    /// Whether a token of the current line has been taken.
    pub in_line: bool,
    strictness: Strictness,
    /// LF, but for a text whose lines end in CR alone.
    newline: u8,
}

/// A token and its offset.
#[derive(Debug, Clone, Copy)]
pub struct Token<'t> {
    pub bytes: &'t [u8],
    pub at: usize,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t [u8], strictness: Strictness) -> Self {
        let is_lenient = strictness == Strictness::Lenient;
        let newline = if is_lenient && !text.contains(&b'\n') { b'\r' } else { b'\n' };
        let at = if is_lenient && text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        Self { text, at, in_line: false, strictness, newline }
    }

    #[inline]
    pub fn is_lenient(&self) -> bool {
        self.strictness == Strictness::Lenient
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.at
    }

    pub fn at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// Takes the next token of this line. Where there is none, it stays where it is.
    #[inline]
    pub fn token(&mut self) -> Option<Token<'t>> {
        let start = self.after_separator()?;
        let rest = &self.text[start..];
        let mut len = rest.iter().position(|&byte| byte <= b' ').unwrap_or(rest.len());
        if self.is_lenient() && !rest[..len].is_ascii() {
            len = (0..len).find(|&offset| self.blank_len(start + offset) > 0).unwrap_or(len);
        }
        self.take(start, len)
    }

    /// Takes all that is left of this line as one token.
    pub fn rest_of_line(&mut self) -> Option<Token<'t>> {
        let start = match self.strictness {
            Strictness::Strict => self.after_separator()?,
            Strictness::Lenient if self.in_line => self.at + self.blank_len(self.at),
            Strictness::Lenient => self.at,
        };
        let rest = &self.text[start..];
        self.take(start, rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len()))
    }

    #[inline]
    fn take(&mut self, start: usize, len: usize) -> Option<Token<'t>> {
        (len > 0).then(|| {
            (self.at, self.in_line) = (start + len, true);
            Token { bytes: &self.text[start..start + len], at: start }
        })
    }

    #[inline]
    fn after_separator(&self) -> Option<usize> {
        match self.strictness {
            Strictness::Strict if self.in_line => {
                (self.text.get(self.at) == Some(&b' ')).then_some(self.at + 1)
            }
            Strictness::Strict => Some(self.at),
            Strictness::Lenient => Some(self.after_blanks()),
        }
    }

    /// Takes the end of the line, if that is all that is left of it.
    #[inline]
    pub fn end_line(&mut self) -> bool {
        let end = if self.is_lenient() { self.after_blanks() } else { self.at };
        match self.text.get(end) {
            Some(&byte) if byte == self.newline => self.at = end + 1,
            None if self.is_lenient() => self.at = end,
            _ => return false,
        }
        self.in_line = false;
        true
    }

    /// Whether a lenient reading stands before a line with no token.
    #[inline]
    pub fn at_blank_line(&self) -> bool {
        self.is_lenient() && !self.at_end() && { *self }.end_line()
    }

    pub fn skip_blank_lines(&mut self) {
        while self.at_blank_line() {
            self.end_line();
        }
    }

    /// Leaves a line of spaces, which may be data.
    pub fn skip_empty_lines(&mut self) {
        while self.at_blank_line() && self.text[self.at] != b' ' {
            self.end_line();
        }
    }

    pub fn after_blanks(&self) -> usize {
        let mut at = self.at;
        while let len @ 1.. = self.blank_len(at) {
            at += len;
        }
        at
    }

    /// The length of the blank at `at`, or 0.
    #[inline]
    fn blank_len(&self, at: usize) -> usize {
        match self.text.get(at) {
            Some(&byte) if byte == self.newline => 0,
            // 0x1a is the end-of-file mark that DOS editors left.
            Some(b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0x1a) => 1,
            Some(0xc2..) => wide_blank(&self.text[at..]).map_or(0, char::len_utf8),
            _ => 0,
        }
    }
}

/// The one of [`WIDE_BLANKS`] that `text` starts with.
pub fn wide_blank(text: &[u8]) -> Option<char> {
    WIDE_BLANKS.into_iter().find(|blank| text.starts_with(blank.encode_utf8(&mut [0; 4]).as_bytes()))
}
