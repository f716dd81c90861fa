//! The side folder of an exported package: what the format cannot hold, for `import` to restore.
//!
//! `refute/harness.toml` has the problem's settings, and `refute/manifest.json` says where in the package
//! each of its files is. Whatever has been added to the package since is imported as from any other.

mod read;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use read::restore;
pub use write::add;

use super::settings_table::SettingsTable;
use super::tree::Tree;

const FOLDER: &str = "refute";
const MANIFEST: &str = "refute/manifest.json";
const SETTINGS: &str = "refute/harness.toml";
const VERSION: u32 = 1;
/// What the formats state too. If one of these has been edited in the package, the edit stands.
const SHARED_KEYS: [&str; 5] = ["title", "time_limit", "memory_limit", "output_limit", "checker"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    id: String,
    /// From `cases/…`, `solutions/…` and `tools/…` to names in the package.
    files: BTreeMap<String, String>,
    /// What the export made out of those, such as the input validator.
    derived: BTreeSet<String>,
    /// The shared keys, as the package stated them when it was written.
    stated: BTreeMap<String, String>,
}

pub fn is_in(tree: &Tree) -> bool {
    tree.has(MANIFEST)
}

fn stated(settings: &SettingsTable) -> BTreeMap<String, String> {
    SHARED_KEYS.into_iter().filter_map(|key| Some((key.to_owned(), settings.text(key)?.to_owned()))).collect()
}
