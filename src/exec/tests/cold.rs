//! Limits, measurements and clean-up, which have to be the same in every mode.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

fn in_each_mode(check: impl Fn(&mut Runner)) {
    let built = Built::new("limits.c");
    NATIVE_MODES.into_iter().for_each(|mode| check(&mut built.runner(mode)));
}

fn assert_ends(runner: &mut Runner, stdin: &str, limits: &Limits, end: End) -> Run {
    let run = run(runner, stdin, limits);
    assert_eq!(run.end, end, "{stdin:?} in {} mode: {}", run.mode, text(&run.stderr));
    run
}

#[test]
fn every_way_to_end_is_told_apart_and_leaves_the_runner_usable() {
    in_each_mode(|runner| {
        let cases = [
            ("echo fine", &LIMITS, End::Exited(0)),
            ("exit 3", &LIMITS, End::Exited(3)),
            ("null", &LIMITS, End::Signaled(libc::SIGSEGV)),
            ("abort", &LIMITS, End::Signaled(libc::SIGABRT)),
            ("spin", &BRIEF, End::CpuLimit),
            ("flood", &LIMITS, End::OutputLimit),
            ("flood_ignoring_the_signal", &LIMITS, End::OutputLimit),
            ("touch_and_free 150", &LIMITS, End::MemoryLimit),
            ("touch_and_spin 150", &LIMITS, End::MemoryLimit),
            ("recurse 1000000000", &LIMITS, End::MemoryLimit),
            ("sleep", &BRIEF, End::WallLimit),
            ("child_spins", &BRIEF, End::CpuLimit),
            ("children_touch 50", &LIMITS, End::MemoryLimit),
        ];
        for (stdin, limits, end) in cases {
            assert_ends(runner, stdin, limits, end);
            assert_eq!(text(&run(runner, "echo again", &LIMITS).stdout), "again\n", "after {stdin:?}");
        }
    });
}

#[test]
fn memory_is_what_the_program_touched_and_the_stack_may_use_it() {
    // refute's own size must not show in the figure.
    let ballast = std::hint::black_box(vec![1u8; 64 << 20]);
    in_each_mode(|runner| {
        let large = assert_ends(runner, "touch_and_free 50", &LIMITS, End::Exited(0)).memory;
        assert!((ByteSize::mib(50)..ByteSize::mib(55)).contains(&large), "{large}");
        let small = assert_ends(runner, "echo small", &LIMITS, End::Exited(0)).memory;
        assert!(small < ByteSize::mib(4), "{small}");
        assert!(assert_ends(runner, "recurse 60000", &LIMITS, End::Exited(0)).memory > ByteSize::mib(55));
    });
    drop(ballast);
}

#[test]
fn cpu_time_is_that_of_the_run_alone() {
    in_each_mode(|runner| {
        for _ in 0..2 {
            let cpu = assert_ends(runner, "burn 60", &LIMITS, End::Exited(0)).cpu;
            assert!((60..100).contains(&cpu.as_millis()), "{cpu:?} in {} mode", runner.mode());
        }
    });
}

#[test]
fn waiting_for_a_busy_core_is_not_held_against_a_program() {
    let worker = Worker { index: 0, of: worker::allowed_cores().len() };
    let mut runner = Runner::new(Built::new("limits.c").program, Sandbox::On, worker, Mode::Fork);
    let is_done = AtomicBool::new(false);
    let run = std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                worker.pin();
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let run = runner.run(&Request::with_stdin(b"burn 80"), &BRIEF);
        is_done.store(true, Ordering::Relaxed);
        run.unwrap()
    });
    assert_eq!(run.end, End::Exited(0), "after {:?}", run.wall);
}

#[test]
fn a_flood_of_stderr_keeps_only_its_end_and_is_not_output() {
    in_each_mode(|runner| {
        let run = assert_ends(runner, "chatter", &LIMITS, End::Exited(0));
        assert_eq!((run.stderr.len(), run.stdout.len()), (64 << 10, 0));
        assert!(run.stderr.ends_with(b".last words\n"));
    });
}

#[test]
fn a_daemon_ends_with_the_run_that_started_it() {
    let built = Built::new("limits.c");
    for (mode, sandbox) in [(Mode::Fork, Sandbox::On), (Mode::Cold, Sandbox::On), (Mode::Cold, Sandbox::Off)]
    {
        let mut runner = Runner::new(Arc::clone(&built.program), sandbox, Worker::ALONE, mode);
        let daemon = text(&assert_ends(&mut runner, "daemon", &LIMITS, End::Exited(0)).stdout);
        assert!(daemon.trim().parse::<u32>().is_ok() && !is_alive(&daemon), "{daemon:?} in {mode} mode");
    }
}

#[test]
fn each_run_finds_only_its_own_files_and_arguments() {
    in_each_mode(|runner| {
        for args in [&["a b", ""][..], &["예제", "2"], &["one"], &[]] {
            let files = [("given.txt", &b"given"[..]), ("feedback/", b"")];
            let request =
                Request { stdin: b"files", args, files: &files, collect: &["feedback/made", "absent"] };
            let run = runner.run(&request, &LIMITS).unwrap();
            assert_eq!(text(&run.stdout), args.iter().map(|arg| format!("<{arg}>")).collect::<String>());
            assert_eq!(run.collected, [Some(b"given".to_vec()), None]);
        }
    });
}

fn script(text: &str) -> Runner {
    let program = Program { argv: ["/bin/sh", "-c", text].map(Into::into).to_vec(), ..Program::default() };
    Runner::new(Arc::new(program), Sandbox::On, Worker::ALONE, Mode::Cold)
}

#[test]
fn the_environment_is_clean_and_the_scratch_folder_goes_with_the_runner() {
    let mut runner = script("env | cut -d= -f1 | grep -vxE 'PWD|SHLVL|_' | sort | tr '\\n' ' '; pwd");
    let output = text(&run(&mut runner, "", &LIMITS).stdout);
    let folder = output.strip_prefix("HOME LANG PATH TMPDIR ").expect(&output).trim();
    assert!(Path::new(folder).exists());
    drop(runner);
    assert!(!Path::new(folder).exists());
}

#[test]
fn a_missing_executable_is_an_error_and_not_a_verdict() {
    let program = Program { argv: vec!["/no/such/program".into()], warm: Warm::Native, ..Program::default() };
    let mut runner = Runner::new(Arc::new(program), Sandbox::On, Worker::ALONE, Mode::Snapshot);
    let error = runner.run(&Request::default(), &LIMITS).unwrap_err();
    assert!(error.to_string().starts_with("cannot start /no/such/program: No such file"), "{error}");
    assert_eq!(run(&mut script("exit 127"), "", &LIMITS).end, End::Exited(127));
}

#[test]
fn a_runtime_that_reports_a_full_heap_has_exceeded_the_memory_limit() {
    for (status, end) in [(1, End::MemoryLimit), (0, End::Exited(0))] {
        let argv =
            ["/bin/sh", "-c", &format!("echo heap is full >&2; exit {status}")].map(Into::into).to_vec();
        let program = Program { argv, out_of_memory: vec!["heap is full".into()], ..Program::default() };
        let mut runner = Runner::new(Arc::new(program), Sandbox::On, Worker::ALONE, Mode::Cold);
        assert_eq!(run(&mut runner, "", &LIMITS).end, end);
    }
}
