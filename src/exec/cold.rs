//! A new process for every run, as on a judge.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd};

use super::engine::{Engine, Pipes, Trouble};
use super::keeper::Ending;
use super::station::Station;
use super::streams::Keep;
use super::watchdog::Watchdog;
use super::{ExecError, Limits, Mode, Request};

pub struct Cold(pub Station);

impl Engine for Cold {
    fn mode(&self) -> Mode {
        Mode::Cold
    }

    fn parts(&mut self) -> (&mut Station, Option<BorrowedFd<'_>>) {
        (&mut self.0, None)
    }

    fn begin(
        &mut self,
        request: &Request,
        limits: &Limits,
        pipes: Option<Pipes>,
    ) -> Result<Watchdog, Trouble> {
        let station = &mut self.0;
        station.renew_streams(Keep::End)?;
        station.set_input(request)?;
        let argv = station.program.argv.iter().cloned().chain(request.args.iter().map(OsString::from));
        let launch = station.launch(argv.collect(), limits);
        let mut descriptors = station.streams.standard();
        if let Some([input, output]) = &pipes {
            descriptors[..2].copy_from_slice(&[input.as_fd(), output.as_fd()]);
        }
        station.keeper.start(launch, &descriptors)?;
        Ok(station.watchdog(limits))
    }

    fn finish(&mut self) -> Result<Ending, Trouble> {
        Ok(self.0.keeper.wait()?)
    }

    fn abort(&mut self) -> Result<Ending, ExecError> {
        self.0.keeper.stop()
    }
}
