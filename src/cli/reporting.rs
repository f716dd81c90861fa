//! Runs a workflow that judges solutions, and sends its events to every report that was asked for.

use std::path::Path;

use super::context::Context;
use super::flags::{Flags, Format};
use super::status::Status;
use crate::problem::{Harness, OutputKind, append, shown, write_output};
use crate::report::{self, Terminal};
use crate::workflow::{Baselines, Event, Events, Options, Report, SCHEMA, Session, SetupError};

impl Context<'_> {
    pub fn judge(
        &self,
        command: &'static str,
        options: Options,
        workflow: impl FnOnce(&Session, &Baselines) -> Result<Report, SetupError>,
    ) -> Result<Status, SetupError> {
        let flags = self.flags;
        let baselines = Baselines::new(command, flags.baseline.as_deref(), flags.save_baseline.as_deref())?;
        let terminal = self.terminal(Some(command));
        let mut report = workflow(&self.session(options, &terminal), &baselines)?;
        if (self.is_outdated)() {
            return Ok(Status::Interrupted);
        }
        let ids = self.harness.as_ref().map(Harness::ids).unwrap_or_default();
        if let Err(error) = baselines.finish(&mut report, &ids, &terminal) {
            report.fail(error.report());
        }
        self.conclude(report, &terminal)
    }

    /// Gives a finished run to every report.
    pub fn conclude(&self, mut report: Report, terminal: &Terminal) -> Result<Status, SetupError> {
        report.personal_settings = self.config.path.as_deref().map(shown);
        if let Err(error) = write_files(self.flags, &report) {
            report.fail(error.report());
        }
        terminal.emit(Event::Finished(&report));
        // The paths of a problem that only flags describe start at the working directory.
        let is_own = |harness: &&Harness| {
            report.problems.first().is_none_or(|first| harness.ids().contains(&first.id))
        };
        let root = self.harness.as_ref().filter(is_own).map(Harness::root);
        tell_github(self.flags, &report, root.unwrap_or(&self.working_dir));
        if self.flags.format == Format::Json {
            report::print_json(&report).map_err(SetupError::printing)?;
        }
        Ok(Status::of(&report))
    }
}

/// An error that comes before any result goes into the reports too, so that CI never shows an older run's.
pub fn reporting_errors(
    flags: &Flags,
    command: &str,
    run: impl FnOnce() -> Result<Status, SetupError>,
) -> Result<Status, SetupError> {
    run().inspect_err(|error| {
        let mut report = Report { schema: SCHEMA, command: command.to_owned(), ..Report::default() };
        report.fail(error.report());
        // The error in hand says more than one in writing it down would.
        let _ = write_files(flags, &report);
        tell_github(flags, &report, &std::env::current_dir().unwrap_or_default());
    })
}

fn write_files(flags: &Flags, report: &Report) -> Result<(), SetupError> {
    let write = |path: &Path, bytes: &[u8], kind| {
        write_output(path, bytes, kind).map_err(|error| SetupError::System(error.to_string()))
    };
    let junit = flags.junit.as_deref().map(|path| {
        let xml =
            report::junit(report).map_err(|error| SetupError::System(format!("{}: {error}", shown(path))))?;
        write(path, &xml, OutputKind::Junit)
    });
    let html =
        flags.html.as_deref().map(|path| write(path, report::html(report).as_bytes(), OutputKind::Page));
    let csv = flags.csv.as_deref().map(|path| {
        let table =
            report::csv(report).map_err(|error| SetupError::System(format!("{}: {error}", shown(path))))?;
        write(path, &table, OutputKind::Csv)
    });
    junit.into_iter().chain(html).chain(csv).collect()
}

fn tell_github(flags: &Flags, report: &Report, root: &Path) {
    if !report::is_github_actions() {
        return;
    }
    let annotations = report::annotations(report, root);
    match flags.format {
        Format::Text => drop(report::print_bytes(annotations.as_bytes())),
        Format::Json => report::print_bytes_aside(annotations.as_bytes()),
    }
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return };
    if let Err(error) = append(path.as_ref(), report::step_summary(report).as_bytes()) {
        report::print_hint(&format!("the step summary could not be written: {error}"));
    }
}
