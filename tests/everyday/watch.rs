//! `--watch` runs again on each save.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::folder_of_cases;
use crate::support::{Folder, sum};

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(folder: &Folder, line: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&shlex::split(line).unwrap());
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// The next run says this. Runs of a file that was caught half saved are passed over.
    #[track_caller]
    fn says(&self, text: &str) {
        let mut said = String::new();
        while !said.contains(text) || !said.ends_with("Ctrl-C ends it") {
            let line = self.lines.recv_timeout(Duration::from_secs(60));
            said += &format!("\n{}", line.unwrap_or_else(|_| panic!("expected {text:?} in:{said}")));
        }
    }

    fn interrupt(mut self) {
        assert!(
            Command::new("sh")
                .args(["-c", "kill -INT $0", &self.child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(self.child.wait().unwrap().code(), Some(130));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn test_runs_again_when_the_source_a_header_or_a_case_is_saved() {
    let folder = folder_of_cases();
    let watcher = Watcher::start(&folder, "test mine.c --dir t --watch");
    watcher.says("passed 1 stored case");
    folder.write("t/2.in", "2 2\n");
    folder.write("t/2.out", "4\n");
    watcher.says("passed 2 stored cases");
    folder.write("lib/bump.h", "a++;\n");
    folder.write("mine.c.new", sum::program("\n#include \"lib/bump.h\"\n"));
    std::fs::rename(folder.path().join("mine.c.new"), folder.path().join("mine.c")).unwrap();
    watcher.says("wrong answer");
    folder.write("lib/bump.h", "not C\n");
    watcher.says("compile error");
    watcher.interrupt();
}

#[test]
fn stress_outlives_a_mistake_in_the_settings_and_its_own_regression_sets_nothing_off() {
    let folder = sum::harness();
    folder.write("solutions/sum/mine.c", sum::program("if (a > 500) a++;"));
    let watcher = Watcher::start(&folder, "stress solutions/sum/mine.c --cases 200 --seed 1 --watch");
    watcher.says("wrong answer");
    assert!(!folder.files("cases/sum/regressions").is_empty());
    assert!(watcher.lines.recv_timeout(Duration::from_millis(600)).is_err());
    folder.write("harness.toml", "[problems.sum]\ninptu = ''\n");
    watcher.says("did you mean `input`?");
    folder.write("solutions/sum/mine.c", sum::program(""));
    folder.write("harness.toml", sum::HARNESS);
    watcher.says("no failure");
    watcher.interrupt();
}
