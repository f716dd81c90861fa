//! Gives the chosen cases their order and their names.

use std::collections::HashMap;
use std::path::Path;

use super::choice::{Goal, Pick};
use crate::workflow::testdata::pool::{Candidate, Origin, Pool};
use crate::workflow::testdata::weighed_case::WeighedCase;

const LONGEST_PURPOSE: usize = 60;

pub struct Chosen {
    /// Its path in the set, without an extension. It is empty until the set is numbered.
    pub name: String,
    pub group: Option<String>,
    /// Fit for a file's name.
    pub purpose: String,
    /// What it is the first to do, in words.
    pub reasons: Vec<String>,
    pub by_the_clock: bool,
    pub weighed: WeighedCase,
}

impl Chosen {
    pub fn new(pool: &Pool, pick: &Pick, group: Option<String>, by_the_clock: bool) -> Self {
        let (candidate, goals) = (&pool.candidates[pick.place], &pick.reasons);
        let role = goals.iter().find_map(|goal| match goal {
            Goal::Stop(path) => Some(format!("stops-{}", Path::new(path).file_stem()?.display())),
            Goal::ExtremeAnswer(0 | 1) => Some("greatest-answer".to_owned()),
            Goal::NearMiss | Goal::Reordered => Some("near-miss".to_owned()),
            _ => None,
        });
        let mutants = goals.iter().filter(|goal| matches!(goal, Goal::Mutant(_))).count();
        let stated = goals.iter().filter_map(|goal| match goal {
            Goal::Stop(path) => Some(format!("stops {path}")),
            Goal::Limit(end) => Some(end.clone()),
            Goal::Answer(answer) => Some(format!("has the answer {answer}")),
            _ => None,
        });
        Self {
            name: String::new(),
            group,
            purpose: slug(&format!("{} {}", description(pool, candidate), role.unwrap_or_default())),
            reasons: stated.chain((mutants > 0).then(|| format!("stops {mutants} of the mutants"))).collect(),
            by_the_clock,
            weighed: candidate.weighed.clone(),
        }
    }
}

/// A plan names the size that it aimed at, and the structure of its parent. This goes by what came of it.
fn description(pool: &Pool, candidate: &Candidate) -> String {
    let is_planned = candidate.plan.is_some();
    let (aim, structure) = match candidate.purpose.split_once('-') {
        Some((aim, structure)) if is_planned => {
            (aim, if structure.starts_with("mutated") { "" } else { structure })
        }
        _ => ("", candidate.purpose.as_str()),
    };
    let extents = pool.candidates.iter().filter_map(|candidate| candidate.extent);
    let size = match (candidate.extent, extents.clone().min().zip(extents.max())) {
        (Some(extent), Some((least, greatest))) if least < greatest => match extent {
            _ if extent == least => "min",
            _ if extent == greatest => "max",
            // Tests that share a total, or the edges of a tree, fall a little short of it.
            _ if aim == "max"
                && matches!(candidate.origin, Origin::EdgeCase(_))
                && 10 * extent > 9 * greatest =>
            {
                "max"
            }
            ..=10 if greatest > 20 => "tiny",
            _ if extent > greatest / 3 => "large",
            ..=300 => "small",
            _ => "medium",
        },
        _ => "",
    };
    format!("{size} {structure}")
}

/// Lower-case words and hyphens, which every file system and archive takes.
pub fn slug(words: &str) -> String {
    let lower = words.to_ascii_lowercase();
    let words: Vec<&str> =
        lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = if words.is_empty() { "case".to_owned() } else { words.join("-") };
    slug.truncate(LONGEST_PURPOSE);
    slug.trim_end_matches('-').to_owned()
}

/// Orders each group from small to large, and numbers it from 1.
pub fn number(cases: &mut [Chosen]) {
    cases.sort_by(|left, right| key(left).cmp(&key(right)));
    let digits = cases.len().to_string().len().max(2);
    let mut counts: HashMap<Option<String>, usize> = HashMap::new();
    for case in cases {
        let number = counts.entry(case.group.clone()).and_modify(|count| *count += 1).or_insert(1);
        let folder = case.group.as_ref().map(|group| format!("{group}/")).unwrap_or_default();
        case.name = format!("{folder}{number:0digits$}-{}", case.purpose);
    }
}

fn key(case: &Chosen) -> (&Option<String>, usize, &[u8]) {
    (&case.group, case.weighed.input.len(), &case.weighed.input)
}
