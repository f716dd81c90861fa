//! Finds programs on `PATH`, and the folders that belong to them.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Every executable that `name` may mean, in the order of `PATH`. A name with a slash is itself a path.
pub fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    which::which_all(name.to_owned()).into_iter().flatten().filter_map(|path| std::path::absolute(path).ok())
}

/// Changes whenever the file at `path` is replaced or edited, even by a tool that keeps its time.
pub fn stamp(path: &Path) -> String {
    path.metadata().map_or_else(
        |_| String::new(),
        |found| format!("{} {} {}.{}", found.len(), found.ino(), found.ctime(), found.ctime_nsec()),
    )
}

/// Whether the system's package manager owns it. `/usr/local` is the user's.
pub fn is_system_path(path: &Path) -> bool {
    const SYSTEM: [&str; 11] = [
        "/usr/include",
        "/usr/lib",
        "/usr/lib64",
        "/usr/bin",
        "/usr/share",
        "/lib",
        "/bin",
        "/nix/store",
        "/Library/Developer",
        "/Applications",
        "/dev",
    ];
    path.components().count() < 2 || SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// What `program` needs to read in order to run: the tree around its `bin` folder.
pub fn installed_with(program: &Path) -> Vec<PathBuf> {
    let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    let mut paths = vec![real.clone()];
    if real.starts_with("/nix/store") {
        paths.push("/nix/store".into());
    }
    for bin in [program, &real].into_iter().filter_map(Path::parent).filter(|folder| folder.ends_with("bin"))
    {
        let Some(prefix) =
            bin.parent().filter(|prefix| *prefix != Path::new("/") && *prefix != Path::new("/usr"))
        else {
            continue;
        };
        if prefix.join("lib").is_dir() && !holds_users_files(prefix) {
            paths.push(prefix.to_owned());
        } else {
            paths.extend(["lib", "lib64", "libexec", "include", "pyvenv.cfg"].map(|name| prefix.join(name)));
        }
    }
    paths.retain(|path| path.exists());
    paths.dedup();
    paths
}

/// Whether granting `folder` would show more than a toolchain.
pub fn holds_users_files(folder: &Path) -> bool {
    let own = [std::env::home_dir().map(|home| home.join(".local")), std::env::current_dir().ok()];
    own.into_iter().flatten().any(|place| place.starts_with(folder)) || folder.join("harness.toml").exists()
}

/// For a toolchain's own files, whose inodes differ between the containers of one image.
pub fn size_and_time(path: &Path) -> String {
    path.metadata().map_or_else(
        |_| String::new(),
        |found| format!("{} {}.{}", found.len(), found.mtime(), found.mtime_nsec()),
    )
}

/// All that pyenv, rustup and their like consult to choose a version, so that a change is noticed.
pub fn version_choices() -> String {
    const VARIABLE_PREFIXES: &[&str] = &[
        "PYENV_",
        "RUSTUP_",
        "ASDF_",
        "MISE_",
        "JENV_",
        "NODENV_",
        "JAVA_HOME",
        "PYTHONUSERBASE",
        "LD_LIBRARY_PATH",
        "LIBRARY_PATH",
    ];
    const LOCAL_FILES: &[&str] = &[
        ".python-version",
        "rust-toolchain",
        "rust-toolchain.toml",
        ".tool-versions",
        "mise.toml",
        ".java-version",
        ".node-version",
    ];
    let home = std::env::home_dir().unwrap_or_default();
    let root = |variable, usual| std::env::var_os(variable).map_or_else(|| home.join(usual), PathBuf::from);
    let here = std::env::current_dir().unwrap_or_default();
    let files = here.ancestors().flat_map(|folder| LOCAL_FILES.iter().map(|name| folder.join(name))).chain([
        root("PYENV_ROOT", ".pyenv").join("version"),
        root("RUSTUP_HOME", ".rustup").join("settings.toml"),
        home.join(".tool-versions"),
        home.join(".config/mise/config.toml"),
    ]);
    let files: Vec<_> =
        files.map(|file| (size_and_time(&file), file)).filter(|(stamp, _)| !stamp.is_empty()).collect();
    let mut variables: Vec<_> = std::env::vars_os()
        .filter(|(name, _)| {
            VARIABLE_PREFIXES.iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
        })
        .collect();
    variables.sort();
    format!("{home:?} {files:?} {variables:?}")
}
