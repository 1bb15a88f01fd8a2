//! The triangles of a Wavefront file, merged into convex polygons as Recast merges them: across the longest edge first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::error::Error;

use crate::mesh::{Mesh, VERTICES_PER_POLYGON};

pub fn parse(text: &str) -> Result<Mesh, Box<dyn Error>> {
    let rows = |kind| {
        let numbers = |row: &str| row.split(' ').map(str::parse).collect::<Result<Vec<f32>, _>>();
        text.lines().filter_map(|line| line.strip_prefix(kind)).map(numbers).collect::<Result<Vec<_>, _>>()
    };
    let (points, faces) = (rows("v ")?, rows("f ")?);
    let extreme = |pick: fn(f32, f32) -> f32| {
        [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
    };
    let (origin, top) = (extreme(f32::min), extreme(f32::max));
    let cell = (0..3).map(|axis| top[axis] - origin[axis]).fold(0.0, f32::max) / 65_000.0;

    let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
    let mut number = |index: &f32| {
        let vertex = [0, 1, 2].map(|axis| ((points[*index as usize - 1][axis] - origin[axis]) / cell).round() as u16);
        *numbers.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            (vertices.len() - 1) as u16
        })
    };
    let triangles = faces.iter().map(|face| face.iter().map(&mut number).collect()).collect();
    let rings = merged(triangles, &vertices);
    Ok(Mesh::linked(origin, cell, vertices, &rings))
}

fn merged(mut rings: Vec<Vec<u16>>, vertices: &[[u16; 3]]) -> Vec<Vec<u16>> {
    let between = |from: u16, to: u16| {
        [0, 2].map(|axis| i64::from(vertices[usize::from(to)][axis]) - i64::from(vertices[usize::from(from)][axis]))
    };
    let is_convex = |ring: &[u16]| {
        (0..ring.len()).all(|index| {
            let [[x, z], [a, b]] = [1, 2].map(|ahead| between(ring[index], ring[(index + ahead) % ring.len()]));
            x * b < z * a
        })
    };
    let sides = |ring: &[u16]| Vec::from_iter((0..ring.len()).map(|at| (ring[at], ring[(at + 1) % ring.len()])));
    let mut owners = HashMap::new();
    for (index, ring) in rings.iter_mut().enumerate() {
        if !is_convex(ring) {
            ring.reverse();
        }
        owners.extend(sides(ring).into_iter().map(|side| (side, index)));
    }
    let mut edges = Vec::from_iter(owners.keys().copied().filter(|(from, to)| from < to));
    edges.sort_by_key(|&(from, to)| (Reverse(between(from, to).map(|step| step * step).iter().sum::<i64>()), from, to));
    for (from, to) in edges {
        let (Some(&one), Some(&other)) = (owners.get(&(from, to)), owners.get(&(to, from))) else { continue };
        let starting_at = |ring: &[u16], first: u16| {
            Vec::from_iter(ring.iter().copied().cycle().skip_while(|&it| it != first).take(ring.len() - 1))
        };
        let ring = [starting_at(&rings[one], to), starting_at(&rings[other], from)].concat();
        if one != other && ring.len() <= VERTICES_PER_POLYGON && is_convex(&ring) {
            owners.extend(sides(&ring).into_iter().map(|side| (side, one)));
            (rings[one], rings[other]) = (ring, Vec::new());
        }
    }
    rings.retain(|ring| !ring.is_empty());
    rings
}
