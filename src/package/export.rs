//! A problem on its way out of a harness.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::tree::File;
use crate::problem::{Problem, ProblemSettings, Solution, Verdict};
use crate::toolchain::Toolchains;

pub struct ExportedCase {
    /// The input's path under the folder of cases.
    pub name: String,
    /// The answer's, if it is stored.
    pub answer_name: Option<String>,
    pub origin: CaseOrigin,
    /// Those that it lies in.
    pub groups: Vec<String>,
    pub input: File,
    pub answer: File,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseOrigin {
    Stored,
    /// From an archive or a gzipped file.
    Packed,
    /// For the export alone.
    Generated,
}

impl ExportedCase {
    pub fn is_sample(&self) -> bool {
        crate::problem::is_sample(&self.name)
    }
}

/// What a solution did on the exported cases.
#[derive(Clone, Copy)]
pub struct Observed {
    /// Its first failure, or else AC.
    pub verdict: Verdict,
    pub is_as_expected: bool,
    pub seconds: f64,
    /// It passes some subtask, or earns points in one.
    pub passes_a_subtask: bool,
    /// A checker named its points on some case.
    pub got_credit: bool,
}

pub struct Export<'a> {
    pub problem: &'a Problem,
    pub toolchains: &'a Toolchains,
    pub harness_text: &'a str,
    /// The problem's own, laid over `[defaults]`.
    pub settings: &'a ProblemSettings,
    /// Samples first.
    pub cases: Vec<ExportedCase>,
    /// The folder or archive to write.
    pub destination: &'a Path,
    pub observed: BTreeMap<PathBuf, Observed>,
}

impl Export<'_> {
    pub(super) fn title(&self) -> &str {
        self.problem.title.as_deref().unwrap_or(&self.problem.id)
    }

    /// The reference first.
    pub(super) fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.problem.reference.iter().chain(&self.problem.solutions)
    }

    pub(super) fn solutions_dir(&self) -> PathBuf {
        self.problem.root.join("solutions").join(&self.problem.id)
    }
}
