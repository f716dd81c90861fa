use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, Outcome};
use crate::{array, found, notes};

const PROBLEM: &str = "--ref largest.c --input 'n: 1..1000; a[n]: 1..1e9'";
/// A loaded machine must not be what ends it.
const AT_LEISURE: &str = "--shrink-time 10min";

fn with_input(folder: Folder, values: impl Iterator<Item = u32>) -> Folder {
    let values: Vec<String> = values.map(|value| value.to_string()).collect();
    folder.write("big.in", format!("{}\n{}\n", values.len(), values.join(" ")));
    folder
}

fn shrink(folder: &Folder, flags: &str) -> serde_json::Value {
    folder.json(&format!("shrink mine.c {PROBLEM} --from big.in {flags}"), 1)
}

#[test]
fn a_pile_of_two_that_counts_as_one_shrinks_to_the_piles_one_and_two() {
    let folder = Folder::shipped();
    for (seed, jobs) in [(1, 1), (2, 4)] {
        let line = format!("stress solutions/11871/wrong_answer/two_is_one.cpp --seed {seed} --jobs {jobs}");
        let _ = std::fs::remove_dir_all(folder.path().join("cases"));
        let report = folder.json(&format!("{line} {AT_LEISURE}"), 1);
        assert_eq!(found(&report)["input"], "2\n1 2\n");
        assert_eq!(folder.read(found(&report)["saved"].as_str().unwrap()), "2\n1 2\n");
    }
}

#[test]
fn the_kind_of_failure_is_kept() {
    let folder = with_input(array("if (value > 500) abort(); value = -value"), 490..510);
    let report = shrink(&folder, AT_LEISURE);
    assert_eq!([&found(&report)["verdict"], &found(&report)["input"]], ["RE", "1\n501\n"]);
    assert_eq!(found(&report)["shrunk_from"], 21);
}

#[test]
fn an_input_that_passes_or_is_invalid_is_not_shrunk() {
    let folder = with_input(array(""), 1..4);
    folder.refute(&format!("shrink mine.c {PROBLEM} --from big.in")).exits(0).says("nothing to shrink");
    with_input(folder, 0..4)
        .refute(&format!("shrink mine.c {PROBLEM} --from big.in"))
        .exits(2)
        .says("not a valid");
}

#[test]
fn an_endless_loop_is_shrunk() {
    let folder = with_input(array("for (volatile int on = value == 7; on;)"), 1..9);
    let report = shrink(&folder, &format!("--time-limit 300ms {AT_LEISURE}"));
    assert_eq!([&found(&report)["verdict"], &found(&report)["input"]], ["TLE", "1\n7\n"]);
}

#[test]
fn a_reference_that_is_slow_on_large_numbers_is_spared_them() {
    let folder = with_input(array("if (at == 2) continue"), 1..4);
    let slow = "#define FAULT for (volatile int on = value > 1000; on;)\n";
    folder.write("largest.c", format!("{slow}{}", folder.read("largest.c")));
    let report = shrink(&folder, &format!("--time-limit 300ms {AT_LEISURE}"));
    assert_eq!(found(&report)["input"], "3\n1 1 2\n");
    assert!(notes(&report).contains("no larger numbers"), "{report}");
}

#[test]
fn running_out_of_time_is_said_and_no_shrink_leaves_the_input_alone() {
    let folder = with_input(array("if (at == 0) usleep(20000); if (value > 90) continue"), 1..100);
    assert!(notes(&shrink(&folder, "--shrink-time 30ms")).contains("ran out of time"));
    assert_eq!(found(&shrink(&folder, "--no-shrink"))["input"], folder.read("big.in"));
}

#[test]
fn an_interrupt_keeps_the_smallest_so_far() {
    // Each run on fewer than 100 numbers says so in a file, and takes a while.
    let fault = "if (at == 0 && n < 100 && n > 40) fputc('.', fopen(MARK, \"a\")), fflush(NULL), usleep(200000); \
                 if (n > 40) continue";
    let folder = with_input(array(fault), 1..1000);
    let mark = folder.path().join("mark");
    folder.write("mine.c", format!("#define MARK {mark:?}\n{}", folder.read("mine.c")));
    let line =
        format!("shrink mine.c {PROBLEM} --from big.in --no-sandbox --cold --format json {AT_LEISURE}");
    let mut command = folder.command(&shlex::split(&line).unwrap());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !mark.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let report = Outcome::from(child.wait_with_output().unwrap()).exits(130).json();
    assert!((42..500).contains(&found(&report)["tokens"].as_u64().unwrap()), "{report}");
    assert!(notes(&report).contains("interrupted"));
}
