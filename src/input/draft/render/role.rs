//! What the single values of an outline are for.

use std::collections::HashMap;

use crate::input::draft::column::{TokenColumn, vertices};
use crate::input::draft::fit::Fit;
use crate::input::draft::outline::{DraftCount, Step, Var, rows_of};

#[derive(Clone, Copy, PartialEq)]
pub enum ValueRole {
    Tests,
    /// The length of an array or a string, or a number of vertices: later values may be places in it.
    Size,
    Height,
    Width,
    Queries,
    Rounds,
}

pub struct Roles(HashMap<Var, ValueRole>);

impl Roles {
    pub fn new(fit: &Fit) -> Self {
        let mut roles = HashMap::new();
        for (at, &step) in fit.steps.iter().enumerate() {
            let mut note = |var, role| _ = roles.entry(var).or_insert(role);
            let lengths = TokenColumn::of_line(fit, at)
                .into_iter()
                .filter_map(|column| Some(column.stated_length()?.0));
            let sizes: Vec<Var> =
                lengths.chain(step.count().into_iter().flat_map(DraftCount::vars)).collect();
            let rows = rows_of(fit.steps, at).and_then(DraftCount::offset).map(|(var, _)| var);
            match (step, rows, &sizes[..]) {
                (Step::Open(_), _, _) if rows_of(fit.steps, at + 1).is_some() => continue,
                (Step::Open(_), _, &[var]) if var.step == 0 && at == 1 => note(var, ValueRole::Tests),
                (Step::Kinds, Some(rows), _) => note(rows, ValueRole::Queries),
                (_, Some(height), &[width]) if height != width && width.step == height.step => {
                    note(height, ValueRole::Height);
                    note(width, ValueRole::Width);
                }
                _ => {}
            }
            sizes
                .into_iter()
                .chain(vertices(fit, at).map(|(var, _)| var))
                .for_each(|var| note(var, ValueRole::Size));
            rows_of(fit.steps, at)
                .into_iter()
                .flat_map(DraftCount::vars)
                .for_each(|var| note(var, ValueRole::Rounds));
        }
        Self(roles)
    }

    pub fn of(&self, var: Var) -> Option<ValueRole> {
        self.0.get(&var).copied()
    }
}

impl ValueRole {
    pub fn names(self) -> &'static str {
        match self {
            Self::Tests => "t",
            Self::Size => "n m k",
            Self::Height => "h n",
            Self::Width => "w m",
            Self::Queries => "q m",
            Self::Rounds => "n m q k",
        }
    }
}
