//! Turns a body's bytes into text, whichever way the client encoded it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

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
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        // Every format starts with an ASCII character, so a zero byte beside it gives away UTF-16 that has no mark.
        [1..=0x7f, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7f, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).ok_or_else(|| {
        let valid = bytes[..Encoding::utf8_valid_up_to(bytes)].split(|&byte| byte == b'\n');
        let place = if encoding == UTF_8 { format!(" at line {}", valid.count()) } else { String::new() };
        let detail = format!("the body is not valid {} text{place}; save or send it as UTF-8", encoding.name());
        Error::new(Code::InvalidRequest, detail)
    })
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
