//! Rings on a coarse lattice, where points repeat and edges touch, overlap and cross, under an awkward transform.
#![no_main]

use zonekeeper::{Atlas, Change};
use zonekeeper_fuzz::{assert_callers_fault, budget, check_zone};

const SCALES: [f64; 6] = [1.0, 0.1, -1.0 / 3.0, 1e-9, 1e12, 1e-150];
const POSITIONS: [f64; 4] = [0.0, 0.3, 7.34e8, 1e14];
const ROTATIONS: [f64; 5] = [0.0, 90.0, 45.0, 1e-13, 33.3];

/// Four bytes choose the shape and the transform. Each of the rest is a point, or else, if 255, starts a new ring.
fn definition(bytes: &[u8]) -> Option<String> {
    let (&[shape, scale, position, rotation], points) = bytes.split_first_chunk()?;
    let dims = if shape & 4 == 0 { 2 } else { 3 };
    let point = |&byte: &u8| [byte & 15, byte >> 4, byte % 7][..dims].to_vec();
    let rings: Vec<Vec<_>> = points.split(|&byte| byte == 255).map(|ring| ring.iter().map(point).collect()).collect();
    let shape = match shape % 4 {
        0 => format!(r#""polygon": {:?}, "holes": {:?}"#, rings[0], &rings[1..]),
        1 => format!(r#""paths": {rings:?}"#),
        2 => format!(r#""paths": {rings:?}, "fill": "nonzero""#),
        _ => format!(r#""geometry": {{"type": "MultiPolygon", "coordinates": {:?}}}"#, Vec::from_iter(rings.chunks(2))),
    };
    let pick = |values: &[f64], byte: u8| values[usize::from(byte) % values.len()];
    let (scale, at, rotation) = (pick(&SCALES, scale), pick(&POSITIONS, position), pick(&ROTATIONS, rotation));
    let transform = format!(r#""scale": {scale:e}, "position": [{at:e}, {at:e}], "rotation": {rotation:e}"#);
    Some(format!(r#"{{"id": "fuzzed", {shape}, "transform": {{{transform}}}}}"#))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(json) = definition(bytes) else { return };
    match json.parse().and_then(|zone| Atlas::new().apply_within([Change::put("default", zone)], &mut budget())) {
        Ok(atlas) => check_zone(&atlas),
        Err(error) => assert_callers_fault(&error),
    }
});
