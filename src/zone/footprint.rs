//! The space that a zone takes up: its shape, placed in the world and repaired.

use std::fmt;
use std::sync::Arc;

use super::shape::Rings;
use super::surface::Surface;
use super::{Composition, Definition, HeightRange, Place, Plane, Transform, ZoneShape};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{
    self, Bounds, Flaws, Floors, Ground, Headroom, MeshError, Outline, OutlineError, Point, Polygon, Region, Relief,
    Tolerances, crack_tolerance,
};
use crate::input;
use crate::limits::Limits;

const MAX_WARNINGS: usize = 20;

/// About what a shape that needs no repair spends on its outline, triangles and grid.
const TYPICAL_STEPS_PER_VERTEX: usize = 90;

/// One of the constructors of [`Region`].
type MakeRegion = fn(Outline, &mut Budget) -> Result<Region, OutlineError>;

/// Cheap to clone.
#[derive(Clone)]
#[repr(C)]
pub struct Footprint {
    pub region: Arc<Region>,
    /// In world coordinates. If the range is relative to floors, this is one around all that it holds.
    pub height: HeightRange,
    pub(super) surface: Surface,
    pub(super) plane: Plane,
    /// More than placing it in the world can have moved any of its points by.
    pub rounding: f64,
    pub(super) warnings: Arc<[String]>,
}

impl Footprint {
    pub(super) fn new(
        definition: &Definition,
        make_region: MakeRegion,
        limits: &Limits,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut warnings = Warnings::default();
        let plane = definition.plane.unwrap_or_default();
        let (rings, height, rounding) = placed_rings(definition, limits, &mut warnings, budget)?;
        let drawn: Vec<&[Place]> = rings.groups.iter().flatten().map(Vec::as_slice).collect();
        let is_relative = definition.is_height_relative && !height.is_unbounded();
        let (region, floors) = match &definition.shape {
            ZoneShape::Composed(composition) => {
                check_composed(composition, &definition.transform)?;
                (Region::empty().clone(), None)
            }
            ZoneShape::Link(link) => {
                link.placed(definition)?;
                (Region::empty().clone(), None)
            }
            ZoneShape::Mesh(mesh) => {
                let mut floors = mesh.floors(drawn[0], plane, &mut |warning| warnings.add(warning), budget)?;
                let has_heights = drawn[0][0].height.is_some();
                if has_heights && !is_relative {
                    floors = floors.between(height.headroom(false), budget).map_err(MeshError::from)?;
                }
                (shared(shadow_of(&floors, budget)?, budget)?, has_heights.then_some(floors))
            }
            _ => {
                let region = repaired_region(definition, &rings, rounding, make_region, limits, &mut warnings, budget)?;
                (shared(region, budget)?, None)
            }
        };
        let ground = match floors {
            Some(floors) => Some(on_floors(floors, height.headroom(is_relative), budget)?),
            None => Surface::drape(&drawn, &region, budget)?,
        };
        let (surface, height) = match ground {
            None if is_relative && matches!(definition.shape, ZoneShape::Composed(_)) => {
                (Surface::OverParts(Arc::new(height)), HeightRange::default())
            }
            ground if is_relative => measured_from(ground, height, &region, budget)?,
            Some(ground) => (ground, height),
            None => (height.min.or(height.max).map_or(Surface::Unknown, Surface::Floor), height),
        };
        Ok(Self { region, plane, height, rounding, surface, warnings: warnings.finish() })
    }

    /// Its floors, if it is a mesh or its range of heights follows a slope.
    #[inline(always)]
    pub fn ground(&self) -> Option<&Arc<Ground>> {
        if let Surface::Floors(ground) = &self.surface { Some(ground) } else { None }
    }

    /// Its range of heights as it was given, and what that is measured from.
    pub fn headroom(&self) -> Headroom {
        match &self.surface {
            Surface::Floors(ground) => ground.headroom,
            Surface::OverParts(range) => range.headroom(true),
            _ => self.height.headroom(false),
        }
    }

    /// Whether its vertices have heights, as a range of heights alone does not give them.
    pub fn has_ground(&self) -> bool {
        matches!(self.surface, Surface::Level(_) | Surface::Sloped(_) | Surface::Floors(_))
    }

    /// From its lowest ground to its highest. It is unbounded if its vertices have no heights.
    pub(super) fn ground_heights(&self) -> HeightRange {
        let (lowest, highest) = match &self.surface {
            Surface::Level(level) => (*level, *level),
            Surface::Sloped(heights) => {
                heights.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &it| (low.min(it), high.max(it)))
            }
            Surface::Floors(ground) => ground.relief().extent.into(),
            Surface::Unknown | Surface::Floor(_) | Surface::OverParts(_) => return HeightRange::default(),
        };
        HeightRange::between(self.height.clamp(lowest), self.height.clamp(highest))
    }

    /// The height, if any, of all of its points. `None` if it slopes.
    pub fn level(&self) -> Option<Option<f64>> {
        match self.surface {
            Surface::Unknown | Surface::OverParts(_) => Some(None),
            Surface::Floor(height) | Surface::Level(height) => Some(Some(self.height.clamp(height))),
            Surface::Sloped(_) | Surface::Floors(_) => None,
        }
    }

    /// The height that answers give to one of its points.
    #[inline]
    pub fn height_at(&self, point: Point, budget: &mut Budget) -> Result<Option<f64>> {
        Ok(self.surface.height_at(point, &self.region, budget)?.map(|height| self.height.clamp(height)))
    }

    /// Adds to `fractions` each place where the line along `segment` passes from one triangle to another, or where the
    /// ground passes one of `levels`.
    pub fn creases(
        &self,
        segment: [Point; 2],
        levels: &[f64],
        fractions: &mut Vec<f64>,
        budget: &mut Budget,
    ) -> Result<()> {
        let [from, to] = segment;
        Ok(self.region.triangles_along(segment, budget, |triangle, [enters, leaves]| {
            fractions.extend([enters, leaves]);
            let height = |fraction| self.surface.height_in(triangle, from + (to - from) * fraction, &self.region);
            if let (Some(first), Some(last)) = (height(enters), height(leaves)) {
                let passed = levels.iter().filter(|&&level| (first < level) != (last < level));
                fractions.extend(passed.map(|level| enters + (leaves - enters) * ((level - first) / (last - first))));
            }
        })?)
    }
}

fn shared(region: Region, budget: &mut Budget) -> Result<Arc<Region>> {
    budget.allocate(size_of::<Region>() + region.heap_bytes())?;
    Ok(Arc::new(region))
}

/// What the floors of a mesh cover, seen from above.
fn shadow_of(floors: &Floors, budget: &mut Budget) -> Result<Region> {
    let shadow = floors.shadow(budget).map_err(MeshError::from)?;
    if shadow.is_empty() {
        let detail = "no floor of the mesh is within height; to measure from the floors, make it relative";
        return Err(Error::new(Code::InvalidGeometry, detail).at("height"));
    }
    Ok(Region::new(shadow, budget).map_err(MeshError::from)?)
}

fn on_floors(floors: Floors, headroom: Headroom, budget: &mut Budget) -> Result<Surface> {
    let ground = Ground::new(floors, headroom, budget).map_err(MeshError::from)?;
    budget.allocate(ground.heap_bytes() + ground.relief().heap_bytes())?;
    Ok(Surface::Floors(Arc::new(ground)))
}

/// The surface, and the range in world coordinates, of a zone whose `range` is measured from its ground.
fn measured_from(
    surface: Option<Surface>,
    range: HeightRange,
    region: &Region,
    budget: &mut Budget,
) -> Result<(Surface, HeightRange)> {
    match surface {
        Some(Surface::Level(level)) => Ok((
            Surface::Level(level),
            HeightRange { min: range.min.map(|min| level + min), max: range.max.map(|max| level + max) },
        )),
        Some(Surface::Floors(ground)) => Ok((Surface::Floors(ground.clone()), HeightRange::around(&ground))),
        Some(sloped) => {
            let faces =
                Vec::from_iter((0..region.triangles().len()).filter_map(|triangle| sloped.face(triangle, region)));
            let tolerances = Tolerances::of_exact(&faces);
            let floors = Floors::whole(Relief::new(faces, |_| 0, tolerances, budget)?.0);
            measured_from(Some(on_floors(floors, range.headroom(true), budget)?), range, region, budget)
        }
        None => {
            let detail =
                "a relative height is measured from the ground, and this shape has none; give its points three numbers";
            Err(Error::invalid("height.relative", detail))
        }
    }
}

fn check_composed(composition: &Composition, transform: &Transform) -> Result<()> {
    if *transform != Transform::default() {
        let detail =
            "a composed zone has no transform, since it lies where its parts do; move those, and set transform to null";
        return Err(Error::invalid("transform", detail));
    }
    composition.check()
}

/// The shape's rings and the range of heights, in world coordinates, and how far rounding may have moved the rings.
fn placed_rings(
    definition: &Definition,
    limits: &Limits,
    warnings: &mut Warnings,
    budget: &mut Budget,
) -> Result<(Rings, HeightRange, f64)> {
    let Definition { shape, transform, height, .. } = definition;
    let plane = definition.plane.unwrap_or_default();
    let mut rings = shape.rings(plane, limits, &mut |warning| warnings.add(warning), budget)?;
    let is_closed = |ring: &[Place]| ring.first().map(|place| place.point) == ring.last().map(|place| place.point);
    let vertices = rings.groups.iter().flatten().map(|ring| ring.len() - usize::from(is_closed(ring))).sum();
    limits.vertices.check(vertices).map_err(|error| error.at(shape.field()))?;
    budget.end_trial_unless_left(vertices * TYPICAL_STEPS_PER_VERTEX)?;

    if let (Some(min), Some(max)) = (height.min, height.max)
        && min > max
    {
        return Err(Error::invalid("height", format!("height.min is {min}, which is above height.max, {max}")));
    }
    check_coordinates("height", &[], *height)?;
    check_coordinates(shape.field(), &rings.groups, HeightRange::default())?;
    let bounds = |rings: &Rings| Bounds::around(rings.groups.iter().flatten().flatten().map(|place| place.point));
    let drawn = bounds(&rings);
    // With no transform, even the sign of a zero is kept.
    if *transform == Transform::default() {
        return Ok((rings, *height, drawn.rounding()));
    }
    let placement = transform.placement(plane);
    rings.groups.iter_mut().flatten().flatten().for_each(|place| *place = placement.apply(*place));
    let height = definition.world_height();
    check_coordinates("transform", &rings.groups, height)?;
    let rounding = bounds(&rings).rounding().max(placement.rounding_within(drawn));
    Ok((rings, height, rounding))
}

fn check_coordinates(field: &str, groups: &[Vec<Vec<Place>>], height: HeightRange) -> Result<()> {
    let vertices =
        groups.iter().flatten().flatten().flat_map(|place| [Some(place.point.x), Some(place.point.y), place.height]);
    let checked =
        vertices.chain([height.min, height.max]).flatten().try_for_each(|value| input::coordinate(value).map(drop));
    checked.map_err(|error| Error::invalid(field, format!("{field}: {error}")))
}

fn repaired_region(
    definition: &Definition,
    rings: &Rings,
    rounding: f64,
    make_region: MakeRegion,
    limits: &Limits,
    warnings: &mut Warnings,
    budget: &mut Budget,
) -> Result<Region> {
    let points = |ring: &Vec<Place>| ring.iter().map(|place| place.point).collect();
    let shape = match rings.fill {
        Some(fill) => geometry::Shape::Paths(rings.groups.iter().flatten().map(points).collect(), fill),
        None => {
            let polygons = rings.groups.iter().filter_map(|polygon| polygon.split_first());
            let polygon =
                |(outer, holes): (_, &[_])| Polygon { outer: points(outer), holes: holes.iter().map(points).collect() };
            geometry::Shape::Polygons(polygons.map(polygon).collect())
        }
    };
    let region = Outline::repair(&shape, limits.crossings.max, budget).and_then(|(outline, repairs)| {
        drop(shape);
        let outline = if may_be_flawed_by_rounding(definition, rings, !repairs.is_empty()) {
            let tolerance = crack_tolerance(rounding, outline.rings().map(|ring| ring.points));
            outline.mended(Flaws::Cracks, tolerance, budget)?.unwrap_or(outline)
        } else {
            outline
        };
        repairs.iter().for_each(|repair| warnings.add(format_args!("{repair}")));
        make_region(outline, budget)
    });
    let field = definition.shape.field();
    region.map_err(|cause| match cause {
        OutlineError::NoArea => no_area(definition, rings, warnings),
        OutlineError::TooManyCrossings => limits.crossings.exceeded().at(field),
        OutlineError::Exhausted(cause) => Error::from(cause).at(field),
        OutlineError::OutOfRange => Error::invalid(field, format!("{field}: {cause}")),
    })
}

/// Whether rounding may have parted edges or corners that were drawn to meet. A shape that was valid as given, and has no
/// transform, keeps its coordinates however narrow its gaps.
fn may_be_flawed_by_rounding(definition: &Definition, rings: &Rings, was_repaired: bool) -> bool {
    // These meet themselves nowhere, or, for tiles, only at vertices, which are all moved alike.
    if matches!(definition.shape, ZoneShape::Rect { .. } | ZoneShape::Circle { .. } | ZoneShape::Tiles(_)) {
        return false;
    }
    let parts = if rings.fill.is_some() { rings.groups.iter().map(Vec::len).sum() } else { rings.groups.len() };
    definition.transform != Transform::default() || (was_repaired && parts > 1)
}

fn no_area(definition: &Definition, rings: &Rings, warnings: &Warnings) -> Error {
    let mut heights = rings.groups.iter().flatten().flatten().map(|place| place.height);
    let first = heights.next();
    let advice = if heights.any(|height| Some(height) != first) {
        format!("it stands upright in the {} plane, so check `plane`", definition.plane.unwrap_or_default())
    } else if let (None, Some(warning)) = (first, warnings.texts.first()) {
        warning.clone()
    } else if definition.transform.scale.is_some() {
        "check that no scale is 0, that its points are not all on one line, and that holes do not cover it".to_owned()
    } else {
        "check that its points are not all on one line, and that holes do not cover it".to_owned()
    };
    let field = definition.shape.field();
    Error::new(Code::InvalidGeometry, format!("{field} has no area; {advice}")).at(field)
}

#[derive(Default)]
struct Warnings {
    texts: Vec<String>,
    count: usize,
}

impl Warnings {
    fn add(&mut self, text: fmt::Arguments) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            self.texts.push(text.to_string());
        }
    }

    fn finish(mut self) -> Arc<[String]> {
        if self.count > MAX_WARNINGS {
            self.texts.pop();
            self.texts.push(format!("and {} more warnings", self.count - self.texts.len()));
        }
        if self.texts.is_empty() { Arc::default() } else { self.texts.into() }
    }
}
