//! Splits a line of marked text into the words of prose and the symbols of formulas.

use std::ops::Range;

use crate::spec::Comparison;

#[derive(Debug, Clone, PartialEq)]
pub enum Class {
    Word(String),
    Name(String),
    Number(String),
    Code(String),
    Compare(Comparison),
    Dots,
    /// An operator, a bracket or punctuation, in one spelling.
    Mark(char),
}

#[derive(Debug, Clone)]
pub struct Atom {
    pub class: Class,
    pub follows_space: bool,
    /// Which of the line's formulas it is in.
    pub formula: Option<usize>,
    pub place: Range<usize>,
}

/// Stand-ins for `\frac`, and for the braces that `\{` shows.
pub const FRACTION: char = '⁄';
pub const SET: [char; 2] = ['⦃', '⦄'];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

const SPELLINGS: &[(&str, Class)] = &[
    ("... … ⋯ ⋮ ・・・ ··· \\dots \\ldots \\cdots \\vdots \\dotsc \\dotsb \\ddots ..", Class::Dots),
    ("<= ≤ ≦ ⩽ \\le \\leq \\leqq \\leqslant", Class::Compare(Comparison::AtMost)),
    (">= ≥ ≧ ⩾ \\ge \\geq \\geqq \\geqslant", Class::Compare(Comparison::AtLeast)),
    ("!= ≠ \\ne \\neq \\not=", Class::Compare(Comparison::NotEqual)),
    ("< ＜ \\lt", Class::Compare(Comparison::Less)),
    ("> ＞ \\gt", Class::Compare(Comparison::Greater)),
    ("== = ＝", Class::Compare(Comparison::Equal)),
    ("* × · ⋅ ∙ ∗ \\times \\cdot \\ast", Class::Mark('*')),
    ("- − ‐ －", Class::Mark('-')),
    ("| ∣ ｜ \\vert \\lvert \\rvert \\mid", Class::Mark('|')),
    (", ， 、", Class::Mark(',')),
    ("( （", Class::Mark('(')),
    (") ）", Class::Mark(')')),
    ("。 ．", Class::Mark('。')),
    ("~ ∼ ～ \\sim", Class::Mark('~')),
    ("∑ Σ \\sum \\Sigma", Class::Mark('∑')),
    ("∈ \\in", Class::Mark('∈')),
    ("\\frac \\dfrac \\tfrac", Class::Mark(FRACTION)),
    ("⌊ \\lfloor", Class::Mark('(')),
    ("⌋ \\rfloor", Class::Mark(')')),
    ("⌈ \\lceil", Class::Mark('⌈')),
    ("⌉ \\rceil", Class::Mark('⌉')),
    ("\\{ \\lbrace", Class::Mark(SET[0])),
    ("\\} \\rbrace", Class::Mark(SET[1])),
    ("\\over", Class::Mark('/')),
    ("\\bmod \\mod", Class::Mark('%')),
    ("⇒ \\Rightarrow \\implies", Class::Mark('⇒')),
];
/// They change only how a formula looks.
const STYLES: &str = "left right big Big displaystyle limits rm it bf quad qquad text textrm mathrm mathit mathbf textbf textit operatorname mathbb boldsymbol";

struct Lexer<'a> {
    line: &'a str,
    at: usize,
    atoms: Vec<Atom>,
    follows_space: bool,
    formulas: usize,
    is_in_formula: bool,
}

/// `has_latin_prose` is false for a language in which every Latin word is a name.
pub fn atoms(line: &str, has_latin_prose: bool) -> Vec<Atom> {
    let mut lexer =
        Lexer { line, at: 0, atoms: Vec::new(), follows_space: true, formulas: 0, is_in_formula: false };
    while let Some(first) = lexer.rest().chars().next() {
        lexer.step(first, has_latin_prose);
    }
    let mut atoms = lexer.atoms;
    if has_latin_prose {
        (0..atoms.len()).for_each(|at| promote_to_name(&mut atoms, at));
    }
    atoms.into_iter().flat_map(with_flattened_subscript).collect()
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn run(&self, test: impl Fn(char) -> bool) -> &'a str {
        &self.rest()[..self.rest().find(|character| !test(character)).unwrap_or(self.rest().len())]
    }

    fn push(&mut self, class: Class, len: usize) {
        let (follows_space, formula) =
            (std::mem::take(&mut self.follows_space), self.is_in_formula.then_some(self.formulas));
        self.atoms.push(Atom { class, follows_space, formula, place: self.at..self.at + len });
        self.at += len;
    }

    fn skip(&mut self, len: usize, is_space: bool) {
        (self.at, self.follows_space) = (self.at + len, self.follows_space || is_space);
    }

    fn step(&mut self, first: char, has_latin_prose: bool) {
        let rest = self.rest();
        let is_delimiter = ["\\(", "\\)", "\\[", "\\]"].iter().any(|delimiter| rest.starts_with(delimiter));
        let command = rest
            .strip_prefix('\\')
            .map(|name| &name[..name.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(name.len())]);
        let is_spelled =
            |form: &&str| rest.starts_with(*form) && command.is_none_or(|name| form.len() > name.len());
        let spelled = (!first.is_alphanumeric() || first == 'Σ').then(|| {
            SPELLINGS.iter().find_map(|(forms, class)| Some((forms.split(' ').find(is_spelled)?, class)))
        });
        if first == '$' || is_delimiter {
            (self.is_in_formula, self.formulas) = (!self.is_in_formula, self.formulas + 1);
            self.skip(
                if is_delimiter {
                    2
                } else {
                    self.run(|it| it == '$').len().min(if rest.starts_with("$$$") {
                        3
                    } else if self.is_in_formula && rest.starts_with("$$") {
                        2
                    } else {
                        1
                    })
                },
                false,
            );
        } else if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{2061}'..='\u{2063}') {
            self.skip(first.len_utf8(), true);
        } else if let Some((code, len)) = quoted(rest, self.is_in_formula).filter(|_| {
            first == '`' || !self.line[..self.at].ends_with(|it: char| it.is_ascii_alphanumeric())
        }) {
            self.push(Class::Code(code), len);
        } else if rest.starts_with("**") && !self.is_in_formula {
            self.skip(2, false);
        } else if let Some((form, class)) = spelled.flatten() {
            self.push(class.clone(), form.len());
        } else if let Some(name) = command {
            self.command(name);
        } else if first.is_ascii_digit() {
            self.number();
        } else if let Some((mark, digits)) =
            [('^', SUPERSCRIPTS), ('_', SUBSCRIPTS)].into_iter().find(|(_, digits)| digits.contains(first))
        {
            let run = self.run(|it| digits.contains(it));
            self.push(Class::Mark(mark), 0);
            self.push(
                Class::Number(
                    run.chars()
                        .filter_map(|it| digits.chars().position(|digit| digit == it))
                        .map(|digit| digit.to_string())
                        .collect(),
                ),
                run.len(),
            );
        } else if first.is_ascii_alphabetic() {
            let is_script = matches!(self.atoms.last(), Some(Atom { class: Class::Mark('_' | '^'), .. }));
            let run = self.run(|it| {
                it.is_ascii_alphabetic()
                    || (matches!(it, '\'' | '’') && has_latin_prose && !self.is_in_formula)
            });
            let run =
                if is_script && self.is_in_formula { &run[..1] } else { run.trim_end_matches(['\'', '’']) };
            let is_word = !is_script
                && if self.is_in_formula {
                    matches!(run, "or" | "and" | "if" | "for" | "all")
                } else {
                    has_latin_prose
                };
            self.push(if is_word { Class::Word(run.into()) } else { Class::Name(run.into()) }, run.len());
        } else if first.is_alphabetic() {
            let run = self.run(|it| it.is_alphabetic() && !it.is_ascii());
            self.push(Class::Word(run.into()), run.len());
        } else {
            self.push(Class::Mark(first), first.len_utf8());
        }
    }

    fn command(&mut self, name: &str) {
        let after = &self.rest()[1 + name.len()..];
        let argument =
            after.strip_prefix('{').and_then(|inside| inside.split_once('}')).map(|(inside, _)| inside);
        match (name, argument, after.chars().next()) {
            ("texttt" | "tt" | "mathtt", Some(code), _) => {
                self.push(Class::Code(code.replace('\\', "")), name.len() + code.len() + 3)
            }
            ("hspace" | "phantom" | "color", Some(inside), _) => {
                self.skip(name.len() + inside.len() + 3, true)
            }
            ("", _, Some('#' | '%' | '&' | '_')) => self.skip(1, false),
            ("", _, next) => self.skip(1 + next.map_or(0, char::len_utf8), true),
            _ if STYLES.split(' ').any(|style| style == name) => {
                self.skip(1 + name.len(), name.ends_with("quad"))
            }
            _ => self.push(Class::Name(name.into()), 1 + name.len()),
        }
    }

    /// With the groups of three digits that follow it, however they are set apart.
    fn number(&mut self) {
        let mut digits = self.run(|it| it.is_ascii_digit()).to_owned();
        let (mut len, is_script) =
            (digits.len(), matches!(self.atoms.last(), Some(Atom { class: Class::Mark('_' | '^'), .. })));
        let is_grouped = digits.len() <= 3 && !is_script && digits != "0";
        loop {
            let rest = &self.rest()[len..];
            let count = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
            let separators = [
                ",", "{,}", "\\,", "\\ ", " \\ ", "\\;", "$ $", " ", "\u{a0}", "\u{2009}", "\u{202f}",
                " \\, ", "\\, ", ",\\!",
            ];
            let separator = separators.iter().find(|separator| {
                is_grouped && rest.strip_prefix(**separator).is_some_and(|group| count(group) == 3)
            });
            // No entry of a list starts with a zero.
            let separator = separator.or(Some(&", ").filter(|_| is_grouped && rest.starts_with(", 000")));
            match (separator, rest.strip_prefix('.').map(count)) {
                (Some(separator), _) => {
                    digits += &rest[separator.len()..separator.len() + 3];
                    len += separator.len() + 3;
                }
                (_, Some(places @ 1..)) if !is_script => {
                    return self.push(Class::Number(digits + &rest[..=places]), len + places + 1);
                }
                _ => return self.push(Class::Number(digits), len),
            }
        }
    }
}

/// Text in backticks or in quotes, or in both, and the length of it all.
fn quoted(rest: &str, is_in_formula: bool) -> Option<(String, usize)> {
    let opening =
        rest.chars().next().filter(|it| "`'\"‘“«".contains(*it) && !(is_in_formula && *it == '\''))?;
    let closing = match opening {
        '‘' => '’',
        '“' => '”',
        '«' => '»',
        _ => opening,
    };
    let start = opening.len_utf8();
    let end = rest[start..].char_indices().take(60).skip(1).find(|&(_, it)| it == closing)?.0;
    let inside = &rest[start..start + end];
    let code = if inside.len() > 2 { inside.trim_matches(['`', '$']) } else { inside };
    (opening == '`' || inside.starts_with('`') || code.split(' ').count() <= 5)
        .then(|| (code.into(), start + end + closing.len_utf8()))
}

/// Outside of a formula, English has names among its words.
fn promote_to_name(atoms: &mut [Atom], at: usize) {
    let Class::Word(word) = &atoms[at].class else { return };
    let near = |offset: isize| {
        atoms.get(at.wrapping_add_signed(offset)).map(|atom| (&atom.class, atom.follows_space))
    };
    let is_sign = |offset| {
        matches!(near(offset), Some((Class::Compare(_) | Class::Mark('_' | '^' | '*' | '+' | '|' | '{'), _)))
    };
    let has_digits = matches!(near(1), Some((Class::Number(_) | Class::Mark('['), false)));
    let is_name = match word.as_bytes() {
        _ if atoms[at].formula.is_some() || !word.is_ascii() => false,
        [b'a' | b'A' | b'I'] => {
            let is_linked =
                matches!(near(1), Some((Class::Word(next), _)) if matches!(&**next, "and" | "is" | "are"));
            is_sign(-1)
                || is_sign(1)
                || has_digits
                || is_linked
                || matches!(near(1), None | Some((Class::Mark(',' | '(' | ')' | '.'), _)))
        }
        [_] => !matches!(near(1), Some((Class::Mark('.'), false))) || !matches!(&**word, "e" | "g" | "i"),
        [first, b'i' | b'j'] => *first != b'H',
        [_, _] if matches!((near(-2), near(-1)), (Some((Class::Dots, _)), Some((Class::Mark(','), _)))) => {
            true
        }
        _ => {
            matches!(&**word, "min" | "max" | "gcd") && matches!(near(1), Some((Class::Mark('('), false)))
                || (word.len() <= 3
                    && word.chars().all(|it| it.is_ascii_uppercase())
                    && (is_sign(-1) || is_sign(1)))
                || matches!(near(1), Some((Class::Mark('_'), false)))
        }
    };
    if is_name {
        atoms[at].class = Class::Name(word.clone());
    }
}

/// `ai`, outside of a formula, was `a_i`.
fn with_flattened_subscript(atom: Atom) -> Vec<Atom> {
    match &atom.class {
        Class::Name(name)
            if atom.formula.is_none()
                && matches!(name.as_bytes(), [first, b'i' | b'j' | b'n' | b'm' | b'k'] if !b"ij".contains(first)) =>
        {
            let part = |class| Atom { class, follows_space: false, ..atom.clone() };
            vec![
                Atom { class: Class::Name(name[..1].into()), ..atom.clone() },
                part(Class::Mark('_')),
                part(Class::Name(name[1..].into())),
            ]
        }
        _ => vec![atom],
    }
}
