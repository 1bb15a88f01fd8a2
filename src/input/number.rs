//! The spellings of a number.

use std::num::FpCategory;

use serde::de::Visitor;
use serde::{Serialize, Serializer};

use super::names::quoted;
use super::read_error::{ReadError, ReadResult};
use crate::error::{Code, Error, Result};
use crate::geometry::Point;

pub(super) const CULTURE_ADVICE: &str = "format numbers with the invariant culture";

/// Reads a finite number. The `+` of an exponent may have become a space in a query string.
#[inline]
pub(super) fn parse(text: &str) -> ReadResult<f64> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ => parse_respelled(text),
    }
}

#[cold]
fn parse_respelled(text: &str) -> ReadResult<f64> {
    let plain = text.trim().replace('\u{2212}', "-").replace("e ", "e+").replace("E ", "e+");
    let why = match plain.replace('∞', "inf").parse::<f64>() {
        Ok(value) if value.is_finite() => return Ok(value),
        Ok(_) => "which is not a finite number".to_owned(),
        Err(_) => match (plain.replace(',', ".").parse::<f64>(), plain.replace(',', "").parse::<f64>()) {
            (Ok(decimal), Ok(grouped)) => format!("which could mean {decimal:?} or {grouped}; {CULTURE_ADVICE}"),
            _ if plain.contains(',') => format!("which has a comma; {CULTURE_ADVICE}"),
            _ => "which is not a number".to_owned(),
        },
    };
    Err(ReadError::of_field(format!("is {}, {why}", quoted(text))))
}

/// Reads a whole number, which may be written `200.0` or `1e3`. One past 128 bits is read as the nearest that fits.
fn parse_whole(text: &str) -> ReadResult<i128> {
    if let Ok(value) = text.parse() {
        return Ok(value);
    }
    let value = parse(text)?;
    if value.fract() == 0.0 {
        Ok(value as i128)
    } else {
        Err(ReadError::of_field(format!("must be a whole number, not {value}")))
    }
}

/// A count too great for a `usize` is read as the greatest, so that the limit on it is what refuses it.
pub(super) fn visit_count<'de, V: Visitor<'de>>(text: &str, visitor: V) -> ReadResult<V::Value> {
    match parse_whole(text)? {
        ..0 => Err(ReadError::of_field("must not be negative")),
        value => visitor.visit_u64(usize::try_from(value).unwrap_or(usize::MAX) as u64),
    }
}

pub(super) fn visit_integer<'de, V: Visitor<'de>>(text: &str, visitor: V) -> ReadResult<V::Value> {
    visitor.visit_i64(i64::try_from(parse_whole(text)?).map_err(|_| ReadError::of_field("is out of range"))?)
}

/// Passes a number that may be a coordinate, and refuses any other.
#[inline]
pub fn coordinate(value: f64) -> Result<f64> {
    if value.abs() <= Point::MAX_COORDINATE { Ok(value) } else { Err(out_of_range(value)) }
}

#[cold]
fn out_of_range(value: f64) -> Error {
    // A `Position` keeps a number that is not finite as the largest that is.
    let given = if value == f64::MAX { String::new() } else { format!(", not {value:e}") };
    let detail = format!("a coordinate must be a finite number within ±{:e}{given}", Point::MAX_COORDINATE);
    Error::new(Code::InvalidRequest, detail)
}

/// A number that is written without `.0` when it is whole, and reads back as the same bits.
pub struct Compact(pub f64);

impl Serialize for Compact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_negative_zero = self.0.classify() == FpCategory::Zero && self.0.is_sign_negative();
        if self.0 as i64 as f64 == self.0 && self.0.abs() <= Point::MAX_COORDINATE && !is_negative_zero {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// The `Deserializer` methods for whole numbers, given a method `number_text` that gives a number's spelling.
macro_rules! deserialize_integers {
    () => {
        $crate::input::number::deserialize_integers!(visit_count: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
        $crate::input::number::deserialize_integers!(visit_integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    };
    ($visit:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> ReadResult<V::Value> {
            $crate::input::number::$visit(self.number_text()?, visitor)
        }
    )*};
}
pub(super) use deserialize_integers;
