//! Where Tiled draws a cell, a tile's image and an object, in each orientation. Its renderers are the reference.

use super::parts::{Header, Kind, Object, Tile, TileSet};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::fence;
use crate::import::figure::Figure;
use crate::import::refusal::{Reason, excerpt, invalid_file};
use crate::import::tiles::{Grid, Stagger};

const FLIPPED_HORIZONTALLY: u32 = 1 << 31;
const FLIPPED_VERTICALLY: u32 = 1 << 30;
/// On a hexagonal map, this turns the tile by 60 degrees instead.
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
const TURNED_120_DEGREES: u32 = 1 << 28;

/// A global tile id without its flags.
pub fn unflipped(id: u32) -> u32 {
    id & (TURNED_120_DEGREES - 1)
}

pub struct Geometry {
    /// From the coordinates that objects are stored in to the pixels that they are drawn at.
    pub projection: Affine,
    pub grid: Grid,
    pub cell_size: Point,
    /// From a cell's origin to the bottom left corner of its tile's image.
    anchor: Point,
    is_isometric: bool,
    is_hexagonal: bool,
}

impl Geometry {
    pub fn new(header: &Header) -> Result<Self> {
        let Header { tilewidth: width, tileheight: height, .. } = *header;
        let cell_size = Point::new(width, height);
        let mut geometry = Self { cell_size, ..Self::default() };
        (geometry.grid, geometry.anchor) = match header.orientation.as_str() {
            "" | "orthogonal" => (Grid::plain(Affine::scale(cell_size)), Point::new(0.0, height)),
            "staggered" => staggered_grid(header, 0.0),
            "hexagonal" => {
                geometry.is_hexagonal = true;
                staggered_grid(header, header.hexsidelength)
            }
            "isometric" | "oblique" if !(width > 0.0 && height > 0.0) => {
                return Err(invalid_file("the map needs a tilewidth and a tileheight to place its objects"));
            }
            "isometric" => {
                geometry.is_isometric = true;
                geometry.projection = isometric_projection(cell_size, header.height);
                let (x, y) = (cell_size * 0.5, Point::new(-width, height) * 0.5);
                (Grid::plain(Affine { x, y, ..geometry.projection }), Point::new(-width / 2.0, height))
            }
            "oblique" => {
                let (x, y) = (Point::new(width, header.skewy), Point::new(header.skewx, height));
                let (unit_x, unit_y) = (Point::new(1.0, x.y / width), Point::new(y.x / height, 1.0));
                geometry.projection = Affine { x: unit_x, y: unit_y, ..Affine::IDENTITY };
                (Grid::plain(Affine { x, y, ..Affine::IDENTITY }), y)
            }
            other => return Err(invalid_file(format!("the map's orientation, {:?}, is not known", excerpt(other)))),
        };
        Ok(geometry)
    }

    /// From the pixels of a tile's image to its cell's coordinates.
    pub fn image_in_cell(&self, id: u32, set: &TileSet, image: Point) -> Affine {
        let size = if set.fits_grid { self.cell_size } else { image };
        Affine::shift(self.anchor - Point::new(0.0, size.y)) * self.image_in_box(id, set, image, size)
    }

    /// From the pixels of a tile's image to the coordinates of an object of `size` that shows it, before its rotation.
    pub fn image_in_object(&self, id: u32, set: &TileSet, image: Point, size: Point) -> Affine {
        let alignment = match set.alignment.as_str() {
            "" | "unspecified" if self.is_isometric => "bottom",
            "" | "unspecified" => "bottomleft",
            named => named,
        };
        let fraction = |low, high| match (alignment.contains(low), alignment.contains(high)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => 0.5,
        };
        let corner = Point::new(-size.x * fraction("left", "right"), -size.y * fraction("top", "bottom"));
        Affine::shift(corner) * self.image_in_box(id, set, image, size)
    }

    /// Scales an image into the box from the origin to `size`, and flips it as the top bits of `id` say.
    fn image_in_box(&self, id: u32, set: &TileSet, image: Point, size: Point) -> Affine {
        let mut scale = Point::new(size.x / image.x, size.y / image.y);
        if set.keeps_aspect {
            scale = Point::new(1.0, 1.0) * scale.x.min(scale.y);
        }
        let mut center = size * 0.5 + Affine::scale(scale).apply(set.offset);
        let has = |flag| id & flag != 0;
        let transposed = has(FLIPPED_DIAGONALLY) && !self.is_hexagonal;
        let mut turn = Affine::flip(transposed, has(FLIPPED_HORIZONTALLY), has(FLIPPED_VERTICALLY));
        if self.is_hexagonal {
            let sixths = u8::from(has(FLIPPED_DIAGONALLY)) + 2 * u8::from(has(TURNED_120_DEGREES));
            turn = Affine::turn_degrees(60.0 * f64::from(sixths)) * turn;
        } else if transposed {
            // Width and height trade places, and the bottom left corner stays where it is.
            center = center + Point::new(1.0, 1.0) * ((size.y - size.x) / 2.0);
        }
        Affine::shift(center) * turn * Affine::scale(scale) * Affine::shift(image * -0.5)
    }
}

impl Default for Geometry {
    fn default() -> Self {
        let (projection, none) = (Affine::IDENTITY, Point::default());
        let grid = Grid::plain(projection);
        Self { projection, grid, cell_size: none, anchor: none, is_isometric: false, is_hexagonal: false }
    }
}

/// Both axes are stored in units of the tile's height, and the map's left corner is at x = 0.
fn isometric_projection(cell: Point, rows: f64) -> Affine {
    let slope = cell.x / cell.y / 2.0;
    let origin = Point::new((rows * cell.x / 2.0).trunc(), 0.0);
    Affine { x: Point::new(slope, 0.5), y: Point::new(-slope, 0.5), origin }
}

/// A staggered map is a hexagonal one whose `side` is zero. Tiled rounds these measures to whole pixels.
fn staggered_grid(header: &Header, side: f64) -> (Grid, Point) {
    let staggers_columns = header.staggeraxis == "x";
    let side = if staggers_columns { Point::new(side, 0.0) } else { Point::new(0.0, side) };
    let slant = Point::new(((header.tilewidth - side.x) / 2.0).trunc(), ((header.tileheight - side.y) / 2.0).trunc());
    let (pitch, size) = (slant + side, slant * 2.0 + side);
    let cell = [
        (slant.x, 0.0),
        (pitch.x, 0.0),
        (size.x, slant.y),
        (size.x, pitch.y),
        (pitch.x, size.y),
        (slant.x, size.y),
        (0.0, pitch.y),
        (0.0, slant.y),
    ];
    let (step, shift) = match staggers_columns {
        true => (Point::new(pitch.x, size.y), Point::new(0.0, pitch.y)),
        false => (Point::new(size.x, pitch.y), Point::new(pitch.x, 0.0)),
    };
    // To shift the even ones is to shift all, and the odd ones back.
    let (origin, shift) = if header.staggerindex == "even" { (shift, shift * -1.0) } else { (Point::default(), shift) };
    let stagger = if staggers_columns { Stagger::OddColumns(shift) } else { Stagger::OddRows(shift) };
    let cell = cell.map(|(x, y)| Point::new(x, y)).into();
    (Grid::new(Affine { origin, ..Affine::scale(step) }, stagger, cell), Point::new(0.0, size.y))
}

/// From an object's own coordinates to the screen, on which it turns about its position.
pub fn object_to_screen(object: &Object, projection: &Affine, offset: Point) -> Affine {
    let pivot = projection.apply(object.position) + offset;
    let turn = Affine::turn_degrees(object.rotation.unwrap_or_default());
    // A tile's image stands upright, whatever the orientation.
    let is_tile = matches!(object.kind, Some(Kind::Tile(_)));
    let slant = if is_tile { Affine::IDENTITY } else { Affine { origin: Point::default(), ..*projection } };
    Affine::shift(pivot) * turn * slant
}

/// Each of a tile's collision shapes in the pixels of its image, or why it is none.
pub fn collision_shapes(tile: &Tile, set: &TileSet) -> Vec<Result<Figure, Reason>> {
    let image = tile.size.unwrap_or(set.tile_size);
    let (projection, offset) = match set.isometric_grid {
        Some(cell) => (isometric_projection(cell, 1.0), Point::new(0.0, image.y - cell.y)),
        None => (Affine::IDENTITY, Point::default()),
    };
    let shape = |object: &Object| {
        let figure = match object.line() {
            _ if object.template.is_some() => return Err("it is made from a template; detach it".into()),
            Some(points) if points.len() > 3 && points.first() == points.last() => Figure::ring(points),
            // Thinner, it would be snapped shut.
            Some(points) => fence::strips(&Vec::from_iter(fence::along(&points)), image.x.max(image.y) / 512.0),
            None => object.figure()?,
        };
        let figure = figure.placed(&object_to_screen(object, &projection, offset));
        figure.fault().map_or(Ok(()), Err)?;
        Ok(figure)
    };
    tile.collision.iter().map(shape).collect()
}
