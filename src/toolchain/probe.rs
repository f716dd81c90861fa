//! Asks a compiler or interpreter where it really is and which version it is, once, and remembers.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cache::{Cache, Key, hash_of_file};
use super::compiler::{compiler_environment, tool_error};
use super::error::BuildError;
use super::installation::{holds_users_files, installed_with, on_path, size_and_time};
use super::search_path::folders_in;
use crate::exec::{self, ByteSize, End, ExecError, Limits, Run, Sandbox};

const LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), memory: ByteSize::mib(2048), output: ByteSize::mib(1) };

/// Runs under Python 2 too. It imports nothing new, since the working directory comes first on its path.
const PYTHON_PROBE: &str = r#"
import os, site, sys
print('path=' + sys.executable)
print('version=' + 'PyPy, ' * hasattr(sys, 'pypy_version_info') + 'Python ' + sys.version.split()[0])
for folder in sys.path + [getattr(site, 'USER_SITE', None)]:
    print('packages=' + (folder or ''))
    if folder and folder.endswith('-packages'):
        print('watch=' + folder)
        for name in os.listdir(folder) if os.path.isdir(folder) else []:
            print('watch=' + os.path.join(folder, name) * name.endswith('.pth'))
for name, module in list(sys.modules.items()):
    for path in getattr(module, 'MAPPING', {}).values() if name.startswith('__editable__') else []:
        print('packages=' + path + '\npackages=' + path + '.py')
print('user_base=' + (getattr(site, 'USER_BASE', None) or ''))
listed = [name.split('.')[0] for name in os.listdir(os.path.dirname(os.__file__))]
print('modules=' + ' '.join(sorted(getattr(sys, 'stdlib_module_names', listed + list(sys.builtin_module_names) + ['math']))))
"#;

/// Decides how a program is probed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolKind {
    /// Answers `--version`.
    Gcc,
    Rustc,
    Python,
    Java,
    Node,
    /// Takes seconds to start, and so is not asked.
    Kotlinc,
    /// May or may not answer `--version` or `version`.
    Unknown,
}

/// An installed compiler or interpreter.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct InstalledTool {
    /// The real program, past any shim.
    pub path: PathBuf,
    pub version: String,
    /// Its version and a hash of its file, which are the same wherever it is installed.
    pub identity: String,
    /// The size and time of its file, and of each file that decides where it finds packages.
    stamps: Vec<(PathBuf, String)>,
    /// Its installation and packages. Some may not exist yet.
    pub readable: Vec<PathBuf>,
    pub env: Vec<(String, String)>,
    /// Python's standard modules, between spaces.
    modules: String,
    /// A wrapper script or shim may need more than its installation. Such a compiler is not confined.
    pub works_in_sandbox: bool,
}

impl InstalledTool {
    pub fn has_module(&self, name: &str) -> bool {
        self.modules.split(' ').any(|module| module == name)
    }

    /// As a solution's interpreter it would fail in the sandbox, and the solution would get the blame.
    pub fn require_sandbox_support(&self, sandbox: Sandbox) -> Result<(), BuildError> {
        if self.works_in_sandbox || sandbox == Sandbox::Off {
            return Ok(());
        }
        Err(BuildError::Tool {
            tool: self.path.display().to_string(),
            cause: "it needs files that the sandbox hides, as a version manager's shim does\n\
                    name the real interpreter, or its folders as `readable` in [languages], or pass --no-sandbox"
                .to_owned(),
        })
    }

    pub fn add_to(&self, key: Key) -> Key {
        key.with_debug((&self.path, &self.version, &self.stamps[0], &self.readable))
    }
}

pub struct Prober<'a> {
    pub cache: &'a Cache,
    /// See [`super::installation::version_choices`].
    pub version_choices: &'a str,
}

impl Prober<'_> {
    /// The first program with one of `names` that works. A shim that leads nowhere is passed over.
    pub fn find(&self, names: &[String], kind: ToolKind) -> Result<Option<InstalledTool>, BuildError> {
        for program in names.iter().flat_map(|name| on_path(name)) {
            if let Some(tool) = self.cached_probe(&program, kind)? {
                return Ok(Some(tool));
            }
        }
        Ok(None)
    }

    fn cached_probe(&self, program: &Path, kind: ToolKind) -> Result<Option<InstalledTool>, BuildError> {
        let identity = (program, program.canonicalize().ok(), size_and_time(program), kind);
        let key = Key::new("tool").with(PYTHON_PROBE).with_debug(identity).with(self.version_choices);
        match self.cache.get::<InstalledTool>(&key) {
            Some(entry) if entry.info.stamps.iter().all(|(path, stamp)| size_and_time(path) == *stamp) => {
                return Ok(Some(entry.info));
            }
            Some(_) => self.cache.remove(&key),
            None => {}
        }
        // A failure is not remembered: the shim may lead somewhere tomorrow.
        let broken = BuildError::MissingToolchain { language: String::new(), install: String::new() };
        match self.cache.get_or_make(&key, |scratch| probe(program, kind, scratch)?.ok_or(broken)) {
            Ok(entry) => Ok(Some(entry.info)),
            Err(BuildError::MissingToolchain { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn probe(program: &Path, kind: ToolKind, scratch: &Path) -> Result<Option<InstalledTool>, BuildError> {
    let found = match kind {
        ToolKind::Gcc => output_of(program, &["--version"])?.map(|text| tool_at(program, first_line(&text))),
        ToolKind::Rustc => probe_rustc(program)?,
        ToolKind::Python => output_of(program, &["-c", PYTHON_PROBE])?.and_then(|text| python(&text)),
        ToolKind::Java => probe_java(program)?,
        ToolKind::Node => output_of(program, &["-p", "process.execPath + '\\n' + process.version"])?
            .and_then(|text| {
                text.split_once('\n').map(|(path, version)| tool_at(Path::new(path), first_line(version)))
            }),
        ToolKind::Kotlinc => Some(kotlinc(program)),
        ToolKind::Unknown => probe_unknown(program)?,
    };
    let Some(mut tool) = found else { return Ok(None) };
    tool.works_in_sandbox = match kind {
        ToolKind::Gcc | ToolKind::Unknown => works_when_confined(&tool, scratch)?,
        _ => true,
    };
    Ok(Some(tool))
}

/// It, and what it builds, get the shared libraries that the user's shell would give them.
fn tool_at(path: &Path, version: &str) -> InstalledTool {
    const LIBRARY_VARIABLE: &str = "LD_LIBRARY_PATH";
    let libraries = folders_in(LIBRARY_VARIABLE);
    let list = std::env::join_paths(&libraries).ok().and_then(|list| list.into_string().ok());
    InstalledTool {
        path: path.to_owned(),
        version: version.to_owned(),
        identity: format!("{version} {:?}", hash_of_file(path).ok()),
        stamps: vec![(path.to_owned(), size_and_time(path))],
        readable: installed_with(path)
            .into_iter()
            .chain(
                libraries
                    .iter()
                    .chain(&folders_in("LIBRARY_PATH"))
                    .filter(|it| !holds_users_files(it))
                    .cloned(),
            )
            .collect(),
        env: Vec::from_iter(
            list.filter(|list| !list.is_empty()).map(|list| (LIBRARY_VARIABLE.to_owned(), list)),
        ),
        ..InstalledTool::default()
    }
}

fn first_line(text: &str) -> &str {
    text.trim().lines().next().unwrap_or_default()
}

fn values<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let assignments = text.lines().filter_map(|line| line.split_once('='));
    assignments
        .filter(move |(key, _)| key.trim() == name)
        .map(|(_, value)| value.trim())
        .filter(|value| !value.is_empty())
}

fn probe_rustc(program: &Path) -> Result<Option<InstalledTool>, BuildError> {
    let Some(sysroot) = output_of(program, &["--print", "sysroot"])? else { return Ok(None) };
    let real = Path::new(first_line(&sysroot)).join("bin/rustc");
    let path = if real.is_file() { &real } else { program };
    Ok(output_of(path, &["--version"])?.map(|text| tool_at(path, first_line(&text))))
}

fn python(text: &str) -> Option<InstalledTool> {
    let mut tool = tool_at(Path::new(values(text, "path").next()?), values(text, "version").next()?);
    let packages = values(text, "packages").map(PathBuf::from);
    tool.readable.extend(packages.filter(|folder| folder.is_absolute() && !holds_users_files(folder)));
    tool.stamps.extend(values(text, "watch").map(|path| (path.into(), size_and_time(Path::new(path)))));
    // A run has another HOME, from which Python would look for the user's packages.
    tool.env.extend(values(text, "user_base").map(|base| ("PYTHONUSERBASE".to_owned(), base.to_owned())));
    tool.modules = values(text, "modules").collect();
    Some(tool)
}

/// Probes `java`, or `javac` by way of the virtual machine that runs it.
fn probe_java(program: &Path) -> Result<Option<InstalledTool>, BuildError> {
    let is_compiler = program.file_name().is_some_and(|name| name.to_string_lossy().contains("javac"));
    let settings = if is_compiler { "-J-XshowSettings:properties" } else { "-XshowSettings:properties" };
    let Some(text) = output_of(program, &[settings, "-version"])? else { return Ok(None) };
    let name = if is_compiler { "bin/javac" } else { "bin/java" };
    // Java 8's home is the `jre` folder inside the JDK.
    let homes = values(&text, "java.home").flat_map(|home| Path::new(home).ancestors().take(2));
    let real = homes.map(|home| home.join(name)).find(|path| path.is_file());
    let mut tool = tool_at(
        real.as_deref().unwrap_or(program),
        &format!("Java {}", values(&text, "java.version").collect::<String>()),
    );
    // conda keeps a JDK in `lib/jvm`, and the libraries that it loads in `lib`.
    tool.readable.extend(tool.path.ancestors().find(|folder| folder.ends_with("lib")).map(Path::to_owned));
    Ok(Some(tool))
}

/// conda's `kotlinc` is a script that finds the real one only inside an activated environment.
fn kotlinc(program: &Path) -> InstalledTool {
    let linked = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    let inner = linked.ancestors().nth(2).map(|prefix| prefix.join("libexec/kotlin/bin/kotlinc"));
    let inner = inner.filter(|path| path.is_file());
    let home = inner.as_ref().unwrap_or(&linked).ancestors().nth(2);
    let build = home.and_then(|home| std::fs::read_to_string(home.join("build.txt")).ok());
    tool_at(inner.as_deref().unwrap_or(program), first_line(&build.unwrap_or_default()))
}

fn probe_unknown(program: &Path) -> Result<Option<InstalledTool>, BuildError> {
    const NOT_FOUND: End = End::Exited(127);
    let root = if program.ends_with("go") { output_of(program, &["env", "GOROOT"])? } else { None };
    let real = root.map(|root| Path::new(first_line(&root)).join("bin/go")).filter(|go| go.is_file());
    let program = real.as_deref().unwrap_or(program);
    let run = run_unconfined(program, &[version_argument(program)])?.filter(|run| run.end != NOT_FOUND);
    Ok(run.map(|run| {
        tool_at(
            program,
            if run.end.is_success() {
                first_line(str::from_utf8(&run.stdout).unwrap_or_default())
            } else {
                ""
            },
        )
    }))
}

fn version_argument(program: &Path) -> &'static str {
    if program.ends_with("go") { "version" } else { "--version" }
}

/// A program that does not take that argument at all is taken to work.
fn works_when_confined(tool: &InstalledTool, cwd: &Path) -> Result<bool, BuildError> {
    let argument = version_argument(&tool.path);
    let argv = &[tool.path.clone().into(), argument.into()];
    let (env, readable, sandbox) = (&compiler_environment(), &tool.readable, Sandbox::On);
    let confined = exec::ToolCommand { argv, env, cwd, limits: LIMITS, sandbox, readable, writable: &[] };
    match exec::run_tool(&confined) {
        Ok(run) => Ok(run.end.is_success() || output_of(&tool.path, &[argument])?.is_none()),
        Err(ExecError::Start { .. }) => Ok(false),
        Err(error) => Err(tool_error(&tool.path, error)),
    }
}

/// All that the program printed, if it succeeded.
fn output_of(program: &Path, arguments: &[&str]) -> Result<Option<String>, BuildError> {
    let run = run_unconfined(program, arguments)?.filter(|run| run.end.is_success());
    Ok(run.map(|run| String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned()))
}

/// Runs it as the user's shell would, since a shim goes by the environment and the working directory.
fn run_unconfined(program: &Path, arguments: &[&str]) -> Result<Option<Run>, BuildError> {
    const NOT_GIVEN_TO_RUNS: &[&str] = &["PYTHONPATH", "PYTHONHOME", "PYTHONINSPECT", "NODE_OPTIONS"];
    let argv: Vec<OsString> =
        [program.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect();
    let inherited =
        std::env::vars_os().filter(|(name, _)| !NOT_GIVEN_TO_RUNS.iter().any(|hidden| name == hidden));
    let env: Vec<_> = inherited.chain([("RUSTUP_AUTO_INSTALL".into(), "0".into())]).collect();
    let cwd = &std::env::current_dir().unwrap_or_else(|_| "/".into());
    let (limits, sandbox) = (LIMITS, Sandbox::Off);
    match exec::run_tool(&exec::ToolCommand {
        argv: &argv,
        env: &env,
        cwd,
        limits,
        sandbox,
        readable: &[],
        writable: &[],
    }) {
        Ok(run) => Ok(Some(run)),
        Err(ExecError::Start { .. }) => Ok(None),
        Err(error) => Err(tool_error(program, error)),
    }
}
