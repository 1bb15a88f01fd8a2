//! Gathers a [`Level`] from a reader, within the limits.

use std::rc::Rc;

use serde_json::Value;

use super::blocking::{Contact, Survey};
use super::drawing::{Drawing, HeightKind, Heights, Role, SOLID};
use super::figure::Figure;
use super::format::Format;
use super::ids;
use super::level::{Entry, Level, TileLayer, Traits};
use super::read_options::ReadOptions;
use super::refusal::{Reason, skippable};
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::input::quoted;
use crate::limits::{Limit, Limits, TEXT};
use crate::position::{Position, Spelling};
use crate::zone::{self, Definition, HeightRange, Plane, ZoneShape};

const SKIPPED: Limit = Limit::fixed(500_000, "skipped objects in a file");
const MAX_WARNINGS: usize = 100;

/// Names, tags and shapes are repeated for each object that inherits them, so a small file can describe a great deal.
/// At this rate, the default `--max-work` allows a gigabyte.
const STEPS_PER_BYTE: usize = 2;

pub struct Collector<'a> {
    pub limits: &'a Limits,
    pub options: &'a ReadOptions,
    pub budget: &'a mut Budget,
    pub level: Level,
    /// One for each drawing that became a definition.
    pub drawn: Vec<Drawn>,
    /// For each link, its index among the level's entries, and whether it is 3D.
    pub links: Vec<(usize, bool)>,
    /// The level's extent, if the file states one.
    pub stated_extent: Option<Figure>,
    /// The box around every tile of every layer.
    pub tile_bounds: Bounds,
    /// The first tile layer whose walls are unknown, and why.
    pub unread_walls: Option<(String, Reason)>,
    /// The object that is likeliest to be ground that was not read.
    pub unread_ground: Option<UnreadGround>,
    /// The places that points mark, whether or not they became zones, each with its height in a 3D level.
    pub markers: Vec<(Point, Option<f64>)>,
    pub survey: Survey,
    skipped: usize,
    /// What [`Self::hold`] has counted.
    reader_bytes: usize,
}

/// What is remembered of a drawing, for the steps that look at the whole level.
pub struct Drawn {
    /// Its index among the level's entries.
    pub entry: usize,
    pub bounds: Bounds,
    pub role: Option<Role>,
    pub heights: Option<Heights>,
    pub contact: Option<Contact>,
    pub is_tiles: bool,
    pub owner: Option<Rc<str>>,
    /// Whether it is solid only by the caller's word, as lava is. It then blocks however low it is, and is no floor.
    pub is_forbidden: bool,
    /// Kept only for `walkable`.
    pub figure: Option<Figure>,
}

#[derive(thiserror::Error, Debug)]
#[error("{} could not be read: {reason}", quoted(name))]
pub struct UnreadGround {
    name: String,
    reason: Reason,
    /// A model may be only a picture.
    pub is_known_to_collide: bool,
}

impl<'a> Collector<'a> {
    pub fn new(format: Format, options: &'a ReadOptions, limits: &'a Limits, budget: &'a mut Budget) -> Self {
        Self {
            limits,
            options,
            budget,
            level: Level::new(format),
            drawn: Vec::new(),
            links: Vec::new(),
            stated_extent: None,
            tile_bounds: Bounds::EMPTY,
            unread_walls: None,
            unread_ground: None,
            markers: Vec::new(),
            survey: Survey::default(),
            skipped: 0,
            reader_bytes: 0,
        }
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        Ok(self.budget.spend(steps)?)
    }

    /// The level. What only its reader held is no longer counted.
    pub fn finish(self) -> Level {
        self.budget.release(self.reader_bytes);
        self.level
    }

    /// Charges the budget for memory that the reader uses until the file is read.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.keep(bytes)?;
        self.reader_bytes += bytes;
        Ok(())
    }

    /// Charges the budget for memory that the level keeps.
    fn keep(&mut self, bytes: usize) -> Result<()> {
        self.spend_on_text(bytes)?;
        Ok(self.budget.allocate(bytes)?)
    }

    /// Charges the work of parsing text into `bytes` of values. Their memory is charged when they are added.
    pub fn spend_on_text(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes.saturating_mul(STEPS_PER_BYTE))
    }

    pub fn list_tile_layer(&mut self, layer: TileLayer) -> Result<()> {
        self.keep(size_of::<TileLayer>() + layer.name.len() + layer.source_object.len())?;
        self.level.tile_layers.push(layer);
        Ok(())
    }

    /// Says that some zones are not exactly what the game has.
    pub fn warn(&mut self, warning: String) {
        let warnings = &mut self.level.warnings;
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        } else if warnings.len() == MAX_WARNINGS {
            warnings.push("and there are more warnings".into());
        }
    }

    /// Notes a skipped object that the level's ground may be in.
    pub fn note_unread_ground(&mut self, name: &str, reason: &str, is_known_to_collide: bool) {
        if self.unread_ground.as_ref().is_none_or(|known| is_known_to_collide && !known.is_known_to_collide) {
            self.unread_ground = Some(UnreadGround { name: name.into(), reason: reason.into(), is_known_to_collide });
        }
    }

    /// The start of a sentence about some entries, such as `"Rock" and 2 more are`. `None` for no entries.
    pub fn subject(&self, entries: &[usize]) -> Option<String> {
        let name = quoted(&self.level.entries[*entries.first()?].label());
        Some(if entries.len() == 1 {
            format!("{name} is")
        } else {
            format!("{name} and {} more are", entries.len() - 1)
        })
    }

    /// Engines have y up. A Wavefront file may have any axis up.
    pub fn plane_in_3d(&self) -> Plane {
        self.options.plane.filter(|_| self.level.format == Format::Obj).unwrap_or(Plane::Xz)
    }

    /// The box around the level's tiles and 2D obstacles, or with no tiles around all of its 2D shapes.
    pub fn bounds_in_2d(&self, drawn: &[Drawn]) -> Bounds {
        let has_tiles = self.tile_bounds != Bounds::EMPTY;
        let counts = |drawn: &&Drawn| drawn.heights.is_none() && (!has_tiles || drawn.role == Some(Role::Solid));
        drawn.iter().filter(counts).fold(self.tile_bounds, |all, drawn| all.union(drawn.bounds))
    }

    /// `key` is the editor's own name for the object. Inside a prefab or scene, it starts with that one's key and `/`.
    pub fn draw(&mut self, name: &str, key: Option<String>, drawing: Result<Drawing, Reason>) -> Result<()> {
        let traits = Traits { gives_way: drawing.as_ref().is_ok_and(|drawing| drawing.gives_way), ..Traits::default() };
        let outcome = match drawing {
            Ok(drawing) => self.define(drawing)?,
            Err(reason) => Err(reason),
        };
        self.add(name, key, None, outcome)?;
        self.set_traits(traits);
        Ok(())
    }

    /// With a `key`, a zone that the object gave earlier is kept. Without one, it is deleted.
    pub fn skip(&mut self, name: &str, key: Option<String>, reason: Reason) -> Result<()> {
        self.add(name, key, None, Err(reason))
    }

    /// Skips something that only draws, and that nobody is likely to miss.
    pub fn skip_decoration(&mut self, name: &str, key: Option<String>, reason: Reason) -> Result<()> {
        self.skip(name, key, reason)?;
        self.set_traits(Traits { is_decoration: true, ..Traits::default() });
        Ok(())
    }

    /// Sets the traits of the object that was added last.
    pub fn set_traits(&mut self, traits: Traits) {
        if let Some(entry) = self.level.entries.last_mut() {
            entry.traits = traits;
        }
    }

    fn define(&mut self, drawing: Drawing) -> Result<Result<Definition, Reason>> {
        let Drawing { figure, role, mut tags, properties, mut heights, contact, is_tiles, owner, .. } = drawing;
        // The level may use that tag itself.
        let role = role.or(tags.iter().any(|tag| tag == SOLID).then_some(Role::Solid));
        tags.retain(|tag| !tag.is_empty());
        tags.extend(role.and_then(Role::tag).map(String::from));
        let properties = Value::Object(properties).to_string();
        self.spend(figure.point_count() + properties.len() + tags.iter().map(String::len).sum::<usize>())?;
        self.hold(size_of::<Drawn>())?;
        if let Some(fault) = figure.fault() {
            return Ok(Err(fault.into()));
        }
        let properties = match skippable(zone::Properties::parse(&properties, None))? {
            Ok(properties) => properties,
            Err(reason) => return Ok(Err(reason)),
        };
        let (bounds, kept) = (figure.bounds(), self.options.walkable.then(|| figure.clone()));
        self.hold(kept.as_ref().map_or(0, Figure::point_count) * size_of::<Point>())?;
        let mut definition = Definition { shape: figure.into(), tags, properties, ..Definition::default() };
        if let Some(heights) = &mut heights {
            definition.plane = Some(self.plane_in_3d());
            raise(&mut definition, heights);
        }
        self.drawn.push(Drawn {
            entry: self.level.entries.len(),
            bounds,
            role,
            heights,
            contact,
            is_tiles,
            owner,
            is_forbidden: false,
            figure: kept,
        });
        Ok(Ok(definition))
    }

    /// Adds an object under its name and key, unless its definition has its own.
    pub fn add(
        &mut self,
        name: &str,
        key: Option<String>,
        place: Option<String>,
        outcome: Result<Definition, Reason>,
    ) -> Result<()> {
        let (mut definition, skipped) = match outcome {
            Ok(definition) => (definition, None),
            Err(reason) => (Definition::default(), Some(reason)),
        };
        let texts = [Some(name), key.as_deref(), skipped.as_deref()];
        self.keep(
            size_of::<Entry>() + heap_bytes(&definition) + texts.into_iter().flatten().map(str::len).sum::<usize>(),
        )?;
        self.skipped += usize::from(skipped.is_some());
        let zones = self.level.entries.len() + 1 - self.skipped;
        for (limit, count) in [(SKIPPED, self.skipped), (self.limits.zones, zones)] {
            if count > limit.max {
                return Err(limit.exceeded());
            }
        }
        definition.name = definition.name.or_else(|| Some(name.to_owned()).filter(|name| !name.is_empty()));
        // A character is at most four bytes.
        let key = key.map(|key| if key.len() > TEXT.max { ids::shortened(key, TEXT.max / 4) } else { key });
        definition.source_object = definition.source_object.or(key);
        self.level.entries.push(Entry { definition, place, skipped, traits: Traits::default() });
        Ok(())
    }
}

/// Roughly what a definition's lists and texts take.
fn heap_bytes(definition: &Definition) -> usize {
    let of_rings = |rings: &[Vec<Position>]| rings.iter().map(|ring| 24 + size_of_val(&ring[..])).sum::<usize>();
    let shape = match &definition.shape {
        ZoneShape::Polygon { outer, holes } => size_of_val(&outer[..]) + of_rings(holes),
        ZoneShape::Paths { paths, .. } => of_rings(paths),
        ZoneShape::Geometry(polygons) => polygons.iter().map(|rings| of_rings(rings)).sum(),
        ZoneShape::Wkt(text) => text.len(),
        ZoneShape::Mesh(mesh) => size_of_val(&*mesh.vertices) + size_of_val(&*mesh.triangles),
        _ => 0,
    };
    shape + definition.properties.json().len() + definition.tags.iter().map(|tag| 24 + tag.len()).sum::<usize>()
}

/// Gives a definition of a 3D level its heights. A mesh moves into it.
fn raise(definition: &mut Definition, heights: &mut Heights) {
    match (&mut heights.kind, &mut definition.shape) {
        (HeightKind::Mesh { mesh, .. }, shape) => *shape = ZoneShape::Mesh(std::mem::take(mesh)),
        (HeightKind::Level, ZoneShape::Paths { paths, .. }) => {
            for position in paths.iter_mut().flatten() {
                if let Spelling::Pair(x, z) = position.spelling() {
                    *position = [x, heights.min, z].into();
                }
            }
        }
        _ => definition.height = HeightRange { min: Some(heights.min), max: Some(heights.max) },
    }
}
