//! Paths as they are shown to users.

use std::path::Path;

/// A path as the user would type it: relative when it lies under the working directory.
pub fn shown(path: &Path) -> String {
    relative_to(path, &std::env::current_dir().unwrap_or_default())
}

pub fn relative_to(path: &Path, base: &Path) -> String {
    match path.strip_prefix(base) {
        Ok(rest) if rest.as_os_str().is_empty() => ".".to_owned(),
        Ok(rest) => spelled(rest),
        Err(_) => spelled(path),
    }
}

/// Bytes that are not UTF-8, as an archive from Windows leaves them, are escaped so that names stay apart.
fn spelled(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
