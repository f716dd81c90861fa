//! Makes test sets, grades them, and searches for slow inputs.
