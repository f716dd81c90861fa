//! Changes to `harness.toml` that leave the rest of it as the user saved it.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use super::PackageError;
use super::settings_table::{SettingsTable, description_value};
use crate::problem::{HARNESS_FILE, edit_as_asked, is_utf16, read_raw, read_text, shown};

pub struct HarnessFile {
    path: PathBuf,
    saved: Vec<u8>,
    text: String,
    /// How much of `text` is still as it was read.
    untouched: usize,
}

impl HarnessFile {
    /// An empty one, if there is none.
    pub fn open(root: &Path) -> Result<Self, PackageError> {
        let path = root.join(HARNESS_FILE);
        let (saved, text) = if path.symlink_metadata().is_ok() {
            (read_raw(&path)?, read_text(&path)?)
        } else {
            Default::default()
        };
        Ok(Self { path, saved, untouched: text.len(), text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_table(&self, id: &str) -> Result<bool, PackageError> {
        Ok(has_table(&self.document()?, id))
    }

    pub fn settings(&self, id: &str) -> Result<Option<SettingsTable>, PackageError> {
        let document = self.document()?;
        Ok(has_table(&document, id).then(|| SettingsTable::from_document(&document, id)))
    }

    pub fn append(&mut self, tables: &str) -> Result<(), PackageError> {
        while !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
        self.text += tables;
        self.document().map(drop)
    }

    /// Adds `input` to a problem that has a table.
    pub fn describe(&mut self, id: &str, description: &str) -> Result<(), PackageError> {
        self.set(id, "input", description_value(description))
    }

    pub fn set(&mut self, id: &str, key: &str, value: toml_edit::Value) -> Result<(), PackageError> {
        let mut document = self.document()?;
        let problem = document.get_mut("problems").and_then(|problems| problems.get_mut(id));
        if let Some(table) = problem.and_then(Item::as_table_like_mut) {
            table.insert(key, Item::Value(value));
        }
        (self.text, self.untouched) = (document.to_string(), 0);
        Ok(())
    }

    /// In the encoding and with the line ends that it had.
    pub fn save(&self) -> Result<(), PackageError> {
        let marks: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
        let mark = marks.into_iter().find(|mark| self.saved.starts_with(mark)).unwrap_or_default();
        let mut bytes = if self.untouched > 0 { self.saved.clone() } else { mark.to_vec() };
        let line_end = if self.saved.contains(&b'\r') { "\r\n" } else { "\n" };
        let fresh = self.text[self.untouched..].replace('\n', line_end);
        match self.saved[..] {
            _ if !is_utf16(&self.saved) => bytes.extend(fresh.bytes()),
            [0xfe, ..] => bytes.extend(fresh.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(fresh.encode_utf16().flat_map(u16::to_le_bytes)),
        }
        Ok(edit_as_asked(&self.path, &bytes)?)
    }

    fn document(&self) -> Result<DocumentMut, PackageError> {
        // As when the harness is read, a non-breaking space that TOML refuses counts as a space.
        let parsed = self.text.parse().or_else(|_| self.text.replace('\u{a0}', " ").parse());
        parsed.map_err(|error: toml_edit::TomlError| {
            let advice = "write each problem under a header of its own, as [problems.ID]";
            PackageError::at(
                shown(&self.path),
                format!("it cannot be added to: {}; {advice}", error.message()),
            )
        })
    }
}

fn has_table(document: &DocumentMut, id: &str) -> bool {
    document.get("problems").and_then(|problems| problems.get(id)).is_some()
}
