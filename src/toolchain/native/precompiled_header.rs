//! Decides whether to precompile `bits/stdc++.h`, which is most of the time that a contest solution takes to compile.

use std::path::{Path, PathBuf};

use crate::toolchain::background::{DEPFILE, HeaderTask};
use crate::toolchain::compiler::Compiler;
use crate::toolchain::error::BuildError;
use crate::toolchain::job::Job;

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

/// The folder to search for the header, if the program can use it and it is ready. No build waits for it.
pub fn precompiled(job: &Job, flags: &[&str]) -> Result<Option<PathBuf>, BuildError> {
    let is_gcc = job.gcc_version().is_some();
    let has_own = job.sources.files.keys().any(|path| path.ends_with(HEADER));
    let is_wanted = job.language.precompile && is_gcc && job.sources.units.len() == 1 && !has_own;
    if !is_wanted || !includes_header_first(&String::from_utf8_lossy(job.sources.main_text())) {
        return Ok(None);
    }
    let (cache, recipe) = (&job.context.cache, job.recipe_key("header").with_debug(flags).hex());
    if let Some(entry) = cache.get::<bool>(&HeaderTask::key(&recipe)) {
        return Ok(entry.info.then_some(entry.dir));
    }
    let inputs = ["-x", "c++-header", HEADER];
    let values = job.values(Path::new("")).with_list("source", inputs).with_list("sources", inputs);
    let mut command = values.with("binary", format!("{HEADER}.gch")).expand(&job.language.compile);
    command.extend([flags, &["-c", "-w", "-MD", "-MF", DEPFILE]].concat().into_iter().map(Into::into));
    let Compiler { env, readable, sandbox, .. } = job.compiler(Path::new(""))?;
    let (cache_root, header) = (cache.root().to_owned(), HEADER.to_owned());
    job.context.background.add(HeaderTask { cache_root, recipe, header, command, env, readable, sandbox });
    Ok(None)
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
