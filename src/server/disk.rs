//! The files on this computer, for the commands that import a level by its path. An upload never reaches them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::budget::Budget;
use crate::import::{Files, without_dots};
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

/// Where a file is, for telling it from others of its name.
pub struct Whereabouts {
    /// No link is resolved, so that it stays the same when a deployment points a link at a new release.
    pub full_path: String,
    /// From the root of its project, if it is in one, after the project's name if that has one: `Ducks:maps/pond.tscn`.
    pub project_path: Option<String>,
}

impl Whereabouts {
    pub fn of(path: &Path) -> Self {
        let full_path = without_dots(&std::path::absolute(path).unwrap_or_else(|_| path.into()));
        let project_path = full_path.ancestors().skip(1).find_map(|folder| {
            Some(format!("{}{}", project_label(folder)?, full_path.strip_prefix(folder).ok()?.display()))
        });
        Self { full_path: full_path.display().to_string(), project_path }
    }
}

/// If `folder` is the root of a Godot or Unity project, its name and a colon. If it is a git repository, nothing.
fn project_label(folder: &Path) -> Option<String> {
    let settings = [("project.godot", "config/name="), ("ProjectSettings/ProjectSettings.asset", "productName:")];
    let label = settings.into_iter().find_map(|(file, key)| {
        let text = String::from_utf8_lossy(&fs::read(folder.join(file)).ok()?).into_owned();
        let name = text.lines().find_map(|line| line.trim().strip_prefix(key));
        Some(name.map(|name| format!("{}:", name.trim().trim_matches('"'))).unwrap_or_default())
    });
    label.or_else(|| [".git", "ProjectSettings"].iter().any(|mark| folder.join(mark).exists()).then(String::new))
}

/// Refuses two paths with one file name, which could be taken for two versions of one file.
pub fn check_sources(paths: &[PathBuf]) -> Result<(), String> {
    let mut seen = HashMap::new();
    for path in paths {
        if let Some(other) = seen.insert(source_of(path), path).filter(|other| *other != path) {
            return Err(format!(
                "{} and {} have one name; import them one at a time, each with its own --prefix, --source or --world",
                other.display(),
                path.display()
            ));
        }
    }
    Ok(())
}
