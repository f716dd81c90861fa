//! Runs to verdicts.
