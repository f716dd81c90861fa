//! The source of the warm hosts, which is embedded here and built on first use.

mod native;

pub use native::{
    NATIVE_HOST_FLAGS, NATIVE_HOST_SOURCE, POSIX_HOST_SOURCE, SNAPSHOT_LIBRARY_FLAGS, SNAPSHOT_LIBRARY_SOURCE,
};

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
