//! The record of a generated set: what it was made from, and what each file held.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::commands::tool_of;
use crate::problem::{
    Checker, Problem, Solution, Tool, files_under, read_case, read_raw, relative_to, shown,
};
use crate::workflow::testdata::DEFAULT_MUTANTS;
use crate::workflow::{CHECK_SEED, SetupError};

pub const MANIFEST: &str = "manifest.json";
pub const FORMAT: u32 = 1;

/// It holds no time and no path of the machine, so that it too is the same from run to run.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// The version that wrote it. Another may choose other cases.
    pub refute: String,
    pub recipe: Recipe,
    /// A hash for each thing that the set depends on.
    pub sources: BTreeMap<String, String>,
    /// The ways in which the clock had a say in the choice. With any, `gen` keeps the set while it is fresh.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timing: Vec<String>,
    /// The solutions that are expected to fail, and pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_stopped: Vec<String>,
    pub cases: Vec<Entry>,
}

/// The flags that decide the set.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub seed: u64,
    pub cases: usize,
    pub mutants: usize,
}

impl Recipe {
    pub const DEFAULT: Self = Self { seed: CHECK_SEED, cases: 30, mutants: DEFAULT_MUTANTS };

    /// The flags that ask for it, each with a space before it.
    pub fn flags(self) -> String {
        let values = |Self { seed, cases, mutants }| [seed, cases as u64, mutants as u64];
        let flags =
            ["--seed", "--cases", "--mutants"].into_iter().zip(values(self)).zip(values(Self::DEFAULT));
        let unusual = flags.filter(|((_, value), usual)| value != usual);
        unusual.map(|((flag, value), _)| format!(" {flag} {value}")).collect()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// With `.in` and `.out` after it, the paths of its files.
    pub name: String,
    pub purpose: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    /// Whether a time that was measured chose it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timing: bool,
    pub input_sha256: String,
    pub answer_sha256: String,
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Option<Self>, SetupError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = folder.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = read_raw(&path)?;
        let why = match serde_json::from_slice(&bytes) {
            Ok(Versioned { format }) if format != FORMAT => {
                format!("it has format {format}, and this refute reads {FORMAT}; upgrade refute")
            }
            _ => match serde_json::from_slice::<Self>(&bytes) {
                Ok(manifest) => match manifest.cases.iter().find(|case| !is_inside(&case.name)) {
                    Some(case) => format!("the case `{}` is not inside the folder", case.name),
                    None => return Ok(Some(manifest)),
                },
                Err(error) => format!("{error}; restore it, or delete the folder and run `refute gen`"),
            },
        };
        Err(SetupError::Configuration(format!("{}: {why}", shown(&path))))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let text = serde_json::to_string_pretty(self).expect("a manifest has only text keys");
        (text + "\n").into_bytes()
    }

    /// The path in the set, and the hash, of each file.
    pub fn files(&self) -> impl Iterator<Item = (String, &String)> {
        self.cases.iter().flat_map(|case| {
            [
                (format!("{}.in", case.name), &case.input_sha256),
                (format!("{}.out", case.name), &case.answer_sha256),
            ]
        })
    }

    /// How the set in `folder` is out of date. It builds and runs nothing.
    pub fn staleness(&self, problem: &Problem, folder: &Path) -> Result<Vec<String>, SetupError> {
        let now = sources(problem)?;
        let mut faults = Vec::new();
        for (name, hash) in &now {
            match self.sources.get(name) {
                None => faults.push(format!("{name} is new")),
                Some(old) if old != hash => faults.push(format!("{name} has changed")),
                Some(_) => {}
            }
        }
        faults.extend(
            self.sources.keys().filter(|name| !now.contains_key(*name)).map(|name| format!("{name} is gone")),
        );
        for path in self.altered_files(folder)? {
            let how = if path.exists() { "has changed" } else { "is missing" };
            faults.push(format!("{} {how}", problem.name_of(&path)));
        }
        Ok(faults)
    }

    /// The files in `folder` that are missing, or no longer hold what `gen` wrote.
    pub fn altered_files(&self, folder: &Path) -> Result<Vec<PathBuf>, SetupError> {
        let mut altered = Vec::new();
        for (name, hash) in self.files() {
            let path = folder.join(name);
            if !path.is_file() || sha256(&read_raw(&path)?) != *hash {
                altered.push(path);
            }
        }
        Ok(altered)
    }
}

/// The hashes are of text alone, so that another machine or compiler finds the same ones.
pub fn sources(problem: &Problem) -> Result<BTreeMap<String, String>, SetupError> {
    let mut texts: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let mut add =
        |name: String, text: String| texts.entry(name).or_default().extend(text.bytes().chain([b'\n']));
    add(
        "description".to_owned(),
        problem.spec.as_ref().map(|spec| spec.text()).unwrap_or_default().trim().to_owned(),
    );
    let (limits, bonus) = (&problem.limits, format!("{:?}", problem.bonus));
    let rule = if let Checker::BuiltIn(rule) = &problem.checker { Some(rule.to_string()) } else { None };
    let sizes = [limits.memory.0, limits.output.0, problem.input_limit.0];
    add("limits".to_owned(), json((limits.cpu.as_millis() as u64, sizes, bonus)));
    add("judging".to_owned(), json((rule, &problem.reads, &problem.writes)));
    let groups = problem
        .groups
        .iter()
        .map(|group| (&group.name, group.condition.as_ref().map(|it| &it.text), group.cases));
    add("groups".to_owned(), json(groups.collect::<Vec<_>>()));
    add("commands".to_owned(), json(&problem.commands));

    for solution in problem.reference.iter().chain(&problem.solutions) {
        let Solution { path, expectation, group_expectations, condition, language, .. } = solution;
        let settings = (expectation, group_expectations, condition.as_ref().map(|it| &it.text), language);
        add(problem.name_of(path), json((program_hash(path)?, settings)));
    }
    let commanded: Vec<Tool> =
        problem.commands.iter().map(|line| tool_of(problem, line)).collect::<Result<_, _>>()?;
    for tool in problem.tools().chain(&commanded) {
        add(
            problem.name_of(&tool.program),
            json((program_hash(&tool.program)?, tool.convention, &tool.args, &tool.language)),
        );
    }
    Ok(texts.into_iter().map(|(name, text)| (name, sha256(&text))).collect())
}

fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the settings have only text keys")
}

/// Line ends do not count, since a checkout may change them.
fn program_hash(path: &Path) -> Result<String, SetupError> {
    let files = if path.is_dir() { files_under(path)? } else { vec![path.to_owned()] };
    let hashes = files.iter().map(|file| Ok((relative_to(file, path), sha256(&read_case(file)?))));
    Ok(json(hashes.collect::<Result<Vec<_>, SetupError>>()?))
}
