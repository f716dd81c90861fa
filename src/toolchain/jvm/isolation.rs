//! Decides whether JVM classes can share a warm JVM with their own earlier runs, and adapts them to it.

use super::class_file::ClassFile;

/// Each of these is replaced by the member of the same name in the host's `refute.Guest`.
const REDIRECTED_MEMBERS: &[&str] = &[
    "java/lang/System.exit",
    "java/io/FileDescriptor.in",
    "java/io/FileDescriptor.out",
    "java/io/FileDescriptor.err",
];

/// What the host's `refute.GuestRuntime`, which stands in for `Runtime`, can do.
const RUNTIME_METHODS: &[&str] = &[
    "getRuntime",
    "exit",
    "halt",
    "addShutdownHook",
    "removeShutdownHook",
    "availableProcessors",
    "freeMemory",
    "totalMemory",
    "maxMemory",
    "gc",
];

/// Starts of the names of members that reach past the redirections, or change what the host cannot put back.
const UNSUPPORTED_MEMBERS: &[&str] = &[
    "java/lang/reflect/Field.",
    "java/lang/reflect/Method.",
    "java/lang/reflect/AccessibleObject.",
    "java/lang/invoke/MethodHandles$Lookup.",
    "java/lang/Class.forName",
    "java/lang/Class.getResource",
    "java/lang/ClassLoader.",
    "java/lang/IO.",
    "java/lang/Process",
    "java/lang/System.inheritedChannel",
    "java/lang/System.load",
    "java/lang/System.getLogger",
    "java/lang/System.setSecurityManager",
    "java/lang/Thread.getAllStackTraces",
    "java/lang/Thread.ofVirtual",
    "java/lang/Thread.startVirtualThread",
    "java/lang/ThreadGroup.",
    "java/lang/foreign/",
    "java/lang/management/",
    "java/io/File.deleteOnExit",
    "java/net/",
    "java/security/Security.",
    "java/util/concurrent/Executors.newVirtual",
    "java/util/logging/",
    "javax/script/",
    "jdk/",
    "sun/",
    "com/sun/",
];

/// The name under which the host looks for the main class's static initialiser.
const REPEATABLE_INITIALISER: &str = "refute$initialise";

/// Why the program must run cold, if it must.
pub fn reason_to_run_cold(classes: &[ClassFile], main: &ClassFile) -> Option<String> {
    if !main.has_static_main {
        return Some("its `main` is not the usual static one".to_owned());
    }
    let is_unsupported = |member: &String| match member.strip_prefix("java/lang/Runtime.") {
        Some(method) => !RUNTIME_METHODS.contains(&method),
        None => UNSUPPORTED_MEMBERS.iter().any(|start| member.starts_with(start)),
    };
    let member = classes.iter().flat_map(ClassFile::members).find(is_unsupported)?;
    Some(format!("it uses {}, which a shared JVM cannot isolate", member.replace('/', ".")))
}

/// Each class as the host loads it.
///
/// The host keeps classes that have no static initialiser from run to run. The main class's always
/// runs first, so the host can call that one itself; any other runs at a time that only the JVM knows.
pub fn adapted<'a>(classes: &'a [ClassFile], main: &ClassFile) -> impl Iterator<Item = (&'a str, Vec<u8>)> {
    let can_be_kept =
        main.is_plain && classes.iter().all(|class| class.name == main.name || !class.has_initialiser);
    classes.iter().map(move |class| {
        let repeatable = (can_be_kept && class.has_initialiser)
            .then(|| class.with_initialiser_named(REPEATABLE_INITIALISER));
        (class.name.as_str(), redirected(repeatable.as_ref().unwrap_or(class)))
    })
}

/// The class with its ways to end the process, and to reach the standard streams, led through the host.
fn redirected(class: &ClassFile) -> Vec<u8> {
    class.rewritten((REDIRECTED_MEMBERS, "refute/Guest"), ("java/lang/Runtime", "refute/GuestRuntime"))
}
