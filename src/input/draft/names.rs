//! Gives each value the name that a statement would.

use std::collections::{HashMap, HashSet};

use super::outline::{DraftCount, Var};

#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    vars: HashMap<Var, String>,
}

impl Names {
    /// The first of the words in `preferred` that is free, or else the first with a number.
    pub fn fresh(&mut self, preferred: &str) -> String {
        let first = preferred.split(' ').next().unwrap_or_default();
        let mut names =
            preferred.split(' ').map(str::to_owned).chain((2..).map(|nth| format!("{first}{nth}")));
        let name = names.find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }

    pub fn declare(&mut self, var: Var, preferred: &str) -> String {
        let name = self.fresh(preferred);
        self.vars.insert(var, name.clone());
        name
    }

    pub fn plus(&self, var: Var, plus: i128) -> String {
        let name = &self.vars[&var];
        match plus {
            0 => name.clone(),
            ..0 => format!("{name} - {}", -plus),
            _ => format!("{name} + {plus}"),
        }
    }

    /// The expression of a count that the input states or that is constant.
    pub fn count(&self, count: DraftCount) -> Option<String> {
        match count {
            DraftCount::Stated { var, times: 1, plus } => Some(self.plus(var, plus)),
            DraftCount::Stated { var, times, plus } => Some(format!("{times} * {}", self.plus(var, plus))),
            DraftCount::Product(first, second) => {
                Some(format!("{} * {}", self.vars[&first], self.vars[&second]))
            }
            DraftCount::Constant(count) => Some(count.to_string()),
            DraftCount::Round | DraftCount::Unstated | DraftCount::Terminated => None,
        }
    }

    /// `1..n` or `0..n-1`
    pub fn places(&self, size: Var, base: i128) -> String {
        format!("{base}..{}{}", self.vars[&size], if base == 0 { "-1" } else { "" })
    }
}
