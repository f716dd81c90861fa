//! Runs a compiler under limits, and tells the program's fault from the machine's.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::cache::Cache;
use super::error::BuildError;
use crate::exec::{self, ByteSize, End, ExecError, Limits, Run, Sandbox};

/// The output limit holds for each file, and a precompiled header is the largest.
const LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), memory: ByteSize::mib(2048), output: ByteSize::mib(512) };
const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 400;

/// What compilers need of the user's environment. The rest stays out: a source can read it with `env!`.
const INHERITED: &[&str] = &[
    "PATH",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CONDA_PREFIX",
    "CONDA_BUILD_SYSROOT",
    "SDKROOT",
    "DEVELOPER_DIR",
    "GOROOT",
    "DOTNET_ROOT",
];

pub fn compiler_environment() -> Vec<(OsString, OsString)> {
    let inherited = INHERITED.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
    inherited.chain([("ONLINE_JUDGE".into(), "1".into())]).collect()
}

/// Where and how compilers run for one build.
pub struct Compiler {
    pub cache: Arc<Cache>,
    pub cwd: PathBuf,
    pub env: Vec<(OsString, OsString)>,
    /// `None` is the usual limit.
    pub time: Option<Duration>,
    pub sandbox: Sandbox,
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
}

impl Compiler {
    /// Returns what the compiler printed. `BuildError::Compile` holds that if the source is at fault.
    pub fn run(&self, argv: &[OsString]) -> Result<String, BuildError> {
        self.output(argv).map(|run| output_of(&run))
    }

    pub fn output(&self, argv: &[OsString]) -> Result<Run, BuildError> {
        let program = Path::new(&argv[0]);
        let temporary = self.cache.scratch()?;
        let env = [&self.env[..], &[("TMPDIR".into(), temporary.path().into())]].concat();
        let writable = [&self.writable[..], &[temporary.path().to_owned()]].concat();
        let readable: Vec<PathBuf> = self.readable.iter().filter(|path| path.exists()).cloned().collect();
        let limits = Limits { cpu: self.time.unwrap_or(LIMITS.cpu), ..LIMITS };
        let (cwd, sandbox) = (&self.cwd, self.sandbox);
        let tool = exec::ToolCommand {
            argv,
            env: &env,
            cwd,
            limits,
            sandbox,
            readable: &readable,
            writable: &writable,
        };
        let run = exec::run_tool(&tool).map_err(|error| tool_error(program, error))?;
        if run.end.is_success() {
            return Ok(run);
        }
        // Ctrl-C at a terminal may reach the compiler first.
        if exec::interrupted() {
            return Err(BuildError::Interrupted);
        }
        let message = output_of(&run);
        check_free_space(temporary.path(), &message).map_err(|cause| self.cache.error(&cause))?;
        Err(match run.end {
            End::Exited(126 | 127) | End::Signaled(_) => BuildError::Tool {
                tool: program.display().to_string(),
                cause: format!("{}\n{}", run.end, bounded(&message)),
            },
            End::Exited(_) if !message.is_empty() => BuildError::Compile { message },
            end => BuildError::Compile { message: format!("{}\n{message}", describe(end, &limits)) },
        })
    }
}

pub fn tool_error(program: &Path, error: ExecError) -> BuildError {
    match error {
        ExecError::Interrupted => BuildError::Interrupted,
        error => BuildError::Tool { tool: program.display().to_string(), cause: error.to_string() },
    }
}

fn output_of(run: &Run) -> String {
    const MOST_BYTES: usize = 64 << 10;
    let stdout = &run.stdout[..run.stdout.len().min(MOST_BYTES)];
    String::from_utf8_lossy(&[&run.stderr, stdout].concat()).trim_end().to_owned()
}

fn describe(end: End, limits: &Limits) -> String {
    match end {
        End::CpuLimit | End::WallLimit => format!("compiling took more than {} s", limits.cpu.as_secs()),
        End::MemoryLimit => format!("compiling took more than {} of memory", limits.memory),
        End::OutputLimit => format!("the compiler wrote more than {}", limits.output),
        end => format!("the compiler failed with {end}"),
    }
}

/// A compiler removes a partial output, so a trial write can succeed although the compiler's failed.
fn check_free_space(folder: &Path, message: &str) -> io::Result<()> {
    const TRIAL_BYTES: usize = 256 << 10;
    let message = message.to_lowercase();
    let is_quoted_source = |line: &&str| line.contains(" | ") || line.contains("#error");
    let says =
        |phrase| message.lines().filter(|line| !is_quoted_source(line)).any(|line| line.contains(phrase));
    if says("no space left on device") {
        return Err(io::Error::new(io::ErrorKind::StorageFull, "No space left on device"));
    }
    if says("disk quota exceeded") {
        return Err(io::Error::new(io::ErrorKind::QuotaExceeded, "Disk quota exceeded"));
    }
    fs::write(folder.join("room"), vec![0; TRIAL_BYTES])
}

/// The start of a compiler's message, which is where its first error is.
pub fn bounded(message: &str) -> String {
    let cut = |line: &str| match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let all: Vec<&str> = message.trim_end().lines().collect();
    // Warnings, or a long chain of template instantiations, must not push the error out.
    let first_error =
        all.iter().position(|line| line.contains("error")).filter(|line| *line >= MOST_LINES / 2);
    let skipped = first_error.map_or(0, |line| line - MOST_LINES / 4);
    let mut lines: Vec<String> = all[skipped..].iter().take(MOST_LINES).map(|line| cut(line)).collect();
    if all.len() > lines.len() {
        lines.push(format!("… and {} more lines", all.len() - lines.len()));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut_around_its_first_error() {
        let message = format!(
            "{}a.c:9: error: {}\n{}",
            "warning\n".repeat(500),
            "é".repeat(9000),
            "note\n".repeat(500)
        );
        let shown = bounded(&message);
        assert!(shown.contains("a.c:9: error: é") && shown.ends_with("961 more lines") && shown.len() < 2000);
    }
}
