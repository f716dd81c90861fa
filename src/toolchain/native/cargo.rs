//! Builds a binary of a Cargo project. Cargo finds and fetches the dependencies, which runs none of their code, and
//! then builds them in the sandbox.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use crate::exec::Sandbox;
use crate::toolchain::cache::Key;
use crate::toolchain::dependencies::DependencyKind;
use crate::toolchain::error::BuildError;
use crate::toolchain::installation::on_path;
use crate::toolchain::job::{BuildInfo, Job};

const MANIFEST: &str = "Cargo.toml";
const BUILD_TIME: Duration = Duration::from_secs(600);

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    /// None for one on this machine.
    source: Option<String>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

/// The manifest that makes `source` a binary with libraries. Any other needs only rustc.
pub fn manifest_of(source: &Path) -> Option<PathBuf> {
    let source = source.canonicalize().ok()?;
    let root = source.ancestors().skip(1).find(|folder| folder.join(MANIFEST).is_file())?;
    let (text, inside) = (fs::read_to_string(root.join(MANIFEST)).ok()?, source.strip_prefix(root).ok()?);
    let is_by_convention =
        inside == Path::new("src/main.rs") || inside.starts_with("src/bin") || inside.starts_with("examples");
    if !is_by_convention && !text.contains(source.file_name()?.to_str()?) {
        return None;
    }
    let manifest: toml::Table = text.parse().ok()?;
    let listed = ["bin", "example"].iter().filter_map(|kind| manifest.get(*kind)?.as_array()).flatten();
    let is_target = is_by_convention
        || listed.filter_map(|target| target.get("path")?.as_str()).any(|path| root.join(path) == source);
    let has_libraries = root.join("src/lib.rs").is_file()
        || manifest.contains_key("lib")
        || ["dependencies", "dev-dependencies"]
            .iter()
            .filter_map(|key| manifest.get(*key)?.as_table())
            .any(|it| !it.is_empty());
    (is_target && has_libraries).then(|| root.join(MANIFEST))
}

/// `extra` goes to rustc, for the binary alone.
pub fn compile(job: &Job, dir: &Path, manifest: &Path, extra: &[OsString]) -> Result<BuildInfo, BuildError> {
    let (cache, source) = (&job.context.cache, &job.sources.originals[0]);
    let rustc = job.tools.compiler.as_ref().map(|rustc| rustc.path.clone()).unwrap_or_default();
    let cargo = Some(rustc.with_file_name("cargo"))
        .filter(|cargo| cargo.is_file())
        .or_else(|| on_path("cargo").next());
    let cargo = cargo
        .ok_or_else(|| BuildError::MissingToolchain { language: "Rust".into(), install: "Cargo".into() })?;
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).unwrap_or_default();
    let command = |words: &[&str]| {
        let words = words.iter().map(OsString::from).chain(["--manifest-path".into(), manifest.into()]);
        Vec::from_iter([cargo.clone().into()].into_iter().chain(words))
    };
    let mut compiler = job.compiler(dir)?;
    compiler.env.extend([("CARGO_HOME".into(), home.clone().into()), ("RUSTC".into(), rustc.into())]);
    compiler.time = Some(BUILD_TIME);

    // It runs in the cache, so that no `.cargo/config.toml` of the project can name a program to start.
    let mut fetcher = job.compiler(dir)?;
    fetcher.env = std::env::vars_os().chain(compiler.env.clone()).collect();
    (fetcher.sandbox, fetcher.time) = (Sandbox::Off, compiler.time);
    let metadata =
        fetcher.output(&command(&["metadata", "--format-version", "1"])).map_err(|error| match error {
            BuildError::Compile { message } => {
                BuildError::Tool { tool: "cargo metadata".into(), cause: message }
            }
            other => other,
        })?;
    let metadata: Metadata = serde_json::from_slice(&metadata.stdout)
        .map_err(|error| BuildError::unbuildable(manifest, error.to_string()))?;
    let is_own = |target: &&Target| target.src_path.canonicalize().ok() == source.canonicalize().ok();
    let target = metadata.packages.iter().flat_map(|package| &package.targets).find(is_own);
    let target =
        target.ok_or_else(|| BuildError::unbuildable(source, "it is no binary of its Cargo project"))?;
    let (option, folder) =
        if target.kind == ["example"] { ("--example", "release/examples") } else { ("--bin", "release") };

    let key = Key::new("cargo").with_debug(&metadata.workspace_root).hex();
    let target_dir = cache.create_shared_dir()?.join(format!("cargo-{key}"));
    let cache_error = |cause| cache.error(&cause);
    fs::create_dir_all(&target_dir).map_err(cache_error)?;
    // The plain and the checked build are written to one place.
    let lock = File::open(&target_dir).map_err(cache_error)?;
    lock.lock().map_err(cache_error)?;
    compiler.env.push(("CARGO_TARGET_DIR".into(), target_dir.clone().into()));
    compiler.writable.push(target_dir.clone());
    compiler.readable.extend(["registry", "git", "config", "config.toml"].map(|name| home.join(name)));
    compiler.readable.extend(readable_parts(&metadata));
    let mut build = command(&["rustc", "--quiet", "--release", "--frozen", option, &target.name]);
    build.extend(["--", "--cfg", "ONLINE_JUDGE", "--cap-lints", "allow"].map(OsString::from));
    build.extend(job.language.flags.iter().map(OsString::from).chain(extra.iter().cloned()));
    compiler.run(&build)?;

    let binary = target_dir.join(folder).join(&target.name);
    fs::copy(&binary, dir.join("program")).map_err(cache_error)?;
    let manifests =
        metadata.packages.iter().filter(|it| it.source.is_none()).map(|it| it.manifest_path.clone());
    let settings = manifests.chain([metadata.workspace_root.join("Cargo.lock")]);
    let used = job.files_in_depfile(&binary.with_added_extension("d"));
    let used = used.into_iter().chain(settings.map(|path| (path, DependencyKind::Installed)));
    Ok(BuildInfo { dependencies: job.dependencies(dir, used), ..BuildInfo::default() })
}

/// The manifests and sources of each package, and not the cases that may lie beside them.
fn readable_parts(metadata: &Metadata) -> Vec<PathBuf> {
    let mut parts = vec![metadata.workspace_root.join("Cargo.lock")];
    for package in &metadata.packages {
        let root = package.manifest_path.with_file_name("");
        parts.extend(root.ancestors().map(|folder| folder.join(MANIFEST)));
        parts.extend(["src", "examples", "README.md"].map(|name| root.join(name)));
        parts.extend(package.targets.iter().map(|target| target.src_path.clone()));
        parts.extend(package.source.is_some().then(|| root.clone()));
        // A workspace's members may be given as `crates/*`.
        let siblings = root.parent().filter(|folder| folder.starts_with(&metadata.workspace_root));
        parts.extend(siblings.filter(|folder| *folder != metadata.workspace_root).map(Path::to_owned));
    }
    parts
}
