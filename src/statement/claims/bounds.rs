//! The claims of a limit on one value.

use super::{Claim, End, Reader};
use crate::spec::{Binary, Comparison};
use crate::statement::formula::{Formula, Name};
use crate::statement::variables::Written;

impl Reader<'_> {
    /// It fails unless all that the limit uses is there, as single values, when the value is read.
    pub(super) fn bound(&mut self, variable: usize, comparison: Comparison, limit: &Formula) -> Option<()> {
        let own = &self.variables.all[variable];
        let is_real = !own.is_text && own.tokens().any(|token| token.contains('.'));
        let (ends, shift): (&[End], _) = match comparison {
            Comparison::AtMost => (&[End::High], 0),
            Comparison::AtLeast => (&[End::Low], 0),
            Comparison::Equal => (&[End::Low, End::High], 0),
            Comparison::Less => (&[End::High], -1),
            Comparison::Greater => (&[End::Low], 1),
            Comparison::NotEqual => return None,
        };
        // A description's `/` rounds down, and a statement's is exact unless it says otherwise.
        let is_exact =
            !is_real && !["floor", "⌊", "ceil", "⌈"].iter().any(|it| self.sentence.text.contains(it));
        let shifted = match (limit.clone(), comparison) {
            (Formula::Binary(Binary::Divide, above, below), Comparison::AtLeast) if is_exact => {
                above.with(Binary::Add, (*below).clone()).plus(-1).with(Binary::Divide, *below)
            }
            (Formula::Binary(Binary::Divide, above, below), Comparison::Less) if is_exact => {
                above.plus(-1).with(Binary::Divide, *below)
            }
            (limit, _) => limit.plus(if is_real { 0 } else { shift }),
        };
        let written =
            self.variables.write(&shifted, self.context).filter(|_| !matches!(limit, Formula::Text(_)))?;
        let is_there = |&nth: &usize| nth < variable && own.path.starts_with(&self.variables.all[nth].path);
        let is_single = |nth: &usize| is_there(nth) && !self.variables.all[*nth].is_array();
        let is_complete = |&nth: &usize| {
            nth < variable
                && (self.variables.rows_of(nth).is_none()
                    || !own.path.starts_with(&self.variables.all[nth].path))
        };
        (written.plain.iter().all(is_single)
            && written.whole.iter().all(is_complete)
            && (!written.has_index || (self.variables.is_list(variable) && written.whole.is_empty())))
        .then_some(())?;
        self.claims.extend(ends.iter().map(|&end| Claim::Bound {
            variable,
            end,
            limit: written.clone(),
            is_implied: false,
        }));
        (!is_real || shift == 0).then_some(())
    }

    /// A limit on a sum or a product of positive values is one on each.
    pub(super) fn imply(&mut self, formula: &Formula, end: End, limit: &Formula) {
        match formula {
            Formula::Binary(Binary::Add | Binary::Multiply, left, right) => {
                [left, right].into_iter().for_each(|part| self.imply(part, end, limit))
            }
            Formula::Total(item) if end == End::High => {
                self.imply(&item.generic(), end, limit);
                self.imply(&Formula::Bars(item.clone()), end, limit);
            }
            Formula::Name(name)
                if name.base.len() == 2 && self.variables.meant(name, self.context).is_empty() =>
            {
                name.base.chars().for_each(|letter| {
                    self.imply(&Formula::Name(Name::plain(&letter.to_string())), end, limit)
                });
            }
            _ => {
                for variable in self.variables.subject(formula, self.context) {
                    let written = self.variables.write(limit, self.context).filter(|it| {
                        it.whole.is_empty()
                            && !it.has_index
                            && it.plain.iter().all(|&nth| nth < variable && !self.variables.is_list(nth))
                    });
                    self.claims.extend(
                        written.filter(|_| !matches!(limit, Formula::Text(_))).map(|limit| Claim::Bound {
                            variable,
                            end,
                            limit,
                            is_implied: true,
                        }),
                    );
                }
            }
        }
    }

    /// A number that is too long to be one, such as `N < 10^100`, is a string of digits.
    pub(super) fn big_number(&mut self, text: usize, comparison: Comparison, limit: &Formula) -> Option<()> {
        let name = &self.variables.all[text].name;
        self.variables.all[text]
            .tokens()
            .flat_map(str::bytes)
            .all(|byte| byte.is_ascii_digit())
            .then_some(())?;
        match (comparison, limit) {
            (Comparison::Less | Comparison::AtMost, Formula::Binary(Binary::Power, base, digits))
                if base.integer() == Some(10) =>
            {
                self.claims.push(Claim::Characters(text, "0-9".into()));
                self.big_number(text, Comparison::AtLeast, &Formula::Integer(0))?;
                self.bound(text, Comparison::AtMost, digits)
            }
            (Comparison::AtLeast, Formula::Integer(least @ 0..=1)) => {
                let text_of = if *least == 0 {
                    format!("{name}[1] != \"0\" or {name} == \"0\"")
                } else {
                    format!("{name}[1] != \"0\"")
                };
                self.require(&Written { text: text_of, plain: vec![text], ..Written::default() });
                Some(())
            }
            _ => None,
        }
    }
}
