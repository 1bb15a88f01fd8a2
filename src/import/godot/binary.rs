//! Godot's binary scenes and resources, `.scn` and `.res`, spelled as the text that Godot would have saved.
//!
//! A file has a header, a table of names, the other files that it refers to, and its resources, its own last. The format
//! is that of Godot 3 and 4, as `core/io/resource_format_binary.cpp` reads it.

mod reader;
mod scene;
mod value;

use std::borrow::Cow;

use self::reader::{Reader, damaged};
use self::value::{Spelling, quoted};
use crate::budget::Budget;
use crate::error::Result;
use crate::import::encoding::inflate_zstd;
use crate::import::refusal::invalid_file;
use crate::limits::Limits;

const PLAIN: &[u8] = b"RSRC";
const COMPRESSED: &[u8] = b"RSCC";
const ZSTD: u32 = 2;

/// The flags of a header. In Godot 3 they are all clear.
const NUMBERS_RESOURCES_IN_ORDER: u32 = 1;
const HAS_UIDS: u32 = 2;
const HAS_DOUBLES: u32 = 4;
const HAS_SCRIPT_CLASS: u32 = 8;
const RESERVED_BYTES: usize = 44;

/// Setting up a decoder takes about as long as this many steps.
const DECODER_STEPS: usize = 2_000;

/// Other resources, such as meshes and images, give no zone and may be very large.
const WANTED_CLASSES: [&str; 3] = ["Shape", "Navigation", "TileSet"];

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(PLAIN) || bytes.starts_with(COMPRESSED)
}

/// The text of a file for which [`is_binary`] holds. The budget goes on counting it.
pub fn as_text(bytes: &[u8], limits: &Limits, budget: &mut Budget) -> Result<String> {
    // Offsets count from the start of a plain file, and from the start of what a compressed one inflates to.
    let (content, start) = match bytes.strip_prefix(COMPRESSED) {
        Some(packed) => (Cow::Owned(inflated(packed, limits, budget)?), 0),
        None => (Cow::Borrowed(bytes), PLAIN.len()),
    };
    if !content.ends_with(PLAIN) {
        return Err(damaged("it lacks the mark at its end"));
    }
    let mut reader = Reader::at(&content, start as u64)?;
    let [is_big_endian, _, major, _, format] = reader.words()?;
    if is_big_endian != 0 || !(3..=4).contains(&major) {
        return Err(invalid_file("this binary file is not from Godot 3 or 4; save it there, as .tscn or .tres"));
    }
    let class = reader.text()?;
    let [_, _, flags, _, _] = reader.words()?;
    if flags & HAS_SCRIPT_CLASS != 0 {
        reader.text()?;
    }
    reader.take(RESERVED_BYTES)?;
    let names = reader.list(budget, Reader::text)?;
    let external = reader.list(budget, |reader| {
        let (_class, path) = (reader.text()?, reader.text()?);
        reader.take(if flags & HAS_UIDS == 0 { 0 } else { 8 }).map(|_| path)
    })?;
    let internal = reader.list(budget, |reader| Ok((reader.text()?, u64::from_le_bytes(reader.bytes()?))))?;

    let mut out = Spelling::new(&names, flags & HAS_DOUBLES != 0, format, budget);
    let (kind, text_format) = (if class == "PackedScene" { "scene" } else { "resource" }, major - 1);
    out.push(format_args!("[gd_{kind} type={} format={text_format}]\n", quoted(class)))?;
    for (id, path) in external.iter().enumerate() {
        out.push(format_args!("[ext_resource path={} id={id}]\n", quoted(path)))?;
    }
    for (index, &(path, offset)) in internal.iter().enumerate() {
        let mut reader = Reader::at(&content, offset)?;
        let (class, is_own) = (reader.text()?, index + 1 == internal.len());
        if is_own && class == "PackedScene" {
            scene::spell(&mut reader, &mut out)?;
            continue;
        }
        let number = if flags & NUMBERS_RESOURCES_IN_ORDER == 0 {
            path.trim_start_matches("local://")
        } else {
            &index.to_string()
        };
        match is_own {
            true => out.push(format_args!("[resource]\n"))?,
            false => out.push(format_args!("[sub_resource type={} id={}]\n", quoted(class), quoted(number)))?,
        }
        if WANTED_CLASSES.iter().any(|part| class.contains(part)) {
            for _ in 0..reader.word()? {
                let name = out.name(&mut reader)?;
                out.push(format_args!("{} = ", quoted(name)))?;
                out.value(&mut reader)?;
                out.push(format_args!("\n"))?;
            }
        }
    }
    Ok(out.text)
}

/// A compressed file is a table of the sizes of its blocks, and then each block as a frame of zstd.
fn inflated(packed: &[u8], limits: &Limits, budget: &mut Budget) -> Result<Vec<u8>> {
    let mut reader = Reader::at(packed, 0)?;
    let [mode, block_bytes, total] = reader.words()?;
    if mode != ZSTD || block_bytes == 0 {
        return Err(damaged("it is not compressed with zstd"));
    }
    let (block_bytes, total) = (block_bytes as usize, total as usize);
    limits.inflated_file().check(total)?;
    let sizes = reader.take((total / block_bytes + 1).saturating_mul(4))?;
    let mut content = budget.vec_with_capacity(total)?;
    for &size in sizes.as_chunks().0 {
        let (block, expected) =
            (reader.take(u32::from_le_bytes(size) as usize)?, block_bytes.min(total - content.len()));
        budget.spend(DECODER_STEPS + expected)?;
        let inflated =
            budget.releasing(|budget| budget.allocate(2 * expected).map(|()| inflate_zstd(block, expected)))?;
        match inflated {
            Ok(bytes) if bytes.len() == expected => content.extend(bytes),
            _ => return Err(damaged("a compressed block does not inflate to its stated size")),
        }
    }
    Ok(content)
}
