//! Goes through a scene's nodes, and hands over the shape of each that has one.

use super::classes::{self, Family};
use super::resource::Resource;
use super::scene::{Node, Scene};
use super::{placement, shapes, syntax, tile_map};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::drawing::{Drawing, Properties, Role};
use crate::import::figure::{Figure, corners};
use crate::import::navigation_mesh;
use crate::import::refusal::{POINT_RADIUS, Reason};
use crate::import::tiles::LayerDetails;
use crate::import::volume::Volume;
use crate::zone::Plane;

/// A drawing, or why the node gives none.
type Outcome = Result<Drawing, Reason>;

/// A node, with what is known of its place.
struct Visit<'a> {
    scene: &'a Scene,
    index: usize,
    node: &'a Node,
    parent: Option<&'a Node>,
    place: &'a Result<Affine, Reason>,
}

pub fn draw_all(scene: &Scene, out: &mut Collector) -> Result<()> {
    let mut placed: Vec<Result<Affine, Reason>> = Vec::with_capacity(scene.nodes.len());
    for node in &scene.nodes {
        let place =
            placement::place(node, node.parent.and_then(|parent| scene.nodes.get(parent).zip(placed.get(parent))));
        out.hold(place.as_ref().err().map_or(0, String::len))?;
        placed.push(place);
    }
    // A half plane is cut to the extent of the rest of the level, so it comes last.
    for half_planes in [false, true] {
        for ((index, node), place) in scene.nodes.iter().enumerate().zip(&placed) {
            if matches!(node.content.resource.as_deref(), Some(Ok(Resource::HalfPlane { .. }))) == half_planes {
                let parent = node.parent.and_then(|parent| scene.nodes.get(parent));
                Visit { scene, index, node, parent, place }.draw(out)?;
            }
        }
    }
    Ok(())
}

impl Visit<'_> {
    fn draw(&self, out: &mut Collector) -> Result<()> {
        let Self { node, parent, .. } = *self;
        if node.is(|class| matches!(class, "TileMap" | "TileMapLayer")) {
            return self.draw_tiles(out);
        }
        let Some(outcome) = self.drawing(out)? else { return Ok(()) };
        // A shape is part of its area or body, which is what designers name, group and script.
        let role = parent.filter(|_| node.is(classes::is_collision_shape)).and_then(role_of_shapes);
        let name = &parent.filter(|_| role.is_some() && has_default_name(node)).unwrap_or(node).name;
        let is_outline_of_parent = node.is(|class| class == "Polygon2D") && has_default_name(node);
        let owner = parent.filter(|parent| role.is_some() || (is_outline_of_parent && !has_default_name(parent)));

        let key = self.scene.path(self.index);
        let drawing = match outcome {
            Ok(drawing) => drawing,
            Err(reason) => return out.skip(name, Some(key), reason),
        };
        let (tags, properties) = describe([owner, Some(node)].into_iter().flatten(), out)?;
        out.draw(name, Some(key), Ok(Drawing { role: drawing.role.or(role), tags, properties, ..drawing }))
    }

    fn draw_tiles(&self, out: &mut Collector) -> Result<()> {
        let key = self.scene.path(self.index);
        let placement = match self.place {
            Ok(placement) => *placement,
            Err(reason) => return out.skip(&self.node.name, Some(key), reason.clone()),
        };
        let body = self.parent.filter(|_| self.node.content.built_in.is_true("collision_use_parent"));
        let role = body.and_then(role_of_shapes).unwrap_or(Role::Solid);
        let (tags, properties) = describe([self.node].into_iter(), out)?;
        let details = || {
            let (tags, properties) = (tags.clone(), properties.clone());
            LayerDetails { placement, role, tags, properties, unread: None, without_walls: "" }
        };
        tile_map::draw(self.node, &key, &details, out)
    }

    /// `None` for a node that is nothing like a zone.
    fn drawing(&self, out: &mut Collector) -> Result<Option<Outcome>> {
        let class = match &self.node.class {
            Ok(class) => &**class,
            // What lies inside an unread scene is reported once, with the scene.
            Err(reason) if self.parent.is_some_and(|parent| parent.class.as_ref().err() == Some(reason)) => {
                return Ok(None);
            }
            Err(reason) => return Ok(Some(Err(reason.to_string()))),
        };
        let properties = &self.node.content.built_in;
        Ok(Some(match class {
            _ if classes::is_collision_shape(class) && properties.is_true("disabled") => {
                Err("it is disabled; clear its Disabled box to import it".into())
            }
            "CollisionPolygon2D" => self.in_2d(properties.points("polygon").map(Figure::ring)),
            "Polygon2D" => self.in_2d(shapes::of_polygon(properties, out)?),
            "CollisionShape2D" | "CollisionShape3D" | "CollisionShape" => self.of_resource(out)?,
            "CollisionPolygon3D" | "CollisionPolygon" => match shapes::of_extruded_polygon(properties) {
                Ok(volume) => self.in_3d(&volume, out)?,
                Err(reason) => Err(reason),
            },
            "NavigationRegion2D" | "NavigationPolygonInstance" | "NavigationRegion3D" | "NavigationMeshInstance" => {
                self.of_navigation_region(out)?
            }
            "Marker2D" | "Position2D" | "Marker3D" | "Position3D" => self.of_marker(class, out)?,
            "Line2D" | "Path2D" => Err(format!("a {class} has no area; draw a Polygon2D along it")),
            "LightOccluder2D" | "NavigationObstacle2D" | "NavigationObstacle3D" => {
                Err(format!("a {class} is not imported; draw a collision polygon over it"))
            }
            _ if class == "GridMap" || (class.starts_with("CSG") && properties.is_true("use_collision")) => {
                Err(format!(
                    "the collision of a {class} is not imported; bake a navigation mesh, or add CollisionShape3D nodes"
                ))
            }
            _ => return Ok(None),
        }))
    }

    fn of_resource(&self, out: &mut Collector) -> Result<Outcome> {
        let resource = match self.node.content.resource.as_deref() {
            Some(Ok(resource)) => resource,
            Some(Err(reason)) => return Ok(Err(reason.clone())),
            None => return Ok(Err("it has no shape".into())),
        };
        Ok(match resource {
            Resource::Flat(figure) => self.in_2d(Ok(figure.clone())),
            Resource::RareFlat(figure) => giving_way(self.in_2d(Ok(figure.clone()))),
            Resource::HalfPlane { normal, distance } => {
                out.spend(out.drawn.len())?;
                giving_way(self.of_half_plane(*normal, *distance, out))
            }
            Resource::Volume(volume) => self.in_3d(volume, out)?,
            Resource::Mesh(faces) => match placement::place_in_3d(self.scene, self.index, out)? {
                Ok(map) => {
                    out.hold(faces.iter().map(|face| 128 + face.len() * 40).sum())?;
                    let placed = faces.iter().map(|face| face.iter().map(|&corner| map.apply(corner)).collect());
                    navigation_mesh::drawing(&Vec::from_iter(placed), Plane::Xz, out)?
                }
                Err(reason) => Err(reason),
            },
            Resource::Segments(_) => Err("a ConcavePolygonShape2D is only lines; use a CollisionPolygon2D".into()),
            _ => Err("its resource is not a shape".into()),
        })
    }

    fn of_navigation_region(&self, out: &mut Collector) -> Result<Outcome> {
        if self.node.content.built_in.get("enabled") == Some("false") {
            return Ok(Err("it is disabled; tick its Enabled box to import it".into()));
        }
        let mut outcome = self.of_resource(out)?;
        match &mut outcome {
            Ok(drawing) => drawing.role = Some(Role::Navigation),
            Err(reason) if out.options.walkable => {
                let name = crate::input::quoted(&self.node.name);
                out.warn(format!("walkable is made without the navigation region {name}: {reason}"));
            }
            Err(_) => {}
        }
        Ok(outcome)
    }

    fn of_marker(&self, class: &str, out: &mut Collector) -> Result<Outcome> {
        let Some(radius) = out.options.point_radius else {
            return Ok(Err(format!("a {class} has no area; {POINT_RADIUS}")));
        };
        Ok(giving_way(if classes::family(class) == Family::Node2D {
            self.place.clone().map(|place| Drawing::new(Figure::circle(place.origin, radius)))
        } else {
            match placement::place_in_3d(self.scene, self.index, out)? {
                Ok(map) => Volume::around_point(map.origin, radius, out)?,
                Err(reason) => Err(reason),
            }
        }))
    }

    /// The part of the level's extent that is behind the line: one step of Sutherland-Hodgman clipping.
    fn of_half_plane(&self, normal: Point, distance: f64, out: &Collector) -> Outcome {
        let (map, bounds) = (self.place.clone()?, out.bounds_in_2d());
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
        Ok(Drawing::new(figure?.placed(&self.place.clone()?)))
    }

    fn in_3d(&self, volume: &Volume, out: &mut Collector) -> Result<Outcome> {
        Ok(match placement::place_in_3d(self.scene, self.index, out)? {
            Ok(map) => volume.shadow(&map, out)?,
            Err(reason) => Err(reason),
        })
    }
}

fn giving_way(outcome: Outcome) -> Outcome {
    outcome.map(|drawing| Drawing { gives_way: true, ..drawing })
}

fn role_of_shapes(node: &Node) -> Option<Role> {
    classes::role_of_shapes(node.class.as_deref().ok()?)
}

/// The groups and custom fields of `nodes`, of which the last wins.
fn describe<'a>(nodes: impl Iterator<Item = &'a Node>, out: &mut Collector) -> Result<(Vec<String>, Properties)> {
    let (mut tags, mut properties) = (Vec::new(), Properties::new());
    for node in nodes {
        let content = &node.content;
        out.spend(content.groups.len() * 16)?;
        tags.extend(content.groups.iter().map(|group| group.to_string()));
        for (name, value) in &content.custom {
            out.spend_on_text(value.len() * 32)?;
            properties.insert(name.to_string(), syntax::json(value));
        }
    }
    Ok((tags, properties))
}

/// The editor calls a new node after its class, and numbers the next ones.
fn has_default_name(node: &Node) -> bool {
    node.is(|class| node.name.trim_end_matches(|c: char| c.is_ascii_digit()).eq_ignore_ascii_case(class))
}
