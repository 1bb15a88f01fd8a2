//! JSON in files that other programs write: unknown members are ignored, and a fault in the syntax has a line.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess};
use serde_json::Value;
use serde_json::value::RawValue;

use super::refusal::{Reason, excerpt, invalid_file, invalid_line};
use crate::error::{Error, Result};
use crate::input::{self, RawJson};
use crate::limits::Limit;

/// Far above the limit on a zone's properties, which are checked later. Parsed JSON is many times its text.
const PROPERTY_TEXT: Limit = Limit::fixed(4 << 20, "bytes in an object's properties");

/// Twice the default limit on zones. A body could hold ten times as many, and listing them would take half a gigabyte.
const MOST_ITEMS: usize = 2_000_000;

/// The items of a list, each still to be read.
pub type Items<'a> = Listed<&'a RawValue>;

/// A list of no more than [`MOST_ITEMS`].
pub struct Listed<T>(pub Vec<T>);

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Listed<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            if self.0.len() == MOST_ITEMS {
                return Err(de::Error::custom(format_args!("a list has more than {MOST_ITEMS} items; split the file")));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

/// A whole file.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| refusal(&cause))
}

/// One value of a file whose syntax is known to be sound.
pub fn parse_part<'a, T: Deserialize<'a>>(part: &'a RawValue) -> Result<T, Reason> {
    serde_json::from_str(part.get()).map_err(|cause| message(&cause))
}

/// As [`parse_part`], but much quicker where most of the value is ignored or kept as a [`RawJson`].
pub fn split_part<'a, T: Deserialize<'a>>(part: RawJson<'a>) -> Result<T, Reason> {
    input::from_checked_json(part.0).map_err(|cause| message(&cause))
}

pub fn parse_properties<'a>(properties: Option<impl Into<RawJson<'a>>>) -> Result<Value> {
    let Some(RawJson(properties)) = properties.map(Into::into) else { return Ok(Value::Null) };
    PROPERTY_TEXT.check(properties.len())?;
    serde_json::from_str(properties)
        .map_err(|cause| invalid_file(format!("an object's properties cannot be read: {}", message(&cause))))
}

pub fn refusal(cause: &serde_json::Error) -> Error {
    let hint = if cause.is_eof() { "; the file is cut short" } else { "" };
    invalid_line(cause.line(), format_args!("{} at column {} of the JSON{hint}", message(cause), cause.column()))
}

/// Without the position that `serde_json` appends.
pub fn message(cause: &serde_json::Error) -> String {
    let text = cause.to_string();
    excerpt(text.rsplit_once(" at line ").map_or(&text, |(message, _)| message))
}

/// The number that `text` spells, if JSON would spell it so.
pub fn json_number(text: &str) -> Option<Value> {
    text.parse::<serde_json::Number>().ok().map(Into::into)
}

/// Reads `true` or `1` as true, and anything else as false.
pub fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(matches!(<&RawValue>::deserialize(deserializer)?.get(), "true" | "1"))
}
