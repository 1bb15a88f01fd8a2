//! Follows references from one file to another, within bounds. A file that came on its own can follow none.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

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
    shared: SharedFiles,
}

/// What has been made of the files that levels refer to. Several levels can share it, while those files do not change.
#[derive(Clone, Default)]
pub struct SharedFiles(Rc<RefCell<HashMap<PathBuf, Rc<dyn Any>>>>);

static NO_FILES: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();

impl<'a> References<'a> {
    pub fn new(level: &Path, files: &'a dyn Files) -> Self {
        Self { files, open: vec![files.canonical(level)], objects: 0, shared: SharedFiles::default() }
    }

    /// For a file that came on its own, as an upload does.
    pub fn none() -> Self {
        Self { files: &NO_FILES, open: Vec::new(), objects: 0, shared: SharedFiles::default() }
    }

    #[cfg(feature = "server")]
    pub fn sharing(self, shared: &SharedFiles) -> Self {
        Self { shared: shared.clone(), ..self }
    }

    /// What was [remembered](Self::remember) of the file at `path`.
    pub fn recall<T: Any>(&self, path: &Path) -> Option<Rc<T>> {
        self.shared.0.borrow().get(&self.files.canonical(path))?.clone().downcast().ok()
    }

    pub fn remember<T: Any>(&self, path: &Path, content: T) -> Rc<T> {
        let content = Rc::new(content);
        self.shared.0.borrow_mut().insert(self.files.canonical(path), content.clone());
        content
    }

    pub fn files(&self) -> &'a dyn Files {
        self.files
    }

    /// The file being read, unless it came on its own.
    pub fn current(&self) -> Option<&Path> {
        self.open.last().map(PathBuf::as_path)
    }

    /// The folder of the file being read, in which to look for `wanted`.
    pub fn folder(&self, wanted: &str) -> Result<&Path, Reason> {
        self.current().and_then(Path::parent).ok_or_else(|| {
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
