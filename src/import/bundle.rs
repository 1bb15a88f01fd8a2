//! A level that is uploaded together with the files that it refers to.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::encoding::from_base64;
use super::files::{Files, without_dots};
use super::level::Level;
use super::read::read_file;
use super::read_options::ReadOptions;
use super::refusal::invalid_file;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::input::{self, quoted};
use crate::limits::{Limit, Limits};

/// Readers look for a file in each folder above a level, so both are bounded.
const PATH: Limit = Limit::fixed(1024, "bytes in the path of an uploaded file");
const DEPTH: Limit = Limit::fixed(32, "folders above an uploaded file");
const FILES: Limit = Limit::fixed(20_000, "files in one upload");

/// A level can name one large file again and again, and each reading of it is work that no reader counts.
const READING: Limit = Limit::fixed(512 << 20, "bytes read from the files of one upload, counting each time");

pub struct Bundle {
    files: BTreeMap<PathBuf, Vec<u8>>,
    level: PathBuf,
    bytes_read: Cell<usize>,
}

impl Bundle {
    /// `body` is `{"files": {path: content in base64}}`, and `level` is one of those paths.
    pub fn from_json(body: &[u8], level: &str, budget: &mut Budget) -> Result<Self> {
        #[derive(Deserialize)]
        struct Upload {
            files: BTreeMap<String, String>,
        }

        // Its files may hold far more work than its size suggests.
        budget.end_trial_unless_left(READING.max)?;
        budget.spend(body.len())?;
        budget.allocate(2 * body.len())?;
        let Upload { files } = serde_json::from_str(&input::text(body)?).map_err(|cause| {
            Error::invalid("file", format!(r#"with file, the body is {{"files": {{path: base64}}}}: {cause}"#))
        })?;
        FILES.check(files.len())?;
        let decoded = files.into_iter().map(|(path, content)| {
            let content =
                from_base64(&content).map_err(|reason| invalid_file(format!("{} {reason}", quoted(&path))))?;
            Ok((checked_path(&path)?, content))
        });
        let bundle = Self { files: decoded.collect::<Result<_>>()?, level: checked_path(level)?, bytes_read: 0.into() };
        if !bundle.files.contains_key(&bundle.level) {
            return Err(Error::invalid("file", format!("file is {}, which is not among the files", quoted(level))));
        }
        Ok(bundle)
    }

    pub fn read_level(&self, options: &ReadOptions, limits: &Limits, budget: &mut Budget) -> Result<Level> {
        let level = read_file(&self.level, self, options, limits, budget);
        READING.check(self.bytes_read.get())?;
        level
    }

    /// Returns whether that much may still be read.
    fn count(&self, bytes: usize) -> bool {
        self.bytes_read.set(self.bytes_read.get().saturating_add(bytes));
        self.bytes_read.get() <= READING.max
    }

    fn content(&self, path: &Path) -> Option<&Vec<u8>> {
        self.count(path.as_os_str().len()).then(|| self.files.get(&self.canonical(path)))?
    }
}

fn checked_path(text: &str) -> Result<PathBuf> {
    PATH.check(text.len())?;
    let path = without_dots(Path::new(&text.replace('\\', "/")));
    DEPTH.check(path.components().count().saturating_sub(1))?;
    Ok(path)
}

impl Files for Bundle {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let content = self.content(path).filter(|content| self.count(content.len()));
        content.cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.content(path).is_some()
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.files.list(folder)
    }

    /// A file that came with no folder stands for any of its name that is missing, as when a few are picked by hand.
    fn canonical(&self, path: &Path) -> PathBuf {
        let path = without_dots(path);
        let loose = path.file_name().map(PathBuf::from).filter(|name| self.files.contains_key(name));
        loose.filter(|_| !self.files.contains_key(&path)).unwrap_or(path)
    }
}
