//! Tells which subtasks an input counts for.

use crate::input;
use crate::problem::Problem;
use crate::spec::Spec;

/// It is empty for a problem with no points.
pub struct Membership {
    /// Each group, with the inputs of its `where`.
    groups: Vec<(String, Option<Spec>)>,
    open_group: Option<String>,
}

impl Membership {
    pub fn of(problem: &Problem) -> Self {
        let groups = problem.groups.iter().filter(|_| problem.has_points()).map(|group| {
            // A description from a flag may lack the names that the condition uses.
            let spec = group.condition.as_ref().and_then(|it| problem.spec_where([it]).ok().flatten());
            (group.name.clone(), spec)
        });
        Self { groups: groups.collect(), open_group: problem.open_group().map(|group| group.name.clone()) }
    }

    /// Its own group, or else the one for the whole problem, and every group whose `where` it meets.
    pub fn of_input(&self, own: Option<&str>, text: &[u8]) -> Vec<String> {
        self.of_sample(own.or(self.open_group.as_deref()), text)
    }

    /// A sample is no part of the tests, unless a folder or a `where` takes it in.
    pub fn of_sample(&self, own: Option<&str>, text: &[u8]) -> Vec<String> {
        let takes = |(name, spec): &&(String, Option<Spec>)| {
            own == Some(name) || spec.as_ref().is_some_and(|spec| input::values_of(spec, text).is_some())
        };
        self.groups.iter().filter(takes).map(|(name, _)| name.clone()).collect()
    }
}
