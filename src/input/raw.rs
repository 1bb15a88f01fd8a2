//! A value that is passed over now, and read later.

use std::fmt;

use compact_str::CompactString;
use serde::de::{Deserialize, Deserializer, Error, Visitor};
use serde_json::value::RawValue;

pub(super) const NAME: &str = "$raw";

/// The text of one well-formed JSON value. The body is scanned once for it, and twice for `serde_json`'s `RawValue`.
#[derive(Clone, Copy)]
pub struct RawJson<'a>(pub &'a str);

impl<'a> From<&'a RawValue> for RawJson<'a> {
    fn from(value: &'a RawValue) -> Self {
        Self(value.get())
    }
}

impl<'a, 'de: 'a> Deserialize<'de> for RawJson<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, RawVisitor).map(Self)
    }
}

/// A copy of a [`RawJson`], for a request that outlives its text.
pub struct OwnedJson(pub CompactString);

impl<'de> Deserialize<'de> for OwnedJson {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        RawJson::deserialize(deserializer).map(|json| Self(json.0.into()))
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
