//! A program that runs warm gives what it gives cold, and one that could not says why.

mod support;

use std::path::Path;

use support::{Folder, Outcome, REPOSITORY, has};

/// The same languages under other extensions, always run cold.
const HARNESS: &str = "
[languages]
cold_python = { based_on = 'python', extensions = ['coldpy'], warm = false }
cold_java = { based_on = 'java', extensions = ['coldjava'], warm = false }
cold_cpp = { based_on = 'cpp', extensions = ['coldcpp'], warm = false }
cold_c = { based_on = 'c', extensions = ['coldc'], warm = false }
";

/// Prints `a` from 1 up, so that a few cases take every branch.
const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int count, char **words) { printf(\"%d 7\\n\", atoi(words[count - 1]) % 1000 + 1); }\n";

/// Searches with a cold copy of the program as its reference.
fn against_itself_cold(fixture: &str, flags: &str) -> Outcome {
    let folder = Folder::with(&[("harness.toml", HARNESS), ("gen.c", GENERATOR)]);
    let extension = fixture.rsplit('.').next().unwrap();
    let (warm, cold) = (format!("warm.{extension}"), format!("cold.cold{extension}"));
    for name in [&warm, &cold] {
        folder.copy(&Path::new(REPOSITORY).join("tests/fixtures/warm").join(fixture), name);
    }
    let limits = "--time-limit 20s --jobs 1 --seed 1 --verbose";
    folder.refute(&format!("stress {warm} --ref {cold} --gen gen.c {limits} {flags}")).exits(0)
}

const HAS_SNAPSHOTS: bool = cfg!(target_arch = "x86_64");

fn assert_python_runs_both_ways(name: &str) {
    if has("python3") {
        let (fixture, best) =
            (format!("python/{name}.py"), if HAS_SNAPSHOTS { "snapshot" } else { "warm host" });
        against_itself_cold(&fixture, "--cases 6").says(&format!("warm.py ran in {best} mode"));
        against_itself_cold(&fixture, "--cases 4 --no-snapshot").says("warm.py ran in warm host mode");
    }
}

#[test]
fn python_recurses_exactly_as_deep_warm_as_cold() {
    assert_python_runs_both_ways("recursion_to_the_limit");
}

#[test]
fn what_python_prints_at_its_teardown_is_not_lost() {
    ["unclosed_writer", "finalizers", "own_buffered_stream"]
        .into_iter()
        .for_each(assert_python_runs_both_ways);
}

#[test]
fn each_python_run_is_a_real_main_module_with_untouched_imports() {
    assert_python_runs_both_ways("changes_its_modules");
}

#[test]
fn memory_that_python_frees_or_grows_is_put_back() {
    assert_python_runs_both_ways("churns_memory");
}

#[test]
fn each_python_run_finds_the_tables_and_the_output_as_the_set_up_left_them() {
    assert_python_runs_both_ways("sets_up_tables");
    against_itself_cold("python/sets_up_before_a_thread.py", "--cases 4")
        .says("warm.py ran in warm host mode");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn python_that_seeds_itself_in_its_set_up_repeats_it_and_says_why() {
    let folder = Folder::with(&[("right.c", &support::sum::program(""))]);
    let seeds = [
        ("random.getrandbits(50)", "draws random numbers"),
        ("random.Random().getrandbits(50)", "asks for random numbers"),
        ("time.time()", "reads the clock"),
        ("time.perf_counter_ns()", "reads the clock"),
        ("datetime.datetime.now()", "reads the clock"),
        ("__import__('own').SEED", "draws random numbers"),
    ];
    let line = "stress mine.py --ref right.c --input 'a b: 1..1e6' --cases 3 --jobs 1 --verbose";
    folder.write("own.py", "import random\nSEED = random.random()\n");
    let start = "import datetime, random, time\nprint(end='', flush=True)";
    for (seed, reason) in seeds.into_iter().chain([("0", "")]) {
        folder.write("mine.py", format!("{start}\nseed = {seed}\nprint(sum(map(int, input().split())))\n"));
        let outcome = folder.refute(line).exits(0);
        match reason {
            "" => outcome.says("mine.py ran in snapshot mode").never_says("set-up"),
            _ => outcome.says(&format!("mine.py repeated its set-up in each run, because it {reason}")),
        };
    }
}

#[test]
fn an_import_that_python_never_reaches_does_not_hide_a_crash() {
    let mine = "import json\ndef unused():\n    import json.tool\n\
                a, b = map(int, input().split())\nif a % 50 == 49:\n    json.tool.main\nprint(a + b)\n";
    let folder = Folder::with(&[("right.c", &support::sum::program("")), ("mine.py", mine)]);
    let line =
        "stress mine.py --ref right.c --input 'a b: 1..1e6' --cases 1000 --jobs 1 --no-shrink --verbose";
    folder.refute(line).exits(1).says("AttributeError");
    folder.write("mine.py", mine.replace("if a", "unused()\nif a"));
    folder.refute(line).exits(0).never_says("cold");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn python_that_opens_a_file_is_forked_and_says_why() {
    if has("python3") {
        against_itself_cold("python/opens_files.py", "--cases 4")
            .says("warm.py ran in warm host mode, because it opens a file");
    }
}

#[test]
fn python_draws_new_random_numbers_and_takes_new_arguments_in_each_run() {
    let folder = Folder::with(&[("right.c", &support::sum::program(""))]);
    for number in ["random.getrandbits(50)", "sys.argv[1]"] {
        folder.write("gen.py", format!("import random, sys\nprint({number}, 1)\n"));
        let report = folder.json("stress right.c --ref right.c --gen gen.py --cases 12 --jobs 1", 0);
        assert_eq!(support::solution(&report, "right.c")["cases"], 12);
    }
}

#[test]
fn no_setting_of_the_jvm_reaches_the_next_run() {
    if has("javac") {
        against_itself_cold("java/Leaks.java", "--cases 3").says("warm.java ran in warm host mode");
    }
}

#[test]
fn jvm_classes_that_are_kept_start_each_run_with_new_static_fields() {
    if has("javac") {
        against_itself_cold("java/Statics.java", "--cases 6").says("warm.java ran in warm host mode");
    }
}

#[test]
fn a_warm_jvm_run_ends_in_each_way_as_a_process_does() {
    if has("javac") {
        against_itself_cold("java/Endings.java", "--cases 7").says("warm.java ran in warm host mode");
    }
}

#[test]
fn a_program_that_a_jvm_cannot_isolate_runs_cold_and_says_why() {
    if has("javac") {
        against_itself_cold("java/Daemon.java", "--cases 5")
            .says("warm.java ran in cold mode, because each run leaves threads");
        against_itself_cold("java/Reflects.java", "--cases 1")
            .says("warm.java ran in cold mode")
            .says("it uses java.lang.reflect.Method.invoke");
    }
}

#[test]
fn snapshots_and_forks_give_what_new_processes_give() {
    let best = if HAS_SNAPSHOTS { "snapshot" } else { "fork" };
    against_itself_cold("native/trips.cpp", "--cases 60").says(&format!("warm.cpp ran in {best} mode"));
    against_itself_cold("native/trips.cpp", "--cases 60 --no-snapshot").says("warm.cpp ran in fork mode");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_program_steps_down_from_the_snapshot_and_says_why() {
    against_itself_cold("native/opens_a_file.c", "--cases 20")
        .says("warm.c ran in fork mode, because it opens a file");
}
