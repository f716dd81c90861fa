//! A problem on its way into a harness.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::settings_table::SettingsTable;
use super::submission::Submission;
use super::tree::{File, Tree, base_name, joined, stem_and_extension};
use crate::problem::{Expectation, PARTIAL_FOLDER, Tool, VERDICT_FOLDERS, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Icpc,
    Polygon,
    TestcaseAc,
    LibraryChecker,
    Cph,
    CompetitiveCompanion,
    Cases,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Icpc => "an ICPC package",
            Self::Polygon => "a Polygon package",
            Self::TestcaseAc => "a testcase.ac problem",
            Self::LibraryChecker => "a Library Checker problem",
            Self::Cph => "a CPH problem",
            Self::CompetitiveCompanion => "Competitive Companion",
            Self::Cases => "a folder of cases",
        }
    }
}

/// Something that was not carried over, or not whole.
#[derive(Clone, Debug, Serialize)]
pub struct Omission {
    pub what: String,
    pub reason: String,
}

impl Omission {
    pub fn new(what: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { what: what.into(), reason: reason.into() }
    }
}

/// A case that the package holds only as a generator's command line.
pub struct GeneratedCase {
    /// Under `cases/<id>/`, without an extension.
    pub case: String,
    pub generator: Tool,
    /// Each reads what the one before it prints.
    pub filters: Vec<Tool>,
    /// The file that the last of them writes, where it does not print the input.
    pub file: Option<String>,
    pub answer: Option<File>,
    /// The input's SHA-256 in hexadecimal, where the package states it.
    pub hash: Option<String>,
}

/// How a time limit follows from the slowest accepted solution.
#[derive(Clone, Copy)]
pub struct TimeRule {
    pub multiplier: f64,
    pub resolution_seconds: f64,
}

/// Its files are named `cases/…`, `solutions/…`, `tools/…`, `statements/…` and `attachments/…`, and its settings name tools from `tools/`.
/// The id comes between only when it is installed, so it can be changed until then.
pub struct Package {
    pub format: Format,
    pub id: String,
    pub settings: SettingsTable,
    pub files: Tree,
    pub generated_cases: Vec<GeneratedCase>,
    /// Generators written for fixed arguments, which may or may not take any seed.
    pub untried_generators: Vec<Tool>,
    pub time_rule: Option<TimeRule>,
    /// The keys of the solutions that may fail, and whose scores are not stated.
    pub without_score: Vec<String>,
    /// The keys of the solutions that its judges run with PyPy.
    pub meant_for_pypy: Vec<String>,
    /// Its text, in any markup.
    pub statement: Option<String>,
    pub omissions: Vec<Omission>,
    /// Files of the package that were read, or need no mention, though they are not copied.
    pub accounted_for: BTreeSet<String>,
    /// Where each submission was in the package.
    origins: BTreeMap<String, String>,
}

impl Package {
    pub fn new(format: Format, name: &str) -> Self {
        Self {
            format,
            id: id_from(name),
            settings: SettingsTable::default(),
            files: Tree::default(),
            generated_cases: Vec::new(),
            untried_generators: Vec::new(),
            time_rule: None,
            without_score: Vec::new(),
            meant_for_pypy: Vec::new(),
            statement: None,
            omissions: Vec::new(),
            accounted_for: BTreeSet::new(),
            origins: BTreeMap::new(),
        }
    }

    /// Where one of its files goes, from the harness's folder.
    pub fn place(&self, name: &str) -> String {
        let (area, rest) = name.split_once('/').unwrap_or((name, ""));
        format!("{area}/{}/{rest}", self.id).trim_end_matches('/').to_owned()
    }

    /// Its tables of `harness.toml`.
    pub fn harness_text(&self) -> String {
        let mut settings = self.settings.clone();
        settings.change_paths(|path| self.place(&format!("tools/{path}")));
        settings.to_harness(&self.id)
    }

    /// The keys, under `solutions/<id>/`, of its programs.
    pub fn solution_keys(&self) -> Vec<&str> {
        let inside = |path| match Expectation::of_folder(base_name(path)) {
            Some(_) => self.files.children(path),
            None => vec![path],
        };
        self.files
            .children("solutions")
            .into_iter()
            .flat_map(inside)
            .map(|path| &path["solutions/".len()..])
            .collect()
    }

    /// Where a file or folder of its own was in the package.
    pub fn origin_of(&self, name: &str) -> Option<&str> {
        self.origins.get(name).or_else(|| self.files.files.get(name)?.origin.as_ref()).map(String::as_str)
    }

    pub fn omit(&mut self, what: impl Into<String>, reason: impl Into<String>) {
        let omission = Omission::new(what, reason);
        self.accounted_for.insert(omission.what.clone());
        self.omissions.push(omission);
    }

    /// `name` has no extension. A name that is taken gets a number.
    pub fn add_case(&mut self, name: &str, input: File, answer: Option<File>) {
        let name = self.free_name(&format!("cases/{name}"), ".in");
        self.files.insert(format!("{name}.in"), input);
        if let Some(answer) = answer {
            self.files.insert(format!("{name}.out"), answer);
        }
    }

    /// Copies a file or a folder to the same name under `tools/`.
    pub fn add_tool(&mut self, tree: &Tree, path: &str) -> Tool {
        let above = &path[..path.len() - base_name(path).len()];
        for (name, file) in tree.program(path) {
            self.files.insert(format!("tools/{above}{name}"), file);
        }
        Tool::new(path.into())
    }

    /// The best of the accepted ones becomes the reference.
    pub fn add_solutions(&mut self, submissions: Vec<Submission>) {
        let (compiled, submissions): (Vec<_>, Vec<_>) =
            submissions.into_iter().partition(Submission::is_compiled);
        for binary in compiled {
            self.omit(binary.origin, "it is a compiled program, which may be of an older source");
        }
        let ranks =
            submissions.iter().enumerate().filter_map(|(at, one)| Some((one.rank_as_reference()?, at)));
        let reference = ranks.min().map(|(_, at)| at);
        for (at, submission) in submissions.into_iter().enumerate() {
            let is_folder = submission.files.iter().all(|(name, _)| *name != submission.name);
            let (stem, ending) = match stem_and_extension(&submission.name) {
                (stem, extension) if !is_folder && !extension.is_empty() => (stem, format!(".{extension}")),
                _ => (submission.name.as_str(), String::new()),
            };
            let folder = folder_for(&submission.expectation);
            let wanted = if reference == Some(at) { "reference".to_owned() } else { joined(folder, stem) };
            let path = self.free_name(&format!("solutions/{wanted}"), &ending) + &ending;
            let default = Expectation::of_folder(folder).unwrap_or_default();
            let key = &path["solutions/".len()..];
            self.settings.describe_solution(key, &submission, &default);
            let lacks_score = submission.score.is_none() && !submission.expectation.must_pass();
            self.without_score.extend(lacks_score.then(|| key.to_owned()));
            self.meant_for_pypy.extend(submission.is_meant_for_pypy.then(|| key.to_owned()));
            self.origins.insert(path.clone(), submission.origin);
            for (name, file) in submission.files {
                self.files.insert(format!("{path}{}", &name[submission.name.len()..]), file);
            }
        }
    }

    fn free_name(&self, stem: &str, ending: &str) -> String {
        let is_free = |stem: &String| {
            let name = format!("{stem}{ending}");
            !self.files.has(&name) && !self.files.has_folder(&name)
        };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        std::iter::once(stem.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// The folder of `solutions/<id>/` that comes nearest to saying this.
fn folder_for(expectation: &Expectation) -> &'static str {
    let verdict = match expectation.expect[..] {
        _ if *expectation == Expectation::partial() => return PARTIAL_FOLDER,
        _ if !expectation.must_fail() => Verdict::Accepted,
        [only] => only,
        [Verdict::RunTimeError, Verdict::MemoryLimit, ..] => Verdict::RunTimeError,
        _ => return "rejected",
    };
    VERDICT_FOLDERS.iter().find(|(_, known)| *known == verdict).map_or("rejected", |(folder, _)| folder)
}

/// An id that is easy to type, and safe as a folder's name.
pub fn id_from(name: &str) -> String {
    let words =
        name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let id: String = words.collect::<Vec<_>>().join("-").chars().take(48).collect();
    if id.is_empty() { "problem".to_owned() } else { id.trim_end_matches('-').to_owned() }
}
