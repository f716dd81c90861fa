//! Precompiles `bits/stdc++.h`, which is most of the time that a contest solution takes to compile.
//!
//! Precompiling takes three times as long as compiling, so it goes on beside the first build and its
//! run, and no build waits for it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::cache::Key;
use super::error::BuildError;
use super::job::Job;
use super::native::flavour_flags;

const HEADER: &str = "bits/stdc++.h";

/// Lines that people put first for other compilers, and that mean nothing to gcc and its library.
const IGNORED_DIRECTIVES: &[&str] = &[
    "#pragmacomment(",
    "#pragmawarning(",
    "#pragmaregion",
    "#define_CRT_SECURE_NO_",
    "#define_USE_MATH_DEFINES",
    "#defineNOMINMAX",
];

/// The threads that are precompiling, by the key of their header. Dropping waits for them.
#[derive(Default)]
pub struct Headers(Mutex<HashMap<String, JoinHandle<()>>>);

impl Headers {
    /// The folder to search for the header, if the program can use it and it is ready.
    pub fn precompiled(&self, job: &Job) -> Result<Option<PathBuf>, BuildError> {
        let is_gcc = job.tools.compiler.as_ref().is_some_and(|compiler| !compiler.version.contains("clang"));
        let has_own = job.sources.files.keys().any(|path| path.ends_with(HEADER));
        let is_wanted = job.language.precompile && is_gcc && job.sources.units.len() == 1 && !has_own;
        if !is_wanted || !includes_header_first(&String::from_utf8_lossy(job.sources.main_text())) {
            return Ok(None);
        }
        let key = job.recipe_key("header").with_debug(flavour_flags(job.flavour).collect::<Vec<_>>());
        if let Some(entry) = job.context.cache.get::<bool>(&key) {
            return Ok(entry.info.then_some(entry.dir));
        }
        let mut threads = self.threads();
        if !threads.contains_key(&key.hex()) && !job.context.cache.is_being_made(&key) {
            threads.extend(start(job, key.clone())?.map(|thread| (key.hex(), thread)));
        }
        Ok(None)
    }

    pub fn is_busy(&self) -> bool {
        self.threads().values().any(|thread| !thread.is_finished())
    }

    fn threads(&self) -> MutexGuard<'_, HashMap<String, JoinHandle<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Headers {
    fn drop(&mut self) {
        for (_, thread) in self.threads().drain() {
            let _ = thread.join();
        }
    }
}

/// The entry records whether it worked, so that a compiler that cannot do it is not asked again.
fn start(job: &Job, key: Key) -> Result<Option<JoinHandle<()>>, BuildError> {
    let cache = job.context.cache.clone();
    // The thread learns its folder only later, and then replaces this one.
    let (mut compiler, values) = (job.compiler(Path::new(""))?, job.values(Path::new("")));
    let inputs = ["-x", "c++-header", HEADER];
    let values = values
        .with_list("source", inputs)
        .with_list("sources", inputs)
        .with("binary", format!("{HEADER}.gch"));
    let mut command = values.expand(&job.language.compile);
    command.extend(flavour_flags(job.flavour).chain(["-c".into(), "-w".into()]));
    let precompile = move || {
        let _ = cache.get_or_make(&key, |dir| {
            // gcc reads this file in place of the precompiled one when the header is included a second time.
            fs::create_dir(dir.join("bits"))
                .and_then(|()| fs::write(dir.join(HEADER), format!("#include_next <{HEADER}>\n")))
                .map_err(|cause| cache.error(&cause))?;
            (compiler.cwd, compiler.writable[0]) = (dir.to_owned(), dir.to_owned());
            match compiler.run(&command) {
                Err(BuildError::Compile { .. }) => Ok(false),
                other => other.map(|()| true),
            }
        });
    };
    Ok(std::thread::Builder::new().name("precompile".into()).spawn(precompile).ok())
}

/// Whether nothing that could change the header's meaning comes before it: no macro, pragma or code.
fn includes_header_first(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/").map_or("", |(_, rest)| rest);
            continue;
        }
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let line: String = line.split_whitespace().collect();
        if [format!("#include<{HEADER}>"), format!("#include\"{HEADER}\"")]
            .iter()
            .any(|form| line.starts_with(form))
        {
            return true;
        }
        let is_idle_directive =
            IGNORED_DIRECTIVES.iter().any(|start| line.starts_with(start)) && !line.contains("/*");
        if !(line.starts_with("//") || is_idle_directive) || line.ends_with('\\') {
            return false;
        }
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_may_come_before_the_header() {
        for start in ["", "// a\r\n\r\n/* #define int long\n*/ ", "#pragma comment(linker, \"/STACK:1\")\n"] {
            assert!(includes_header_first(&format!("{start}# include <bits/stdc++.h>\r\n")), "{start}");
        }
    }

    #[test]
    fn macros_pragmas_and_code_may_not() {
        for start in
            ["#define NDEBUG\n", "#pragma GCC optimize(\"Ofast\")\n", "#if 0\n", "int y;\n", "// \\\n", "/* "]
        {
            assert!(!includes_header_first(&format!("{start}#include <bits/stdc++.h>\n")), "{start}");
        }
    }
}
