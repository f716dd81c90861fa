//! The limits on a description, as docs/limits.md states them.

pub const MAX_DESCRIPTION_BYTES: usize = 64 * 1024;
/// Blocks inside blocks. Each `else if` counts as one.
pub const MAX_BLOCK_DEPTH: usize = 32;
/// Brackets, calls and signs inside one another.
pub const MAX_EXPRESSION_DEPTH: usize = 32;
/// Names, numbers, calls and brackets in one expression.
pub const MAX_EXPRESSION_SIZE: usize = 200;
/// Names, arrays and blocks together.
pub const MAX_SLOTS: usize = 1000;
pub const MAX_DECIMALS: u32 = 18;
pub const MAX_PATTERN_BYTES: usize = 4096;
pub const MAX_PATTERN_DEPTH: u32 = 50;
pub const MAX_PATTERN_MATCH: usize = 10_000_000;
/// Rounds and elements of one input that have no text, and so are not bounded by its size.
pub const MAX_EMPTY_ITEMS: usize = 10_000_000;
