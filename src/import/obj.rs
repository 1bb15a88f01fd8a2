//! A Wavefront file of a navigation mesh. All of its objects and groups are one zone.

use tobj::{LoadError, LoadOptions};

use super::collector::Collector;
use super::navigation_mesh;
use super::refusal::{invalid_file, invalid_line};
use super::space::Vector;
use crate::error::{Error, Result};

/// What the library holds for each byte of a file that is all faces.
const BYTES_PER_BYTE: usize = 24;

const NAME: &str = "navmesh";

/// Whether a file's first statement is one that Wavefront files start with.
pub fn is_statement(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    matches!(words.next(), Some("v" | "vn" | "vt" | "o" | "g" | "s" | "mtllib" | "usemtl"))
        && (line.starts_with("v ") || !line.contains([',', ';']))
}

pub fn read(text: &str, out: &mut Collector) -> Result<()> {
    out.hold(text.len().saturating_mul(BYTES_PER_BYTE))?;
    // The library would take such a face for a line or a point, and pass over it.
    let is_short_face = |line: &str| line.starts_with("f ") && line.split_ascii_whitespace().count() < 4;
    if let Some(index) = text.lines().position(is_short_face) {
        return Err(invalid_line(index + 1, "this face has fewer than three corners; the file may be cut short"));
    }
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..LoadOptions::default() };
    let mut unread = text.as_bytes();
    // Materials are in another file, and say nothing of where to walk.
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Err(LoadError::OpenFileFailed));
    let (models, _) = loaded.map_err(|cause| refusal(cause, text, text.len() - unread.len()))?;

    let mut faces: Vec<Vec<Vector>> = Vec::new();
    for tobj::Mesh { positions, indices, face_arities, .. } in models.iter().map(|model| &model.mesh) {
        let mut corners = indices.iter().map(|&index| positions.as_chunks().0[index as usize]);
        // The library lists no sizes if all faces are triangles.
        let sizes = face_arities.iter().copied().chain(std::iter::repeat(3));
        faces.extend(
            sizes.map(|size| Vec::from_iter(corners.by_ref().take(size as usize))).take_while(|it| !it.is_empty()),
        );
    }
    if faces.is_empty() {
        return Err(invalid_file("the file has no faces, which are lines such as \"f 1 2 3\"; it may be cut short"));
    }
    let drawing = navigation_mesh::drawing(&faces, out.plane_in_3d(), out)?;
    out.draw(NAME, None, Ok(drawing.map_err(|reason| invalid_file(format!("the mesh cannot be read: {reason}")))?))
}

/// The library has read `read` bytes of `text`.
fn refusal(cause: LoadError, text: &str, read: usize) -> Error {
    let (mut vertices, mut faces) = (0_i64, 0);
    // It checks indices only at the end of an object, and does not say which face is at fault.
    for (line, number) in text.lines().zip(1..).filter(|_| cause == LoadError::FaceVertexOutOfBounds) {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("v") => vertices += 1,
            Some("f") => {
                faces += 1;
                let mut indices = words.filter_map(|word| word.split('/').next()?.parse::<i64>().ok());
                if let Some(index) = indices.find(|&index| index == 0 || !(-vertices..=vertices).contains(&index)) {
                    let detail =
                        format!("face {faces} names vertex {index}, but {vertices} come before it, counted from 1");
                    return invalid_line(number, detail);
                }
            }
            _ => {}
        }
    }
    let detail = format!("{cause}; expected numbers alone, with decimal points, as in \"v 1.5 0 2\" or \"f 1 2 3\"");
    invalid_line(text.get(..read).unwrap_or(text).lines().count(), detail)
}
