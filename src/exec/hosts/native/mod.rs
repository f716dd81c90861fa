//! The host that is linked into C, C++ and Rust programs, and loaded into CPython.

/// One C file, made of parts that each rely on those before it.
macro_rules! host_source {
    ($start:literal, $entry:literal) => {
        concat!(
            $start,
            include_str!("linux_calls.c"),
            include_str!("channel.c"),
            include_str!("fork_server.c"),
            "#if SNAPSHOTS\n",
            include_str!("state.c"),
            include_str!("memory_map.c"),
            include_str!("snapshot_saved_pages.c"),
            include_str!("snapshot_memory.c"),
            include_str!("snapshot_streams.c"),
            include_str!("snapshot_calls.c"),
            include_str!("snapshot_shortcuts.c"),
            include_str!("snapshot.c"),
            include_str!("set_up.c"),
            "#endif\n",
            include_str!($entry),
        )
    };
}

/// Compile it with [`NATIVE_HOST_FLAGS`] and add the object to the program's link. That one executable
/// serves cold, fork and snapshot runs.
pub const NATIVE_HOST_SOURCE: &str = host_source!("", "entry_executable.c");

/// The same for the portable back end. It only forks.
pub const POSIX_HOST_SOURCE: &str = concat!(
    include_str!("posix_calls.c"),
    include_str!("channel.c"),
    include_str!("fork_server.c"),
    include_str!("entry_posix.c"),
);

/// The host runs where libc's state is not its own, so the compiler must add no calls to it.
pub const NATIVE_HOST_FLAGS: &[&str] =
    &["-x", "c", "-std=gnu11", "-O1", "-fPIE", "-ffreestanding", "-fno-stack-protector", "-c"];

/// The host as a library for CPython. It builds only for x86-64 with glibc.
///
/// Compile it with [`SNAPSHOT_LIBRARY_FLAGS`], and give its path to the Python host.
pub const SNAPSHOT_LIBRARY_SOURCE: &str = host_source!("#define IN_INTERPRETER 1\n", "entry_interpreter.c");

pub const SNAPSHOT_LIBRARY_FLAGS: &[&str] =
    &["-std=gnu11", "-O1", "-shared", "-fPIC", "-ffreestanding", "-fno-stack-protector", "-Wl,-z,now"];
