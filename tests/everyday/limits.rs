//! Large files work, and those past a stated limit are refused, both within a cap on memory and CPU time.

use std::process::Command;

use crate::folder_of_cases;
use crate::support::{Folder, Outcome, has, sum};

/// Runs refute with 2 GB of address space and 60 s of CPU time.
fn capped(folder: &Folder, line: &str) -> Outcome {
    let plain = folder.command(&shlex::split(line).unwrap());
    let mut command = Command::new("prlimit");
    command.args(["--as=2147483648:", "--cpu=60:", "--"]).arg(plain.get_program()).args(plain.get_args());
    Outcome::of(
        command.args(["--jobs", "2"]).current_dir(folder.path()).env("REFUTE_CACHE_DIR", folder.cache()),
    )
}

fn sparse(folder: &Folder, name: &str, len: u64) {
    std::fs::File::create(folder.path().join(name)).unwrap().set_len(len).unwrap();
}

#[test]
fn files_past_their_limits_are_refused_unread() {
    let folder = sum::harness();
    sparse(&folder, "huge.in", 5 << 30);
    capped(&folder, "validate huge.in").exits(2).says("huge.in: the file is larger than the limit of 1 GB");
    capped(&folder, "sample --input-file /dev/zero").exits(2).says("larger than the limit of 16 MB");
    folder.write("long.spec", "1\n".repeat(100_000));
    capped(&folder, "sample --input-file long.spec").exits(2).says("at most 65536 bytes");
    folder.write("harness.toml", format!("a = {}", "[".repeat(100_000)));
    capped(&folder, "check").exits(2).says("harness.toml:1:");
    sparse(&folder, "harness.toml", 5 << 30);
    capped(&folder, "check").exits(2).says("larger than the limit of 16 MB");
}

#[test]
fn a_count_that_the_file_does_not_back_costs_nothing() {
    let folder = Folder::with(&[("1.in", "1000000000000\n1 2\n"), ("2.in", "1000000000000\n")]);
    for rest in ["a[n]: 1..n distinct", "repeat n - 1 as tree { u v: 1..n }", "s: string(n, \"1 2\")"] {
        capped(&folder, &format!("validate 1.in --input 'n: 1..1e12; {rest}'")).exits(1);
    }
    capped(&folder, "validate 2.in --input 'n: 1..1e12; repeat n { repeat 0 { x: 1..2 } }'")
        .exits(1)
        .says("are empty");
}

#[test]
fn an_input_past_its_limit_is_refused_before_it_is_made() {
    if has("prlimit") {
        capped(&Folder::new(), "sample --input 'a[1e12]: 1..9'").exits(2).says("256 MB");
    }
}

#[test]
fn two_outputs_of_50_mb_are_compared_and_shown_in_brief() {
    let folder = folder_of_cases();
    let line = "1234567 123456 12345 1234 123 12 1 0 1 12 123 123\n";
    folder.write("t/1.out", line.repeat(1_000_000));
    folder.write(
        "mine.c",
        sum::program(&format!(
            "for (int i = 0; i < 1000000; i++) puts(i % 2 ? \"{}\" : \"{}\");",
            line.trim(),
            "9 ".repeat(24)
        )),
    );
    let outcome = capped(&folder, "test mine.c --dir t --time-limit 20s").exits(1).says("wrong answer");
    assert!(outcome.stdout.len() < 20_000);
}
