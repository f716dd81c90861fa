//! Finds the statements and blocks of a source.

use std::ops::Range;

use super::code::{Code, is_among};
use super::lexer::{Class, Dialect};

/// Deeper code is treated as one statement, so that no source can overflow the stack.
const DEEPEST: usize = 100;
const JUMPS: &str = "return break continue throw goto delete assert yield";
const RUST_ITEMS: &str = "let const static use type fn struct enum impl trait mod macro_rules pub #";
const PYTHON_WORDS: &str = "if elif else for while def class try except finally with import from global \
    nonlocal return break continue pass raise assert yield del match case";

/// Ranges of tokens.
#[derive(Default)]
pub struct Statements {
    /// Those that declare nothing for what follows, and so can be put in a branch of an `if`.
    pub movable: Vec<Range<usize>>,
    /// Calls and assignments.
    pub simple: Vec<Range<usize>>,
}

pub fn statements(code: &Code) -> Statements {
    let mut finder = Finder { code, found: Statements::default() };
    match code.dialect {
        Dialect::C | Dialect::Java => finder.bodies(0..code.len(), 0),
        Dialect::Rust => finder.rust_blocks(),
        Dialect::Python => finder.python_lines(),
    }
    finder.found
}

struct Finder<'a> {
    code: &'a Code<'a>,
    found: Statements,
}

impl Finder<'_> {
    /// The bodies of the functions and lambdas among these tokens.
    fn bodies(&mut self, tokens: Range<usize>, depth: usize) {
        let (code, mut index) = (self.code, tokens.start);
        while index < tokens.end {
            index = match self.head_of_body(index) {
                Some(head) if head.clone().any(|at| is_among(code.at(at), "constexpr consteval")) => {
                    code.step(index)
                }
                Some(_) => self.statement(index, depth + 1),
                None => index + 1,
            };
        }
    }

    /// What comes before the body that opens here, if one does.
    fn head_of_body(&self, open: usize) -> Option<Range<usize>> {
        let code = self.code;
        code.partner(open).filter(|_| code.at(open) == "{")?;
        let start = (0..open).rfind(|&at| is_among(code.at(at), "; { }")).map_or(0, |at| at + 1);
        let close = (start..open).rfind(|&at| code.at(at) == ")")?;
        let is_switch = code.partner(close).is_some_and(|open| code.before(open) == "switch");
        let leads_to_body = is_among(code.at(close + 1), "{ const noexcept override mutable throws ->");
        (leads_to_body && !is_switch).then_some(start..open)
    }

    /// A statement of C or Java. It gives the token after it.
    fn statement(&mut self, start: usize, depth: usize) -> usize {
        let code = self.code;
        let inner = |finder: &mut Self, at| finder.statement(at, depth + 1);
        let after_head = code.find(start, "(").map_or(code.len(), |open| code.step(open));
        // `rep(i, n) statement` is a macro for a loop.
        let is_macro = code.is(start, Class::Word)
            && code.at(start + 1) == "("
            && !is_among(code.at(start), JUMPS)
            && (code.at(after_head) == "{" || code.is(after_head, Class::Word));
        let end = match code.at(start) {
            _ if depth > DEEPEST || start >= code.len() => return code.step(start),
            _ if code.is(start, Class::Directive) => return start + 1,
            ";" | "else" | "finally" => return start + 1,
            "try" | "failing" => return code.find(start, "{").unwrap_or(start + 1),
            "case" | "default" => return code.find(start, ": ->").unwrap_or(start) + 1,
            "{" => {
                let (mut index, end) = (start + 1, code.step(start));
                while index + 1 < end {
                    index = inner(self, index);
                }
                end
            }
            "if" => match inner(self, after_head) {
                end if code.at(end) == "else" => inner(self, end + 1),
                end => end,
            },
            "do" => code.find(inner(self, start + 1), ";").map_or(usize::MAX, |end| end + 1),
            "switch" => self.inseparable(after_head, depth),
            "for" | "while" => inner(self, after_head),
            _ if is_macro => inner(self, after_head),
            _ if code.is(start, Class::Word) && code.at(start + 1) == ":" => {
                self.inseparable(start + 2, depth)
            }
            first => {
                let Some(end) = code.find(start, ";").map(|end| end + 1) else { return code.step(start) };
                self.bodies(start..end, depth);
                if !is_among(first, JUMPS) {
                    if self.is_declaration(start) {
                        return end;
                    }
                    self.found.simple.push(start..end);
                }
                end
            }
        };
        if end <= code.len() {
            self.found.movable.push(start..end);
        }
        end.min(code.len())
    }

    /// A statement that has to stay with the label or the `switch` before it.
    fn inseparable(&mut self, start: usize, depth: usize) -> usize {
        let end = self.statement(start, depth + 1);
        self.found.movable.retain(|statement| statement.start != start);
        end
    }

    fn is_declaration(&self, start: usize) -> bool {
        let (code, mut index) = (self.code, start + 1);
        loop {
            index += match code.at(index) {
                _ if code.is_in_type_arguments(index) => 1,
                "::" | "." => 2,
                "[" if code.at(index + 1) == "]" => 2,
                "*" | "**" | "&" | "&&" => 1,
                _ => break,
            };
        }
        code.is(start, Class::Word) && (code.is(index, Class::Word) || code.at(start) == "auto")
    }

    fn rust_blocks(&mut self) {
        let (code, mut index) = (self.code, 0);
        let mut opens = Vec::new();
        while index < code.len() {
            let open = code.find(index, "{ ; =>").filter(|&open| code.at(open) == "{");
            match (code.at(index), code.at(index + 1), open) {
                ("const", "fn", Some(open)) | ("macro_rules", _, Some(open)) => index = code.step(open) - 1,
                ("impl", _, Some(open)) if code.starts_line(index) => index = open,
                ("fn" | "if" | "else" | "while" | "for" | "loop", _, Some(open))
                | ("|" | "||" | "=>", "{", Some(open)) => opens.push(open),
                ("=>", "{", _) => opens.push(index + 1),
                _ => {}
            }
            index += 1;
        }
        opens.sort_unstable();
        opens.dedup();
        for open in opens {
            let Some(close) = code.partner(open) else { continue };
            if !self.returns_impl(open) {
                self.found.movable.push(open..close + 1);
            }
            let mut start = open + 1;
            while let Some(end) = self.rust_statement(start).filter(|&end| end <= close) {
                start = end;
            }
        }
    }

    /// Two copies of such a body would return closures of two types.
    fn returns_impl(&self, open: usize) -> bool {
        let head = (0..open).rev().take_while(|&at| !is_among(self.code.at(at), "fn { }"));
        let from_arrow = head.filter(|&at| self.code.at(at) == "->").last().map(|arrow| arrow..open);
        from_arrow.is_some_and(|mut tokens| tokens.any(|at| self.code.at(at) == "impl"))
    }

    /// It gives the token after it, unless it is the block's last expression.
    fn rust_statement(&mut self, start: usize) -> Option<usize> {
        let code = self.code;
        let first = code.at(start);
        let ends_with_block = first.starts_with('\'')
            || is_among(first, "for while loop if match unsafe { fn struct enum impl trait mod macro_rules");
        let mut end = code.step(code.find(start, if ends_with_block { "{ ;" } else { ";" })?);
        while code.at(end) == "else" {
            end = code.step(code.find(end, "{")?);
        }
        if !is_among(first, RUST_ITEMS) && !is_among(code.at(end), ". ? =") {
            self.found.movable.push(start..end);
            if !ends_with_block && !is_among(first, JUMPS) && code.at(start + 1) != "!" {
                self.found.simple.push(start..end);
            }
        }
        Some(end)
    }

    fn python_lines(&mut self) {
        let (code, mut start) = (self.code, 0);
        while start < code.len() {
            let mut end = code.step(start);
            while !code.starts_line(end) {
                end = code.step(end);
            }
            if code.is(start, Class::Word) && !is_among(code.at(start), PYTHON_WORDS) {
                self.found.simple.push(start..end);
            }
            start = end;
        }
    }
}
