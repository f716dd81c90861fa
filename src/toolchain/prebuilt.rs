//! Programs that need no language: executables, `#!` scripts, and folders with `build` and `run` scripts.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::BuildRequest;
use super::build_context::BuildContext;
use super::built::{Built, LaunchTemplate};
use super::cache::{Entry, Key};
use super::compiler::{Compiler, bounded, compiler_environment};
use super::dependencies::hash_of_files;
use super::encoding::without_bom;
use super::error::BuildError;
use super::identify::{Shebang, is_executable};
use super::job::SOURCES;
use super::probe::{InstalledTool, ToolKind};
use super::sources::{Sources, read_source, without_dots};

/// A `build` script may call compilers many times.
const BUILD_SCRIPT_TIME: Duration = Duration::from_secs(180);

fn built(kind: &str, key: &Key, files: &[PathBuf], launch: LaunchTemplate) -> Built {
    let dependencies = files
        .iter()
        .filter_map(|file| std::path::absolute(file).ok())
        .map(|file| without_dots(&file))
        .collect();
    let (language, fingerprint) = (kind.to_owned(), key.hex());
    Built { language, fingerprint, dependencies, was_cached: true, launch, ..Built::default() }
}

/// Runs where it is, unless it has lost the right to execute.
pub fn executable(context: &BuildContext, path: &Path) -> Result<Built, BuildError> {
    let unreadable = |cause| BuildError::unreadable(path, &cause);
    let mut program = std::path::absolute(path).map_err(unreadable)?;
    let key = Key::new("executable").with(hash_of_files(std::slice::from_ref(&program), &context.cache));
    if program.metadata().map_err(unreadable)?.permissions().mode() & 0o111 == 0 {
        program = copied(context, &program, read_source(path)?)?;
    }
    Ok(built(
        "executable",
        &key,
        &[path.to_owned()],
        LaunchTemplate::of(vec![program.clone().into()], vec![program]),
    ))
}

pub fn script(
    context: &BuildContext,
    request: &BuildRequest,
    shebang: &Shebang,
) -> Result<Built, BuildError> {
    let path = &request.source;
    let saved = read_source(path)?;
    let text = as_script(request.text.as_ref().unwrap_or(&saved));
    let key = Key::new("script").with(&text);
    let mut script = std::path::absolute(path).map_err(|cause| BuildError::unreadable(path, &cause))?;
    if text != saved {
        script = copied(context, &script, text)?;
    }
    let interpreter = find_interpreter(context, shebang)?;
    let key = key.with(&interpreter.identity);
    Ok(built("script", &key, std::slice::from_ref(path), interpreted(interpreter, shebang, &script)))
}

/// A shell takes the carriage return of a Windows line for a part of the command.
fn as_script(bytes: &[u8]) -> Vec<u8> {
    let text = without_bom(bytes);
    let first_line = text.split(|byte| *byte == b'\n').next().unwrap_or_default();
    if !first_line.ends_with(b"\r") {
        return text.into_owned();
    }
    let lines: Vec<&[u8]> =
        text.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    lines.join(&b'\n')
}

fn copied(context: &BuildContext, path: &Path, bytes: Vec<u8>) -> Result<PathBuf, BuildError> {
    let name = PathBuf::from(path.file_name().unwrap_or_default());
    let sources = Sources { files: [(name.clone(), bytes)].into(), ..Sources::default() };
    let cache = &context.cache;
    let copy = |dir: &Path| sources.copy_into(&dir.join(SOURCES)).map_err(|cause| cache.error(&cause));
    Ok(cache.get_or_make(&sources.add_to(Key::new("copy")), copy)?.dir.join(SOURCES).join(name))
}

fn find_interpreter(context: &BuildContext, shebang: &Shebang) -> Result<InstalledTool, BuildError> {
    // A path from another machine, such as /usr/local/bin/ruby, still says which interpreter is meant.
    let names = [shebang.interpreter.clone(), shebang.name().to_owned()];
    let is_python = shebang.name().starts_with("python") || shebang.name().starts_with("pypy");
    let found =
        context.prober().find(&names, if is_python { ToolKind::Python } else { ToolKind::Unknown })?;
    let interpreter = found.ok_or_else(|| BuildError::MissingToolchain {
        language: shebang.name().to_owned(),
        install: format!("`{}`, which the #! line names", shebang.interpreter),
    })?;
    interpreter.require_sandbox_support(context.sandbox)?;
    Ok(interpreter)
}

/// Names the interpreter itself, so that the script needs no right to execute and the sandbox knows what to grant.
fn interpreted(interpreter: InstalledTool, shebang: &Shebang, script: &Path) -> LaunchTemplate {
    let InstalledTool { path: interpreter, mut readable, .. } = interpreter;
    readable.retain(|path| path.exists());
    readable.push(script.to_owned());
    let arguments = shebang.arguments.iter().map(OsString::from);
    LaunchTemplate::of(
        [interpreter.into()].into_iter().chain(arguments).chain([script.into()]).collect(),
        readable,
    )
}

/// How to start `build` or `run`. A script without a `#!` line is for the shell.
fn start(context: &BuildContext, program: &Path) -> Result<LaunchTemplate, BuildError> {
    let bytes = read_source(program)?;
    if is_executable(&bytes) {
        return Ok(LaunchTemplate::of(vec![program.into()], Vec::new()));
    }
    let shell = || Shebang { interpreter: "/bin/sh".into(), arguments: Vec::new() };
    let shebang = Shebang::of(&bytes).unwrap_or_else(shell);
    Ok(interpreted(find_interpreter(context, &shebang)?, &shebang, program))
}

pub fn scripted_folder(
    context: &BuildContext,
    folder: &Path,
    files: &[PathBuf],
) -> Result<Built, BuildError> {
    let mut sources = Sources::default();
    for file in files {
        let (name, bytes) = (file.strip_prefix(folder).unwrap_or(file), read_source(file)?);
        sources
            .files
            .insert(name.to_owned(), if bytes.starts_with(b"#!") { as_script(&bytes) } else { bytes });
    }
    // `run` may be a link to what `build` makes, which leads nowhere or to an old build until then.
    let target = fs::read_link(folder.join("run")).ok().filter(|target| {
        folder.join("build").is_file()
            && target.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    });
    if target.is_some() {
        sources.files.remove(Path::new("run"));
    }
    let key = sources.add_to(Key::new("scripted folder")).with_debug(&target);
    let Entry { dir, was_cached, .. } = context.cache.get_or_make(&key, |dir| {
        sources.copy_into(&dir.join(SOURCES)).map_err(|cause| context.cache.error(&cause))?;
        if let Some(target) = &target {
            symlink(target, dir.join(SOURCES).join("run")).map_err(|cause| context.cache.error(&cause))?;
        }
        run_build_script(context, &dir.join(SOURCES))
    })?;
    let mut launch = start(context, &dir.join(SOURCES).join("run"))?;
    launch.program.readable.push(dir);
    Ok(Built { was_cached, ..built("script", &key, files, launch) })
}

fn run_build_script(context: &BuildContext, folder: &Path) -> Result<(), BuildError> {
    if folder.join("build").is_file() {
        let launch = start(context, &folder.join("build"))?;
        // Nothing says which compiler the script calls, so it may read all that are installed.
        let tools = context.languages.iter().filter_map(|language| context.tools(language).ok());
        let of_tools =
            tools.flat_map(|tools| tools.iter().flat_map(|tool| tool.readable.clone()).collect::<Vec<_>>());
        let compiler = Compiler {
            cache: context.cache.clone(),
            cwd: folder.to_owned(),
            env: compiler_environment(),
            time: Some(BUILD_SCRIPT_TIME),
            sandbox: context.sandbox,
            readable: of_tools.chain(launch.program.readable).collect(),
            writable: vec![folder.to_owned()],
        };
        compiler.run(&launch.values.expand(&launch.command)).map_err(|error| match error {
            BuildError::Compile { message } => BuildError::Compile { message: bounded(&message) },
            other => other,
        })?;
    }
    fs::set_permissions(folder.join("run"), fs::Permissions::from_mode(0o755))
        .map_err(|_| BuildError::Compile { message: "the `build` script made no file called `run`".into() })
}
