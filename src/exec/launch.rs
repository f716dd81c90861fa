//! How one process is to be started.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::Limits;
use super::policy::Policy;

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub cwd: OsString,
    pub limits: Limits,
    pub lifetime: Lifetime,
    pub random_addresses: bool,
    pub cores: Vec<usize>,
    pub policy: Option<Policy>,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    OneRun,
    Host,
}
