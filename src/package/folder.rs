//! Trees to and from folders on disk.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::PackageError;
use super::limits::SizeTally;
use super::tree::{Content, File, Tree, is_header, is_plain, joined};
use crate::problem::{ProblemError, is_clutter};

pub const LEADS_OUTSIDE: &str = "a link that leads outside the package, or nowhere";
/// The hidden names that formats give a meaning to.
const HIDDEN_BUT_READ: [&str; 2] = [".timelimit", ".cph"];

/// Follows links only as far as they stay inside `root`, or lead to a header of the repository that holds it.
pub fn read(root: &Path) -> Result<Tree, PackageError> {
    let root = root.canonicalize().map_err(ProblemError::io("read", root))?;
    let repository = root.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned);
    let mut walk =
        FolderWalk { repository, open: vec![root], tree: Tree::default(), tally: SizeTally::default() };
    walk.folder("")?;
    Ok(walk.tree)
}

struct FolderWalk {
    /// A contest's problems often share one `validation.h` or `testlib.h` by links.
    repository: Option<PathBuf>,
    /// The real paths of the folders being read, from the root down.
    open: Vec<PathBuf>,
    tree: Tree,
    tally: SizeTally,
}

impl FolderWalk {
    fn folder(&mut self, name: &str) -> Result<(), PackageError> {
        let folder = self.open[self.open.len() - 1].clone();
        for entry in folder.read_dir().map_err(ProblemError::io("read", &folder))? {
            let entry = entry.map_err(ProblemError::io("read", &folder))?;
            let own_name = entry.file_name().to_string_lossy().into_owned();
            if !is_clutter(&own_name)
                || HIDDEN_BUT_READ.contains(&own_name.as_str())
                || name.ends_with(".cph")
            {
                self.entry(joined(name, &own_name), entry.path())?;
            }
        }
        Ok(())
    }

    fn is_shared_header(&self, real: &Path) -> bool {
        self.repository.as_ref().is_some_and(|repository| real.starts_with(repository))
            && is_header(&real.to_string_lossy())
            && real.is_file()
    }

    fn entry(&mut self, name: String, path: PathBuf) -> Result<(), PackageError> {
        if let Some(target) = fs::read_link(&path).ok().filter(|_| !path.exists()) {
            self.tree.add_dangling_link(name, &target.to_string_lossy(), LEADS_OUTSIDE);
            return Ok(());
        }
        let real = if path.is_symlink() { path.canonicalize().ok() } else { Some(path) };
        let Some(real) = real.filter(|real| real.starts_with(&self.open[0]) || self.is_shared_header(real))
        else {
            self.tree.refused.insert(name, LEADS_OUTSIDE);
            return Ok(());
        };
        let metadata = real.metadata().map_err(ProblemError::io("read", &real))?;
        self.tally.add(&name, if metadata.is_file() { metadata.len() } else { 0 })?;
        if metadata.is_file() {
            self.tree.insert(name, on_disk(real, &metadata));
        } else if !metadata.is_dir() {
            self.tree.refused.insert(name, "not an ordinary file");
        } else if !self.open.contains(&real) {
            self.open.push(real);
            self.folder(&name)?;
            self.open.pop();
        }
        Ok(())
    }
}

/// One file that the user named, through any link.
pub fn read_file(path: &Path) -> Result<File, PackageError> {
    let metadata = path.metadata().map_err(ProblemError::io("read", path))?;
    if !metadata.is_file() {
        return Err(ProblemError::file(path, "it is not an ordinary file").into());
    }
    Ok(File { origin: Some(crate::problem::shown(path)), ..on_disk(path.to_owned(), &metadata) })
}

fn on_disk(path: PathBuf, metadata: &fs::Metadata) -> File {
    File {
        executable: metadata.permissions().mode() & 0o100 != 0,
        ..File::new(Content::Disk(path), metadata.len())
    }
}

/// Writes into a folder of our own making, which holds no links.
pub fn write(tree: &Tree, root: &Path) -> Result<(), PackageError> {
    let mut tally = SizeTally::default();
    for (name, file) in &tree.files {
        tally.add(name, file.size)?;
        if !is_plain(name) {
            return Err(PackageError::at(name, "this cannot be the name of a file"));
        }
    }
    for (name, file) in &tree.files {
        let place = file.origin.as_ref().unwrap_or(name);
        create(&root.join(name), file)
            .map_err(|error| PackageError::at(place, format!("cannot copy it: {error}")))?;
    }
    Ok(())
}

fn create(path: &Path, file: &File) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mode = if file.executable { 0o777 } else { 0o666 };
    let mut out = BufWriter::new(fs::File::options().write(true).create_new(true).mode(mode).open(path)?);
    file.copy_to(&mut out)?;
    out.flush()
}
