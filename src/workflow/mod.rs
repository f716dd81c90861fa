//! What to run next, for each command.
