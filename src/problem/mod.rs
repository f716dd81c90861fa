//! The harness on disk: its settings, solutions and cases.
