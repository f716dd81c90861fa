//! The statements and attachments of a Polygon package.

use super::descriptor::{Descriptor, FileEntry, StatementEntry};
use crate::package::PackageError;
use crate::package::export::Export;
use crate::package::imported::Package;
use crate::package::statement_files::{ATTACHMENTS, STATEMENTS};
use crate::package::tree::{Tree, base_name, resolved, stem_and_extension};
use crate::package::written::WrittenPackage;

/// Polygon's folders, and where under `statements/<id>/` each goes.
const FOLDERS: [(&str, &str); 4] = [
    ("statement-sections/", "sections/"),
    ("statements/.html/", "html/"),
    ("statements/.pdf/", "pdf/"),
    ("statements/", ""),
];
const LANGUAGES: [(&str, &str); 9] = [
    ("english", "en"),
    ("russian", "ru"),
    ("swedish", "sv"),
    ("korean", "ko"),
    ("japanese", "ja"),
    ("chinese", "zh"),
    ("german", "de"),
    ("italian", "it"),
    ("spanish", "es"),
];

pub fn read(tree: &Tree, problem: &Descriptor, package: &mut Package) {
    package.add_documents(tree, "statements", STATEMENTS);
    package.add_documents(tree, "statement-sections", &format!("{STATEMENTS}/sections"));
    for path in problem.files.attachments.file.iter().filter_map(|file| resolved("", &file.path)) {
        let name = path.strip_prefix("attachments/").unwrap_or(base_name(&path));
        tree.file(&path)
            .into_iter()
            .for_each(|file| package.files.insert(format!("{ATTACHMENTS}/{name}"), file));
    }
}

pub fn write(
    export: &Export,
    descriptor: &mut Descriptor,
    written: &mut WrittenPackage,
) -> Result<(), PackageError> {
    for document @ (name, _) in &export.documents(STATEMENTS)? {
        let path = FOLDERS
            .iter()
            .find_map(|(theirs, ours)| Some(format!("{theirs}{}", name.strip_prefix(ours)?)))
            .unwrap_or_default();
        written.add_document(STATEMENTS, document, path.clone());
        let (stem, extension) = stem_and_extension(name);
        let kinds = [
            ("tex", "application/x-tex"),
            ("html", "text/html"),
            ("pdf", "application/pdf"),
            ("md", "text/markdown"),
        ];
        let is_whole = stem.split('.').next() == Some("problem");
        let Some((_, kind)) = kinds.iter().find(|(known, _)| is_whole && *known == extension) else {
            continue;
        };
        let is_in = |(long, short): &&(&str, &str)| {
            name.split(['/', '.']).any(|part| part == *long || part == *short)
        };
        let language =
            LANGUAGES.iter().find(is_in).map(|it| it.0).or(name.rsplit('/').nth(1)).unwrap_or("english");
        descriptor.statements.statement.push(StatementEntry {
            language: language.to_owned(),
            path,
            kind: kind.to_string(),
        });
        if !name.contains('/') && extension != "pdf" {
            written.omit(name, "it is copied as it is; Polygon's own markup may differ");
        }
    }
    for document @ (name, _) in &export.documents(ATTACHMENTS)? {
        let path = format!("attachments/{name}");
        written.add_document(ATTACHMENTS, document, path.clone());
        descriptor.files.attachments.file.push(FileEntry { path, ..FileEntry::default() });
    }
    Ok(())
}
