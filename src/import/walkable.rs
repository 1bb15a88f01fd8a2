//! Makes the composed zone `walkable`: a level's navigation regions, or else its extent, less its obstacles.

mod check;
mod floor;
mod surfaces;

use self::check::Probe;
use super::collector::{Collector, Drawn};
use super::drawing::{Drawing, FaceBox, HeightKind, Heights, Role, SOLID};
use super::figure::Figure;
use super::level::{Traits, WalkablePart};
use super::merge;
use super::refusal::{invalid_file, skippable};
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::input::quoted;
use crate::zone::{Composition, Definition, FillRule, Plane, Step, Zone, ZoneId, ZoneShape};

const WHOLE: &str = "walkable";
/// A composed zone is made only of zones, so the level's extent has to be one.
const EXTENT: &str = "walkable-extent";

pub fn add(out: &mut Collector) -> Result<()> {
    let entries = &out.level.entries;
    // The command line has made it already, if it sent the level.
    if entries.iter().any(|entry| entry.traits.walkable.is_some()) {
        return Ok(());
    }
    if let Some((layer, reason)) = &out.unread_walls {
        return Err(invalid_file(format!("walkable needs the walls of the tile layer {}: {reason}", quoted(layer))));
    }
    let is_3d = out.drawn.iter().any(|drawn| drawn.heights.is_some());
    let probes = check::probes(is_3d, out);
    let mut drawn = std::mem::take(&mut out.drawn);
    add_definitions(&mut drawn, out)?;
    // A level with nothing in it is refused later, with the reasons.
    if drawn.is_empty() && out.stated_extent.is_none() && out.tile_bounds == Bounds::EMPTY {
        return Ok(());
    }
    if !use_navigation(&drawn, is_3d, out)? {
        let extent = if is_3d { floor_of(&drawn, &probes, out)? } else { extent_of(&drawn, out)? };
        if merge::outline_of(extent.figure.clone(), out)?.is_empty() {
            return Err(no_ground("the level has no extent".into()));
        }
        out.draw(EXTENT, None, Ok(extent))?;
        adopt_last(EXTENT, WalkablePart::Ground, is_3d.then_some(Plane::Xz), out)?;
        drawn.append(&mut out.drawn);
    }
    check::against_level(&drawn, &probes, is_3d, out)?;
    // These steps stand in until the parts have their ids.
    let steps = vec![Step::add([EXTENT])];
    let shape = ZoneShape::Composed(Composition { steps, weld: 0.0 });
    out.add(WHOLE, None, None, Ok(Definition { shape, ..Definition::default() }))?;
    adopt_last(
        WHOLE,
        if is_3d { WalkablePart::Whole3d } else { WalkablePart::Whole },
        is_3d.then_some(out.plane_in_3d()),
        out,
    )
}

pub fn no_ground(cause: String) -> Error {
    invalid_file(format!("walkable has no ground to stand on: {cause}"))
}

/// Marks the navigation regions as the ground, if there are any.
fn use_navigation(drawn: &[Drawn], is_3d: bool, out: &mut Collector) -> Result<bool> {
    let regions = Vec::from_iter(drawn.iter().filter(|drawn| drawn.role == Some(Role::Navigation)));
    let mut has_regions = false;
    for region in &regions {
        has_regions |= mark(region, WalkablePart::Ground, out)?;
    }
    if has_regions && is_3d {
        let faces: Vec<FaceBox> = regions.into_iter().flat_map(faces_of).copied().collect();
        // The shadow of a concave shape says little of where it blocks, and the mesh was baked around it.
        for solid in drawn.iter().filter(|drawn| drawn.role == Some(Role::Solid) && !surfaces::is_concave(drawn)) {
            out.spend(faces.len() * surfaces::pieces(solid).len())?;
            if solid.is_forbidden || floor::stands_on_mesh(solid, &faces) {
                mark(solid, WalkablePart::Obstacle, out)?;
            }
        }
    }
    Ok(has_regions)
}

fn faces_of(drawn: &Drawn) -> &[FaceBox] {
    match &drawn.heights {
        Some(Heights { kind: HeightKind::Mesh { faces, .. }, .. }) => faces,
        _ => &[],
    }
}

/// Gives an object its part, and says so, unless it has no area. That becomes no zone, so no step may name it.
fn mark(drawn: &Drawn, part: WalkablePart, out: &mut Collector) -> Result<bool> {
    let Some(figure) = drawn.figure.clone() else { return Ok(false) };
    let has_area = !merge::outline_of(figure, out)?.is_empty();
    out.level.entries[drawn.entry].traits.walkable = has_area.then_some(part);
    Ok(has_area)
}

/// The ground of a 3D level: its floor, or else the box around its obstacles and bodies. Marks the obstacles.
fn floor_of(drawn: &[Drawn], probes: &[Probe], out: &mut Collector) -> Result<Drawing> {
    let mut solids = Vec::from_iter(drawn.iter().filter(|drawn| drawn.role == Some(Role::Solid)));
    out.spend(solids.len() * probes.len())?;
    let catchers = Vec::from_iter(floor::take_catchers(&mut solids, probes).iter().map(|solid| solid.entry));
    if let Some(subject) = out.subject(&catchers) {
        out.warn(format!("{subject} far below all else, to catch what falls, and so not part of walkable"));
    }
    let no_floor = |out: &Collector| {
        no_ground(out.unread_ground.as_ref().map_or("the level has no floor".into(), ToString::to_string))
    };
    if solids.iter().any(|solid| surfaces::is_concave(solid)) {
        let is_in_doubt = out.unread_ground.as_ref().is_some_and(|it| it.is_known_to_collide) && probes.is_empty();
        for solid in solids.iter().filter(|solid| solid.is_forbidden) {
            mark(solid, WalkablePart::Obstacle, out)?;
        }
        return surfaces::ground(&solids, probes, out)?.filter(|_| !is_in_doubt).ok_or_else(|| no_floor(out));
    }
    let floor = floor::find(&solids);
    let extent = match &floor {
        Some(floor) => {
            let rings = merge::union(floor.parts.iter().filter_map(|&index| solids[index].figure.clone()), out)?;
            let name = quoted(&out.level.entries[solids[floor.parts[0]].entry].label());
            out.warn(format!("walkable lies on the floor at y = {}, which {name} is part of", floor.level));
            let heights =
                Some(Heights { min: floor.level, max: floor.level, kind: HeightKind::Level, pieces: Vec::new() });
            Drawing { heights, ..Drawing::new(Figure::Paths(rings, FillRule::NonZero)) }
        }
        None if solids.is_empty() || out.unread_ground.is_some() => return Err(no_floor(out)),
        None => {
            out.warn("no floor was found, so walkable is the box around the level's shapes, and has no height".into());
            // Triggers are often far larger than the level, to catch what falls off it.
            let placed = drawn.iter().filter(|drawn| drawn.role != Some(Role::Trigger));
            let bounds = placed.fold(Bounds::EMPTY, |all, drawn| all.union(drawn.bounds));
            Drawing::new(Figure::rectangle(bounds.min, bounds.max))
        }
    };
    for solid in solids.into_iter().filter(|solid| floor.as_ref().is_none_or(|floor| floor.is_blocked_by(solid))) {
        mark(solid, WalkablePart::Obstacle, out)?;
    }
    Ok(extent)
}

/// The ground of a 2D level: the extent that it states, or else the box around what is in it.
fn extent_of(drawn: &[Drawn], out: &mut Collector) -> Result<Drawing> {
    if let Some(figure) = out.stated_extent.take() {
        return Ok(Drawing::new(figure));
    }
    let has_only = |roles: &[Role]| drawn.iter().all(|drawn| drawn.role.is_some_and(|role| roles.contains(&role)));
    match &out.unread_ground {
        _ if out.tile_bounds != Bounds::EMPTY => {}
        Some(unread) if has_only(&[Role::Body, Role::Trigger]) => return Err(no_ground(unread.to_string())),
        _ if has_only(&[Role::Body]) => return Err(no_ground("the level has only things that move".into())),
        _ => {}
    }
    let bounds = out.bounds_in_2d(drawn);
    Ok(Drawing::new(Figure::rectangle(bounds.min, bounds.max)))
}

/// Formats other than levels give definitions, whose place is known only once they are compiled.
fn add_definitions(drawn: &mut Vec<Drawn>, out: &mut Collector) -> Result<()> {
    let mut others = Vec::new();
    let is_drawn = |index: &usize| drawn.binary_search_by_key(index, |drawn| drawn.entry).is_ok();
    for (index, entry) in
        out.level.entries.iter().enumerate().filter(|(index, it)| it.skipped.is_none() && !is_drawn(index))
    {
        let plane = out.options.plane.or(entry.definition.plane);
        let definition = Definition { id: Some(ZoneId::parse(EXTENT)?), plane, ..entry.definition.clone() };
        let Ok(zone) = skippable(Zone::compile(definition, out.limits, out.budget))? else { continue };
        if zone.is_link() {
            continue;
        }
        let rings = zone.region().outline().rings().map(|ring| ring.points.to_vec()).collect();
        let figure = Figure::Paths(rings, FillRule::NonZero);
        let role = entry.definition.tags.iter().any(|tag| tag == SOLID).then_some(Role::Solid);
        let (bounds, figure) = (figure.bounds(), Some(figure));
        let (heights, contact, owner) = (None, None, None);
        others.push(Drawn {
            entry: index,
            bounds,
            role,
            heights,
            contact,
            is_tiles: false,
            owner,
            is_forbidden: false,
            figure,
        });
    }
    drawn.extend(others);
    Ok(())
}

/// Gives the entry that was added last its fixed id, and puts it in the world and plane of the file's first zone.
fn adopt_last(id: &str, part: WalkablePart, plane: Option<Plane>, out: &mut Collector) -> Result<()> {
    let first = out.level.entries.iter().find(|entry| entry.skipped.is_none()).map(|entry| &entry.definition);
    let (world, plane) = (first.and_then(|it| it.world.clone()), plane.or(first.and_then(|it| it.plane)));
    if let Some(entry) = out.level.entries.last_mut() {
        let definition = &mut entry.definition;
        (definition.id, definition.world, definition.plane) = (Some(ZoneId::parse(id)?), world, plane);
        entry.traits = Traits { walkable: Some(part), ..Traits::default() };
    }
    Ok(())
}
