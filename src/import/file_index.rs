//! Finds a project's file by the id that is written inside it, looking through no more folders than it must.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::files::Files;
use super::references::text_of;

pub struct FileIndex<'a> {
    files: &'a dyn Files,
    /// How the names of the files to look in end, in lower case.
    endings: &'static [&'static str],
    id_in: fn(&str) -> Option<String>,
    unvisited: VecDeque<PathBuf>,
    /// Links between folders can form loops.
    visited: HashSet<PathBuf>,
    found: HashMap<String, PathBuf>,
}

impl<'a> FileIndex<'a> {
    pub fn new(
        files: &'a dyn Files,
        folders: Vec<PathBuf>,
        endings: &'static [&'static str],
        id_in: fn(&str) -> Option<String>,
    ) -> Self {
        Self { files, endings, id_in, unvisited: folders.into(), visited: HashSet::new(), found: HashMap::new() }
    }

    pub fn find(&mut self, id: &str) -> Option<&PathBuf> {
        while !self.found.contains_key(id) {
            let folder = self.unvisited.pop_front()?;
            self.visit(&folder);
        }
        self.found.get(id)
    }

    fn visit(&mut self, folder: &Path) {
        if !self.visited.insert(self.files.canonical(folder)) {
            return;
        }
        let mut paths = self.files.list(folder).unwrap_or_default();
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if self.endings.iter().any(|ending| name.ends_with(ending)) {
                if let Some(id) = text_of(self.files, &path).ok().and_then(|text| (self.id_in)(&text)) {
                    self.found.entry(id).or_insert(path);
                }
            } else if !name.starts_with('.') && !name.ends_with('~') && !self.files.is_file(&path) {
                // The editors ignore those two kinds of folder too.
                self.unvisited.push_back(path);
            }
        }
    }
}
