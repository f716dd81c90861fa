//! Generates and mutates inputs, and chooses which to try next.
