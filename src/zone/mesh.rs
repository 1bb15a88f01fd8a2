//! A shape that is given as triangles, which keep their heights and may lie over one another.

use std::fmt;

use super::{Place, Plane};
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{Face, Floors, MAX_FLOORS, Mended, MeshError, OutlineError, Relief, Spot, Tolerances};
use crate::input::length;
use crate::limits::Limits;
use crate::position::Position;

/// A flight of stairs, or the disagreement of two tiles of a baked mesh.
pub const DEFAULT_STEP: f64 = 0.5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Position>,
    /// Three indices into `vertices` for each triangle.
    pub triangles: Vec<u32>,
    /// The greatest difference in height across which triangles join.
    pub step: Option<f64>,
    /// The widest gap that is closed.
    pub weld: f64,
}

impl Mesh {
    /// Its vertices in the plane, once its lists are known to be sound.
    pub(super) fn places(&self, plane: Plane, limits: &Limits) -> Result<Vec<Place>> {
        let (triangles, spare) = self.triangles.as_chunks::<3>();
        let refuse = |detail: String| Err(Error::invalid("mesh.triangles", detail));
        if !spare.is_empty() {
            let (count, last) = (self.triangles.len(), triangles.len());
            return refuse(format!(
                "mesh.triangles has {count} indices, which is no multiple of 3: triangle {last} is cut short"
            ));
        }
        let count = self.vertices.len();
        if let Some(at) = self.triangles.iter().position(|&index| index as usize >= count) {
            let (triangle, index) = (at / 3, self.triangles[at]);
            let detail =
                format!("triangle {triangle} names vertex {index}, but mesh.vertices has {count}, counted from 0");
            return Err(Error::invalid(format!("mesh.triangles[{at}]"), detail));
        }
        // A surface has at most two triangles for each vertex.
        if triangles.len() / 2 > limits.vertices.max {
            return Err(limits.vertices.exceeded().at("mesh.triangles"));
        }
        let places = plane.resolve_all("mesh.vertices", &self.vertices)?;
        let has_height = |place: &Place| place.height.is_some();
        match places.iter().position(|place| !has_height(place)).filter(|_| places.iter().any(has_height)) {
            Some(index) => {
                let field = format!("mesh.vertices[{index}]");
                Err(Error::invalid(
                    &field,
                    format!("{field} has no height, and others have; give all of them three numbers"),
                ))
            }
            None => Ok(places),
        }
    }

    /// Its floors, given its vertices in the world. Calls `warn` for each kind of thing that it has to mend.
    pub(super) fn floors(
        &self,
        places: &[Place],
        plane: Plane,
        warn: &mut dyn FnMut(fmt::Arguments),
        budget: &mut Budget,
    ) -> Result<Floors> {
        let step = length("mesh.step", self.step.unwrap_or(DEFAULT_STEP))?;
        let spot = |index: u32| Spot {
            point: places[index as usize].point,
            height: places[index as usize].height.unwrap_or(0.0),
        };
        let faces = Vec::from_iter(self.triangles.as_chunks().0.iter().map(|triangle| Face(triangle.map(spot))));
        let tolerances = Tolerances::new(&faces, step, length("weld", self.weld)?);
        let (relief, mended) =
            Relief::new(faces, |_| 0, tolerances, budget).map_err(|cause| Error::from(cause).at("mesh"))?;
        if relief.face_count() == 0 {
            let detail = format!(
                "mesh has no area: from triangle 0 on, each is a line or stands upright in the {plane} plane; check `plane`"
            );
            return Err(Error::new(Code::InvalidGeometry, detail).at("mesh"));
        }
        let Mended { left_out, turned, overlapped, zipped, stepped } = mended;
        for (tally, what) in [
            (left_out, "triangles that stand upright or have no width were left out"),
            (turned, "triangles that wind against the rest were turned round"),
            (overlapped, "triangles that overlap others at the same height were trimmed"),
            (zipped, "edges were joined at a T-junction or across a gap"),
            (stepped, "edges were joined across a step in height"),
        ] {
            if tally.count > 0 {
                warn(format_args!("{what}: {}, starting at triangle {}", tally.count, tally.first));
            }
        }
        Ok(Floors::whole(relief))
    }
}

impl From<MeshError> for Error {
    fn from(cause: MeshError) -> Self {
        match cause {
            MeshError::Outline(OutlineError::Exhausted(cause)) => cause.into(),
            MeshError::Outline(cause) => Self::new(Code::TooLarge, format!("the floors are too intricate: {cause}")),
            MeshError::TooManyFloors(triangle) => {
                let detail =
                    format!("too many floors lie over or under triangle {triangle}; the limit is {MAX_FLOORS}");
                Self::new(Code::TooLarge, detail)
            }
        }
    }
}
