//! JSON in files that other programs write: unknown members are ignored, and a fault in the syntax has a line.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::references::{Reason, excerpt};
use super::{invalid_file, invalid_line};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// Far above the limit on a zone's properties, which are checked later. Parsed JSON is many times its text.
const PROPERTY_TEXT: Limit = Limit::fixed(4 << 20, "bytes in an object's properties");

/// A whole file.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| refusal(&cause))
}

/// One value of a file whose syntax is known to be sound.
pub fn parse_part<'a, T: Deserialize<'a>>(part: &'a RawValue) -> Result<T, Reason> {
    serde_json::from_str(part.get()).map_err(|cause| message(&cause))
}

pub fn parse_properties(properties: Option<&RawValue>) -> Result<Value> {
    let Some(properties) = properties else { return Ok(Value::Null) };
    PROPERTY_TEXT.check(properties.get().len())?;
    parse_part(properties).map_err(|reason| invalid_file(format!("an object's properties cannot be read: {reason}")))
}

pub fn refusal(cause: &serde_json::Error) -> Error {
    let hint = if cause.is_eof() { "; the file is cut short" } else { "" };
    invalid_line(cause.line(), format_args!("{} at column {} of the JSON{hint}", message(cause), cause.column()))
}

/// Without the position that `serde_json` appends.
fn message(cause: &serde_json::Error) -> String {
    let text = cause.to_string();
    excerpt(text.rsplit_once(" at line ").map_or(&text, |(message, _)| message))
}
