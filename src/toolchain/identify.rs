//! Tells what kind of program a path holds, and in which language.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::encoding;
use super::error::BuildError;
use super::language::Language;
use super::language_table::Languages;
use super::main_file::{is_named_main, main_first, refuse_several_programs};
use super::settings::Family;
use super::sources::{MOST_FILES, is_clutter};

/// Enough to see a `#!` line, or the includes of a `.C` file.
const HEAD_BYTES: u64 = 4096;

pub enum ProgramKind {
    /// `units` are the files in the language, the main one first; `extras` are the rest of a folder.
    Source {
        language: Arc<Language>,
        units: Vec<PathBuf>,
        extras: Vec<PathBuf>,
    },
    Executable,
    Script(Shebang),
    /// A folder with a `build` or a `run` script, as in ICPC packages.
    Scripted {
        files: Vec<PathBuf>,
    },
}

/// The command of a `#!` line, without `env`.
#[derive(Debug, PartialEq, Eq)]
pub struct Shebang {
    pub interpreter: String,
    pub arguments: Vec<String>,
}

impl Shebang {
    pub fn of(head: &[u8]) -> Option<Self> {
        let text = encoding::without_bom(head);
        let line = String::from_utf8_lossy(text.strip_prefix(b"#!")?.split(|byte| *byte == b'\n').next()?);
        let mut words = line.split_whitespace().map(str::to_owned);
        let mut interpreter = words.next().filter(|word| !word.starts_with('['))?;
        if Path::new(&interpreter).ends_with("env") {
            interpreter = words.find(|word| !word.starts_with('-') && !word.contains('='))?;
        }
        Some(Self { interpreter, arguments: words.collect() })
    }

    pub fn name(&self) -> &str {
        self.interpreter.rsplit('/').next().unwrap_or_default()
    }
}

/// ELF or 64-bit Mach-O.
pub fn is_executable(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF") || head.starts_with(b"\xcf\xfa\xed\xfe")
}

/// `chosen` is the language that the caller asks for, which comes before the extension.
pub fn identify(
    path: &Path,
    chosen: Option<&Arc<Language>>,
    entrypoint: Option<&str>,
    languages: &Languages,
) -> Result<ProgramKind, BuildError> {
    let unreadable = |cause| BuildError::unreadable(path, &cause);
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_dir() {
        return identify_folder(path, chosen, entrypoint, languages);
    }
    if !metadata.is_file() {
        return Err(BuildError::unbuildable(path, "it is not an ordinary file"));
    }
    let head = head_of(path).map_err(unreadable)?;
    if is_executable(&head) {
        return Ok(ProgramKind::Executable);
    }
    match chosen.or_else(|| language_of(path, &head, languages)) {
        Some(language) => Ok(ProgramKind::Source {
            language: language.clone(),
            units: vec![path.to_owned()],
            extras: Vec::new(),
        }),
        None => Shebang::of(&head).map(ProgramKind::Script).ok_or_else(|| unknown(path, languages)),
    }
}

fn head_of(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

fn unknown(path: &Path, languages: &Languages) -> BuildError {
    let extensions = languages.iter().flat_map(|language| language.extensions.first());
    let known: Vec<String> = extensions.map(|extension| format!(".{extension}")).collect();
    BuildError::UnknownLanguage { path: path.to_owned(), known: known.join(" ") }
}

pub fn by_extension<'a>(path: &Path, languages: &'a Languages) -> Option<&'a Arc<Language>> {
    languages.with_extension(path.extension()?.to_str()?)
}

fn language_of<'a>(path: &Path, head: &[u8], languages: &'a Languages) -> Option<&'a Arc<Language>> {
    // `.C` is C++ to gcc, and C to whoever names files in capitals.
    if path.extension().is_some_and(|extension| extension == "C")
        && looks_like_cpp(&String::from_utf8_lossy(&encoding::without_bom(head)))
    {
        return languages.with_extension("cpp");
    }
    let shebang = Shebang::of(head);
    let named = shebang.as_ref().and_then(|shebang| languages.with_shebang(shebang.name()));
    match (by_extension(path, languages), named) {
        // `#!/usr/bin/env pypy3` picks among the Pythons, but `python3` does not undo a choice of PyPy.
        (Some(usual), Some(named)) if usual.family == named.family && named.name != "python" => Some(named),
        (usual, named) => usual.or(named),
    }
}

fn looks_like_cpp(text: &str) -> bool {
    let includes_cpp_header =
        |line: &str| line.starts_with("#include") && line.contains('>') && !line.contains(".h>");
    text.contains("std::")
        || text.contains("namespace")
        || text.contains("stdc++")
        || text.lines().any(includes_cpp_header)
}

fn identify_folder(
    folder: &Path,
    chosen: Option<&Arc<Language>>,
    entrypoint: Option<&str>,
    languages: &Languages,
) -> Result<ProgramKind, BuildError> {
    let files = files_below(folder)?;
    if ["build", "run"].iter().any(|script| folder.join(script).is_file()) {
        return Ok(ProgramKind::Scripted { files });
    }
    let is_main = |file: &&PathBuf| file.parent() == Some(folder) && is_named_main(file);
    let has_main = |language: &Language| {
        files.iter().filter(is_main).any(|file| is_written_in(file, language, languages))
    };
    let count =
        |language: &Language| files.iter().filter(|file| is_written_in(file, language, languages)).count();
    // A compiled program may keep scripts beside it, and C++ may use C.
    let rank = |language: &&Arc<Language>| {
        (has_main(language), language.runtime.is_empty(), count(language), language.name.len())
    };
    let present = languages.iter().filter(|language| !language.extensions.is_empty() && count(language) > 0);
    let usual = present
        .filter(|language| {
            files
                .iter()
                .any(|file| by_extension(file, languages).is_some_and(|found| found.name == language.name))
        })
        .max_by_key(rank);
    let no_sources = || {
        BuildError::unbuildable(
            folder,
            "the folder has no source in a known language, and no `build` or `run` script",
        )
    };
    let language = chosen.or(usual).ok_or_else(no_sources)?;
    let (units, extras): (Vec<_>, Vec<_>) =
        files.iter().cloned().partition(|file| is_written_in(file, language, languages));
    if units.is_empty() {
        return Err(no_sources());
    }
    let (mut units, extras) = main_first(folder, language.family, units, extras)?;
    let others = extras.iter().filter(|_| chosen.is_none());
    let others = others.filter_map(|file| Some((file, by_extension(file, languages)?.family)));
    match entrypoint {
        Some(name) => {
            let is_named = |unit: &PathBuf| {
                unit.ends_with(name) || unit.with_extension("").ends_with(name.replace('.', "/"))
            };
            let missing =
                || BuildError::unbuildable(folder, format!("it has no source for the entry point `{name}`"));
            let at = units.iter().position(is_named).ok_or_else(missing)?;
            units[..=at].rotate_right(1);
        }
        None => {
            refuse_several_programs(folder, units.iter().map(|unit| (unit, language.family)).chain(others))?
        }
    }
    let head = head_of(&units[0]).unwrap_or_default();
    let language = chosen
        .or_else(|| language_of(&units[0], &head, languages).filter(|_| language.family == Family::Python))
        .unwrap_or(language);
    Ok(ProgramKind::Source { language: language.clone(), units, extras })
}

fn is_written_in(file: &Path, language: &Language, languages: &Languages) -> bool {
    by_extension(file, languages).is_some_and(|found| {
        found.name == language.name
            || (found.family == language.family && found.family != Family::Other && language.name != "c")
    })
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>, BuildError> {
    let is_wanted = |item: &walkdir::DirEntry| item.depth() == 0 || !is_clutter(item.file_name());
    // Links that loop or lead nowhere are passed over.
    let items = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
        .flatten();
    let files: Vec<PathBuf> = items.take(MOST_FILES + 1).map(walkdir::DirEntry::into_path).collect();
    if files.len() > MOST_FILES {
        return Err(BuildError::unbuildable(
            folder,
            format!("the folder holds more than {MOST_FILES} files"),
        ));
    }
    Ok(files.into_iter().filter(|path| path.is_file()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(name: &str, head: &str) -> Option<String> {
        let languages = Languages::new(&[], &Default::default()).unwrap();
        language_of(Path::new(name), head.as_bytes(), &languages).map(|language| language.name.clone())
    }

    #[test]
    fn the_extension_and_the_first_line_choose_the_language() {
        for (name, head, expected) in [
            ("a.CPP", "", "cpp"),
            ("a.cxx", "", "cpp"),
            ("A.C", "#include <stdio.h>", "c"),
            ("a.C", "#include <cstdio>", "cpp"),
            ("a.py", "#!/usr/bin/env pypy3\r\n", "pypy"),
            ("a.py", "\u{feff}#!/usr/bin/python2.7\n", "python2"),
            ("a.py", "#!/usr/bin/python\n", "python"),
            ("gen", "#!/usr/bin/env -S python3.11 -u\n", "python"),
            ("a.rs", "#![allow(unused)]\n", "rust"),
        ] {
            assert_eq!(language(name, head).as_deref(), Some(expected), "{name}: {head}");
        }
        assert_eq!(language("a.cpp~", ""), None);
    }
}
