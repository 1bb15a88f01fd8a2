//! Turns a map's parts into zones, as a parser hands them over.

use foldhash::HashMap;

use super::data;
use super::geometry::{Geometry, collision_shapes, object_to_screen, unflipped};
use super::library::{FoundTile, Library, TileSets};
use super::parts::{Chunk, Header, Kind, Layer, NESTING, Object, Part, whole};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::blocking::{self, Bearer, Verdict, either};
use crate::import::collector::Collector;
use crate::import::drawing::{Drawing, Properties, Role};
use crate::import::figure::Figure;
use crate::import::references::References;
use crate::import::refusal::{POINT_RADIUS, Reason, invalid_file};
use crate::import::tiles::{CELLS, Footprint, LayerBuilder, LayerDetails, TileUnion};
use crate::import::{fence, marks, merge};
use crate::input::quoted;
use crate::zone::FillRule;

const WITHOUT_WALLS: &str = "none of its tiles blocks: --solid makes it a wall, as a true property \"collides\" does";

const STEPS_PER_MISSING_TILE: usize = 256;

pub struct Map<'a, 'b> {
    header: Header,
    geometry: Geometry,
    library: Library<'a>,
    tile_sets: TileSets,
    /// What blocks of each tile that has been met, by its global id with its flags.
    walls: HashMap<u32, (Footprint, Verdict)>,
    /// The enclosing groups and the current layer, outermost first.
    layers: Vec<OpenLayer>,
    out: &'a mut Collector<'b>,
}

struct OpenLayer {
    /// Its offset includes those of its groups.
    layer: Layer,
    properties: Properties,
    /// Whether it, or else a group that it is in, is marked as collision or as none.
    blocks: Option<bool>,
    /// What the caller says of it, or of a group that it is in.
    verdict: Verdict,
    is_trigger: bool,
    tiles: Option<LayerBuilder>,
    cells: usize,
    unread: Option<Reason>,
}

impl<'a, 'b> Map<'a, 'b> {
    pub fn new(references: References<'a>, out: &'a mut Collector<'b>) -> Self {
        Self {
            header: Header::default(),
            geometry: Geometry::default(),
            library: Library::new(references),
            tile_sets: TileSets::default(),
            walls: HashMap::default(),
            layers: Vec::new(),
            out,
        }
    }

    pub fn receive(&mut self, part: Part) -> Result<()> {
        match part {
            Part::Header(header) => self.begin(header),
            Part::TileSet(entry) => self.library.add_tile_set(entry, &mut self.tile_sets, self.out),
            Part::Enter(layer) => self.enter(layer),
            Part::Properties(properties) => {
                if let Some(open) = self.layers.last_mut() {
                    open.blocks = marks::blocks(&properties).or(open.blocks);
                    open.verdict = either(open.verdict, blocking::judge(Bearer::Layer, &[], &properties, self.out)?);
                    open.is_trigger = marks::is_trigger(&properties);
                    open.properties = properties;
                }
                Ok(())
            }
            Part::Object(object) => self.add_object(object),
            Part::Chunk(chunk) => {
                self.add_chunk(chunk).map_err(|error| match self.layers.last().and_then(|open| open.tiles.as_ref()) {
                    Some(tiles) => tiles.blame(error),
                    None => error,
                })
            }
            Part::Leave => self.leave(),
            Part::Work(bytes) => self.out.spend(bytes),
        }
    }

    fn begin(&mut self, header: Header) -> Result<()> {
        self.geometry = Geometry::new(&header)?;
        if self.out.options.walkable && !header.infinite {
            let (columns, rows) = cell_counts(header.width, header.height)?;
            self.out.spend(columns * rows)?;
            let (grid, mut all) = (&self.geometry.grid, TileUnion::default());
            for cell in 0..columns * rows {
                all.add(grid, (cell % columns) as i32, (cell / columns) as i32, &Footprint::Cell, self.out)?;
            }
            self.out.stated_extent = all.into_figure(grid, self.out)?;
        }
        self.header = header;
        Ok(())
    }

    fn enter(&mut self, layer: Layer) -> Result<()> {
        NESTING.check(self.layers.len() + 1)?;
        let is_named = marks::names_collision(&layer.name) || marks::names_collision(&layer.class);
        let blocks = is_named.then_some(true).or(self.layers.last().and_then(|group| group.blocks));
        let own =
            blocking::judge(Bearer::Layer, &[layer.name.clone(), layer.class.clone()], &Properties::new(), self.out)?;
        let verdict = either(own, self.layers.last().and_then(|group| group.verdict));
        // Layers have had ids since Tiled 1.2, and are numbered apart from objects.
        let number = layer.id.unwrap_or(self.out.level.tile_layers.len() as u64 + 1);
        let builder =
            || LayerBuilder::new(&layer.name, format!("layer-{number}"), self.geometry.grid.clone(), self.out);
        let tiles = layer.has_tiles.then(builder).transpose()?;
        let layer = Layer { offset: self.offset() + layer.offset, ..layer };
        self.layers.push(OpenLayer {
            layer,
            properties: Properties::new(),
            blocks,
            verdict,
            is_trigger: false,
            tiles,
            cells: 0,
            unread: None,
        });
        Ok(())
    }

    fn leave(&mut self) -> Result<()> {
        let has_tiles = self.layers.last().is_some_and(|open| open.tiles.is_some());
        let tags = if has_tiles { self.layer_tags().collect() } else { Vec::new() };
        let Some(OpenLayer { layer, properties, is_trigger, verdict, tiles: Some(tiles), unread, .. }) =
            self.layers.pop()
        else {
            return Ok(());
        };
        let role = if is_trigger && verdict != Some(true) { Role::Trigger } else { Role::Solid };
        let placement = Affine::shift(layer.offset);
        tiles.finish(
            LayerDetails { placement, role, contact: None, tags, properties, unread, without_walls: WITHOUT_WALLS },
            self.out,
        )
    }

    fn offset(&self) -> Point {
        self.layers.last().map(|open| open.layer.offset).unwrap_or_default()
    }

    fn layer_tags(&self) -> impl Iterator<Item = String> {
        self.layers.iter().rev().flat_map(|open| [&open.layer.name, &open.layer.class]).cloned()
    }

    fn add_chunk(&mut self, Chunk { corner, size: [width, height], data }: Chunk) -> Result<()> {
        let Some(OpenLayer { layer, tiles: Some(tiles), blocks, verdict, cells, unread, .. }) = self.layers.last_mut()
        else {
            return Ok(());
        };
        let (columns, rows) = cell_counts(width.unwrap_or(self.header.width), height.unwrap_or(self.header.height))?;
        *cells += columns * rows;
        CELLS.check(*cells)?;
        // The ids, and the bytes that they are made from in a list that may have just doubled.
        let bytes = columns * rows * 12;
        self.out.budget.allocate(bytes)?;
        let ids = data::ids(data, columns * rows, self.out.budget)?;
        let Point { x: cell_width, y: cell_height } = self.geometry.cell_size;
        let mut first_missing = None;
        for (index, &id) in ids.iter().enumerate().filter(|(_, id)| unflipped(**id) != 0) {
            if !(cell_width > 0.0 && cell_height > 0.0) {
                return Err(invalid_file("the map needs a tilewidth and a tileheight to place its tiles"));
            }
            let (own, own_verdict) = match self.tile_sets.find(id) {
                Ok(Ok(FoundTile { tile: None, .. })) => &(Footprint::Nothing, None),
                Ok(Ok(found)) => {
                    if !self.walls.contains_key(&id) {
                        self.walls.insert(id, wall_of(id, &found, &self.geometry, self.out)?);
                    }
                    &self.walls[&id]
                }
                Ok(Err(reason)) => {
                    unread.get_or_insert_with(|| reason.clone());
                    &(Footprint::Nothing, None)
                }
                Err(missing) if verdict.or(*blocks) == Some(true) || tiles.is_asked_for() => return Err(missing),
                Err(missing) => {
                    self.out.spend(STEPS_PER_MISSING_TILE)?;
                    first_missing.get_or_insert(missing);
                    continue;
                }
            };
            let wall = own.as_wall(either(*verdict, *own_verdict).or(*blocks));
            let (column, row) = (corner.x + (index % columns) as f64, corner.y + (index / columns) as f64);
            tiles.add(column as i32, row as i32, wall, self.out)?;
        }
        if let Some(missing) = first_missing {
            self.out.warn(format!("the tile layer {} has tiles that are left out: {missing}", quoted(&layer.name)));
        }
        self.out.budget.release(bytes);
        Ok(())
    }

    fn add_object(&mut self, mut object: Object) -> Result<()> {
        let has_own_kind = object.kind.is_some();
        let template = match object.template.take().map(|name| self.library.template(&name, self.out)).transpose()? {
            Some(Ok(template)) => Some(template),
            Some(Err(reason)) => {
                object.fault = Some(reason);
                None
            }
            None => None,
        };
        if let Some(template) = &template {
            object.inherit(&template.0);
        }
        let (name, key) = (std::mem::take(&mut object.name), object.id.map(|id| id.to_string()));
        let map = object_to_screen(&object, &self.geometry.projection, self.offset());
        if object.is_point() {
            self.out.markers.push((map.origin, None));
        }
        let verdict = self.layers.last().and_then(|open| open.verdict);
        let drawing = match (&object.kind, self.out.options.point_radius) {
            _ if let Some(points) = object.line() => {
                if !self.is_wall(&name, &object)? {
                    // With no key, a wall that it was before goes. A rectangle may only have lost its size by mistake.
                    let is_opened = object.kind.is_some() || !self.out.options.not_solid.is_empty();
                    let (place, reason) = (key.as_ref().map(|key| format!("object {key}")), object.figure().err());
                    return self.out.add(&name, key.filter(|_| !is_opened), place, Err(reason.unwrap_or_default()));
                }
                let placed = Vec::from_iter(points.iter().map(|&point| map.apply(point)));
                let figure = fence::figure(&Vec::from_iter(fence::along(&placed)), fence::IN_PIXELS, self.out)?;
                Ok(Drawing { gives_way: true, ..Drawing::new(figure) })
            }
            (Some(Kind::Text), _) => {
                return self.out.skip_decoration(&name, key, object.figure().err().unwrap_or_default());
            }
            (&Some(Kind::Tile(id)), _) if object.fault.is_none() => {
                let sets = template.as_ref().filter(|_| !has_own_kind).map_or(&self.tile_sets, |template| &template.1);
                match sets.find(id) {
                    Ok(Ok(found)) => Ok(tile_object(&mut object, id, &found, &map, &self.geometry, self.out)?),
                    Ok(Err(reason)) => Err(format!("it is a tile object, and {reason}")),
                    Err(out_of_range) => Err(out_of_range.detail),
                }
            }
            (_, Some(radius)) if object.is_point() => {
                Ok(Drawing { gives_way: true, ..Drawing::new(Figure::circle(map.origin, radius)) })
            }
            _ if object.is_point() => object.figure().map(Drawing::new).map_err(|it| format!("{it}; {POINT_RADIUS}")),
            _ => object.figure().map(|figure| Drawing::new(figure.placed(&map))),
        };
        let drawing = drawing.map(|drawing| {
            let role = self.role(&object, verdict).unwrap_or(drawing.role);
            let tags = [object.class].into_iter().chain(self.layer_tags()).collect();
            Drawing { role, tags, properties: object.properties, ..drawing }
        });
        self.out.draw(&name, key, drawing)
    }

    /// Whether an object blocks, by the map's marks or by the caller's word.
    fn is_wall(&mut self, name: &str, object: &Object) -> Result<bool> {
        let own = blocking::judge(Bearer::Object, &[name.into(), object.class.clone()], &object.properties, self.out)?;
        Ok(self.role(object, either(own, self.layers.last().and_then(|open| open.verdict))) == Some(Some(Role::Solid)))
    }

    /// The role that an object is marked with, which may be none. `None` if it has no mark.
    fn role(&self, object: &Object, verdict: Verdict) -> Option<Option<Role>> {
        let layer = self.layers.last();
        let is_trigger = marks::is_trigger(&object.properties) || layer.is_some_and(|open| open.is_trigger);
        let is_classed = marks::names_collision(&object.class).then_some(true);
        let blocks = marks::blocks(&object.properties).or(is_classed).or(layer.and_then(|open| open.blocks));
        if is_trigger && verdict != Some(true) {
            return Some(Some(Role::Trigger));
        }
        verdict.or(blocks).map(|blocks| blocks.then_some(Role::Solid))
    }
}

/// A width and a height in cells.
fn cell_counts(width: f64, height: f64) -> Result<(usize, usize)> {
    let (Some(columns), Some(rows)) = (whole::<u32>(width), whole::<u32>(height)) else {
        return Err(invalid_file(format!("its size is {width} by {height}, which are not counts of cells")));
    };
    CELLS.check((columns as usize).saturating_mul(rows as usize))?;
    Ok((columns as usize, rows as usize))
}

/// What a tile blocks in any layer: its collision shapes, or else its cell if a property says so. With it, what
/// the caller says of the tile.
fn wall_of(id: u32, found: &FoundTile, geometry: &Geometry, out: &mut Collector) -> Result<(Footprint, Verdict)> {
    let Some(tile) = found.tile else { return Ok((Footprint::Nothing, None)) };
    out.spend(tile.steps())?;
    let map = geometry.image_in_cell(id, found.set, found.image_size());
    let shapes = collision_shapes(tile, found.set).into_iter().flatten().map(|shape| shape.placed(&map)).collect();
    let own = geometry.grid.footprint(shapes, out)?;
    let verdict = blocking::judge(Bearer::Tile, std::slice::from_ref(&tile.class), &tile.properties, out)?;
    Ok((own.as_wall(marks::blocks(&tile.properties).filter(|&blocks| blocks)).clone(), verdict))
}

/// A tile object is its tile's collision shapes, or else its image. It takes on the tile's class and properties.
fn tile_object(
    object: &mut Object,
    id: u32,
    found: &FoundTile,
    to_screen: &Affine,
    geometry: &Geometry,
    out: &mut Collector,
) -> Result<Drawing> {
    let image = found.image_size();
    let size = if object.size() == Point::default() { image } else { object.size() };
    let map = *to_screen * geometry.image_in_object(id, found.set, image, size);
    let mut rings = Vec::new();
    if let Some(tile) = found.tile {
        out.spend(tile.steps())?;
        object.inherit(&Object { class: tile.class.clone(), properties: tile.properties.clone(), ..Object::default() });
        rings = merge::union(collision_shapes(tile, found.set).into_iter().flatten(), out)?;
    }
    let (figure, role) = match rings.is_empty() {
        true => (Figure::rectangle(Point::default(), image), None),
        false => (Figure::Paths(rings, FillRule::NonZero), Some(Role::Solid)),
    };
    Ok(Drawing { role, gives_way: true, ..Drawing::new(figure.placed(&map)) })
}
