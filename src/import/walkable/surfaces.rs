//! The ground of a 3D level that has concave shapes, each of which may be floor, wall and roof at once.

use super::check::Probe;
use super::floor::{HEADROOM, STEP};
use crate::error::Result;
use crate::geometry::{Build, Face, Platform, platforms};
use crate::import::collector::{Collector, Drawn};
use crate::import::drawing::{Drawing, HeightKind, Heights, Role};
use crate::import::navigation_mesh;
use crate::import::volume::{Piece, Volume};
use crate::zone::Plane;

pub fn is_concave(drawn: &Drawn) -> bool {
    pieces(drawn).iter().any(|piece| matches!(piece.volume, Volume::Concave(_)))
}

pub fn pieces(drawn: &Drawn) -> &[Piece] {
    drawn.heights.as_ref().map_or(&[], |heights| &heights.pieces)
}

/// A mesh of all that a character can stand on, less the tops of things. `None` if there is nothing.
pub fn ground(solids: &[&Drawn], probes: &[Probe], out: &mut Collector) -> Result<Option<Drawing>> {
    let shells = solids.iter().flat_map(|solid| pieces(solid)).map(|piece| piece.shell(out)).collect::<Result<_>>()?;
    let mut platforms = platforms(shells, Build { step: STEP, height: HEADROOM }, out.budget)?;
    out.spend(probes.len() * platforms.iter().map(|platform| platform.faces.len()).sum::<usize>())?;
    let count = platforms.len();
    platforms.retain(|platform| platform.raised_area < platform.area / 2.0 || is_inhabited(platform, probes));
    let dropped = count - platforms.len();
    out.warn(format!(
        "walkable is the faces of the level's solids that rise by at most 45 degrees, with {HEADROOM} of room above{}",
        if dropped > 0 { ", less the tops and roofs that no stairs lead to and nothing stands on" } else { "" }
    ));

    let corners = |face: Face| Vec::from(face.0.map(|spot| [spot.point.x, spot.height, spot.point.y]));
    let faces = Vec::from_iter(platforms.into_iter().flat_map(|platform| platform.faces).map(corners));
    let Ok(mut drawing) = navigation_mesh::drawing(&faces, Plane::Xz, out)? else { return Ok(None) };
    if let Some(Heights { kind: HeightKind::Mesh { mesh, .. }, .. }) = &mut drawing.heights {
        mesh.step = Some(STEP);
    }
    Ok(Some(Drawing { role: Some(Role::Navigation), ..drawing }))
}

/// Whether a body or a marker stands on it, or is about to drop there.
fn is_inhabited(platform: &Platform, probes: &[Probe]) -> bool {
    probes.iter().any(|probe| {
        let (point, bottom) = (probe.bounds.center(), probe.heights.map_or(0.0, |[bottom, _]| bottom));
        let is_under = |face: &Face| (-STEP..HEADROOM).contains(&(bottom - face.height_at(point)));
        platform.faces.iter().any(|face| face.bounds().contains(point) && is_under(face))
    })
}
