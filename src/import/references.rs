//! Follows references from one file to another, within bounds. A file that came on its own can follow none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::encoding::decode;
use super::files::Files;
use super::refusal::{Reason, excerpt, invalid_file};
use crate::error::{Error, Result};
use crate::limits::Limit;

const NESTING: Limit = Limit::fixed(64, "files nested in one another");
/// A few dozen files that each hold the next one twice describe more objects than any memory holds.
const OBJECTS: Limit = Limit::fixed(4_000_000, "objects in a level, counting those of its prefabs and instances");

pub struct References<'a> {
    files: &'a dyn Files,
    /// The level, then each file being read on behalf of the one before.
    open: Vec<PathBuf>,
    objects: usize,
}

static NO_FILES: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();

impl<'a> References<'a> {
    pub fn new(level: &Path, files: &'a dyn Files) -> Self {
        Self { files, open: vec![files.canonical(level)], objects: 0 }
    }

    /// For a file that came on its own, as an upload does.
    pub fn none() -> Self {
        Self { files: &NO_FILES, open: Vec::new(), objects: 0 }
    }

    pub fn files(&self) -> &'a dyn Files {
        self.files
    }

    /// The folder of the file being read, in which to look for `wanted`.
    pub fn folder(&self, wanted: &str) -> Result<&Path, Reason> {
        self.open.last().and_then(|file| file.parent()).ok_or_else(|| {
            format!(
                "it needs {}, and the server opens no file that an upload names; \
                 use the command line: zonekeeper import FILE",
                excerpt(wanted)
            )
        })
    }

    /// Gives the text of a file, which is the one being read until [`Self::leave`].
    pub fn enter(&mut self, path: &Path) -> Result<Result<String, Reason>> {
        self.enter_with(path, text_of)
    }

    /// As [`Self::enter`], giving what `read` makes of the file.
    pub fn enter_with<T>(
        &mut self,
        path: &Path,
        read: impl FnOnce(&dyn Files, &Path) -> Result<T, Reason>,
    ) -> Result<Result<T, Reason>> {
        let path = self.files.canonical(path);
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            let cycle: Vec<_> = self.open[first..].iter().chain([&path]).map(|path| file_name(path)).collect();
            return Err(invalid_file(format!("files contain one another in a cycle: {}", cycle.join(" → "))));
        }
        NESTING.check(self.open.len())?;
        let content = read(self.files, &path);
        if content.is_ok() {
            self.open.push(path);
        }
        Ok(content)
    }

    /// Ends the reading of a file, and names the file in its error.
    pub fn leave<T>(&mut self, outcome: Result<T>) -> Result<T> {
        let name = self.open.pop().map(|path| file_name(&path)).unwrap_or_default();
        outcome.map_err(|error| Error { detail: format!("in {name}: {}", error.detail), ..error })
    }

    /// Counts objects that are about to be made.
    pub fn count(&mut self, objects: usize) -> Result<()> {
        self.objects += objects;
        if self.objects > OBJECTS.max { Err(OBJECTS.exceeded()) } else { Ok(()) }
    }
}

/// The bytes of an ordinary file. A device or a pipe might never end.
pub fn bytes_of(files: &dyn Files, path: &Path) -> Result<Vec<u8>, Reason> {
    let name = file_name(path);
    if !files.is_file(path) {
        return Err(format!("it needs {name}, which is not at {}", excerpt(&path.to_string_lossy())));
    }
    files.read(path).map_err(|cause| format!("it needs {name}, which cannot be read: {cause}"))
}

pub fn text_of(files: &dyn Files, path: &Path) -> Result<String, Reason> {
    decode(&bytes_of(files, path)?).map(String::from).map_err(|error| format!("it needs {}: {error}", file_name(path)))
}

fn file_name(path: &Path) -> String {
    excerpt(&path.file_name().unwrap_or_default().to_string_lossy())
}
