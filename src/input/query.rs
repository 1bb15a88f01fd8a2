//! The `serde` deserializer for query strings.

use std::borrow::Cow;

use serde::de::value::{BorrowedStrDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::read_error::{ReadError, ReadResult};
use super::{caps, names, number, position};
use crate::error::Result;

/// Every route takes these, whether or not its own struct names them.
const EVERYWHERE: &[&str] = &["world"];

/// Reads a query string, without its `?`, into a struct.
///
/// A parameter that repeats fills a `Vec`. One with an empty value is absent, and one with no `=` is `true`.
pub fn from_query<T: DeserializeOwned>(query: &str) -> Result<T> {
    T::deserialize(Query(query)).map_err(|error| error.into_error(""))
}

/// The values of one parameter, empty ones included, whatever else the query string holds.
pub fn parameter<'a>(query: &'a str, name: &'static str) -> impl Iterator<Item = Cow<'a, str>> {
    pairs(query).filter(move |(key, _)| names::spells(key, name)).map(|(_, value)| value.unwrap_or_default())
}

/// Each key with its value. On text this short, `split(['&'])` is quicker than `split('&')`.
fn pairs(query: &str) -> impl Iterator<Item = (Cow<'_, str>, Option<Cow<'_, str>>)> {
    query.split(['&']).filter(|pair| !pair.is_empty()).map(|pair| match pair.split_once(['=']) {
        Some((key, value)) => (unescape(key), Some(unescape(value))),
        None => (unescape(pair), None),
    })
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'%' | b'+')) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(percent_encoding::percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned())
}

struct Query<'a>(&'a str);

/// A field, and its value: empty if the parameter had no `=`.
type Given<'a> = (&'static str, Cow<'a, str>);

impl<'de> Deserializer<'de> for Query<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> ReadResult<V::Value> {
        let mut given = Vec::new();
        for (key, value) in pairs(self.0) {
            match names::find(&key, fields) {
                Some(_) if value.as_deref() == Some("") => {}
                Some(field) => given.push((field, value.unwrap_or_default())),
                None if names::find(&key, EVERYWHERE).is_some() => {}
                None => {
                    let others = EVERYWHERE.iter().filter(|name| !fields.contains(name));
                    let known: Vec<_> = fields.iter().chain(others).copied().collect();
                    return Err(ReadError::unknown("parameter", &key, &known));
                }
            }
        }
        // The repeats of a field come together, in their order.
        given.sort_by_key(|&(field, _)| field);
        visitor.visit_map(Parameters(&given))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Those that are still to be read.
struct Parameters<'a>(&'a [Given<'a>]);

impl<'de> MapAccess<'de> for Parameters<'_> {
    type Error = ReadError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> ReadResult<Option<K::Value>> {
        self.0.first().map(|(field, _)| seed.deserialize(BorrowedStrDeserializer::new(field))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> ReadResult<V::Value> {
        let field = self.0.first().map_or("", |(field, _)| field);
        let (values, rest) = self.0.split_at(self.0.iter().take_while(|(other, _)| *other == field).count());
        self.0 = rest;
        seed.deserialize(Values { field, values }).map_err(|error| error.under(field))
    }
}

/// Every value of one parameter.
#[derive(Clone, Copy)]
struct Values<'a> {
    field: &'static str,
    values: &'a [Given<'a>],
}

impl<'a> Values<'a> {
    fn only(self) -> ReadResult<&'a str> {
        match self.values {
            [(_, value)] => Ok(value),
            _ => Err(ReadError::of_field("is given more than once")),
        }
    }

    fn text(self) -> ReadResult<&'a str> {
        match self.only()? {
            "" => Err(ReadError::of_field("needs a value")),
            text => caps::check_text(self.field, text).map(|()| text),
        }
    }

    fn number_text(self) -> ReadResult<&'a str> {
        self.text()
    }
}

impl IntoDeserializer<'_, ReadError> for Values<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Values<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        let text = self.only()?;
        match names::find(text, &["", "true", "1", "false", "0"]) {
            Some(word) => visitor.visit_bool(!matches!(word, "false" | "0")),
            None => Err(ReadError::unknown_variant(text, &["true", "false"])),
        }
    }

    number::deserialize_integers!();

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        visitor.visit_f64(caps::check_number(self.field, number::parse(self.number_text()?)?)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> ReadResult<V::Value> {
        let field = self.field;
        if name == position::NAME && !self.text()?.starts_with('(') {
            let by_axes = if field == "near" { "give it as near_x and near_y" } else { "write it as (1,2)" };
            return Err(ReadError::of_field(format!("is a point; in a query string {by_axes}")));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        visitor.visit_seq(SeqDeserializer::new(self.values.chunks(1).map(|values| Self { values, ..self })))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> ReadResult<V::Value> {
        names::visit_variant(self.text()?, variants, visitor)
    }

    forward_to_deserialize_any! {
        f32 char str string bytes byte_buf unit unit_struct tuple tuple_struct map struct identifier ignored_any
    }
}
