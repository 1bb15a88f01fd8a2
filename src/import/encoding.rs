//! Turns a file's bytes into text, or says what kind of file it is instead. It also has base64, zstd and hexadecimal.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use ruzstd::decoding::StreamingDecoder;

use super::refusal::{Reason, invalid_file};
use crate::error::Result;
use crate::input;

/// The most that zstd's highest level asks a decoder to keep, for data of unknown size.
const MAX_ZSTD_WINDOW: u64 = 128 << 20;
/// The most that one block of zstd inflates to.
const ZSTD_BLOCK: usize = 128 << 10;

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let advice = match bytes {
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => "it is compressed; unpack it first, or save a spreadsheet as CSV",
        [b'g', b'l', b'T', b'F', ..] => "it is a glTF model; import the scene that gives it collision shapes",
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => "it is an image; import the level that uses it",
        [0, 0, 0x27, 0x0a, ..] => "it is a shapefile; export it as GeoJSON",
        _ if bytes.starts_with(b"SQLite format 3") => "it is a database or a GeoPackage; export it as GeoJSON",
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

/// Two hexadecimal digits for each byte.
pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// White space is ignored, since editors wrap and indent the text. The reason follows the name of the data.
pub fn from_base64(text: &str) -> Result<Vec<u8>, Reason> {
    let compact: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD_PAD_INDIFFERENT.decode(compact).map_err(|cause| format!("is not base64: {cause}"))
}

/// A streaming decoder holds back a whole window, which the data chooses, so blocks are counted out here.
pub fn inflate_zstd(packed: &[u8], expected: usize) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (mut rest, mut frame) = StreamingDecoder::new_with_max_window_size(packed, MAX_ZSTD_WINDOW)?.into_parts();
    frame.decode_blocks(&mut rest, ruzstd::decoding::BlockDecodingStrategy::UptoBytes(expected + ZSTD_BLOCK))?;
    if !frame.is_finished() {
        return Err("it inflates to more than its stated size".into());
    }
    Ok(frame.collect().unwrap_or_default())
}
