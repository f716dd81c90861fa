//! The host that is linked into C, C++ and Rust programs.

/// One C file, made of parts that each rely on those before it.
///
/// Compile it with [`NATIVE_HOST_FLAGS`] and add the object to the program's link, with `-static`
/// (`-C target-feature=+crt-static` for rustc) where the static libraries exist. That one executable
/// serves cold, fork and snapshot runs; a dynamic one serves the first two.
pub const NATIVE_HOST_SOURCE: &str = concat!(
    include_str!("channel.c"),
    include_str!("fork_server.c"),
    "#if SNAPSHOTS\n",
    include_str!("snapshot_state.c"),
    include_str!("snapshot_memory.c"),
    include_str!("snapshot_executable.c"),
    include_str!("snapshot_streams.c"),
    include_str!("snapshot_calls.c"),
    include_str!("snapshot_shortcuts.c"),
    include_str!("snapshot.c"),
    "#endif\n",
    include_str!("entry.c"),
);

/// The host runs where libc's state is not its own, so the compiler must add no calls to it.
pub const NATIVE_HOST_FLAGS: &[&str] =
    &["-x", "c", "-std=gnu11", "-O2", "-fPIE", "-ffreestanding", "-fno-stack-protector", "-c"];
