//! What one tile of a tile map blocks and lets agents walk on: by its shapes' layers, its custom data and the caller's word.

use std::collections::BTreeMap;

use super::layers::{Kind, Layers};
use super::resource::{LayerBits, Purpose, TileSet, TileShape};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::blocking::{self, Bearer, Verdict, either};
use crate::import::collector::Collector;
use crate::import::drawing::{ONE_WAY, Properties};
use crate::import::figure::Figure;
use crate::import::marks;
use crate::import::tiles::{Footprint, Grid, LayerBuilder, Share};

/// A tile as its tile set has it.
#[derive(Default)]
pub struct Tile<'a> {
    /// Each with the map that flips it.
    pub shapes: Vec<(&'a TileShape, Affine)>,
    pub name: Option<&'a String>,
    /// By the number of its layer.
    pub custom_data: &'a [(u32, serde_json::Value)],
}

pub struct Footprints {
    pub wall: Footprint,
    pub navigation: Footprint,
    /// Each with its number in the layer.
    pub shares: Vec<(usize, Footprint)>,
}

/// What all the tiles of a layer have in common.
pub struct TileJudge<'a> {
    pub set: &'a TileSet,
    pub layers: &'a Layers,
    pub grid: &'a Grid,
    /// Where in a cell a tile's shapes are measured from.
    pub reference_point: Point,
    /// In Godot 3 the map has the layers, and not its tile set.
    pub bits_of_map: Option<[LayerBits; 2]>,
    pub collides: bool,
    pub navigates: bool,
    pub verdict: Verdict,
}

impl TileJudge<'_> {
    pub fn footprints(&self, tile: &Tile, builder: &mut LayerBuilder, out: &mut Collector) -> Result<Footprints> {
        let named = |(layer, value): &(u32, serde_json::Value)| {
            Some((self.set.custom_data.get(layer)?.name.clone(), value.clone()))
        };
        let own_data: Properties = tile.custom_data.iter().filter_map(named).collect();
        let defaults = self.set.custom_data.values().map(|layer| (layer.name.clone(), layer.default.clone()));
        let data = defaults.chain(own_data.clone()).collect();
        let verdict =
            either(self.verdict, blocking::judge(Bearer::Tile, &Vec::from_iter(tile.name.cloned()), &data, out)?);

        let mut by_purpose = BTreeMap::<Purpose, Vec<Figure>>::new();
        for (shape, map) in &tile.shapes {
            let figure = shape.figure.clone().placed(&(Affine::shift(self.reference_point) * *map));
            by_purpose.entry(shape.purpose).or_default().push(figure);
        }
        let (mut walls, mut ground, mut shares) = (Vec::new(), Vec::new(), Vec::new());
        for (purpose, figures) in by_purpose {
            let Some(share) = self.share(purpose) else { continue };
            match blocking::judge(Bearer::Tile, &share.tags, &Properties::new(), out)? {
                Some(true) => walls.extend(figures.clone()),
                _ if share.is_navigation => ground.extend(figures.clone()),
                None => walls.extend(figures.clone()),
                Some(false) => {}
            }
            shares.push((builder.number_of(share), self.grid.footprint(figures, out)?));
        }
        let blocks = verdict.or(marks::blocks(&own_data).filter(|&blocks| blocks));
        let wall = self.grid.footprint(walls, out)?.as_wall(blocks).clone();
        Ok(Footprints { wall, navigation: self.grid.footprint(ground, out)?, shares })
    }

    /// `None` for shapes that the engine does not use.
    fn share(&self, purpose: Purpose) -> Option<Share> {
        let (kind, bits, is_one_way) = match purpose {
            Purpose::Collision { layer, is_one_way } if self.collides => {
                let of_set = self.set.collision_layers.get(&layer).copied().unwrap_or(1);
                (Kind::Physics, self.bits_of_map.map_or(of_set, |[collision, _]| collision), is_one_way)
            }
            Purpose::Navigation { layer } if self.navigates => {
                let of_set = self.set.navigation_layers.get(&layer).copied().unwrap_or(1);
                (Kind::Navigation, self.bits_of_map.map_or(of_set, |[_, navigation]| navigation), false)
            }
            _ => return None,
        };
        let one_way = is_one_way.then(|| ONE_WAY.to_owned());
        let label = Vec::from_iter(Layers::numbered(kind, bits).chain(one_way.clone())).join(" ");
        let tags = self.layers.tags(kind, bits, false).into_iter().chain(one_way).collect();
        let is_used = bits != 0 || self.bits_of_map.is_some();
        is_used.then_some(Share { label, tags, is_navigation: matches!(kind, Kind::Navigation) })
    }
}
