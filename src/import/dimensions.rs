//! Makes a level 2D or 3D. All zones of a world share one plane, so it cannot be both.

use super::collector::{Collector, Drawn};
use super::drawing::{HeightKind, Role};

const NOT_3D: &str = "it is 3D, and the level is imported as 2D; --plane xz imports its 3D shapes instead";
const NOT_2D: &str = "it is 2D, and the level is imported as 3D; --plane xy imports its 2D shapes instead";

/// Skips the shapes of the other kind, and says which of those left are larger than in the game.
pub fn choose(out: &mut Collector) {
    let is_3d = |drawn: &Drawn| drawn.heights.is_some();
    let keeps_3d = match out.options.plane {
        _ if out.drawn.is_empty() => out.links.iter().all(|&(_, is_3d)| is_3d),
        None => out.drawn.iter().all(is_3d),
        // A level with only 2D shapes can be laid in any plane.
        Some(plane) => plane == out.plane_in_3d() && out.drawn.iter().any(is_3d),
    };
    let links = out.links.iter().filter(|(_, is_3d)| *is_3d != keeps_3d).map(|&(entry, _)| entry);
    for entry in out.drawn.extract_if(.., |drawn| is_3d(drawn) != keeps_3d).map(|drawn| drawn.entry).chain(links) {
        out.level.entries[entry].skip(if keeps_3d { NOT_2D } else { NOT_3D }.into());
    }

    let adds_room = |drawn: &&Drawn| drawn.heights.as_ref().is_some_and(|it| matches!(it.kind, HeightKind::Enclosing));
    let enclosed = Vec::from_iter(
        out.drawn.iter().filter(|it| it.role != Some(Role::Body)).filter(adds_room).map(|drawn| drawn.entry),
    );
    if let Some(subject) = out.subject(&enclosed) {
        out.warn(format!(
            "{subject} round, tilted or uneven: the zone of such a shape is its whole shadow on the ground, \
             from its lowest point to its highest, which is more room than the shape takes"
        ));
    }
}
