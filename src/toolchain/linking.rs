//! How native programs are linked on this machine.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub const HOST_OBJECT: &str = "host.o";

/// The best way to link that worked for a trial program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Linking {
    pub is_static: bool,
    pub linker: Option<String>,
    pub has_host: bool,
}

impl Linking {
    /// `dir` holds the host's object file.
    pub fn flags(&self, dir: &Path) -> Vec<OsString> {
        let host = self.has_host.then(|| ["-x".into(), "none".into(), dir.join(HOST_OBJECT).into()]);
        let linker = self.linker.iter().map(|name| format!("-fuse-ld={name}").into());
        host.into_iter().flatten().chain(linker).chain(self.is_static.then(|| "-static".into())).collect()
    }
}
