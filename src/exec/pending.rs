//! The interface whose implementation is on its way.
use super::*;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
};
#[derive(Debug, Clone, Copy)]
pub struct Worker {
    pub index: usize,
    pub of: usize,
}
impl Worker {
    pub const ALONE: Self = Self { index: 0, of: 1 };
    pub fn pin(self) {}
}
pub struct Runner;
fn missing<T>() -> Result<T, ExecError> {
    Err(ExecError::System { action: "run".into(), source: std::io::ErrorKind::Unsupported.into() })
}
impl Runner {
    pub fn new(_: Arc<Program>, _: Sandbox, _: Worker, _: Mode) -> Self {
        Self
    }
    pub fn run(&mut self, _: &Request, _: &Limits) -> Result<Run, ExecError> {
        missing()
    }
    pub fn run_cold(&mut self, _: &Request, _: &Limits) -> Result<Run, ExecError> {
        missing()
    }
    pub fn run_batch(&mut self, _: &[&[u8]], _: &Limits, _: &mut Vec<Run>) -> Result<(), ExecError> {
        missing()
    }
    pub fn mode(&self) -> Mode {
        Mode::Cold
    }
    pub fn stepped_down(&self) -> Option<&str> {
        None
    }
    pub fn step_down(&mut self, _: &str) {}
}
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stall {
    BothReading,
    BothWriting,
}
#[derive(Debug, Clone)]
pub struct Interaction {
    pub solution: Run,
    pub interactor: Run,
    pub first_to_end: Side,
    pub dialogue: Vec<(Side, Vec<u8>)>,
    pub stall: Option<Stall>,
}
pub fn interact(
    _: (&mut Runner, &Limits),
    _: (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    missing()
}
pub fn catch_interrupts() {}
pub fn interrupted() -> bool {
    false
}
pub struct Feature {
    pub name: &'static str,
    pub available: bool,
    pub protects: &'static str,
}
pub fn sandbox_features() -> Vec<Feature> {
    Vec::new()
}
/// Keeps a folder from programs even where it lies inside a readable one.
pub fn hide_from_programs(_: &Path) {}
/// A compiler, or another command that refute itself relies on.
pub struct Tool<'a> {
    pub argv: &'a [OsString],
    /// Added to the clean environment, whose `HOME` and `TMPDIR` are a scratch folder.
    pub env: &'a [(OsString, OsString)],
    pub cwd: &'a Path,
    pub limits: Limits,
    pub sandbox: Sandbox,
    pub readable: &'a [PathBuf],
    pub writable: &'a [PathBuf],
}
/// Its `stderr` is the first 64 KB, where a compiler's first error is.
pub fn run_tool(_: &Tool) -> Result<Run, ExecError> {
    missing()
}
