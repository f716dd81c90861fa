//! Groups of cases on their way in and out, which formats state by copies or by dependencies.

use std::collections::BTreeSet;

use super::export::{Export, ExportedCase};
use super::written::WrittenPackage;
use crate::problem::{Aggregation, Group};

/// For each set of cases, the earlier sets that lie whole inside it, and the cases that those leave.
/// `None` stands for a group that must keep its own cases, and may not stand in for another's.
pub fn nested<K: Ord + Clone>(sets: &[Option<BTreeSet<K>>]) -> Vec<Option<(Vec<usize>, BTreeSet<K>)>> {
    let nest = |(place, set): (usize, &Option<BTreeSet<K>>)| {
        let (set, mut inner) = (set.as_ref()?, Vec::new());
        let mut own = set.clone();
        for (at, earlier) in
            sets[..place].iter().enumerate().rev().filter_map(|(at, it)| Some((at, it.as_ref()?)))
        {
            let rest = &own - earlier;
            if earlier.is_subset(set) && rest.len() < own.len() && !rest.is_empty() {
                inner.insert(0, at);
                own = rest;
            }
        }
        Some((inner, own))
    };
    sets.iter().enumerate().map(nest).collect()
}

impl Export<'_> {
    /// The places in `cases` of those that earn the group's points.
    pub(super) fn members_of(&self, group: &Group) -> BTreeSet<usize> {
        let includes = if group.scoring == Aggregation::Min { &group.includes[..] } else { &[] };
        let counts =
            |case: &ExportedCase| case.groups.iter().any(|own| *own == group.name || includes.contains(own));
        (0..self.cases.len()).filter(|&place| counts(&self.cases[place])).collect()
    }

    /// The secret cases that lie in no group.
    pub(super) fn ungrouped(&self) -> BTreeSet<usize> {
        let is_apart = |case: &ExportedCase| case.groups.is_empty() && !case.is_sample();
        (0..self.cases.len()).filter(|&place| is_apart(&self.cases[place])).collect()
    }

    /// Names what no format holds of the groups. `holds_groups` tells whether this one has them at all.
    pub(super) fn list_group_losses(&self, holds_groups: bool, written: &mut WrittenPackage) {
        let (groups, in_side_folder) = (&self.problem.groups, "only the side folder has");
        let any = |has: fn(&Group) -> bool| groups.iter().any(has);
        let losses = [
            (!holds_groups && !groups.is_empty(), "the groups", "the cases are written as one set, and"),
            (!holds_groups && self.problem.has_points(), "the points", "the format has none, so"),
            (
                holds_groups && any(|it| it.condition.is_some()),
                "the groups' `where`",
                "each group holds the cases that meet it, and",
            ),
            (any(|it| !it.answers.is_empty()), "the groups' `answers`", "they matter only to `gen`, and"),
            (
                self.solutions().any(|it| it.score.is_some()),
                "the expected scores",
                "the format states none, so",
            ),
            (
                self.solutions().any(|it| !it.group_expectations.is_empty()),
                "the verdicts expected by group",
                "the format states none, so",
            ),
        ];
        for (_, what, why) in losses.into_iter().filter(|(is_lost, ..)| *is_lost) {
            written.omit(what, format!("{why} {in_side_folder} that setting"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_includes_the_earlier_ones_that_it_holds_whole_and_keeps_a_case_of_its_own() {
        let set = |cases: &[u8]| BTreeSet::from_iter(cases.iter().copied());
        let sets = [set(&[1]), set(&[1, 2]), set(&[2, 3]), set(&[1, 2, 3, 4]), set(&[1])].map(Some);
        let expected = [
            (vec![], set(&[1])),
            (vec![0], set(&[2])),
            (vec![], set(&[2, 3])),
            (vec![1, 2], set(&[4])),
            (vec![], set(&[1])),
        ];
        assert_eq!(nested(&sets), expected.map(Some));
    }
}
