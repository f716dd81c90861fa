//! The command `doctor`.

use clap::Args;

use super::context::Context;
use super::flags::Flags;
use super::status::Status;
use crate::exec;
use crate::report::doctor::{DoctorReport, print_doctor_report};
use crate::workflow::SetupError;

/// Show the toolchains that were found, the sandbox features that this kernel gives, and the cache
#[derive(Args)]
#[command(after_help = "Examples:
  refute doctor
  refute doctor --format json

A language that is not installed is no fault. The status is 2 only if no program can be built or run here.")]
pub struct DoctorArguments {}

pub fn doctor(flags: &Flags, _: &DoctorArguments) -> Result<Status, SetupError> {
    let context = Context::new(flags)?;
    let cache = context.toolchains.cache_status();
    let fault = exec::try_running(context.sandbox).err().map(|error| error.to_string());
    let error = fault.or(cache.error.clone()).map(|message| SetupError::System(message).report());
    let languages = context.toolchains.language_statuses();
    if exec::interrupted() {
        return Err(SetupError::Interrupted);
    }
    let report = DoctorReport {
        version: env!("CARGO_PKG_VERSION"),
        kernel: exec::kernel_name(),
        jobs: flags.jobs(),
        languages,
        backend: exec::backend().name(),
        cannot_enforce: exec::backend().shortfalls(),
        sandbox: exec::backend().features(),
        cache,
        error,
    };
    let ok = report.error.is_none();
    context.print(ok, &report, || {
        print_doctor_report(&report);
        Ok(())
    })?;
    Ok(if ok { Status::AsExpected } else { Status::Unanswered })
}
