//! The `serde` deserializer for bodies.

use std::borrow::Cow;

use serde::de::value::SeqDeserializer;
use serde::de::{Deserialize, Deserializer, Error as _, Visitor};
use serde::forward_to_deserialize_any;

use super::caps::{self, Allowance};
use super::cursor::Cursor;
use super::nested::{Items, Members};
use super::read_error::{ReadError, ReadResult};
use super::{field, list, names, number, position, raw, ring, seed};
use crate::limits::{Limit, Limits};

/// Far deeper than any request, and far too shallow to overflow the stack.
const MAX_DEPTH: usize = 32;

/// What the allocator takes for a short text.
const TEXT_OVERHEAD: usize = 16;

pub(super) fn read<'de, T: Deserialize<'de>>(json: &'de str, limits: Option<&Limits>) -> ReadResult<T> {
    let allowance = Allowance::new(limits);
    let mut reader =
        Reader { cursor: Cursor::new(json), field: "", allowance, limits, depth: 0, vertices: 0, cap: None };
    let value = T::deserialize(&mut reader)?;
    if reader.cursor.peek().is_none() { Ok(value) } else { Err(reader.cursor.syntax_error()) }
}

/// Whether `json` is an object with this field, in any of its spellings, before any syntax error.
pub fn has_field(json: &str, name: &'static str) -> bool {
    let mut cursor = Cursor::new(json);
    let mut more = cursor.eat(b'{');
    while more && let Ok(key) = cursor.string() {
        if names::spells(&key, name) {
            return true;
        }
        more = cursor.eat(b':') && cursor.value().is_ok() && cursor.eat(b',');
    }
    false
}

pub(super) struct Reader<'de, 'l> {
    pub(super) cursor: Cursor<'de>,
    /// The innermost field of a struct that is being read.
    pub(super) field: &'static str,
    pub(super) allowance: Allowance,
    limits: Option<&'l Limits>,
    depth: usize,
    /// In all rings so far, not counting the last point of each, which may only close it.
    vertices: usize,
    /// The limit on the list that is about to be read.
    cap: Option<&'l Limit>,
}

impl<'de, 'l> Reader<'de, 'l> {
    #[inline]
    fn number_text(&mut self) -> ReadResult<&'de str> {
        if self.cursor.is_at_number() { self.cursor.number() } else { Err(self.mismatch("a number")) }
    }

    #[inline]
    fn text(&mut self) -> ReadResult<Cow<'de, str>> {
        if self.cursor.peek() != Some(b'"') {
            return Err(self.mismatch("text"));
        }
        let text = self.cursor.string()?;
        caps::check_text(self.field, &text)?;
        self.allowance.spend(TEXT_OVERHEAD)?;
        Ok(text)
    }

    #[cold]
    fn mismatch(&mut self, expected: &str) -> ReadError {
        let found = match self.cursor.peek() {
            Some(b'[') => Ok("a list".to_owned()),
            Some(b'{') => Ok("an object".to_owned()),
            Some(b'"') => self.cursor.string().map(|text| format!("the text {}", names::quoted(&text))),
            _ => self.cursor.value().map(|value| names::shortened(value).to_owned()),
        };
        found.map_or_else(
            |syntax_error| syntax_error,
            |found| ReadError::of_field(format!("must be {expected}, not {found}")),
        )
    }

    /// Reads what lies between a pair of brackets.
    #[inline]
    fn nested<T>(&mut self, [open, close]: [u8; 2], read: impl FnOnce(&mut Self) -> ReadResult<T>) -> ReadResult<T> {
        if self.depth == MAX_DEPTH {
            return Err(ReadError::of_field("is nested too deeply"));
        }
        self.cursor.expect(open)?;
        self.depth += 1;
        let value = read(self)?;
        self.depth -= 1;
        self.cursor.expect(close)?;
        Ok(value)
    }

    #[inline]
    fn list<V: Visitor<'de>>(&mut self, limit: Option<&'l Limit>, visitor: V) -> ReadResult<V::Value> {
        let room = limit.map(|limit| (limit.max, limit));
        self.nested(*b"[]", |reader| visitor.visit_seq(Items { reader, count: 0, room }))
    }

    /// A text where a list belongs is its only item, unless it is a list of points as Godot writes one.
    fn text_as_list<V: Visitor<'de>>(&mut self, limit: Option<&Limit>, visitor: V) -> ReadResult<V::Value> {
        let text = self.text()?;
        if self.field != "points" || !text.trim_start().starts_with('[') {
            return visitor.visit_seq(SeqDeserializer::new(std::iter::once(text)));
        }
        let points = ring::points_in_text::<ReadError>(&text)?;
        if let Some(limit) = limit {
            limit.check(points.clone().count())?;
        }
        visitor.visit_seq(SeqDeserializer::new(points))
    }

    fn ring<V: Visitor<'de>>(&mut self, visitor: V) -> ReadResult<V::Value> {
        let limit = self.limits.map(|limits| &limits.vertices);
        let room = limit.map(|limit| (limit.max.saturating_add(1).saturating_sub(self.vertices), limit));
        self.nested(*b"[]", |reader| {
            let mut items = Items { reader, count: 0, room };
            let ring = visitor.visit_seq(&mut items)?;
            items.reader.vertices += items.count - usize::from(items.count > 1);
            Ok(ring)
        })
    }

    #[cold]
    #[inline(never)]
    fn unusual_point<V: Visitor<'de>>(&mut self, visitor: V) -> ReadResult<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn object<V: Visitor<'de>>(&mut self, fields: Option<&'static [&'static str]>, visitor: V) -> ReadResult<V::Value> {
        let outer = self.field;
        let value = self.nested(*b"{}", |reader| visitor.visit_map(Members::new(reader, fields)));
        self.field = outer;
        value
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de, '_> {
    type Error = ReadError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        match self.cursor.peek() {
            Some(b'[') => self.list(None, visitor),
            Some(b'{') => self.object(None, visitor),
            Some(b'"') => self.deserialize_str(visitor),
            Some(b'-' | b'0'..=b'9') => {
                let text = self.cursor.number()?;
                if let Ok(unsigned) = text.parse::<u64>() {
                    visitor.visit_u64(unsigned)
                } else if let Ok(signed) = text.parse::<i64>()
                    // `-0` keeps its sign only as a float.
                    && signed != 0
                {
                    visitor.visit_i64(signed)
                } else {
                    visitor.visit_f64(number::parse(text)?)
                }
            }
            _ if self.cursor.eat_word("null") => visitor.visit_unit(),
            _ if self.cursor.eat_word("true") => visitor.visit_bool(true),
            _ if self.cursor.eat_word("false") => visitor.visit_bool(false),
            _ => Err(self.cursor.syntax_error()),
        }
    }

    number::deserialize_integers!();

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        let value = match self.cursor.plain_double() {
            Some(value) => value,
            None => number::parse(self.number_text()?)?,
        };
        visitor.visit_f64(caps::check_number(self.field, value)?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        match self.text()? {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        self.deserialize_str(visitor)
    }

    /// Unity's `JsonUtility` writes `""` for a text that was never set.
    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        if self.cursor.eat_blank() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        let cap = self.cap.take();
        match self.cursor.peek() {
            Some(b'[') => self.list(cap, visitor),
            _ if self.cursor.eat_blank() => visitor.visit_seq(SeqDeserializer::new(std::iter::empty::<()>())),
            Some(b'"') => self.text_as_list(cap, visitor),
            _ => Err(self.mismatch("a list")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> ReadResult<V::Value> {
        if self.cursor.peek() == Some(b'{') {
            self.object(Some(fields), visitor)
        } else {
            Err(self.mismatch("an object"))
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> ReadResult<V::Value> {
        names::visit_variant(&self.text()?, variants, visitor)
    }

    /// A type asks for special reading by the name that it gives here, as `serde_json`'s own `RawValue` does. The name is
    /// a constant, so once this is inlined only one arm is left.
    #[inline(always)]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> ReadResult<V::Value> {
        match name {
            position::NAME => Ok(match position::scan(&mut self.cursor) {
                Some(point) => point.hand_to::<V, ReadError>(visitor)?,
                None => self.unusual_point(visitor)?,
            }),
            field::NAME if self.cursor.eat_blank() || self.cursor.eat_empty_list() => visitor.visit_none(),
            field::NAME => visitor.visit_some(self),
            ring::NAME if self.cursor.peek() == Some(b'[') => self.ring(visitor),
            seed::NAME if self.cursor.is_at_number() => {
                let digits = self.cursor.number()?;
                caps::check_text(self.field, digits)?;
                visitor.visit_str(digits.strip_suffix(".0").unwrap_or(digits))
            }
            raw::NAME => visitor.visit_borrowed_str(self.cursor.value()?),
            _ if name.starts_with("$serde_json") => serde_json::Deserializer::from_str(self.cursor.value()?)
                .deserialize_newtype_struct(name, visitor)
                .map_err(ReadError::custom),
            _ => {
                self.cap = self.limits.and_then(|limits| list::limit_of(name, limits));
                visitor.visit_newtype_struct(self)
            }
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
        self.cursor.value()?;
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { bool f32 char bytes byte_buf unit unit_struct tuple tuple_struct map identifier }
}
