//! A seed, as a request gives it.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

pub(super) const NAME: &str = "$seed";

/// Any text. A JSON number counts as its digits, however many, and `42.0` as `42`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeedText(pub String);

impl<'de> Deserialize<'de> for SeedText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, SeedVisitor)
    }
}

struct SeedVisitor;

impl<'de> Visitor<'de> for SeedVisitor {
    type Value = SeedText;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text or a number")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<SeedText, E> {
        Ok(SeedText(text.to_owned()))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<SeedText, D::Error> {
        deserializer.deserialize_any(self)
    }
}
