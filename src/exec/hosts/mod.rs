//! The source of the warm hosts, which is embedded here and built on first use.

/// The host of C, C++ and Rust programs, as one C file.
///
/// Compile it with [`NATIVE_HOST_FLAGS`] and add the object to the program's link, with `-static`
/// (`-C target-feature=+crt-static` for rustc) where the static libraries exist. That one executable
/// serves cold, fork and snapshot runs; a dynamic one serves the first two.
pub const NATIVE_HOST_SOURCE: &str = include_str!("native/fork_server.c");

/// The host runs where libc's state is not its own, so the compiler must add no calls to it.
pub const NATIVE_HOST_FLAGS: &[&str] =
    &["-x", "c", "-std=gnu11", "-O2", "-fPIE", "-ffreestanding", "-fno-stack-protector", "-c"];
