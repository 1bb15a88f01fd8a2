//! The shape of each class of collider, in the world.

use super::collider::{Collider, Tiling};
use super::placement::Pose;
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::drawing::Drawing;
use crate::import::fence;
use crate::import::figure::{Figure, corners};
use crate::import::refusal::Reason;
use crate::import::space::Affine3;
use crate::import::volume::Volume;
use crate::zone::FillRule;

/// A composite ignores the edge radius of its members, so that is given apart.
pub fn in_2d(collider: &Collider, edge_radius: f64, pose: &Pose) -> Result<Figure, Reason> {
    let map = pose.flat() * Affine::shift(collider.offset_2d());
    let size = Point::new(collider.size[0], collider.size[1]);
    let [scale_x, scale_y, _] = pose.lossy_scale();
    let is_tiled = collider.tiling.is_automatic && collider.tiling.is_sprite_resized;
    match collider.class.as_str() {
        "PolygonCollider2D" if is_tiled => {
            Err("Auto Tiling makes its outline from the sprite at run time; turn that off, or use a box".into())
        }
        "PolygonCollider2D" => Ok(paths(collider).placed(&map)),
        "BoxCollider2D" => {
            let (map, size) = if is_tiled { tiled_box(collider, pose) } else { (map, size) };
            Ok(if edge_radius > 0.0 {
                rounded_box(size, edge_radius, &map)
            } else {
                Figure::rectangle(size * -0.5, size * 0.5).placed(&map)
            })
        }
        "CircleCollider2D" => Ok(Figure::circle(map.origin, collider.radius * scale_x.max(scale_y))),
        "CapsuleCollider2D" => {
            // Its ends stay round under any scale, and it is never shorter than it is wide.
            let mut half = Point::new(size.x.abs() * scale_x, size.y.abs() * scale_y) * 0.5;
            match collider.direction {
                Some(1) => half.x = half.x.max(half.y),
                _ => half.y = half.y.max(half.x),
            }
            Ok(Figure::capsule(half * -1.0, half).placed(&Affine { origin: map.origin, ..pose.flat_without_scale() }))
        }
        class => Err(format!("its {class} is not imported; use a polygon, box, circle or capsule collider")),
    }
}

/// An `EdgeCollider2D`. Its edge radius is in world units.
pub fn edge(collider: &Collider, pose: &Pose, out: &mut Collector) -> Result<Figure> {
    let map = pose.flat() * Affine::shift(collider.offset_2d());
    let points = Vec::from_iter(collider.paths.iter().flatten().map(|&point| map.apply(point)));
    let segments = Vec::from_iter(fence::along(&points));
    if collider.edge_radius > fence::IN_METRES {
        fence::rounded(&segments, collider.edge_radius, out)
    } else {
        fence::figure(&segments, fence::IN_METRES, out)
    }
}

/// The rings of a polygon or a composite, in its own coordinates.
pub fn paths(collider: &Collider) -> Figure {
    Figure::Paths(collider.paths.iter().filter(|path| path.len() >= 3).cloned().collect(), FillRule::EvenOdd)
}

/// The map to a box's centre, and its size, once Auto Tiling has resized it with its sprite.
fn tiled_box(collider: &Collider, pose: &Pose) -> (Affine, Point) {
    let [min, max] = [-0.5, 0.5].map(|side| {
        let [x, y] =
            [0, 1].map(|axis| resized(collider.offset[axis] + collider.size[axis] * side, axis, &collider.tiling));
        Point::new(x, y)
    });
    (pose.flat() * Affine::shift((min + max) * 0.5), max - min)
}

/// Nine-slice scaling along one axis: the borders keep their size, and what is between them stretches.
fn resized(coordinate: f64, axis: usize, tiling: &Tiling) -> f64 {
    let inner_edges = |size: f64| {
        let start = -tiling.pivot[axis] * size;
        (start + tiling.border[axis], start + size - tiling.border[axis + 2])
    };
    let ((old_low, old_high), (low, high)) = (inner_edges(tiling.old_size[axis]), inner_edges(tiling.new_size[axis]));
    if coordinate <= old_low {
        coordinate - old_low + low
    } else if coordinate >= old_high {
        coordinate - old_high + high
    } else {
        low + (coordinate - old_low) / (old_high - old_low) * (high - low)
    }
}

/// The edge radius is added around the box, in world units.
fn rounded_box(size: Point, radius: f64, map: &Affine) -> Figure {
    let half = Point::new(size.x.abs(), size.y.abs()) * 0.5;
    let mut corners = corners(half * -1.0, half).map(|corner| map.apply(corner));
    if map.mirrors() {
        corners.reverse();
    }
    let outward = [0, 1, 2, 3].map(|index| {
        let side = corners[index] - corners[(index + 3) % 4];
        libm::atan2(-side.x, side.y).to_degrees()
    });
    Figure::rounded(corners, outward, radius)
}

/// A 3D collider is never sheared: it takes its object's rotation, and its `lossyScale` along each axis.
pub fn in_3d(collider: &Collider, pose: &Pose, out: &mut Collector) -> Result<Result<Drawing, Reason>> {
    let scale = pose.lossy_scale();
    let rigid = Affine3 { origin: pose.map.apply(collider.offset), ..pose.turn };
    let scaled = rigid * Affine3::scale(scale);
    let (volume, map) = match (collider.class.as_str(), &collider.mesh) {
        ("BoxCollider", _) => (Volume::cuboid(collider.size), scaled),
        ("SphereCollider", _) => (Volume::sphere(collider.radius * scale[0].max(scale[1]).max(scale[2])), rigid),
        ("CapsuleCollider" | "CharacterController", _) => {
            let axis = collider.direction.unwrap_or(1);
            let radius = collider.radius * scale[(axis + 1) % 3].max(scale[(axis + 2) % 3]);
            (Volume::capsule(axis, collider.height * scale[axis] - 2.0 * radius, radius), rigid)
        }
        // Its size is half of that of the box around it.
        ("NavMeshObstacle", _) if collider.is_box => (Volume::cuboid(collider.size.map(|half| half * 2.0)), scaled),
        ("NavMeshObstacle", _) => {
            let radius = collider.size[0] * scale[0].max(scale[2]);
            (Volume::capsule(1, 2.0 * (collider.size[1] * scale[1] - radius), radius), rigid)
        }
        ("MeshCollider", (id, true)) if let Some(volume) = built_in_mesh(id) => (volume, scaled),
        (class, _) => return Ok(Err(format!("its {class} is not imported; use box, sphere or capsule colliders"))),
    };
    volume.shadow(&map, out)
}

/// The meshes of GameObject > 3D Object, by `fileID`.
fn built_in_mesh(id: &str) -> Option<Volume> {
    Some(match id {
        "10202" => Volume::cuboid([1.0; 3]),
        "10206" => Volume::Cylinder { radius: 0.5, height: 2.0 },
        "10207" => Volume::sphere(0.5),
        "10208" => Volume::capsule(1, 1.0, 0.5),
        "10209" => Volume::cuboid([10.0, 0.0, 10.0]),
        "10210" => Volume::cuboid([1.0, 1.0, 0.0]),
        _ => return None,
    })
}
