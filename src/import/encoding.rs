//! Turns a file's bytes into text, or says what kind of file it is instead.

use std::borrow::Cow;

use super::refusal::invalid_file;
use crate::error::Result;
use crate::input;

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let advice = match bytes {
        [b'R', b'S', b'R' | b'C', b'C', ..] => "it is a binary Godot resource; save it as .tscn or .tres",
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => "it is compressed; unpack it first",
        _ => match input::text(bytes) {
            Ok(text) if text.contains('\r') && !text.contains(['\n', '\0']) => {
                return Ok(text.replace('\r', "\n").into());
            }
            Ok(text) if !text.contains('\0') => return Ok(text),
            Err(error) if !bytes.contains(&0) => return Err(invalid_file(error.detail.replace("body", "file"))),
            _ => {
                "it is binary, or damaged; for a Unity scene, set Project Settings > Editor > Asset Serialization \
                 to Force Text, and save it again"
            }
        },
    };
    Err(invalid_file(format!("the file is not text: {advice}")))
}
