//! Turns a body's bytes into text, whichever way the client encoded it.

use std::borrow::Cow;

use crate::error::{Code, Error, Result};

/// As [`decode`], and undoes the URL encoding of `UnityWebRequest.Post`.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = decode(bytes)?;
    if !is_url_encoded(text.as_bytes()) {
        return Ok(text);
    }
    let spaced = text.replace('+', " ");
    let unescaped: Cow<[u8]> = percent_encoding::percent_decode_str(&spaced).into();
    Ok(Cow::Owned(decode(&unescaped)?.into_owned()))
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xef, 0xbb, 0xbf, content @ ..] => utf8(content),
        [0xff, 0xfe, content @ ..] => utf16(content, u16::from_le_bytes, "UTF-16LE"),
        [0xfe, 0xff, content @ ..] => utf16(content, u16::from_be_bytes, "UTF-16BE"),
        // Every format starts with an ASCII character, so a zero byte beside it gives away UTF-16 that has no mark.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes, "UTF-16LE"),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes, "UTF-16BE"),
        _ => utf8(bytes),
    }
}

fn utf8(content: &[u8]) -> Result<Cow<'_, str>> {
    std::str::from_utf8(content).map(Cow::Borrowed).map_err(|cause| {
        let newlines = content.iter().take(cause.valid_up_to()).filter(|&&byte| byte == b'\n').count();
        not_valid(&format!("UTF-8 text at line {}", newlines + 1))
    })
}

fn utf16(content: &[u8], unit: fn([u8; 2]) -> u16, name: &str) -> Result<Cow<'static, str>> {
    let (pairs, odd_byte) = content.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if odd_byte.is_empty() => Ok(Cow::Owned(text)),
        _ => Err(not_valid(&format!("{name} text"))),
    }
}

fn not_valid(what: &str) -> Error {
    Error::new(Code::InvalidRequest, format!("the body is not valid {what}; save or send it as UTF-8"))
}

/// No format starts with an escape or a plus sign: Unity's `%YAML` is not hexadecimal. Only WKT starts with a letter,
/// which encoding leaves alone, and it has spaces.
fn is_url_encoded(text: &[u8]) -> bool {
    match text {
        [b'%', high, low, ..] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        [first, ..] if first.is_ascii_alphabetic() => {
            !text.contains(&b' ') && text.windows(3).any(|escape| escape.eq_ignore_ascii_case(b"%2c"))
        }
        [first, ..] => *first == b'+',
        [] => false,
    }
}
