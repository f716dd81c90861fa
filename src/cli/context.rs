//! What a command starts from: the flags, the harness and the toolchains.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use serde::Serialize;

use super::flags::{Flags, Format};
use crate::exec::{self, Sandbox};
use crate::judge::WorkerPool;
use crate::problem::{Config, HARNESS_FILE, Harness};
use crate::report::{self, OutdatedTest, Terminal, Verbosity};
use crate::spec::Source;
use crate::toolchain::{self, ToolchainError, Toolchains};
use crate::workflow::{Budget, Event, Events, Options, SCHEMA, Session, SetupError};

pub struct Context<'a> {
    pub flags: &'a Flags,
    pub working_dir: PathBuf,
    pub harness: Option<Harness>,
    pub config: Config,
    pub toolchains: Toolchains,
    pub sandbox: Sandbox,
    /// Under `--watch`, whether a file has been saved since the run began.
    pub is_outdated: OutdatedTest,
}

impl<'a> Context<'a> {
    pub fn new(flags: &'a Flags) -> Result<Self, SetupError> {
        let working_dir = std::env::current_dir()
            .map_err(|error| SetupError::System(format!("cannot find the working directory: {error}")))?;
        let harness = Harness::find(&working_dir)?;
        Self::with_harness(flags, working_dir, harness)
    }

    pub fn with_harness(
        flags: &'a Flags,
        working_dir: PathBuf,
        harness: Option<Harness>,
    ) -> Result<Self, SetupError> {
        let sandbox = if flags.no_sandbox { Sandbox::Off } else { Sandbox::On };
        let cache_dir = toolchain::cache_dir().map_err(|error| SetupError::Toolchain(error.to_string()))?;
        let config = if flags.no_config { Config::default() } else { Config::find()? };
        let harness = harness.map(|harness| harness.over(&config.defaults));
        let layers =
            Vec::from_iter([&config.languages].into_iter().chain(harness.as_ref().map(Harness::languages)));
        let is_personal =
            |name: &String| layers.iter().rposition(|layer| layer.contains_key(name)) == Some(0);
        let toolchains = Toolchains::new(&layers, &flags.command_line()?, cache_dir, sandbox).map_err(
            |error| match error {
                ToolchainError::Settings { language, problem } if is_personal(&language) => {
                    config.error_in_language(&language, &problem).into()
                }
                other => SetupError::Configuration(other.to_string()),
            },
        )?;
        if let Some(harness) = &harness {
            exec::hide_from_programs(harness.root());
        }
        Ok(Self {
            flags,
            working_dir,
            harness,
            config,
            toolchains,
            sandbox,
            is_outdated: std::sync::Arc::new(|| false),
        })
    }

    pub fn required_harness(&self) -> Result<&Harness, SetupError> {
        self.harness.as_ref().ok_or_else(|| {
            SetupError::Usage(format!(
                "there is no {HARNESS_FILE} here or in a folder above\n\
                 start one with `refute init ID`, or do without: refute stress mine.cpp --ref brute.py --input 'n: 1..100'"
            ))
        })
    }

    /// The options that the flags give. Without `--seed`, the seed is `default_seed` or else drawn.
    pub fn options(&self, default_seed: Option<u64>) -> Options {
        let flags = self.flags;
        // Below 2^53, so that a reader of JSON that has only doubles keeps it whole.
        let drawn = || RandomState::new().hash_one(std::process::id()) % 1_000_000_000;
        Options {
            seed: flags.seed.or(default_seed).unwrap_or_else(drawn),
            budget: Budget { cases: flags.cases, time: flags.time },
            shrink_time: (!flags.no_shrink).then_some(flags.shrink_time),
            condition: flags.condition.as_ref().map(|text| Source::new("--where", text)),
            subtask: flags.subtask.clone(),
            shard: flags.shard,
            exhaustive: flags.exhaustive,
            look_for: flags.look_for.clone(),
            sanitize: flags.sanitize,
            no_checked_build: flags.no_checked_build,
            no_skip: flags.no_skip,
            fresh: flags.fresh || flags.save_baseline.is_some(),
            repeat_flags: flags.given.to_repeat(),
            ..Options::default()
        }
    }

    /// It prints the results of `command`, unless stdout is for JSON. With `None` it shows only progress and warnings.
    pub fn terminal(&self, command: Option<&'static str>) -> Terminal {
        let verbosity = match (self.flags.quiet, self.flags.verbose) {
            (_, true) => Verbosity::Verbose,
            (true, _) => Verbosity::Quiet,
            _ => Verbosity::Normal,
        };
        let command = command.filter(|_| self.flags.format == Format::Text);
        let terminal = Terminal::new(command, verbosity, self.is_outdated.clone());
        if self.flags.exhaustive { terminal.promising_every_input() } else { terminal }
    }

    pub fn session<'s>(&'s self, options: Options, events: &'s dyn Events) -> Session<'s> {
        let features = if self.sandbox == Sandbox::On { exec::backend().features() } else { Vec::new() };
        if self.sandbox == Sandbox::On && features.is_empty() {
            events.emit(Event::Warning("the portable back end has no sandbox, so run only programs that you trust; see `refute doctor`"));
        }
        let missing: Vec<_> =
            features.iter().filter(|feature| !feature.available).map(|feature| feature.name).collect();
        if !missing.is_empty() {
            let missing = missing.join(", ");
            events.emit(Event::Warning(&format!(
                "the sandbox is weaker, since this kernel lacks {missing}; see `refute doctor`"
            )));
        }
        let workers =
            WorkerPool { jobs: self.flags.jobs(), sandbox: self.sandbox, best_mode: self.flags.best_mode() };
        Session::new(options, workers, &self.toolchains, events)
    }

    /// Prints `body`'s fields in a JSON object with `schema` and `ok`, or else calls `as_text`.
    pub fn print<T: Serialize>(
        &self,
        ok: bool,
        body: &T,
        as_text: impl FnOnce() -> std::io::Result<()>,
    ) -> Result<(), SetupError> {
        #[derive(Serialize)]
        struct Envelope<'a, T> {
            schema: u32,
            ok: bool,
            #[serde(flatten)]
            body: &'a T,
        }
        match self.flags.format {
            Format::Json => report::print_json(&Envelope { schema: SCHEMA, ok, body }),
            Format::Text => as_text(),
        }
        .map_err(SetupError::printing)
    }
}
