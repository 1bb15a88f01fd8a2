//! The layers of one level.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde_json::Value;
use serde_json::value::RawValue;

use super::definitions::Definitions;
use super::schema::{self, Entity, Layer, Tile};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::blocking::{self, Bearer, Verdict, either};
use crate::import::collector::Collector;
use crate::import::drawing::{Drawing, Properties, Role};
use crate::import::figure::Figure;
use crate::import::json::parse_properties;
use crate::import::marks;
use crate::import::refusal::{POINT_RADIUS, invalid_file};
use crate::import::tiles::{CELLS, Footprint, Grid, LayerBuilder, LayerDetails};
use crate::input::quoted;
use crate::limits::Limit;

const VALUES: Limit = Limit::fixed(1024, "different values in an integer grid");
const WITHOUT_WALLS: &str =
    "none of its cells blocks: --solid names a layer, a value, a group or an enum tag that does";

/// What a level gives to all of its zones.
pub struct LevelPlace {
    pub origin: Point,
    pub key: String,
    pub tags: Vec<String>,
}

pub fn read(layers: &[&RawValue], level: &LevelPlace, definitions: &Definitions, out: &mut Collector) -> Result<()> {
    for written in layers {
        out.spend(written.get().len() + level.tags.iter().map(String::len).sum::<usize>())?;
        let layer: Layer = schema::parse(written, "layer")?;
        let origin = level.origin + Point::new(layer.offset_x, layer.offset_y);
        let tags: Vec<String> = [&layer.name].into_iter().chain(&level.tags).cloned().collect();
        if layer.kind == "Entities" {
            for (entity, number) in layer.entity_instances.0.iter().zip(1..) {
                let key = || format!("{}/{}/{number}", level.key, layer.name);
                read_entity(schema::parse(entity, "entity")?, &layer, origin, &tags, definitions, key, out)?;
            }
            continue;
        }
        let key = format!("{}/{}", level.key, layer.name);
        let mut builder = LayerBuilder::new(&layer.name, key.clone(), grid_of(&layer), out)?;
        let details = |without_walls| LayerDetails {
            placement: Affine::shift(origin),
            role: Role::Solid,
            contact: None,
            tags: tags.clone(),
            properties: Properties::new(),
            unread: None,
            without_walls,
        };
        let values = read_cells(&layer, &key, definitions, &mut builder, out).map_err(|error| builder.blame(error))?;
        builder.finish(details(WITHOUT_WALLS), out)?;
        for value in values {
            value
                .finish(details("it is one value of an integer grid, whose walls are those of the whole layer"), out)?;
        }
    }
    Ok(())
}

fn grid_of(layer: &Layer) -> Grid {
    Grid::plain(Affine::scale(Point::new(layer.cell_size, layer.cell_size)))
}

/// Adds the layer's cells to `builder`. If they hold several values, each value is also given as a layer of its own.
fn read_cells(
    layer: &Layer,
    key: &str,
    definitions: &Definitions,
    builder: &mut LayerBuilder,
    out: &mut Collector,
) -> Result<Vec<LayerBuilder>> {
    if layer.cell_size <= 0.0 {
        return Err(invalid_file("its __gridSize is not above 0"));
    }
    let verdict = blocking::judge(Bearer::Layer, std::slice::from_ref(&layer.name), &Properties::new(), out)?;
    if layer.kind != "IntGrid" || definitions.marks_tiles() {
        read_tiles(layer, verdict, definitions, builder, out)?;
    }
    if layer.kind != "IntGrid" {
        return Ok(Vec::new());
    }
    let (columns, cells) = (layer.columns as usize, (layer.columns as usize).saturating_mul(layer.rows as usize));
    CELLS.check(cells)?;
    let list = layer.int_grid_csv.and_then(|list| list.get().strip_prefix('[')?.strip_suffix(']'));
    let list = list.ok_or_else(|| invalid_file("it has no intGridCsv; save the project in LDtk 1.0 or later"))?;
    let fields = list.split(',').map(str::trim).filter(|field| !field.is_empty());
    if fields.clone().count() != cells {
        let found = fields.count();
        return Err(invalid_file(format!("its width and height make {cells} cells, but its data has {found}")));
    }
    let mut values: BTreeMap<u32, (Footprint, LayerBuilder)> = BTreeMap::new();
    for (index, field) in fields.enumerate().filter(|(_, field)| *field != "0") {
        let value = field.parse::<f64>().map_err(|_| invalid_file(format!("{} is not a value", quoted(field))))? as u32;
        VALUES.check(values.len())?;
        let (wall, own) = match values.entry(value) {
            _ if value == 0 => continue,
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let defined = definitions.value(layer, value);
                let name = defined.name.clone().unwrap_or_else(|| format!("{} {value}", layer.name));
                let names = Vec::from_iter(defined.name.iter().chain(&defined.group).cloned());
                let number = Properties::from_iter([(layer.name.clone(), value.into())]);
                let own = blocking::judge(Bearer::Tile, &names, &number, out)?;
                let wall =
                    Footprint::Nothing.as_wall(either(verdict, own).or(Some(definitions.is_wall(layer, &defined))));
                new.insert((wall.clone(), LayerBuilder::new(&name, format!("{key}/{value}"), grid_of(layer), out)?))
            }
        };
        let (column, row) = ((index % columns) as i32, (index / columns) as i32);
        builder.add(column, row, wall, out)?;
        own.add(column, row, &Footprint::Nothing, out)?;
    }
    // A grid's only value would repeat the layer, so it is listed only if it is asked for by its own name.
    let is_wanted = |own: &LayerBuilder| own.is_asked_for() && !builder.is_asked_for();
    let has_several = values.len() > 1;
    Ok(values.into_values().map(|(_, own)| own).filter(|own| has_several || is_wanted(own)).collect())
}

/// The tiles of an integer grid only show its values, so one of them blocks only if the caller names it.
fn read_tiles(
    layer: &Layer,
    of_layer: Verdict,
    definitions: &Definitions,
    builder: &mut LayerBuilder,
    out: &mut Collector,
) -> Result<()> {
    let (shows_values, is_collision) = (layer.kind == "IntGrid", marks::names_collision(&layer.name));
    let mut known = BTreeMap::new();
    for tile in layer.grid_tiles.0.iter().chain(&layer.auto_layer_tiles.0) {
        let tile: Tile = schema::parse(tile, "tile")?;
        let (verdict, is_marked) = match (known.entry(tile.t as u32), definitions.tile(layer, tile.t as u32)) {
            (_, None) => (None, false),
            (Entry::Occupied(known), _) => *known.get(),
            (Entry::Vacant(new), Some(own)) => {
                *new.insert((blocking::judge(Bearer::Tile, &own.names, &own.properties, out)?, own.is_wall()))
            }
        };
        // Rules may nudge a tile by a few pixels.
        let [column, row] = tile.px.map(|pixels| (pixels / layer.cell_size).round() as i32);
        if !shows_values {
            let blocks = either(of_layer, verdict).or(Some(is_marked || is_collision));
            builder.add(column, row, Footprint::Nothing.as_wall(blocks), out)?;
        } else if verdict == Some(true) && of_layer != Some(false) {
            builder.add_wall(column, row, &Footprint::Cell, out)?;
        }
    }
    Ok(())
}

fn read_entity(
    entity: Entity,
    layer: &Layer,
    origin: Point,
    layer_tags: &[String],
    definitions: &Definitions,
    key_by_place: impl Fn() -> String,
    out: &mut Collector,
) -> Result<()> {
    let (position, size) = (origin + Point::new(entity.px[0], entity.px[1]), Point::new(entity.width, entity.height));
    let corner = position - Point::new(entity.pivot[0] * size.x, entity.pivot[1] * size.y);
    let is_point = size == Point::default();
    out.markers.extend(is_point.then_some((position, None)));
    let figure = match out.options.point_radius {
        _ if !is_point && definitions.is_ellipse(&entity) => Ok(Figure::ellipse(corner, corner + size)),
        _ if !is_point => Ok(Figure::rectangle(corner, corner + size)),
        Some(radius) => Ok(Figure::circle(position, radius)),
        None => Err(format!("it has no area; {POINT_RADIUS}")),
    };
    let field = |field: &Value| Some((field.get("__identifier")?.as_str()?.to_owned(), field.get("__value")?.clone()));
    let properties: Properties =
        parse_properties(entity.field_instances)?.as_array().into_iter().flatten().filter_map(field).collect();
    let own_tags = parse_properties(entity.tags)?;
    let own_tags: Vec<&str> = own_tags.as_array().into_iter().flatten().filter_map(Value::as_str).collect();

    let is_marked = marks::names_collision(&layer.name) || own_tags.iter().any(|tag| marks::names_obstacle(tag));
    let role = match marks::blocks(&properties).unwrap_or(is_marked) {
        _ if marks::is_trigger(&properties) => Some(Role::Trigger),
        blocks => blocks.then_some(Role::Solid),
    };
    let tags = [entity.name.as_str()].into_iter().chain(own_tags).map(String::from).chain(layer_tags.iter().cloned());
    let drawing = figure.map(|figure| Drawing {
        role,
        tags: tags.collect(),
        properties,
        gives_way: is_point,
        ..Drawing::new(figure)
    });
    out.draw(&entity.name, Some(entity.iid.unwrap_or_else(key_by_place)), drawing)
}
