//! However refute ends, it leaves no process and no scratch folder.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::sum;

/// Leaves a daemon in a session of its own, says so with a file, and then waits or answers.
const STARTS_A_DAEMON: &str = "if (fork() == 0) { setsid(); fclose(fopen(\"started\", \"w\")); sleep(600); return 0; }\
                               while (access(\"started\", F_OK) != 0) usleep(1000);";

/// The processes that have `folder` in their environment, as all that refute starts there do.
fn processes_of(folder: &Path) -> Vec<String> {
    let is_ours = |process: &fs::DirEntry| {
        let environment = fs::read(process.path().join("environ")).unwrap_or_default();
        String::from_utf8_lossy(&environment).contains(folder.to_str().unwrap())
    };
    let processes = fs::read_dir("/proc").unwrap().flatten().filter(is_ours);
    processes.map(|process| process.file_name().to_string_lossy().into_owned()).collect()
}

#[track_caller]
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "{what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_normal_end_leaves_nothing() {
    let (folder, scratch) = (sum::pair(STARTS_A_DAEMON), tempfile::tempdir().unwrap());
    let words = ["stress", "mine.c", "--ref", "right.c", "--input", "a b: 1..9", "--cases", "20"];
    assert!(folder.command(&words).env("TMPDIR", scratch.path()).output().unwrap().status.success());
    assert_eq!(processes_of(scratch.path()), [""; 0]);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_signal_to_refute_or_to_its_group_leaves_nothing() {
    let folder = sum::pair(&format!("{STARTS_A_DAEMON} sleep(600);"));
    let words = ["stress", "mine.c", "--ref", "right.c", "--input", "a b: 1..9", "--time-limit", "100s"];
    type Send = fn(Pid, Signal) -> rustix::io::Result<()>;
    let endings: [(Signal, Send, Option<i32>); 4] = [
        (Signal::INT, kill_process_group, Some(130)),
        (Signal::TERM, kill_process, Some(130)),
        (Signal::KILL, kill_process, None),
        (Signal::KILL, kill_process_group, None),
    ];
    for (signal, send, status) in endings {
        for heat in [None, Some("--cold")] {
            let scratch = tempfile::tempdir().unwrap();
            let folders = || scratch.path().read_dir().unwrap().flatten();
            let mut command = folder.command(&words);
            // A second worker could be killed between making its folder and starting its supervisor.
            command.args(["--jobs", "1"]).args(heat).env("TMPDIR", scratch.path()).process_group(0);
            let mut refute = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            wait_until("no run started", || {
                assert_eq!(refute.try_wait().unwrap(), None);
                folders().any(|run| run.path().join("started").exists())
            });
            assert!(processes_of(scratch.path()).len() >= 4);
            send(Pid::from_child(&refute), signal).unwrap();
            assert_eq!(refute.wait().unwrap().code(), status, "{signal:?} {heat:?}");
            wait_until("a process is left", || processes_of(scratch.path()).is_empty());
            assert_eq!(folders().count(), 0, "{signal:?} {heat:?}");
        }
    }
}
