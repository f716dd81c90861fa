//! A program's own files, gathered in memory to be hashed and then copied into the cache.
//!
//! Compilers and runs see only the copies. So what was hashed is what is built, odd paths and encodings
//! never reach a compiler, and a solution can read its sources but not the folder around them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use super::cache::Key;
use super::encoding;
use super::error::BuildError;
use super::imports::{Import, imports};
use super::settings::Family;
use super::source_access::{has_extension_among, is_code, is_own_data};
use crate::exec::ByteSize;

const MOST_BYTES: ByteSize = ByteSize::mib(64);
pub const MOST_FILES: usize = 10_000;

/// Every path is relative to the folder of the copies.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are named to the compiler, the main one first.
    pub units: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    /// Files that a source names by an absolute path, which are read where they are.
    pub in_place: BTreeMap<PathBuf, Vec<u8>>,
    /// The name that the user knows, for each copy that has another.
    pub original_names: BTreeMap<PathBuf, String>,
    /// The user's files that were read, as absolute paths, the main one first.
    pub originals: Vec<PathBuf>,
}

impl Sources {
    /// Sources of refute's own, as names and texts.
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self {
            files: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
            units: files.iter().map(|(name, _)| name.into()).collect(),
            ..Self::default()
        }
    }

    pub fn main(&self) -> &Path {
        &self.units[0]
    }

    pub fn main_text(&self) -> &[u8] {
        &self.files[self.main()]
    }

    pub fn rename(&mut self, unit: usize, name: &str) {
        let (old, new) = (self.units[unit].clone(), self.units[unit].with_file_name(name));
        if self.files.contains_key(&new) {
            return;
        }
        let text = self.files.remove(&old).unwrap_or_default();
        self.files.insert(new.clone(), text);
        self.original_names.insert(new.clone(), old.file_name().unwrap_or_default().display().to_string());
        self.units[unit] = new;
    }

    /// Puts the user's file names back into a compiler's message.
    pub fn with_original_names(&self, message: String) -> String {
        self.original_names.iter().fold(message, |message, (copy, original)| {
            message.replace(&*copy.file_name().unwrap_or_default().to_string_lossy(), original)
        })
    }

    pub fn add_to(&self, key: Key) -> Key {
        let files = self.files.iter().chain(&self.in_place);
        files
            .fold(key, |key, (path, text)| key.with(path.as_os_str().as_encoded_bytes()).with(text))
            .with_debug((&self.units, &self.include_dirs))
    }

    pub fn copy_into(&self, root: &Path) -> io::Result<()> {
        for dir in &self.include_dirs {
            fs::create_dir_all(root.join(dir))?;
        }
        for (path, text) in &self.files {
            let copy = root.join(path);
            fs::create_dir_all(copy.parent().unwrap_or(root))?;
            // Archives lose the right to execute, which a folder's scripts need.
            File::options().write(true).create_new(true).mode(0o755).open(copy)?.write_all(text)?;
        }
        Ok(())
    }
}

/// Refuses what could block or never end, such as a pipe or a device.
pub fn read_source(path: &Path) -> Result<Vec<u8>, BuildError> {
    let unreadable = |cause| BuildError::unreadable(path, &cause);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(BuildError::unbuildable(path, "it is not an ordinary file"));
    }
    if metadata.len() > MOST_BYTES.0 {
        return Err(BuildError::unbuildable(path, format!("it is larger than {MOST_BYTES}")));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path).and_then(|file| file.take(MOST_BYTES.0).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

/// One file, waiting to be gathered.
pub struct SourceFile {
    /// Where the compiler will look for it: an absolute path without `..`.
    place: PathBuf,
    /// Where it is read from, which symbolic links can make differ.
    real: PathBuf,
    pub text: Option<Vec<u8>>,
    in_place: bool,
}

impl SourceFile {
    /// A file that is a symbolic link keeps its own name and place.
    pub fn all(paths: &[PathBuf]) -> Result<Vec<Self>, BuildError> {
        let found = |path: &PathBuf| {
            let absolute = std::path::absolute(path).map_err(|cause| BuildError::unreadable(path, &cause))?;
            Ok(Self::at(absolute))
        };
        paths.iter().map(found).collect()
    }

    fn at(path: PathBuf) -> Self {
        Self { place: without_dots(&path), real: path, text: None, in_place: false }
    }
}

/// Follows the mentions in a program's files to all the files that it needs.
pub struct SourceCollector<'a> {
    pub family: Family,
    /// The extensions of the language, whose files are decoded.
    pub extensions: &'a [String],
    /// Absolute.
    pub include_dirs: &'a [PathBuf],
    /// Whether a Python module comes with the interpreter, and so is not a solution that has its name.
    pub is_library: &'a dyn Fn(&str) -> bool,
}

impl SourceCollector<'_> {
    /// `units` are compiled, the first being the main one. `extras` are only copied.
    pub fn collect_sources(
        &self,
        units: Vec<SourceFile>,
        extras: Vec<SourceFile>,
    ) -> Result<Sources, BuildError> {
        let main = units[0].real.clone();
        let import_root = SourceFile::at(main.clone());
        let mut sources =
            Sources { units: units.iter().map(|unit| unit.place.clone()).collect(), ..Sources::default() };
        let mut pending: Vec<SourceFile> = extras.into_iter().chain(units).collect();
        let mut total = 0;
        while let Some(mut file) = pending.pop() {
            let is_code = sources.units.contains(&file.place) || self.is_code(&file.place);
            let known = if file.in_place { &mut sources.in_place } else { &mut sources.files };
            if known.contains_key(&file.place) {
                continue;
            }
            let bytes = file.text.take().map_or_else(|| read_source(&file.real), Ok)?;
            let bytes = if is_code { self.decode(&bytes) } else { bytes };
            total += bytes.len() as u64;
            if total > MOST_BYTES.0 || known.len() >= MOST_FILES {
                let reason = format!("its sources pass {MOST_BYTES} or {MOST_FILES} files");
                return Err(BuildError::unbuildable(&main, reason));
            }
            for import in imports(self.family, &file.place, &String::from_utf8_lossy(&bytes)) {
                pending.extend(self.resolve(&import, &file, &import_root, &mut sources.include_dirs));
            }
            sources.originals.push(if file.place.exists() { file.place.clone() } else { file.real });
            known.insert(file.place, bytes);
        }
        sources.originals.sort_by_key(|path| (*path != import_root.place, path.clone()));
        sources
            .include_dirs
            .sort_by_key(|used| self.include_dirs.iter().position(|dir| without_dots(dir) == *used));
        Ok(relative_to_common_folder(sources))
    }

    fn is_code(&self, path: &Path) -> bool {
        is_code(path) || has_extension_among(path, self.extensions.iter().map(String::as_str))
    }

    fn decode(&self, bytes: &[u8]) -> Vec<u8> {
        match self.family {
            Family::C => encoding::as_c_source(bytes),
            Family::Python => encoding::as_python_source(bytes),
            _ => encoding::as_utf8(bytes),
        }
    }

    fn resolve(
        &self,
        import: &Import,
        from: &SourceFile,
        main: &SourceFile,
        used: &mut Vec<PathBuf>,
    ) -> Option<SourceFile> {
        let mut in_include_dirs = |name: &str| {
            let dir = self.include_dirs.iter().find(|dir| self.follow(dir, name).is_some())?;
            if !used.contains(&without_dots(dir)) {
                used.push(without_dots(dir));
            }
            Some(SourceFile::at(dir.join(name)))
        };
        match import {
            Import::Beside(name) | Import::Included(name) if name.starts_with('/') => self.beside(from, name),
            Import::Beside(name) => self.beside(from, name).or_else(|| in_include_dirs(name)),
            Import::Included(name) => in_include_dirs(name),
            Import::Imported(name) if (self.is_library)(name.split(['/', '.']).next()?) => None,
            Import::Imported(name) => self.beside(main, name),
        }
    }

    /// Looks beside a symbolic link, then beside its target.
    fn beside(&self, from: &SourceFile, name: &str) -> Option<SourceFile> {
        let existing = |file: &Path| self.follow(file.parent()?, name);
        let beside_target = || from.real.is_symlink().then(|| existing(&from.real.canonicalize().ok()?))?;
        let real = existing(&from.real).or_else(beside_target)?;
        let place = without_dots(&from.place.parent()?.join(name));
        Some(SourceFile { place, real, text: None, in_place: from.in_place || name.starts_with('/') })
    }

    /// The file that `name` means from `folder`, if there is one and a source may have it.
    fn follow(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = folder.join(name);
        let target = path.canonicalize().ok().filter(|target| target.is_file())?;
        let is_code = self.is_code(&path) && self.is_code(&target);
        (is_code || is_own_data(folder, Path::new(name), &target)).then_some(path)
    }
}

/// Resolves `..` by the text alone, without following links.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// Cuts the paths down, so that a program has one key wherever it is kept.
fn relative_to_common_folder(sources: Sources) -> Sources {
    let folders = || {
        sources
            .files
            .keys()
            .filter_map(|file| file.parent())
            .chain(sources.include_dirs.iter().map(PathBuf::as_path))
    };
    let common =
        sources.main().ancestors().skip(1).find(|folder| folders().all(|other| other.starts_with(folder)));
    let common = common.unwrap_or(Path::new("/")).to_owned();
    let relative = |path: PathBuf| path.strip_prefix(&common).unwrap_or(&path).to_owned();
    Sources {
        files: sources.files.into_iter().map(|(path, text)| (relative(path), text)).collect(),
        units: sources.units.into_iter().map(relative).collect(),
        include_dirs: sources.include_dirs.into_iter().map(relative).collect(),
        ..sources
    }
}
