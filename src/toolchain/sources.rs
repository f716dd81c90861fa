//! A program's own files, collected in memory to be hashed and then copied into the cache.
//!
//! Compilers and runs see only the copies. So what was hashed is what is built, odd paths and encodings
//! never reach a compiler, and a solution can read its sources but not the folder around them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use super::cache::Key;
use super::encoding;
use super::error::BuildError;
use super::imports::{Import, imports};
use super::language::Language;
use super::settings::Family;
use super::source_access::{Usage, is_code, may_have};
use crate::exec::ByteSize;

const MOST_BYTES: ByteSize = ByteSize::mib(64);
const LARGEST_PACKAGE_DATA: u64 = 1 << 20;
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
    /// Of the files' own names and texts, without their folders.
    pub content_hash: String,
    /// A compile error, if a file's encoding would change the program.
    pub misread: Option<String>,
    /// Lines to add to a compile error, about files that were withheld or decoded with loss.
    pub advice: Vec<String>,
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
        // A neighbour that only has the name of its class gives way to it.
        if self.units.contains(&new) || (self.files.contains_key(&new) && !name.ends_with(".java")) {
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

/// One file, waiting to be collected.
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

    pub fn path(&self) -> &Path {
        &self.real
    }

    /// The same file, which the compiler is to find at `place`.
    pub fn placed_at(self, place: &Path) -> Self {
        Self { place: without_dots(place), ..self }
    }

    fn at(path: PathBuf) -> Self {
        Self { place: without_dots(&path), real: path, text: None, in_place: false }
    }

    /// Looks beside a symbolic link, then beside its target. `follow` finds `name` from a folder.
    fn beside(&self, name: &str, follow: &mut dyn FnMut(&Path) -> Option<PathBuf>) -> Option<Self> {
        let target = self.real.is_symlink().then(|| self.real.canonicalize().ok()).flatten();
        let real =
            [Some(&self.real), target.as_ref()].into_iter().find_map(|file| follow(file?.parent()?))?;
        let place = without_dots(&self.place.parent()?.join(name));
        Some(Self { place, real, text: None, in_place: self.in_place || name.starts_with('/') })
    }
}

/// Follows the mentions in a program's files to all the files that it needs.
pub struct SourceCollector<'a> {
    pub language: &'a Language,
    /// Absolute.
    pub include_dirs: &'a [PathBuf],
    /// Whether a Python module comes with the interpreter, and so is not a solution that has its name.
    pub is_library: &'a dyn Fn(&str) -> bool,
    pub is_closed: &'a dyn Fn(&Path) -> bool,
}

impl SourceCollector<'_> {
    /// `units` are compiled, the first being the main one. `extras` are only copied.
    pub fn collect(&self, units: Vec<SourceFile>, extras: Vec<SourceFile>) -> Result<Sources, BuildError> {
        let main = units[0].real.clone();
        let import_root = SourceFile::at(main.clone());
        let mut sources =
            Sources { units: units.iter().map(|unit| unit.place.clone()).collect(), ..Sources::default() };
        let mut pending: Vec<SourceFile> = extras.into_iter().chain(units).collect();
        let (mut total, mut content) = (0, Key::new("sources"));
        while let Some(mut file) = pending.pop() {
            if (if file.in_place { &sources.in_place } else { &sources.files }).contains_key(&file.place) {
                continue;
            }
            let mut bytes = file.text.take().map_or_else(|| read_source(&file.real), Ok)?;
            let name = file.place.file_name().unwrap_or_default().display().to_string();
            let is_code = sources.units.contains(&file.place) || is_code(self.language, &file.place);
            if is_code {
                bytes = self.decode(&name, &bytes, &mut sources);
            }
            // To these compilers CRLF is LF, so a checkout that changes only that changes nothing.
            content = match str::from_utf8(&bytes) {
                Ok(text) if is_code && self.language.family != Family::Other => {
                    content.with(text.replace("\r\n", "\n"))
                }
                _ => content.with(&bytes),
            }
            .with(&name);
            total += bytes.len() as u64;
            if total > MOST_BYTES.0 || sources.originals.len() >= MOST_FILES {
                let reason = format!("its sources pass {MOST_BYTES} or {MOST_FILES} files");
                return Err(BuildError::unbuildable(&main, reason));
            }
            for import in imports(self.language.family, &file.place, &String::from_utf8_lossy(&bytes)) {
                pending.extend(self.resolve(&import, &file, &import_root, &mut sources));
            }
            if self.language.family == Family::Python && name == "__init__.py" {
                pending.extend(self.package_data(&file, &import_root, &mut sources));
            }
            let is_there = file
                .place
                .canonicalize()
                .is_ok_and(|place| file.real.canonicalize().is_ok_and(|real| real == place));
            sources.originals.push(if is_there { file.place.clone() } else { file.real });
            (if file.in_place { &mut sources.in_place } else { &mut sources.files })
                .insert(file.place, bytes);
        }
        sources.content_hash = content.hex();
        sources.originals.sort_by_key(|path| (*path != import_root.place, path.clone()));
        sources
            .include_dirs
            .sort_by_key(|used| self.include_dirs.iter().position(|dir| without_dots(dir) == *used));
        Ok(relative_to_common_folder(sources))
    }

    /// The files beside a package's modules, which it may read as it runs.
    fn package_data(&self, init: &SourceFile, main: &SourceFile, sources: &mut Sources) -> Vec<SourceFile> {
        let entries = fs::read_dir(init.real.with_file_name("")).into_iter().flatten().flatten();
        let small =
            entries.filter(|entry| entry.metadata().is_ok_and(|file| file.len() <= LARGEST_PACKAGE_DATA));
        let mut names: Vec<String> = small.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| !is_clutter(name.as_ref()) && !is_code(self.language, name.as_ref()));
        names.sort();
        names
            .into_iter()
            .filter_map(|name| self.resolve(&Import::Embedded(name), init, main, sources))
            .collect()
    }

    fn decode(&self, name: &str, saved: &[u8], sources: &mut Sources) -> Vec<u8> {
        let decoded = encoding::decode(self.language, saved);
        if let Some((line, reason)) = decoded.misread {
            sources.misread = Some(format!("{name}:{line}: error: {reason}; {}", encoding::ADVICE));
        } else if decoded.is_lossy {
            sources.advice.push(format!("\nnote: {name} is not UTF-8; {}", encoding::ADVICE));
        }
        decoded.bytes
    }

    fn resolve(
        &self,
        import: &Import,
        from: &SourceFile,
        main: &SourceFile,
        sources: &mut Sources,
    ) -> Option<SourceFile> {
        let (name, usage) = match import {
            Import::Embedded(name) => (name, Usage::Embedded),
            Import::Beside(name) | Import::Included(name) | Import::Imported(name) => (name, Usage::Compiled),
        };
        let mut is_withheld = false;
        let mut follow = |folder: &Path| {
            let path = folder.join(name);
            let target = path.canonicalize().ok().filter(|target| target.is_file())?;
            let is_allowed = !(self.is_closed)(&target)
                && may_have(self.language, usage, folder, Path::new(name), &target);
            is_withheld |= !is_allowed;
            is_allowed.then_some(path)
        };
        let beside = match import {
            Import::Included(_) if !name.starts_with('/') => None,
            Import::Imported(_) if (self.is_library)(name.split(['/', '.']).next()?) => return None,
            Import::Imported(_) => main.beside(name, &mut follow),
            // A relative import cannot climb above the folder in which its package was found.
            _ if self.language.family == Family::Python => from.beside(name, &mut follow).filter(|file| {
                let mut roots =
                    main.place.parent().into_iter().chain(self.include_dirs.iter().map(PathBuf::as_path));
                roots.any(|root| file.place.starts_with(root))
            }),
            _ => from.beside(name, &mut follow),
        };
        let found = beside.or_else(|| {
            let is_relative_import =
                self.language.family == Family::Python && !matches!(import, Import::Imported(_));
            let is_searched = !is_relative_import && !name.starts_with('/');
            let dir = self.include_dirs.iter().find(|dir| is_searched && follow(dir).is_some())?;
            if !sources.include_dirs.contains(&without_dots(dir)) {
                sources.include_dirs.push(without_dots(dir));
            }
            Some(SourceFile::at(dir.join(name)))
        });
        if found.is_none() && is_withheld {
            sources.advice.push(format!(
                "\nnote: {name} is closed to the compiler, which gets only code in its own language, and data from \
                 below the source's folder that is no stored case; a submission gets no other solution"
            ));
        }
        found
    }
}

/// Hidden files, and what editors and interpreters leave behind.
pub fn is_clutter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__pycache__"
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
