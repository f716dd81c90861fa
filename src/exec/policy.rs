//! What a sandboxed process may read, write and call. A back end enforces it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/snap",
    // Landlock itself closes the memory, environment and descriptors of other processes.
    "/proc",
    "/sys/devices/system",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/random",
    "/dev/urandom",
];

/// `/etc` holds secrets too, so only the entries that start like these are open.
const SETTINGS: &[&str] = &[
    "alternatives",
    "crypto-policies",
    "debian_version",
    "ghc",
    "java",
    "ld-musl",
    "ld.so",
    "locale",
    "localtime",
    "mono",
    "nsswitch.conf",
    "ocaml",
    "os-release",
    "perl",
    "php",
    "pypy",
    "python",
    "timezone",
];
const EXACT_SETTINGS: &[&str] =
    &["/etc/passwd", "/etc/group", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];

static HIDDEN: LazyLock<RwLock<Vec<PathBuf>>> = LazyLock::new(|| {
    RwLock::new(std::env::home_dir().and_then(|home| home.canonicalize().ok()).into_iter().collect())
});

/// Keeps a folder from the programs started after this, even where it lies inside a readable one.
/// What a program names as its own inside that folder stays open to it.
pub fn hide_from_programs(folder: &Path) {
    HIDDEN.write().unwrap_or_else(PoisonError::into_inner).extend(folder.canonicalize());
}

/// The home folder, and all that were given to [`hide_from_programs`].
pub fn hidden_folders() -> Vec<PathBuf> {
    HIDDEN.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub fn readable_with_system(own: &[PathBuf]) -> Vec<OsString> {
    static SYSTEM_PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(system_paths);
    let hidden = hidden_folders();
    let own: Vec<PathBuf> = own.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut open = Vec::new();
    for path in SYSTEM_PATHS.iter().chain(&own) {
        open_around(path, &hidden, &mut open);
    }
    open
}

fn system_paths() -> Vec<PathBuf> {
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        entry.file_name().to_str().is_some_and(|name| SETTINGS.iter().any(|start| name.starts_with(start)))
    });
    let named = SYSTEM.iter().chain(EXACT_SETTINGS).map(PathBuf::from);
    let all = named.chain(settings.map(|entry| entry.path()));
    let mut paths: Vec<PathBuf> = all.filter_map(|path| path.canonicalize().ok()).collect();
    paths.sort();
    paths.dedup_by(|path, earlier| path.starts_with(earlier));
    paths
}

/// Landlock can only allow, so a folder with a hidden one inside is opened entry by entry.
fn open_around(path: &Path, hidden: &[PathBuf], open: &mut Vec<OsString>) {
    if !hidden.iter().any(|secret| secret != path && secret.starts_with(path)) {
        return open.push(path.into());
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        // A link is open exactly if its target is.
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) && !hidden.contains(&entry.path()) {
            open_around(&entry.path(), hidden, open);
        }
    }
}

/// How many processes and threads a program may have at once. Runtimes start some for each core.
pub fn task_limit() -> usize {
    // SAFETY: `sysconf` only reads.
    static CORES: LazyLock<i64> = LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_NPROCESSORS_CONF) } as _);
    128 + 2 * (*CORES).max(1) as usize
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Program,
    /// A compiler, which has to make links and set the modes of what it writes.
    Tool,
}

/// What one process, with all that it starts, may do.
#[derive(Serialize, Deserialize)]
pub struct Policy {
    pub role: Role,
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
    pub calls: CallRules,
    /// False where a folder lies on a file system on which rules for files would close everything.
    pub guards_files: bool,
}

#[derive(Serialize, Deserialize)]
pub struct CallRules {
    pub enforced: bool,
    pub notify_signals: bool,
    pub notify_nameless_files: bool,
    pub notify_forks: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_opened_around_the_hidden_one_inside_it() {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name);
        for folder in ["lib", "src/harness/cases", "src/linux"] {
            fs::create_dir_all(at(folder)).unwrap();
        }
        std::os::unix::fs::symlink(at("src"), at("shortcut")).unwrap();
        let mut open = Vec::new();
        open_around(root.path(), &[at("src/harness")], &mut open);
        open.sort();
        assert_eq!(open, [at("lib"), at("src/linux")].map(OsString::from));
    }
}
