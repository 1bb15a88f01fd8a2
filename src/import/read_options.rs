//! What a caller may ask of the readers.

use super::format::Format;
use crate::atlas::RecordedOptions;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::limits::{Limits, TEXT};
use crate::zone::Plane;

/// How a file is read. The default reads every shape, and the tiles that block.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's format. By default it is told from the content.
    pub format: Option<Format>,
    /// Tile layers whose tiles also become a zone, such as a pond that is painted in tiles. Each is a layer's name or
    /// its `source_object`, or `*` for all.
    pub tile_layers: Vec<String>,
    /// Also makes the composed zone `walkable`: the level's navigation regions, or else its extent, less what is `solid`.
    pub walkable: bool,
    /// Points, and objects of no size, become circles of this radius. By default they are skipped.
    pub point_radius: Option<f64>,
    /// Chooses between a level's 2D shapes (`xy`) and its 3D shapes (`xz`). By default a level is 2D if it has any 2D shape.
    pub plane: Option<Plane>,
    /// What blocks in this game, over the readers' own rules. Each is the name of a layer, an object, a property or another
    /// mark, or `name=value`.
    pub solid: Vec<String>,
    /// What does not block, in the same way. It wins over `solid`.
    pub not_solid: Vec<String>,
    /// As `tile_layers`, from the file's last import. It is no fault that the file no longer has one of these.
    pub(crate) remembered_layers: Vec<String>,
    /// Whether `walkable` is set only because it was at the file's last import.
    pub(crate) is_walkable_remembered: bool,
}

impl ReadOptions {
    pub(super) fn wanted_layers(&self) -> impl Iterator<Item = &String> {
        self.tile_layers.iter().chain(&self.remembered_layers)
    }

    /// Adds the options that made zones at the file's last import, since importing it without them would delete those.
    pub(crate) fn remember(&mut self, earlier: &RecordedOptions) {
        self.is_walkable_remembered = earlier.walkable && !self.walkable;
        self.walkable |= earlier.walkable;
        if self.solid.is_empty() && self.not_solid.is_empty() {
            (self.solid, self.not_solid) = (earlier.solid.clone(), earlier.not_solid.clone());
        }
        self.remembered_layers =
            earlier.tile_layers.iter().filter(|name| !self.tile_layers.contains(name)).cloned().collect();
    }

    pub(super) fn check(&self, limits: &Limits) -> Result<()> {
        for (field, rules) in [("solid", &self.solid), ("not_solid", &self.not_solid)] {
            let longest = rules.iter().map(String::len).max().unwrap_or_default();
            limits.tags.check(rules.len()).and_then(|()| TEXT.check(longest)).map_err(|error| error.at(field))?;
        }
        match self.point_radius {
            Some(radius) if !(radius > 0.0 && radius <= Point::MAX_COORDINATE) => {
                let detail = format!("point_radius is {radius}; it must be above 0, and at most 1e15");
                Err(Error::invalid("point_radius", detail))
            }
            _ => Ok(()),
        }
    }
}
