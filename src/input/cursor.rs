//! A place in a JSON text, with the look-ahead that `serde_json` does not offer.
//!
//! Only punctuation, numbers and plain strings are scanned here. `serde_json` reads escapes, checks the values that
//! are passed over, and words the syntax errors.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::decimal;
use super::number::CULTURE_ADVICE;
use super::read_error::{ReadError, ReadResult};
use crate::error::{Code, Error};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(json: &'a str) -> Self {
        Self { json, at: 0 }
    }

    #[inline]
    fn byte(&self) -> Option<u8> {
        self.json.as_bytes().get(self.at).copied()
    }

    fn rest(&self) -> &'a str {
        self.json.get(self.at..).unwrap_or_default()
    }

    /// Moves to the next token, and gives its first byte.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte()? {
                byte @ b'!'.. => return Some(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    /// Passes `byte` if it is the next token.
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.byte() == Some(byte) || self.peek() == Some(byte);
        if found {
            self.at += 1;
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, byte: u8) -> ReadResult<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.syntax_error()) }
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek() == word.bytes().next() && self.rest().starts_with(word);
        self.at += if found { word.len() } else { 0 };
        found
    }

    /// Passes `null` or `""`.
    #[inline]
    pub(super) fn eat_blank(&mut self) -> bool {
        matches!(self.peek(), Some(b'n' | b'"')) && (self.eat_word("null") || self.eat_word("\"\""))
    }

    pub(super) fn eat_empty_list(&mut self) -> bool {
        let mut ahead = *self;
        let found = ahead.eat(b'[') && ahead.eat(b']');
        if found {
            *self = ahead;
        }
        found
    }

    /// Passes `"x":`, `"y":` or `"z":`, in either letter case, and gives the number of that axis. After `None`,
    /// the cursor is of no more use.
    #[inline(always)]
    pub(super) fn axis_key(&mut self) -> Option<usize> {
        self.peek();
        let &[b'"', letter, b'"'] = self.json.as_bytes().get(self.at..self.at + 3)? else { return None };
        let axis = usize::from(letter.to_ascii_lowercase().wrapping_sub(b'x'));
        self.at += 3;
        (axis < 3 && self.eat(b':')).then_some(axis)
    }

    #[inline]
    pub(super) fn is_at_number(&mut self) -> bool {
        matches!(self.peek(), Some(b'-' | b'0'..=b'9'))
    }

    /// The spelling of the number that starts here.
    #[inline]
    pub(super) fn number(&mut self) -> ReadResult<&'a str> {
        self.spelling_of_number().ok_or_else(|| self.syntax_error())
    }

    #[inline]
    fn spelling_of_number(&mut self) -> Option<&'a str> {
        let start = self.at;
        self.step_over(b"-");
        let mut valid = self.step_over(b"0") || self.digits();
        if self.step_over(b".") {
            valid &= self.digits();
        }
        if self.step_over(b"eE") {
            self.step_over(b"+-");
            valid &= self.digits();
        }
        self.json.get(start..self.at).filter(|_| valid)
    }

    /// Passes the next number if it is well formed and finite, which nearly all are.
    #[inline(always)]
    pub(super) fn plain_double(&mut self) -> Option<f64> {
        self.peek();
        let window = self.json.as_bytes().get(self.at..).and_then(<[u8]>::first_chunk);
        let (value, length) = match window {
            Some(window) if let Some(read) = decimal::read(window) => read,
            _ => self.any_double()?,
        };
        self.at += length;
        Some(value)
    }

    /// The number that starts here, and its length. It takes a copy, so that the caller's cursor can stay in registers.
    #[inline(never)]
    fn any_double(mut self) -> Option<(f64, usize)> {
        let spelling = self.spelling_of_number()?;
        Some((spelling.parse().ok().filter(|value: &f64| value.is_finite())?, spelling.len()))
    }

    #[inline]
    fn step_over<const N: usize>(&mut self, any_of: &[u8; N]) -> bool {
        let next = self.byte();
        let found = any_of.iter().any(|&byte| Some(byte) == next);
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn digits(&mut self) -> bool {
        let rest = self.json.as_bytes().get(self.at..).unwrap_or_default();
        let count = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        count > 0
    }

    #[inline(always)]
    pub(super) fn string(&mut self) -> ReadResult<Cow<'a, str>> {
        self.expect(b'"')?;
        if let Some(plain) = self.plain_text() {
            return Ok(Cow::Borrowed(plain));
        }
        self.escaped_string()
    }

    /// As [`Self::string`], once the opening quote has been passed.
    #[cold]
    fn escaped_string(&mut self) -> ReadResult<Cow<'a, str>> {
        self.at -= 1;
        let escaped = serde_json::from_str(self.value()?);
        escaped.map(Cow::Owned).map_err(|_| ReadError::of_field("has a \\u escape that is only half of a character"))
    }

    /// Passes the rest of a string whose opening quote has been passed, if it has no escape.
    #[inline(always)]
    fn plain_text(&mut self) -> Option<&'a str> {
        let rest = self.json.as_bytes().get(self.at..)?;
        let length = rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
        let text = self.json.get(self.at..self.at + length).filter(|_| rest[length] == b'"')?;
        self.at += length + 1;
        Some(text)
    }

    /// Passes one whole value, and gives its spelling.
    #[inline]
    pub(super) fn value(&mut self) -> ReadResult<&'a str> {
        self.peek();
        let (start, mut ahead) = (self.at, *self);
        if ahead.eat(b'"') && ahead.plain_text().is_some() {
            *self = ahead;
            return Ok(self.json.get(start..self.at).unwrap_or_default());
        }
        ahead = *self;
        // A digit can follow only a leading zero, which is an error.
        if let Some(number) = ahead.spelling_of_number()
            && !ahead.digits()
        {
            *self = ahead;
            return Ok(number);
        }
        let raw = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(self.rest()));
        let raw = raw.map_err(|_| self.syntax_error())?.get();
        self.at += raw.len();
        Ok(raw)
    }

    /// The text's first syntax error, with advice on the slips that programs make when they build JSON by hand.
    #[cold]
    pub(super) fn syntax_error(&self) -> ReadError {
        let Err(cause) = serde_json::from_str::<IgnoredAny>(self.json) else {
            return ReadError::of_field("has more items than expected");
        };
        let line = self.json.split('\n').nth(cause.line().saturating_sub(1)).unwrap_or_default().as_bytes();
        let (before, after) = line.split_at_checked(cause.column().saturating_sub(1)).unwrap_or((line, &[]));
        let otherwise = if cause.is_eof() { "it seems to be cut short" } else { "mend it there" };
        let advice = advice_between(before, after).unwrap_or(otherwise);
        Error::new(Code::InvalidRequest, format!("the body is not valid JSON: {cause}; {advice}")).into()
    }
}

/// What to do about a syntax error, given the text of its line `before` it and from it on.
fn advice_between(before: &[u8], after: &[u8]) -> Option<&'static str> {
    let is_at = |words: &[&str]| words.iter().any(|word| after.starts_with(word.as_bytes()));
    let follows_digit_and_comma = before.strip_suffix(b",").and_then(<[u8]>::last).is_some_and(u8::is_ascii_digit);
    // The `n` of `nan` has been taken for the start of `null`.
    let is_within_nan = before.ends_with(b"n") && is_at(&["an"]);
    if follows_digit_and_comma && after.first().is_some_and(u8::is_ascii_digit) {
        Some(CULTURE_ADVICE)
    } else if is_within_nan || is_at(&["NaN", "Inf", "inf"]) {
        Some("NaN and infinity are not allowed")
    } else if is_at(&["'"]) {
        Some("JSON uses double quotes")
    } else if is_at(&["/", "#"]) {
        Some("JSON has no comments")
    } else if is_at(&["]", "}"]) && before.trim_ascii_end().ends_with(b",") {
        Some("remove the comma after the last item")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_scan_reads_what_json_allows_and_nothing_else() {
        let pieces = ["", "-", "+", "0", "17", ".", "e", "E-", "309", "0.1000000000000000055511151231257827"];
        for spelling in 0..pieces.len().pow(5) {
            let text: String = (0..5).map(|place| pieces[spelling / pieces.len().pow(place) % pieces.len()]).collect();
            for text in [format!("{text}{}", " ".repeat(decimal::WINDOW)), text] {
                let mut cursor = Cursor::new(&text);
                let read = cursor.plain_double().filter(|_| cursor.peek().is_none());
                assert_eq!(read.map(f64::to_bits), serde_json::from_str(&text).ok().map(f64::to_bits), "{text}");
            }
        }
    }
}
