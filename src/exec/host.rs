//! Our side of the protocol in `hosts/protocol.md`: many runs from one started process.

use std::ffi::OsString;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::engine::{Engine, Pipes, Trouble};
use super::keeper::{self, Ending, Lifetime};
use super::run::During;
use super::station::Station;
use super::streams::Keep;
use super::watchdog::Watchdog;
use super::{ByteSize, End, ExecError, Limits, Mode, Request, Warm, Worker};

/// Tells a host which of its two ways to serve.
const MODE_VARIABLE: &str = "REFUTE_HOST";
/// Starting may take longer than a run: a JVM warms up, and Python loads numpy.
const TIME_TO_START: Duration = Duration::from_secs(10);
/// A host that is spent by its first run is slower than none.
const MOST_SHORT_LIVES: u32 = 3;

pub struct Host {
    pub station: Station,
    mode: Mode,
    worker: Worker,
    /// For a snapshot host, the memory that it shares with us.
    shared: Option<OwnedFd>,
    live: Option<Connection>,
    /// How many hosts in a row were spent by their first run.
    short_lives: u32,
}

struct Connection {
    requests: PipeWriter,
    replies: PipeReader,
    handover: UnixStream,
    terms: Terms,
    has_run: bool,
}

/// What is fixed when a host starts, so that a run on other terms needs a new one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Terms {
    memory: ByteSize,
    output: ByteSize,
    /// libc holds the number of arguments where the native host cannot change it.
    native_arguments: usize,
}

impl Host {
    pub fn new(station: Station, mode: Mode, worker: Worker, shared: Option<OwnedFd>) -> Self {
        Self { station, mode, worker, shared, live: None, short_lives: 0 }
    }

    /// Makes sure that a host is ready for a run with these limits and this many arguments.
    pub fn connect(&mut self, limits: &Limits, arguments: usize) -> Result<(), Trouble> {
        let native_arguments = if self.station.program.warm == Warm::Native { arguments } else { 0 };
        let terms = Terms { memory: limits.memory, output: limits.output, native_arguments };
        if self.live.as_ref().is_some_and(|live| live.terms == terms) {
            return Ok(());
        }
        self.disconnect()?;
        if self.short_lives >= MOST_SHORT_LIVES {
            return Err(Trouble::Unfit("each run leaves threads, processes or memory behind".to_owned()));
        }
        self.live = Some(self.start(limits, terms)?);
        self.await_ready(limits)
    }

    fn start(&mut self, limits: &Limits, terms: Terms) -> Result<Connection, ExecError> {
        let station = &mut self.station;
        station.renew_streams(Keep::End)?;
        station.scratch.reset(&[])?;
        let program = &station.program;
        let argv = match &program.warm {
            Warm::Forking(argv) | Warm::InProcess(argv) => argv.clone(),
            Warm::Native | Warm::Never => {
                [program.argv.clone(), vec![OsString::new(); terms.native_arguments]].concat()
            }
        };
        let mut launch = station.launch(argv, limits);
        launch.lifetime = Lifetime::Host;
        if program.warm == Warm::Native || self.mode == Mode::Snapshot {
            launch.env.push((MODE_VARIABLE.into(), self.mode.to_string().into()));
        }
        // A JVM compiles on threads of its own, which should not have to share the worker's core.
        if !matches!(program.warm, Warm::InProcess(_)) {
            launch.cores = self.worker.cores();
        }
        let (their_requests, requests) = std::io::pipe().during("make a pipe")?;
        let (replies, their_replies) = std::io::pipe().during("make a pipe")?;
        let (handover, their_handover) = UnixStream::pair().during("make a socket")?;
        let fifth = self.shared.as_ref().map_or(their_handover.as_fd(), AsFd::as_fd);
        let descriptors =
            [station.streams.standard(), [their_requests.as_fd(), their_replies.as_fd(), fifth]];
        station.keeper.start(launch, descriptors.as_flattened())?;
        Ok(Connection { requests, replies, handover, terms, has_run: false })
    }

    fn await_ready(&mut self, limits: &Limits) -> Result<(), Trouble> {
        let mut watchdog = self.station.watchdog(&Limits { cpu: TIME_TO_START, ..*limits });
        let (station, signal) = self.parts();
        let failure = match station.supervise(signal, &mut watchdog)? {
            Some(breach) => format!("its host was {breach} while starting"),
            None => match self.reply() {
                Ok(reply) if reply == "ready" => {
                    self.station.streams.take_output(ByteSize(0)).during("read the output")?;
                    self.station.streams.errors.take();
                    return Ok(());
                }
                Ok(reply) => format!("its host said {reply:?} while starting"),
                Err(Trouble::Lost(reason)) => format!("{reason} while starting"),
                Err(other) => return Err(other),
            },
        };
        self.disconnect()?;
        Err(Trouble::Unfit(failure))
    }

    /// Ends the host, if there is one, and all that it started.
    pub fn disconnect(&mut self) -> Result<Option<Ending>, ExecError> {
        // The pipes stay open until it is gone, so that it does not take their closing for an error.
        self.live.take().map(|_connection| self.station.keeper.stop()).transpose()
    }

    pub fn send(&mut self, request: &[u8]) -> Result<(), Trouble> {
        match self.live.as_mut().map(|live| live.requests.write_all(request)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.death()),
        }
    }

    /// Reads the line that is waiting.
    pub fn reply(&mut self) -> Result<String, Trouble> {
        let mut buffer = [0; libc::PIPE_BUF];
        let Some(Ok(length @ 1..)) = self.live.as_mut().map(|live| live.replies.read(&mut buffer)) else {
            return Err(self.death());
        };
        let line = String::from_utf8_lossy(buffer[..length].trim_ascii_end());
        if let Some(reason) = line.strip_prefix("unfit ") {
            self.disconnect()?;
            return Err(Trouble::Unfit(reason.to_owned()));
        }
        Ok(line.into_owned())
    }

    fn death(&mut self) -> Trouble {
        let end = match self.disconnect() {
            Ok(ending) => ending.map_or(End::Signaled(libc::SIGKILL), |ending| ending.end),
            Err(error) => return Trouble::Fatal(error),
        };
        let errors = self.station.streams.errors.take();
        let errors = String::from_utf8_lossy(&errors);
        let last_words = errors.lines().next_back().map(|line| format!(" ({line:.200})"));
        Trouble::Lost(format!("its host ended with {end}{}", last_words.unwrap_or_default()))
    }
}

impl Engine for Host {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn parts(&mut self) -> (&mut Station, Option<BorrowedFd<'_>>) {
        (&mut self.station, self.live.as_ref().map(|live| live.replies.as_fd()))
    }

    fn begin(
        &mut self,
        request: &Request,
        limits: &Limits,
        pipes: Option<Pipes>,
    ) -> Result<Watchdog, Trouble> {
        self.connect(limits, request.args.len())?;
        self.station.set_input(request)?;
        if let (Some([input, output]), Some(live)) = (&pipes, &self.live)
            && keeper::send_with(&live.handover, b"!", &[input.as_fd(), output.as_fd()]).is_err()
        {
            return Err(self.death());
        }
        let verb = if pipes.is_some() { "talk" } else { "run" };
        let arguments: String = request.args.iter().flat_map(|argument| [argument, "\0"]).collect();
        let watchdog = self.station.watchdog(limits);
        self.send(format!("{verb} {} {}\n{arguments}", request.args.len(), arguments.len()).as_bytes())?;
        Ok(watchdog)
    }

    fn finish(&mut self) -> Result<Ending, Trouble> {
        let reply = self.reply()?;
        let ending = parse_ending(&reply);
        let is_spent = reply.ends_with(" last");
        let was_first = self.live.as_mut().is_some_and(|live| !std::mem::replace(&mut live.has_run, true));
        self.short_lives = if is_spent && was_first { self.short_lives + 1 } else { 0 };
        if ending.is_none() || is_spent {
            self.disconnect()?;
        }
        ending.ok_or_else(|| Trouble::Unfit(format!("its host said {reply:?}")))
    }

    /// The keeper's figures cover the host's whole life, so those of the watchdog have to do.
    fn abort(&mut self) -> Result<Ending, ExecError> {
        self.disconnect()?;
        Ok(Ending { end: End::Signaled(libc::SIGKILL), cpu: Duration::ZERO, memory: ByteSize(0) })
    }
}

fn parse_ending(reply: &str) -> Option<Ending> {
    let mut words = reply.split(' ');
    let end = match (words.next()?, words.next()?.parse().ok()?) {
        ("exit", status) => End::Exited(status),
        ("signal", number) => End::Signaled(number),
        _ => return None,
    };
    let cpu = Duration::from_micros(words.next()?.parse().ok()?);
    Some(Ending { end, cpu, memory: ByteSize::kib(words.next()?.parse().ok()?) })
}
