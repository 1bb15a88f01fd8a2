//! A value that is passed over now, and read later.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

pub(super) const NAME: &str = "$raw";

/// The text of one well-formed JSON value. The body is scanned once for it, and twice for `serde_json`'s `RawValue`.
pub struct RawJson<'a>(pub &'a str);

impl<'a, 'de: 'a> Deserialize<'de> for RawJson<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, RawVisitor).map(Self)
    }
}

struct RawVisitor;

impl<'de> Visitor<'de> for RawVisitor {
    type Value = &'de str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_borrowed_str<E: Error>(self, json: &'de str) -> Result<&'de str, E> {
        Ok(json)
    }
}
