//! Other projects' hard polygons and point tests, which are not kept in this repository.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::cases::{assert_located, samples_inside};
use crate::harness::TestApp;

/// The fixtures whose rings enclose nothing.
const WITHOUT_AREA: &[&str] = &["degenerate", "empty-square", "issue107", "issue83"];

pub fn corpus(part: &str) -> PathBuf {
    Path::new(&std::env::var_os("ZONEKEEPER_CORPUS").expect("ZONEKEEPER_CORPUS should name the corpus")).join(part)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))).unwrap()
}

/// Each polygon's name and GeoJSON geometry.
pub fn polygons() -> impl Iterator<Item = (String, Value)> {
    let files = ["polygons/earcut", "polygons/tg"].into_iter().flat_map(|folder| fs::read_dir(corpus(folder)).unwrap());
    files.map(|entry| entry.unwrap().path()).map(|path| {
        let content = read(&path);
        let geometry = if content.is_array() { json!({"type": "Polygon", "coordinates": content}) } else { content };
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), geometry)
    })
}

fn points(list: &Value) -> Vec<[f64; 2]> {
    list.as_array().unwrap().iter().map(|point| ["x", "y"].map(|axis| point[axis].as_f64().unwrap())).collect()
}

/// Measured from the first point, so that distance from the origin costs no precision.
fn signed_area(ring: &[[f64; 2]]) -> f64 {
    let [x, y] = ring[0];
    ring.windows(2).map(|side| (side[0][0] - x) * (side[1][1] - y) - (side[1][0] - x) * (side[0][1] - y)).sum::<f64>()
        / 2.0
}

#[test]
#[ignore = "needs the corpus"]
fn every_point_is_where_exact_arithmetic_puts_it() {
    let app = TestApp::start();
    let cases = read(&corpus("predicates/point-location.json"));
    assert_eq!(cases.as_array().unwrap().len(), 37);
    for (index, case) in cases.as_array().unwrap().iter().enumerate() {
        let id = format!("case-{index}");
        app.put(&format!("/zones/{id}"), &json!({"wkt": case["wkt"]})).expect(201);
        let point = serde_json::from_value(case["point"].clone()).unwrap();
        assert_located(&app, &id, point, case["location"].as_str().unwrap());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_polygon_is_tiled_by_its_triangles_and_holds_its_samples() {
    let app = TestApp::start();
    let (mut stored, mut refused) = (0, Vec::new());
    for (id, geometry) in polygons() {
        let reply = app.put(&format!("/zones/{id}"), &json!({"geometry": geometry}));
        if reply.status == 422 {
            refused.push(id);
            continue;
        }
        let summary = reply.expect(201);
        let (area, bounds) = (summary["area"].as_f64().unwrap(), &summary["bounds"]);
        let side = |axis: &str| bounds["max"][axis].as_f64().unwrap() - bounds["min"][axis].as_f64().unwrap();
        let mesh = app.get(&format!("/zones/{id}/mesh")).expect(200);
        let (vertices, corners) =
            (points(&mesh["vertices"]), serde_json::from_value::<Vec<usize>>(mesh["triangles"].clone()).unwrap());
        let of_triangles: f64 = corners
            .as_chunks::<3>()
            .0
            .iter()
            .map(|triangle| signed_area(&triangle.map(|index| vertices[index])).abs())
            .sum();
        let of_rings: f64 =
            mesh["rings"].as_array().unwrap().iter().map(|ring| signed_area(&points(&ring["points"]))).sum();
        // A sliver's area can be far below the rounding of these plain sums.
        let rounding = 1e-15 * side("x") * side("y");
        for measured in [of_triangles, of_rings] {
            assert!(
                (measured - area).abs() <= 1e-9 * area + rounding,
                "{id}: {area}, but {of_triangles} and {of_rings}"
            );
        }
        samples_inside(&app, &id, 10_000);
        stored += 1;
    }
    refused.sort();
    assert_eq!(refused, WITHOUT_AREA);
    assert_eq!(stored + refused.len(), 64);
}
