//! The claims of comparisons: limits, orders and conditions.

use super::{Claim, End, Reader};
use crate::spec::{Binary, Comparison, Order};
use crate::statement::formula::{Chain, Formula, Name};
use crate::statement::phrases::Phrase;
use crate::statement::sentence::Part;
use crate::statement::variables::{Context, Variables, Written};

/// `1 ≤ i ≤ n` and `i ≠ j` only say which elements are meant.
pub fn is_about_indices(chain: &Chain, variables: &Variables) -> bool {
    let names: Vec<&Name> = chain.groups.iter().flatten().flat_map(Formula::names).collect();
    let is_unknown = |name: &&Name| {
        name.subscripts.is_empty()
            && name.base.len() == 1
            && variables
                .meant(name, Context::default())
                .iter()
                .all(|&nth| variables.all[nth].item.name.as_ref().is_some_and(|own| own.base != name.base))
    };
    let is_index = |name: &&Name| is_unknown(name) && (name.is_index() || names.iter().all(is_unknown));
    chain.groups.iter().flatten().filter_map(Formula::name).any(|name| is_index(&name))
        && (!names.iter().any(|name| name.is_generic())
            || names.iter().any(|name| name.base == "j" && is_unknown(name)))
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
    }
}

/// Whether they are two elements of one list, such as `a_i` and `a_j`.
fn are_siblings(left: &Formula, right: &Formula) -> bool {
    left.name().zip(right.name()).is_some_and(|(left, right)| {
        left.base == right.base
            && left.subscripts != right.subscripts
            && !left.subscripts.is_empty()
            && !right.subscripts.is_empty()
    })
}

impl Reader<'_> {
    pub(super) fn chain(&mut self, chain: &Chain) {
        let has_length = chain.groups.iter().flatten().any(|side| self.named_length(side).is_some());
        if is_about_indices(chain, self.variables) && !has_length {
            return;
        }
        let listed = |group: &Vec<Formula>| match Part::of_list(group).and_then(|list| list.formula()) {
            Some(any) => vec![any],
            None => group.iter().map(|side| self.named_length(side).unwrap_or(side.clone())).collect(),
        };
        let mut chain = Chain {
            groups: chain.groups.iter().map(listed).collect(),
            comparisons: chain.comparisons.clone(),
        };
        if let Some(dots) = chain.groups.iter().position(|group| group == &[Formula::Dots]) {
            let is_known = self.collapse_dots(&mut chain, dots).is_some();
            self.is_understood &= is_known;
        }
        if let ([subjects, options], [Comparison::Equal]) = (&chain.groups[..], &chain.comparisons[..])
            && (options.len() > 1
                || matches!(options[0], Formula::Text(_))
                    && subjects.iter().all(|it| it.name().is_some_and(Name::is_generic)))
        {
            let subjects: Vec<usize> = subjects
                .iter()
                .filter_map(Formula::name)
                .flat_map(|name| self.variables.meant(name, self.context))
                .collect();
            return self.options(&subjects, options);
        }
        for (pair, &comparison) in chain.groups.windows(2).zip(&chain.comparisons) {
            for (left, right) in
                pair[0].iter().flat_map(|left| pair[1].iter().map(move |right| (left, right)))
            {
                self.compare(left, comparison, right);
            }
        }
        // `1 ≤ l < r ≤ 9` bounds `n·m`, `x - y` and the like from both ends too.
        if let [low, .., high] = &chain.groups[..]
            && chain
                .comparisons
                .iter()
                .all(|it| matches!(it, Comparison::Less | Comparison::AtMost | Comparison::Equal))
            && chain.comparisons.iter().any(|&it| it != Comparison::Equal)
        {
            for inner in chain.groups[1..chain.groups.len() - 1].iter().flatten() {
                self.imply(inner, End::Low, &low[0]);
                self.imply(inner, End::High, &high[0]);
            }
        }
    }

    /// `|s|`, for the `n` of "a string of length n" that the input does not have.
    pub(super) fn named_length(&self, formula: &Formula) -> Option<Formula> {
        let stated = self.sentence.value(self.sentence.find(Phrase::OfLength)?, 0)?;
        (stated == *formula && self.variables.meant(formula.name()?, self.context).is_empty())
            .then_some(())?;
        let text = self.nearby.iter().find(|&&nth| self.variables.all[nth].is_text)?;
        Some(Formula::Bars(Box::new(self.formula_of(*text)?)))
    }

    /// `1 ≤ a_1 < … < a_n ≤ m` becomes an order and `1 ≤ a_i ≤ m`.
    fn collapse_dots(&mut self, chain: &mut Chain, dots: usize) -> Option<()> {
        let last = chain.groups.get(dots + 1)?[0].clone();
        let is_member = |group: &Vec<Formula>| {
            group[0] == Formula::Dots || group[0] == last || are_siblings(&group[0], &last)
        };
        let start = (0..dots).rev().take_while(|&at| is_member(&chain.groups[at])).last()?;
        let end = (dots..chain.groups.len()).take_while(|&at| is_member(&chain.groups[at])).last()?;
        // In `1 = a_1 < …`, the equality is about the first alone.
        for (link, inner, outer) in
            [(start.wrapping_sub(1), start, start.wrapping_sub(1)), (end, end, end + 1)]
        {
            if chain.comparisons.get(link) == Some(&Comparison::Equal) {
                self.compare(&chain.groups[inner][0], Comparison::Equal, &chain.groups[outer][0]);
                chain.comparisons[link] = Comparison::AtMost;
            }
        }
        chain.groups.splice(start..=end, [vec![last.generic()]]);
        let comparison = chain.comparisons.drain(start..end).next()?;
        self.order(&self.variables.meant(last.generic().name()?, self.context), comparison)
    }

    /// Each value of these lists stands so to the next, or for `≠` to every other.
    pub(super) fn order(&mut self, lists: &[usize], comparison: Comparison) -> Option<()> {
        let order = match comparison {
            Comparison::NotEqual => Some(Order::Distinct),
            Comparison::Less => Some(Order::Increasing),
            Comparison::AtMost => Some(Order::Sorted),
            _ => None,
        };
        let all = &self.variables.all;
        let (first, name) = (*lists.first()?, |nth: usize| all[nth].name.clone());
        match (order, self.variables.rows_of(first)) {
            _ if lists.len() > 1 && !lists.iter().any(|&nth| self.variables.is_list(nth)) => {
                self.pairwise(lists, comparison)
            }
            (Some(order), _) if all[first].is_array() && lists.len() == 1 => {
                self.claims.push(Claim::Order(first, order))
            }
            (Some(order), Some(block)) => {
                self.claims.push(Claim::RoundOrder { block, order, keys: lists.to_vec() })
            }
            (None, _) if self.variables.is_list(first) => {
                let text = format!("{0}[i] {1} {0}[i+1]", name(first), sign(comparison));
                self.require(&Written { text, whole: vec![first], ..Written::default() });
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn pairwise(&mut self, values: &[usize], comparison: Comparison) {
        for (nth, &later) in values.iter().enumerate() {
            for &earlier in
                &values[if comparison == Comparison::NotEqual { 0 } else { nth.saturating_sub(1) }..nth]
            {
                let text = format!(
                    "{} {} {}",
                    self.variables.all[earlier].name,
                    sign(comparison),
                    self.variables.all[later].name
                );
                self.require(&Written { text, plain: vec![earlier, later], ..Written::default() });
            }
        }
    }

    /// In each alternative that has all of its names.
    pub(super) fn compare(&mut self, left: &Formula, comparison: Comparison, right: &Formula) {
        let names = [left.names(), right.names()].concat();
        let meant = names
            .iter()
            .flat_map(|name| self.variables.meant(name, self.context))
            .map(|nth| &self.variables.all[nth]);
        let mut alternatives: Vec<_> = meant
            .filter(|variable| variable.is_in_alternative)
            .map(|variable| Some(variable.line()))
            .collect();
        alternatives.sort_unstable();
        alternatives.dedup();
        alternatives.extend(alternatives.is_empty().then_some(None));
        let mut is_held = false;
        for alternative in alternatives {
            self.context.alternative = alternative;
            is_held |= self.compare_here(left, comparison, right).is_some();
        }
        (self.context.alternative, self.is_understood) = (None, self.is_understood && is_held);
    }

    fn compare_here(&mut self, left: &Formula, comparison: Comparison, right: &Formula) -> Option<()> {
        if let Some(lists) = self.compared_lists(left, comparison, right) {
            return self.order(&lists, comparison);
        }
        let subjects = [left, right].map(|side| self.variables.subject(side, self.context));
        let (is_rising, is_falling) = (
            matches!(comparison, Comparison::Less | Comparison::AtMost),
            matches!(comparison, Comparison::Greater | Comparison::AtLeast),
        );
        if let ([one], [other], true) = (&subjects[0][..], &subjects[1][..], is_rising || is_falling) {
            self.claims.push(if is_rising {
                Claim::Ordered(*one, *other)
            } else {
                Claim::Ordered(*other, *one)
            });
        }
        for (side, comparison, other) in [(left, comparison, right), (right, comparison.mirrored(), left)] {
            let own = self.variables.subject(side, self.context);
            let is_length = |&nth: &usize| !self.variables.all[nth].is_text || side.name().is_none();
            if !own.is_empty()
                && own.iter().all(is_length)
                && own.iter().all(|&variable| self.bound(variable, comparison, other).is_some())
            {
                return Some(());
            }
            match (side, comparison) {
                (Formula::Bars(inner), Comparison::AtMost | Comparison::Less)
                    if own.is_empty() && !self.variables.subject(inner, self.context).is_empty() =>
                {
                    self.compare_here(inner, comparison, other)?;
                    return self.compare_here(inner, comparison.mirrored(), &other.clone().negated());
                }
                (Formula::Name(_), _)
                    if let [text] = own[..]
                        && self.variables.all[text].is_text
                        && (is_rising || is_falling) =>
                {
                    return self.big_number(text, comparison, other);
                }
                (Formula::Bars(_), Comparison::AtLeast) if other.integer() == Some(0) => return Some(()),
                (Formula::Name(name), _)
                    if let (Some(&text), Some(digit @ 0..=9), true) = (
                        self.variables.meant(name, self.context).first(),
                        other.integer(),
                        name.is_generic() && (is_rising || is_falling),
                    ) && self.variables.all[text].is_text =>
                {
                    let upper = matches!(comparison, Comparison::AtMost).then(|| format!("0-{digit}"));
                    self.claims.extend(upper.map(|digits| Claim::Characters(text, digits)));
                    return Some(());
                }
                (_, Comparison::AtMost | Comparison::Less | Comparison::Equal) => {
                    self.imply(side, End::High, other)
                }
                _ => {}
            }
        }
        let written = self.condition(left, comparison, right)?;
        self.require(&written);
        // What comes later limits it, so that no limit has to be guessed.
        if let ([variable], true, None) = (&subjects[0][..], is_rising, right.name())
            && !self.is_text(*variable)
            && !self.earlier.iter().chain(&self.claims).any(|claim| claim.bounds(*variable, End::High))
        {
            self.imply(left, End::High, &Formula::Integer(10i128.pow(18)));
        }
        Some(())
    }

    /// The lists of `a_i ≠ a_j`, `a_i < a_{i+1}` and `(a_i, b_i) ≠ (a_j, b_j)`.
    pub(super) fn compared_lists(
        &self,
        left: &Formula,
        comparison: Comparison,
        right: &Formula,
    ) -> Option<Vec<usize>> {
        let parts = |side: &Formula| {
            if let Formula::Tuple(parts) = side { parts.clone() } else { vec![side.clone()] }
        };
        let (left, right) = (parts(left), parts(right));
        let last = |side: &Formula| side.name().and_then(|name| name.subscripts.last().cloned());
        let (from, to) = (last(&left[0])?, last(&right[0])?);
        let is_any_pair = comparison == Comparison::NotEqual
            && [&from, &to]
                .iter()
                .all(|it| it.name().is_some() || matches!(it, Formula::Binary(Binary::Multiply, ..)));
        let is_next = comparison != Comparison::NotEqual
            && comparison != Comparison::Equal
            && (from.clone().plus(1) == to
                || (from.name().is_some_and(Name::is_index) && to.name().is_some_and(Name::is_index)));
        (left.len() == right.len()
            && left.iter().zip(&right).all(|(left, right)| are_siblings(left, right))
            && (is_any_pair || is_next))
            .then_some(())?;
        let list = |side: &Formula| {
            self.variables
                .meant(side.generic().name()?, self.context)
                .first()
                .copied()
                .filter(|&nth| self.variables.is_list(nth))
        };
        left.iter().map(list).collect::<Option<Vec<_>>>().filter(|_| from.integer().is_none())
    }

    pub(super) fn condition(
        &self,
        left: &Formula,
        comparison: Comparison,
        right: &Formula,
    ) -> Option<Written> {
        if let (Formula::Tuple(left), Formula::Tuple(right), Comparison::NotEqual) = (left, right, comparison)
        {
            let parts = left.iter().zip(right).map(|(left, right)| self.condition(left, comparison, right));
            return Some(joined(parts.collect::<Option<_>>()?, " or "));
        }
        let is_text = |side: &Formula| {
            side.name().is_some_and(|name| {
                self.variables.meant(name, self.context).iter().any(|&nth| self.variables.all[nth].is_text)
            })
        };
        let as_text = |side: &Formula, other| {
            side.integer()
                .filter(|digit| is_text(other) && (0..10).contains(digit))
                .map_or(side.clone(), |digit| Formula::Text(digit.to_string()))
        };
        let sides = [as_text(left, right), as_text(right, left)]
            .map(|side| self.variables.write(&side, self.context));
        let uses_j = |side: &Formula| {
            side.names().iter().any(|name| name.subscripts == [Formula::Name(Name::plain("j"))])
        };
        let is_across_rows = uses_j(left) != uses_j(right)
            && [left, right].iter().all(|side| side.names().iter().any(|name| name.is_generic()));
        // `a_ij = a_ji` would say nothing.
        (!is_across_rows && sides[0] != sides[1])
            .then_some(joined(sides.into_iter().collect::<Option<_>>()?, &format!(" {} ", sign(comparison))))
    }
}

pub fn joined(parts: Vec<Written>, separator: &str) -> Written {
    Written {
        text: parts.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(separator),
        plain: parts.iter().flat_map(|part| part.plain.clone()).collect(),
        whole: parts.iter().flat_map(|part| part.whole.clone()).collect(),
        has_index: parts.iter().any(|part| part.has_index),
    }
}
