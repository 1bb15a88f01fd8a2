//! How the host hands over the files that a level refers to. The engine opens none itself.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};

/// The files of a game's project: a level, and the prefabs, scenes, templates and tile sets that it refers to.
///
/// A `BTreeMap` from paths to contents is one. For files on disk, each method is a line or two of `std::fs`. A level
/// can name any path, so an implementation for levels that are not trusted must refuse those outside the project.
pub trait Files {
    /// The content of a file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Whether `path` is an ordinary file. Nothing else is read, since a device or a pipe might never end.
    fn is_file(&self, path: &Path) -> bool;

    /// The paths of the files and folders directly inside `folder`, in any order. `None` if it is not a folder.
    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>>;

    /// The one path that stands for all spellings of `path`. By default, `.` and `..` are resolved and no links are.
    fn canonical(&self, path: &Path) -> PathBuf {
        without_dots(path)
    }
}

/// `path` with `.` and `..` resolved, and no links.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => drop(resolved.pop()),
            other => resolved.push(other),
        }
    }
    resolved
}

/// Files in memory. Keys are paths with no `.` or `..` in them, such as `maps/town.tmx`.
impl<Content: AsRef<[u8]>> Files for BTreeMap<PathBuf, Content> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let content = self.get(&self.canonical(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(content.as_ref().to_vec())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.contains_key(&self.canonical(path))
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let folder = self.canonical(folder);
        let inside = self.range(folder.clone()..).map_while(|(path, _)| path.strip_prefix(&folder).ok());
        let names: BTreeSet<_> = inside.filter_map(|path| path.components().next()).collect();
        (!names.is_empty()).then(|| names.into_iter().map(|name| folder.join(name)).collect())
    }
}
