//! A solution's result as JSON, with all that is derived spelt out, and back again for `merge`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::baseline::BaselineComparison;
use super::case_run::CaseRun;
use super::counterexample::{Counterexample, UndefinedBehaviour};
use super::score::{GroupScore, Scoring};
use super::search_summary::SearchSummary;
use super::slowest::Slowest;
use super::solution::{BuildOutcome, Extent, ProgramInfo, SolutionResult};
use crate::problem::{Expectation, ExpectedScore, Points, Verdict};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SolutionJson {
    path: String,
    verdict: Verdict,
    expected: String,
    ok: bool,
    #[serde(flatten)]
    score: Option<ScoreJson>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    first_failure_decides: bool,
    cases: u64,
    stored_cases: u64,
    max_cpu_ms: f64,
    median_cpu_ms: f64,
    max_memory_kib: u64,
    counterexample: Option<Counterexample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undefined_behaviour: Option<UndefinedBehaviour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    reference: bool,
    #[serde(flatten)]
    program: ProgramInfo,
    source_fingerprint: String,
    seconds: f64,
    reused: bool,
    reused_cases: u64,
    unfinished: bool,
    expectation: Expectation,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    group_expectations: BTreeMap<String, Expectation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    look_for: Vec<Verdict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_failures: Vec<Counterexample>,
    runs: Vec<CaseRun>,
    search: Option<SearchJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<BaselineComparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slowest: Option<Slowest>,
}

#[derive(Serialize, Deserialize)]
struct ScoreJson {
    score: Points,
    max_score: Points,
    expected_score: Option<ExpectedScore>,
    held_to_score: bool,
    groups: Vec<GroupScore>,
}

/// Its `warnings` start with the messages of its `doubts`.
#[derive(Serialize, Deserialize)]
struct SearchJson {
    #[serde(default)]
    conclusive: bool,
    #[serde(flatten)]
    summary: SearchSummary,
}

impl Serialize for SolutionResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let search = self.search.as_ref().map(|search| SearchJson {
            conclusive: search.is_conclusive(),
            summary: SearchSummary { warnings: search.all_warnings().cloned().collect(), ..search.clone() },
        });
        let json = SolutionJson {
            path: self.path.clone(),
            verdict: self.verdict(),
            expected: self.expectation.label().to_owned(),
            ok: self.is_ok(),
            score: self.scoring.as_ref().zip(self.score()).map(|(scoring, score)| ScoreJson {
                score,
                max_score: scoring.total(),
                expected_score: scoring.expected,
                held_to_score: scoring.is_binding,
                groups: self.groups(),
            }),
            first_failure_decides: self.first_failure_decides,
            cases: self.generated_cases(),
            stored_cases: self.stored_cases(),
            max_cpu_ms: self.max_cpu_ms(),
            median_cpu_ms: self.median_cpu_ms(),
            max_memory_kib: self.max_memory_kib(),
            counterexample: self.counterexample().cloned(),
            undefined_behaviour: self.undefined_behaviour.clone(),
            message: self.message(),
            reference: self.reference,
            program: self.program().cloned().unwrap_or_default(),
            source_fingerprint: self.source_fingerprint.clone(),
            seconds: self.seconds,
            reused: self.reused,
            reused_cases: self.reused_cases,
            unfinished: self.is_unfinished(),
            expectation: self.expectation.clone(),
            group_expectations: self.group_expectations.clone(),
            look_for: self.look_for.clone(),
            other_failures: self.failures().skip(1).cloned().collect(),
            runs: self.runs.clone(),
            search,
            baseline: self
                .baseline
                .clone()
                .map(|baseline| BaselineComparison { changes: self.changes(), ..baseline }),
            slowest: self.slowest.clone(),
        };
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SolutionResult {
    /// Only a shard's result is ever read.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = SolutionJson::deserialize(deserializer)?;
        let build = match json.verdict {
            Verdict::Skipped => BuildOutcome::Skipped(json.message.unwrap_or_default()),
            Verdict::CompileError => BuildOutcome::CompileError(json.message.unwrap_or_default()),
            _ => BuildOutcome::Built(json.program),
        };
        let search = json.search.map(|SearchJson { mut summary, .. }| {
            summary.warnings.retain(|warning| summary.doubts.iter().all(|doubt| doubt.message != *warning));
            summary
        });
        Ok(Self {
            path: json.path,
            reference: json.reference,
            expectation: json.expectation,
            group_expectations: json.group_expectations,
            scoring: json.score.map(|json| Scoring {
                subtasks: json.groups.into_iter().map(|group| (group.subtask, group.stored_cases)).collect(),
                expected: json.expected_score,
                is_binding: json.held_to_score,
            }),
            first_failure_decides: json.first_failure_decides,
            look_for: json.look_for,
            build,
            source_fingerprint: json.source_fingerprint,
            extent: if json.unfinished { Extent::Interrupted } else { Extent::Part },
            seconds: json.seconds,
            reused: json.reused,
            reused_cases: json.reused_cases,
            runs: json.runs,
            replay_cost: None,
            search,
            found: json.counterexample.into_iter().chain(json.other_failures).collect(),
            undefined_behaviour: json.undefined_behaviour,
            baseline: json.baseline,
            slowest: json.slowest,
        })
    }
}
