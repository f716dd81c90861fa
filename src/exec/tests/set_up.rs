//! A program's set-up is done once, and counts for each run as if it were not.

use std::collections::HashSet;

use super::*;

static SET_UP: LazyLock<Built> = LazyLock::new(|| Built::linked("set_up.c", &["-static", "-w"]));
const WARM_MODES: [Mode; 2] = [Mode::Snapshot, Mode::Fork];

fn runner(kind: &str, mode: Mode) -> Runner {
    let program = Program { env: vec![("SET_UP".into(), kind.into())], ..(*SET_UP.program).clone() };
    Runner::new(Arc::new(program), Sandbox::On, Worker::ALONE, mode)
}

#[test]
fn each_run_finds_the_tables_and_the_output_as_the_set_up_left_them() {
    let stdins = ["7", "7", "100000", "7", "4321"];
    for kind in ["table", "sparse", "stack limit"] {
        let cold = stdins.map(|stdin| run(&mut runner(kind, Mode::Cold), stdin, &LIMITS));
        for mode in WARM_MODES {
            let mut runner = runner(kind, mode);
            for (stdin, cold) in stdins.iter().zip(&cold) {
                let warm = run(&mut runner, stdin, &LIMITS);
                assert_eq!(
                    (warm.end, text(&warm.stdout)),
                    (cold.end, text(&cold.stdout)),
                    "{kind} in {mode}"
                );
                assert_eq!((warm.mode, text(&warm.stderr)), (mode, "ready".to_owned()), "{kind}");
            }
            assert_eq!(runner.repeated_set_up(), None, "{kind} in {mode}");
        }
    }
}

#[test]
fn the_time_and_the_memory_of_the_set_up_count_for_each_run() {
    for mode in WARM_MODES {
        let mut slow = runner("slow", mode);
        let set_up = run(&mut slow, "1", &LIMITS).cpu;
        assert!(set_up > Duration::from_millis(15), "{set_up:?} in {mode} mode");
        assert_eq!(run(&mut slow, "1", &Limits { cpu: set_up / 2, ..LIMITS }).end, End::CpuLimit);

        let mut large = runner("table", mode);
        assert!((ByteSize::mib(38)..ByteSize::mib(100)).contains(&run(&mut large, "1", &LIMITS).memory));
        assert_eq!(run(&mut large, "12500000", &LIMITS).end, End::MemoryLimit, "in {mode} mode");
    }
}

#[test]
fn a_seed_from_the_clock_or_the_system_is_new_in_each_run() {
    let seeds = [("clock", "clock"), ("counter", "clock"), ("random", "random"), ("process", "process id")];
    for (kind, reason) in seeds {
        for mode in WARM_MODES {
            let mut runner = runner(kind, mode);
            let outputs: HashSet<_> = (0..5).map(|_| run(&mut runner, "1", &LIMITS).stdout).collect();
            assert_eq!((outputs.len(), runner.mode()), (5, mode), "{kind}");
            assert!(runner.repeated_set_up().unwrap().contains(reason), "{kind} in {mode} mode");
        }
    }
}

#[test]
fn a_set_up_that_cannot_be_shared_is_repeated_and_ends_as_it_does_cold() {
    let ends =
        [("crash", End::Signaled(libc::SIGSEGV)), ("endless", End::CpuLimit), ("open file", End::Exited(0))];
    for (kind, end) in ends {
        let mut runner = runner(kind, Mode::Snapshot);
        assert_eq!(run(&mut runner, "1", &BRIEF).end, end, "{kind}");
        assert!(runner.repeated_set_up().is_some(), "{kind}");
    }
}
