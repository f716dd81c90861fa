//! A new process for every run, as on a judge.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd};

use super::engine::{Engine, EngineError, Pipes};
use super::run_slot::RunSlot;
use super::streams::KeptPart;
use super::supervisor::ExitReport;
use super::watchdog::Watchdog;
use super::{ExecError, Limits, Mode, Request};

pub struct Cold(pub RunSlot);

impl Engine for Cold {
    fn mode(&self) -> Mode {
        Mode::Cold
    }

    fn parts(&mut self) -> (&mut RunSlot, Option<BorrowedFd<'_>>) {
        (&mut self.0, None)
    }

    fn begin(
        &mut self,
        request: &Request,
        limits: &Limits,
        pipes: Option<Pipes>,
    ) -> Result<Watchdog, EngineError> {
        let slot = &mut self.0;
        slot.renew_streams(KeptPart::End)?;
        slot.set_input(request)?;
        let argv = slot.program.argv.iter().cloned().chain(request.args.iter().map(OsString::from));
        let launch = slot.launch(argv.collect(), limits);
        let mut descriptors = slot.streams.standard();
        if let Some([input, output]) = &pipes {
            descriptors[..2].copy_from_slice(&[input.as_fd(), output.as_fd()]);
        }
        slot.supervisor.start(launch, &descriptors)?;
        Ok(slot.watchdog(limits))
    }

    fn finish(&mut self) -> Result<ExitReport, EngineError> {
        Ok(self.0.supervisor.wait()?)
    }

    fn abort(&mut self) -> Result<ExitReport, ExecError> {
        self.0.supervisor.stop()
    }
}
