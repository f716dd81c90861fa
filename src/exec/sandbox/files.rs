//! Which files a sandboxed process may read and write.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::{Policy, Role};

/// The newest rights that we ask for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V6;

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

const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full"];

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

pub fn ruleset(policy: &Policy) -> Result<RulesetCreated, RulesetError> {
    let never = AccessFs::MakeChar | AccessFs::MakeBlock;
    let writing = match policy.role {
        Role::Tool => AccessFs::from_all(RIGHTS) & !never,
        // refute reads files back from the scratch folder, and must not be led out of it.
        Role::Program => AccessFs::from_all(RIGHTS) & !(never | AccessFs::MakeSym),
    };
    Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(&policy.readable, AccessFs::from_read(RIGHTS)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(RIGHTS)))?
        .add_rules(path_beneath_rules(&policy.writable, writing))
}

/// Not positive if the kernel has no Landlock.
pub fn landlock_version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no ruleset and only returns a number.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) as _
    }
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
