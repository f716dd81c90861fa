//! A problem, ready to be judged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Expectation;
use super::path_text::relative_to;
use super::scoring::{Aggregation, CheckerPoints, ExpectedScore, Points};
use crate::compare::Comparison;
use crate::exec::{ByteSize, Limits};
use crate::spec::{Source, Spec, SpecError};
use crate::toolchain::BonusPreset;

#[derive(Clone)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    /// The folder of `harness.toml`, or the working directory where there is none.
    pub root: PathBuf,
    /// `cases/<id>`, which need not exist. A problem given by flags alone has none.
    pub cases_dir: Option<PathBuf>,
    pub limits: Limits,
    /// The largest input that may be generated.
    pub input_limit: ByteSize,
    pub bonus: BonusPreset,
    pub spec: Option<Spec>,
    /// Where the description is, if it is in a file of its own.
    pub input_file: Option<PathBuf>,
    pub checker: Checker,
    pub generators: Vec<Tool>,
    pub validators: Vec<Tool>,
    pub interactor: Option<Tool>,
    pub reads: Option<String>,
    pub writes: Option<String>,
    /// How many inputs `check` generates for each solution.
    pub check_cases: Option<u64>,
    /// Generator command lines for `gen`.
    pub commands: Vec<String>,
    pub include_dirs: Vec<PathBuf>,
    /// The harness's `[languages]` table, as text to hash.
    pub language_settings: String,
    pub groups: Vec<Group>,
    pub checker_points: CheckerPoints,
    /// Built with each solution of their language.
    pub graders: Vec<PathBuf>,
    /// Whether failures on stored cases after the first are passed over, as a judge that stops there would.
    pub first_failure_decides: bool,
    pub reference: Option<Solution>,
    /// All but the reference.
    pub solutions: Vec<Solution>,
    pub skipped: Vec<SkippedSolution>,
    /// What submissions are called, by the places of their copies.
    pub names: BTreeMap<PathBuf, String>,
    /// The problem as its harness has it, where flags change which inputs are valid or which answers right.
    pub without_flags: Option<Box<Problem>>,
    /// From `--statement`. Its samples are cases.
    pub statement: Option<std::sync::Arc<crate::statement::Statement>>,
}

/// A file among the solutions that looks like a program, and cannot be judged.
#[derive(Clone)]
pub struct SkippedSolution {
    pub path: PathBuf,
    pub reason: String,
}

impl Problem {
    /// A file's name in results: relative to the root, where it lies under it.
    pub fn name_of(&self, path: &Path) -> String {
        self.names.get(path).cloned().unwrap_or_else(|| relative_to(path, &self.root))
    }

    /// The checker if it is a program, the interactor, the validators and the generators.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        let checker = if let Checker::Program(tool) = &self.checker { Some(tool) } else { None };
        checker.into_iter().chain(&self.interactor).chain(&self.validators).chain(&self.generators)
    }

    pub fn accepts_any_output(&self) -> bool {
        matches!(self.checker, Checker::BuiltIn(Comparison::Plain(rule)) if *rule == crate::compare::ANY_OUTPUT)
    }

    /// The description under further conditions, if the problem has one.
    pub fn spec_where<'a>(
        &self,
        conditions: impl IntoIterator<Item = &'a Source>,
    ) -> Result<Option<Spec>, SpecError> {
        let narrow =
            |spec: Spec| conditions.into_iter().try_fold(spec, |spec, next| spec.narrowed(next.clone()));
        self.spec.clone().map(narrow).transpose()
    }
}

#[derive(Clone)]
pub struct Solution {
    /// Absolute.
    pub path: PathBuf,
    pub expectation: Expectation,
    /// Expectations that hold on one group's cases in place of the general one.
    pub group_expectations: BTreeMap<String, Expectation>,
    /// It is run only on inputs for which this holds.
    pub condition: Option<Source>,
    pub language: Option<String>,
    /// In a folder, the file or class that starts the program.
    pub entrypoint: Option<String>,
    pub score: Option<ExpectedScore>,
    pub check_cases: Option<u64>,
    /// What a submission may not include or import. Any other solution has nothing here.
    pub closed: Vec<PathBuf>,
}

impl Solution {
    /// One that is expected to be accepted on every input.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            expectation: Expectation::default(),
            group_expectations: BTreeMap::new(),
            condition: None,
            language: None,
            entrypoint: None,
            score: None,
            check_cases: None,
            closed: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Group {
    pub name: String,
    pub condition: Option<Source>,
    pub cases: Option<usize>,
    pub points: Option<Points>,
    pub scoring: Aggregation,
    /// Those that it includes through another too.
    pub includes: Vec<String>,
    /// Those that `gen` must have cases for.
    pub answers: Vec<String>,
    /// In place of the validators' own.
    pub validator_args: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub enum Checker {
    BuiltIn(Comparison),
    Program(Tool),
}

/// A checker, generator, validator or interactor.
#[derive(Clone, Debug)]
pub struct Tool {
    pub program: PathBuf,
    pub convention: Convention,
    pub args: Vec<String>,
    pub language: Option<String>,
}

impl Tool {
    pub fn new(program: PathBuf) -> Self {
        Self { program, convention: Convention::Testlib, args: Vec::new(), language: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}
