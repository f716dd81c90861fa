//! Runs a workflow that judges solutions, and sends its events to every report that was asked for.

use super::context::Context;
use super::flags::Format;
use super::status::Status;
use crate::report;
use crate::workflow::{Event, Events, Options, Report, Session, SetupError};

impl Context<'_> {
    pub fn judge(
        &self,
        command: &'static str,
        options: Options,
        workflow: impl FnOnce(&Session) -> Result<Report, SetupError>,
    ) -> Result<Status, SetupError> {
        let terminal = self.terminal(Some(command));
        let report = workflow(&self.session(options, &terminal))?;
        terminal.emit(Event::Finished(&report));
        if self.flags.format == Format::Json {
            report::print_json(&report).map_err(SetupError::printing)?;
        }
        Ok(Status::of(&report))
    }
}
