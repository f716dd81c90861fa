//! The results of `import`, `export`, `init` and `listen`.
