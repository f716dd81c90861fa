//! The claims of listed tokens and quoted characters.

use super::{Claim, End, Reader};
use crate::spec::Binary;
use crate::statement::formula::Formula;
use crate::statement::phrases::{Found, Phrase};

impl Reader<'_> {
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
    pub(super) fn quoted_characters(&mut self) {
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

    /// How often a character or a number is there.
    pub(super) fn occurs(&mut self, found: &Found, token: Formula) -> Option<()> {
        let all = &self.variables.all;
        let token = match token {
            Formula::Text(token) => token,
            value => value.integer()?.to_string(),
        };
        let count = self
            .variables
            .write(&self.sentence.value(found, 0).unwrap_or(Formula::Integer(1)), self.context)?
            .text;
        let sign = if found.phrase == Phrase::Occurs { "==" } else { ">=" };
        let has_token = |nth: usize| all[nth].is_array() && all[nth].tokens().any(|own| own == token);
        let subjects = Some(self.subjects(found, |nth| all[nth].is_text, |_| true))
            .filter(|texts| !texts.is_empty())
            .unwrap_or_else(|| self.subjects(found, has_token, |_| true));
        for &nth in &subjects {
            let block = all[nth].path.iter().copied().rfind(|&step| self.variables.are_cases(step));
            let text = format!("require {} {sign} {count}", all[nth].count_of(&token));
            self.claims.push(Claim::Condition { block, text });
        }
        (!subjects.is_empty()).then_some(())
    }
}
