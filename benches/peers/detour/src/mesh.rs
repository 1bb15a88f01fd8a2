//! The polygon mesh that Recast would hand to Detour, and how one is read from Polyanya's format `mesh 2`.

use std::collections::HashMap;
use std::error::Error;

/// The most that Detour allows.
pub const VERTICES_PER_POLYGON: usize = 6;
/// No vertex, or no neighbour.
const NONE: u16 = u16::MAX;

pub struct Mesh {
    /// The place of the vertex that is all zeros, and the length of one unit.
    pub origin: [f32; 3],
    pub cell: f32,
    /// Whole numbers, with y up.
    pub vertices: Vec<[u16; 3]>,
    /// The vertices of each, clockwise in x and z, then the polygon across each side.
    pub polygons: Vec<[[u16; VERTICES_PER_POLYGON]; 2]>,
    /// For each, the file's polygon that it is a piece of.
    pub sources: Vec<usize>,
}

impl Mesh {
    /// After two lines of heading come two counts, a line for each vertex, and one for each convex polygon.
    ///
    /// Detour's raycast needs the polygons `strictly_convex`, as Recast makes them: of two edges in line, it may leave by
    /// the wrong one. Its paths do not, and are found sooner among fewer polygons.
    pub fn parse(text: &str, strictly_convex: bool) -> Result<Self, Box<dyn Error>> {
        let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<i32>, _>>();
        let lines = text.lines().skip(2).map(numbers).collect::<Result<Vec<_>, _>>()?;
        let (vertices, polygons) = lines[1..].split_at(lines[0][0] as usize);
        let vertices: Vec<_> = vertices.iter().map(|line| [line[0] as u16, 0, line[1] as u16]).collect();
        let (mut rings, mut sources) = (Vec::new(), Vec::new());
        for (index, line) in polygons.iter().enumerate() {
            let ring = line[1..=line[0] as usize].iter().rev().map(|&vertex| vertex as u16).collect();
            for piece in if strictly_convex { cut_at_straight_corners(ring, &vertices) } else { vec![ring] } {
                split(piece, &vertices, &mut rings)?;
            }
            sources.resize(rings.len(), index);
        }
        Ok(Self { sources, ..Self::linked([0.0; 3], 1.0, vertices, &rings) })
    }

    /// Rings are neighbours where they share both ends of a side.
    pub fn linked(origin: [f32; 3], cell: f32, vertices: Vec<[u16; 3]>, rings: &[Vec<u16>]) -> Self {
        let side = |ring: &[u16], index: usize| (ring[index], ring[(index + 1) % ring.len()]);
        let mut polygon_of = HashMap::new();
        for (polygon, ring) in (0..).zip(rings) {
            polygon_of.extend((0..ring.len()).map(|index| (side(ring, index), polygon)));
        }
        let link = |ring: &Vec<u16>| {
            let [mut corners, mut neighbours] = [[NONE; VERTICES_PER_POLYGON]; 2];
            corners[..ring.len()].copy_from_slice(ring);
            for (index, neighbour) in neighbours[..ring.len()].iter_mut().enumerate() {
                let (from, to) = side(ring, index);
                *neighbour = polygon_of.get(&(to, from)).copied().unwrap_or(NONE);
            }
            [corners, neighbours]
        };
        Self { origin, cell, polygons: rings.iter().map(link).collect(), vertices, sources: (0..rings.len()).collect() }
    }
}

/// A ring's corners in x and z. Their numbers wrap around.
struct Corners<'a> {
    ring: &'a [u16],
    vertices: &'a [[u16; 3]],
}

impl Corners<'_> {
    fn between(&self, from: usize, to: usize) -> [i64; 2] {
        let point = |corner: usize| self.vertices[usize::from(self.ring[corner % self.ring.len()])].map(i64::from);
        [0, 2].map(|axis| point(to)[axis] - point(from)[axis])
    }

    fn squared_distance(&self, from: usize, to: usize) -> i64 {
        let [x, z] = self.between(from, to);
        x * x + z * z
    }

    fn are_in_line(&self, first: usize, second: usize, third: usize) -> bool {
        let ([x, z], [a, b]) = (self.between(first, second), self.between(first, third));
        x * b == z * a
    }
}

/// Cuts a convex ring from each straight corner to the nearest vertex that is not in line with it.
fn cut_at_straight_corners(mut ring: Vec<u16>, vertices: &[[u16; 3]]) -> Vec<Vec<u16>> {
    let count = ring.len();
    let corners = Corners { ring: &ring, vertices };
    let is_in_line = |corner: usize, ahead: usize| corners.are_in_line(corner, corner + 1, corner + ahead);
    let Some(corner) = (0..count).find(|&corner| is_in_line(corner, count - 1)) else { return vec![ring] };
    let squared_length = |&ahead: &usize| corners.squared_distance(corner, corner + ahead);
    let nearest = (2..count - 1).filter(|&ahead| !is_in_line(corner, ahead)).min_by_key(squared_length);
    let Some(ahead) = nearest else { return vec![ring] };
    ring.rotate_left(corner);
    let first = ring[..=ahead].to_vec();
    ring.drain(1..ahead);
    [first, ring].into_iter().flat_map(|piece| cut_at_straight_corners(piece, vertices)).collect()
}

/// Adds a convex ring to `pieces`, in as few as Detour allows. Each is cut off along the shortest diagonal that will do.
fn split(mut ring: Vec<u16>, vertices: &[[u16; 3]], pieces: &mut Vec<Vec<u16>>) -> Result<(), &'static str> {
    const LAST: usize = VERTICES_PER_POLYGON - 1;
    while ring.len() > VERTICES_PER_POLYGON {
        let corners = Corners { ring: &ring, vertices };
        let leaves_area_on_both_sides = |&first: &usize| {
            [first + 1, first + LAST + 1].into_iter().all(|other| !corners.are_in_line(first, first + LAST, other))
        };
        let squared_length = |&first: &usize| corners.squared_distance(first, first + LAST);
        let first = (0..ring.len()).filter(leaves_area_on_both_sides).min_by_key(squared_length);
        ring.rotate_left(first.ok_or("a polygon cannot be split")?);
        pieces.push(ring[..=LAST].to_vec());
        ring.drain(1..LAST);
    }
    pieces.push(ring);
    Ok(())
}
