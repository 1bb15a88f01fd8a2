//! Takes a layer's tiles one at a time, and gives its zones: the walls, and all of its tiles if they were asked for.

use super::area::Area;
use super::grid::{Footprint, Grid};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::drawing::{Drawing, Properties, Role};
use crate::import::figure::{Figure, corners};
use crate::import::level::TileLayer;
use crate::import::refusal::Reason;
use crate::input::quoted;
use crate::limits::Limit;

/// As many as 4,096 by 4,096.
pub const CELLS: Limit = Limit::fixed(1 << 24, "cells in a tile layer");

const STEPS_PER_TILE: usize = 4;

pub struct LayerBuilder {
    grid: Grid,
    listing: TileLayer,
    /// The box around the origins of the cells that hold a tile.
    origins: Bounds,
    walls: Area,
    /// How many tiles block all of their cell.
    whole_walls: usize,
    /// Every tile's cell, if `tile_layer` names the layer.
    painted: Area,
    navigation: Area,
}

/// What a layer's zones take from the level around it.
pub struct LayerDetails {
    /// From the layer's coordinates to the level's.
    pub placement: Affine,
    /// Of the tiles that have collision.
    pub role: Role,
    pub tags: Vec<String>,
    pub properties: Properties,
    /// Why some of its walls may be missing.
    pub unread: Option<Reason>,
    /// Why a layer with no walls has none, and how to give it some, as a clause.
    pub without_walls: &'static str,
}

impl LayerBuilder {
    pub fn new(name: &str, key: String, grid: Grid, out: &mut Collector) -> Result<Self> {
        out.spend(out.options.wanted_layers().count() + name.len() + key.len())?;
        let mut listing = TileLayer { name: name.into(), source_object: key, tiles: 0, solid: false, imported: false };
        listing.imported = out.options.wanted_layers().any(|wanted| listing.is_named(wanted));
        let (walls, painted, navigation) = Default::default();
        Ok(Self { grid, listing, origins: Bounds::EMPTY, walls, whole_walls: 0, painted, navigation })
    }

    /// Lists a layer of which not even the places of the cells are known.
    pub fn list_unplaced(
        name: &str,
        key: String,
        tiles: usize,
        may_block: bool,
        reason: Reason,
        out: &mut Collector,
    ) -> Result<()> {
        if tiles > 0 && may_block {
            out.unread_walls.get_or_insert_with(|| (name.into(), reason.clone()));
        }
        out.list_tile_layer(TileLayer {
            name: name.into(),
            source_object: key.clone(),
            tiles,
            solid: false,
            imported: false,
        })?;
        out.skip(name, Some(key), reason)
    }

    /// Adds a cell that holds a tile, of which `wall` blocks.
    #[inline]
    pub fn add(&mut self, column: i32, row: i32, wall: &Footprint, out: &mut Collector) -> Result<()> {
        out.spend(STEPS_PER_TILE)?;
        self.listing.tiles += 1;
        self.whole_walls += usize::from(matches!(wall, Footprint::Cell));
        self.origins = self.origins.union(Bounds::around([self.grid.origin(column, row)]));
        if self.listing.imported {
            self.painted.add(&self.grid, column, row, &Footprint::Cell, out)?;
        }
        self.walls.add(&self.grid, column, row, wall, out)
    }

    /// Adds the part of a tile that agents walk on.
    pub fn add_navigation(&mut self, column: i32, row: i32, part: &Footprint, out: &mut Collector) -> Result<()> {
        self.navigation.add(&self.grid, column, row, part, out)
    }

    /// Removes and returns the walls so far, in the layer's coordinates. `finish` then makes no zone of them.
    pub fn take_walls(&mut self, out: &mut Collector) -> Result<Option<Figure>> {
        let walls = std::mem::take(&mut self.walls).into_figure(&self.grid, out).map_err(|error| self.blame(error))?;
        self.listing.solid |= walls.is_some();
        Ok(walls)
    }

    /// Whether `tile_layer` names it.
    pub fn is_asked_for(&self) -> bool {
        self.listing.imported
    }

    /// Names the layer in an error.
    pub fn blame(&self, error: Error) -> Error {
        Error { detail: format!("the tile layer {}: {}", quoted(&self.listing.name), error.detail), ..error }
    }

    pub fn finish(mut self, details: LayerDetails, out: &mut Collector) -> Result<()> {
        let LayerDetails { placement, role, tags, properties, unread, without_walls } = details;
        // Many layers may each have been given a copy of these.
        let property_bytes = serde_json::to_string(&properties).map_or(0, |json| json.len());
        out.spend(property_bytes + tags.iter().map(|tag| 16 + tag.len()).sum::<usize>())?;
        let walls = self.take_walls(out)?;
        let painted = std::mem::take(&mut self.painted).into_figure(&self.grid, out).map_err(|it| self.blame(it))?;
        let navigation = self.navigation.into_figure(&self.grid, out)?;
        let TileLayer { name, source_object: key, tiles, solid, imported } = self.listing.clone();
        out.list_tile_layer(self.listing)?;
        if tiles > 0 {
            let cell = Bounds::around(self.grid.cell().iter().copied());
            let around: [Point; 4] = corners(self.origins.min + cell.min, self.origins.max + cell.max);
            out.tile_bounds = out.tile_bounds.union(Bounds::around(around.map(|corner| placement.apply(corner))));
        }

        // Where every tile blocks its whole cell, the walls are the layer's tiles already.
        let painted = painted.filter(|_| walls.is_none() || self.whole_walls < tiles);
        let painted_part = if solid || unread.is_some() { "tiles" } else { "" };
        let zones = [
            (walls, Some(role), ""),
            (painted, None, painted_part),
            (navigation, Some(Role::Navigation), "navigation"),
        ];
        for (figure, role, part) in zones {
            let Some(figure) = figure else { continue };
            let (tags, properties) = (tags.clone(), properties.clone());
            let drawing =
                Drawing { role, tags, properties, gives_way: true, ..Drawing::new(figure.placed(&placement)) };
            match part {
                "" => out.draw(&name, Some(key.clone()), Ok(drawing))?,
                _ => out.draw(&format!("{name} {part}"), Some(format!("{key}:{part}")), Ok(drawing))?,
            }
        }

        let flag = format!("--tile-layer {} imports its tiles as a zone", quoted(&name));
        match unread {
            Some(reason) => {
                out.unread_walls.get_or_insert_with(|| (name.clone(), reason.clone()));
                match solid {
                    true => out.skip(&name, None, format!("only some of its walls may be right: {reason}")),
                    false => out.skip(&name, Some(key), format!("its walls are unknown: {reason}; {flag}")),
                }
            }
            None if tiles == 0 => out.skip(&name, None, "it is a tile layer with no tiles".into()),
            None if !solid && !imported => out.skip(&name, None, format!("{without_walls}; {flag}")),
            None => Ok(()),
        }
    }
}
