//! `--slurm`: hands a command to a cluster in place of running it here.

use std::ffi::OsString;

use crate::cli::context::Context;
use crate::cli::status::Status;
use crate::problem::{Harness, Problem};
use crate::workflow::slurm::{JobArray, run_on_slurm};
use crate::workflow::{Baselines, Options, SetupError, save_counterexamples, shards};

impl Context<'_> {
    /// `operands` are the command's ids or files, and `problems` what they came to.
    pub(super) fn judge_on_slurm(
        &self,
        command: &'static str,
        tasks: u64,
        options: &Options,
        operands: impl IntoIterator<Item = OsString>,
        problems: &[&Problem],
    ) -> Result<Status, SetupError> {
        let flags = self.flags;
        let baselines = Baselines::new(command, flags.baseline.as_deref(), None)?;
        let words =
            [vec![command.into()], flags.given.for_task(options.seed, &self.working_dir), vec!["--".into()]];
        let array = JobArray {
            command,
            seed: options.seed,
            tasks,
            sbatch_options: flags.sbatch_options()?,
            jobs: flags.jobs,
            no_skip: flags.no_skip,
            arguments: words.into_iter().flatten().chain(operands).collect(),
        };
        let terminal = self.terminal(Some(command));
        let mut report = run_on_slurm(&array, &terminal)?;
        if options.save {
            save_counterexamples(&self.session(options.clone(), &terminal), &mut report, problems);
        }
        shards::replay(&report, &terminal);
        let ids = self.harness.as_ref().map(Harness::ids).unwrap_or_default();
        if let Err(error) = baselines.finish(&mut report, &ids, &terminal) {
            report.fail(error.report());
        }
        self.conclude(report, &terminal)
    }
}
