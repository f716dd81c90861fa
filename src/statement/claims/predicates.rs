//! The claims of stock phrases, each about the names that stand before it.

use super::comparisons::{is_about_indices, joined};
use super::graphs::{graph_word, pair_rows, vertices_of_tree};
use super::{Claim, End, Reader};
use crate::spec::{Binary, Comparison};
use crate::statement::formula::{Chain, Formula};
use crate::statement::labels::meant_by;
use crate::statement::layout::{Rounds, Step};
use crate::statement::phrases::{Found, Phrase};
use crate::statement::sentence::Part;
use crate::statement::variables::Written;

/// Bytes of the template between two names of one list, at most.
const WIDEST_LINK: usize = 16;

impl Reader<'_> {
    pub(super) fn predicates(&mut self) {
        for found in &self.sentence.found {
            let is_held = self.predicate(found).is_some();
            // A sentence that gives values goes on to explain them, in words that need not be limits.
            self.is_understood &= is_held
                || (self.gives_values
                    && !matches!(found.phrase, Phrase::AtMost | Phrase::AtLeast | Phrase::Distinct));
        }
        self.quoted_characters();
    }

    /// The list of formulas that a phrase is about: the nearest before it, or else after it.
    fn named_subjects(&self, found: &Found) -> Vec<Formula> {
        let is_value = |formula: &Formula| {
            !formula.names().is_empty()
                && (self.variables.write(formula, self.context).is_some_and(|it| !it.has_index)
                    || formula
                        .names()
                        .iter()
                        .all(|name| !self.variables.meant(name, self.context).is_empty()))
        };
        let named: Vec<(usize, Formula)> = self
            .sentence
            .free_parts()
            .into_iter()
            .filter_map(|(at, part)| Some((at, part.formula().filter(is_value)?)))
            .collect();
        let is_link = |from: usize, to: usize| {
            to - from <= WIDEST_LINK
                && self.sentence.template[from..to].matches('(').count()
                    <= self.sentence.template[from..to].matches(')').count()
                && self.sentence.template[from..to]
                    .split(' ')
                    .filter(|word| word.chars().filter(|it| it.is_alphabetic()).count() > 3)
                    .count()
                    == 0
                && !self.sentence.found.iter().any(|found| {
                    (from..to).contains(&found.place.start)
                        && !matches!(found.phrase, Phrase::Filler | Phrase::Total | Phrase::Pairs)
                })
        };
        let lists: Vec<&[(usize, Formula)]> = named.chunk_by(|one, other| is_link(one.0, other.0)).collect();
        // In "N is at most 9, and the height is at most 5", the second limit has a topic of its own.
        let has_new_topic = |from: usize| {
            let topics =
                self.sentence.nouns.iter().filter(|it| it.is_topic && it.place.end <= found.place.start);
            topics.map(|it| it.place.start).any(|topic| {
                (self.sentence.template.starts_with('(') && from < topic
                    || self
                        .sentence
                        .found
                        .iter()
                        .any(|it| it.phrase.is_limit() && (from..topic).contains(&it.place.start)))
                    && !self
                        .sentence
                        .found
                        .iter()
                        .any(|it| it.phrase == Phrase::Length && it.place.start == topic)
            })
        };
        let before =
            lists.iter().rfind(|list| list[0].0 < found.place.end).filter(|it| !has_new_topic(it[0].0));
        let after = lists.iter().find(|list| list[0].0 >= found.place.end);
        let is_adjective = matches!(
            found.phrase,
            Phrase::Positive
                | Phrase::NonNegative
                | Phrase::Distinct
                | Phrase::Real
                | Phrase::Even
                | Phrase::Odd
                | Phrase::Prime
                | Phrase::Binary
        );
        let is_next = after.is_some_and(|list| list[0].0 - found.place.end <= 2 * WIDEST_LINK)
            && self.gives_values
            && is_adjective
            && !self.sentence.template[..found.place.start].ends_with(" is ");
        let list = if is_next {
            after
        } else {
            before.or(after.filter(|_| self.gives_values || self.sentence.has(Phrase::Total)))
        };
        list.iter().flat_map(|list| list.iter().map(|(_, formula)| formula.clone())).collect()
    }

    /// The values given so far that the last topic before a phrase means, unless a name is nearer.
    fn labelled_subjects(&self, found: &Found, suits: impl Fn(usize) -> bool) -> Vec<usize> {
        let (sentence, all) = (self.sentence, &self.variables.all);
        let before = || sentence.nouns.iter().filter(|noun| noun.place.end <= found.place.start);
        let Some(topic) = before().rfind(|noun| noun.is_topic) else { return Vec::new() };
        let is_named = sentence.free_parts().into_iter().any(|(at, part)| {
            (topic.place.start.saturating_sub(WIDEST_LINK)..found.place.start).contains(&at)
                && part
                    .formula()
                    .iter()
                    .flat_map(Formula::names)
                    .any(|name| !self.variables.meant(name, self.context).is_empty())
        });
        let limits = sentence.found.iter().filter(|it| it.phrase.is_limit());
        let start = limits.map(|it| it.place.end).filter(|&end| end <= topic.place.start).max().unwrap_or(0);
        let nouns =
            Vec::from_iter(before().filter(|it| (start..=topic.place.start).contains(&it.place.start)));
        let last = self.nearby.last().copied().filter(|_| self.context.sentence.is_some());
        let given = (0..last.map_or(all.len(), |last| last + 1)).filter(|&nth| !is_named && suits(nth));
        meant_by(&nouns, &Vec::from_iter(given), self.variables)
    }

    /// Of those that `suits`. Without a name, it is the values just given, and of them those that `lack` it.
    fn subjects(
        &self,
        found: &Found,
        suits: impl Fn(usize) -> bool,
        lack: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let formulas = self.named_subjects(found);
        let named: Vec<usize> = formulas
            .iter()
            .flat_map(Formula::names)
            .flat_map(|name| self.variables.meant(name, self.context))
            .filter(|&nth| suits(nth))
            .collect();

        let is_within_test = self.sentence.has(Phrase::EachTest)
            || !self.sentence.has(Phrase::Tests) && !self.nearby.contains(&0);
        let is_meant_value =
            |nth: usize| suits(nth) && lack(nth) && !(self.variables.counts_tests(nth) && is_within_test);
        let is_meant = |nth: &usize| is_meant_value(*nth);
        let (nearby, all): (Vec<usize>, Vec<usize>) = (
            self.nearby.iter().copied().filter(is_meant).collect(),
            (0..self.variables.all.len()).filter(is_meant).collect(),
        );
        let labelled = self.labelled_subjects(found, is_meant_value);
        if !labelled.is_empty() && !self.sentence.has(Phrase::AllValues) {
            return labelled;
        }
        let is_in_input = self.context.sentence.is_some();
        let unnamed = if self.sentence.has(Phrase::AllValues) && !self.gives_values {
            all
        } else if is_in_input && !nearby.is_empty() {
            nearby
        } else if self.gives_values {
            Vec::new()
        } else {
            all
        };
        let is_stated = !named.iter().any(|&nth| lack(nth))
            && !unnamed.is_empty()
            && is_in_input
            && self.sentence.find(Phrase::Topic).is_none_or(|topic| topic.place.end >= found.place.start)
            && self
                .sentence
                .parts_in(0..found.place.start)
                .next_back()
                .is_none_or(|(at, _)| found.place.start - at > WIDEST_LINK);
        if named.is_empty() || is_stated { unnamed } else { named }
    }

    fn is_text(&self, nth: usize) -> bool {
        self.variables.all[nth].is_text
    }

    fn predicate(&mut self, found: &Found) -> Option<()> {
        let (sentence, all) = (self.sentence, &self.variables.all);
        let (x, y) = (sentence.value(found, 0), sentence.value(found, 1));
        let numbers = |reader: &Self| {
            Some(reader.subjects(found, |nth| !all[nth].is_text, |_| true)).filter(|it| !it.is_empty())
        };
        let texts = |reader: &Self| {
            Some(reader.subjects(found, |nth| all[nth].is_text, |_| true)).filter(|it| !it.is_empty())
        };
        let characters = |reader: &mut Self, characters: &str| {
            let claims: Vec<Claim> =
                texts(reader)?.into_iter().map(|text| Claim::Characters(text, characters.into())).collect();
            reader.claims.extend(claims);
            Some(())
        };
        match found.phrase {
            Phrase::Between
                if sentence.has(Phrase::Digits)
                    && [&x, &y]
                        .iter()
                        .all(|end| end.as_ref().and_then(Formula::integer).is_some_and(|it| it < 10)) =>
            {
                Some(())
            }
            Phrase::Between if Part::of_list(&[x.clone()?, Formula::Dots, y.clone()?]).is_some() => Some(()),
            Phrase::Unequal => {
                let subjects = numbers(self)?.into_iter().map(|nth| self.formula_of(nth));
                for subject in subjects.collect::<Option<Vec<_>>>()? {
                    self.compare(&subject, Comparison::NotEqual, x.as_ref()?);
                }
                Some(())
            }
            Phrase::QueryKind => all.iter().any(|own| own.is_in_alternative).then_some(()),
            Phrase::Answer => self.gives_values.then_some(()),
            Phrase::Between => {
                self.limit(found, Comparison::AtLeast, x?).and(self.limit(found, Comparison::AtMost, y?))
            }
            Phrase::MostDigits if !all.iter().any(|own| own.is_text) => {
                self.limit(found, Comparison::Less, Formula::Integer(10).with(Binary::Power, x?))
            }
            Phrase::AtMost | Phrase::MostDigits => self.limit(found, Comparison::AtMost, x?),
            Phrase::AtLeast => self.limit(found, Comparison::AtLeast, x?),
            Phrase::Below => self.limit(found, Comparison::Less, x?),
            Phrase::Above => self.limit(found, Comparison::Greater, x?),
            Phrase::Positive | Phrase::NonNegative => {
                let least = Written {
                    text: u8::from(found.phrase == Phrase::Positive).to_string(),
                    ..Written::default()
                };
                let is_positive = |nth: usize| self.earlier.iter().any(|claim| claim.bounds(nth, End::Low));
                let suits = |nth: usize| found.phrase == Phrase::Positive || !all[nth].is_text;
                let subjects =
                    self.subjects(found, suits, |nth| !self.has_bound(nth, End::Low) && !is_positive(nth));
                self.claims.extend(subjects.into_iter().map(|variable| Claim::Bound {
                    variable,
                    end: End::Low,
                    limit: least.clone(),
                    is_implied: true,
                }));
                Some(())
            }
            Phrase::OfLength if self.named_length(x.as_ref()?).is_some() => Some(()),
            Phrase::OfLength => match texts(self) {
                Some(texts) => {
                    texts.into_iter().try_for_each(|text| self.bound(text, Comparison::Equal, x.as_ref()?))
                }
                None => all.iter().any(|own| own.item.length == x).then_some(()),
            },
            Phrase::Count => {
                let is_string = self.gives_values
                    && self.nearby.iter().all(|&nth| {
                        self.is_text(nth)
                            && !all[nth].is_array()
                            && all[nth].tokens().any(|token| token.len() > 1)
                    });
                let is_plain = sentence.template[found.place.end..]
                    .split(' ')
                    .take(4)
                    .any(|word| word.starts_with("string") || word.starts_with("word"));
                let texts = texts(self)
                    .filter(|_| (is_string || !self.gives_values) && !is_plain)
                    .unwrap_or_default();
                let x = x.filter(|x| {
                    !texts.is_empty()
                        && (x.integer().is_none()
                            || texts.iter().all(|&text| {
                                all[text].tokens().all(|token| Some(token.len() as i128) == x.integer())
                            }))
                });
                texts
                    .into_iter()
                    .for_each(|text| _ = x.as_ref().and_then(|x| self.bound(text, Comparison::Equal, x)));
                Some(())
            }
            Phrase::SameLength => {
                let texts: Vec<usize> = (0..all.len()).filter(|&nth| all[nth].is_text).collect();
                let first = Formula::Bars(Box::new(self.formula_of(*texts.first()?)?));
                texts[1..]
                    .iter()
                    .try_for_each(|&text| self.bound(text, Comparison::Equal, &first))
                    .filter(|()| texts.len() > 1)
            }
            Phrase::Lowercase => characters(self, "a-z"),
            Phrase::Uppercase => characters(self, "A-Z"),
            Phrase::Letters if sentence.has(Phrase::Lowercase) || sentence.has(Phrase::Uppercase) => Some(()),
            Phrase::Letters => characters(self, "a-zA-Z"),
            Phrase::Binary => characters(self, "01"),
            Phrase::Digits
                if sentence.parts.iter().any(
                    |part| matches!(part, Part::Formula(Formula::Text(code)) if code.parse::<u8>().is_ok()),
                ) =>
            {
                Some(())
            }
            Phrase::Digits => characters(self, "0-9"),
            Phrase::Spaces if all.iter().any(|own| own.item.is_prose) => characters(self, " "),
            Phrase::Balanced => {
                texts(self).map(|texts| {
                    self.claims.extend(texts.into_iter().flat_map(|text| {
                        [Claim::Characters(text, "()".into()), Claim::Rule(text, "balanced")]
                    }))
                })
            }
            Phrase::Prime => numbers(self).map(|numbers| {
                self.claims.extend(numbers.into_iter().map(|number| Claim::Rule(number, "prime")))
            }),
            Phrase::Real | Phrase::Places => {
                let reals = (0..all.len())
                    .filter(|&nth| !all[nth].is_text && all[nth].tokens().any(|token| token.contains('.')));
                self.claims.extend(reals.map(|real| {
                    Claim::Places(
                        real,
                        x.as_ref().and_then(Formula::integer).and_then(|places| places.try_into().ok()),
                    )
                }));
                Some(())
            }
            Phrase::Coprime => {
                let [one, other] = <[Formula; 2]>::try_from(self.named_subjects(found)).ok()?;
                self.compare(&one.with(Binary::Gcd, other), Comparison::Equal, &Formula::Integer(1));
                Some(())
            }
            Phrase::Even | Phrase::Odd | Phrase::Multiple | Phrase::NotMultiple => {
                let comparison = if found.phrase == Phrase::NotMultiple {
                    Comparison::NotEqual
                } else {
                    Comparison::Equal
                };
                let subjects = Some(self.named_subjects(found))
                    .filter(|named| !named.is_empty())
                    .or_else(|| self.nearby.iter().map(|&nth| self.formula_of(nth)).collect())?;
                let (divisor, rest) = (
                    x.unwrap_or(Formula::Integer(2)),
                    Formula::Integer((found.phrase == Phrase::Odd).into()),
                );
                for subject in subjects {
                    let is_text =
                        self.variables.subject(&subject, self.context).iter().any(|&nth| self.is_text(nth))
                            && subject.name().is_some();
                    let subject = if is_text { Formula::Bars(Box::new(subject)) } else { subject };
                    self.compare(&subject.with(Binary::Remainder, divisor.clone()), comparison, &rest);
                }
                Some(())
            }
            Phrase::Options => {
                let options: Vec<Formula> =
                    sentence.argument(found, 0).into_iter().filter_map(Part::formula).collect();
                let subjects = self.subjects(found, |_| true, |nth| !self.has_bound(nth, End::High));
                (!subjects.is_empty()).then(|| self.options(&subjects, &options))
            }
            Phrase::Occurs | Phrase::OccursAtLeast => {
                let token = match y? {
                    Formula::Text(token) => token,
                    value => value.integer()?.to_string(),
                };
                let count = self.variables.write(&x.unwrap_or(Formula::Integer(1)), self.context)?.text;
                let sign = if found.phrase == Phrase::Occurs { "==" } else { ">=" };
                let has_token = |nth: usize| all[nth].is_array() && all[nth].tokens().any(|own| own == token);
                let subjects = texts(self).unwrap_or_else(|| self.subjects(found, has_token, |_| true));
                for &nth in &subjects {
                    let block = all[nth].path.iter().copied().rfind(|&step| self.variables.are_cases(step));
                    let counted = if all[nth].is_text {
                        format!("{}, {}", all[nth].name, crate::input::quoted(&token))
                    } else {
                        format!("{} == {token}", all[nth].name)
                    };
                    let text = format!("require count({counted}) {sign} {count}");
                    self.claims.push(Claim::Condition { block, text });
                }
                (!subjects.is_empty()).then_some(())
            }
            Phrase::NoLeadingZero => {
                for nth in texts(self).unwrap_or_default() {
                    let text = format!("{}[1] != \"0\"", all[nth].name);
                    self.require(&Written { text, plain: vec![nth], ..Written::default() });
                }
                Some(())
            }
            Phrase::Apart => {
                let singles = self.subjects(found, |nth| !all[nth].is_array(), |_| true);
                let row = singles.chunk_by(|&one, &other| all[one].path == all[other].path).next_back()?;
                match row {
                    [one, other, ..] => self.pairwise(&[*one, *other], Comparison::NotEqual),
                    _ => self.distinct(found)?,
                }
                Some(())
            }
            Phrase::Distinct => self.distinct(found),
            Phrase::Increasing => self.ordered(found, Comparison::Less),
            Phrase::Sorted => self.ordered(found, Comparison::AtMost),
            Phrase::Decreasing => self.ordered(found, Comparison::Greater),
            Phrase::Falling => self.ordered(found, Comparison::AtLeast),
            Phrase::Permutation => self.permutation(found),
            Phrase::Implies | Phrase::Either => self.logic(found),
            Phrase::Degree => {
                let (&(block, [from, to]), most) =
                    (pair_rows(self.variables).first()?, self.variables.write(&x?, self.context)?.text);
                let vertices = self.earlier.iter().find_map(|claim| {
                    if let Claim::Bound { variable, end: End::High, limit, .. } = claim {
                        (*variable == to).then_some(&limit.text)
                    } else {
                        None
                    }
                })?;
                let text = format!(
                    "repeat i in 1..{vertices} {{ require count({} == i) + count({} == i) <= {most} }}",
                    all[from].name, all[to].name
                );
                self.claims.push(Claim::Condition {
                    block: all[from].path.iter().copied().rfind(|&outer| outer != block),
                    text,
                });
                Some(())
            }
            Phrase::Convex => {
                pair_rows(self.variables).first().map(|&(block, _)| self.claims.push(Claim::Polygon(block)))
            }
            phrase if let Some(word) = graph_word(phrase) => {
                let rows = pair_rows(self.variables);
                let trees: Vec<usize> = rows
                    .iter()
                    .map(|row| row.0)
                    .filter(|&block| vertices_of_tree(self.variables, block).is_some())
                    .collect();
                let blocks = if phrase == Phrase::Tree {
                    trees
                } else {
                    Vec::from_iter(rows.first().map(|row| row.0))
                };
                (!blocks.is_empty())
                    .then(|| self.claims.extend(blocks.into_iter().map(|block| Claim::Graph(block, word))))
            }
            _ => Some(()),
        }
    }

    fn limit(&mut self, found: &Found, comparison: Comparison, limit: Formula) -> Option<()> {
        let (sentence, end) = (
            self.sentence,
            if matches!(comparison, Comparison::AtMost | Comparison::Less) { End::High } else { End::Low },
        );
        let is_before = |phrase| {
            sentence.found.iter().any(|other| other.phrase == phrase && other.place.start < found.place.start)
        };
        (!is_before(Phrase::Answer)).then_some(())?;
        let is_length = sentence.has(Phrase::Length) || sentence.has(Phrase::String);
        if is_before(Phrase::Total) && (!self.gives_values || sentence.has(Phrase::OverTests)) {
            let named: Vec<Formula> = sentence
                .parts_in(0..found.place.start)
                .filter_map(|(_, part)| part.formula())
                .filter(|it| !it.names().is_empty())
                .collect();
            let tests = self.variables.steps.iter().find_map(|step| {
                if let Step::Open { rounds: Rounds::Counted { count, .. }, are_cases: true } = step {
                    Some(count)
                } else {
                    None
                }
            });
            let mut subjects: Vec<Formula> = named.into_iter().filter(|it| Some(it) != tests).collect();
            let all = &self.variables.all;
            // "The total length of all q strings" is no total of `q`, which is one value.
            let is_summed = |nth: usize| !all[nth].path.is_empty() || all[nth].is_array() || all[nth].is_text;
            subjects.retain(|it| {
                it.name().is_none() || self.variables.subject(it, self.context).into_iter().any(is_summed)
            });
            if subjects.is_empty() && sentence.has(Phrase::Length) && !all.iter().any(|own| own.is_text) {
                subjects.extend(all.iter().rev().find_map(|own| own.item.length.clone()));
            }
            if subjects.is_empty() {
                let likely = (0..all.len()).rfind(|&nth| all[nth].is_text && is_length).or_else(|| {
                    self.nearby
                        .last()
                        .copied()
                        .filter(|&nth| self.variables.is_list(nth) && !sentence.has(Phrase::OverTests))
                });
                subjects.push(self.formula_of(likely?)?);
            }
            subjects
                .into_iter()
                .for_each(|subject| self.compare(&Formula::Total(Box::new(subject)), comparison, &limit));
            return Some(());
        }
        let named = self.named_subjects(found);
        if let [expression] = &named[..]
            && expression.name().is_none()
            && !matches!(expression, Formula::Tuple(_))
        {
            self.compare(expression, comparison, &limit);
            return Some(());
        }
        let is_open = |nth: usize| !self.has_bound(nth, End::High);
        let labelled = self.labelled_subjects(found, is_open);
        let has_text = match &labelled[..] {
            [] => {
                let all = &self.variables.all;
                let mut open = (0..all.len()).filter(|&nth| is_open(nth)).peekable();
                let are_only_texts_open = open.peek().is_some() && open.all(|nth| self.is_text(nth));
                is_length && all.iter().any(|own| own.is_text)
                    || are_only_texts_open && !sentence.has(Phrase::Digits)
                    || sentence.has(Phrase::NoLeadingZero) && all.iter().all(|own| own.is_text)
            }
            _ if is_length => labelled.iter().any(|&nth| self.is_text(nth)),
            _ => labelled.iter().all(|&nth| self.is_text(nth)),
        };
        let is_size = |nth: usize| {
            !sentence.has(Phrase::Length)
                && !self.is_text(nth)
                && named.contains(&self.formula_of(nth).unwrap_or(Formula::Dots))
        };
        let mut subjects = self.subjects(
            found,
            |nth| self.is_text(nth) == has_text || is_size(nth),
            // Both ends of a range are of the same values.
            |nth| {
                !self.has_bound(nth, end)
                    && (found.phrase != Phrase::Between || !self.has_bound(nth, End::High))
            },
        );
        // The length of a road is not one of its ends.
        let is_weight =
            named.is_empty() && self.grammar.matches(Phrase::Weight, &sentence.template[..found.place.start]);
        for (_, ends @ [_, to]) in pair_rows(self.variables).into_iter().filter(|_| is_weight) {
            let all = &self.variables.all;
            let third = all.get(to + 1).filter(|it| it.line() == all[to].line() && !it.is_text);
            if third.is_some() && ends.iter().all(|end| subjects.contains(end)) {
                subjects = vec![to + 1];
            }
        }
        // Where a sentence explains its values, "from 1 to n" is seldom a new limit.
        subjects.retain(|&nth| {
            !self.has_bound(nth, end)
                || (!self.gives_values
                    && (self.context.sentence.is_none() || found.phrase != Phrase::Between))
        });
        subjects.retain(|&nth| {
            self.formula_of(nth).is_some_and(|own| {
                !limit.names().contains(&own.name().unwrap_or(&crate::statement::formula::Name::plain("")))
            })
        });
        (!subjects.is_empty()).then_some(())?;
        subjects.into_iter().try_for_each(|nth| {
            if is_before(Phrase::Absolute)
                || sentence.find(Phrase::Absolute).is_some_and(|it| it.place.start <= found.place.end + 2)
            {
                self.bound(nth, comparison.mirrored(), &limit.clone().negated())?;
            }
            self.bound(nth, comparison, &limit)
                .or_else(|| self.formula_of(nth).map(|own| self.compare(&own, comparison, &limit)))
        })
    }

    pub(super) fn options(&mut self, subjects: &[usize], options: &[Formula]) {
        let spelled = |option: &Formula| match option {
            Formula::Text(text) => Some(text.clone()),
            Formula::Name(name) => Some(name.base.clone()),
            _ => option.integer().map(|value| value.to_string()),
        };
        let tokens: Option<Vec<String>> = options.iter().map(spelled).collect();
        self.is_understood &= tokens.is_some() && !subjects.is_empty();
        for (&nth, tokens) in subjects.iter().zip(std::iter::repeat(tokens.unwrap_or_default())) {
            let are_letters = self.is_text(nth) && tokens.iter().all(|token| token.chars().count() == 1);
            self.claims.extend(if are_letters {
                tokens.into_iter().map(|letter| Claim::Characters(nth, letter)).collect()
            } else {
                vec![Claim::Options(nth, tokens)]
            });
        }
    }

    /// Quoted characters, and bare ones that a text has in the samples, are those of the texts that the sentence is about.
    fn quoted_characters(&mut self) {
        let (sentence, all) = (self.sentence, &self.variables.all);
        let parts: Vec<(usize, Formula)> = sentence
            .parts_in(0..sentence.template.len())
            .filter_map(|(at, part)| Some((at, part.formula()?)))
            .collect();
        let free: Vec<usize> = sentence.free_parts().into_iter().map(|(at, _)| at).collect();
        for (nth, (at, formula)) in parts.iter().enumerate() {
            let place = Found { phrase: Phrase::String, place: *at..*at + 3, arguments: [None, None] };
            let code = match formula {
                Formula::Text(code) if !code.contains(' ') => code.clone(),
                Formula::Binary(Binary::Subtract, first, last)
                    if let (Formula::Text(first), Formula::Text(last)) = (&**first, &**last) =>
                {
                    format!("{first}-{last}")
                }
                Formula::Integer(digit @ -1..=9) if free.contains(at) => digit.to_string(),
                Formula::Name(name)
                    if free.contains(at)
                        && name.subscripts.is_empty()
                        && self
                            .variables
                            .meant(name, self.context)
                            .iter()
                            .all(|&nth| all[nth].name != name.base) =>
                {
                    name.base.clone()
                }
                _ => continue,
            };
            let is_quoted = !matches!(formula, Formula::Integer(_) | Formula::Name(_));
            let occurs = |nth: usize| all[nth].tokens().any(|token| token.contains(&code));
            let is_word = |nth: usize| {
                code.len() > 1
                    && all[nth]
                        .tokens()
                        .all(|token| parts.iter().any(|(_, other)| *other == Formula::Text(token.into())))
            };
            let is_digit = |nth: usize| {
                let is_listed = self.nearby.contains(&nth)
                    && self.variables.is_list(nth)
                    && all[nth].item.is_unnamed()
                    && !self.gives_values;
                (matches!(formula, Formula::Text(_)) || is_listed)
                    && !all[nth].is_text
                    && code.parse::<i64>().is_ok()
                    && !self.has_bound(nth, End::High)
            };
            // "Of the letters ACGT".
            let is_alphabet = |nth: usize| {
                let used = |letter: char| all[nth].tokens().any(|token| token.contains(letter));
                code.len() > 2
                    && code.chars().filter(|&letter| used(letter)).count() > 1
                    && all[nth]
                        .tokens()
                        .all(|token| token != code && token.chars().all(|it| code.contains(it)))
            };
            let subjects = self.subjects(
                &place,
                |nth| (all[nth].is_text && (is_quoted || occurs(nth) || is_alphabet(nth))) || is_digit(nth),
                |_| true,
            );
            // `0`, …, `9` and "from `a` to `e`" are ranges.
            let earlier =
                parts[..nth].iter().rfind(|(_, other)| *other != Formula::Dots).and_then(|(from, other)| {
                    if let Formula::Text(first) = other { Some((*from, first)) } else { None }
                });
            let is_range = |from: usize| {
                parts[nth - 1].1 == Formula::Dots
                    || [" through ", " to ", "から", "~", "부터 "]
                        .contains(&&sentence.template[from + 3..*at])
            };
            let range =
                earlier.filter(|&(from, _)| is_range(from)).map(|(_, first)| format!("{first}-{code}"));
            for subject in subjects {
                match () {
                    () if is_word(subject) || !all[subject].is_text => {
                        self.claims.push(Claim::Options(subject, vec![code.clone()]))
                    }
                    () if code.chars().count() == 1 || matches!(formula, Formula::Binary(..)) => {
                        self.claims.push(Claim::Characters(subject, range.clone().unwrap_or(code.clone())))
                    }
                    () if is_alphabet(subject) => self.claims.extend(
                        code.trim_matches('"')
                            .chars()
                            .map(|letter| Claim::Characters(subject, letter.into())),
                    ),
                    () => {}
                }
            }
        }
    }

    fn distinct(&mut self, found: &Found) -> Option<()> {
        let (named, variables) = (self.named_subjects(found), self.variables);
        let lists: Vec<usize> = (0..variables.all.len()).filter(|&nth| variables.is_list(nth)).collect();
        let mut subjects = self.subjects(found, |nth| !named.is_empty() || lists.contains(&nth), |_| true);
        subjects.dedup();
        if lists.is_empty() && named.is_empty() && (2..=4).contains(&self.nearby.len()) {
            self.pairwise(&self.nearby.clone(), Comparison::NotEqual);
            return Some(());
        }
        let are_tuples = named.is_empty()
            || named.iter().any(|it| matches!(it, Formula::Tuple(_)))
            || self
                .sentence
                .parts_in(found.place.clone())
                .filter(|(_, it)| it.formula().is_some_and(|it| it.name().is_some()))
                .count()
                > 1
            || (self.grammar.matches(Phrase::Pairs, &self.sentence.template) && !self.gives_values);
        if named.is_empty() {
            let last = *subjects.last()?;
            subjects.retain(|&nth| {
                if variables.all[last].is_array() {
                    nth == last
                } else {
                    variables.rows_of(nth) == variables.rows_of(last)
                }
            });
            let is_mentioned = |&nth: &usize| {
                self.sentence.nouns.iter().any(|noun| variables.all[nth].label.last() == Some(&noun.stem))
            };
            if !self.gives_values && !self.sentence.has(Phrase::Pairs) && subjects.iter().any(is_mentioned) {
                subjects.retain(is_mentioned);
            }
            subjects.truncate(if self.sentence.has(Phrase::Pairs) { 2 } else { usize::MAX });
        }
        match &subjects[..] {
            [_, _, ..] if !are_tuples && subjects.iter().all(|&nth| !variables.all[nth].is_array()) => {
                self.pairwise(&subjects, Comparison::NotEqual)
            }
            [_, _, ..] if subjects.iter().all(|&nth| variables.all[nth].is_array()) => {
                subjects.iter().try_for_each(|&nth| self.order(&[nth], Comparison::NotEqual))?
            }
            _ => self.order(&subjects, Comparison::NotEqual)?,
        }
        Some(())
    }

    fn ordered(&mut self, found: &Found, comparison: Comparison) -> Option<()> {
        let subjects = self.subjects(found, |nth| self.variables.is_list(nth), |_| true);
        self.order(&subjects[..subjects.len().min(1)], comparison)
    }

    fn permutation(&mut self, found: &Found) -> Option<()> {
        let variables = self.variables;
        let lists =
            self.subjects(found, |nth| variables.is_list(nth) && !variables.all[nth].is_text, |_| true);
        (!lists.is_empty()).then_some(())?;
        lists.into_iter().try_for_each(|list| {
            let rows = variables.rows_of(list).and_then(|block| {
                if let Step::Open { rounds: Rounds::Counted { count, .. }, .. } = &variables.steps[block] {
                    Some(count)
                } else {
                    None
                }
            });
            let (length, first) = (
                variables.all[list].item.length.as_ref().or(rows)?,
                i128::from(!variables.all[list].tokens().any(|token| token == "0")),
            );
            self.bound(list, Comparison::AtLeast, &Formula::Integer(first))?;
            self.bound(list, Comparison::AtMost, &length.clone().plus(first - 1))?;
            self.order(&[list], Comparison::NotEqual)
        })
    }

    /// "If … then …" and "… or …".
    fn logic(&mut self, found: &Found) -> Option<()> {
        let chains = |nth| {
            Vec::from_iter(
                self.sentence
                    .argument(found, nth)
                    .into_iter()
                    .filter_map(|part| if let Part::Chain(chain) = part { Some(chain) } else { None }),
            )
        };
        let (premise, sides) =
            if found.phrase == Phrase::Implies { (chains(0).pop(), chains(1)) } else { (None, chains(0)) };
        let premise = premise.filter(|premise| !is_about_indices(premise, self.variables));
        let place = found.arguments[usize::from(found.phrase == Phrase::Implies)].clone()?;
        let is_either = found.phrase == Phrase::Either
            || ["or", "または", "もしくは"]
                .iter()
                .any(|word| self.sentence.template[place.clone()].contains(word));
        if premise.is_none() && !is_either {
            sides.into_iter().for_each(|chain| self.chain(chain));
            return Some(());
        }
        let simple: Option<Vec<(&Formula, Comparison, &Formula)>> = sides
            .iter()
            .map(|chain| {
                (chain.comparisons.len() == 1)
                    .then(|| (&chain.groups[0][0], chain.comparisons[0], &chain.groups[1][0]))
            })
            .collect();
        if let (None, Some(simple)) = (premise, simple) {
            let lists: Option<Vec<Vec<usize>>> = simple
                .iter()
                .map(|&(left, comparison, right)| self.compared_lists(left, comparison, right))
                .collect();
            if let Some(lists) = lists {
                return self.order(&lists.concat(), Comparison::NotEqual);
            }
            if simple.iter().all(|&(left, comparison, right)| {
                left == simple[0].0 && comparison == Comparison::Equal && right.names().is_empty()
            }) {
                let subjects = self.variables.meant(simple[0].0.name()?, self.context);
                let further = self.sentence.argument(found, 0).into_iter().filter_map(Part::formula);
                self.options(
                    &subjects,
                    &Vec::from_iter(simple.iter().map(|side| side.2.clone()).chain(further)),
                );
                return Some(());
            }
        }
        let whole = |chain: &Chain| {
            let links = chain.groups.windows(2).zip(&chain.comparisons).flat_map(|(pair, &comparison)| {
                pair[0]
                    .iter()
                    .flat_map(move |left| pair[1].iter().map(move |right| (left, comparison, right)))
            });
            Some(joined(
                links
                    .map(|(left, comparison, right)| self.condition(left, comparison, right))
                    .collect::<Option<_>>()?,
                " and ",
            ))
        };
        let mut written = joined(
            sides.iter().map(|chain| whole(chain)).collect::<Option<_>>()?,
            if is_either { " or " } else { " and " },
        );
        if let Some(premise) = premise {
            let premise = whole(premise)?;
            written =
                joined(vec![Written { text: format!("not ({})", premise.text), ..premise }, written], " or ");
        }
        self.require(&written);
        // One side gives the range, and the other a value outside it, as in "a = -1 or 1 ≤ a ≤ n".
        for chain in &sides {
            if let [low, inner, high] = &chain.groups[..] {
                let others = sides
                    .iter()
                    .filter(|other| other.groups.len() == 2 && other.groups[0] == *inner)
                    .filter_map(|other| other.groups[1][0].integer());
                self.imply(
                    &inner[0],
                    End::Low,
                    &others.chain(low[0].integer()).min().map_or(low[0].clone(), Formula::Integer),
                );
                self.imply(&inner[0], End::High, &high[0]);
            }
        }
        Some(())
    }
}
