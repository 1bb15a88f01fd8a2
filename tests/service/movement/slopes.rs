//! Returned points lie on the ground, and so do the straight lines between them.

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::sample::oracle::Random;

fn app_with(zone: Value) -> TestApp {
    let app = TestApp::start();
    app.put("/zones/hill", &zone).expect(201);
    app
}

fn points_of(path: &Value) -> Vec<[f64; 3]> {
    let xyz = |point: &Value| ["x", "y", "z"].map(|axis| point[axis].as_f64().unwrap());
    path["points"].as_array().unwrap().iter().map(xyz).collect()
}

#[test]
fn nearest_lands_on_ground_that_vertices_give_even_at_the_floor_of_the_range() {
    for min in [0.0, -0.001] {
        let app = app_with(
            json!({"polygon": [[0, 0, 0], [9, 0, 0], [9, 9, 0], [0, 9, 0]], "height": {"min": min, "max": 10}}),
        );
        assert_eq!(app.get("/zones/hill/nearest?x=2&y=2&z=5").expect(200)["point"]["z"], 0.0);
    }
}

#[test]
fn a_path_over_a_ridge_has_a_point_wherever_the_slope_changes_and_nowhere_else() {
    let app = app_with(json!({"polygon": [[0, 0, 0], [10, 0, 9], [20, 0, 0], [20, 10, 0], [10, 10, 9], [0, 10, 0]]}));
    let path = || app.get("/zones/hill/path?from_x=0&from_y=4&to_x=20&to_y=4&precision=f32").expect(200);
    assert_eq!(points_of(&path()), [[0.0, 4.0, 0.0], [10.0, 4.0, 9.0], [20.0, 4.0, 0.0]]);
    assert_eq!(path()["length"], 20.0);
    app.patch("/zones/hill", &json!({"height": {"max": 4.5}})).expect(200);
    assert_eq!(points_of(&path()), [[0.0, 4.0, 0.0], [5.0, 4.0, 4.5], [15.0, 4.0, 4.5], [20.0, 4.0, 0.0]]);
}

#[test]
fn on_rough_ground_the_middle_of_every_leg_of_a_walk_is_at_the_height_of_the_ground() {
    let mut random = Random::new(1);
    let ring = random.star([0.0, 0.0], 6.0, 10.0, 24);
    let app =
        app_with(json!({"polygon": Vec::from_iter(ring.into_iter().map(|[x, y]| [x, y, random.between(0.0, 5.0)]))}));
    let walks = app
        .post("/zones/hill/wander", &json!({"seed": "a", "queries": vec![json!({"point": [1, 2]}); 50]}))
        .expect(200);
    let paths: Vec<_> = walks["results"].as_array().unwrap().iter().map(points_of).collect();
    let legs = paths.iter().flat_map(|path| path.windows(2));
    let middles: Vec<_> = legs.map(|leg| [0, 1, 2].map(|axis| (leg[0][axis] + leg[1][axis]) / 2.0)).collect();
    assert!(middles.len() > 100);
    let queries: Value = middles.iter().map(|[x, y, _]| json!({"point": [x, y]})).collect();
    let ground = app.post("/zones/hill/nearest", &json!({"queries": queries})).expect(200);
    for (middle, ground) in middles.iter().zip(ground["results"].as_array().unwrap()) {
        assert!((middle[2] - ground["point"]["z"].as_f64().unwrap()).abs() < 1e-7, "{middle:?} {ground}");
    }
}
