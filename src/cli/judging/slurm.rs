//! `--slurm`: hands a command to a cluster in place of running it here.

use std::ffi::OsString;

use crate::cli::context::Context;
use crate::cli::status::Status;
use crate::problem::Problem;
use crate::workflow::team::{self, Baselines, JobArray};
use crate::workflow::{Options, SetupError};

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
        let words = [
            vec![command.to_owned()],
            flags.for_task(options.seed, &self.working_dir),
            vec!["--".to_owned()],
        ];
        let array = JobArray {
            command,
            seed: options.seed,
            tasks,
            sbatch_options: flags.sbatch_options()?,
            jobs: flags.jobs,
            no_skip: flags.no_skip,
            arguments: words.into_iter().flatten().map(OsString::from).chain(operands).collect(),
        };
        let terminal = self.terminal(Some(command));
        let mut report = team::run_on_slurm(&array, &terminal)?;
        if options.save {
            let cases_dir = |id: &str| problems.iter().find(|problem| problem.id == id)?.cases_dir.clone();
            team::save_counterexamples(&mut report, cases_dir);
        }
        team::replay(&report, &terminal);
        if let Err(error) = baselines.finish(&report, &[], &terminal) {
            report.fail(&error);
        }
        self.conclude(report, &terminal)
    }
}
