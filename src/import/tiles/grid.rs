//! Where the cells of a layer lie, and what part of its cell a tile takes up.

use crate::error::Result;
use crate::geometry::{Bounds, Point};
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::figure::Figure;
use crate::import::merge::{self, Rings, counter_clockwise};

/// Editors save a corner that is meant to be at 8 as 7.9999995, which would leave a crack to the next tile. A
/// coordinate this close to a multiple of one half, as a fraction of the cell's size, is taken to be that multiple.
const SNAP: f64 = 1.0 / 4096.0;

/// Square, isometric, staggered and hexagonal grids alike.
#[derive(Clone)]
pub struct Grid {
    /// From a column and a row to the cell's origin, before any stagger.
    lattice: Affine,
    stagger: Stagger,
    /// The outline of one cell, from its origin.
    cell: Vec<Point>,
    /// Whether the cells are the lattice's own parallelograms.
    is_plain: bool,
}

/// How far every other row or column is shifted.
#[derive(Clone, Copy)]
pub enum Stagger {
    None,
    OddRows(Point),
    OddColumns(Point),
}

/// What one tile covers.
#[derive(Clone, Default)]
pub enum Footprint {
    #[default]
    Nothing,
    Cell,
    /// Valid rings, from the cell's origin.
    Shapes(Rings),
}

impl Footprint {
    /// What blocks of a tile that has this for its own collision, given whether it or its layer is marked as a wall.
    pub fn as_wall(&self, blocks: Option<bool>) -> &Self {
        match (blocks, self) {
            (Some(false), _) => &Self::Nothing,
            (Some(true), Self::Nothing) => &Self::Cell,
            _ => self,
        }
    }

    pub fn shifted(&self, shift: Point, grid: &Grid) -> Self {
        let moved = |ring: &Vec<Point>| ring.iter().map(|&point| point + shift).collect();
        match self {
            Self::Nothing => Self::Nothing,
            Self::Cell => Self::Shapes(vec![moved(&grid.cell)]),
            Self::Shapes(rings) => Self::Shapes(rings.iter().map(moved).collect()),
        }
    }
}

impl Grid {
    /// Cells that are the images of unit squares.
    pub fn plain(lattice: Affine) -> Self {
        let cell = vec![Point::default(), lattice.x, lattice.x + lattice.y, lattice.y];
        Self { is_plain: true, ..Self::new(lattice, Stagger::None, cell) }
    }

    pub fn new(lattice: Affine, stagger: Stagger, mut cell: Vec<Point>) -> Self {
        cell.dedup();
        Self { lattice, stagger, cell: counter_clockwise(cell), is_plain: false }
    }

    pub fn origin(&self, column: i32, row: i32) -> Point {
        let origin = self.lattice.apply(Point::new(column.into(), row.into()));
        match self.stagger {
            Stagger::OddRows(shift) if row % 2 != 0 => origin + shift,
            Stagger::OddColumns(shift) if column % 2 != 0 => origin + shift,
            _ => origin,
        }
    }

    pub fn cell(&self) -> &[Point] {
        &self.cell
    }

    /// The map from unit squares to cells, if there is one.
    pub fn plain_lattice(&self) -> Option<&Affine> {
        self.is_plain.then_some(&self.lattice)
    }

    /// The union of a tile's shapes, which are given from the cell's origin.
    pub fn footprint(&self, shapes: Vec<Figure>, out: &mut Collector) -> Result<Footprint> {
        out.hold(64 + shapes.iter().map(Figure::point_count).sum::<usize>() * size_of::<Point>())?;
        let size = Bounds::around(self.cell.iter().copied()).size();
        let snap = |value: f64, size: f64| {
            let nearest = (value * 2.0).round() / 2.0;
            if (value - nearest).abs() <= size * SNAP { nearest } else { value }
        };
        let snapped = |point: Point| Point::new(snap(point.x, size.x), snap(point.y, size.y));
        let rings = merge::union(shapes.into_iter().map(|shape| shape.map_points(snapped)), out)?;
        Ok(match &rings[..] {
            [] => Footprint::Nothing,
            [ring] if self.is_cell(ring) => Footprint::Cell,
            _ => Footprint::Shapes(rings),
        })
    }

    fn is_cell(&self, ring: &[Point]) -> bool {
        let Some(start) = ring.iter().position(|point| self.cell.first() == Some(point)) else { return false };
        ring[start..].iter().chain(&ring[..start]).eq(&self.cell)
    }
}
