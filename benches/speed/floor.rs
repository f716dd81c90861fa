//! The rate of a bare driver that does nothing but run the same programs from their snapshots.

#[allow(dead_code, reason = "refute uses the rest")]
#[path = "../../src/exec/hosts/native/mod.rs"]
mod native;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::process::{Result, run};
use crate::subject::Refute;
use crate::workload::{Language, Workload};

/// One batch.
const INPUTS: usize = 512;
/// A search uses up the smallest inputs first, so the batch is spread over as long a search as is measured.
const SPREAD: usize = 400;

/// Builds the driver, and gives the command that runs it for `seconds`.
pub fn driver(refute: &Refute, workload: &Workload, seconds: f64) -> Result<Command> {
    let build = |compiler, words: &str| run(&mut workload.command(compiler, words), 0);
    workload.write("host.c", native::NATIVE_HOST_SOURCE)?;
    workload.write("floor.c", &[native::NATIVE_HOST_SOURCE, include_str!("programs/floor.c")].concat())?;
    build("gcc", &format!("{} host.c -o host.o", native::NATIVE_HOST_FLAGS.join(" ")))?;
    build("gcc", "-O2 floor.c -o floor")?;
    let flags = match workload.language {
        Language::Rust => "-Copt-level=3 --edition 2021 -Ctarget-feature=+crt-static -Clink-arg=host.o",
        _ => "-O2 -std=gnu++20 -static -pthread host.o",
    };
    build(workload.language.compiler(), &format!("{} {flags} -o hosted", workload.sources()[0]))?;

    let mut driver = workload.command(workload.folder.join("floor"), &format!("{seconds} hosted hosted"));
    driver.args(inputs_of_a_search(refute, workload)?);
    Ok(driver)
}

pub fn rate(driver: &mut Command) -> Result<f64> {
    let finished = run(driver, 0)?;
    Ok(finished.text().parse::<f64>()? / finished.seconds)
}

/// They are recorded by a solution, which may write them down only outside the sandbox.
fn inputs_of_a_search(refute: &Refute, workload: &Workload) -> Result<Vec<PathBuf>> {
    let folder = workload.folder.join("inputs");
    fs::create_dir(&folder)?;
    let settings = format!("#define FOLDER {folder:?}\n#define ONE_IN {SPREAD}\n");
    workload.write("recorder.c", &(settings + include_str!("programs/recorder.c")))?;
    let words = format!("stress recorder.c --no-sandbox --cases {}", SPREAD * INPUTS);
    run(&mut refute.command(workload, &words), 0)?;
    Ok(fs::read_dir(folder)?.flatten().map(|file| file.path()).take(INPUTS).collect())
}
