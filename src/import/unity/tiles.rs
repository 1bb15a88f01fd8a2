//! Where a tilemap's cells are, and what its `TilemapCollider2D` makes of each tile.
//!
//! Tiles are merged in units of one cell, in which neighbours' corners are exactly equal whatever the cell's size.

use std::collections::HashMap;

use super::project::Project;
use super::sprite::{self, SpriteShape};
use super::tilemap::{self, ColliderType, Tile, Tilemap};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::blocking::Verdict;
use crate::import::collector::Collector;
use crate::import::refusal::Reason;
use crate::import::tiles::{Footprint, Grid, LayerBuilder, Stagger};

/// A `Grid` component, ready for use.
pub struct Layout {
    pub grid: Grid,
    /// From units of a cell to the tilemap's own coordinates.
    pub to_local: Affine,
    from_local: Affine,
    lattice: Affine,
    /// How far a tile moves up for each step in z, in cells along both axes.
    rise: f64,
}

/// The sprites of each image that has been looked for, by its GUID.
#[derive(Default)]
pub struct Sprites(HashMap<String, HashMap<i64, SpriteShape>>);

impl Layout {
    pub fn new(settings: &tilemap::Grid) -> Result<Self, Reason> {
        let ([width, height, depth], [gap_x, gap_y]) = (settings.cell_size, settings.cell_gap);
        if !(width > 0.0 && height > 0.0) {
            return Err("its Grid's cells have no size".into());
        }
        let swizzle = match settings.swizzle {
            0 | 2 => Affine::flip(settings.swizzle == 2, false, false),
            _ => return Err("its Grid does not lie in x and y; set Cell Swizzle to XYZ or YXZ".into()),
        };
        let points = |points: &[(f64, f64)]| points.iter().map(|&(x, y)| Point::new(x, y)).collect();
        let step = Affine::scale(Point::new(1.0 + gap_x / width, 1.0 + gap_y / height));
        let (lattice, stagger, cell) = match settings.layout {
            // A hexagon's origin is its centre, and it has no gap.
            1 => {
                let cell = [(0.0, -0.5), (0.5, -0.25), (0.5, 0.25), (0.0, 0.5), (-0.5, 0.25), (-0.5, -0.25)];
                (Affine::scale(Point::new(1.0, 0.75)), Stagger::OddRows(Point::new(0.5, 0.0)), points(&cell))
            }
            2 | 3 => {
                let diamond = Affine { x: Point::new(0.5, 0.5), y: Point::new(-0.5, 0.5), ..Affine::IDENTITY };
                (step * diamond, Stagger::None, points(&[(0.0, 0.0), (0.5, 0.5), (0.0, 1.0), (-0.5, 0.5)]))
            }
            _ => (step, Stagger::None, points(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)])),
        };
        let is_plain = settings.layout != 1 && step == Affine::IDENTITY;
        Ok(Self {
            grid: if is_plain { Grid::plain(lattice) } else { Grid::new(lattice, stagger, cell) },
            to_local: swizzle * Affine::scale(Point::new(width, height)),
            from_local: Affine::scale(Point::new(width.recip(), height.recip())) * swizzle,
            lattice,
            rise: if settings.layout == 3 { depth / 2.0 } else { 0.0 },
        })
    }
}

impl Sprites {
    /// Adds every tile, with its shape if it `collides`, unless the caller's `verdict` overrules that.
    /// Says whether some shapes had to be guessed.
    pub fn add_tiles(
        &mut self,
        tilemap: &Tilemap,
        layout: &Layout,
        (collides, verdict): (bool, Verdict),
        builder: &mut LayerBuilder,
        project: &mut Project,
        out: &mut Collector,
    ) -> Result<bool> {
        let mut known: HashMap<[usize; 2], Footprint> = HashMap::new();
        let mut is_guessed = false;
        for &Tile { cell: [column, row, level], sprite, matrix, collider } in &tilemap.tiles {
            let id = tilemap.sprites.get(sprite).filter(|id| !id.guid.is_empty());
            let wall = match (collider, id) {
                _ if !collides => &Footprint::Nothing,
                (ColliderType::None, _) => &Footprint::Nothing,
                // A scripted tile may choose its sprite only when the game runs.
                (ColliderType::Sprite, None) => {
                    is_guessed = true;
                    &Footprint::Cell
                }
                (ColliderType::Grid, _) => &Footprint::Cell,
                (ColliderType::Sprite, Some(_)) if known.contains_key(&[sprite, matrix]) => &known[&[sprite, matrix]],
                (ColliderType::Sprite, Some(id)) => {
                    let read = || {
                        sprite::shapes(&project.image_settings(&id.guid).unwrap_or_default(), || {
                            project.image_size(&id.guid)
                        })
                    };
                    let shape = self.0.entry(id.guid.clone()).or_insert_with(read).get(&id.file_id);
                    is_guessed |= !shape.is_some_and(|shape| shape.is_drawn);
                    let anchor = layout.lattice.apply(Point::new(tilemap.anchor[0], tilemap.anchor[1]));
                    let turn = tilemap.matrices.get(matrix).cloned().unwrap_or_default().0;
                    let map = Affine::shift(anchor) * layout.from_local * turn;
                    out.hold(128)?;
                    let footprint = match shape {
                        Some(shape) => layout.grid.footprint(vec![shape.figure.clone().placed(&map)], out)?,
                        None => Footprint::Cell,
                    };
                    known.entry([sprite, matrix]).or_insert(footprint)
                }
            };
            let (cells, rest) = ((level * layout.rise).floor(), (level * layout.rise).rem_euclid(1.0));
            let shifted =
                (rest != 0.0).then(|| wall.shifted(layout.lattice.apply(Point::new(rest, rest)), &layout.grid));
            builder.add(
                (column + cells) as i32,
                (row + cells) as i32,
                shifted.as_ref().unwrap_or(wall).as_wall(verdict),
                out,
            )?;
        }
        Ok(is_guessed)
    }
}
