//! The files on this computer, for the commands that import a level by its path. An upload never reaches them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::budget::Budget;
use crate::import::Files;
use crate::limits::Limits;

/// A file on disk may be far larger than an upload, and its reader holds nobody else up.
const WORK_FACTOR: u64 = 4;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        Some(fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).collect())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
    }
}

/// What reading one level from disk may spend.
pub fn budget(limits: &Limits) -> Budget {
    Budget::new((limits.work.max as u64).saturating_mul(WORK_FACTOR))
}

/// The `source` of a file's zones.
pub fn source_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Refuses two paths with one file name. Importing the second would delete the zones of the first.
pub fn check_sources(paths: &[PathBuf]) -> Result<(), String> {
    let mut seen = HashMap::new();
    for path in paths {
        if let Some(other) = seen.insert(source_of(path), path).filter(|other| *other != path) {
            return Err(format!(
                "{} and {} have one name, so each would replace the other's zones; \
                 import them one at a time, with their own --source or --world",
                other.display(),
                path.display()
            ));
        }
    }
    Ok(())
}
