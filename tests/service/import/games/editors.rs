//! The blocked cells of a Tiled map and of an LDtk project, from their JSON.

use super::*;

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn blocked_cells(values: &Value, columns: &Value, size: &Value, [left, top]: [f64; 2]) -> Vec<Obstacle> {
    let (columns, size) = (columns.as_u64().unwrap() as usize, size.as_f64().unwrap());
    let corner = |index: usize| [left + (index % columns) as f64 * size, top + (index / columns) as f64 * size];
    let filled = list(values).iter().enumerate().filter(|(_, value)| **value != 0);
    filled.map(|(index, _)| Obstacle::new(rectangle(corner(index), [size; 2]))).collect()
}

pub fn tiled_obstacles(path: &Path) -> Vec<Obstacle> {
    let map: Value = serde_json::from_str(&text(path)).unwrap();
    let walls = list(&map["layers"]).iter().filter(|layer| layer["name"].as_str().unwrap().contains("collisions"));
    walls.flat_map(|layer| blocked_cells(&layer["data"], &map["width"], &map["tilewidth"], [0.0; 2])).collect()
}

pub fn ldtk_obstacles(path: &Path) -> Vec<Obstacle> {
    let project: Value = serde_json::from_str(&text(path)).unwrap();
    let of_level = |level: &Value| {
        let walls = list(&level["layerInstances"]).iter().find(|layer| layer["__identifier"] == "Collisions").unwrap();
        let origin = ["worldX", "worldY"].map(|axis| level[axis].as_f64().unwrap());
        blocked_cells(&walls["intGridCsv"], &walls["__cWid"], &walls["__gridSize"], origin)
    };
    list(&project["levels"]).iter().flat_map(of_level).collect()
}
