//! A program's sources, made fit for a judge that knows nothing of `include_dirs`.

use std::path::{Path, PathBuf};

use super::PackageError;
use super::export::Export;
use super::folder::read_file;
use super::tree::{File, stem_and_extension};
use crate::problem::{Solution, Tool, relative_to, shown};
use crate::toolchain::BuildRequest;

const C_EXTENSIONS: [&str; 5] = ["c", "cpp", "cc", "cxx", "c++"];
/// Headers that include one another twice over would double the text at each step.
const LARGEST_BUNDLE: usize = 16 << 20;

pub struct Program {
    /// The main one first.
    pub files: Vec<(String, File)>,
    /// Whether it is one file, with the bytes that the user wrote.
    pub is_unchanged: bool,
}

impl Program {
    pub fn of_text(name: &str, text: &str) -> Self {
        Self { files: vec![(name.to_owned(), File::of(text))], is_unchanged: false }
    }

    pub fn of_solution(export: &Export, solution: &Solution) -> Result<Self, PackageError> {
        Self::gather(export, &solution.path, &solution.language, "")
    }

    /// `#include`s of `kept` stay as they are, and that header comes second among the files.
    pub fn of_tool(export: &Export, tool: &Tool, kept: &str) -> Result<Self, PackageError> {
        Self::gather(export, &tool.program, &tool.language, kept)
    }

    pub fn main(&self) -> &str {
        &self.files[0].0
    }

    pub fn is_c_family(&self) -> bool {
        is_c_source(Path::new(self.main()))
    }

    fn gather(
        export: &Export,
        path: &Path,
        language: &Option<String>,
        kept: &str,
    ) -> Result<Self, PackageError> {
        let all = files_of(export, path, language)?;
        let is_folder = path.is_dir();
        let is_unit = |file: &&PathBuf| is_folder && file.starts_with(path) || **file == all[0];
        let base = if is_c_source(&all[0]) {
            common_folder(all.iter().filter(is_unit))
        } else {
            common_folder(&all)
        };
        let mut files = Vec::new();
        for file in all.iter().filter(|file| is_unit(file) || !is_c_source(&all[0])) {
            let mut content = read_file(file)?;
            if is_c_source(file) && all.len() > 1 {
                let mut bundle = Bundle { export, known: &all, kept, open: Vec::new(), text: Vec::new() };
                bundle.add(file)?;
                content = content.rewritten(bundle.text);
            }
            files.push((relative_to(file, &base), content));
        }
        for header in all.iter().filter(|file| !kept.is_empty() && file.ends_with(kept) && !is_unit(file)) {
            files.push((kept.to_owned(), read_file(header)?));
        }
        if let [(name, file)] = &mut files[..] {
            *name = usual_name(name, file)?;
        }
        Ok(Self { files, is_unchanged: all.len() == 1 && !is_folder })
    }
}

/// All that the program is made of, the main file first.
pub fn files_of(
    export: &Export,
    path: &Path,
    language: &Option<String>,
) -> Result<Vec<PathBuf>, PackageError> {
    let include_dirs = export.problem.include_dirs.clone();
    let request = BuildRequest { language: language.clone(), include_dirs, ..BuildRequest::new(path) };
    let files = export.toolchains.files_of(&request).map_err(|error| PackageError::at(shown(path), error))?;
    if files.is_empty() { Err(PackageError::at(shown(path), "it has no files")) } else { Ok(files) }
}

/// The deepest folder that holds them all.
pub fn common_folder<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> PathBuf {
    let folders = files.into_iter().map(|file| file.parent().unwrap_or(file));
    folders
        .reduce(|common, next| common.ancestors().find(|above| next.starts_with(above)).unwrap_or(common))
        .unwrap_or(Path::new("/"))
        .to_owned()
}

fn is_c_source(path: &Path) -> bool {
    path.extension().is_some_and(|own| C_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// With the extension that judges know, and for Java the name of its class.
fn usual_name(name: &str, file: &File) -> Result<String, PackageError> {
    let (stem, extension) = stem_and_extension(name);
    Ok(match extension.to_ascii_lowercase().as_str() {
        "java" => format!("{}.java", java_class(&file.text()?).unwrap_or(stem)),
        "py3" | "pypy" | "pypy3" => format!("{stem}.py"),
        _ if matches!(extension, "" | "C") => name.to_owned(),
        lower => format!("{stem}.{lower}"),
    })
}

/// The public class, or else the last one declared at the margin before `main`.
fn java_class(source: &str) -> Option<&str> {
    fn declared(line: &str) -> Option<&str> {
        let mut words = line
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty());
        words
            .find(|word| !matches!(*word, "public" | "final"))
            .filter(|word| *word == "class" && line.starts_with(char::is_alphabetic))?;
        words.next()
    }
    let public = source.lines().filter(|line| line.starts_with("public ")).find_map(declared);
    public.or_else(|| source.split("void main").next()?.lines().rev().find_map(declared))
}

/// One C or C++ source, with the user's own headers written into it.
struct Bundle<'a> {
    export: &'a Export<'a>,
    known: &'a [PathBuf],
    kept: &'a str,
    open: Vec<PathBuf>,
    text: Vec<u8>,
}

impl Bundle<'_> {
    fn add(&mut self, path: &Path) -> Result<(), PackageError> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.open.contains(&real) {
            return Ok(());
        }
        let source = read_file(path)?.bytes()?;
        let is_guard = |line: &[u8]| directive(line, "pragma").is_some_and(|rest| rest.starts_with("once"));
        let lines =
            || source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&source).split_inclusive(|&byte| byte == b'\n');
        let is_guarded = lines().any(is_guard);
        if is_guarded {
            let number = self.number_of(&real).unwrap_or_default();
            self.text.extend(format!("#ifndef INCLUDED_{number}\n#define INCLUDED_{number}\n").bytes());
        }
        self.open.push(real);
        for line in lines().filter(|line| !is_guard(line)) {
            match self.included_by(line, path) {
                Some(header) => self.add(&header)?,
                None => self.text.extend(line),
            }
            if self.text.len() > LARGEST_BUNDLE {
                return Err(PackageError::at(
                    shown(path),
                    "with its headers written into it, it is too large",
                ));
            }
        }
        self.open.pop();
        self.text.extend(if self.text.ends_with(b"\n") { &b""[..] } else { b"\n" });
        self.text.extend(if is_guarded { &b"#endif\n"[..] } else { b"" });
        Ok(())
    }

    fn number_of(&self, real: &Path) -> Option<usize> {
        self.known.iter().position(|known| known.canonicalize().is_ok_and(|known| known == real))
    }

    fn included_by(&self, line: &[u8], from: &Path) -> Option<PathBuf> {
        let rest = directive(line, "include")?;
        let name = rest.get(1..)?.split(['"', '>']).next().filter(|name| *name != self.kept)?;
        let beside = from.parent().filter(|_| rest.starts_with('"'));
        let folders = beside.into_iter().chain(self.export.problem.include_dirs.iter().map(PathBuf::as_path));
        folders
            .map(|folder| folder.join(name))
            .find(|path| path.canonicalize().is_ok_and(|real| self.number_of(&real).is_some()))
    }
}

/// What follows `#word` on this line.
fn directive(line: &[u8], word: &str) -> Option<String> {
    let rest =
        line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start().strip_prefix(word.as_bytes())?;
    Some(String::from_utf8_lossy(rest.trim_ascii()).into_owned())
}
