//! The rate of a bare driver that does nothing but run the same programs from their snapshots.

#[path = "../../src/exec/hosts/native/mod.rs"]
mod native;

use std::fs;

use crate::process::{Result, run};
use crate::subject::Refute;
use crate::workload::{Language, Workload};

/// One batch.
const INPUTS: usize = 512;
/// The search starts with its smallest inputs, so the batch is spread over this many.
const SAMPLED: usize = 16 * INPUTS;

pub fn rate(refute: &Refute, workload: &Workload, seconds: f64) -> Result<f64> {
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

    run(&mut refute.command(workload, &format!("sample --cases {SAMPLED} --out inputs")), 0)?;
    let mut inputs: Vec<_> =
        fs::read_dir(workload.folder.join("inputs"))?.flatten().map(|file| file.path()).collect();
    inputs.sort();
    let mut driver = workload.command(workload.folder.join("floor"), &format!("{seconds} hosted hosted"));
    let finished = run(driver.args(inputs.iter().step_by(SAMPLED / INPUTS)), 0)?;
    Ok(finished.text().parse::<f64>()? / finished.seconds)
}
