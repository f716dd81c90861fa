//! Finds the other files that a source may use, by reading its text, so that they can be copied for the compiler.
//!
//! A name in a comment or in a branch not taken is found too. That is harmless: only files that exist
//! are followed, and one too many costs at worst a rebuild.

use std::path::Path;

use super::settings::Family;
use super::source_access::is_code_of;

/// A path as a source spells it.
#[derive(Debug, PartialEq, Eq)]
pub enum Import {
    /// From the folder of the file that mentions it; in C, then from the include folders.
    Beside(String),
    /// The same, for a file that becomes data of the program.
    Embedded(String),
    /// `#include <name>`: from the include folders only.
    Included(String),
    /// A Python module or a Java class, from the folder of the main file and then from the include folders.
    Imported(String),
}

pub fn imports(family: Family, file: &Path, text: &str) -> Vec<Import> {
    match family {
        Family::C => text.lines().filter_map(c_include).collect(),
        Family::Rust => rust_files(file, text),
        Family::Python => python_modules(text),
        Family::JavaScript => javascript_files(text).map(Import::Beside).collect(),
        Family::Java => java_files(text),
        Family::Kotlin | Family::Other => Vec::new(),
    }
}

/// Also looks at `#define` and `#if`, for `#include MACRO` and `__has_include`.
fn c_include(line: &str) -> Option<Import> {
    let directive =
        line.split_once('#').filter(|(before, _)| before.trim().is_empty() || before.contains("*/"))?.1;
    let is_macro = directive.trim_start().starts_with("define");
    let is_wanted = is_macro || directive.contains("include") || directive.contains("embed");
    let rest = &directive[directive.find(['"', '<']).filter(|_| is_wanted)?..];
    // A macro that holds the name of a data file is for `freopen`, and not for the compiler.
    if is_macro && !is_code_of(Family::C, Path::new(rest[1..].split(['"', '>']).next()?)) {
        return None;
    }
    match rest.split_at(1) {
        ("<", name) => Some(Import::Included(name.split_once('>')?.0.to_owned())),
        (_, name) if directive.trim_start().starts_with("embed") => {
            Some(Import::Embedded(name.split_once('"')?.0.to_owned()))
        }
        (_, name) => Some(Import::Beside(name.split_once('"')?.0.to_owned())),
    }
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The text after each occurrence of `word` as a whole word.
pub fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(word)
        .map(move |(at, _)| (&text[..at], &text[at + word.len()..]))
        .filter(|(before, after)| !before.ends_with(is_word_letter) && !after.starts_with(is_word_letter))
        .map(|(_, after)| after.trim_start())
}

/// The string literal that `text` starts with, after any of `( ! =`.
fn leading_string(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(|letter: char| letter.is_whitespace() || "(!=".contains(letter));
    let quote = text.chars().next().filter(|letter| "\"'`".contains(*letter))?;
    text[1..].split_once([quote, '\n']).map(|(string, _)| string)
}

fn rust_files(file: &Path, text: &str) -> Vec<Import> {
    const MOST_INLINE_MODULES: usize = 16;
    let mut declared = Vec::new();
    let mut folders = vec![String::new(), format!("{}/", file.file_stem().unwrap_or_default().display())];
    for rest in after_word(text, "mod") {
        let (name, rest) = rest.split_at(rest.find(|letter| !is_word_letter(letter)).unwrap_or(0));
        match rest.trim_start().chars().next() {
            Some(';') => declared.push(name),
            Some('{') if folders.len() < MOST_INLINE_MODULES => folders.push(format!("{name}/")),
            _ => {}
        }
    }
    let modules = declared.iter().flat_map(|name| {
        folders
            .iter()
            .flat_map(move |folder| [format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")])
    });
    let named = |keywords: [&'static str; 2]| {
        keywords
            .into_iter()
            .flat_map(|word| after_word(text, word))
            .filter_map(leading_string)
            .map(str::to_owned)
    };
    let compiled = modules.chain(named(["path", "include"])).map(Import::Beside);
    compiled.chain(named(["include_str", "include_bytes"]).map(Import::Embedded)).collect()
}

/// A file for each class that it names and does not declare. javac compiles only those that it needs.
fn java_files(text: &str) -> Vec<Import> {
    fn first_word(rest: &str) -> Option<&str> {
        rest.split(|letter| !is_word_letter(letter)).next()
    }
    let declared =
        ["class", "interface", "enum", "record"].into_iter().flat_map(|word| after_word(text, word));
    let declared: Vec<&str> = declared.filter_map(first_word).collect();
    let words = text.split(|letter| !is_word_letter(letter));
    let classes: std::collections::BTreeSet<&str> =
        words.filter(|word| word.starts_with(char::is_uppercase) && !declared.contains(word)).collect();
    let mut files: Vec<Import> =
        classes.iter().map(|class| Import::Beside(format!("{class}.java"))).collect();
    for import in after_word(text, "import").filter_map(|rest| rest.split(';').next()) {
        let parts = import.trim_start_matches("static ").trim().split('.');
        let package: Vec<&str> = parts.take_while(|part| part.starts_with(char::is_lowercase)).collect();
        if package.first().is_some_and(|top| !top.starts_with("java")) {
            files.extend(
                classes.iter().map(|class| Import::Imported(format!("{}/{class}.java", package.join("/")))),
            );
        }
    }
    files
}

fn javascript_files(text: &str) -> impl Iterator<Item = String> {
    ["require", "from", "import"]
        .into_iter()
        .flat_map(move |word| after_word(text, word))
        .filter_map(leading_string)
        .filter(|name| name.starts_with("./") || name.starts_with("../"))
        .flat_map(|name| ["", ".js", "/index.js"].map(|ending| format!("{name}{ending}")))
}

fn python_modules(text: &str) -> Vec<Import> {
    let mut modules = Vec::new();
    for rest in after_word(text, "import") {
        modules.extend(python_names(rest).map(str::to_owned));
    }
    for rest in after_word(text, "from") {
        let line = rest.lines().next().unwrap_or_default();
        let Some(package) = line.split_whitespace().next() else { continue };
        if let Some(names) = rest[package.len()..].trim_start().strip_prefix("import") {
            let separator = if package.ends_with('.') { "" } else { "." };
            modules.push(package.to_owned());
            modules
                .extend(python_names(names.trim_start()).map(|name| format!("{package}{separator}{name}")));
        }
    }
    let dynamic = ["import_module", "__import__"].into_iter().flat_map(|word| after_word(text, word));
    modules.extend(dynamic.filter_map(leading_string).map(str::to_owned));
    modules.iter().flat_map(|module| python_files(module)).collect()
}

/// The names in `a.b as c, d`, or in a list in brackets over several lines.
fn python_names(text: &str) -> impl Iterator<Item = &str> {
    let list = match text.strip_prefix('(') {
        Some(bracketed) => bracketed.split(')').next(),
        None => text.split(['\n', ';', '#']).next(),
    };
    list.unwrap_or_default().split(',').filter_map(|item| item.split_whitespace().next())
}

/// The files of a module and of the packages around it.
fn python_files(module: &str) -> Vec<Import> {
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    let import = if dots == 0 { Import::Imported } else { Import::Beside };
    let mut path = "../".repeat(dots.saturating_sub(1));
    let mut files = Vec::new();
    for part in name.split('.').take_while(|part| !part.is_empty() && part.chars().all(is_word_letter)) {
        path.push_str(part);
        files.extend([import(format!("{path}.py")), import(format!("{path}/__init__.py"))]);
        path.push('/');
    }
    files
}

#[cfg(test)]
mod tests {
    use super::Import::*;
    use super::*;

    fn assert_finds(family: Family, text: &str, expected: &[Import]) {
        let found = imports(family, Path::new("main.x"), text);
        for import in expected {
            assert!(found.contains(import), "{import:?} is not among {found:?}");
        }
    }

    #[test]
    fn c_headers_are_found_however_they_are_spelled() {
        let text = "  #  include\"a.h\" // <no>\n#include <lib/b>\n#define HEADER \"c.h\"\n#if __has_include(\"d.h\")";
        let beside = |name: &str| Beside(name.into());
        assert_finds(
            Family::C,
            text,
            &[beside("a.h"), Included("lib/b".into()), beside("c.h"), beside("d.h")],
        );
    }

    #[test]
    fn rust_modules_and_included_files_are_found() {
        let text = "pub mod io; mod a { mod b ; } #[path = \"../x.rs\"] mod y; include_str!(\"t.txt\")";
        assert_finds(
            Family::Rust,
            text,
            &["io.rs", "io/mod.rs", "a/b.rs", "../x.rs"].map(|name| Beside(name.into())),
        );
        assert_finds(Family::Rust, text, &[Embedded("t.txt".into())]);
    }

    #[test]
    fn python_modules_are_found_with_their_packages() {
        let text = "import sys, lib.dsu as d; from geo import (\n  point,\n  line)\nfrom ..up import x";
        let imported =
            ["lib/__init__.py", "lib/dsu.py", "geo.py", "geo/line.py"].map(|name| Imported(name.into()));
        assert_finds(Family::Python, text, &imported);
        assert_finds(Family::Python, text, &[Beside("../up.py".into())]);
    }
}
