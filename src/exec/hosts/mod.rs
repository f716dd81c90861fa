//! The source of the warm hosts, which is embedded here and built on first use.

mod native;

pub use native::{NATIVE_HOST_FLAGS, NATIVE_HOST_SOURCE};

/// The host of Python 3 programs. It is started as `python host.py LIBRARY PROGRAM`,
/// where `LIBRARY` is empty if there is none for snapshots.
pub const PYTHON_HOST_SOURCE: &str = include_str!("python/host.py");

/// The host of Java and Kotlin programs, as file names and texts.
/// It is started as `java refute.Host FOLDER MAIN_CLASS`, on classes that were redirected to it.
pub const JAVA_HOST_SOURCES: &[(&str, &str)] = &[
    ("Defaults.java", include_str!("java/Defaults.java")),
    ("Guest.java", include_str!("java/Guest.java")),
    ("GuestRuntime.java", include_str!("java/GuestRuntime.java")),
    ("Host.java", include_str!("java/Host.java")),
    ("Image.java", include_str!("java/Image.java")),
    ("Meter.java", include_str!("java/Meter.java")),
    ("Program.java", include_str!("java/Program.java")),
    ("Run.java", include_str!("java/Run.java")),
    ("Streams.java", include_str!("java/Streams.java")),
];

/// The snapshot host as a library for an interpreter to load. It builds only for x86-64 with glibc.
///
/// Compile it with [`SNAPSHOT_LIBRARY_FLAGS`], and give its path to the Python host.
pub const SNAPSHOT_LIBRARY_SOURCE: &str = concat!(
    "#define IN_INTERPRETER 1\n",
    include_str!("native/channel.c"),
    include_str!("native/snapshot_state.c"),
    include_str!("native/snapshot_memory.c"),
    include_str!("native/snapshot_interpreter.c"),
    include_str!("native/snapshot_streams.c"),
    include_str!("native/snapshot_calls.c"),
    include_str!("native/snapshot_shortcuts.c"),
    include_str!("native/snapshot.c"),
    include_str!("native/entry_interpreter.c"),
);

pub const SNAPSHOT_LIBRARY_FLAGS: &[&str] =
    &["-std=gnu11", "-O1", "-shared", "-fPIC", "-ffreestanding", "-fno-stack-protector", "-Wl,-z,now"];
