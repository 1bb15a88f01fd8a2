//! The Unity project around a scene: where each prefab is, and what its layers are called.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::yaml::{documents, element};
use crate::import::files::Files;
use crate::import::references::text_of;
use crate::import::refusal::Reason;

/// Finds prefabs by GUID, looking through no more folders than it must.
pub struct Project<'a> {
    files: &'a dyn Files,
    root: PathBuf,
    unvisited: VecDeque<PathBuf>,
    /// Links between folders can form loops.
    visited: HashSet<PathBuf>,
    prefabs: HashMap<String, PathBuf>,
}

impl<'a> Project<'a> {
    /// The project that holds `folder`, or else the folder itself.
    pub fn around(files: &'a dyn Files, folder: &Path) -> Self {
        let (root, unvisited) = match root(files, folder) {
            Some(root) => (root, ["Assets", "Packages", "Library/PackageCache"].map(|name| root.join(name)).into()),
            None => (folder, [folder.into()].into()),
        };
        Self { files, root: root.into(), unvisited, visited: HashSet::new(), prefabs: HashMap::new() }
    }

    pub fn prefab(&mut self, guid: &str) -> Result<PathBuf, Reason> {
        loop {
            if let Some(path) = self.prefabs.get(guid) {
                return Ok(path.clone());
            }
            let Some(folder) = self.unvisited.pop_front() else {
                let root = self.root.display();
                return Err(format!(
                    "no .prefab.meta under {root} has its guid; it is a model, or its prefab is missing"
                ));
            };
            self.visit(&folder);
        }
    }

    fn visit(&mut self, folder: &Path) {
        if !self.visited.insert(self.files.canonical(folder)) {
            return;
        }
        let mut paths = self.files.list(folder).unwrap_or_default();
        paths.sort();
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            if name.ends_with(".prefab.meta") {
                let text = text_of(self.files, &path).unwrap_or_default();
                if let Some(guid) = text.lines().find_map(|line| line.strip_prefix("guid:")) {
                    self.prefabs.entry(guid.trim().into()).or_insert_with(|| path.with_extension(""));
                }
            } else if !name.starts_with('.') && !name.ends_with('~') && !self.files.is_file(&path) {
                // Unity ignores those two kinds of folder too.
                self.unvisited.push_back(path);
            }
        }
    }
}

fn root<'a>(files: &dyn Files, folder: &'a Path) -> Option<&'a Path> {
    let above_assets = || folder.ancestors().find(|above| above.ends_with("Assets"))?.parent();
    folder.ancestors().find(|above| files.list(&above.join("ProjectSettings")).is_some()).or_else(above_assets)
}

/// The names that the project around `folder` gives to its layers, by number.
pub fn layer_names(files: &dyn Files, folder: &Path) -> HashMap<usize, String> {
    let text = root(files, folder).and_then(|root| text_of(files, &root.join("ProjectSettings/TagManager.asset")).ok());
    let mut names = HashMap::new();
    for document in documents(&text.unwrap_or_default()) {
        // The names are a convenience: settings that cannot be read leave the layers their numbers.
        let _ = document.walk(|path, name| {
            if let Some((layer, "")) = element(path, "layers").filter(|_| name != "~") {
                names.insert(layer, name.into());
            }
            Ok(())
        });
    }
    names
}
