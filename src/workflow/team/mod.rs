//! What teams do with results: merging shards, baselines and clusters.

mod baseline;
mod identity;

pub use baseline::Baselines;
pub(super) use identity::{shard_fingerprint, source_fingerprint};
