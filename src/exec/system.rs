//! The back end that this machine gets.

use std::sync::LazyLock;

use super::backend::Backend;
use super::portable::Portable;

pub const BACKEND_VARIABLE: &str = "REFUTE_BACKEND";

pub fn backend() -> &'static dyn Backend {
    static CHOSEN: LazyLock<&'static dyn Backend> = LazyLock::new(|| {
        #[cfg(target_os = "linux")]
        if !std::env::var_os(BACKEND_VARIABLE).is_some_and(|name| name.eq_ignore_ascii_case(Portable.name()))
            && super::linux::Linux.is_available()
        {
            return &super::linux::Linux;
        }
        &Portable
    });
    *CHOSEN
}

/// As `uname -sr` gives it.
pub fn kernel_name() -> String {
    let system = rustix::system::uname();
    format!("{} {}", system.sysname().to_string_lossy(), system.release().to_string_lossy())
}
