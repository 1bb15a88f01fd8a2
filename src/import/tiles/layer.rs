//! Takes a layer's tiles one at a time, and gives its zones: the walls, and all of its tiles if they were asked for.

use super::area::TileUnion;
use super::grid::{Footprint, Grid};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point};
use crate::import::affine::Affine;
use crate::import::blocking::Contact;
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
    walls: TileUnion,
    /// How many tiles block all of their cell.
    whole_walls: usize,
    /// Every tile's cell, if `tile_layer` names the layer.
    painted: TileUnion,
    navigation: TileUnion,
    shares: Vec<(Share, TileUnion)>,
}

/// The shapes in a layer that are on one physics or navigation layer of the engine.
pub struct Share {
    /// Follows the layer's name in that of the share's own zone.
    pub label: String,
    pub tags: Vec<String>,
    pub is_navigation: bool,
}

/// What a layer's zones take from the level around it.
pub struct LayerDetails {
    /// From the layer's coordinates to the level's.
    pub placement: Affine,
    /// Of the tiles that have collision.
    pub role: Role,
    pub contact: Option<Contact>,
    pub tags: Vec<String>,
    pub properties: Properties,
    /// Why some of its walls may be missing.
    pub unread: Option<Reason>,
    /// Why a layer with no walls has none, and how to give it some, as a clause.
    pub without_walls: &'static str,
}

/// One of the zones of a layer.
struct LayerZone {
    figure: Option<Figure>,
    role: Option<Role>,
    /// What follows the layer's name in the zone's.
    part: String,
    tags: Vec<String>,
}

impl LayerBuilder {
    pub fn new(name: &str, key: String, grid: Grid, out: &mut Collector) -> Result<Self> {
        out.spend(out.options.wanted_layers().count() + name.len() + key.len())?;
        let mut listing = TileLayer { name: name.into(), source_object: key, tiles: 0, solid: false, imported: false };
        listing.imported = out.options.wanted_layers().any(|wanted| listing.is_named(wanted));
        let (walls, painted, navigation, shares) = Default::default();
        Ok(Self { grid, listing, origins: Bounds::EMPTY, walls, whole_walls: 0, painted, navigation, shares })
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

    /// Adds what blocks of a second tile in a cell.
    pub fn add_wall(&mut self, column: i32, row: i32, wall: &Footprint, out: &mut Collector) -> Result<()> {
        self.walls.add(&self.grid, column, row, wall, out)
    }

    /// Gives the number by which [`Self::add_to_share`] knows it.
    pub fn number_of(&mut self, share: Share) -> usize {
        self.shares.iter().position(|(known, _)| known.label == share.label).unwrap_or_else(|| {
            self.shares.push((share, TileUnion::default()));
            self.shares.len() - 1
        })
    }

    pub fn add_to_share(
        &mut self,
        share: usize,
        [column, row]: [i32; 2],
        part: &Footprint,
        out: &mut Collector,
    ) -> Result<()> {
        self.shares[share].1.add(&self.grid, column, row, part, out)
    }

    /// The tags that all the shares of one kind have, and a zone for each share that the whole does not stand for.
    fn take_shares(
        &mut self,
        is_navigation: bool,
        has_whole: bool,
        out: &mut Collector,
    ) -> Result<(Vec<String>, Vec<LayerZone>)> {
        let is_wanted =
            |(share, area): &mut (Share, TileUnion)| share.is_navigation == is_navigation && !area.is_empty();
        let shares = Vec::from_iter(self.shares.extract_if(.., is_wanted));
        let mut common = shares.first().map(|(share, _)| share.tags.clone()).unwrap_or_default();
        common.retain(|tag| shares.iter().all(|(share, _)| share.tags.contains(tag)));
        let mut zones = Vec::new();
        for (Share { label, tags, .. }, area) in shares.into_iter().filter(|(it, _)| !has_whole || it.tags != common) {
            zones.push(LayerZone { figure: area.into_figure(&self.grid, out)?, role: None, part: label, tags });
        }
        Ok((common, zones))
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
        let LayerDetails { placement, role, contact, tags, properties, unread, without_walls } = details;
        // Many layers may each have been given a copy of these.
        let property_bytes = serde_json::to_string(&properties).map_or(0, |json| json.len());
        out.spend(property_bytes + tags.iter().map(|tag| 16 + tag.len()).sum::<usize>())?;
        let walls = self.take_walls(out)?;
        let painted = std::mem::take(&mut self.painted).into_figure(&self.grid, out).map_err(|it| self.blame(it))?;
        let navigation = std::mem::take(&mut self.navigation).into_figure(&self.grid, out)?;
        let (wall_tags, wall_shares) = self.take_shares(false, walls.is_some(), out)?;
        let (navigation_tags, navigation_shares) = self.take_shares(true, navigation.is_some(), out)?;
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
        let wholes = [
            LayerZone { figure: walls, role: Some(role), part: String::new(), tags: wall_tags },
            LayerZone { figure: painted, role: None, part: painted_part.into(), tags: Vec::new() },
            LayerZone {
                figure: navigation,
                role: Some(Role::Navigation),
                part: "navigation".into(),
                tags: navigation_tags,
            },
        ];
        for LayerZone { figure, role, part, tags: own_tags } in
            wholes.into_iter().chain(wall_shares).chain(navigation_shares)
        {
            let Some(figure) = figure.map(|figure| figure.placed(&placement)) else { continue };
            let (tags, properties) = ([&tags[..], &own_tags].concat(), properties.clone());
            let drawing =
                Drawing { role, contact, tags, properties, gives_way: true, is_tiles: true, ..Drawing::new(figure) };
            match part.as_str() {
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
            None if tiles == 0 => out.skip_decoration(&name, None, "it is a tile layer with no tiles".into()),
            None if !solid && !imported => out.skip_decoration(&name, None, format!("{without_walls}; {flag}")),
            None => Ok(()),
        }
    }
}
