//! Starts programs and times them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Finished {
    output: String,
    pub seconds: f64,
    /// The part of all CPU time that the process used itself, and not its descendants.
    pub own_share: f64,
}

impl Finished {
    /// Its standard output, without the last line's end.
    pub fn text(&self) -> &str {
        self.output.trim_end()
    }
}

/// Fails unless it exits with `status`.
pub fn run(command: &mut Command, status: i32) -> Result<Finished> {
    let errors = tempfile::NamedTempFile::new()?;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.reopen()?);
    let started = Instant::now();
    let mut child = command.spawn().map_err(|error| format!("cannot start {command:?}: {error}"))?;
    let output = std::io::read_to_string(child.stdout.take().ok_or("there is no pipe")?)?;
    // Until it is reaped, the kernel keeps its own time apart from its children's.
    waitid(WaitId::Pid(Pid::from_child(&child)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)?;
    let seconds = started.elapsed().as_secs_f64();
    let finished = Finished { output, seconds, own_share: own_share(child.id())? };
    let end = child.wait()?;
    if end.code() != Some(status) {
        let errors = fs::read_to_string(errors.path())?;
        return Err(format!("{command:?} ended with {end}\n{:.2000}\n{errors:.2000}", finished.text()).into());
    }
    Ok(finished)
}

/// For a command that never ends: how many lines with `mark` it prints a second, from the first of them on.
pub fn rate_of_lines(command: &mut Command, mark: &str, seconds: f64) -> Result<f64> {
    const FEWEST: usize = 6;
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut output = BufReader::new(child.stdout.take().ok_or("there is no pipe")?);
    // Another version of the tool may word its lines differently.
    let deadline = Instant::now() + Duration::from_secs_f64(60.0 + seconds);
    let lines =
        (&mut output).lines().map_while(std::io::Result::ok).take_while(|_| Instant::now() < deadline);
    let marks = lines.filter(|line| line.contains(mark));
    let mut first = None;
    let rate = marks.enumerate().find_map(|(count, _)| {
        let elapsed = first.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
        (elapsed > seconds && count >= FEWEST).then(|| count as f64 / elapsed)
    });
    child.kill()?;
    child.wait()?;
    Ok(rate.ok_or_else(|| format!("{command:?} printed too few lines with `{mark}`"))?)
}

fn own_share(process: u32) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    let ticks: Vec<f64> = fields.skip(11).take(4).map(str::parse).collect::<std::result::Result<_, _>>()?;
    Ok((ticks[0] + ticks[1]) / ticks.iter().sum::<f64>())
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}
