//! What a search is heading for.

use crate::geometry::Point;
use crate::geometry::navigate::mesh::{Mesh, MeshPoint, sides_of};
use crate::geometry::navigate::path::landmarks::{LandmarkHeuristic, Landmarks};

#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub point: Point,
    /// The triangles that hold it: the same one twice, unless it is on an edge.
    pub triangles: [u32; 2],
    /// Its place in the order that [`Mesh::leads_to`] goes by.
    pub rank: u32,
    pub heuristic: Option<LandmarkHeuristic<'a>>,
}

impl<'a> Goal<'a> {
    /// One goal, or one for each side of a pinch.
    pub fn all_at(mesh: &Mesh, located: MeshPoint) -> impl Iterator<Item = Self> {
        let mut fans = mesh.corners_at(located).map(|corner| [mesh.corner(corner).first / 3; 2]).peekable();
        let off_vertex =
            fans.peek().is_none().then(|| [located.triangle, mesh.across(located).unwrap_or(located.triangle)]);
        let goal = move |triangles: [u32; 2]| Self {
            point: located.point,
            triangles,
            rank: mesh.rank(triangles[0]),
            heuristic: None,
        };
        fans.chain(off_vertex).map(goal)
    }

    /// `rate` is what a unit of length costs around it.
    pub fn guided_by(self, landmarks: &'a Landmarks, mesh: &Mesh, rate: f64) -> Self {
        let nearby =
            sides_of(self.triangles[0]).map(|side| (mesh.start(side), rate * mesh.point(side).distance(self.point)));
        Self { heuristic: Some(landmarks.toward(nearby)), ..self }
    }

    /// Whether it is at `corner`, and not above or below it.
    #[cold]
    pub fn is_at(&self, corner: u32, mesh: &Mesh) -> bool {
        mesh.corners_at(MeshPoint { point: self.point, triangle: self.triangles[0] }).any(|own| own == corner)
    }

    /// A lower bound on the way here from `corner`, given the one that the straight line sets.
    #[inline]
    pub fn estimate(&self, corner: u32, straight: f64) -> f64 {
        self.heuristic.as_ref().map_or(straight, |heuristic| heuristic.estimate(corner).max(straight))
    }
}
