//! What teams do with results: merging shards, baselines and clusters.

mod baseline;

pub use baseline::Baselines;
