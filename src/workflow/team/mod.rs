//! What teams do with results: merging shards, baselines and clusters.

mod baseline;
mod identity;
mod join;
mod merge;
mod slurm;

pub use baseline::Baselines;
pub(super) use identity::{shard_fingerprint, source_fingerprint};
pub use merge::{merge, replay, save_counterexamples};
pub use slurm::{JobArray, run_on_slurm};
