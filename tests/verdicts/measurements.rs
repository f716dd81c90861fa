//! The figures are those that the kernel gives the program itself.

use crate::support::{Folder, Outcome, has};

/// Takes 100 MB, burns 0.5 s, and prints its own account of them in milliseconds and KB.
const SPENDER: &str = "#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
char *volatile block;
int main(void) {
    memset(block = malloc(100 << 20), 1, 100 << 20);
    while (clock() < CLOCKS_PER_SEC / 2) {}
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf(\"%ld %ld\", clock() / (CLOCKS_PER_SEC / 1000), usage.ru_maxrss);
}";

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[track_caller]
fn assert_within_a_tenth(ours: &serde_json::Value, theirs: f64) {
    assert!((ours.as_f64().unwrap() / theirs - 1.0).abs() < 0.1, "{ours} against {theirs}");
}

#[test]
fn cpu_time_and_peak_memory_are_the_programs_own() {
    let report = Folder::with(&[("spender.c", SPENDER)]).json("run spender.c", 0);
    let own = numbers(report["stdout"].as_str().unwrap());
    assert_within_a_tenth(&report["cpu_ms"], own[0]);
    assert_within_a_tenth(&report["memory_kib"], own[1]);
}

#[test]
#[ignore = "needs GNU time; .ci/steps/toolchains.sh runs it"]
fn cpu_time_and_peak_memory_agree_with_gnu_time() {
    assert!(has("time"));
    let folder = Folder::with(&[("spender.c", SPENDER)]);
    let run = |program: &str, words: &[&str]| {
        Outcome::of(std::process::Command::new(program).args(words).current_dir(folder.path())).exits(0)
    };
    run("cc", &["-O2", "spender.c", "-o", "spender"]);
    let theirs = numbers(&run("time", &["-f", "%U %S %M", "./spender"]).stderr);
    let report = folder.json("run spender", 0);
    println!("GNU time: {theirs:?}; refute: {} ms, {} KB", report["cpu_ms"], report["memory_kib"]);
    assert_within_a_tenth(&report["cpu_ms"], (theirs[0] + theirs[1]) * 1000.0);
    assert_within_a_tenth(&report["memory_kib"], theirs[2]);
}
