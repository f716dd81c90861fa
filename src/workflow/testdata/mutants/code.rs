//! A source as tokens, with what can be told of its syntax without a full parser.
//!
//! A wrong guess costs little: it loses a mutant, or makes one that does not compile.

use std::ops::Range;

use super::lexer::{Class, Dialect, Token, tokens};

/// After one of these an expression starts, so that `-` and `*` have no left operand.
const LEADING_WORDS: &str = "return if elif else while for in and or not is case match yield lambda assert \
    throw do break mut operator import";
const TYPE_WORDS: &str =
    "int long short char bool void float double unsigned signed auto const size_t string";
/// No list of type arguments is longer, in tokens.
const LONGEST_TYPE: usize = 60;

pub struct Code<'a> {
    pub text: &'a str,
    pub dialect: Dialect,
    tokens: Vec<Token>,
    /// For each bracket, the one that matches it.
    partners: Vec<Option<usize>>,
    in_type_arguments: Vec<bool>,
}

pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        let tokens = tokens(text, dialect);
        let (partners, in_type_arguments) = (vec![None; tokens.len()], vec![false; tokens.len()]);
        let mut code = Self { text, dialect, tokens, partners, in_type_arguments };
        code.pair_brackets();
        for start in 0..code.len() {
            if let Some(end) = code.end_of_type_arguments(start) {
                code.in_type_arguments[start..=end].fill(true);
            }
        }
        code
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// A token's text, which is empty past either end.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.clone()])
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn is(&self, index: usize, class: Class) -> bool {
        self.tokens.get(index).is_some_and(|token| token.class == class)
    }

    /// The bytes of one or more tokens.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    /// The next token, or the one after the brackets that open here.
    pub fn step(&self, index: usize) -> usize {
        self.partner(index).unwrap_or(index).max(index) + 1
    }

    /// The first of `words` from `start` on that is inside no further brackets.
    pub fn find(&self, start: usize, words: &str) -> Option<usize> {
        let mut index = start;
        while index < self.len() && !is_among(self.at(index), words) {
            if self.partner(index).is_some_and(|partner| partner < index) {
                return None;
            }
            index = self.step(index);
        }
        (index < self.len()).then_some(index)
    }

    pub fn is_in_type_arguments(&self, index: usize) -> bool {
        self.in_type_arguments.get(index) == Some(&true)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        let gap = || self.gap_before(index);
        index == 0 || index >= self.len() || (gap().contains('\n') && !self.before(index).ends_with('\\'))
    }

    /// Whether the operator here stands between two operands.
    pub fn is_binary(&self, index: usize) -> bool {
        let Some(left) = index.checked_sub(1).filter(|_| index + 1 < self.len()) else { return false };
        let ends_operand = match self.tokens[left].class {
            Class::Word => !is_among(self.at(left), LEADING_WORDS),
            Class::Number | Class::Quoted => true,
            Class::Symbol | Class::Directive => is_among(self.at(left), ") ] ++ --"),
        };
        // Pointers, references and closures are spaced on one side only, or follow a type.
        let is_declarator = is_among(self.at(index), "* & | &&")
            && (self.gap_before(index).is_empty() != self.gap_before(index + 1).is_empty()
                || is_among(self.at(left), TYPE_WORDS)
                || is_among(self.at(index + 1), ") , >"));
        ends_operand && !is_declarator && !self.is_in_type_arguments(index)
    }

    /// The whole line that holds this token.
    pub fn line_of(&self, index: usize) -> &'a str {
        &self.text[line_around(self.text, self.tokens[index].span.start)]
    }

    fn gap_before(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index - 1].span.end..self.tokens[index].span.start]
    }

    fn pair_brackets(&mut self) {
        let mut open = Vec::new();
        for index in 0..self.len() {
            match (open.last().map_or("", |&last| self.at(last)), self.at(index)) {
                (_, "(" | "[" | "{") => open.push(index),
                ("(", ")") | ("[", "]") | ("{", "}") => {
                    let start = open.pop().unwrap_or_default();
                    (self.partners[start], self.partners[index]) = (Some(index), Some(start));
                }
                _ => {}
            }
        }
    }

    fn end_of_type_arguments(&self, start: usize) -> Option<usize> {
        let follows_name = self.is(start.wrapping_sub(1), Class::Word) || self.before(start) == "::";
        if self.dialect == Dialect::Python || self.at(start) != "<" || !follows_name {
            return None;
        }
        let (mut depth, mut index) = (0, start);
        while index < self.len().min(start + LONGEST_TYPE) {
            match self.at(index) {
                "<" => depth += 1,
                close @ (">" | ">>" | ">>>") => depth -= close.len() as i32,
                "::" | "," | "*" | "&" | "?" | "." | "(" | "[" | "=" | ":" | "+" => {}
                _ if self.is(index, Class::Word) && !is_among(self.at(index), "and or") => {}
                _ if self.is(index, Class::Number) => {}
                _ => return None,
            }
            if depth <= 0 {
                return (depth == 0).then_some(index);
            }
            index = self.step(index);
        }
        None
    }
}

/// The line that holds the byte `at`, without its end.
pub fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |end| at + end)
}
