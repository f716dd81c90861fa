//! A package's files by name, wherever their bytes are. Readers and writers of formats see only this.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::PackageError;
use super::archive_member::Member;
use crate::exec::ByteSize;
use crate::problem::{case_text, is_clutter, natural_order};

/// Settings and sources, which are read into memory.
const LARGEST_TEXT: ByteSize = ByteSize::mib(16);

#[derive(Clone)]
pub enum Content {
    Bytes(Arc<[u8]>),
    Disk(PathBuf),
    Zipped(Member),
}

#[derive(Clone)]
pub struct File {
    pub content: Content,
    pub size: u64,
    pub executable: bool,
    /// Its name in the package that it came from.
    pub origin: Option<String>,
}

impl File {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        Self::new(Content::Bytes(bytes.into()), bytes.len() as u64)
    }

    pub fn script(text: &str) -> Self {
        Self { executable: true, ..Self::of(text) }
    }

    pub fn new(content: Content, size: u64) -> Self {
        Self { content, size, executable: false, origin: None }
    }

    /// The same file with other bytes.
    pub fn rewritten(&self, bytes: impl AsRef<[u8]>) -> Self {
        Self { executable: self.executable, origin: self.origin.clone(), ..Self::of(bytes) }
    }

    /// Never more than `size` bytes, which is what the limits were held against.
    pub fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.content {
            Content::Bytes(bytes) => out.write_all(bytes),
            Content::Disk(path) => io::copy(&mut std::fs::File::open(path)?.take(self.size), out).map(drop),
            Content::Zipped(member) => member.copy_to(self.size, out),
        }
    }

    /// The first few bytes, or none if it cannot be read.
    pub fn start(&self) -> Vec<u8> {
        let mut start = vec![0; self.size.min(4) as usize];
        // The copy stops, with an error, once the slice is full.
        let _ = self.copy_to(&mut &mut start[..]);
        start
    }

    fn name(&self) -> &str {
        self.origin.as_deref().unwrap_or("a file")
    }

    pub fn bytes(&self) -> Result<Vec<u8>, PackageError> {
        let place = self.name();
        if self.size > LARGEST_TEXT.0 {
            return Err(PackageError::at(place, format!("it is larger than the limit of {LARGEST_TEXT}")));
        }
        let mut bytes = Vec::new();
        self.copy_to(&mut bytes).map_err(|error| PackageError::at(place, error))?;
        Ok(bytes)
    }

    pub fn text(&self) -> Result<String, PackageError> {
        Ok(String::from_utf8_lossy(&case_text(self.bytes()?, self.name().as_ref())?).into_owned())
    }
}

/// Names are relative, with `/` between parts, and have no `.` or `..`. The root folder is `""`.
#[derive(Clone, Default)]
pub struct Tree {
    pub files: BTreeMap<String, File>,
    /// What was there but is not read, such as a link that leads outside, and why.
    pub refused: BTreeMap<String, &'static str>,
}

impl Tree {
    pub fn insert(&mut self, name: impl Into<String>, file: File) {
        self.files.insert(name.into(), file);
    }

    /// Takes a link that leads nowhere. A `run` that names what `build` will make becomes a script that starts that.
    pub fn add_dangling_link(&mut self, name: String, target: &str, reason: &'static str) {
        let target = target.trim_start_matches("./");
        match shlex::try_quote(target).ok().filter(|_| base_name(&name) == "run" && is_plain(target)) {
            Some(target) => {
                self.insert(name, File::script(&format!("#!/bin/sh\nexec \"${{0%/*}}\"/{target} \"$@\"\n")))
            }
            None => drop(self.refused.insert(name, reason)),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.below(folder).next().is_some()
    }

    pub fn file(&self, name: &str) -> Option<File> {
        self.files.get(name).map(|file| File { origin: Some(name.to_owned()), ..file.clone() })
    }

    pub fn required(&self, name: &str) -> Result<File, PackageError> {
        let reason = self.refused.get(name).copied().unwrap_or("the package has no such file");
        self.file(name).ok_or_else(|| PackageError::at(name, reason))
    }

    /// The whole names of the files under `folder`, at any depth.
    pub fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = joined(folder, "");
        let from_there = self.files.range(prefix.clone()..).map(|(name, _)| name.as_str());
        from_there.take_while(move |name| name.starts_with(&prefix))
    }

    /// The whole names of the files and folders in `folder`, without clutter, in natural order.
    pub fn children(&self, folder: &str) -> Vec<&str> {
        let start = joined(folder, "").len();
        let mut children: Vec<&str> = self
            .below(folder)
            .map(|name| name[start..].find('/').map_or(name, |end| &name[..start + end]))
            .filter(|child| !is_clutter(base_name(child)))
            .collect();
        children.dedup();
        children.sort_by(|left, right| natural_order(left, right));
        children.dedup();
        children
    }

    /// The files of a program, which is a file or a folder, each with its name from the program's own on.
    pub fn program(&self, path: &str) -> Vec<(String, File)> {
        let start = path.len() - base_name(path).len();
        let names = self.below(path).filter(|name| !is_hidden(&name[start..])).chain([path]);
        names.filter_map(|name| Some((name[start..].to_owned(), self.file(name)?))).collect()
    }

    /// `folder` as a tree of its own.
    pub fn part(&self, folder: &str) -> Self {
        let prefix = joined(folder, "");
        let files =
            self.below(folder).map(|name| (name[prefix.len()..].to_owned(), self.files[name].clone()));
        let refused = self
            .refused
            .iter()
            .filter_map(|(name, why)| Some((name.strip_prefix(&prefix)?.to_owned(), *why)));
        Self { files: files.collect(), refused: refused.collect() }
    }
}

pub fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

pub fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The base name's two sides of its last dot.
pub fn stem_and_extension(name: &str) -> (&str, &str) {
    let name = base_name(name);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

pub fn is_header(name: &str) -> bool {
    matches!(stem_and_extension(name).1, "h" | "hpp")
}

/// Whether it, or a folder above it, is clutter.
pub fn is_hidden(name: &str) -> bool {
    name.split('/').any(is_clutter)
}

/// Where `path` leads from `folder`, unless that is outside the tree.
pub fn resolved(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains('\0') {
        return None;
    }
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Whether `name` stays below whatever folder it is joined to.
pub fn is_plain(name: &str) -> bool {
    !name.contains('\0') && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
