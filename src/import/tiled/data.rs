//! The global tile ids of a chunk, from CSV, XML, or base64 that may be compressed.
//!
//! Compressed data is read as a stream, and never further than the chunk's size says, however far it would inflate.

use std::io::Read;

use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::parts::{TileData, whole};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::import::encoding::{from_base64, inflate_zstd};
use crate::import::refusal::invalid_file;
use crate::input::quoted;

/// Setting up a decoder takes about as long as this many steps.
const DECODER_STEPS: usize = 2_000;

/// Exactly `cells` ids, row by row.
pub fn ids(data: TileData, cells: usize, budget: &mut Budget) -> Result<Vec<u32>> {
    budget.spend(cells)?;
    let ids =
        match data {
            TileData::List(ids) => ids,
            TileData::Csv(text) => from_csv(&text, cells)?,
            TileData::Base64 { text, compression } => {
                let packed = from_base64(&text).map_err(|reason| invalid_file(format!("its data {reason}")))?;
                let bytes = inflate(&packed, &compression, cells * 4, budget)?;
                bytes.chunks(4).map(|id| id.try_into().map(u32::from_le_bytes)).collect::<Result<_, _>>().map_err(
                    |_| wrong_length(if bytes.len() > cells * 4 { usize::MAX } else { bytes.len() / 4 }, cells),
                )?
            }
        };
    if ids.len() == cells { Ok(ids) } else { Err(wrong_length(ids.len(), cells)) }
}

fn from_csv(text: &str, cells: usize) -> Result<Vec<u32>> {
    let id = |field: &str| {
        let id = field.parse().ok().or_else(|| whole(field.parse().ok()?));
        id.ok_or_else(|| invalid_file(format!("{} in its data is not a tile id", quoted(field))))
    };
    let fields = text.split([',', '\n']).map(str::trim).filter(|field| !field.is_empty());
    fields.take(cells + 1).map(id).collect()
}

/// Up to one byte more than `expected`, which shows that there is too much.
fn inflate(packed: &[u8], compression: &str, expected: usize, budget: &mut Budget) -> Result<Vec<u8>> {
    budget.spend(DECODER_STEPS)?;
    let damaged = |cause: &dyn std::fmt::Display| invalid_file(format!("its {compression} data is damaged: {cause}"));
    let mut bytes = Vec::new();
    let mut read = |decoder: &mut dyn Read| decoder.take(expected as u64 + 1).read_to_end(&mut bytes);
    let outcome = match compression {
        "" => read(&mut &*packed),
        "gzip" => read(&mut GzDecoder::new(packed)),
        "zlib" => read(&mut ZlibDecoder::new(packed)),
        "zstd" => return inflate_zstd(packed, expected).map_err(|cause| damaged(&cause)),
        other => {
            let detail = format!("its compression, {}, is not known; use gzip, zlib or zstd", quoted(other));
            return Err(invalid_file(detail));
        }
    };
    outcome.map_err(|cause| damaged(&cause))?;
    Ok(bytes)
}

fn wrong_length(found: usize, cells: usize) -> Error {
    let found = if found > cells { "more".into() } else { found.to_string() };
    invalid_file(format!("its width and height make {cells} cells, but its data has {found}"))
}
