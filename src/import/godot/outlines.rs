//! The shape that one node has in the level, by its class.

use super::ancestry::Ancestry;
use super::classes::{self, Family};
use super::properties::BuiltIn;
use super::resource::Resource;
use super::scene::{Node, Scene};
use super::{placement, shapes};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::drawing::{Drawing, Role};
use crate::import::fence::{self, Segment};
use crate::import::figure::{Figure, corners};
use crate::import::refusal::{POINT_RADIUS, Reason};
use crate::import::space::{Affine3, on_ground};
use crate::import::volume::Volume;
use crate::import::{navigation_mesh, walkable};
use crate::input::quoted;
use crate::zone::Plane;

/// A drawing, or why the node gives none.
type Outcome = Result<Drawing, Reason>;

const BAKE: &str = "bake a navigation mesh, or add CollisionShape3D nodes";

pub struct Visit<'a> {
    pub scene: &'a Scene,
    pub ancestry: &'a Ancestry,
    pub index: usize,
    pub node: &'a Node,
    /// That of its area or body.
    pub role: Option<Role>,
}

impl Visit<'_> {
    /// `None` for a node that is nothing like a zone.
    pub fn drawing(&self, out: &mut Collector) -> Result<Option<Outcome>> {
        let class = match &self.node.class {
            Ok(class) => &**class,
            Err(reason) => return Ok(self.of_unread(reason, out)),
        };
        let properties = self.properties();
        let outcome = match class {
            _ if classes::is_collision_shape(class) && properties.is_true("disabled") => {
                Err("it is disabled; clear its Disabled box to import it".into())
            }
            "CollisionPolygon2D" => match properties.points("polygon").map(Figure::ring) {
                // An area in that mode is still meant as all that it encloses.
                Ok(ring) if properties.get("build_mode") == Some("1") && self.role == Some(Role::Solid) => {
                    self.of_segments(&fence::around(ring), out)?
                }
                figure => self.in_2d(figure),
            },
            "Polygon2D" => self.in_2d(shapes::of_polygon(properties, out)?),
            "CollisionShape2D" => self.of_resource(out)?,
            "CollisionShape3D" | "CollisionShape" => {
                let outcome = self.of_resource(out)?;
                if let (Err(reason), Some(Role::Solid), Some(_)) = (&outcome, self.role, &self.node.content.resource) {
                    let body = self.node.parent.map_or(self.node, |parent| &self.scene.nodes[parent]);
                    out.note_unread_ground(&body.name, reason, true);
                }
                outcome
            }
            "CollisionPolygon3D" | "CollisionPolygon" => self.in_3d(shapes::of_extruded_polygon(properties), out)?,
            "NavigationRegion2D" | "NavigationPolygonInstance" | "NavigationRegion3D" | "NavigationMeshInstance" => {
                self.of_navigation_region(out)?
            }
            "NavigationObstacle2D" | "NavigationObstacle3D" | "NavigationObstacle" => self.of_obstacle(class, out)?,
            "Marker2D" | "Position2D" | "Marker3D" | "Position3D" => self.of_marker(class, out)?,
            "Path2D" => Err("a Path2D has no area; draw a Polygon2D along it".into()),
            "GridMap" => self.unread_ground(format!("the collision of a GridMap is not imported; {BAKE}"), out),
            _ if classes::is_csg(class) => return self.of_csg(class, out),
            _ => return Ok(None),
        };
        Ok(Some(outcome.map(|drawing| Drawing { role: drawing.role.or(self.role), ..drawing })))
    }

    fn properties(&self) -> &BuiltIn {
        &self.node.content.built_in
    }

    fn place(&self) -> Result<Affine, Reason> {
        self.ancestry.nodes[self.index].place.clone()
    }

    /// What lies inside an unread scene is reported once, with the scene.
    fn of_unread(&self, reason: &str, out: &mut Collector) -> Option<Outcome> {
        let parent = self.node.parent.map(|parent| &self.scene.nodes[parent]);
        if parent.is_some_and(|parent| parent.class.as_ref().is_err_and(|its| **its == *reason)) {
            return None;
        }
        if !self.ancestry.nodes[self.index].is_carried {
            out.note_unread_ground(&self.node.name, reason, false);
        }
        Some(Err(reason.into()))
    }

    fn unread_ground(&self, reason: Reason, out: &mut Collector) -> Outcome {
        out.note_unread_ground(&self.node.name, &reason, true);
        Err(reason)
    }

    fn of_resource(&self, out: &mut Collector) -> Result<Outcome> {
        let resource = match self.node.content.resource.as_deref() {
            Some(Ok(resource)) => resource,
            Some(Err(reason)) => return Ok(Err(reason.clone())),
            None => return Ok(Err("it has no shape".into())),
        };
        Ok(match resource {
            Resource::Flat(figure) => self.in_2d(Ok(figure.clone())),
            Resource::FlatGivingWay(figure) => giving_way(self.in_2d(Ok(figure.clone()))),
            Resource::Segments(ends) => giving_way(self.of_segments(ends.as_chunks().0, out)?),
            Resource::HalfPlane { normal, distance } => {
                out.spend(out.drawn.len())?;
                giving_way(self.of_half_plane(*normal, *distance, out))
            }
            Resource::Volume(volume @ Volume::Concave(_)) => giving_way(self.in_3d(Ok(volume.clone()), out)?),
            Resource::Volume(volume) => self.in_3d(Ok(volume.clone()), out)?,
            Resource::Mesh(faces) => match placement::place_in_3d(self.scene, self.index, out)? {
                Ok(map) => {
                    out.hold(faces.iter().map(|face| 128 + face.len() * 40).sum())?;
                    let placed = faces.iter().map(|face| face.iter().map(|&corner| map.apply(corner)).collect());
                    navigation_mesh::drawing(&Vec::from_iter(placed), Plane::Xz, out)?
                }
                Err(reason) => Err(reason),
            },
            _ => Err("its resource is not a shape".into()),
        })
    }

    fn of_segments(&self, segments: &[Segment], out: &mut Collector) -> Result<Outcome> {
        let placed = self.place().map(|map| Vec::from_iter(segments.iter().map(|ends| ends.map(|end| map.apply(end)))));
        Ok(match placed {
            Ok(placed) => Ok(Drawing::new(fence::figure(&placed, fence::IN_PIXELS, out)?)),
            Err(reason) => Err(reason),
        })
    }

    fn of_navigation_region(&self, out: &mut Collector) -> Result<Outcome> {
        if self.properties().get("enabled") == Some("false") {
            return Ok(Err("it is disabled; tick its Enabled box to import it".into()));
        }
        let outcome = self.of_resource(out)?.map(|drawing| Drawing { role: Some(Role::Navigation), ..drawing });
        let name = quoted(&self.node.name);
        match (&outcome, self.node.content.resource.as_deref()) {
            _ if !out.options.walkable => {}
            (Err(reason), Some(Err(_))) => {
                return Err(walkable::no_ground(format!("the navigation region {name} could not be read: {reason}")));
            }
            // Many games bake it as they start.
            (Err(reason), _) => out.warn(format!("walkable is made without the navigation region {name}: {reason}")),
            (Ok(_), _) => {}
        }
        Ok(outcome)
    }

    fn of_obstacle(&self, class: &str, out: &mut Collector) -> Result<Outcome> {
        let properties = self.properties();
        if !properties.is_true("affect_navigation_mesh") {
            return Ok(Err("agents only steer around it, since its Affect Navigation Mesh is off".into()));
        }
        let outcome = if classes::family(class) == Family::Node2D {
            self.in_2d(shapes::of_obstacle(properties, properties.points("vertices")))
        } else {
            let ring = properties.vectors("vertices").map(|corners| corners.into_iter().map(on_ground).collect());
            let height = properties.number("height").ok().flatten().unwrap_or(1.0);
            let prism = |figure: Figure| Volume::Prism { ring: figure.into_rings().concat(), depth: height };
            let upright =
                Affine3 { axes: [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]], origin: [0.0, height / 2.0, 0.0] };
            self.in_3d_at(shapes::of_obstacle(properties, ring).map(prism), upright, out)?
        };
        Ok(giving_way(outcome).map(|drawing| Drawing { role: Some(Role::Solid), ..drawing }))
    }

    /// Shapes that are only united are each solid. Any other tree is reported once, with its root.
    fn of_csg(&self, class: &str, out: &mut Collector) -> Result<Option<Outcome>> {
        let root = self.ancestry.nodes[self.index].csg_root.unwrap_or(self.index);
        let is_hidden = self.properties().get("visible") == Some("false");
        if !self.scene.nodes[root].content.built_in.is_true("use_collision") || (is_hidden && root != self.index) {
            return Ok(None);
        }
        if self.ancestry.carved_roots.contains(&root) {
            let reason = || format!("CSG shapes that subtract or intersect are not imported; {BAKE}");
            return Ok((root == self.index).then(|| self.unread_ground(reason(), out)));
        }
        Ok(match shapes::of_csg(class, self.properties()) {
            Ok(None) => None,
            Ok(Some((volume, local))) => {
                let outcome = giving_way(self.in_3d_at(Ok(volume), local, out)?);
                Some(outcome.map(|drawing| Drawing { role: Some(Role::Solid), ..drawing }))
            }
            Err(reason) => Some(self.unread_ground(format!("{reason}; {BAKE}"), out)),
        })
    }

    fn of_marker(&self, class: &str, out: &mut Collector) -> Result<Outcome> {
        let place = if classes::family(class) == Family::Node2D {
            self.place().map(|map| (map.origin, None))
        } else {
            placement::place_in_3d(self.scene, self.index, out)?.map(|it| (on_ground(it.origin), Some(it.origin[1])))
        };
        out.markers.extend(place.clone().ok().filter(|_| !self.ancestry.nodes[self.index].is_carried));
        Ok(giving_way(match (place, out.options.point_radius) {
            (_, None) => Err(format!("a {class} has no area; {POINT_RADIUS}")),
            (Ok((point, None)), Some(radius)) => Ok(Drawing::new(Figure::circle(point, radius))),
            (Ok((point, Some(y))), Some(radius)) => Volume::around_point([point.x, y, point.y], radius, out)?,
            (Err(reason), _) => Err(reason),
        }))
    }

    /// The part of the level's extent that is behind the line: one step of Sutherland-Hodgman clipping.
    fn of_half_plane(&self, normal: Point, distance: f64, out: &Collector) -> Outcome {
        let (map, bounds) = (self.place()?, out.bounds_in_2d(&out.drawn));
        let on_line = map.apply(normal * distance);
        let along = map.apply_to_vector(Point::new(-normal.y, normal.x));
        let behind = |point: Point| along.cross(point - on_line) * if map.mirrors() { -1.0 } else { 1.0 };
        let (extent, mut ring) = (corners(bounds.min, bounds.max), Vec::new());
        for (index, &from) in extent.iter().enumerate() {
            let to = extent[(index + 1) % 4];
            if behind(from) > 0.0 {
                ring.push(from);
            }
            if (behind(from) > 0.0) != (behind(to) > 0.0) {
                ring.push(from + (to - from) * (behind(from) / (behind(from) - behind(to))));
            }
        }
        if ring.len() < 3 {
            return Err("it is a boundary with no end, and all of the level is on its open side".into());
        }
        Ok(Drawing::new(Figure::ring(ring)))
    }

    fn in_2d(&self, figure: Result<Figure, Reason>) -> Outcome {
        Ok(Drawing::new(figure?.placed(&self.place()?)))
    }

    fn in_3d(&self, volume: Result<Volume, Reason>, out: &mut Collector) -> Result<Outcome> {
        self.in_3d_at(volume, Affine3::IDENTITY, out)
    }

    /// `local` is the volume's place in the node.
    fn in_3d_at(&self, volume: Result<Volume, Reason>, local: Affine3, out: &mut Collector) -> Result<Outcome> {
        Ok(match (volume, placement::place_in_3d(self.scene, self.index, out)?) {
            (Ok(volume), Ok(map)) => volume.shadow(&(map * local), out)?,
            (Err(reason), _) | (_, Err(reason)) => Err(reason),
        })
    }
}

fn giving_way(outcome: Outcome) -> Outcome {
    outcome.map(|drawing| Drawing { gives_way: true, ..drawing })
}
