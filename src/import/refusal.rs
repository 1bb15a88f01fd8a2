//! The two ways in which reading fails: an error refuses the whole file, and a [`Reason`] skips one object.

use std::fmt::Display;

use crate::error::{Code, Error, Result};

/// Why an object is skipped, as a clause that can follow its name.
pub type Reason = String;

/// Ends the reason for skipping a point.
pub const POINT_RADIUS: &str = "--point-radius imports it as a circle";

pub fn invalid_file(detail: impl Into<String>) -> Error {
    Error::new(Code::InvalidFile, detail)
}

pub fn invalid_line(line: usize, detail: impl Display) -> Error {
    invalid_file(format!("line {line}: {detail}"))
}

/// Tells a fault in one object, which is the reason to skip it, from a limit, which refuses the whole file.
pub fn skippable<T>(outcome: Result<T>) -> Result<Result<T, Reason>> {
    match outcome {
        Err(Error { code: Code::InvalidRequest | Code::InvalidGeometry, detail, .. }) => Ok(Err(detail)),
        outcome => outcome.map(Ok),
    }
}

/// As much of a file's text as a message should repeat.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
