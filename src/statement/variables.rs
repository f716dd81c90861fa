//! The values of a fitted layout, and formulas about them as expressions of a description.

use super::formula::{Formula, Name};
use super::layout::{Item, Observed, Rounds, Step};
use crate::spec::{Binary, RESERVED};

pub struct Variable<'a> {
    /// In the description.
    pub name: String,
    pub item: &'a Item,
    /// Its step, its alternative and its place in the line.
    pub place: [usize; 3],
    /// The steps that open the blocks around it, and its `one of` if it is in one.
    pub path: Vec<usize>,
    pub is_in_alternative: bool,
    pub is_text: bool,
    /// It is a text only because it has too many digits.
    pub is_big_number: bool,
    /// The stems of the nouns that it is given by.
    pub label: Vec<String>,
    /// Each time that the samples have it.
    pub seen: Vec<Vec<&'a str>>,
}

pub struct Variables<'a> {
    pub all: Vec<Variable<'a>>,
    pub steps: &'a [Step],
}

/// Where a formula is read: in an alternative, and with a value to prefer among those of one name.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub alternative: Option<[usize; 2]>,
    pub sentence: Option<usize>,
    /// Names that come after this value are not meant.
    pub before: Option<usize>,
}

/// An expression, and what it uses.
#[derive(Clone, PartialEq, Default)]
pub struct Written {
    pub text: String,
    /// Those that it takes as they are: one value, or element by element.
    pub plain: Vec<usize>,
    /// Those of which it takes a total or a certain element.
    pub whole: Vec<usize>,
    pub has_index: bool,
}

impl Variable<'_> {
    /// Its step and its alternative.
    pub fn line(&self) -> [usize; 2] {
        [self.place[0], self.place[1]]
    }

    pub fn is_array(&self) -> bool {
        self.item.length.is_some() && !self.item.is_joined
    }

    /// The expression for how often a text has a character, or a list a number.
    pub fn count_of(&self, token: &str) -> String {
        if self.is_text {
            format!("count({}, {})", self.name, crate::input::quoted(token))
        } else {
            format!("count({} == {token})", self.name)
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.seen.iter().flatten().copied()
    }
}

impl<'a> Variables<'a> {
    pub fn new(steps: &'a [Step], mut observed: Observed<'a>) -> Self {
        let (mut all, mut path): (Vec<Variable>, _) = (Vec::new(), Vec::new());
        for (at, step) in steps.iter().enumerate() {
            let forms = match step {
                Step::Line(items) => std::slice::from_ref(items),
                Step::OneOf(forms) => forms,
                Step::Open { .. } | Step::Close => {
                    if *step == Step::Close {
                        _ = path.pop()
                    } else {
                        path.push(at)
                    }
                    continue;
                }
            };
            for (place, item) in forms.iter().enumerate().flat_map(|(choice, items)| {
                items.iter().enumerate().map(move |(nth, item)| ([at, choice, nth], item))
            }) {
                let Some(own) = &item.name else { continue };
                let seen = observed.remove(&place).unwrap_or_default();
                let is_number = |token: &&str| {
                    token.parse::<f64>().is_ok()
                        && token.len() < 38
                        && !token.contains(char::is_alphabetic)
                        && !matches!(token.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+' | b'.', ..])
                };
                let is_text = item.is_joined || item.is_prose || !seen.iter().flatten().all(is_number);
                let spelled: String = (if item.is_indexed { own.base.clone() } else { own.to_string() })
                    .chars()
                    .filter(char::is_ascii_alphanumeric)
                    .collect();
                let wishes = if item.is_unnamed() {
                    if is_text { "s t w" } else { "a b c d x y z" }.split(' ').map(String::from).collect()
                } else {
                    vec![spelled]
                };
                let numbered = (2..).map(|nth| format!("{}_{nth}", wishes[0]));
                let is_free = |name: &String| {
                    !RESERVED.contains(&name.as_str()) && all.iter().all(|other| other.name != *name)
                };
                let name = wishes.iter().cloned().chain(numbered).find(is_free).unwrap_or_default();
                let is_in_alternative = matches!(step, Step::OneOf(_));
                all.push(Variable {
                    name,
                    item,
                    place,
                    path: path.clone(),
                    is_in_alternative,
                    is_text,
                    is_big_number: false,
                    label: Vec::new(),
                    seen,
                });
            }
        }
        Self { all, steps }
    }

    pub fn are_cases(&self, step: usize) -> bool {
        matches!(self.steps[step], Step::Open { are_cases: true, .. })
    }

    /// The values of the last sentence that gives any, up to `sentence`.
    pub fn last_given(&self, sentence: Option<usize>) -> Vec<usize> {
        let given_in = self.all.iter().map(|own| own.item.sentence);
        let last = given_in.filter(|&given| sentence.is_none_or(|sentence| given <= sentence)).max();
        (0..self.all.len()).filter(|&nth| Some(self.all[nth].item.sentence) == last).collect()
    }

    pub fn counts_tests(&self, variable: usize) -> bool {
        variable == 0 && self.steps.len() > 1 && self.are_cases(1)
    }

    /// The block of rows that a value is a column of.
    pub fn rows_of(&self, variable: usize) -> Option<usize> {
        self.all[variable].path.last().copied().filter(|&step| !self.are_cases(step))
    }

    pub fn is_list(&self, variable: usize) -> bool {
        self.all[variable].is_array() || self.rows_of(variable).is_some()
    }

    /// All that a name can mean: one value, or each of `A_1 A_2 A_3` for `A_i`.
    pub fn meant(&self, name: &Name, context: Context) -> Vec<usize> {
        let is_visible = |(nth, variable): &(usize, &Variable)| {
            context.before.is_none_or(|before| *nth < before)
                && (!variable.is_in_alternative
                    || context.alternative.is_none_or(|own| variable.line() == own))
        };
        let ranked: Vec<(u8, usize)> = self
            .all
            .iter()
            .enumerate()
            .filter(is_visible)
            .filter_map(|(nth, variable)| Some((variable.item.answers_to(name)?, nth)))
            .collect();
        let best = ranked.iter().map(|(how, _)| *how).max().filter(|&how| how > 1 || !name.is_index());
        let mut meant: Vec<usize> =
            ranked.iter().filter(|(how, _)| Some(*how) == best).map(|(_, nth)| *nth).collect();
        // Beside a count `Q`, `Q_i` is the list.
        let is_indexed = |nth: &usize| self.all[*nth].item.is_indexed;
        if name.is_generic() && meant.iter().any(is_indexed) {
            meant.retain(is_indexed);
        }
        let own: Vec<usize> = meant
            .iter()
            .copied()
            .filter(|&nth| Some(self.all[nth].item.sentence) == context.sentence)
            .collect();
        if own.is_empty() { meant } else { own }
    }

    /// The value that a formula is, or is the length of.
    pub fn subject(&self, formula: &Formula, context: Context) -> Vec<usize> {
        match formula {
            Formula::Name(name) => {
                let is_whole = |&nth: &usize| {
                    self.element(name, nth).is_none()
                        && !(self.all[nth].is_text && self.is_character(name, nth))
                };
                self.meant(name, context).into_iter().filter(is_whole).collect()
            }
            Formula::Bars(inner) => inner
                .name()
                .map_or(Vec::new(), |name| self.meant(name, context))
                .into_iter()
                .filter(|&nth| self.all[nth].is_text)
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_character(&self, name: &Name, variable: usize) -> bool {
        let dimensions =
            usize::from(self.all[variable].is_array()) + usize::from(self.rows_of(variable).is_some());
        let own = self.all[variable]
            .item
            .name
            .as_ref()
            .filter(|_| !self.all[variable].item.is_indexed)
            .map_or(0, |own| own.subscripts.len());
        self.all[variable].item.is_joined && !name.subscripts.is_empty()
            || name.subscripts.len() > dimensions.max(own)
    }

    /// The subscripts that pick one certain element of a value.
    fn element<'n>(&self, name: &'n Name, variable: usize) -> Option<&'n [Formula]> {
        let own = &self.all[variable];
        let is_own = !own.item.is_indexed
            && own.item.name.as_ref().is_some_and(|own| own.to_string() == name.to_string());
        let is_shifted = name
            .subscripts
            .iter()
            .any(|subscript| subscript.name().is_none() && subscript.names().iter().any(|it| it.is_index()));
        let is_value = |name: &Name, nth: usize| {
            self.all[nth].item.name.as_ref().is_some_and(|own| own.base == name.base)
                && (nth < variable || !self.is_list(nth) || own.is_text)
        };
        let is_known = |subscript: &Formula| {
            subscript
                .names()
                .iter()
                .all(|name| self.meant(name, Context::default()).into_iter().any(|nth| is_value(name, nth)))
        };
        let picks = is_shifted
            || (!name.subscripts.is_empty() && !name.is_generic() && name.subscripts.iter().all(is_known));
        (picks && !is_own && (self.is_list(variable) || own.is_text)).then_some(&name.subscripts)
    }

    pub fn write(&self, formula: &Formula, context: Context) -> Option<Written> {
        let mut written = Written::default();
        written.text = self.expression(formula, context, &mut written, 0)?;
        Some(written)
    }

    /// `outer` is how tightly the operator around it binds.
    fn expression(
        &self,
        formula: &Formula,
        context: Context,
        uses: &mut Written,
        outer: u8,
    ) -> Option<String> {
        Some(match formula {
            Formula::Integer(value) => Some(integer(*value))
                .map(|text| if *value < 0 && outer > 1 { format!("({text})") } else { text })?,
            Formula::Decimal(digits) => digits.clone(),
            Formula::Text(text) => crate::input::quoted(text),
            Formula::Name(name) => self.name(name, context, uses, outer)?,
            Formula::Bars(inner) => {
                let is_text = !self.subject(formula, context).is_empty();
                format!(
                    "{}({})",
                    if is_text { "len" } else { "abs" },
                    self.expression(inner, context, uses, 0)?
                )
            }
            Formula::Total(item) => {
                let last = Formula::Name(Name {
                    base: item.name().map_or(String::new(), |name| name.base.clone()),
                    subscripts: Vec::new(),
                });
                let inner = self.write(&last, context).or_else(|| self.write(item, context))?;
                let is_text = item.name().is_some() && inner.plain.iter().any(|&nth| self.all[nth].is_text);
                uses.whole.extend(inner.plain.iter().chain(&inner.whole));
                if is_text { format!("sum(len({}))", inner.text) } else { format!("sum({})", inner.text) }
            }
            Formula::Binary(Binary::Subtract, left, right) if left.integer() == Some(0) => {
                format!("-{}", self.expression(right, context, uses, 2)?)
            }
            Formula::Binary(operator, left, right) => {
                let (sign, own) = match operator {
                    Binary::Add => ("+", 1),
                    Binary::Subtract => ("-", 1),
                    Binary::Multiply => ("*", 2),
                    Binary::Divide => ("/", 2),
                    Binary::Remainder => ("%", 2),
                    Binary::Power => ("^", 3),
                    Binary::Min => ("min", 0),
                    Binary::Max => ("max", 0),
                    _ => ("gcd", 0),
                };
                let (left, right) = (
                    self.expression(left, context, uses, own + u8::from(own == 3))?,
                    self.expression(right, context, uses, if own == 0 { 0 } else { own + 1 })?,
                );
                match own {
                    0 => format!("{sign}({left}, {right})"),
                    _ if own < outer => format!("({left}{sign}{right})"),
                    _ => format!("{left}{sign}{right}"),
                }
            }
            Formula::Dots | Formula::Tuple(_) => return None,
        })
    }

    fn name(&self, name: &Name, context: Context, uses: &mut Written, outer: u8) -> Option<String> {
        let meant = self.meant(name, context);
        let Some(&nth) = meant.last().filter(|_| meant.len() == 1 || context.before.is_some()) else {
            if name.is_index() && matches!(&*name.base, "i" | "k") && meant.is_empty() {
                uses.has_index = true;
                return Some("i".into());
            }
            // `NM` is a product.
            let (first, rest) =
                name.base.split_at_checked(1).filter(|(_, rest)| !rest.is_empty() && meant.is_empty())?;
            let rest = Formula::Name(Name { base: rest.into(), subscripts: name.subscripts.clone() });
            return self.expression(
                &Formula::Name(Name::plain(first)).with(Binary::Multiply, rest),
                context,
                uses,
                outer,
            );
        };
        let variable = &self.all[nth];
        let is_own_row = context
            .before
            .is_some_and(|before| self.all.get(before).is_some_and(|user| user.path == variable.path))
            && !variable.is_array();
        let Some(subscripts) = self.element(name, nth).filter(|_| !is_own_row) else {
            uses.plain.push(nth);
            return Some(variable.name.clone());
        };
        uses.whole.push(nth);
        let first_row = self.rows_of(nth).and_then(|step| {
            if let Step::Open { rounds: Rounds::Counted { first, .. }, .. } = &self.steps[step] {
                first.clone()
            } else {
                None
            }
        });
        let first = variable.item.first.clone().or(first_row).unwrap_or(Formula::Integer(1));
        let places = subscripts
            .iter()
            .map(|subscript| self.expression(&subscript.clone().counted_from(&first), context, uses, 0));
        Some(format!("{}[{}]", variable.name, places.collect::<Option<Vec<_>>>()?.join("][")))
    }
}

/// As people write limits.
pub fn integer(value: i128) -> String {
    let digits = value.to_string();
    let significant = digits.trim_end_matches('0');
    let zeros = digits.len() - significant.len();
    if zeros >= 4 && value != 0 { format!("{significant}e{zeros}") } else { digits }
}
