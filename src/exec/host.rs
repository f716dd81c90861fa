//! Our side of the protocol in `hosts/protocol.md`: many runs from one started process.

use std::ffi::OsString;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::engine::{Engine, EngineError, Pipes};
use super::launch::Lifetime;
use super::run::ErrorContext;
use super::run_slot::RunSlot;
use super::streams::KeptPart;
use super::supervisor::{self, ExitReport};
use super::system::backend;
use super::watchdog::Watchdog;
use super::{ByteSize, End, ExecError, Limits, Mode, Request, Warm, Worker};

/// Tells a host to serve by `snapshot` or by `fork`, and whether after the set-up. A native one can also `exit` at once.
pub const HOST_MODE_VARIABLE: &str = "REFUTE_HOST";
/// Starting may take longer than a run: a JVM warms up, and Python loads numpy.
const TIME_TO_START: Duration = Duration::from_secs(10);
/// The same, for a host that also gets the time limit to run the program's set-up in.
const TIME_BEFORE_SET_UP: Duration = Duration::from_secs(2);
/// A host that is spent by its first run is slower than none.
const MOST_SINGLE_USE_HOSTS: u32 = 3;

pub struct Host {
    pub slot: RunSlot,
    mode: Mode,
    worker: Worker,
    /// For a snapshot host, the memory that it shares with us.
    shared: Option<OwnedFd>,
    live: Option<Connection>,
    /// How many hosts in a row were spent by their first run.
    single_use_hosts: u32,
    /// Whether hosts may run the program's set-up once, and start each run where it ends.
    may_share_set_up: bool,
    /// Why each run repeats all or a part of the set-up, if that is known.
    pub repeated_set_up: Option<String>,
}

struct Connection {
    requests: PipeWriter,
    replies: PipeReader,
    handover: UnixStream,
    settings: HostSettings,
    has_run: bool,
}

/// What is fixed when a host starts, so that a run on other terms needs a new one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct HostSettings {
    memory: ByteSize,
    output: ByteSize,
    /// libc holds the number of arguments where the native host cannot change it.
    native_arguments: usize,
    shares_set_up: bool,
}

impl Host {
    pub fn new(slot: RunSlot, mode: Mode, worker: Worker, shared: Option<OwnedFd>) -> Self {
        let reason = "it may take random numbers from the processor";
        let repeated_set_up = slot.program.seeds_from_processor.then(|| reason.to_owned());
        let may_share_set_up = repeated_set_up.is_none()
            && backend().has_linux_hosts()
            && !matches!(slot.program.warm, Warm::InProcess(_));
        Self {
            slot,
            mode,
            worker,
            shared,
            live: None,
            single_use_hosts: 0,
            may_share_set_up,
            repeated_set_up,
        }
    }

    /// Makes sure that a host is ready for a run with these limits and this many arguments.
    pub fn connect(&mut self, limits: &Limits, arguments: usize) -> Result<(), EngineError> {
        let native_arguments = if self.slot.program.warm == Warm::Native { arguments } else { 0 };
        // No host sees a set-up read its arguments.
        self.may_share_set_up &= arguments == 0;
        let shares_set_up = self.may_share_set_up;
        let settings =
            HostSettings { memory: limits.memory, output: limits.output, native_arguments, shares_set_up };
        if self.live.as_ref().is_some_and(|live| live.settings == settings) {
            return Ok(());
        }
        self.disconnect()?;
        if self.single_use_hosts >= MOST_SINGLE_USE_HOSTS {
            return Err(EngineError::Unsupported(
                "each run leaves threads, processes or memory behind".to_owned(),
            ));
        }
        self.live = Some(self.start(limits, settings)?);
        match self.await_ready(limits) {
            Err(EngineError::RunLost(reason)) if shares_set_up => {
                (self.may_share_set_up, self.repeated_set_up) = (false, Some(reason));
                self.connect(limits, arguments)
            }
            Err(EngineError::RunLost(reason)) => Err(EngineError::Unsupported(reason)),
            outcome => outcome,
        }
    }

    fn start(&mut self, limits: &Limits, settings: HostSettings) -> Result<Connection, ExecError> {
        let slot = &mut self.slot;
        slot.renew_streams(KeptPart::End)?;
        slot.scratch.reset(&[])?;
        let program = &slot.program;
        let argv = match &program.warm {
            Warm::Forking(argv) | Warm::InProcess(argv) => argv.clone(),
            Warm::Native | Warm::Never => {
                [program.argv.clone(), vec![OsString::new(); settings.native_arguments]].concat()
            }
        };
        let mut launch = slot.launch(argv, limits);
        launch.lifetime = Lifetime::Host;
        // A JVM has one mode, and compiles on threads that should not have to share the worker's core.
        if !matches!(program.warm, Warm::InProcess(_)) {
            let mode = if self.mode == Mode::Snapshot { "snapshot" } else { "fork" };
            let start = if settings.shares_set_up { " after set-up" } else { "" };
            launch.env.push((HOST_MODE_VARIABLE.into(), format!("{mode}{start}").into()));
            launch.cores = self.worker.cores();
        }
        let (their_requests, requests) = std::io::pipe().during("make a pipe")?;
        let (replies, their_replies) = std::io::pipe().during("make a pipe")?;
        let (handover, their_handover) = UnixStream::pair().during("make a socket")?;
        let fifth = self.shared.as_ref().map_or(their_handover.as_fd(), AsFd::as_fd);
        let descriptors = [slot.streams.standard(), [their_requests.as_fd(), their_replies.as_fd(), fifth]];
        slot.supervisor.start(launch, descriptors.as_flattened())?;
        Ok(Connection { requests, replies, handover, settings, has_run: false })
    }

    fn await_ready(&mut self, limits: &Limits) -> Result<(), EngineError> {
        let cpu =
            if self.may_share_set_up { limits.cpu.saturating_add(TIME_BEFORE_SET_UP) } else { TIME_TO_START };
        let mut watchdog = self.slot.watchdog(&Limits { cpu, ..*limits });
        let (slot, signal) = self.parts();
        let failure = match slot.supervise(signal, &mut watchdog)? {
            Some(exceeded) => format!("its host was {exceeded} while starting"),
            None => match self.reply() {
                Ok(reply) if reply.starts_with("ready") => {
                    if let Some(call) = reply.strip_prefix("ready ").and_then(|call| call.parse().ok()) {
                        self.repeated_set_up =
                            Some(format!("it {} before it reads its input", describe_call(call)));
                    }
                    self.slot.streams.take_output(ByteSize(0)).during("read the output")?;
                    self.slot.streams.errors.take();
                    return Ok(());
                }
                Ok(reply) => match reply.strip_prefix("restart ") {
                    Some(reason) => reason.to_owned(),
                    None => format!("its host said {reply:?} while starting"),
                },
                Err(EngineError::RunLost(reason)) => format!("{reason} while starting"),
                Err(other) => return Err(other),
            },
        };
        self.disconnect()?;
        Err(EngineError::RunLost(failure))
    }

    /// Ends the host, if there is one, and all that it started.
    pub fn disconnect(&mut self) -> Result<Option<ExitReport>, ExecError> {
        // The pipes stay open until it is gone, so that it does not take their closing for an error.
        self.live.take().map(|_connection| self.slot.supervisor.stop()).transpose()
    }

    pub fn send(&mut self, request: &[u8]) -> Result<(), EngineError> {
        match self.live.as_mut().map(|live| live.requests.write_all(request)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.host_died()),
        }
    }

    /// Reads the line that is waiting.
    pub fn reply(&mut self) -> Result<String, EngineError> {
        let mut buffer = [0; libc::PIPE_BUF];
        let Some(Ok(length @ 1..)) = self.live.as_mut().map(|live| live.replies.read(&mut buffer)) else {
            return Err(self.host_died());
        };
        let line = String::from_utf8_lossy(buffer[..length].trim_ascii_end());
        if let Some(reason) = line.strip_prefix("unfit ") {
            self.disconnect()?;
            return Err(EngineError::Unsupported(reason.to_owned()));
        }
        Ok(line.into_owned())
    }

    fn host_died(&mut self) -> EngineError {
        let end = match self.disconnect() {
            Ok(exit) => exit.map_or(End::Signaled(libc::SIGKILL), |exit| exit.end),
            Err(error) => return EngineError::Fatal(error),
        };
        let errors = self.slot.streams.errors.take();
        let errors = String::from_utf8_lossy(&errors);
        let last_line = errors.lines().next_back().map(|line| format!(" ({line:.200})"));
        EngineError::RunLost(format!("its host ended with {end}{}", last_line.unwrap_or_default()))
    }
}

impl Engine for Host {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn parts(&mut self) -> (&mut RunSlot, Option<BorrowedFd<'_>>) {
        (&mut self.slot, self.live.as_ref().map(|live| live.replies.as_fd()))
    }

    fn begin(
        &mut self,
        request: &Request,
        limits: &Limits,
        pipes: Option<Pipes>,
    ) -> Result<Watchdog, EngineError> {
        self.connect(limits, request.args.len())?;
        self.slot.set_input(request)?;
        if let (Some([input, output]), Some(live)) = (&pipes, &self.live)
            && supervisor::send_with(&live.handover, b"!", &[input.as_fd(), output.as_fd()]).is_err()
        {
            return Err(self.host_died());
        }
        let verb = if pipes.is_some() { "talk" } else { "run" };
        let arguments: String = request.args.iter().flat_map(|argument| [argument, "\0"]).collect();
        let watchdog = self.slot.watchdog(limits);
        self.send(format!("{verb} {} {}\n{arguments}", request.args.len(), arguments.len()).as_bytes())?;
        Ok(watchdog)
    }

    fn finish(&mut self) -> Result<ExitReport, EngineError> {
        let reply = self.reply()?;
        let exit = parse_exit(&reply);
        let must_restart = reply.ends_with(" last");
        let was_first = self.live.as_mut().is_some_and(|live| !std::mem::replace(&mut live.has_run, true));
        self.single_use_hosts = if must_restart && was_first { self.single_use_hosts + 1 } else { 0 };
        if exit.is_none() || must_restart {
            self.disconnect()?;
        }
        exit.ok_or_else(|| EngineError::Unsupported(format!("its host said {reply:?}")))
    }

    /// The supervisor's figures cover the host's whole life, so those of the watchdog have to do.
    fn abort(&mut self) -> Result<ExitReport, ExecError> {
        self.disconnect()?;
        Ok(ExitReport { end: End::Signaled(libc::SIGKILL), cpu: Duration::ZERO, memory: ByteSize(0) })
    }
}

/// What a program was doing when it made this system call of x86-64 Linux, where alone a host sees calls.
pub fn describe_call(call: i32) -> String {
    let action = match call {
        1 | 20 => "prints more than 64 KB",
        14 => "starts a thread or blocks signals",
        35 | 230 => "sleeps",
        39 | 186 => "asks for its process id",
        56..=58 | 435 => "starts a thread or a process",
        62 | 234 => "sends a signal",
        96 | 98 | 100 | 201 | 228 => "reads the clock",
        257 => "opens a file",
        302 => "changes its resource limits",
        318 => "asks for random numbers",
        _ => return format!("makes system call {call}"),
    };
    action.to_owned()
}

fn parse_exit(reply: &str) -> Option<ExitReport> {
    let mut words = reply.split(' ');
    let end = match (words.next()?, words.next()?.parse().ok()?) {
        ("exit", status) => End::Exited(status),
        ("signal", number) => End::Signaled(number),
        _ => return None,
    };
    let cpu = Duration::from_micros(words.next()?.parse().ok()?);
    Some(ExitReport { end, cpu, memory: ByteSize::kib(words.next()?.parse().ok()?) })
}
