//! Reads the groups under `data/`, with their points, in both versions of the format.

use serde_json::Value;

use super::Version;
use crate::package::PackageError;
use crate::package::imported::Package;
use crate::package::imported_group::ImportedGroup;
use crate::package::tree::Tree;
use crate::package::yaml_values::{scalar, words, yaml};
use crate::problem::{Aggregation, Points};

pub const SECRET: &str = "data/secret";
pub const SAMPLE: &str = "data/sample";
/// An export numbers its folders to keep their order, and says on the first line what the group is called.
pub const NAME_COMMENT: &str = "# group: ";

pub struct DataGroup {
    pub folder: String,
    pub group: ImportedGroup,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScoreSource {
    /// The problem is pass-fail.
    None,
    Settings,
    Validator,
}

pub fn read_groups(
    tree: &Tree,
    version: Version,
    scores: ScoreSource,
    package: &mut Package,
) -> Result<Vec<DataGroup>, PackageError> {
    let mut reader = GroupReader { tree, scores, package, groups: Vec::new() };
    match (scores, version) {
        (ScoreSource::None, _) => reader
            .subfolders(SECRET)
            .into_iter()
            .try_for_each(|folder| reader.add(folder, ImportedGroup::default()))?,
        (_, Version::Legacy) => reader.read_legacy()?,
        (_, Version::Current) => reader.read_current()?,
    }
    Ok(reader.groups)
}

struct GroupReader<'a> {
    tree: &'a Tree,
    scores: ScoreSource,
    package: &'a mut Package,
    groups: Vec<DataGroup>,
}

impl<'a> GroupReader<'a> {
    fn read_legacy(&mut self) -> Result<(), PackageError> {
        let root = self.inherited("data", &Value::Null)?;
        let sample = self.inherited(SAMPLE, &root)?;
        let counts_samples =
            !has_flag(&root, "ignore_sample") && number(&sample["accept_score"]) != Some(0.0);
        if counts_samples && self.tree.has_folder(SAMPLE) {
            self.add_legacy(SAMPLE, &root)?;
        }
        if root["grading"] == "custom" {
            self.package
                .omit("the custom grader of data/", "refute cannot run it, and adds the groups' points up");
        }
        self.add_legacy(SECRET, &root)
    }

    /// A folder that adds up its subfolders is no group itself: each of those is one.
    fn add_legacy(&mut self, folder: &'a str, above: &Value) -> Result<(), PackageError> {
        let settings = self.inherited(folder, above)?;
        let flags = words(&settings["grader_flags"]);
        let rule = flags
            .iter()
            .rfind(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()))
            .map_or("sum", String::as_str);
        let subfolders = self.subfolders(folder);
        let losses = [
            (settings["grading"] == "custom" && above["grading"] != "custom", "its custom grader"),
            (rule == "max" || (rule == "avg" && !subfolders.is_empty()), "its `grader_flags`"),
            (rule != "min" && settings["on_reject"] != "continue", "its `on_reject: break`"),
            (number(&settings["reject_score"]).is_some_and(|score| score != 0.0), "its `reject_score`"),
        ];
        for (_, what) in losses.iter().filter(|(is_lost, _)| *is_lost) {
            self.package.omit(
                format!("{what}, in {folder}"),
                "refute takes the least share or the sum of all cases, so scores may differ",
            );
        }
        let mut cases = self.tree.below(folder).filter(|name| name.ends_with(".in")).count();
        if rule == "sum" {
            for inner in subfolders {
                cases -= self.tree.below(inner).filter(|name| name.ends_with(".in")).count();
                self.add_legacy(inner, &settings)?;
            }
        }
        let by_cases =
            number(&settings["accept_score"]).unwrap_or(1.0) * if rule == "sum" { cases as f64 } else { 1.0 };
        let greatest = words(&settings["range"])
            .last()
            .and_then(|end| end.parse::<f64>().ok())
            .filter(|end| end.is_finite());
        let is_by_range =
            self.scores == ScoreSource::Validator || (rule != "sum" && !self.subfolders(folder).is_empty());
        let points = Some(Points::rounded(greatest.filter(|_| is_by_range).unwrap_or(by_cases)));
        let scoring = if matches!(rule, "sum" | "avg") { Aggregation::Sum } else { Aggregation::Min };
        if cases == 0 {
            Ok(())
        } else {
            self.add(folder, ImportedGroup { points, scoring, ..ImportedGroup::default() })
        }
    }

    fn read_current(&mut self) -> Result<(), PackageError> {
        let secret = self.own_settings(SECRET)?;
        let is_sum =
            setting(&secret, "score_aggregation", "aggregation").as_str().is_none_or(|rule| rule == "sum");
        let subfolders = if is_sum { self.subfolders(SECRET) } else { Vec::new() };
        for folder in if subfolders.is_empty() { vec![SECRET] } else { subfolders } {
            let settings = self.own_settings(folder)?;
            let stated = setting(&settings, "max_score", "score");
            let points = number(stated).or((folder == SECRET && stated.is_null()).then_some(100.0));
            if points.is_none() {
                self.package.omit(
                    format!("the points of {folder}"),
                    "they have no bound, so set its `points` yourself",
                );
            }
            let is_sum = setting(&settings, "score_aggregation", "aggregation")
                .as_str()
                .map_or(folder == SECRET, |it| it == "sum");
            let required =
                [&secret, &settings].map(|it| words(setting(it, "require_pass", "require-pass"))).concat();
            let mut includes = Vec::new();
            for other in required.iter().map(|name| format!("data/{}", name.trim_end_matches('/'))) {
                if other == SAMPLE && self.groups.iter().all(|known| known.folder != SAMPLE) {
                    self.add(
                        SAMPLE,
                        ImportedGroup { points: Some(Points(0.0)), ..ImportedGroup::default() },
                    )?;
                }
                let known = self
                    .groups
                    .iter()
                    .find(|it| it.folder == other || it.folder == other.replacen("data", SECRET, 1));
                let unknown = || {
                    PackageError::at(
                        folder,
                        format!("`require_pass` names {other}, which is no earlier group"),
                    )
                };
                includes.push(known.ok_or_else(unknown)?.group.name.clone());
            }
            includes.dedup();
            let (points, scoring) = (
                Some(Points::rounded(points.unwrap_or(0.0))),
                if is_sum { Aggregation::Sum } else { Aggregation::Min },
            );
            self.add(folder, ImportedGroup { points, scoring, includes, ..ImportedGroup::default() })?;
        }
        Ok(())
    }

    fn add(&mut self, folder: &str, group: ImportedGroup) -> Result<(), PackageError> {
        let text = self
            .tree
            .file(&format!("{folder}/testdata.yaml"))
            .map(|file| file.text())
            .transpose()?
            .unwrap_or_default();
        let stated = text.lines().next().and_then(|line| line.strip_prefix(NAME_COMMENT)).map(str::trim);
        let is_free = |name: &&str| {
            crate::problem::is_problem_id(name) && self.groups.iter().all(|it| it.group.name != *name)
        };
        let name = match (stated.filter(is_free), folder) {
            (Some(name), _) => name.to_owned(),
            (_, SECRET) => "secret".to_owned(),
            (_, SAMPLE) => "samples".to_owned(),
            _ => folder[SECRET.len() + 1..].replace('/', "-"),
        };
        self.groups.push(DataGroup { folder: folder.to_owned(), group: ImportedGroup { name, ..group } });
        Ok(())
    }

    fn subfolders(&self, folder: &str) -> Vec<&'a str> {
        let has_cases = |inner: &&str| {
            !inner.ends_with(".files") && self.tree.below(inner).any(|name| name.ends_with(".in"))
        };
        self.tree.children(folder).into_iter().filter(has_cases).collect()
    }

    fn own_settings(&self, folder: &str) -> Result<Value, PackageError> {
        let current = yaml(self.tree, &format!("{folder}/test_group.yaml"))?;
        if current.is_null() { yaml(self.tree, &format!("{folder}/testdata.yaml")) } else { Ok(current) }
    }

    fn inherited(&self, folder: &str, above: &Value) -> Result<Value, PackageError> {
        let mut settings = above.as_object().cloned().unwrap_or_default();
        settings.extend(self.own_settings(folder)?.as_object().cloned().unwrap_or_default());
        Ok(settings.into())
    }
}

/// The drafts had these keys under `scoring`.
fn setting<'v>(settings: &'v Value, key: &str, draft_key: &str) -> &'v Value {
    settings.get(key).unwrap_or(&settings["scoring"][draft_key])
}

fn has_flag(settings: &Value, flag: &str) -> bool {
    words(&settings["grader_flags"]).iter().any(|own| own == flag)
}

fn number(value: &Value) -> Option<f64> {
    Some(scalar(value)?.parse::<Points>().ok()?.0)
}
