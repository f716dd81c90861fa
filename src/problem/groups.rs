//! What follows from a problem's groups: its subtasks, and the group that a case lies in.

use super::model::{Group, Problem};
use super::scoring::{Points, Subtask};

impl Problem {
    /// The group of a stored case: the innermost of its folders that is named after one.
    pub fn group_of(&self, case_name: &str) -> Option<&Group> {
        case_name.rsplit('/').skip(1).find_map(|folder| self.group_named(folder))
    }

    pub fn group_named(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == name)
    }

    pub fn has_points(&self) -> bool {
        self.groups.iter().any(|group| group.points.is_some())
    }

    /// Every group, if any has points.
    pub fn subtasks(&self) -> Vec<Subtask> {
        let subtask = |group: &Group| Subtask {
            name: group.name.clone(),
            points: group.points.unwrap_or_default(),
            includes: group.includes.clone(),
            scoring: group.scoring,
        };
        self.groups.iter().filter(|_| self.has_points()).map(subtask).collect()
    }

    pub fn total_points(&self) -> Points {
        self.groups.iter().filter_map(|group| group.points).sum()
    }

    /// The index of one of its own groups.
    pub fn place_of(&self, group: &Group) -> usize {
        self.groups.iter().position(|own| own.name == group.name).unwrap_or_default()
    }

    /// The group that stands for the whole problem: the last one with no `where`, and with points if any has them.
    pub fn open_group(&self) -> Option<&Group> {
        let is_worthless =
            |group: &Group| self.has_points() && group.points.is_none_or(|points| points.0 == 0.0);
        self.groups.iter().rfind(|group| group.condition.is_none() && !is_worthless(group))
    }

    /// Whether it is known which inputs the group allows. Otherwise only its stored cases are surely its own.
    pub fn knows_inputs_of(&self, group: &Group) -> bool {
        group.condition.is_some()
            || (group.validator_args.is_some() && !self.validators.is_empty())
            || self.open_group().is_some_and(|open| open.name == group.name)
    }
}
