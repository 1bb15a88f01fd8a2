//! The tile collision and static bodies of a Godot 4 scene. It reads line by line, and panics on what it does not know.

use std::collections::{BTreeMap, HashMap};

use base64::Engine;

use super::*;

/// A section's header, and its properties that fit on a line.
struct Section {
    header: String,
    properties: HashMap<String, String>,
}

#[derive(Clone, Default)]
struct Node {
    class: String,
    /// A `shape` gives its class and its own properties, and a `tile_set` its path.
    properties: HashMap<String, String>,
}

impl Section {
    fn attribute(&self, name: &str) -> Option<&str> {
        let (_, rest) = self.header.split_once(&format!(" {name}="))?;
        rest.split('"').nth(1)
    }
}

fn sections(path: &Path) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for line in text(path).lines() {
        if line.starts_with('[') && line.ends_with(']') {
            sections.push(Section { header: line.into(), properties: HashMap::new() });
        } else if let Some((key, value)) = line.split_once(" = ") {
            sections.last_mut().unwrap().properties.insert(key.into(), value.into());
        }
    }
    sections
}

/// The section that `SubResource("id")` or `ExtResource("id")` names.
fn resolve<'a>(sections: &'a [Section], reference: &str) -> &'a Section {
    let id = reference.split('"').nth(1).unwrap_or(reference);
    sections.iter().find(|section| section.attribute("id") == Some(id)).unwrap()
}

fn numbers(value: &str) -> Vec<f64> {
    let inside = value.rsplit('(').next().unwrap().trim_end_matches(')');
    inside.split(',').filter(|number| !number.is_empty()).map(|number| number.trim().parse().unwrap()).collect()
}

fn ring(value: &str) -> Vec<[f64; 2]> {
    numbers(value).as_chunks().0.to_vec()
}

/// Every node by its path, which starts with `.`, with instances copied in.
fn nodes(root: &Path, path: &Path) -> BTreeMap<String, Node> {
    let (sections, mut nodes) = (sections(path), BTreeMap::<String, Node>::new());
    let file =
        |reference: &str| root.join(resolve(&sections, reference).attribute("path").unwrap().replace("res://", ""));
    for section in sections.iter().filter(|section| section.header.starts_with("[node ")) {
        let name = section.attribute("name").unwrap();
        let own = match section.attribute("parent") {
            None => ".".to_owned(),
            Some(".") => format!("./{name}"),
            Some(parent) => format!("./{parent}/{name}"),
        };
        if let Some(scene) = section.attribute("instance").map(file).filter(|scene| scene.exists()) {
            nodes.extend(
                self::nodes(root, &scene).into_iter().map(|(inner, node)| (format!("{own}{}", &inner[1..]), node)),
            );
        }
        let node = nodes.entry(own).or_default();
        node.class = section.attribute("type").map_or(node.class.clone(), Into::into);
        node.properties.extend(section.properties.clone());
        if let Some(reference) = section.properties.get("tile_set") {
            node.properties.insert("tile_set".into(), file(reference).display().to_string());
        }
        if let Some(shape) = section.properties.get("shape").map(|reference| resolve(&sections, reference)) {
            node.properties.insert("shape".into(), shape.attribute("type").unwrap().into());
            node.properties.extend(shape.properties.clone());
        }
    }
    nodes
}

impl Node {
    fn numbers(&self, key: &str, default: &[f64]) -> Vec<f64> {
        self.properties.get(key).map_or(default.to_vec(), |value| numbers(value))
    }

    /// From its own coordinates to its parent's. A point is in the level's plane, and then its height.
    fn place(&self, [x, y, height]: [f64; 3]) -> [f64; 3] {
        if let Some(m) = self.properties.get("transform").map(|value| numbers(value)) {
            return [0, 2, 1].map(|row| m[row * 3] * x + m[row * 3 + 1] * height + m[row * 3 + 2] * y + m[9 + row]);
        }
        let (position, scale) = (self.numbers("position", &[0.0; 2]), self.numbers("scale", &[1.0; 2]));
        let ((sin, cos), x, y) = (self.numbers("rotation", &[0.0])[0].sin_cos(), x * scale[0], y * scale[1]);
        [position[0] + x * cos - y * sin, position[1] + x * sin + y * cos, height]
    }

    fn shape(&self) -> Vec<[f64; 2]> {
        match self.properties.get("shape").map(String::as_str) {
            None => ring(&self.properties["polygon"]),
            Some("RectangleShape2D") => {
                let size = self.numbers("size", &[20.0; 2]);
                rectangle([-size[0] / 2.0, -size[1] / 2.0], [size[0], size[1]])
            }
            Some("CircleShape2D") => circle(self.numbers("radius", &[10.0])[0]),
            Some("CylinderShape3D") => circle(self.numbers("radius", &[0.5])[0]),
            Some("WorldBoundaryShape2D") if self.properties["normal"] == "Vector2(1, 0)" => {
                rectangle([-1e6; 2], [1e6, 2e6])
            }
            Some(other) => panic!("{other} is not known"),
        }
    }

    /// Every collision polygon of every cell. The tile sets have the default size, 16.
    fn tile_shapes(&self) -> Vec<Vec<[f64; 2]>> {
        let Some(data) = self.properties.get("tile_map_data") else { return Vec::new() };
        let bytes = match data.split('"').nth(1) {
            Some(text) => base64::engine::general_purpose::STANDARD.decode(text).unwrap(),
            None => numbers(data).into_iter().map(|byte| byte as u8).collect(),
        };
        let set = sections(Path::new(&self.properties["tile_set"]));
        let settings = &set.last().unwrap().properties;
        assert!(!settings.contains_key("tile_size") && !settings.contains_key("tile_shape"));
        let mut shapes = Vec::new();
        for cell in bytes[2..].chunks(12) {
            let [x, y, source, u, v, variant] =
                [0, 2, 4, 6, 8, 10].map(|at| i16::from_le_bytes([cell[at], cell[at + 1]]));
            let Some(atlas) = settings.get(&format!("sources/{source}")).map(|it| resolve(&set, it)) else { continue };
            let key = |number| format!("{u}:{v}/{}/physics_layer_0/polygon_{number}/points", variant & 0xfff);
            let place = |[a, b]: [f64; 2]| {
                let [a, b] = if variant & 0x4000 != 0 { [b, a] } else { [a, b] };
                let [a, b] = [(a, 0x1000), (b, 0x2000)].map(|(it, flip)| if variant & flip != 0 { -it } else { it });
                [f64::from(x) * 16.0 + 8.0 + a, f64::from(y) * 16.0 + 8.0 + b]
            };
            let polygons = (0..8).filter_map(|number| atlas.properties.get(&key(number)));
            shapes.extend(polygons.map(|points| ring(points).into_iter().map(place).collect()));
        }
        shapes
    }
}

pub fn obstacles(path: &Path) -> Vec<Obstacle> {
    let nodes = nodes(path.ancestors().find(|folder| folder.join("project.godot").exists()).unwrap(), path);
    let mut obstacles = Vec::new();
    for (path, node) in &nodes {
        let line = || std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('/')?.0));
        // This game's characters collide with its second and third layers.
        let is_in_the_way = |body: &Node| body.numbers("collision_layer", &[1.0])[0] as u32 & 0b110 != 0;
        let body = line().nth(1).and_then(|parent| nodes.get(parent));
        let is_static = body.is_some_and(|body| body.class.starts_with("StaticBody") && is_in_the_way(body));
        let is = |key: &str, value: &str| node.properties.get(key).is_some_and(|found| found == value);
        let shapes = match node.class.as_str() {
            _ if is("disabled", "true") || is("enabled", "false") || is("collision_enabled", "false") => continue,
            "TileMapLayer" => node.tile_shapes(),
            class if class.starts_with("Collision") && is_static => vec![node.shape()],
            _ => continue,
        };
        // A cylinder is judged by the disc at its middle, which its shadow holds however it leans.
        let place = |[x, y]: [f64; 2]| {
            let [x, y, _] = line().fold([x, y, 0.0], |point, path| nodes[path].place(point));
            [x, y]
        };
        let rings = shapes.into_iter().filter(|ring| !ring.is_empty());
        obstacles.extend(rings.map(|ring| Obstacle::new(ring.into_iter().map(place).collect())));
    }
    obstacles
}
