//! Which outer ring each hole is in.

use std::collections::HashMap;

use crate::geometry::Region;
use crate::geometry::patched_region::edge_key;
use crate::geometry::triangulate::NO_NEIGHBOUR;
use crate::geometry::union_find::UnionFind;

impl Region {
    /// For each ring of the outline, the outer ring of its polygon, which for an outer ring is itself.
    pub(crate) fn outer_rings(&self) -> Vec<usize> {
        let is_hole: Vec<bool> = self.outline().rings().map(|ring| ring.is_hole).collect();
        let outers = is_hole.iter().filter(|&&is_hole| !is_hole).count();
        if outers == 1 || outers == is_hole.len() {
            return (0..is_hole.len()).map(|ring| if is_hole[ring] { 0 } else { ring }).collect();
        }
        // The rings of one polygon are those that its connected triangles reach. An outer ring comes before its holes,
        // so in a union-find whose roots are the least members, each root is an outer ring.
        let mut polygons = UnionFind::new(is_hole.len());
        for rings in self.rings_of_islands() {
            for &[ring, other] in rings.array_windows() {
                polygons.join(ring, other);
            }
        }
        (0..is_hole.len()).map(|ring| polygons.root(ring)).collect()
    }

    /// For each set of triangles that share sides, the ring of each of its boundary edges.
    fn rings_of_islands(&self) -> Vec<Vec<usize>> {
        let rings = self.outline().rings().enumerate().flat_map(|(index, ring)| ring.points.iter().map(move |_| index));
        let ring_of: HashMap<_, usize> = self.outline().edges().map(edge_key).zip(rings).collect();
        let (vertices, triangles, neighbours) = (self.outline().vertices(), self.triangles(), self.neighbours());
        let mut seen = vec![false; triangles.len()];
        let flood = |start: usize| {
            let (mut rings, mut waiting) = (Vec::new(), vec![start]);
            while let Some(triangle) = waiting.pop() {
                if std::mem::replace(&mut seen[triangle], true) {
                    continue;
                }
                for (side, across) in neighbours[triangle].into_iter().enumerate() {
                    if across == NO_NEIGHBOUR {
                        let edge = [side, (side + 1) % 3].map(|corner| vertices[triangles[triangle][corner] as usize]);
                        rings.extend(ring_of.get(&edge_key(edge)));
                    } else {
                        waiting.push(across as usize);
                    }
                }
            }
            rings
        };
        (0..triangles.len()).map(flood).filter(|rings| !rings.is_empty()).collect()
    }
}
