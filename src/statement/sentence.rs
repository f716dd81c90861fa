//! A sentence as its phrases see it: words, with one character in place of each formula.

use super::formula::{Chain, Formula, Name};
use super::lexer::{self, Atom, Class};
use super::nouns::{Noun, nouns};
use super::parser::Parser;
use super::phrases::{CHAIN, CODE, Found, Grammar, MOST_PARTS, NAME, Phrase, VALUE};
use crate::spec::Comparison;

/// The rest of a longer line is not read.
const MOST_ATOMS: usize = 1000;
/// Of each section, no more are read.
pub const MOST_SENTENCES: usize = 80;

#[derive(Debug, Clone)]
pub enum Part {
    Formula(Formula),
    /// `a_1, a_2, …, a_n`, by its first and its last.
    Sequence(Name, Name),
    Chain(Chain),
}

pub struct Sentence {
    /// As written.
    pub text: String,
    pub template: String,
    pub parts: Vec<Part>,
    /// In the order of the text.
    pub found: Vec<Found>,
    /// The words that no phrase took.
    pub rest: String,
    pub nouns: Vec<Noun>,
}

impl Part {
    pub fn formula(&self) -> Option<Formula> {
        match self {
            Self::Formula(formula) => Some(formula.clone()),
            Self::Sequence(first, _) => Some(Formula::Name(Name {
                base: first.base.clone(),
                subscripts: vec![Formula::Name(Name::plain("i"))],
            })),
            Self::Chain(_) => None,
        }
    }

    /// A list with dots in it.
    pub fn of_list(items: &[Formula]) -> Option<Self> {
        let (first, last) = (items.first()?.name()?, items.last()?.name()?);
        let is_member = |item: &Formula| {
            *item == Formula::Dots
                || item.name().is_some_and(|name| name.base == first.base && !name.subscripts.is_empty())
        };
        (items.contains(&Formula::Dots) && items.iter().all(is_member))
            .then(|| Self::Sequence(first.clone(), last.clone()))
    }
}

pub fn analysed<'l>(
    lines: impl Iterator<Item = &'l String>,
    grammar: &Grammar,
    is_wanted: impl Fn(Phrase) -> bool,
) -> Vec<Sentence> {
    let mut all: Vec<Sentence> =
        lines.flat_map(|line| sentences(line, grammar)).take(MOST_SENTENCES).collect();
    all.iter_mut().for_each(|sentence| sentence.analyse(grammar, &is_wanted));
    all
}

/// Not yet matched with any phrase.
pub fn sentences(line: &str, grammar: &Grammar) -> Vec<Sentence> {
    let line = &grammar.respelled(line);
    let mut atoms = lexer::atoms(line, grammar.has_latin_prose);
    atoms.truncate(MOST_ATOMS);
    let (mut sentences, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, atom) in atoms.iter().enumerate() {
        depth = (depth + i32::from(atom.class == Class::Mark('('))
            - i32::from(atom.class == Class::Mark(')')))
        .max(0);
        let next = atoms.get(at + 1);
        let is_abbreviation = at > 0 && matches!(&atoms[at - 1].class, Class::Word(word) if word.len() == 1);
        let is_stop = atom.class == Class::Mark('。')
            || (matches!(atom.class, Class::Mark('.' | '!' | '?'))
                && next.is_none_or(|next| next.follows_space)
                && !is_abbreviation);
        // Limits in brackets belong to the sentence before them.
        let is_followed = |offset: usize| {
            atoms.get(offset + 1).is_some_and(|next| next.class == Class::Mark('('))
                && atoms[offset..].iter().take(12).any(|atom| matches!(atom.class, Class::Compare(_)))
        };
        let ends_limits = atom.class == Class::Mark(')')
            && atoms[start..at].iter().any(|atom| atom.class == Class::Mark('.') && atom.formula.is_none())
            && next.is_some_and(|next| {
                matches!(next.class, Class::Word(_) | Class::Name(_)) && next.follows_space
            })
            && atoms[start..at]
                .windows(2)
                .any(|pair| pair[0].class == Class::Mark('.') && pair[1].class == Class::Mark('('));
        if next.is_none() || (depth == 0 && (is_stop || ends_limits) && !is_followed(at)) {
            let from = if start == 0 { 0 } else { atoms[start - 1].place.end };
            let text =
                line[from..next.map_or(line.len(), |_| atom.place.end)].trim().trim_start_matches("$ ");
            sentences.push(Sentence::new(text, &atoms[start..=at], grammar));
            start = at + 1;
        }
    }
    sentences
}

impl Sentence {
    fn new(text: &str, atoms: &[Atom], grammar: &Grammar) -> Self {
        let mut sentence = Self {
            text: text.into(),
            template: String::new(),
            parts: Vec::new(),
            found: Vec::new(),
            rest: String::new(),
            nouns: Vec::new(),
        };
        let mut parser = Parser::new(atoms);
        while let Some(atom) = parser.peek() {
            if (atom.follows_space
                || grammar.has_latin_prose
                    && matches!(atom.class, Class::Word(_))
                    && sentence.template.ends_with(|last: char| last as u32 >= NAME))
                && grammar.has_spaces
                && !sentence.template.is_empty()
            {
                sentence.template.push(' ');
            }
            match (next_part(&mut parser), &atom.class) {
                (Some(part), _) => sentence.push(part),
                (None, class) => {
                    parser.at += 1;
                    match class {
                        Class::Word(word) if let Some(&value) = grammar.numbers.get(&word.to_lowercase()) => {
                            sentence.push(Part::Formula(Formula::Integer(value.into())))
                        }
                        Class::Word(word)
                            if let (
                                Some(Part::Formula(Formula::Integer(value @ 1..=9999))),
                                Some((scale, &factor)),
                            ) = (
                                sentence.parts.last_mut(),
                                grammar.scales.iter().find(|(scale, _)| word.starts_with(*scale)),
                            ) && !atom.follows_space =>
                        {
                            *value *= i128::from(factor);
                            sentence.template += &word[scale.len()..];
                        }
                        Class::Word(word) => sentence.template += &word.to_lowercase().replace('’', "'"),
                        Class::Mark(mark) if !(NAME..CODE + MOST_PARTS).contains(&(*mark as u32)) => {
                            sentence.template.push(*mark)
                        }
                        Class::Compare(Comparison::AtMost) => sentence.template.push('≤'),
                        Class::Compare(Comparison::Less) => sentence.template.push('<'),
                        _ => sentence.template.push('?'),
                    }
                }
            }
        }
        sentence
    }

    /// Notes the phrases that it has, of those that are wanted.
    pub fn analyse(&mut self, grammar: &Grammar, is_wanted: impl Fn(Phrase) -> bool) {
        // Without a total, "for each test" starts a test.
        let has_total = || {
            self.parts.iter().any(|part| matches!(part, Part::Chain(chain) if chain.has_total()))
                || matches!(self.parts.first(), Some(Part::Formula(Formula::Total(_))))
                || grammar.matches(Phrase::Total, &self.template)
        };
        (self.found, self.rest) = grammar.phrases_in(&self.template, |phrase| {
            is_wanted(phrase) && (phrase != Phrase::OverTests || has_total())
        });
        self.nouns = nouns(&self.template, grammar);
    }

    fn push(&mut self, part: Part) {
        let kind = match &part {
            Part::Sequence(..) | Part::Formula(Formula::Name(_)) => NAME,
            Part::Formula(Formula::Text(_)) => CODE,
            Part::Formula(_) => VALUE,
            Part::Chain(_) => CHAIN,
        };
        self.template.extend(char::from_u32(kind + self.parts.len() as u32));
        self.parts.push(part);
    }

    /// Each part in this stretch of the template, with its offset.
    pub fn parts_in(&self, range: std::ops::Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &Part)> {
        let start = range.start;
        self.template[range].char_indices().filter_map(move |(at, mark)| {
            let code = (mark as u32).checked_sub(NAME).filter(|&code| code < 4 * MOST_PARTS)?;
            Some((start + at, self.parts.get((code % MOST_PARTS) as usize)?))
        })
    }

    /// The parts that no phrase took as one of its arguments.
    pub fn free_parts(&self) -> Vec<(usize, &Part)> {
        let is_taken = |at: usize| {
            self.found
                .iter()
                .flat_map(|found| found.arguments.iter().flatten())
                .any(|range| range.contains(&at))
        };
        self.parts_in(0..self.template.len()).filter(|&(at, _)| !is_taken(at)).collect()
    }

    pub fn argument(&self, found: &Found, nth: usize) -> Vec<&Part> {
        found.arguments[nth]
            .iter()
            .flat_map(|range| self.parts_in(range.clone()))
            .map(|(_, part)| part)
            .collect()
    }

    pub fn value(&self, found: &Found, nth: usize) -> Option<Formula> {
        self.argument(found, nth).first()?.formula()
    }

    pub fn find(&self, phrase: Phrase) -> Option<&Found> {
        self.found.iter().find(|found| found.phrase == phrase)
    }

    /// Whether the phrase comes right after the part at this offset.
    pub fn follows(&self, phrase: Phrase, at: usize) -> bool {
        self.found.iter().any(|found| found.phrase == phrase && found.place.start == at + 3)
    }

    /// As the limits of `w (1 ≤ w ≤ 9)` are.
    pub fn is_in_brackets_after_name(&self, at: usize) -> bool {
        let before = self.template[..at].strip_suffix('(').and_then(|it| it.trim_end().chars().next_back());
        before.is_some_and(|mark| (NAME..VALUE).contains(&(mark as u32)))
    }

    pub fn tells_of_last_line(&self, grammar: &Grammar) -> bool {
        grammar.matches(Phrase::LastLine, &self.template)
            && self.parts.iter().all(|part| part.formula().is_some_and(|it| it.names().is_empty()))
    }

    pub fn has_limit(&self) -> bool {
        self.found.iter().any(|found| found.phrase.is_limit())
    }

    pub fn has(&self, phrase: Phrase) -> bool {
        self.find(phrase).is_some()
    }
}

fn next_part(parser: &mut Parser) -> Option<Part> {
    let start = parser.at;
    let mut items = Vec::new();
    // The longest list with dots, unless it is a side of a comparison.
    let (mut sequence, chain) = (None, parser.chain());
    let after_chain = std::mem::replace(&mut parser.at, start);
    while let Some(item) = parser.primary() {
        items.push(item);
        sequence = Part::of_list(&items).map(|part| (part, parser.at)).or(sequence);
        parser.at += usize::from(parser.peek().is_some_and(|atom| atom.class == Class::Mark(',')));
        if items.len() > 8 {
            break;
        }
    }
    let is_compared =
        |chain: &Chain, end: usize| after_chain <= end || Part::of_list(&chain.groups[0]).is_some();
    match (sequence, chain) {
        (Some((sequence, end)), chain) if !chain.as_ref().is_some_and(|chain| is_compared(chain, end)) => {
            parser.at = end;
            Some(sequence)
        }
        (_, Some(chain)) => {
            parser.at = after_chain;
            Some(Part::Chain(chain))
        }
        _ => {
            parser.at = start;
            parser.expression().map(|formula| match &formula {
                Formula::Tuple(items) => Part::of_list(items).unwrap_or(Part::Formula(formula)),
                _ => Part::Formula(formula),
            })
        }
    }
}
