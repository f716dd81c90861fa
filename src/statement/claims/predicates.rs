//! The claims of stock phrases, each about the names that stand before it.

use super::graphs::{graph_word, pair_rows, vertices_of_tree};
use super::{Claim, End, Reader};
use crate::spec::{Binary, Comparison};
use crate::statement::formula::Formula;
use crate::statement::layout::Step;
use crate::statement::phrases::{Found, Phrase};
use crate::statement::sentence::Part;
use crate::statement::variables::{Variable, Written};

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
            Phrase::Equal if sentence.has(Phrase::Total) && !self.gives_values => {
                self.total_limit(found, Comparison::Equal, &x?)
            }
            Phrase::Equal => {
                let [subject] = <[Formula; 1]>::try_from(self.named_subjects(found)).ok()?;
                let is_stated =
                    !self.gives_values && !self.grammar.matches(Phrase::Conditional, &sentence.template);
                is_stated.then_some(x?).map(|x| self.compare(&subject, Comparison::Equal, &x))
            }
            Phrase::KindOccurs => {
                let tag = x?.integer()?.to_string();
                let has_tag = |own: &&Variable| matches!(&self.variables.steps[own.place[0]], Step::OneOf(forms) if forms[own.place[1]][0].literal.as_ref() == Some(&tag));
                let own = all.iter().filter(has_tag).find(|own| !own.is_text)?;
                let block = own.path.iter().rev().nth(1).copied();
                self.claims.push(Claim::Condition { block, text: format!("require len({}) >= 1", own.name) });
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
                let is_positive = |nth: usize| {
                    self.earlier.iter().chain(&self.claims).any(|claim| claim.bounds(nth, End::Low))
                };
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
                let subjects =
                    Some(self.named_subjects(found)).filter(|named| !named.is_empty()).or_else(|| {
                        let labelled = self.labelled_subjects(found, |_| true);
                        let unnamed = if labelled.is_empty() { &self.nearby } else { &labelled };
                        unnamed.iter().map(|&nth| self.formula_of(nth)).collect()
                    })?;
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
            Phrase::Occurs | Phrase::OccursAtLeast => sentence
                .argument(found, 1)
                .into_iter()
                .try_for_each(|token| self.occurs(found, token.formula()?)),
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
            Phrase::Distinct
                if !self.gives_values
                    && self.grammar.matches(Phrase::Permission, &sentence.template[found.place.end..])
                    && !sentence.template[found.place.end..].contains(',') =>
            {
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
}
