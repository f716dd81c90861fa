//! Languages as data, and the build cache.
