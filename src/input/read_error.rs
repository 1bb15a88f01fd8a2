//! The error of a reader. It gathers the path of its field on the way out, so success pays nothing for it.

use std::fmt::{self, Write};

use serde::de::{Expected, Unexpected};

use super::names;
use crate::error::{Code, Error};

pub(super) type ReadResult<T> = Result<T, ReadError>;

#[derive(Debug)]
pub(super) struct ReadError(Box<Details>);

#[derive(Debug)]
struct Details {
    /// Its detail does not name the field yet.
    error: Error,
    /// Innermost first.
    path: Vec<Step>,
    /// Whether the detail goes on from the field's name ("is required"), or is a sentence of its own.
    follows_name: bool,
}

#[derive(Debug)]
enum Step {
    Key(String),
    Index(usize),
}

impl ReadError {
    /// A 400 whose text goes on from the name of the field.
    #[cold]
    pub(super) fn of_field(text: impl Into<String>) -> Self {
        Self(Box::new(Details { error: Error::new(Code::InvalidRequest, text), path: Vec::new(), follows_name: true }))
    }

    #[cold]
    pub(super) fn unknown(kind: &str, name: &str, known: &[&str]) -> Self {
        Self::of_field(format!("is not a known {kind}; {}", names::advice(name, known))).under(name)
    }

    #[cold]
    pub(super) fn under(mut self, key: &str) -> Self {
        self.0.path.push(Step::Key(names::shortened(key).to_owned()));
        self
    }

    #[cold]
    pub(super) fn at_index(mut self, index: usize) -> Self {
        self.0.path.push(Step::Index(index));
        self
    }

    pub(super) fn into_error(self, root: &str) -> Error {
        let Details { error, path, follows_name } = *self.0;
        let mut field = root.to_owned();
        for step in path.iter().rev() {
            // Writing to a string cannot fail.
            let _ = match step {
                Step::Key(key) if field.is_empty() => write!(field, "{key}"),
                Step::Key(key) => write!(field, ".{key}"),
                Step::Index(index) => write!(field, "[{index}]"),
            };
        }
        let subject = match (field.is_empty(), follows_name) {
            (true, true) if path.is_empty() => "the body ".to_owned(),
            (true, true) => "an empty name ".to_owned(),
            (true, false) => String::new(),
            (false, true) => format!("{field} "),
            (false, false) => format!("{field}: "),
        };
        Error { detail: subject + &error.detail, field: Some(field).filter(|field| !field.is_empty()), ..error }
    }
}

impl From<Error> for ReadError {
    #[cold]
    fn from(error: Error) -> Self {
        Self(Box::new(Details { error, path: Vec::new(), follows_name: false }))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.error.detail)
    }
}

impl std::error::Error for ReadError {}

impl serde::de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Error::new(Code::InvalidRequest, message.to_string()).into()
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("the text {}", names::quoted(text)),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Unsigned(value) => value.to_string(),
            Unexpected::Signed(value) => value.to_string(),
            Unexpected::Float(value) => format!("{value:?}"),
            Unexpected::Unit => "null".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "an object".to_owned(),
            other => other.to_string(),
        };
        Self::of_field(format!("must be {expected}, not {found}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Unsigned(_) | Unexpected::Signed(_) => Self::of_field("is out of range"),
            _ => Self::invalid_type(found, expected),
        }
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::of_field(format!("is {}; use one of: {}", names::quoted(name), known.join(", ")))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", name, known)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::of_field("is required").under(name)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::of_field("is given more than once").under(name)
    }
}
