//! Each guard of the sandbox, tried on a file, listener or process that the test made.
//! Every attempt is also made without the sandbox, to show that it is the sandbox that refuses it.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::process::Stdio;

use super::*;

static GUARDS: LazyLock<Built> = LazyLock::new(|| Built::new("guards.c"));

fn assert_kernel_has(name: &str) {
    let is_there = backend().features().iter().any(|feature| feature.name == name && feature.available);
    assert!(is_there, "this kernel has no {name}");
}

fn attempt(program: &Arc<Program>, sandbox: Sandbox, mode: Mode, action: &str) -> String {
    let mut runner = Runner::new(Arc::clone(program), sandbox, Worker::ALONE, mode);
    text(&run(&mut runner, action, &LIMITS).stdout).trim().to_owned()
}

fn assert_only_the_sandbox_refuses(action: &str) {
    for mode in NATIVE_MODES {
        assert_eq!(attempt(&GUARDS.program, Sandbox::On, mode, action), "refused", "{action} in {mode} mode");
    }
    assert_eq!(attempt(&GUARDS.program, Sandbox::Off, Mode::Cold, action), "done", "{action}");
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn the_files_of_the_user_cannot_be_read_or_changed() {
    assert_kernel_has("Landlock");
    assert_kernel_has("seccomp");
    let folder = tempfile::tempdir().unwrap();
    let answer = folder.path().join("1.out");
    fs::write(&answer, "secret").unwrap();
    assert_only_the_sandbox_refuses(&format!("list {}", folder.path().display()));
    for action in ["read", "write", "truncate", "chmod", "touch", "link", "remove"] {
        assert_only_the_sandbox_refuses(&format!("{action} {}", answer.display()));
    }
    assert_only_the_sandbox_refuses(&format!("write {}", answer.display()));
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn a_hidden_folder_stays_closed_inside_a_readable_one_but_for_the_own_source() {
    assert_kernel_has("Landlock");
    let root = tempfile::tempdir().unwrap();
    let at = |name: &str| root.path().join(name);
    fs::create_dir(at("harness")).unwrap();
    let files = [("library", "done"), ("harness/mine.c", "done"), ("harness/1.out", "refused")];
    files.iter().for_each(|(name, _)| fs::write(at(name), "").unwrap());
    hide_from_programs(&at("harness"));
    let program =
        Arc::new(Program { readable: vec![at(""), at("harness/mine.c")], ..(*GUARDS.program).clone() });
    for (name, result) in files {
        assert_eq!(
            attempt(&program, Sandbox::On, Mode::Cold, &format!("read {}", at(name).display())),
            result
        );
    }
    assert_eq!(attempt(&program, Sandbox::On, Mode::Cold, "write own.txt"), "done");
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn no_listener_can_be_reached() {
    assert_kernel_has("seccomp");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("socket");
    let _local = UnixDatagram::bind(&path).unwrap();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    assert_only_the_sandbox_refuses(&format!("tcp {}", tcp.local_addr().unwrap().port()));
    assert_only_the_sandbox_refuses(&format!("udp {}", udp.local_addr().unwrap().port()));
    assert_only_the_sandbox_refuses(&format!("unix {}", path.display()));
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn another_process_cannot_be_signalled_or_looked_into() {
    assert_kernel_has("Landlock");
    assert_kernel_has("signal scoping");
    let mut bystander = Command::new("cat").env_clear().stdin(Stdio::piped()).spawn().unwrap();
    let id = bystander.id();
    assert_only_the_sandbox_refuses(&format!("signal {id}"));
    assert_only_the_sandbox_refuses(&format!("limit {id}"));
    for entry in ["environ", "mem", "fd/0"] {
        assert_only_the_sandbox_refuses(&format!("read /proc/{id}/{entry}"));
    }
    assert_eq!(attempt(&GUARDS.program, Sandbox::On, Mode::Fork, "signal_itself now"), "done");
    bystander.wait().unwrap();
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn the_number_of_processes_is_bounded() {
    assert_kernel_has("seccomp notification");
    assert_only_the_sandbox_refuses(&format!("processes {}", policy::task_limit() + 1));
    assert_eq!(attempt(&GUARDS.program, Sandbox::On, Mode::Fork, "processes 20"), "done");
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn a_compiler_cannot_include_what_it_was_not_given() {
    assert_kernel_has("Landlock");
    let (work, cases) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let answer = cases.path().join("1.out");
    fs::write(&answer, "12345").unwrap();
    fs::write(work.path().join("cheat.c"), format!("#include \"{}\"", answer.display())).unwrap();
    let preprocess = |sandbox| {
        let argv = ["gcc", "-E", "cheat.c"].map(Into::into);
        let (cwd, writable) = (work.path(), &[work.path().to_owned()]);
        run_tool(&ToolCommand {
            argv: &argv,
            env: &[],
            cwd,
            limits: LIMITS,
            sandbox,
            readable: &[],
            writable,
        })
        .unwrap()
    };
    assert!(text(&preprocess(Sandbox::Off).stdout).contains("12345"));
    assert!(text(&preprocess(Sandbox::On).stderr).contains("1.out: Permission denied"));
}
