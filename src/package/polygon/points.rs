//! Polygon's points, groups and dependencies, as subtasks.

use std::collections::BTreeSet;

use super::descriptor::{DESCRIPTOR, Dependencies, Dependency, GroupEntry, Test, Testset};
use crate::package::export::Export;
use crate::package::groups::nested;
use crate::package::imported::Package;
use crate::package::imported_group::ImportedGroup;
use crate::package::{PackageError, id_from};
use crate::problem::{Aggregation, Points};

const EACH_TEST: &str = "each-test";

/// Adds the subtasks to the settings, and gives the folder of each test's, if it has a group.
pub fn add_groups(testset: &Testset, package: &mut Package) -> Result<Vec<Option<String>>, PackageError> {
    let (tests, entries) = (&testset.tests.test, &testset.groups.group);
    let folder_of = |test: &Test| (!test.group.is_empty()).then(|| id_from(&test.group));
    let points = tests.iter().map(|test| points_in(&test.points)).collect::<Result<Vec<_>, _>>()?;
    let stated = entries.iter().map(|entry| points_in(&entry.points)).collect::<Result<Vec<_>, _>>()?;
    if points.iter().chain(&stated).all(|points| points.0 == 0.0) {
        return Ok(tests.iter().map(|test| folder_of(test).filter(|_| test.sample != "true")).collect());
    }
    let (mut groups, mut folders): (Vec<(&str, ImportedGroup)>, _) = (Vec::new(), vec![None; tests.len()]);
    let mut seen = BTreeSet::new();
    for name in tests.iter().map(|test| test.group.as_str()).filter(|name| seen.insert(*name)) {
        let entry = entries.iter().position(|entry| entry.name == name);
        let members = Vec::from_iter((0..tests.len()).filter(|&at| tests[at].group == name));
        let is_sum = entry.is_none_or(|at| entries[at].points_policy == EACH_TEST);
        let mut parts: Vec<Vec<usize>> = Vec::new();
        // The cases of a sum are all worth the same, so those of each worth make one.
        for at in members.into_iter().filter(|&at| !name.is_empty() || points[at].0 > 0.0) {
            match parts.iter_mut().find(|part| !is_sum || points[part[0]] == points[at]) {
                Some(part) => part.push(at),
                None => parts.push(vec![at]),
            }
        }
        for part in &parts {
            let base = if name.is_empty() { "tests".to_owned() } else { id_from(name) };
            let mut own = if parts.len() > 1 { format!("{base}-{}", points[part[0]]) } else { base };
            while groups.iter().any(|(_, known)| known.name == own) {
                own.push('_');
            }
            let of_tests: Points = part.iter().map(|&at| points[at]).sum();
            let of_group = entry
                .map(|at| stated[at])
                .filter(|it| it.0 > 0.0 && (!is_sum || (of_tests.0 == 0.0 && parts.len() == 1)));
            part.iter().for_each(|&at| folders[at] = Some(own.clone()));
            let scoring = if is_sum { Aggregation::Sum } else { Aggregation::Min };
            groups.push((
                name,
                ImportedGroup {
                    name: own,
                    points: of_group.or(Some(of_tests)),
                    scoring,
                    ..Default::default()
                },
            ));
        }
    }
    let names = Vec::from_iter(groups.iter().map(|(theirs, group)| (*theirs, group.name.clone())));
    for (name, mut group) in groups {
        let needed = entries
            .iter()
            .filter(|entry| entry.name == name)
            .flat_map(|entry| &entry.dependencies.dependency);
        let parts_of = |needed: &Dependency| {
            Vec::from_iter(names.iter().filter(|it| it.0 == needed.group).map(|it| it.1.clone()))
        };
        group.includes = needed.flat_map(parts_of).collect();
        package.settings.add_group(&group);
    }
    Ok(folders)
}

fn points_in(text: &str) -> Result<Points, PackageError> {
    if text.is_empty() {
        Ok(Points(0.0))
    } else {
        text.parse().map_err(|why| PackageError::at(DESCRIPTOR, why))
    }
}

/// A test to write: its place among the cases, its group and its points.
pub type PlacedTest = (usize, String, String);

/// A test lies in one group. So a group depends on those that it holds whole, and repeats any other case.
pub fn write_groups(export: &Export) -> (Vec<PlacedTest>, Vec<GroupEntry>) {
    let problem = export.problem;
    let is_apart = |place: &usize| !problem.has_points() || export.cases[*place].is_sample();
    let apart = (0..export.cases.len()).filter(is_apart).map(|place| (place, String::new(), String::new()));
    let (mut tests, mut entries): (Vec<PlacedTest>, _) = (apart.collect(), Vec::new());
    if !problem.has_points() {
        return (tests, entries);
    }
    let groups = Vec::from_iter(problem.groups.iter().filter(|group| !export.members_of(group).is_empty()));
    let sets = Vec::from_iter(
        groups.iter().map(|it| (it.scoring == Aggregation::Min).then(|| export.members_of(it))),
    );
    for (group, nest) in groups.iter().zip(nested(&sets)) {
        let Points(points) = group.points.unwrap_or_default();
        let is_sum = nest.is_none();
        let (needed, own) = match nest {
            Some((inner, own)) => (inner.iter().map(|&at| groups[at].name.clone()).collect(), own),
            None => (group.includes.clone(), export.members_of(group)),
        };
        for (turn, &place) in own.iter().enumerate() {
            // Polygon adds a group's points up from its tests'.
            let worth = if is_sum {
                points / own.len() as f64
            } else if turn == 0 {
                points
            } else {
                0.0
            };
            tests.push((place, group.name.clone(), format!("{worth:?}")));
        }
        entries.push(GroupEntry {
            feedback_policy: "points".to_owned(),
            name: group.name.clone(),
            points: format!("{points:?}"),
            points_policy: if is_sum { EACH_TEST } else { "complete-group" }.to_owned(),
            dependencies: Dependencies {
                dependency: Vec::into_iter(needed).map(|group| Dependency { group }).collect(),
            },
        });
    }
    tests.extend(export.ungrouped().into_iter().map(|place| (place, String::new(), String::new())));
    (tests, entries)
}
