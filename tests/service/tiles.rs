//! Zones that are drawn as rows of text.

use serde_json::json;

use crate::harness::TestApp;
use crate::sample::oracle::Random;

#[test]
fn a_point_is_inside_just_when_its_tile_is_filled() {
    let (app, mut random) = (TestApp::start(), Random::new(1));
    let mut tile = |_| ['.', ' ', '0', '#', '1', 'é'][random.between(0.0, 6.0) as usize];
    let grid: Vec<Vec<char>> = (0..20).map(|_| (0..30).map(&mut tile).collect()).collect();
    let rows: Vec<String> = grid.iter().map(String::from_iter).collect();
    let zone =
        json!({"tiles": {"size": [2, 0.5], "rows": rows}, "transform": {"position": [100, 0], "scale": [1, -1]}});
    let summary = app.put("/zones/cave", &zone).expect(201);

    let filled: Vec<bool> = grid.iter().flatten().map(|tile| "#1é".contains(*tile)).collect();
    let centers: Vec<_> =
        (0..600).map(|index| [101.0 + f64::from(index % 30) * 2.0, -0.25 - f64::from(index / 30) * 0.5]).collect();
    assert_eq!(app.post("/zones/cave/contains", &json!({"points": centers})).expect(200)["inside"], json!(filled));
    assert_eq!(summary["area"], filled.iter().filter(|&&filled| filled).count() as f64);
    assert_eq!(summary["warnings"], json!([]));
}

#[test]
fn tiles_are_merged_read_back_and_patched() {
    let app = TestApp::start();
    let tiles = json!({"size": 32, "rows": ["####.", "#..##", "#####"]});
    let cave = app.put("/zones/cave", &json!({"tiles": tiles, "transform": {"rotation": 33}})).expect(201);
    assert_eq!(cave["vertex_count"], 10);
    assert_eq!(app.get("/zones/cave").expect(200)["definition"]["tiles"], tiles);
    let patch = |patch| app.patch("/zones/cave", &patch).expect(200)["area"].clone();
    assert_eq!(patch(json!({"tiles": {"size": 2}, "transform": null})), 48.0);
    assert_eq!(patch(json!({"tiles": {"rows": ["#.", ".#"]}})), 8.0);
    assert_eq!(patch(json!({"tiles": {"size": null}})), 2.0);
}

#[test]
fn bad_tiles_are_refused_by_row_and_nothing_is_stored() {
    let app = TestApp::with_flags(&["--max-vertices", "100"]);
    for (tiles, status, code, field) in [
        (json!({"rows": ["###", "###", "##"]}), 400, "invalid_request", "tiles.rows[2]"),
        (json!({"rows": ["###", ""]}), 400, "invalid_request", "tiles.rows[1]"),
        (json!({"size": 1}), 400, "invalid_request", "tiles.rows"),
        (json!({"size": 0, "rows": ["#"]}), 400, "invalid_request", "tiles.size"),
        (json!({"size": {"x": 1}, "rows": ["#"]}), 400, "invalid_request", "tiles.size.y"),
        (json!({"size": 1e15, "rows": ["##"]}), 400, "invalid_request", "tiles"),
        (json!({"rows": ["..", "0 "]}), 422, "invalid_geometry", "tiles.rows"),
        (json!({"rows": ["#.".repeat(26)]}), 413, "too_large", "tiles.rows"),
        // A billion tiles, if all the rows were as long as the first.
        (
            json!({"rows": Vec::from_iter((0..10_000).map(|row| "#".repeat(if row == 0 { 100_000 } else { 1 })))}),
            413,
            "too_large",
            "tiles.rows[167]",
        ),
    ] {
        assert_eq!(app.post("/zones", &json!({"tiles": tiles})).expect_error(status, code)["field"], field);
    }
    assert_eq!(app.get("/zones").expect(200)["zones"], json!([]));
}
