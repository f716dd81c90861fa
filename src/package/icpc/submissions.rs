//! Reads the example submissions, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Version;
use super::included::{add_graders, add_library};
use super::scoring::ScoreSource;
use crate::package::PackageError;
use crate::package::imported::Package;
use crate::package::limits::within_limit;
use crate::package::submission::Submission;
use crate::package::tree::{Tree, base_name, stem_and_extension};
use crate::package::yaml_values::{scalar, words, yaml};
use crate::problem::{Expectation, ExpectedScore, Points, Verdict};

const RULES: &str = "submissions/submissions.yaml";
const ALL: &str = "AC WA TLE RTE";
const OWN_KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// In the format's own four verdicts.
#[derive(Clone)]
struct Rule {
    permitted: BTreeSet<String>,
    required: BTreeSet<String>,
}

impl Rule {
    fn new(permitted: &str, required: &str) -> Self {
        let set = |verdicts: &str| verdicts.split(' ').map(str::to_owned).collect();
        Self { permitted: set(permitted), required: set(required) }
    }

    /// In the legacy version the first failure is the verdict, so any other may follow it.
    fn of_folder(folder: &str, version: Version) -> Option<Self> {
        Some(match (folder, version) {
            ("accepted", _) => Self::new("AC", ALL),
            ("wrong_answer", Version::Legacy) => Self::new(ALL, "WA"),
            ("wrong_answer", Version::Current) => Self::new("AC WA", "WA"),
            ("time_limit_exceeded", Version::Legacy) => Self::new(ALL, "TLE"),
            ("time_limit_exceeded", Version::Current) => Self::new("AC TLE", "TLE"),
            ("run_time_error", Version::Legacy) => Self::new(ALL, "RTE"),
            ("run_time_error", Version::Current) => Self::new("AC RTE", "RTE"),
            ("brute_force", _) => Self::new("AC TLE RTE", "TLE RTE"),

            ("rejected" | "partially_accepted", _) => Self::new(ALL, "WA TLE RTE"),
            _ => return None,
        })
    }

    /// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
    fn in_comment(submission: &Submission) -> Option<Self> {
        let text: String = submission.files.iter().filter_map(|(_, file)| file.text().ok()).collect();
        let listed =
            text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.to_uppercase().replace('_', "-");
        let names = [
            ("CORRECT", "AC"),
            ("ACCEPTED", "AC"),
            ("WRONG-ANSWER", "WA"),
            ("NO-OUTPUT", "WA"),
            ("TIMELIMIT", "TLE"),
            ("TIME-LIMIT", "TLE"),
            ("RUN-", "RTE"),
            ("OUTPUT-LIMIT", "RTE"),
        ];
        let verdicts: Vec<&str> =
            names.iter().filter(|(name, _)| listed.contains(name)).map(|(_, code)| *code).collect();
        (!verdicts.is_empty()).then(|| Self::new(&format!("AC {}", verdicts.join(" ")), &verdicts.join(" ")))
    }

    fn replace_with(&mut self, settings: &Value) {
        for (key, verdicts) in [("permitted", &mut self.permitted), ("required", &mut self.required)] {
            if let Some(listed) = settings.get(key) {
                *verdicts = words(listed).into_iter().collect();
            }
        }
    }

    fn narrow_by(&mut self, settings: &Value) {
        let mut other = Self::new(ALL, ALL);
        other.replace_with(settings);
        self.permitted = &self.permitted & &other.permitted;
        // An expectation has one list of verdicts that must occur, so of two that share none the later stands.
        let both = &self.required & &other.required;
        self.required = if both.is_empty() { other.required } else { both };
    }

    fn expectation(&self) -> Expectation {
        // The format counts running out of memory, or of room for output, as a crash.
        let meanings = [
            ("WA", Verdict::WrongAnswer),
            ("TLE", Verdict::TimeLimit),
            ("RTE", Verdict::RunTimeError),
            ("RTE", Verdict::MemoryLimit),
            ("RTE", Verdict::OutputLimit),
        ];
        let permitted = meanings.into_iter().filter(|(code, _)| self.permitted.contains(*code));
        let must_fail = !self.required.contains("AC");
        let (expect, allow): (Vec<_>, Vec<_>) =
            permitted.partition(|(code, _)| must_fail && self.required.contains(*code));
        let [expect, allow] =
            [expect, allow].map(|list| list.into_iter().map(|(_, verdict)| verdict).collect::<Vec<_>>());
        Expectation { expect: if expect.is_empty() { vec![Verdict::Accepted] } else { expect }, allow }
    }
}

pub fn add(
    tree: &Tree,
    version: Version,
    (scores, total): (ScoreSource, Points),
    package: &mut Package,
) -> Result<(), PackageError> {
    let rules = yaml(tree, RULES)?;
    package.accounted_for.insert(RULES.to_owned());
    let mut patterns = Vec::new();
    for (pattern, settings) in rules.as_object().into_iter().flatten() {
        check_pattern(pattern).map_err(|reason| PackageError::at(RULES, format!("`{pattern}` {reason}")))?;
        patterns.push((pattern.as_str(), settings));
    }
    let mut submissions = Vec::new();
    let paths = tree.children("submissions").into_iter().flat_map(|folder| tree.children(folder));
    within_limit("include/", tree.below("include").collect())?;
    let with_graders = add_graders(tree, package)?;
    let stops_at_first_failure = version == Version::Legacy && scores == ScoreSource::None;
    for path in within_limit("submissions/", paths.collect())? {
        let name = &path["submissions/".len()..];
        let folder = name.split('/').next().unwrap_or_default();
        let mut submission = Submission::new(tree, path, Expectation::default());
        submission.language = (version == Version::Legacy && is_python_2(&submission)).then_some("python2");
        let matching: Vec<_> = patterns.iter().filter(|(pattern, _)| covers(pattern, name)).collect();
        let by_default = Rule::of_folder(folder, version).or_else(|| Rule::in_comment(&submission));
        let Some(mut rule) = by_default.or_else(|| (!matching.is_empty()).then(|| Rule::new(ALL, ALL)))
        else {
            package.omit(path, "the package expects no verdict of it");
            continue;
        };
        rule.replace_with(&rules[folder]);
        for (_, settings) in matching.iter().filter(|(pattern, ..)| *pattern != folder) {
            rule.narrow_by(settings);
        }
        submission.expectation = rule.expectation();
        if stops_at_first_failure && submission.expectation.must_fail() {
            package.settings.set("first_failure_decides", true);
            submission.expectation.allow.clear();
        }
        for (_, settings) in matching {
            submission.is_main |= settings["model_solution"] == true;
            submission.language =
                submission.language.or((settings["language"] == "python2").then_some("python2"));
            submission.entrypoint = scalar(&settings["entrypoint"]).or(submission.entrypoint);
            submission.score = stated_score(&settings["score"])?
                .filter(|_| scores != ScoreSource::None)
                .or(submission.score);
            add_group_rules(tree, settings, &rule, &mut submission, package);
        }
        let is_short = submission.score.is_some_and(|score| score.is_exceeded_by(total, total));
        let is_left_open =
            is_short && rule.permitted.len() == ALL.split(' ').count() && rule.required.contains("AC");
        if scores != ScoreSource::None && (folder == "partially_accepted" || is_left_open) {
            submission.expectation = Expectation::partial();
        } else if scores == ScoreSource::Validator && submission.expectation.must_pass() {
            // A validator may give an accepted output fewer than all of the points.
            submission.score = submission.score.or(Some(ExpectedScore::Between(Points(0.0), total)));
        }
        submission.is_meant_for_pypy = is_meant_for_pypy(&submission);
        add_library(tree, &with_graders, &mut submission);
        submissions.push(submission);
    }
    package.add_solutions(submissions);
    Ok(())
}

fn stated_score(score: &Value) -> Result<Option<ExpectedScore>, PackageError> {
    let numbers: Result<Vec<Points>, String> = words(score).iter().map(|word| word.parse()).collect();
    match numbers.map_err(|why| PackageError::at(RULES, why))?[..] {
        [] => Ok(None),
        [only] => Ok(Some(ExpectedScore::Exactly(only))),
        [least, greatest] => Ok(Some(ExpectedScore::Between(least, greatest))),
        _ => Err(PackageError::at(RULES, "a `score` is one number, or two")),
    }
}

/// Kattis and DOMjudge run Python 3 with PyPy, which has no numpy.
fn is_meant_for_pypy(submission: &Submission) -> bool {
    submission.language.is_none() && python_text(submission).is_some_and(|text| !text.contains("numpy"))
}

fn python_text(submission: &Submission) -> Option<String> {
    let sources = submission.files.iter().filter(|(name, _)| stem_and_extension(name).1 == "py");
    sources.filter_map(|(_, file)| file.text().ok()).reduce(|text, more| text + &more)
}

/// Old packages have Python 2 with no `#!` line to say so. Its `print` statement gives it away.
fn is_python_2(submission: &Submission) -> bool {
    let text = python_text(submission).unwrap_or_default();
    let is_statement = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ");
        rest.is_some_and(|rest| {
            rest.starts_with(|first: char| first.is_alphanumeric() || "\"'".contains(first))
        })
    };
    !text.contains("python3") && !text.contains("print(") && text.lines().any(is_statement)
}

fn add_group_rules(
    tree: &Tree,
    settings: &Value,
    general: &Rule,
    submission: &mut Submission,
    package: &mut Package,
) {
    let says_verdicts = |settings: &Value| settings.get("permitted").or(settings.get("required")).is_some();
    if settings.get("message").is_some() {
        package.omit(
            format!("the message expected of {}", submission.name),
            "refute holds solutions to verdicts only",
        );
    }
    let by_group = settings.as_object().into_iter().flatten();
    for (pattern, _) in by_group.clone().filter(|(_, own)| own.get("score").is_some()) {
        package.omit(
            format!("the score expected of {} on {pattern}", submission.name),
            "refute holds a solution to its whole score",
        );
    }
    for (pattern, own) in
        by_group.filter(|(key, own)| !OWN_KEYS.contains(&key.as_str()) && says_verdicts(own))
    {
        let groups = tree
            .children("data/secret")
            .into_iter()
            .chain(["data/sample"])
            .filter(|group| tree.has_folder(group));
        let groups: Vec<&str> = groups
            .filter(|group| check_pattern(pattern).is_ok() && covers(pattern, &group["data/".len()..]))
            .collect();
        let mut rule = Rule { required: Rule::new(ALL, ALL).required, ..general.clone() };
        rule.narrow_by(own);
        let expectation = rule.expectation();
        // A failure that is required somewhere among several groups is required in none of them.
        if groups.is_empty() || groups.len() > 1 && expectation.must_fail() {
            let what = format!("what {} is expected to get on {pattern}", submission.name);
            package.omit(what, "refute holds expectations for whole groups, one by one");
            continue;
        }
        for group in groups {
            let name = if group == "data/sample" { "samples" } else { base_name(group) };
            submission.group_expectations.insert(name.to_owned(), expectation.clone());
        }
    }
}

fn check_pattern(pattern: &str) -> Result<(), String> {
    // Braces multiply, so a short pattern could take any time to match.
    let choices = pattern.split('{').map(|group| group.matches(',').count() + 1);
    if choices.fold(1, usize::saturating_mul) > 256 {
        return Err("has too many alternatives".to_owned());
    }
    fast_glob::validate(pattern).map_err(|error| format!("is no pattern: {error}"))
}

/// Whether the pattern matches `path` or a folder above it.
fn covers(pattern: &str, path: &str) -> bool {
    let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
    ends.into_iter().any(|end| fast_glob::glob_match(pattern.trim_end_matches('/'), &path[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_it_matches_and_all_below() {
        assert!(covers("accepted", "accepted/a.py") && covers("*/a.{py,c{c,pp}}", "wrong/a.cpp"));
        assert!(
            covers("*/*a*b*", "x/cab") && !covers("*/ab*ba", "x/aba") && !covers("*.py", "accepted/a.py")
        );
        assert!(check_pattern(&"{a,b}".repeat(40)).is_err());
    }
}
