//! What the sentences of a statement claim of its values.

mod alphabets;
mod bounds;
mod comparisons;
mod graphs;
mod likely;
mod limits;
mod logic;
mod orders;
mod predicates;
mod story;
mod subjects;

pub use comparisons::joined;
pub use likely::{likely_claims, single_symbols};
pub use story::story_claims;

use super::formula::Formula;
use super::layout::Step;
use super::phrases::{Grammar, Phrase};
use super::sentence::{Part, Sentence};
use super::variables::{Context, Variables, Written};
use crate::spec::Order;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GraphWord {
    Tree,
    Simple,
    NoLoops,
    NoRepeatedEdges,
    Connected,
    Acyclic,
    Directed,
}

/// Values are numbered as in [`Variables::all`], and blocks by the step that opens them.
#[derive(Clone, PartialEq)]
pub enum Claim {
    /// Of a number, or of the length of a text. An implied one serves only where no other is stated.
    Bound {
        variable: usize,
        end: End,
        limit: Written,
        is_implied: bool,
    },
    /// The first is at most the second, so each can take a limit from the other.
    Ordered(usize, usize),
    /// If this limit of the value has to be guessed, it is that.
    LikelyLimit(usize, End, String),
    /// If the limits of the first have to be guessed, they are those of the second.
    LikelyAlike(usize, usize),
    Characters(usize, String),
    Options(usize, Vec<String>),
    Places(usize, Option<u32>),
    /// A word after its domain, such as `prime`.
    Rule(usize, &'static str),
    Order(usize, Order),
    RoundOrder {
        block: usize,
        order: Order,
        keys: Vec<usize>,
    },
    Graph(usize, GraphWord),
    Polygon(usize),
    /// A statement for the end of a block, or of the description.
    Condition {
        block: Option<usize>,
        text: String,
    },
    /// A condition for the end of a block that only the samples suggest.
    Guess {
        block: Option<usize>,
        text: String,
    },
}

impl Claim {
    /// Whether it is a limit of that value at that end, stated or implied.
    pub fn bounds(&self, variable: usize, end: End) -> bool {
        matches!(self, Self::Bound { variable: own, end: side, .. } if (*own, *side) == (variable, end))
    }
}

/// Collects the claims of one sentence.
pub struct Reader<'a> {
    variables: &'a Variables<'a>,
    sentence: &'a Sentence,
    grammar: &'a Grammar,
    context: Context,
    /// Those of the sentences before it.
    earlier: &'a [Claim],
    /// The values that the sentence gives, or else those last given before it.
    nearby: Vec<usize>,
    gives_values: bool,
    claims: Vec<Claim>,
    is_understood: bool,
}

/// With whether they hold all that the sentence says. `number` is its place among those of the input section.
pub fn claims_of(
    sentence: &Sentence,
    number: Option<usize>,
    variables: &Variables,
    earlier: &[Claim],
    grammar: &Grammar,
) -> (Vec<Claim>, bool) {
    let has_last_line = variables.steps.iter().any(Step::has_last_line);
    if has_last_line && sentence.tells_of_last_line(grammar) && !sentence.has_limit() {
        return (Vec::new(), true);
    }
    let nearby = variables.last_given(number);
    let last = nearby.first().map(|&nth| variables.all[nth].item.sentence);
    let tells_of_lines = [Phrase::Line, Phrase::Rows, Phrase::Row, Phrase::QueryKind]
        .into_iter()
        .any(|phrase| sentence.has(phrase));
    let gives_values = number.is_some() && (number == last || tells_of_lines);
    let context = Context { sentence: number.and(last), ..Context::default() };
    let mut reader = Reader {
        variables,
        sentence,
        grammar,
        context,
        earlier,
        nearby,
        gives_values,
        claims: Vec::new(),
        is_understood: true,
    };
    let is_conditional = grammar.matches(Phrase::Conditional, &sentence.rest) && !gives_values;
    // Limits in brackets after the full stop hold whatever the sentence says.
    let stop = sentence.template.find(". (").unwrap_or(sentence.template.len());
    for (at, part) in sentence.free_parts() {
        match part {
            Part::Chain(chain) if is_conditional && at < stop && !sentence.is_in_brackets_after_name(at) => {
                reader.is_understood &= comparisons::is_about_indices(chain, variables)
            }
            Part::Chain(chain) => reader.chain(chain),
            _ => {}
        }
    }
    reader.predicates();
    let mut rest = sentence.rest.clone();
    // A noun by which a value was given says nothing new beside a claim.
    for noun in sentence.nouns.iter().filter(|_| !reader.claims.is_empty()) {
        if variables.all.iter().any(|own| own.label.contains(&noun.stem)) {
            rest.replace_range(noun.place.clone(), &" ".repeat(noun.place.len()));
        }
    }
    let has_other_words = rest.contains(char::is_alphabetic);
    let explanation = grammar.regexes(Phrase::Explanation).iter().find_map(|it| it.find(&sentence.template));
    let explained =
        explanation.filter(|_| gives_values && !grammar.matches(Phrase::Guarantee, &sentence.template));
    let stated = explained.and_then(|it| sentence.rest.get(..it.start())).unwrap_or(&sentence.rest);
    let has_warning = grammar.matches(Phrase::Warning, stated);
    let is_all_read =
        if gives_values || sentence.has(Phrase::Harmless) { !has_warning } else { !has_other_words };
    let has_unused_formula = !gives_values
        && reader.claims.is_empty()
        && !sentence.template.contains(char::is_alphabetic)
        && sentence.parts.iter().all(|part| part.formula().is_some());
    (reader.claims, reader.is_understood && is_all_read && !has_unused_formula)
}

impl Reader<'_> {
    fn has_bound(&self, variable: usize, end: End) -> bool {
        let is_it = |claim: &Claim| matches!(claim, Claim::Bound { variable: own, end: side, is_implied: false, .. } if *own == variable && *side == end);
        self.earlier.iter().chain(&self.claims).any(is_it)
    }

    /// The block at whose end all that a condition uses is there, with each plain name a single value if it can be.
    fn block_for(&self, written: &Written, is_over_tests: bool) -> Option<usize> {
        let all = &self.variables.all;
        let outside = |&nth: &usize| {
            let own = &all[nth];
            let is_listed = !own.is_array()
                && (self.variables.rows_of(nth).is_some() || (!own.is_text || written.text.contains("sum(")));
            &own.path[..if is_over_tests { 0 } else { own.path.len().saturating_sub(is_listed.into()) }]
        };
        let paths: Vec<&[usize]> = written
            .plain
            .iter()
            .map(|&nth| &all[nth].path[..])
            .chain(written.whole.iter().map(outside))
            .collect();
        let deepest = paths.iter().copied().max_by_key(|path| path.len()).unwrap_or_default();
        let has_array =
            written.plain.iter().any(|&nth| all[nth].is_array() && all[nth].path.len() < deepest.len());
        let is_nested = paths.iter().all(|path| deepest.starts_with(path))
            && !has_array
            && written.whole.iter().all(|nth| {
                all[*nth].path.len() <= deepest.len()
                    && (outside(nth).len() == deepest.len() || all[*nth].path.len() < deepest.len())
            });
        let shared = (0..=deepest.len())
            .rev()
            .find(|&len| paths.iter().all(|path| path.starts_with(&deepest[..len])))
            .unwrap_or(0);
        deepest[..if is_nested { deepest.len() } else { shared }].last().copied()
    }

    fn require(&mut self, written: &Written) {
        let is_over_tests = self.sentence.has(Phrase::OverTests) && written.text.contains("sum(");
        let list = written.whole.first().map(|&nth| &self.variables.all[nth].name);
        let text = match list {
            Some(list) if written.text.contains("[i") => {
                let offset = |sign: char| {
                    (1..=3)
                        .rev()
                        .find(|shift| written.text.contains(&format!("[i{sign}{shift}]")))
                        .unwrap_or(0)
                };
                let mut text = written.text.clone();
                for name in written
                    .plain
                    .iter()
                    .filter(|&&nth| self.variables.is_list(nth) || self.variables.all[nth].is_text)
                    .map(|&nth| &self.variables.all[nth].name)
                {
                    let whole_word = regex_lite::Regex::new(&format!(r"\b{name}\b([^\[]|$)"));
                    text = whole_word.map_or(text.clone(), |regex| {
                        regex.replace_all(&text, format!("{name}[i]$1")).into_owned()
                    });
                }
                let lists = Written {
                    whole: [&written.plain[..], &written.whole]
                        .concat()
                        .into_iter()
                        .filter(|&nth| self.variables.is_list(nth) || written.whole.contains(&nth))
                        .collect(),
                    ..Written::default()
                };
                let text = format!(
                    "repeat i in {}..len({list})-{} {{ require {text} }}",
                    1 + offset('-'),
                    offset('+')
                )
                .replace("-0 {", " {");
                return self.claims.push(Claim::Condition { block: self.block_for(&lists, false), text });
            }
            _ => format!("require {}", written.text),
        };
        self.claims.push(Claim::Condition { block: self.block_for(written, is_over_tests), text });
    }

    fn formula_of(&self, variable: usize) -> Option<Formula> {
        let own = self.variables.all[variable].item;
        let name = own.name.clone()?;
        Some(Formula::Name(if own.is_indexed { super::formula::Name::plain(&name.base) } else { name }))
    }
}
