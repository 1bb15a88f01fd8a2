//! The syntax of Godot's text scenes and resources: `[sections]`, each followed by `key = value` lines.
//!
//! A value stays text until it is wanted, since most of a scene is tiles and animations.

use std::str::Chars;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::json::json_number;
use crate::import::refusal::{excerpt, invalid_line};
use crate::import::space::{Affine3, Vector};

/// Nesting beyond this is kept as text.
const JSON_DEPTH: usize = 16;

/// Longer than any vector or transform. One value may be read for many nodes or tiles, so that must stay cheap.
const SMALL_VALUE_BYTES: usize = 1024;

pub enum Entry<'a> {
    Section(Header<'a>),
    Property { key: String, value: &'a str },
}

/// What stands between a section's brackets.
pub struct Header<'a> {
    pub tag: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Header<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(text)
    }
}

pub struct Entries<'a> {
    rest: &'a str,
    /// The line that `rest` starts on.
    line: usize,
    /// The line that the last entry started on.
    entry_line: usize,
}

impl<'a> Entries<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, entry_line: 1 }
    }

    /// An error in the last entry.
    pub fn error(&self, detail: impl std::fmt::Display) -> Error {
        invalid_line(self.entry_line, detail)
    }

    pub fn next(&mut self) -> Result<Option<Entry<'a>>> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            self.entry_line = self.line;
            match self.rest.as_bytes().first() {
                None => return Ok(None),
                Some(b';') => drop(self.take(self.rest.find('\n').unwrap_or(self.rest.len()))),
                Some(b'[') => return self.section().map(Some),
                Some(_) => return self.property().map(Some),
            }
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> Result<&'a str> {
        let unclosed = || self.error("a bracket or quote that opens here is never closed; the file may be cut short");
        let length = extent(self.rest, stop).ok_or_else(unclosed)?;
        Ok(self.take(length))
    }

    fn section(&mut self) -> Result<Entry<'a>> {
        let line = self.take_until(|byte| matches!(byte, b'\n' | b';'))?.trim_end();
        let malformed = || self.error(format!("expected [section name=value …], not {:?}", excerpt(line)));
        let inside = line[1..].strip_suffix(']').ok_or_else(malformed)?.trim();
        let (tag, mut rest) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        let mut attributes = Vec::new();
        while !rest.is_empty() {
            let (key, after) = rest.split_once('=').filter(|_| attributes.len() < 64).ok_or_else(malformed)?;
            let after = after.trim_start();
            let value;
            (value, rest) = after.split_at(extent(after, |byte| byte.is_ascii_whitespace()).ok_or_else(malformed)?);
            attributes.push((key.trim(), value));
        }
        Ok(Entry::Section(Header { tag, attributes }))
    }

    fn property(&mut self) -> Result<Entry<'a>> {
        let key = self.take_until(|byte| matches!(byte, b'=' | b'\n'))?.trim_end();
        if self.rest.starts_with('=') {
            self.take(1);
            let value = self.take_until(|byte| matches!(byte, b'\n' | b';'))?.trim();
            if !value.is_empty() {
                return Ok(Entry::Property { key: text(key), value });
            }
        }
        Err(self.error(format!("expected key = value, not {:?}; the file may be cut short", excerpt(key))))
    }
}

/// The offset of the first `stop` outside all brackets and strings, else the end. `None` if those do not balance.
fn extent(text: &str, stop: impl Fn(u8) -> bool) -> Option<usize> {
    let mut depth = 0usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            _ if depth == 0 && stop(byte) => return Some(offset),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'"' => loop {
                match bytes.next()?.1 {
                    b'"' => break,
                    b'\\' => drop(bytes.next()),
                    _ => {}
                }
            },
            _ => {}
        }
    }
    (depth == 0).then_some(text.len())
}

/// The comma-separated parts of a list's inside.
fn parts(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (part, after) = rest.split_at(extent(rest, |byte| byte == b',')?);
        rest = after.get(1..).unwrap_or_default();
        Some(part.trim()).filter(|part| !part.is_empty())
    })
}

/// The name and the inside of `Name(…)`.
pub fn call(value: &str) -> Option<(&str, &str)> {
    let (name, inside) = value.strip_suffix(')')?.split_once('(')?;
    Some((name.trim(), inside.trim()))
}

/// A typed array or dictionary, such as `Array[int]([1])`, without its type.
fn untyped(value: &str) -> &str {
    let typed = value.starts_with("Array[") || value.starts_with("Dictionary[");
    let inside = || value.strip_suffix(')')?.split_once("](").map(|(_, inside)| inside.trim());
    if typed { inside().unwrap_or(value) } else { value }
}

/// The items of `[…]`, or the arguments of `Name(…)`.
pub fn items(value: &str) -> impl Iterator<Item = &str> {
    let value = untyped(value);
    let array = value.strip_prefix('[').and_then(|value| value.strip_suffix(']'));
    parts(array.or_else(|| Some(call(value)?.1)).unwrap_or_default())
}

/// The keys and values of `{…}`.
pub fn members(value: &str) -> impl Iterator<Item = (String, &str)> {
    let inside = untyped(value).strip_prefix('{').and_then(|value| value.strip_suffix('}'));
    parts(inside.unwrap_or_default()).filter_map(|member| {
        let (key, value) = member.split_at(extent(member, |byte| byte == b':')?);
        Some((text(key.trim()), value.get(1..)?.trim()))
    })
}

fn small(value: &str) -> Option<&str> {
    (value.len() <= SMALL_VALUE_BYTES).then_some(value)
}

pub fn number(value: &str) -> Option<f64> {
    small(value)?.parse().ok()
}

/// Godot 3 writes a set of layers that has the last one as a negative number.
pub fn layer_bits(value: &str) -> Option<u32> {
    value.parse::<i64>().ok().map(|bits| bits as u32)
}

/// A `Vector2(…)`.
pub fn point(value: &str) -> Option<Point> {
    match points(small(value)?)?[..] {
        [point] => Some(point),
        _ => None,
    }
}

/// A `PackedVector2Array(…)`, or Godot 3's `PoolVector2Array(…)`.
pub fn points(value: &str) -> Option<Vec<Point>> {
    call(value)?;
    let mut numbers = items(value).map(number);
    let mut points = Vec::new();
    while let Some(x) = numbers.next() {
        points.push(Point::new(x?, numbers.next()??));
    }
    Some(points)
}

/// A `Transform2D(…)`: its two axes, then its origin.
pub fn transform_2d(value: &str) -> Option<Affine> {
    match points(small(value)?)?[..] {
        [x, y, origin] => Some(Affine { x, y, origin }),
        _ => None,
    }
}

/// A `PackedVector3Array(…)`, or Godot 3's `PoolVector3Array(…)`.
pub fn vectors(value: &str) -> Option<Vec<Vector>> {
    call(value)?;
    let mut numbers = items(value).map(number);
    let mut vectors = Vec::new();
    while let Some(x) = numbers.next() {
        vectors.push([x?, numbers.next()??, numbers.next()??]);
    }
    Some(vectors)
}

/// A `Vector3(…)`.
pub fn vector(value: &str) -> Option<Vector> {
    match vectors(small(value)?)?[..] {
        [vector] => Some(vector),
        _ => None,
    }
}

/// A `Transform3D(…)`, or Godot 3's `Transform(…)`: the three rows of its basis, then its origin.
pub fn transform_3d(value: &str) -> Option<Affine3> {
    match vectors(small(value)?)?[..] {
        [x, y, z, origin] => Some(Affine3 { axes: [0, 1, 2].map(|axis| [x[axis], y[axis], z[axis]]), origin }),
        _ => None,
    }
}

/// The content of a string, a `&"name"` or a `^"path"`; any other value as it is.
pub fn text(value: &str) -> String {
    let Some(quoted) = value.trim_start_matches(['&', '^']).strip_prefix('"').and_then(|value| value.strip_suffix('"'))
    else {
        return value.into();
    };
    let mut units: Vec<u16> = Vec::with_capacity(quoted.len());
    let mut chars = quoted.chars();
    while let Some(character) = chars.next() {
        let code = match character {
            '\r' if chars.as_str().starts_with('\n') => continue,
            '\\' => escaped(&mut chars),
            _ => character.into(),
        };
        match char::from_u32(code) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            // Half of a surrogate pair.
            None => units.push(code as u16),
        }
    }
    String::from_utf16_lossy(&units)
}

fn escaped(chars: &mut Chars) -> u32 {
    let digits = match chars.next().unwrap_or('\\') {
        'u' => 4,
        'U' => 6,
        'b' => return 8,
        't' => return 9,
        'n' => return 10,
        'f' => return 12,
        'r' => return 13,
        other => return other.into(),
    };
    u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).unwrap_or(char::REPLACEMENT_CHARACTER.into())
}

/// A value as JSON: vectors, colours and packed arrays become arrays, and a reference stays text.
pub fn json(value: &str) -> Value {
    json_at(value, 0)
}

fn json_at(value: &str, depth: usize) -> Value {
    let value = untyped(value);
    let list = || items(value).map(|item| json_at(item, depth + 1)).collect();
    match (value, call(value)) {
        _ if depth > JSON_DEPTH => value.into(),
        ("null", _) => Value::Null,
        ("true" | "false", _) => (value == "true").into(),
        _ if value.starts_with('{') => members(value).map(|(key, item)| (key, json_at(item, depth + 1))).collect(),
        _ if value.starts_with('[') => list(),
        (_, Some(("NodePath" | "StringName", inside))) => text(inside).into(),
        (_, Some(("ExtResource" | "SubResource" | "Resource" | "Object", _))) => value.into(),
        (_, Some(_)) => list(),
        (_, None) => json_number(value).unwrap_or_else(|| text(value).into()),
    }
}
