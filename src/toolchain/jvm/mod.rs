//! Builds Java and Kotlin: finds the class to start, and prepares the classes for the warm host.

mod class_file;
mod isolation;
mod java_source;

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::built::{HostCommand, LaunchTemplate};
use super::cache::{Entry, Key};
use super::command_template::Placeholders;
use super::error::BuildError;
use super::job::{BuildInfo, Job, SOURCES};
use super::settings::Family;
use crate::exec::JAVA_HOST_SOURCES;
use class_file::ClassFile;

const CLASSES: &str = "classes";
const WARM_CLASSES: &str = "warm";

const HOST_COMMAND: &[&str] = &[
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    // An exception that is thrown often would lose its message.
    "-XX:-OmitStackTraceInFastThrow",
    // A run may load its classes anew, and a compiler's output needs no verifying.
    "-XX:-BytecodeVerificationRemote",
    // Optimising what each run calls only once or twice would cost a third of a short search.
    "-XX:Tier4InvocationThreshold=100000",
    "-XX:Tier4MinInvocationThreshold=50000",
    "-XX:Tier4CompileThreshold=200000",
    "refute.Host",
];

/// javac wants a public class in a file of that name; any other class may be anywhere.
pub fn file_name(text: &[u8], is_alone: bool) -> Option<String> {
    let public = java_source::public_type(str::from_utf8(text).ok()?);
    public.or(is_alone.then_some("Main")).map(|name| format!("{name}.java"))
}

pub fn compile(job: &Job, dir: &Path) -> Result<BuildInfo, BuildError> {
    if dir.as_os_str().as_encoded_bytes().contains(&b':') {
        let cause =
            "a class path cannot hold the `:` in the build cache's path; set REFUTE_CACHE_DIR to another";
        return Err(BuildError::Tool { tool: "the JVM".into(), cause: cause.into() });
    }
    let cache_error = |cause| job.context.cache.error(&cause);
    fs::create_dir(dir.join(CLASSES)).map_err(cache_error)?;
    let folders = [job.working_dir(dir)].into_iter().chain(job.include_dirs(dir));
    let has_libraries =
        job.language.family == Family::Java && job.sources.files.len() > job.sources.units.len();
    let source_path = std::env::join_paths(folders).ok().filter(|_| has_libraries);
    let info = job
        .run_compiler(dir, source_path.map(|path| ["-sourcepath".into(), path]).as_slice().as_flattened())?;
    let classes = read_classes(&dir.join(CLASSES)).map_err(cache_error)?;
    let Some(main) = main_class(&classes, job.sources.main()) else {
        if !job.language.run.iter().any(|word| word.contains("{main_class}")) {
            return Ok(info);
        }
        let message = format!("{}: error: no class has a `main` method", job.sources.main().display());
        return Err(BuildError::Compile { message });
    };
    let cold = isolation::reason_to_run_cold(&classes, main);
    if cold.is_none() {
        write_warm_classes(&classes, main, &dir.join(WARM_CLASSES)).map_err(cache_error)?;
    }
    Ok(BuildInfo { main_class: Some(main.name.replace('/', ".")), cold, ..info })
}

fn read_classes(folder: &Path) -> io::Result<Vec<ClassFile>> {
    let mut classes = Vec::new();
    for item in WalkDir::new(folder).sort_by_file_name() {
        let path = item?.into_path();
        if path.extension().is_some_and(|extension| extension == "class") && path.is_file() {
            classes.extend(ClassFile::parse(&fs::read(&path)?));
        }
    }
    Ok(classes)
}

/// Templates often leave a `main` in a helper class, so the one named like the file, or `Main`, comes first.
fn main_class<'a>(classes: &'a [ClassFile], source: &Path) -> Option<&'a ClassFile> {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let preferred = [stem.as_str(), &format!("{stem}kt"), "main", "mainkt", "solution"];
    classes.iter().filter(|class| class.has_static_main || class.has_other_main).min_by_key(|class| {
        let name = class.name.rsplit('/').next().unwrap_or_default().to_lowercase();
        let rank = preferred.iter().position(|wanted| *wanted == name).unwrap_or(preferred.len());
        (rank, !class.has_static_main, name.contains('$'), !name.ends_with("kt"))
    })
}

fn write_warm_classes(classes: &[ClassFile], main: &ClassFile, folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    isolation::adapted(classes, main)
        .try_for_each(|(name, bytes)| fs::write(folder.join(name.replace('/', ".")), bytes))
}

pub fn prepare_launch(
    job: &Job,
    entry: &Entry<BuildInfo>,
    launch: &mut LaunchTemplate,
) -> Result<(), BuildError> {
    let libraries = libraries(job)?;
    let class_path = |first: PathBuf| {
        let folders: Vec<OsString> =
            [first].into_iter().chain(libraries.clone()).map(OsString::from).collect();
        folders.join(":".as_ref())
    };
    let main_class = entry.info.main_class.clone().unwrap_or_default();
    let values = std::mem::take(&mut launch.values);
    launch.values =
        values.with("class_path", class_path(entry.dir.join(CLASSES))).with("main_class", &main_class);
    launch.program.readable.extend(libraries.clone());
    // The host measures its runs through `/proc`.
    if !cfg!(target_os = "linux") || !job.may_run_warm(&entry.info, &["{class_path}", "{main_class}"]) {
        return Ok(());
    }
    let host = match host(job) {
        // Kotlin needs no javac, but its host does.
        Err(BuildError::MissingToolchain { .. } | BuildError::Compile { .. }) => return Ok(()),
        other => other?,
    };
    let start = HOST_COMMAND
        .iter()
        .map(OsString::from)
        .chain([entry.dir.join(WARM_CLASSES).into(), main_class.into()]);
    launch.host = HostCommand::InProcess(
        Placeholders::default()
            .with("class_path", class_path(host.dir.join(CLASSES)))
            .with_list("main_class", start),
    );
    launch.program.readable.push(host.dir);
    Ok(())
}

/// Kotlin's standard library, wherever its distribution keeps it.
fn libraries(job: &Job) -> Result<Vec<PathBuf>, BuildError> {
    let Some(kotlinc) = job.tools.compiler.as_ref().filter(|_| job.language.family == Family::Kotlin) else {
        return Ok(Vec::new());
    };
    let real = kotlinc.path.canonicalize().unwrap_or_default();
    let homes = real.ancestors().nth(2).into_iter().chain([Path::new("/snap/kotlin/current")]);
    let folders = homes.flat_map(|home| {
        ["lib", "libexec/lib", "libexec/kotlin/lib", "share/kotlin/lib", "share/java"]
            .map(|lib| home.join(lib))
    });
    let found = folders.map(|folder| folder.join("kotlin-stdlib.jar")).find(|jar| jar.is_file());
    found.map(|jar| vec![jar]).ok_or_else(|| BuildError::Tool {
        tool: kotlinc.path.display().to_string(),
        cause:
            "its kotlin-stdlib.jar was not found; set `compiler` in [languages.kotlin] to the real kotlinc"
                .into(),
    })
}

fn host(job: &Job) -> Result<Entry<()>, BuildError> {
    let context = job.context;
    let language =
        if job.language.family == Family::Java { &job.language } else { context.language_named("java")? };
    context.jvm_hosts.get(&language.name, || {
        let host = Job::internal(context, language, JAVA_HOST_SOURCES)?;
        let key = host.tools.iter().fold(host.sources.add_to(Key::new("jvm host")), |key, tool| tool.add_to(key));
        context.cache.get_or_make(&key, |dir| {
            let prepared = host.sources.copy_into(&dir.join(SOURCES)).and_then(|()| fs::create_dir(dir.join(CLASSES)));
            prepared.map_err(|cause| context.cache.error(&cause))?;
            let command = "{compiler} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -XDstringConcat=inline -d {classes} {sources}";
            host.compiler(dir)?.run(&host.values(dir).expand(&command.split(' ').map(String::from).collect::<Vec<_>>())).map(drop)
        })
    })
}
