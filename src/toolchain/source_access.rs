//! Which of the files that a source names it may have.
//!
//! Whatever is copied for the compiler can end up in an error message or in the output. So a source gets code
//! of its own language from anywhere, data only from below its own folder, and never a stored case.

use std::path::{Component, Path};

use super::language::Language;
use super::settings::Family;
use crate::exec::hidden_folders;
use crate::files::is_case_file;

const FAMILIES: [Family; 6] =
    [Family::C, Family::Rust, Family::Python, Family::Java, Family::Kotlin, Family::JavaScript];

/// How a source uses a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Compiled,
    /// As text or bytes, by `include_str!` or `#embed`.
    Embedded,
}

pub fn is_code_of(family: Family, path: &Path) -> bool {
    let extensions = match family {
        Family::C => "c cc cp cpp cxx c++ h hh hpp hxx h++ inc inl ipp tcc tpp def",
        Family::Rust => "rs",
        Family::Python => "py",
        Family::Java => "java",
        Family::Kotlin => "kt",
        Family::JavaScript => "js cjs mjs",
        Family::Other => return false,
    };
    has_extension_among(path, extensions.split(' '))
}

/// Whether it is a header, a module or a class in a language whose imports refute follows.
pub fn is_source(path: &Path) -> bool {
    FAMILIES.iter().any(|&family| is_code_of(family, path)) || is_header_with_no_extension(path)
}

pub fn is_code(language: &Language, path: &Path) -> bool {
    is_code_of(language.family, path)
        || has_extension_among(path, language.extensions.iter().map(String::as_str))
}

fn has_extension_among<'a>(path: &Path, mut extensions: impl Iterator<Item = &'a str>) -> bool {
    path.extension().is_some_and(|found| extensions.any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// `target` is where `name` leads from `folder`, past all links.
pub fn may_have(language: &Language, usage: Usage, folder: &Path, name: &Path, target: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_bare_header = || language.family == Family::C && is_header_with_no_extension(target);
    if usage == Usage::Compiled
        && ((is_code(language, name) && is_code(language, target)) || is_bare_header())
    {
        // Folders such as `~/.config` hold private code, and `~/.local` installed libraries.
        let is_private = |part: Component| is_dotted(part) && part.as_os_str() != ".local";
        let in_home =
            home.and_then(|home| {
                Some(home.join(
                    target.strip_prefix(&home).ok()?.components().next().filter(|&top| is_private(top))?,
                ))
            });
        return in_home.is_none_or(|private| folder.starts_with(private));
    }
    let is_foreign_code =
        FAMILIES.iter().any(|&family| family != language.family && is_code_of(family, target));
    let is_closed = |hidden: &Path| target.starts_with(hidden) && !folder.starts_with(hidden);
    name.is_relative()
        && !is_foreign_code
        // All of the home folder is below a source that lies in it directly.
        && !home.is_some_and(|home| home.starts_with(&folder))
        && target.strip_prefix(&folder).is_ok_and(is_plain_data)
        && !hidden_folders().iter().any(|hidden| is_closed(hidden))
}

/// Cases and secrets have no extension either, so its text has to show that it is code.
fn is_header_with_no_extension(path: &Path) -> bool {
    const LARGEST: u64 = 4 << 20;
    const STARTS: [&str; 12] = [
        "#include",
        "#pragma",
        "#ifndef",
        "#define",
        "template",
        "namespace ",
        "struct ",
        "class ",
        "inline ",
        "using ",
        "constexpr ",
        "typedef ",
    ];
    let is_code_line = |line: &str| {
        STARTS.iter().any(|start| line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with(start))
            || line.contains(") {")
    };
    path.extension().is_none()
        && path.file_name().is_some_and(|name| is_plain_data(name.as_ref()))
        && !path.components().any(|part| part.as_os_str() == "cases")
        && path.metadata().is_ok_and(|file| file.len() <= LARGEST)
        && std::fs::read(path).is_ok_and(|text| String::from_utf8_lossy(&text).lines().any(is_code_line))
}

fn is_dotted(part: Component) -> bool {
    part.as_os_str().as_encoded_bytes().starts_with(b".")
}

fn is_plain_data(path: &Path) -> bool {
    !is_case_file(path) && !path.components().any(|part| is_dotted(part) || part.as_os_str() == "cases")
}
