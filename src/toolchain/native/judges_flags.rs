//! The flags that make this machine's compiler take and run what a judge's would.

use crate::toolchain::job::Job;
use crate::toolchain::settings::Family;

/// The most that macOS gives a main thread, whose size only the linker can set.
const LARGE_STACK: &str = "-Wl,-stack_size,0x20000000";
/// From this version on, GCC refuses old C such as a bare `return` in an `int` function.
const STRICT_GCC: u32 = 14;

pub fn judges_flags(job: &Job) -> Vec<&'static str> {
    let is_plain_c =
        job.language.family == Family::C && job.language.compile.windows(2).any(|pair| pair == ["-x", "c"]);
    let permissive = (is_plain_c && job.gcc_version() >= Some(STRICT_GCC)).then_some("-fpermissive");
    permissive.into_iter().chain(cfg!(target_vendor = "apple").then_some(LARGE_STACK)).collect()
}
