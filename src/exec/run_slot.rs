//! The place where one process at a time runs: a supervisor, a scratch folder and standard streams.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::launch::{Launch, Lifetime};
use super::policy::{Policy, Role};
use super::run::ErrorContext;
use super::scratch::Scratch;
use super::streams::{KeptPart, Streams};
use super::supervisor::{ExitReport, Supervisor};
use super::system::backend;
use super::watchdog::{Sample, Watchdog};
use super::{ByteSize, End, ExecError, Limits, Mode, Program, Request, Run, Sandbox, interrupt, worker};

/// All the files in the scratch folder together may take this much more than the output limit.
const SCRATCH_ALLOWANCE: ByteSize = ByteSize::mib(1024);

static FILES_UNGUARDED: Once = Once::new();

/// Whether a process has run in the sandbox without its rules for files.
pub fn has_left_files_unguarded() -> bool {
    FILES_UNGUARDED.is_completed()
}

pub struct RunSlot {
    // First, so that the processes are gone before their folder is.
    pub supervisor: Supervisor,
    pub scratch: Scratch,
    pub streams: Streams,
    pub program: Arc<Program>,
    /// An index in the program's `env_by_input`.
    pub variant: usize,
    sandbox: Sandbox,
}

impl RunSlot {
    pub fn new(program: Arc<Program>, sandbox: Sandbox) -> Result<Self, ExecError> {
        static MORE_DESCRIPTORS: Once = Once::new();
        MORE_DESCRIPTORS.call_once(raise_descriptor_limit);
        let scratch = Scratch::new()?;
        let streams = Streams::new(KeptPart::End).during("make standard streams")?;
        Ok(Self {
            supervisor: Supervisor::new(scratch.path())?,
            scratch,
            streams,
            program,
            variant: 0,
            sandbox,
        })
    }

    /// A process can change the flags of its streams, so the next one gets new ones.
    pub fn renew_streams(&mut self, keep: KeptPart) -> Result<(), ExecError> {
        self.streams = Streams::new(keep).during("make standard streams")?;
        Ok(())
    }

    pub fn set_input(&mut self, request: &Request) -> Result<(), ExecError> {
        self.scratch.reset(request.files)?;
        self.streams.set_input(request.stdin).during("store the input in memory")
    }

    /// How to start this command in the scratch folder, for one run.
    pub fn launch(&self, argv: Vec<OsString>, limits: &Limits) -> Launch {
        let folder = self.scratch.path();
        let clean = [
            ("PATH", "/usr/local/bin:/usr/bin:/bin".as_ref()),
            ("LANG", "C.UTF-8".as_ref()),
            ("HOME", folder),
            ("TMPDIR", folder),
        ];
        let clean = clean.into_iter().map(|(name, value): (_, &Path)| (name.into(), value.into()));
        Launch {
            policy: self.policy(Role::Program, &argv, &[]),
            argv,
            env: clean
                .chain(self.program.env.iter().chain(self.program.env_by_input.get(self.variant)).cloned())
                .collect(),
            cwd: folder.into(),
            limits: *limits,
            lifetime: Lifetime::OneRun,
            random_addresses: self.program.random_addresses,
            cores: worker::allowed_cores().to_vec(),
        }
    }

    pub fn policy(&self, role: Role, argv: &[OsString], writable: &[PathBuf]) -> Option<Policy> {
        (self.sandbox == Sandbox::On).then_some(())?;
        let executable = argv.first().map_or(Path::new(""), Path::new);
        let writable = [writable, &[self.scratch.path().to_owned()]].concat();
        let policy = backend().policy(role, executable, &self.program.readable, &writable)?;
        if !policy.guards_files {
            FILES_UNGUARDED.call_once(|| {});
        }
        Some(policy)
    }

    pub fn watchdog(&self, limits: &Limits) -> Watchdog {
        Watchdog::new(self.supervisor.id(), limits, self.program.runtime_memory)
    }

    /// Waits until `signal` is readable, or the run breaks a limit, which is then returned.
    /// `None` stands for the supervisor.
    pub fn supervise(
        &mut self,
        signal: Option<BorrowedFd>,
        watchdog: &mut Watchdog,
    ) -> Result<Option<End>, ExecError> {
        while !self.wait(signal, watchdog.until_next_sample())? {
            if watchdog.until_next_sample().is_zero() {
                let sample = watchdog.sample();
                if let Some(exceeded) = self.exceeded(watchdog, &sample) {
                    return Ok(Some(exceeded));
                }
            }
        }
        Ok(None)
    }

    /// Waits once, draining standard error, and says whether `signal` is readable.
    pub fn wait(&mut self, signal: Option<BorrowedFd>, timeout: Duration) -> Result<bool, ExecError> {
        let sources = [signal.unwrap_or(self.supervisor.as_fd()), self.streams.errors.as_fd()];
        let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        poll(&mut polled, timeout)?;
        let [is_signalled, has_errors] = polled.map(|source| !source.revents().is_empty());
        if has_errors {
            self.streams.errors.drain();
        }
        Ok(is_signalled)
    }

    pub fn exceeded(&self, watchdog: &mut Watchdog, sample: &Sample) -> Option<End> {
        let output = watchdog.limits.output;
        watchdog.exceeded(sample).or_else(|| {
            let folder_is_over = self.scratch.size().0 > output.0.saturating_add(SCRATCH_ALLOWANCE.0);
            (self.streams.output_size() > output || folder_is_over).then_some(End::OutputLimit)
        })
    }

    /// Gathers what a finished run left, and holds it to its limits.
    pub fn conclude(
        &mut self,
        exit: ExitReport,
        mode: Mode,
        watchdog: &Watchdog,
        collect: &[&str],
    ) -> Result<Run, ExecError> {
        let limits = &watchdog.limits;
        let mut run = Run {
            end: exit.end,
            wall: watchdog.elapsed(),
            stdout: self.streams.take_output(limits.output).during("read the output")?,
            stderr: self.streams.errors.take(),
            collected: collect.iter().map(|name| self.scratch.collect(name, limits.output)).collect(),
            cpu: exit.cpu.max(watchdog.cpu),
            memory: exit.memory.max(watchdog.memory),
            mode,
        };
        run.apply_limits(limits, &self.program);
        if !collect.is_empty() || !self.scratch.is_empty() {
            self.scratch.check_free_space()?;
        }
        self.check_that_it_loaded(&run)?;
        Ok(run)
    }

    /// A program whose libraries are missing, or hidden by the sandbox, has not run at all.
    fn check_that_it_loaded(&self, run: &Run) -> Result<(), ExecError> {
        let Some(program) = self.program.argv.first().filter(|_| run.end == End::Exited(127)) else {
            return Ok(());
        };
        let stderr = String::from_utf8_lossy(&run.stderr);
        let complaint = format!("{}: error while loading shared libraries: ", program.display());
        let Some(cause) = stderr.strip_prefix(&complaint) else { return Ok(()) };
        let advice = if self.sandbox == Sandbox::On { "; if it is installed, try --no-sandbox" } else { "" };
        let source = std::io::Error::other(format!("{}{advice}", cause.trim_end()));
        Err(ExecError::Start { program: program.into(), source })
    }
}

/// A slot holds about ten, and many workers with many programs would outgrow the usual 1024.
fn raise_descriptor_limit() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    // macOS has no hard limit, and refuses a soft one above this.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum.or(Some(10_240)), maximum });
}

/// Waits for at most `timeout`. An interrupt ends the wait with an error.
pub fn poll(sources: &mut [PollFd], timeout: Duration) -> Result<(), ExecError> {
    match rustix::event::poll(sources, Timespec::try_from(timeout).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => interrupt::check(),
        Err(error) => Err(error).during("wait for a program"),
    }
}
