//! Makes the composed zone `walkable`: a level's navigation regions, or else its extent, less its obstacles.

mod floor;

use super::collector::{Collector, Drawn};
use super::drawing::{Drawing, FaceBox, HeightKind, Heights, Role};
use super::figure::Figure;
use super::level::{Traits, WalkablePart};
use super::merge;
use super::refusal::{invalid_file, skippable};
use crate::error::Result;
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
    let has_ground = match (use_navigation(is_3d, out)?, is_3d) {
        (true, _) => true,
        (false, true) => use_floor(out)?,
        (false, false) => use_extent(out)?,
    };
    // A level with nothing in it is refused later, with the reasons.
    if !has_ground {
        return Ok(());
    }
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

/// Marks the navigation regions as the ground, if there are any.
fn use_navigation(is_3d: bool, out: &mut Collector) -> Result<bool> {
    let mut drawn = std::mem::take(&mut out.drawn);
    let mut has_regions = false;
    for region in drawn.iter_mut().filter(|drawn| drawn.role == Some(Role::Navigation)) {
        if has_area(region, out)? {
            out.level.entries[region.entry].traits.walkable = Some(WalkablePart::Ground);
            has_regions = true;
        }
    }
    if has_regions && is_3d {
        let faces: Vec<FaceBox> = drawn.iter().flat_map(faces_of).copied().collect();
        for solid in drawn.iter_mut().filter(|drawn| drawn.role == Some(Role::Solid)) {
            out.spend(faces.len())?;
            if floor::stands_on_mesh(solid, &faces) && has_area(solid, out)? {
                out.level.entries[solid.entry].traits.walkable = Some(WalkablePart::Obstacle);
            }
        }
    }
    out.drawn = drawn;
    Ok(has_regions)
}

fn faces_of(drawn: &Drawn) -> &[FaceBox] {
    match &drawn.heights {
        Some(Heights { kind: HeightKind::Mesh { faces, .. }, .. }) => faces,
        _ => &[],
    }
}

/// A step may not name an object that turns out to have no area, since that becomes no zone.
fn has_area(drawn: &mut Drawn, out: &mut Collector) -> Result<bool> {
    drawn.figure.take().map_or(Ok(false), |figure| Ok(!merge::outline_of(figure, out)?.is_empty()))
}

/// Makes the ground of a 3D level from its floor, or else from the box around its obstacles and bodies.
fn use_floor(out: &mut Collector) -> Result<bool> {
    let mut drawn = std::mem::take(&mut out.drawn);
    // Triggers are often far larger than the level, to catch what falls off it.
    if drawn.iter().any(|drawn| drawn.role != Some(Role::Trigger)) {
        drawn.retain(|drawn| drawn.role != Some(Role::Trigger));
    }
    let bounds = drawn.iter().fold(Bounds::EMPTY, |all, drawn| all.union(drawn.bounds));
    drawn.retain(|drawn| drawn.role == Some(Role::Solid));
    let floor = floor::find(&drawn);
    let extent = match &floor {
        Some(floor) => {
            let parts = floor.parts.iter().filter_map(|&index| drawn[index].figure.clone());
            let rings = merge::union(parts, out)?;
            let name = quoted(&out.level.entries[drawn[floor.parts[0]].entry].label());
            out.warn(format!("walkable lies on the floor at y = {}, which {name} is part of", floor.top));
            let heights = Some(Heights { min: floor.top, max: floor.top, kind: HeightKind::Level });
            Drawing { heights, ..Drawing::new(Figure::Paths(rings, FillRule::NonZero)) }
        }
        None => {
            out.warn("no floor was found, so walkable is the box around the level's shapes, and has no height".into());
            Drawing::new(Figure::rectangle(bounds.min, bounds.max))
        }
    };
    for solid in &mut drawn {
        if floor.as_ref().is_none_or(|floor| floor.is_blocked_by(solid)) && has_area(solid, out)? {
            out.level.entries[solid.entry].traits.walkable = Some(WalkablePart::Obstacle);
        }
    }
    add_extent(extent, Some(Plane::Xz), out)
}

/// Makes the ground of a 2D level from the extent that it states, or else from the box around what is in it.
fn use_extent(out: &mut Collector) -> Result<bool> {
    let figure = match out.stated_extent.take() {
        Some(figure) => figure,
        None => {
            let mut bounds = out.bounds_in_2d();
            if out.tile_bounds == Bounds::EMPTY {
                bounds = bounds.union(bounds_of_definitions(out)?);
            }
            Figure::rectangle(bounds.min, bounds.max)
        }
    };
    add_extent(Drawing::new(figure), None, out)
}

/// Formats other than levels give definitions, whose place is known only once they are compiled.
fn bounds_of_definitions(out: &mut Collector) -> Result<Bounds> {
    let mut bounds = Bounds::EMPTY;
    let is_drawn = |index: &usize| out.drawn.binary_search_by_key(index, |drawn| drawn.entry).is_ok();
    for (_, entry) in
        out.level.entries.iter().enumerate().filter(|(index, it)| it.skipped.is_none() && !is_drawn(index))
    {
        let plane = out.options.plane.or(entry.definition.plane);
        let definition = Definition { id: Some(ZoneId::parse(EXTENT)?), plane, ..entry.definition.clone() };
        if let Ok(zone) = skippable(Zone::compile(definition, out.limits, out.budget))? {
            bounds = bounds.union(Bounds::around(zone.region().outline().vertices().iter().copied()));
        }
    }
    Ok(bounds)
}

fn add_extent(extent: Drawing, plane: Option<Plane>, out: &mut Collector) -> Result<bool> {
    if merge::outline_of(extent.figure.clone(), out)?.is_empty() {
        return Ok(false);
    }
    out.draw(EXTENT, None, Ok(extent))?;
    adopt_last(EXTENT, WalkablePart::Ground, plane, out)?;
    Ok(true)
}

/// Gives the entry that was added last its fixed id, and puts it in the world and plane of the file's first zone.
fn adopt_last(id: &str, part: WalkablePart, plane: Option<Plane>, out: &mut Collector) -> Result<()> {
    let first = out.level.entries.iter().find(|entry| entry.skipped.is_none()).map(|entry| &entry.definition);
    let (world, plane) = (first.and_then(|it| it.world.clone()), plane.or(first.and_then(|it| it.plane)));
    if let Some(entry) = out.level.entries.last_mut() {
        let definition = &mut entry.definition;
        (definition.id, definition.world, definition.plane) = (Some(ZoneId::parse(id)?), world, plane);
        entry.traits = Traits { gives_way: false, walkable: Some(part) };
    }
    Ok(())
}
