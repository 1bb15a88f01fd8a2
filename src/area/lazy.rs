//! A value that is built on first use, by a builder that may fail, and that nobody ever waits for.

use std::sync::OnceLock;

use crate::error::Result;

pub struct Lazy<T>(OnceLock<T>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    /// Threads that arrive together each build the value, and all use the first that is finished. After a failure,
    /// the next call builds again.
    pub fn get_or_build(&self, build: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.0.get() {
            return Ok(value);
        }
        let value = build()?;
        Ok(self.0.get_or_init(|| value))
    }
}
