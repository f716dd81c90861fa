//! Writes the cases under `data/`, in their groups.

use std::collections::BTreeSet;

use super::scoring::{NAME_COMMENT, SAMPLE, SECRET};
use crate::package::export::{Export, ExportedCase};
use crate::package::tree::{File, stem_and_extension};
use crate::package::written::{WrittenPackage, portable};
use crate::package::yaml_values::quoted;
use crate::problem::{Aggregation, Group};

pub fn add_cases(export: &Export, written: &mut WrittenPackage) {
    let (samples, secret): (Vec<_>, Vec<_>) = export.cases.iter().partition(|case| case.is_sample());
    add_folder(SAMPLE, &samples, written);
    let problem = export.problem;
    let has_groups =
        problem.has_points() || problem.groups.iter().any(|group| group.validator_args.is_some());
    export.list_group_losses(has_groups, written);
    if has_groups {
        return add_groups(export, written);
    }
    add_folder(SECRET, &secret, written);
    if let (Some(case), []) = (samples.last(), &secret[..]) {
        written.tree.insert("data/secret/sample.in", case.input.clone());
        written.tree.insert("data/secret/sample.ans", case.answer.clone());
        written.omit("the secret cases", "there are only samples, so one of them stands in");
    }
}

/// Numbered, since judges run cases in the order of their names.
fn add_folder(folder: &str, cases: &[&ExportedCase], written: &mut WrittenPackage) {
    let width = cases.len().to_string().len();
    for (number, case) in (1..).zip(cases) {
        let own = portable(stem_and_extension(&case.name).0);
        let own = own.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        let hint = if own.is_empty() { String::new() } else { format!("-{own}") };
        let name = format!("{folder}/{number:0width$}{hint}");
        written.add_case(case, format!("{name}.in"), format!("{name}.ans"));
    }
}

fn add_groups(export: &Export, written: &mut WrittenPackage) {
    let problem = export.problem;
    let mut groups: Vec<(Option<&Group>, BTreeSet<usize>)> =
        problem.groups.iter().map(|group| (Some(group), export.members_of(group))).collect();
    groups.push((None, export.ungrouped()));
    groups.retain(|(_, members)| !members.is_empty());
    let names =
        Vec::from_iter(groups.iter().map(|(group, _)| group.map_or("ungrouped", |group| &group.name)));
    let keeps_order = names
        .is_sorted_by(|left, right| left < right && crate::problem::natural_order(left, right).is_lt())
        && names.iter().all(|name| portable(name) == *name);
    for (number, ((group, members), name)) in (1..).zip(groups.iter().zip(&names)) {
        let width = groups.len().to_string().len();
        let folder = if keeps_order {
            format!("{SECRET}/{name}")
        } else {
            format!("{SECRET}/{number:0width$}-{}", portable(name))
        };
        add_folder(&folder, &Vec::from_iter(members.iter().map(|&place| &export.cases[place])), written);
        let mut settings = format!("{NAME_COMMENT}{}\n", name.replace(char::is_control, " "));
        if problem.has_points() {
            settings += &scoring(*group, written);
        }
        if let Some(args) = group.and_then(|group| group.validator_args.as_ref()) {
            settings += &format!("input_validator_flags: {}\n", quoted(&args.join(" ")));
            if args.iter().any(|word| !word.split_whitespace().eq([&**word])) {
                written.omit(format!("the `validator_args` of {name}"), "the format splits them at spaces");
            }
        }
        written.tree.insert(format!("{folder}/testdata.yaml"), File::of(settings));
    }
    if problem.has_points() {
        let all = format!("on_reject: continue\nrange: 0 {}\n", problem.total_points());
        written.tree.insert("data/testdata.yaml", File::of(format!("{all}grader_flags: ignore_sample\n")));
        let secret = format!("{all}grader_flags: first_error accept_if_any_accepted\n");
        written.tree.insert(format!("{SECRET}/testdata.yaml"), File::of(secret));
        if written.tree.has_folder(SAMPLE) {
            let sample = "on_reject: continue\nrange: 0 0\naccept_score: 0\ngrader_flags: first_error\n";
            written.tree.insert(format!("{SAMPLE}/testdata.yaml"), File::of(sample));
        }
    }
}

fn scoring(group: Option<&Group>, written: &mut WrittenPackage) -> String {
    let points = group.and_then(|group| group.points).unwrap_or_default();
    let sum = group.filter(|group| group.scoring == Aggregation::Sum);
    if let Some(group) = sum.filter(|group| !group.includes.is_empty()) {
        written.omit(
            format!("the `includes` of {}", group.name),
            "in this version a sum depends on no other group",
        );
    }
    let rule = match sum {
        Some(_) => "on_reject: continue\ngrader_flags: avg first_error accept_if_any_accepted",
        None => "on_reject: break\ngrader_flags: min",
    };
    format!("{rule}\naccept_score: {points}\nrange: 0 {points}\n")
}
