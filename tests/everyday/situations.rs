//! Small situations that have tripped other testers. The input is `1 2` and the answer `3`.

use crate::folder_of_cases;
use crate::support::{Folder, Outcome, has, solution};

/// Judges a C program with this body.
fn judge(folder: &Folder, body: &str, flags: &str) -> Outcome {
    folder.write("mine.c", format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {body} }}\n"));
    folder.refute(&format!("test mine.c --dir t {flags}"))
}

fn print(folder: &Folder, literal: &str, checker: &str) -> Outcome {
    judge(folder, &format!("fputs(\"{literal}\", stdout);"), &format!("--checker '{checker}'"))
}

#[test]
fn crlf_in_the_output_is_accepted() {
    judge(&folder_of_cases(), "fputs(\"3\\r\\n\", stdout);", "").exits(0);
}

#[test]
fn line_breaks_matter_only_when_comparing_lines_and_the_rule_is_shown() {
    let folder = folder_of_cases();
    print(&folder, "\\n3\\n", "tokens").exits(0);
    print(&folder, "\\n3\\n", "lines").exits(1).says("line 1");
    folder.write("t/1.out", "7 8\n");
    print(&folder, "7\\n8\\n", "tokens").exits(0).says("checker: tokens");
    print(&folder, "7\\n8\\n", "lines").exits(1).says("checker: lines");
}

#[test]
fn the_end_of_the_last_line_matters_only_to_exact() {
    let folder = folder_of_cases();
    for output in ["3", "3 \\n"] {
        print(&folder, output, "tokens").exits(0);
        print(&folder, output, "lines").exits(0);
        print(&folder, output, "exact").exits(1);
    }
}

#[test]
fn a_flood_on_stderr_blocks_nothing() {
    judge(
        &folder_of_cases(),
        "static char noise[1 << 20]; fwrite(noise, 1, sizeof noise, stderr); puts(\"3\");",
        "",
    )
    .exits(0);
}

#[test]
fn a_comparison_that_rejects_a_byte_order_mark_names_it() {
    let folder = folder_of_cases();
    for checker in ["tokens", "lines", "exact", "caseless", "float:1e-6", "icpc"] {
        print(&folder, "\\357\\273\\2773\\n", checker).exits(1).says("byte-order mark");
    }
}

#[test]
fn nan_is_never_within_a_tolerance() {
    let folder = folder_of_cases();
    folder.write("t/1.out", "2.5\n");
    print(&folder, "nan\\n", "float:1e-6").exits(1);
    print(&folder, "nan\\n", "icpc:float_tolerance 1e-6").exits(1);
}

#[test]
fn icpc_gives_its_tolerance_to_integers_too() {
    let folder = folder_of_cases();
    folder.write("t/1.out", "5000000 0.5\n");
    print(&folder, "5000001 0.5\\n", "icpc:float_tolerance 1e-6").exits(0);
}

#[test]
fn an_endless_java_loop_times_out_on_each_case_and_leaves_no_jvm() {
    let folder = folder_of_cases();
    folder.write("Main.java", "public class Main { public static void main(String[] a) { for (;;); } }\n");
    for name in ["2", "3"] {
        folder.write(&format!("t/{name}.in"), format!("{name} 1\n"));
        folder.write(&format!("t/{name}.out"), "0\n");
    }
    let temporary = folder.path().join("temporary");
    std::fs::create_dir(&temporary).unwrap();
    let mut command = folder.command(&["test", "Main.java", "--dir", "t", "--time-limit", "317ms"]);
    let outcome = Outcome::of(command.env("TMPDIR", &temporary)).exits(1);
    assert_eq!(
        outcome.stdout.lines().filter(|line| line.trim_start().starts_with("TLE")).count(),
        3,
        "{}",
        outcome.stdout
    );
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    let mut folders = processes.filter_map(|process| process.path().join("cwd").read_link().ok());
    assert!(!folders.any(|working| working.starts_with(folder.path())));
}

#[test]
fn a_sleeper_is_stopped_and_the_message_tells_wall_time_from_cpu_time() {
    judge(&folder_of_cases(), "sleep(60);", "--time-limit 100ms").exits(1).says("wall").says("CPU");
}

#[test]
fn endless_output_without_newlines_gets_the_output_limit_and_a_short_excerpt() {
    let folder = folder_of_cases();
    let outcome = judge(&folder, "for (;;) fputs(\"xxxxxxxxxxxxxxxx\", stdout);", "--output-limit 4MB")
        .exits(1)
        .says("OLE");
    assert!(outcome.stdout.len() < 5000);
    assert_eq!(folder.files(""), ["mine.c", "t/1.in", "t/1.out"]);
}

#[test]
fn a_solution_that_aborts_once_the_interactor_has_refused_it_is_wrong_on_every_run() {
    let folder =
        Folder::with(&[("judge.c", "int main(void) { int getchar(void); getchar(); return 43; }\n")]);
    (0..20).for_each(|case| folder.write(&format!("t/{case}.in"), format!("{case}\n")));
    let body = "void abort(void); for (;;) { puts(\"? 1\"); fflush(stdout); if (getchar() == EOF) abort(); }";
    let report = judge(&folder, body, "--interactor icpc=judge.c --format json").exits(1).json();
    let runs = solution(&report, "mine.c")["runs"].as_array().unwrap();
    assert_eq!(Vec::from_iter(runs.iter().map(|run| &run["verdict"])), ["WA"; 20]);
}

#[test]
fn queries_whose_replies_are_never_read_end_with_both_sides_blocked() {
    let folder = folder_of_cases();
    let replies = "#include <stdio.h>\nint main(void) { for (int query; scanf(\"%d\", &query) == 1;) \
        printf(\"%60d\\n\", query); return 42; }\n";
    folder.write("judge.c", replies);
    let body = "for (int query = 0; query < 200000; query++) printf(\"%60d\\n\", query);";
    judge(&folder, body, "--interactor icpc=judge.c --time-limit 500ms").exits(1).says("TLE").says("both");
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    let folder = folder_of_cases();
    let deep = "#include <cstdio>\nint down(int n) { volatile char pad[1024]; pad[0] = 0; return n ? down(n - 1) + pad[0] : 3; }\n\
        int main() { std::printf(\"%d\\n\", down(100 * 1024)); }\n";
    folder.write("deep.cpp", deep);
    if has("g++") {
        let report = folder.json("test deep.cpp --dir t --memory-limit 256MB", 0);
        assert!(solution(&report, "deep.cpp")["max_memory_kib"].as_u64().unwrap() > 90 * 1024);
    }
}
