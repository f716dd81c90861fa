//! What refute does on a terminal, in a pipe, and when it is stopped.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, Outcome, solution, sum};

const RED: &str = "\x1b[31m";

/// All that is written to a terminal of 70 columns. `script` lends the terminal.
fn on_terminal(folder: &Folder, variables: &str, line: &str) -> String {
    let mut script = Command::new("script");
    script.args(["--quiet", "--command", &format!("stty cols 70 rows 24; {variables} \"$REFUTE\" {line}")]);
    script.arg("/dev/null").current_dir(folder.path()).stdin(Stdio::null());
    script.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"));
    script.envs([("REFUTE", env!("CARGO_BIN_EXE_refute")), ("TERM", "xterm")]);
    Outcome::of(script.env("REFUTE_CACHE_DIR", folder.cache())).stdout
}

#[test]
fn a_terminal_gets_colour_a_progress_bar_and_a_table_that_fits() {
    let folder = sum::harness();
    folder.write("solutions/sum/a_long_name_that_says_how_it_goes_wrong.c", sum::program("a++;"));
    let coloured = on_terminal(&folder, "", "check --fresh --cases 0");
    assert!(coloured.contains(&format!("{RED}✗")) && coloured.contains("──"), "{coloured}");

    let plain = on_terminal(&folder, "NO_COLOR=1", "check --cases 0");
    let row = plain.lines().find(|line| line.contains("  WA  ")).unwrap();
    assert!(row.starts_with("  …") && row.chars().count() <= 70 && !plain.contains(RED), "{plain}");
}

#[test]
fn a_pipe_gets_plain_lines_with_the_diff_and_the_timings() {
    let folder = sum::pair("printf(\"%d \", 3); a++;");
    folder.write("t/1.in", "1 2\n");
    folder.write("t/1.out", "3 3\n");
    let outcome = folder.refute("test mine.c --dir t").exits(1).never_says("\x1b").never_says("\r");
    outcome
        .says("  expected    3 3\n  got         3 4\n                ^\n")
        .never_says("--checker")
        .says("solution  verdict  cases")
        .says("max  of limit");
}

#[test]
fn a_closed_stdout_ends_quietly_and_keeps_the_status() {
    let folder = sum::harness();
    folder.write("solutions/sum/mine.c", sum::program("a++;"));
    for (line, status) in [
        ("sample --seed 1 --input 'a[5e4]: 1..9'", 0),
        ("check --cases 0", 1),
        ("check --cases 0 --format json", 1),
        ("run solutions/sum/mine.c cases/sum/samples/1.in", 0),
        ("validate", 0),
        ("completions zsh", 0),
        ("--help", 0),
    ] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(&shlex::split(line).unwrap());
        Outcome::of(command.stdout(closed)).exits(status).never_says("error").never_says("panicked");
    }
}

#[test]
fn ctrl_c_prints_what_is_known_and_leaves_no_process() {
    let folder = Folder::with(&[("harness.toml", "[problems.sum]\ntime_limit = '10min'\n")]).with_own_cache();
    folder.write("solutions/sum/a.c", sum::program("a++;"));
    folder.write("solutions/sum/b.c", sum::program("fork(); for (;;) sleep(1);"));
    folder.write("cases/sum/1.in", "1 2\n");
    folder.write("cases/sum/1.out", "3\n");
    let mut command = folder.command(&["check", "--format", "json", "--junit", "j.xml"]);
    let refute = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_sleeping = || programs_of(&folder).iter().filter(|line| line.contains("State:\tS")).count() >= 2;
    let mut waits = 0..6000;
    while !is_sleeping() && waits.next().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&refute), Signal::INT).unwrap();
    let report = Outcome::from(refute.wait_with_output().unwrap()).exits(130).json();
    assert!(report["interrupted"] == true && solution(&report, "a.c")["verdict"] == "WA", "{report:#}");
    assert!(folder.read("j.xml").contains("the run was interrupted"));
    assert_eq!(programs_of(&folder), [""; 0]);
}

/// The state of each living process that runs a program from the folder's cache.
fn programs_of(folder: &Folder) -> Vec<String> {
    let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let ours =
        processes.filter(|it| it.join("exe").read_link().is_ok_and(|exe| exe.starts_with(folder.cache())));
    let state = |process: std::path::PathBuf| {
        let status = BufReader::new(std::fs::File::open(process.join("status")).ok()?);
        status.lines().map_while(Result::ok).find(|line| line.starts_with("State:"))
    };
    ours.filter_map(state).collect()
}
