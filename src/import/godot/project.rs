//! Where the files of a Godot project are.

use std::path::{Path, PathBuf};

use super::syntax::{Entries, Entry};
use crate::import::file_index::FileIndex;
use crate::import::files::Files;
use crate::import::references::{References, text_of};

const TEXT_ENDINGS: &[&str] = &[".tscn", ".tres", ".escn"];

/// A file as another names it.
pub struct Reference {
    pub path: String,
    pub uid: Option<String>,
}

pub struct Project<'a> {
    files: &'a dyn Files,
    by_uid: Option<FileIndex<'a>>,
}

impl<'a> Project<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, by_uid: None }
    }

    /// The file that a reference in `folder` leads to. As in Godot, its `uid` wins over its path, which may be stale.
    pub fn locate(&mut self, folder: &Path, reference: &Reference) -> PathBuf {
        let files = self.files;
        let above_with = |file| folder.ancestors().find(|above| files.is_file(&above.join(file)));
        let root = above_with("project.godot");
        // Without a project, `res://` is the nearest folder above that has the file.
        let path = match reference.path.strip_prefix("res://") {
            Some(name) => root.or_else(|| above_with(name)).unwrap_or(folder).join(name),
            None => folder.join(&reference.path),
        };
        let (Some(uid), Some(root), true) = (&reference.uid, root, is_text(&path)) else { return path };
        if text_of(files, &path).is_ok_and(|text| uid_in(&text).as_ref() == Some(uid)) {
            return path;
        }
        let index = self.by_uid.get_or_insert_with(|| FileIndex::new(files, vec![root.into()], TEXT_ENDINGS, uid_in));
        index.find(uid).cloned().unwrap_or(path)
    }
}

/// The text of the `project.godot` above a level, or none.
pub fn settings(references: &References) -> String {
    let mut folders = references.current().into_iter().flat_map(Path::ancestors).skip(1);
    folders.find_map(|folder| text_of(references.files(), &folder.join("project.godot")).ok()).unwrap_or_default()
}

pub fn is_binary(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "res" || ending == "scn")
}

pub fn is_text(path: &Path) -> bool {
    TEXT_ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending))
}

fn uid_in(text: &str) -> Option<String> {
    match Entries::new(text).next() {
        Ok(Some(Entry::Section(header))) => header.text("uid"),
        _ => None,
    }
}
