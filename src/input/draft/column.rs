//! The tokens that one place of an outline took, and how they relate to earlier values.

use super::fit::{Fit, Position};
use super::outline::{DraftCount, Step, Var, rows_of, vars_in_scope};
use super::sample::Token;
use crate::spec::Components;

pub struct TokenColumn<'f> {
    pub fit: &'f Fit<'f>,
    /// The values read before it.
    pub scope: Vec<Var>,
    /// For each line, one token or an array's.
    pub cells: Vec<(&'f [Token<'f>], &'f Position)>,
}

impl<'f> TokenColumn<'f> {
    /// Each single value, then the array.
    pub fn of_line(fit: &'f Fit<'f>, step: usize) -> Vec<Self> {
        let Step::Line { singles, array } = fit.steps[step] else { return Vec::new() };
        let outer = vars_in_scope(&fit.steps[..step]);
        let column = |nth: usize| {
            let scope = outer.iter().copied().chain((0..nth).map(|nth| Var { step, nth })).collect();
            let part =
                |tokens: &'f [Token<'f>]| if nth < singles { &tokens[nth..=nth] } else { &tokens[nth..] };
            Self { fit, scope, cells: fit.lines(step).map(|(tokens, place)| (part(tokens), place)).collect() }
        };
        (0..singles + usize::from(array.is_some())).map(column).collect()
    }

    /// Each first token, with the columns that follow it.
    pub fn of_kinds(fit: &'f Fit<'f>, step: usize) -> Vec<(Token<'f>, Vec<Self>)> {
        let mut kinds: Vec<(Token, Vec<Self>)> = Vec::new();
        let scope = vars_in_scope(&fit.steps[..step]);
        for (tokens, place) in fit.lines(step) {
            let known = kinds.iter().position(|(tag, _)| tag.text == tokens[0].text).unwrap_or_else(|| {
                let empty = |_| Self { fit, scope: scope.clone(), cells: Vec::new() };
                kinds.push((tokens[0], (1..tokens.len()).map(empty).collect()));
                kinds.len() - 1
            });
            let cells = kinds[known].1.iter_mut().zip(tokens[1..].chunks(1));
            cells.for_each(|(column, token)| column.cells.push((token, place)));
        }
        kinds.sort_by_key(|(tag, _)| tag.integer());
        kinds
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'f Token<'f>> {
        self.cells.iter().flat_map(|(tokens, _)| *tokens)
    }

    pub fn integers(&self) -> Option<Vec<i128>> {
        self.tokens().map(Token::integer).collect()
    }

    pub fn is_mixed(&self) -> bool {
        self.tokens().any(Token::is_word) && self.tokens().any(|token| token.number.is_some())
    }

    /// Whether `test` holds of each token and the value that `var` had there.
    pub fn always(&self, var: Var, test: impl Fn(&Token, i128) -> bool) -> bool {
        self.cells.iter().all(|(tokens, place)| {
            place
                .value(self.fit.samples, var)
                .is_some_and(|value| tokens.iter().all(|token| test(token, value)))
        })
    }

    /// The value that gives the length of these strings, and what is added to it.
    pub fn stated_length(&self) -> Option<(Var, i128)> {
        let longest = self.tokens().map(Token::len).max()?;
        let lengths_vary = self.tokens().any(|token| token.len() != longest);
        // Numbers have a length too, so digits need more evidence than letters.
        let is_text = self.tokens().any(|token| token.number.is_none())
            || self.tokens().all(|token| token.text.bytes().all(|digit| matches!(digit, b'0' | b'1')))
                && longest > 1
            || self.tokens().all(|token| token.integer() > Some(0))
                && longest > 3
                && (lengths_vary || self.cells.len() > 2);
        let is_count = |var: &Var| {
            self.fit
                .steps
                .iter()
                .filter_map(|step| step.count())
                .flat_map(DraftCount::vars)
                .any(|used| used == *var)
        };
        let mut vars = self.scope.clone();
        vars.sort_by_key(is_count);
        let offsets = [0, -1].into_iter().filter(|&plus| is_text && (plus == 0 || lengths_vary));
        let mut forms = offsets.flat_map(|plus| vars.iter().map(move |&var| (var, plus)));
        forms.find(|&(var, plus)| {
            (longest > 1 || !is_count(&var))
                && self.always(var, |token, value| token.len() as i128 == value + plus)
        })
    }

    /// 1 if all lie in `1..var`, or else 0 if all lie in `0..var-1`.
    pub fn base_within(&self, var: Var) -> Option<i128> {
        [1, 0].into_iter().find(|&base| self.lies_within(var, base))
    }

    fn lies_within(&self, var: Var, base: i128) -> bool {
        self.always(var, |token, size| {
            token.integer().is_some_and(|value| (base..base + size).contains(&value))
        })
    }
}

/// If the line is an edge: the number of vertices, and the first vertex.
pub fn vertices(fit: &Fit, step: usize) -> Option<(Var, i128)> {
    let (Step::Line { singles: 2.., array: None }, (count, plus)) =
        (fit.steps[step], rows_of(fit.steps, step)?.offset()?)
    else {
        return None;
    };
    let columns = TokenColumn::of_line(fit, step);
    let lone = Step::Line { singles: 1, array: None };
    let var = match plus {
        -1 => count,
        0 if count.nth > 0 => Var { nth: 0, ..count },
        0 if count.step > 0 && fit.steps[count.step - 1..=count.step] == [lone; 2] => {
            Var { step: count.step - 1, nth: 0 }
        }
        _ => return None,
    };
    // After an array of that length, pairs of places in it are queries.
    let has_array = fit.steps[..step].iter().any(
        |step| matches!(step, Step::Line { array: Some(count), .. } if count.offset() == Some((var, 0))),
    );
    let are_ranges = || fit.lines(step).all(|(tokens, _)| tokens[0].integer() <= tokens[1].integer());
    let has_string = || {
        (0..step)
            .flat_map(|step| TokenColumn::of_line(fit, step))
            .any(|column| column.stated_length() == Some((var, 0)))
    };
    if plus == 0 && (has_array || has_string()) && are_ranges() {
        return None;
    }
    let base =
        [1, 0].into_iter().find(|&base| columns[..2].iter().all(|ends| ends.lies_within(var, base)))?;
    Some((var, base))
}

/// Whether each run of the edges at `step`, whose vertices start at `base`, has no cycle.
pub fn are_forests(fit: &Fit, step: usize, (size, base): (Var, i128)) -> bool {
    let mut components = Components::new(0);
    fit.lines(step).all(|(tokens, place)| {
        if place.round == 1 {
            components = Components::new(place.value(fit.samples, size).unwrap_or_default() as usize);
        }
        let end = |nth: usize| (tokens[nth].integer().unwrap_or(base) - base) as usize;
        components.join(end(0), end(1))
    })
}
