//! Tests that build small programs and run them in each mode.

mod cold;
mod confinement;
mod interaction;
#[cfg(target_arch = "x86_64")]
mod set_up;
mod warm;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::*;

const LIMITS: Limits =
    Limits { cpu: Duration::from_secs(5), memory: ByteSize::mib(128), output: ByteSize::mib(4) };
const BRIEF: Limits = Limits { cpu: Duration::from_millis(100), ..LIMITS };
const NATIVE_MODES: [Mode; 3] = [Mode::Snapshot, Mode::Fork, Mode::Cold];

/// A program from `tests/fixtures/exec`, linked with the native host. Most hold many small
/// programs, and the first word of the input picks one, which saves compiling each.
struct Built {
    program: Arc<Program>,
}

impl Built {
    fn new(name: &str) -> Self {
        Self::linked(name, &["-static"])
    }

    /// Builds are kept beside the test executable, where `cargo clean` finds them.
    fn linked(name: &str, flags: &[&str]) -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/exec").join(name);
        let mut hasher = DefaultHasher::new();
        (fs::read(&source).unwrap(), NATIVE_HOST_SOURCE, flags).hash(&mut hasher);
        let executable =
            std::env::current_exe().unwrap().with_file_name(format!("{name}-{:x}", hasher.finish()));
        if !executable.exists() {
            compile(&source, flags, &executable);
        }
        let program = Program { argv: vec![executable.into()], warm: Warm::Native, ..Program::default() };
        Self { program: Arc::new(program) }
    }

    fn runner(&self, best: Mode) -> Runner {
        Runner::new(Arc::clone(&self.program), Sandbox::On, Worker::ALONE, best)
    }
}

fn compile(source: &Path, flags: &[&str], executable: &Path) {
    let folder = tempfile::tempdir_in(executable.parent().unwrap()).unwrap();
    let (host, output) = (folder.path().join("host.o"), folder.path().join("program"));
    fs::write(&host, &*HOST_OBJECT).unwrap();
    let host = host.to_str().unwrap();
    let mut compiler = match source.extension().unwrap().to_str().unwrap() {
        "rs" => command("rustc", &["-Ctarget-feature=+crt-static", &format!("-Clink-arg={host}")]),
        "cpp" => command("g++", &[&["-O1", host], flags].concat()),
        _ => command("gcc", &[&["-O1", host], flags].concat()),
    };
    succeed(compiler.arg(source).arg("-o").arg(&output).arg("-lm"));
    // Another test may have built it too, and its sandbox admits only that very file.
    assert!(fs::hard_link(output, executable).is_ok() || executable.exists());
}

static HOST_OBJECT: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let [source, object]: [PathBuf; 2] = ["host.c", "host.o"].map(|name| folder.path().join(name));
    fs::write(&source, NATIVE_HOST_SOURCE).unwrap();
    succeed(
        command("gcc", NATIVE_HOST_FLAGS)
            .args(["-Wall", "-Wextra", "-Werror"])
            .arg(source)
            .arg("-o")
            .arg(&object),
    );
    fs::read(object).unwrap()
});

fn command(program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args);
    command
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
}

fn run(runner: &mut Runner, stdin: &str, limits: &Limits) -> Run {
    runner.run(&Request::with_stdin(stdin.as_bytes()), limits).unwrap()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn is_alive(process: &str) -> bool {
    Path::new("/proc").join(process.trim()).exists()
}
