//! Reads a `TileSet`, and in Godot 4 its atlases, for the shapes of their tiles.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::resource::{AtlasTile, Loaded, Purpose, Resource, SubtileShape, TileSet, TileShape};
use super::syntax;
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::figure::Figure;
use crate::import::refusal::{Reason, excerpt};
use crate::limits::TEXT;
use crate::zone::FillRule;

/// Gives the resource that `SubResource(…)` or `ExtResource(…)` stands for.
pub type Resolver<'a> = &'a mut dyn FnMut(&str) -> Result<Loaded>;

/// A resource's properties, in the order of the file.
pub type Written<'a> = [(String, &'a str)];

/// Keys are `column:row/alternative/…`.
pub fn read_atlas(properties: &Written, resolve: Resolver) -> Result<Result<Resource, Reason>> {
    let one_ways = properties.iter().filter(|(_, value)| *value == "true");
    let one_ways: HashSet<&str> = one_ways.filter_map(|(key, _)| key.strip_suffix("/one_way")).collect();
    let mut tiles: HashMap<[u16; 3], AtlasTile> = HashMap::default();
    for (key, value) in properties {
        let Some((tile, property)) = atlas_key(key) else { continue };
        let (figure, purpose) = match (numbered(property), key.strip_suffix("/points")) {
            (Some(("physics_layer", layer, _)), Some(polygon)) => {
                let Some(points) = syntax::points(value) else {
                    return Ok(Err(format!("in its tile set, {} is not a list of points", excerpt(key))));
                };
                (Figure::ring(points), Purpose::Collision { layer, is_one_way: one_ways.contains(polygon) })
            }
            (Some(("navigation_layer", layer, "polygon")), _) => {
                let Ok(figure) = figure_of(&resolve(value)?) else { continue };
                (figure, Purpose::Navigation { layer })
            }
            (Some(("custom_data", layer, "")), _) if value.len() <= TEXT.max => {
                tiles.entry(tile).or_default().custom_data.push((layer, syntax::json(value)));
                continue;
            }
            _ => continue,
        };
        tiles.entry(tile).or_default().shapes.push(TileShape { figure, transform: Affine::IDENTITY, purpose });
    }
    Ok(Ok(Resource::Atlas(tiles)))
}

/// Splits `physics_layer_2/collision_layer` into `physics_layer`, 2 and `collision_layer`.
fn numbered(key: &str) -> Option<(&str, u32, &str)> {
    let (first, rest) = key.split_once('/').unwrap_or((key, ""));
    let (kind, number) = first.rsplit_once('_')?;
    Some((kind, number.parse().ok()?, rest))
}

/// Reads what a tile set of Godot 4 says of one of its layers.
fn set_layer(set: &mut TileSet, key: &str, value: &str) {
    let bits = syntax::layer_bits(value).unwrap_or(1);
    match numbered(key) {
        Some(("physics_layer", layer, "collision_layer")) => drop(set.collision_layers.insert(layer, bits)),
        Some(("navigation_layer", layer, "layers")) => drop(set.navigation_layers.insert(layer, bits)),
        Some(("custom_data_layer", layer, "name")) if value.len() <= TEXT.max => {
            set.custom_data.entry(layer).or_default().name = syntax::text(value);
        }
        // These are the numbers of `bool`, `int` and `float` in `Variant::Type`.
        Some(("custom_data_layer", layer, "type")) => {
            set.custom_data.entry(layer).or_default().default = match value {
                "1" => false.into(),
                "2" | "3" => 0.into(),
                _ => Value::Null,
            };
        }
        _ => {}
    }
}

fn atlas_key(key: &str) -> Option<([u16; 3], &str)> {
    let (column, rest) = key.split_once(':')?;
    let (row, rest) = rest.split_once('/')?;
    let (alternative, property) = rest.split_once('/')?;
    Some(([column.parse().ok()?, row.parse().ok()?, alternative.parse().ok()?], property))
}

/// Keys are `sources/id` in Godot 4, and `id/…` in Godot 3.
pub fn read_tile_set(properties: &Written, resolve: Resolver) -> Result<Result<Resource, Reason>> {
    let mut set = TileSet::default();
    for (key, value) in properties {
        let Some((first, rest)) = key.split_once('/') else {
            set.properties.set(key, value);
            continue;
        };
        set_layer(&mut set, key, value);
        if let ("sources", Ok(id)) = (first, rest.parse()) {
            set.sources.insert(id, resolve(value)?);
        }
        let Ok(id) = first.parse() else { continue };
        let tile = set.tiles.entry(id).or_default();
        match rest {
            "name" => tile.name = syntax::text(value),
            "tile_mode" => tile.has_subtiles = *value != "0",
            "region" => tile.region_size = syntax::points(value).and_then(|it| it.get(1).copied()).unwrap_or_default(),
            "autotile/tile_size" => tile.subtile_size = syntax::point(value).unwrap_or_default(),
            "navigation_offset" => tile.navigation_offset = syntax::point(value).unwrap_or_default(),
            "shapes" => {
                for entry in syntax::items(value) {
                    match godot_3_shape(entry, resolve)? {
                        Ok(shape) => tile.shapes.extend(shape),
                        Err(reason) => return Ok(Err(format!("tile {id} of its tile set is not read: {reason}"))),
                    }
                }
            }
            "navigation" | "autotile/navpoly_map" => {
                // The map is a list in which each polygon follows its subtile.
                let items = if rest == "navigation" { vec![*value] } else { syntax::items(value).collect() };
                let mut subtile = [0; 2];
                for item in items {
                    if let Some(point) = syntax::point(item).filter(|_| item.starts_with("Vector2")) {
                        subtile = [point.x as u16, point.y as u16];
                    } else if let Ok(figure) = figure_of(&resolve(item)?) {
                        let transform =
                            Affine::shift(if tile.has_subtiles { Point::default() } else { tile.navigation_offset });
                        tile.shapes.push((
                            subtile,
                            TileShape { figure, transform, purpose: Purpose::Navigation { layer: 0 } },
                        ));
                    }
                }
            }
            _ => {}
        }
    }
    Ok(Ok(Resource::TileSet(set)))
}

/// One item of a tile's `shapes`: a dictionary, or only a shape.
fn godot_3_shape(entry: &str, resolve: Resolver) -> Result<Result<Option<SubtileShape>, Reason>> {
    let (mut reference, mut subtile, mut transform) = (entry, Point::default(), Affine::IDENTITY);
    let mut is_one_way = false;
    for (name, value) in syntax::members(entry) {
        match name.as_str() {
            "shape" => reference = value,
            "one_way" => is_one_way = value == "true",
            "autotile_coord" => subtile = syntax::point(value).unwrap_or_default(),
            "shape_transform" => transform = syntax::transform_2d(value).unwrap_or(Affine::IDENTITY),
            _ => {}
        }
    }
    if reference == "null" {
        return Ok(Ok(None));
    }
    let purpose = Purpose::Collision { layer: 0, is_one_way };
    let shape = |figure| ([subtile.x as u16, subtile.y as u16], TileShape { figure, transform, purpose });
    Ok(figure_of(&resolve(reference)?).map(shape).map(Some))
}

fn figure_of(resource: &Loaded) -> Result<Figure, Reason> {
    match &**resource {
        Ok(Resource::Flat(figure) | Resource::FlatGivingWay(figure)) => Ok(figure.clone()),
        // The editor saves a tile's concave polygon as its sides, in order.
        Ok(Resource::Segments(ends)) => {
            let segments: Vec<&[Point]> = ends.chunks_exact(2).collect();
            let chains = segments.chunk_by(|one, next| one[1] == next[0]);
            let rings = chains.map(|chain| chain.iter().map(|segment| segment[0]).collect());
            Ok(Figure::Paths(rings.collect(), FillRule::EvenOdd))
        }
        Ok(_) => Err("its shape has no area".into()),
        Err(reason) => Err(reason.clone()),
    }
}
