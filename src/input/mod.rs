//! The value tree: generate, mutate, read, write and enumerate.
