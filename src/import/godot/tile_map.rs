//! The cells of a `TileMap` in Godot 3 and 4, and of a `TileMapLayer`, and where their tiles' shapes are.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::layers::Layers;
use super::properties::BuiltIn;
use super::resource::{AtlasTile, Resource, TileSet};
use super::scene::Node;
use super::syntax;
use super::tile_marks::{Footprints, Tile, TileJudge};
use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::import::affine::Affine;
use crate::import::blocking::{self, Bearer};
use crate::import::collector::Collector;
use crate::import::drawing::Role;
use crate::import::encoding::from_base64;
use crate::import::refusal::{Reason, invalid_file};
use crate::import::tiles::{Grid, LayerBuilder, LayerDetails, Stagger};

const WITHOUT_WALLS: &str =
    "none of its tiles has collision: draw some in the tile set's physics layer, or give --solid";
const SWITCHED_OFF: &str = "it is disabled, or its collision is";

/// In Godot 4, the bits of an alternative's id that flip the tile.
const FLIPS_4: [u32; 3] = [1 << 14, 1 << 12, 1 << 13];
/// In Godot 3, the same bits of a tile's id: transpose, flip along x, flip along y.
const FLIPS_3: [u32; 3] = [1 << 31, 1 << 29, 1 << 30];

/// A cell as it is saved: its place, then eight bytes that say which tile it holds.
struct Cell {
    column: i16,
    row: i16,
    tile: [u32; 2],
}

/// Adds each layer of a tile map. `details` gives what they all take from the node.
pub fn draw(
    node: &Node,
    key: &str,
    engine_layers: &Layers,
    details: &dyn Fn() -> LayerDetails,
    out: &mut Collector,
) -> Result<()> {
    let (own, layers) = (&node.content.built_in, &node.content.layers);
    if layers.is_empty() {
        return draw_layer(node, own, &node.name, key.into(), engine_layers, details(), out);
    }
    for (number, layer) in layers {
        // The only layer of a map goes by the map's name, unless it was given one.
        let named = layer.get("name").map(syntax::text).filter(|name| !name.is_empty());
        let unnamed = || if layers.len() == 1 { node.name.to_string() } else { format!("{} {number}", node.name) };
        draw_layer(
            node,
            layer,
            &named.unwrap_or_else(unnamed),
            format!("{key}/{number}"),
            engine_layers,
            details(),
            out,
        )?;
    }
    Ok(())
}

fn draw_layer(
    node: &Node,
    layer: &BuiltIn,
    name: &str,
    key: String,
    layers: &Layers,
    mut details: LayerDetails,
    out: &mut Collector,
) -> Result<()> {
    let map = &node.content.built_in;
    let no_tiles = TileSet::default();
    let (set, mut unread) = match node.content.resource.as_deref() {
        Some(Ok(Resource::TileSet(set))) => (set, None),
        Some(Ok(_)) => (&no_tiles, Some("its tile_set is not a TileSet".to_owned())),
        Some(Err(reason)) => (&no_tiles, Some(reason.clone())),
        None => (&no_tiles, None),
    };
    let is_godot_3 = map.get("tile_data").is_some();
    let (grid, reference_point) = match if is_godot_3 { grid_3(map) } else { grid_4(&set.properties) } {
        Ok(grid) => grid,
        Err(reason) => return out.skip(name, Some(key), reason),
    };
    if unread.is_some() && !is_godot_3 {
        // The size of a cell is in the tile set, so not even the tiles' places are known.
        let count = cells(map, layer, out)?.map_or(0, |cells| cells.len());
        return LayerBuilder::list_unplaced(name, key, count, true, unread.unwrap_or_default(), out);
    }
    let mut builder = LayerBuilder::new(name, key, grid.clone(), out)?;
    let cells = cells(map, layer, out)?.map_err(|reason| builder.blame(invalid_file(reason)))?;
    let is_on = |switch| layer.get("enabled") != Some("false") && layer.get(switch) != Some("false");
    let collides = is_on("collision_enabled") && layers.contact(map, Role::Solid).bits != 0;
    let names = [&[name.to_owned(), node.name.to_string()], &details.tags[..]].concat();
    let verdict = blocking::judge(Bearer::Layer, &names, &details.properties, out)?;
    let judge = TileJudge {
        set,
        layers,
        grid: &grid,
        reference_point,
        bits_of_map: is_godot_3.then(|| ["collision_layer", "navigation_layers"].map(|key| map.layers(key))),
        collides,
        navigates: is_on("navigation_enabled") && out.options.walkable,
        verdict: verdict.or((!is_on("enabled")).then_some(false)),
    };
    let mut known: HashMap<[u32; 2], Footprints> = HashMap::default();
    let mut has_scenes = false;
    for Cell { column, row, tile } in cells {
        if let Entry::Vacant(unknown) = known.entry(tile) {
            let found = match set.sources.get(&(tile[0] as u16)).map(|source| &**source) {
                _ if is_godot_3 => tile_3(set, tile, map, out)?,
                Some(Ok(Resource::Atlas(tiles))) => tile_4(tiles, tile),
                Some(Err(reason)) => {
                    unread = Some(reason.clone());
                    Tile::default()
                }
                source => {
                    has_scenes |= matches!(source, Some(Ok(Resource::SceneTiles)));
                    Tile::default()
                }
            };
            unknown.insert(judge.footprints(&found, &mut builder, out)?);
        }
        let (Footprints { wall, navigation, shares }, [column, row]) = (&known[&tile], [column, row].map(i32::from));
        builder.add(column, row, wall, out)?;
        builder.add_navigation(column, row, navigation, out)?;
        shares.iter().try_for_each(|(share, part)| builder.add_to_share(*share, [column, row], part, out))?;
    }
    if has_scenes {
        let reason = "the shapes of its tiles that are scenes are left out; instance those scenes in the level instead";
        out.skip(name, None, reason.into())?;
    }
    details.unread = unread.filter(|_| collides);
    details.without_walls = if collides { WITHOUT_WALLS } else { SWITCHED_OFF };
    builder.finish(details, out)
}

/// All three forms are little-endian records that start with two 16-bit coordinates.
fn cells(map: &BuiltIn, layer: &BuiltIn, out: &mut Collector) -> Result<Result<Vec<Cell>, Reason>> {
    let (packed, listed) = (layer.get("tile_map_data"), layer.get("tile_data"));
    out.hold(packed.or(listed).map_or(0, str::len) * 4)?;
    // The first format of a `TileMap` has no subtile.
    let record = if packed.is_none() && matches!(map.get("format"), None | Some("0")) && map.get("tile_data").is_some()
    {
        8
    } else {
        12
    };
    let bytes = match (packed, listed) {
        (Some(packed), _) => packed_bytes(packed),
        (_, Some(listed)) => {
            let words = syntax::items(listed).map(|word| word.parse::<i64>().ok().map(|it| (it as u32).to_le_bytes()));
            words.collect::<Option<Vec<_>>>().map(|it| it.concat()).ok_or("its tile_data is not whole numbers".into())
        }
        _ => Ok(Vec::new()),
    };
    Ok(bytes.and_then(|bytes| {
        if bytes.len() % record != 0 {
            return Err(format!("its data has {} bytes, which is no multiple of a cell's {record}", bytes.len()));
        }
        let cell = |record: &[u8]| {
            let word =
                |at: usize| record.get(at..at + 4).and_then(|it| it.try_into().ok()).map_or(0, u32::from_le_bytes);
            Cell { column: word(0) as i16, row: (word(0) >> 16) as i16, tile: [word(4), word(8)] }
        };
        Ok(bytes.chunks(record).map(cell).collect())
    }))
}

/// The cells of a `tile_map_data`, which is base64 or a list of bytes, and starts with its version.
fn packed_bytes(value: &str) -> Result<Vec<u8>, Reason> {
    let bytes = match syntax::call(value).and_then(|(_, inside)| inside.strip_prefix('"')?.strip_suffix('"')) {
        Some(text) => from_base64(text).map_err(|reason| format!("its tile_map_data {reason}"))?,
        None => {
            let bytes: Result<_, _> = syntax::items(value).map(str::parse).collect();
            bytes.map_err(|_| "its tile_map_data is not a list of bytes")?
        }
    };
    match &bytes[..] {
        [] => Ok(bytes),
        [0, 0, cells @ ..] => Ok(cells.to_vec()),
        _ => Err("its tile_map_data is in a format that is newer than this program, or is damaged".into()),
    }
}

/// Follows `TileSet::map_to_local`. Also gives the centre of a cell, from which its tile's shapes are measured.
fn grid_4(set: &BuiltIn) -> Result<(Grid, Point), Reason> {
    let size = set.point("tile_size")?.unwrap_or(Point::new(16.0, 16.0));
    // How much of a cell's height the next row reaches into.
    let overlap = match set.get("tile_shape") {
        None | Some("0") => return Ok((Grid::plain(Affine::scale(size)), size * 0.5)),
        Some("1") => 0.5,
        Some("2") => 0.0,
        _ => 0.25,
    };
    let is_vertical = set.get("tile_offset_axis") == Some("1");
    // For a column and for a row, the step along the offset axis, in cells, and across it, in rows.
    let steps = match (set.get("tile_layout"), is_vertical) {
        (Some("2"), false) => [(1.0, 0.0), (0.5, 1.0)],
        (Some("3"), false) => [(0.5, 1.0), (0.0, 2.0)],
        (Some("4"), false) => [(0.5, -1.0), (0.5, 1.0)],
        (Some("5"), false) => [(0.5, 1.0), (-0.5, 1.0)],
        (_, false) => [(1.0, 0.0), (0.0, 1.0)],
        (Some("2"), true) => [(0.0, 2.0), (0.5, 1.0)],
        (Some("3"), true) => [(0.5, 1.0), (1.0, 0.0)],
        (Some("4"), true) => [(-0.5, 1.0), (0.5, 1.0)],
        (Some("5"), true) => [(0.5, 1.0), (0.5, -1.0)],
        (_, true) => [(0.0, 1.0), (1.0, 0.0)],
    };
    let to_pixels = Affine::scale(size) * Affine::flip(is_vertical, false, false);
    let pixels = |(along, across)| to_pixels.apply(Point::new(along, across));
    let [x, y] = steps.map(|(along, rows)| pixels((along, rows * (1.0 - overlap))));
    let (none, half) = (Point::default(), pixels((0.5, 0.0)));
    let (origin, shift) = match set.get("tile_layout") {
        None | Some("0") => (none, half),
        Some("1") => (half, half * -1.0),
        _ => (none, none),
    };
    let stagger = if is_vertical { Stagger::OddColumns(shift) } else { Stagger::OddRows(shift) };
    let cell = [(0.5, 0.0), (1.0, overlap), (1.0, 1.0 - overlap), (0.5, 1.0), (0.0, 1.0 - overlap), (0.0, overlap)];
    Ok((Grid::new(Affine { x, y, origin }, stagger, cell.map(pixels).into()), size * 0.5))
}

fn tile_4(tiles: &HashMap<[u16; 3], AtlasTile>, [first, second]: [u32; 2]) -> Tile<'_> {
    let alternative = second >> 16;
    let [transpose, flip_x, flip_y] = FLIPS_4.map(|bit| alternative & bit != 0);
    let tile = [first >> 16, second, alternative & !FLIPS_4.iter().sum::<u32>()].map(|part| part as u16);
    let Some(AtlasTile { shapes, custom_data }) = tiles.get(&tile) else { return Tile::default() };
    let shapes = shapes.iter().map(|shape| (shape, Affine::flip(transpose, flip_x, flip_y))).collect();
    Tile { shapes, name: None, custom_data }
}

fn cell_size_3(map: &BuiltIn) -> Point {
    map.point("cell_size").ok().flatten().unwrap_or(Point::new(64.0, 64.0))
}

/// Follows `TileMap::_map_to_world`. Also gives the corner of the box around a cell, where its tile is drawn.
fn grid_3(map: &BuiltIn) -> Result<(Grid, Point), Reason> {
    let size = cell_size_3(map);
    let lattice = match map.get("mode") {
        Some("1") => Affine { x: size * 0.5, y: Point::new(-size.x, size.y) * 0.5, ..Affine::IDENTITY },
        Some("2") => {
            let custom = map.parsed("cell_custom_transform", "a Transform2D", syntax::transform_2d)?;
            custom.unwrap_or(Affine::scale(Point::new(64.0, 64.0)))
        }
        _ => Affine::scale(size),
    };
    let plain = Grid::plain(lattice);
    let corner = Bounds::around(plain.cell().iter().copied()).min;
    let stagger = match map.get("cell_half_offset") {
        Some("0") => Stagger::OddRows(lattice.x * 0.5),
        Some("1") => Stagger::OddColumns(lattice.y * 0.5),
        Some("3") => Stagger::OddRows(lattice.x * -0.5),
        Some("4") => Stagger::OddColumns(lattice.y * -0.5),
        _ => return Ok((plain, corner)),
    };
    Ok((Grid::new(lattice, stagger, plain.cell().to_vec()), corner))
}

fn tile_3<'a>(set: &'a TileSet, [id, subtile]: [u32; 2], map: &BuiltIn, out: &mut Collector) -> Result<Tile<'a>> {
    let Some(tile) = set.tiles.get(&(id & !FLIPS_3.iter().sum::<u32>())) else { return Ok(Tile::default()) };
    out.spend(tile.shapes.len())?;
    let size = if tile.has_subtiles { tile.subtile_size } else { tile.region_size };
    // With no region, a tile is its whole image, which is not read.
    let size = if size == Point::default() { cell_size_3(map) } else { size };
    let flips = FLIPS_3.map(|bit| id & bit != 0);
    let is_shown = |at: &[u16; 2]| !tile.has_subtiles || *at == [subtile as u16, (subtile >> 16) as u16];
    let shown = tile.shapes.iter().filter(|(at, _)| is_shown(at));
    let shapes = shown.map(|(_, shape)| (shape, place_3(&shape.transform, size, flips, map))).collect();
    Ok(Tile { shapes, name: Some(&tile.name), custom_data: &[] })
}

/// A shape's transform once its tile, of `size`, is flipped: the effect of `TileMap::_fix_cell_transform`.
fn place_3(transform: &Affine, size: Point, [transpose, flip_x, flip_y]: [bool; 3], map: &BuiltIn) -> Affine {
    let (cell, is_centered) = (cell_size_3(map), map.is_true("centered_textures"));
    // Only in compatibility mode does `cell_tile_origin` move shapes: 1 is the centre, and 2 the bottom left.
    let is_compatible = map.is_true("compatibility_mode") && !is_centered;
    let tile_origin = map.get("cell_tile_origin").filter(|_| is_compatible).unwrap_or("0");
    let mut offset = transform.origin;
    match tile_origin {
        "1" => offset = offset + cell * 0.5,
        "2" => offset.y += cell.y,
        _ => {}
    }
    // It also keeps a tile that is not square against its cell's side, when a flip along its length would move it away.
    let (moves_y, moves_x) = if transpose { (flip_x, flip_y) } else { (flip_y, flip_x) };
    if is_compatible && size.y > size.x && moves_y {
        offset.y += size.y - size.x;
    } else if is_compatible && size.y < size.x && moves_x {
        offset.x += size.x - size.y;
    }
    let [mut offset, size] = [offset, size].map(|point| Affine::flip(transpose, false, false).apply(point));
    if flip_x {
        offset.x = size.x - if tile_origin == "1" { offset.x / 2.0 } else { offset.x };
    }
    if flip_y {
        offset.y = size.y + if tile_origin == "0" { -offset.y } else { offset.y };
    }
    if is_centered {
        offset = offset + (cell - size) * 0.5;
    }
    Affine { origin: offset, ..Affine::flip(transpose, flip_x, flip_y) * *transform }
}
