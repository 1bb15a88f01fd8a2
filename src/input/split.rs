//! Splits JSON into its members or items, several times faster than it can be checked.
//!
//! GeoJSON is split once for each level that it nests, so its syntax is checked only once, elsewhere. Text that is not
//! well formed gives meaningless pieces. See "Build choices" in `docs/performance.md`.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use wide::u8x16;

use super::raw;

/// How many bytes are searched at once.
const BLOCK: usize = 64;

/// As `serde_json::from_str`, for text whose syntax has been checked. A value that is ignored, or that is kept as a
/// [`super::RawJson`], is passed over unread.
pub fn from_checked_json<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<T> {
    T::deserialize(Checked(json))
}

/// The spelling of each item of a list. Any other value has none.
pub fn items(json: &str) -> impl Iterator<Item = &str> {
    pieces_within('[', json)
}

/// The spelling of one value, from its first character.
struct Checked<'a>(&'a str);

impl<'de> Deserializer<'de> for Checked<'de> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        if self.0.starts_with('{') {
            let mut pieces = pieces_within('{', self.0).map(Checked);
            visitor.visit_map(MapDeserializer::new(std::iter::from_fn(|| pieces.next().zip(pieces.next()))))
        } else if self.0.starts_with('[') {
            SeqDeserializer::new(items(self.0).map(Checked)).deserialize_any(visitor)
        } else {
            serde_json::Deserializer::from_str(self.0).deserialize_any(visitor)
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        if self.0 == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> serde_json::Result<V::Value> {
        if name == raw::NAME { visitor.visit_borrowed_str(self.0) } else { visitor.visit_newtype_struct(self) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct
        map struct enum identifier
    }
}

impl<'de> IntoDeserializer<'de, serde_json::Error> for Checked<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The keys and values that follow the bracket `open`.
fn pieces_within(open: char, json: &str) -> impl Iterator<Item = &str> {
    let mut rest = json.trim_ascii_start().strip_prefix(open).unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        rest = rest.strip_prefix([',', ':']).unwrap_or(rest).trim_ascii_start();
        let length = match rest.as_bytes() {
            text @ [b'"', ..] => end_of_string(text, 0)?,
            text @ [b'[', ..] => end_of_list(text, 0)?,
            text @ [b'{', ..] => end_of_object(text, 0)?,
            text => text.iter().position(|byte| matches!(byte, b',' | b']' | b'}' | ..=b' ')).filter(|&end| end > 0)?,
        };
        let piece;
        (piece, rest) = rest.split_at_checked(length)?;
        Some(piece)
    })
}

/// The place after the string whose opening quote is at `start`.
fn end_of_string(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += text.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// The place after the object whose brace is at `start`. Its lists need no look, which spares it all coordinates.
fn end_of_object(text: &[u8], start: usize) -> Option<usize> {
    end_of_brackets(text, start, *b"{}\"", |at| end_of_string(text, at))
}

fn end_of_list(text: &[u8], start: usize) -> Option<usize> {
    let end_of_item = |at| if text[at] == b'{' { end_of_object(text, at) } else { end_of_string(text, at) };
    end_of_brackets(text, start, *b"[]\"{", end_of_item)
}

/// The place after the bracket that matches the one at `start`. `marks` are the opening bracket, the closing one, and
/// the first bytes of the values that `end_of_item` passes over.
#[inline(always)]
fn end_of_brackets<const MARKS: usize>(
    text: &[u8],
    start: usize,
    marks: [u8; MARKS],
    end_of_item: impl Fn(usize) -> Option<usize>,
) -> Option<usize> {
    let (mut block, mut depth) = (start, 0);
    'blocks: while block < text.len() {
        let mut found = places_of(marks, &text[block..]);
        while found != 0 {
            let at = block + found.trailing_zeros() as usize;
            found &= found - 1;
            if marks[2..].contains(&text[at]) {
                block = end_of_item(at)?;
                continue 'blocks;
            }
            depth += 2 * isize::from(text[at] == marks[0]) - 1;
            if depth == 0 {
                return Some(at + 1);
            }
        }
        block += BLOCK;
    }
    None
}

/// A bit for each of the first [`BLOCK`] bytes that is one of `marks`.
#[inline(always)]
fn places_of<const MARKS: usize>(marks: [u8; MARKS], text: &[u8]) -> u64 {
    let Some(block) = text.first_chunk::<BLOCK>() else {
        return text.iter().rev().fold(0, |places, byte| places << 1 | u64::from(marks.contains(byte)));
    };
    block.as_chunks().0.iter().rev().fold(0, |places, &bytes| {
        let is = |mark| u8x16::new(bytes).cmp_eq(u8x16::splat(mark));
        let found = marks.iter().fold(u8x16::splat(0), |found, &mark| found | is(mark));
        places << 16 | found.move_mask() as u64
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::geometry::{Rng, Seed};

    fn random_value(rng: &mut Rng, depth: usize) -> Value {
        let text = |rng: &mut Rng| {
            String::from_iter((0..rng.below(9)).map(|_| ["\"", "\\", "]", "{", "é", ","][rng.below(6)]))
        };
        match rng.below(if depth == 0 { 3 } else { 7 }) {
            0 => json!(rng.unit() - 0.5),
            1 => json!(text(rng)),
            2 => [json!(null), json!(true), json!(7)][rng.below(3)].clone(),
            3 | 4 => (0..rng.below(5)).map(|_| random_value(rng, depth - 1)).collect(),
            _ => (0..rng.below(5)).map(|_| (text(rng), random_value(rng, depth - 1))).collect(),
        }
    }

    #[test]
    fn a_value_is_read_as_serde_json_wrote_it() {
        for round in 0..3000 {
            let value = random_value(&mut Seed::from_text("split").stream(round), 3);
            for text in [format!("{value}"), format!("{value:#}")] {
                assert_eq!(from_checked_json::<Value>(&text).unwrap(), serde_json::from_str::<Value>(&text).unwrap());
            }
        }
    }

    #[test]
    fn a_list_that_is_cut_short_gives_the_items_that_are_whole() {
        let mut rng = Seed::from_text("cut").stream(0);
        let text = format!("{:#}", Value::from_iter((0..30).map(|_| random_value(&mut rng, 2))));
        let whole = Vec::from_iter(items(&text));
        assert_eq!(whole.len(), 30);
        assert!(text.char_indices().all(|(end, _)| whole.starts_with(&Vec::from_iter(items(&text[..end])))));
    }
}
