//! What `ps` says of every process.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::exec::ByteSize;
use crate::exec::process::Process;

/// None if `ps` is missing.
pub fn all_processes() -> Vec<Process> {
    let mut ps = Command::new("ps");
    ps.arg("-A").args(["pid=", "ppid=", "rss=", "time=", "state="].iter().flat_map(|column| ["-o", column]));
    let output = ps.env_clear().env("PATH", "/bin:/usr/bin").stdin(Stdio::null()).output();
    String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default())
        .lines()
        .filter_map(parse)
        .collect()
}

fn parse(line: &str) -> Option<Process> {
    let [id, parent, kib, time, state] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let (days, time) = time.split_once('-').unwrap_or(("0", time));
    let seconds =
        time.split(':').try_fold(0.0, |seconds, part| Some(seconds * 60.0 + part.parse::<f64>().ok()?))?;
    Some(Process {
        id: id.parse().ok()?,
        parent: parent.parse().ok()?,
        is_busy: state.starts_with(['R', 'D', 'U']),
        threads: 1,
        own_cpu: Duration::try_from_secs_f64(days.parse::<f64>().ok()? * 86_400.0 + seconds).ok()?,
        resident: ByteSize::kib(kib.parse().ok()?),
        ..Process::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_times_of_linux_and_of_macos_are_read() {
        let millis = |line| parse(line).unwrap().own_cpu.as_millis();
        assert_eq!(millis(" 7 1 2048 1-00:01:02 S"), 86_462_000);
        assert_eq!(millis("7 1 2048   1:02.25 R+"), 62_250);
    }
}
