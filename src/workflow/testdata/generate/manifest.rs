//! The record of a generated set: what it was made from, and what each file held.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::problem::fingerprint::sha256;
use crate::problem::{clean_case, read_raw, shown};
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
    /// The same for how programs are built, and the files that they use. The first release recorded none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<BTreeMap<String, String>>,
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
        let bytes = clean_case(read_raw(&path)?);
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

    /// The files in `folder` that are missing, or no longer hold what `gen` wrote.
    pub fn altered_files(&self, folder: &Path) -> Result<Vec<PathBuf>, SetupError> {
        let mut altered = Vec::new();
        for (name, hash) in self.files() {
            let path = folder.join(name);
            // A checkout may have changed the line ends.
            let is_same = |bytes: Vec<u8>| sha256(&bytes) == *hash || sha256(&clean_case(bytes)) == *hash;
            if !path.is_file() || !is_same(read_raw(&path)?) {
                altered.push(path);
            }
        }
        Ok(altered)
    }
}
