//! Warm runs give what cold ones give, and step down where they could not.

use super::*;

static TRIPS: LazyLock<Built> = LazyLock::new(|| Built::new("trips.cpp"));

fn outcome(run: &Run) -> (End, String) {
    (run.end, text(&run.stdout))
}

fn run_all(runner: &mut Runner, stdins: &[&str]) -> Vec<Run> {
    let stdins: Vec<&[u8]> = stdins.iter().map(|stdin| stdin.as_bytes()).collect();
    let mut runs = Vec::new();
    while runs.len() < stdins.len() {
        runner.run_batch(&stdins[runs.len()..], &LIMITS, &mut runs).unwrap();
    }
    runs
}

/// Runs the inputs three times over, since the first run shows nothing. Returns the runs that began as snapshots.
fn assert_warm_is_as_cold(built: &Built, stdins: &[&str]) -> (Runner, Vec<Run>) {
    let cold = run_all(&mut built.runner(Mode::Cold), stdins);
    let [_, snapshot] = [Mode::Fork, Mode::Snapshot].map(|mode| {
        let mut runner = built.runner(mode);
        let runs = run_all(&mut runner, &stdins.repeat(3));
        for (run, (expected, stdin)) in runs.iter().zip(cold.iter().zip(stdins).cycle()) {
            assert_eq!(outcome(run), outcome(expected), "{stdin:?} in {} mode", run.mode);
            assert_ne!(run.mode, Mode::Cold, "{:?}", runner.stepped_down());
        }
        (runner, runs)
    });
    snapshot
}

fn assert_stays_a_snapshot(built: &Built, stdins: &[&str]) {
    let (runner, runs) = assert_warm_is_as_cold(built, stdins);
    if cfg!(target_arch = "x86_64") {
        assert_eq!(runner.stepped_down(), None);
        assert!(runs.iter().all(|run| run.mode == Mode::Snapshot));
    }
}

#[test]
fn nothing_that_a_run_leaves_in_memory_reaches_the_next() {
    let large = ["arrays 99999", "allocations 2000", "uninitialised_locals 600"];
    let small = ["arrays 3", "arrays 49", "allocations 1", "allocations 90", "uninitialised_locals 0"];
    assert_stays_a_snapshot(
        &TRIPS,
        &[&large[..], &small, &["uninitialised_locals 40", "statics 0"]].concat(),
    );
    // Enough small runs for the pages of the large one to be given back.
    assert_stays_a_snapshot(&TRIPS, &[&large[..1], &["arrays 2"; 25]].concat());
}

#[test]
fn nothing_that_a_run_leaves_in_the_kernel_or_the_processor_reaches_the_next() {
    let stdins =
        ["rounding 1", "rounding 2", "handlers 1", "mapped_input 0", "rewound_input 77", "absent_file 0"];
    assert_stays_a_snapshot(&TRIPS, &stdins);
}

#[test]
fn crashes_are_those_of_a_cold_run_and_cost_no_speed() {
    let stdins =
        ["handlers 3", "use_after_free 9000", "throws 1", "divides 0", "mapped_input 9000", "divides 5"];
    assert_stays_a_snapshot(&TRIPS, &stdins);
}

#[test]
fn a_rare_run_that_needs_the_kernel_is_forked_and_the_rest_are_not() {
    let mut stdins = vec!["divides 5"; 12];
    stdins.extend(["handlers 2", "bad_pointer 8", "thread 1", "divides 4"]);
    let (_, runs) = assert_warm_is_as_cold(&TRIPS, &stdins);
    assert_eq!(runs[12].end, End::Exited(42));
    if cfg!(target_arch = "x86_64") {
        let modes: Vec<Mode> = runs[12..16].iter().map(|run| run.mode).collect();
        assert_eq!(modes, [Mode::Fork, Mode::Fork, Mode::Fork, Mode::Snapshot]);
    }
}

#[test]
fn a_program_that_a_snapshot_cannot_undo_steps_down_and_says_why() {
    let habits = [
        ("written_file 0", "opens a file"),
        ("raised_stack_limit 0", "resource limits"),
        ("thread 1", "starts a thread"),
        ("alarm 0", "system call"),
    ];
    for (stdin, reason) in habits {
        let (runner, _) = assert_warm_is_as_cold(&TRIPS, &[stdin]);
        assert_eq!(runner.mode(), Mode::Fork);
        let said = runner.stepped_down().unwrap();
        assert!(said.contains(reason) || !cfg!(target_arch = "x86_64"), "{said}");
    }
}

#[test]
fn rust_programs_run_from_a_snapshot_and_take_arguments_warm() {
    let built = Built::new("trips.rs");
    assert_stays_a_snapshot(&built, &["1 2 2", "3000000", "panic", ""]);
    let request = Request { args: &["seed", "7"], ..Request::default() };
    let run = built.runner(Mode::Snapshot).run(&request, &LIMITS).unwrap();
    assert_eq!((text(&run.stdout), run.mode), (r#"0 ["seed", "7"]"#.to_owned(), Mode::Fork));
}

#[test]
fn a_program_may_use_the_names_of_libc_for_its_own() {
    assert_stays_a_snapshot(&Built::linked("own_names.c", &["-static", "-w"]), &["1 2"]);
}

#[test]
fn a_dynamically_linked_program_runs_warm_too() {
    assert_stays_a_snapshot(&Built::linked("limits.c", &[]), &["echo hello", "touch_and_free 3"]);
}

#[test]
fn a_host_that_dies_or_declines_costs_only_speed() {
    let hosts = [
        ("echo 'unfit it uses threads' >&4", "it uses threads"),
        (
            "echo ready >&4; read request <&3; echo oops >&2; exit 9",
            "its host ended with exit status 9 (oops)",
        ),
    ];
    for (host, reason) in hosts {
        let warm = Warm::Forking(["/bin/sh", "-c", host].map(Into::into).to_vec());
        let program = Program { argv: vec!["/bin/cat".into()], warm, ..Program::default() };
        let mut runner = Runner::new(Arc::new(program), Sandbox::On, Worker::ALONE, Mode::Snapshot);
        assert_eq!(outcome(&run(&mut runner, "text", &LIMITS)), (End::Exited(0), "text".to_owned()));
        assert_eq!((runner.mode(), runner.stepped_down()), (Mode::Cold, Some(reason)));
    }
}
