//! What teams do with results: merging shards, baselines and clusters.
