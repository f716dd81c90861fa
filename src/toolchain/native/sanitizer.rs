//! The flags of a checked build, and whether the sanitizers can run here.

use std::path::Path;

use rustix::process::{Resource, getrlimit};

use crate::exec::{ByteSize, HOST_MODE_VARIABLE};
use crate::toolchain::Flavour;
use crate::toolchain::error::BuildError;
use crate::toolchain::job::Job;
use crate::toolchain::settings::Family;

/// Without optimisation it compiles in half the time, and no undefined operation is removed.
const C_FLAGS: &[&str] = &[
    "-O0",
    "-g1",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];
/// Checks an array that ends a struct too. The runtimes start and fork faster when they are linked in.
const GCC_FLAGS: &[&str] = &["-fsanitize=bounds-strict", "-static-libasan", "-static-libubsan"];
/// Since gcc 12 and clang 8.
const PATTERNED_LOCALS: &str = "-ftrivial-auto-var-init=pattern";
const RUST_FLAGS: &[&str] = &["-Copt-level=1", "-Coverflow-checks=on", "-Cdebug-assertions=on"];

/// Contest programs free nothing, and a failed assertion has no line of the user's without a stack trace.
/// Releasing memory at intervals would read the clock, which ends a shared set-up.
pub const ENVIRONMENT: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:alloc_dealloc_mismatch=0:quarantine_size_mb=32:print_legend=0:\
         allocator_release_to_os_interval_ms=-1",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
];

/// Resident above the limit, so that a stack that fills the limit is reported and not cut off.
pub const RUNTIME_MEMORY: ByteSize = ByteSize::mib(256);

/// None for a normal build.
pub fn flags(job: &Job) -> Vec<&'static str> {
    match (job.flavour, job.language.family) {
        (Flavour::Normal, _) => Vec::new(),
        (Flavour::Debug, Family::Rust) => {
            vec!["-Copt-level=0", "-Cdebuginfo=2", "-Cstrip=none", "-Coverflow-checks=on"]
        }
        (Flavour::Debug, _) => vec!["-O0", "-g", "-D_GLIBCXX_ASSERTIONS"],
        (_, Family::Rust) => RUST_FLAGS.to_vec(),
        _ if job.gcc_version().is_none() => [C_FLAGS, &[PATTERNED_LOCALS]].concat(),
        _ if job.gcc_version() >= Some(12) => [C_FLAGS, GCC_FLAGS, &[PATTERNED_LOCALS]].concat(),
        _ => [C_FLAGS, GCC_FLAGS].concat(),
    }
}

pub fn lacks_runtime(message: &str) -> bool {
    message.contains("cannot") && ["asan", "ubsan"].iter().any(|library| message.contains(library))
}

pub fn require_address_space() -> Result<(), BuildError> {
    const RESERVED: u64 = 21 << 40;
    match getrlimit(Resource::As).current {
        Some(limit) if limit < RESERVED => Err(BuildError::NoSanitizers {
            reason: format!(
                "they need more address space than the shell's `ulimit -v` of {}",
                ByteSize(limit)
            ),
        }),
        _ => Ok(()),
    }
}

/// Starts the program only as far as the native host, which comes after the sanitizers and before its own code.
pub fn require_start(job: &Job, dir: &Path) -> Result<(), BuildError> {
    let (mut runner, program) = (job.compiler(dir)?, dir.join("program"));
    runner.env.push((HOST_MODE_VARIABLE.into(), "exit".into()));
    runner.env.extend(ENVIRONMENT.map(|(name, value)| (name.into(), value.into())));
    match runner.run(&[program.into()]) {
        Err(BuildError::Compile { message: output } | BuildError::Tool { cause: output, .. }) => {
            Err(BuildError::NoSanitizers { reason: output.lines().take(2).collect::<Vec<_>>().join(" ") })
        }
        other => other.map(drop),
    }
}
