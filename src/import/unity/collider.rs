//! The fields of a collider of any class, 2D or 3D.

use super::fields::Assignment;
use crate::geometry::Point;
use crate::import::refusal::Reason;
use crate::import::space::Vector;

#[derive(Clone, Default)]
pub struct Collider {
    pub class: String,
    pub disabled: bool,
    pub is_trigger: bool,
    /// In 3D, its centre.
    pub offset: Vector,
    pub size: Vector,
    pub radius: f64,
    pub height: f64,
    /// Of a capsule: in 2D, 0 is upright; in 3D, it is the axis.
    pub direction: Option<usize>,
    pub edge_radius: f64,
    /// A polygon's rings, an edge's line, or the outline that a composite saved.
    pub paths: Vec<Vec<Point>>,
    pub tiling: Tiling,
    /// What it does in a composite, if there is one.
    pub operation: Option<Operation>,
    pub order: i64,
    /// Whether a composite is only its outlines.
    pub is_hollow: bool,
    pub is_used_by_effector: bool,
    /// A bit for each layer, over the project's matrix.
    pub included_layers: u32,
    pub excluded_layers: u32,
    /// Of a `NavMeshObstacle`, which is read as a collider: whether it is a box, and whether it cuts the mesh.
    pub is_box: bool,
    pub carves: bool,
    /// The `fileID` of its mesh, and whether that is one of Unity's own.
    pub mesh: (String, bool),
}

/// Members of the same order act in the order of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Merge,
    Intersect,
    Difference,
    /// Exclusive or.
    Flip,
}

/// How a collider follows a sprite that is drawn sliced or tiled.
#[derive(Clone, Default)]
pub struct Tiling {
    pub is_automatic: bool,
    pub is_sprite_resized: bool,
    /// The parts that keep their size: left, bottom, right and top.
    pub border: [f64; 4],
    pub pivot: [f64; 2],
    pub old_size: [f64; 2],
    pub new_size: [f64; 2],
}

const BUILT_IN_GUID: &str = "0000000000000000e000000000000000";

impl Collider {
    pub fn is_2d(&self) -> bool {
        self.class.ends_with("2D")
    }

    pub fn is_obstacle(&self) -> bool {
        self.class == "NavMeshObstacle"
    }

    pub fn offset_2d(&self) -> Point {
        Point::new(self.offset[0], self.offset[1])
    }

    pub fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        let Assignment { path, value, .. } = assignment;
        match path {
            "m_Enabled" => self.disabled = value == "0",
            "m_IsTrigger" => self.is_trigger = value == "1",
            "m_Radius" => self.radius = assignment.number()?,
            "m_Height" => self.height = assignment.number()?,
            "m_Direction" => self.direction = value.parse().ok().filter(|&axis| axis < 3),
            "m_EdgeRadius" => self.edge_radius = assignment.number()?,
            "m_AutoTiling" => self.tiling.is_automatic = value == "1",
            "m_SpriteTilingProperty.drawMode" => self.tiling.is_sprite_resized = value != "0",
            // Before Unity 2023, a member could only be merged.
            "m_CompositeOperation" | "m_UsedByComposite" => {
                self.operation = match value {
                    "1" => Some(Operation::Merge),
                    "2" => Some(Operation::Intersect),
                    "3" => Some(Operation::Difference),
                    "4" => Some(Operation::Flip),
                    _ => None,
                };
            }
            "m_CompositeOrder" => self.order = assignment.number()? as i64,
            "m_GeometryType" => self.is_hollow = value == "0",
            "m_UsedByEffector" => self.is_used_by_effector = value == "1",
            "m_IncludeLayers.m_Bits" => self.included_layers = assignment.number()? as u32,
            "m_ExcludeLayers.m_Bits" => self.excluded_layers = assignment.number()? as u32,
            "m_Shape" => self.is_box = value == "1",
            "m_Carve" => self.carves = value == "1",
            _ if self.class == "EdgeCollider2D" && assignment.within("m_Points").is_some() => {
                self.paths.resize_with(1, Vec::new);
                assignment.set_points("m_Points", &mut self.paths[0])?;
            }
            "m_Mesh.fileID" => self.mesh.0 = value.into(),
            "m_Mesh.guid" => self.mesh.1 = value == BUILT_IN_GUID,
            // An override, which puts another mesh in its place.
            "m_Mesh" => self.mesh = Default::default(),
            _ => {
                assignment.set_vector("m_Offset", &mut self.offset)?;
                assignment.set_vector("m_Center", &mut self.offset)?;
                assignment.set_vector("m_Size", &mut self.size)?;
                assignment.set_vector("m_Extents", &mut self.size)?;
                assignment.set_vector("m_SpriteTilingProperty.border", &mut self.tiling.border)?;
                assignment.set_vector("m_SpriteTilingProperty.pivot", &mut self.tiling.pivot)?;
                assignment.set_vector("m_SpriteTilingProperty.oldSize", &mut self.tiling.old_size)?;
                assignment.set_vector("m_SpriteTilingProperty.newSize", &mut self.tiling.new_size)?;
                for field in ["m_Points.m_Paths", "m_Poly.m_Paths", "m_CompositePaths.m_Paths"] {
                    assignment.set_paths(field, &mut self.paths)?;
                }
            }
        }
        Ok(())
    }
}
