//! Each query on one small building, beside the other features.

use super::*;

/// A hall of 10 by 10 with a loft 4 above it. A ramp leaves each to the east, and the two meet on a landing.
fn faces() -> [[Point; 4]; 5] {
    let (hall, loft) = (deck([0, 0, 0], [10, 0, 10]), deck([0, 4, 0], [10, 4, 10]));
    [hall, deck([10, 0, 0], [20, 2, 4]), deck([20, 2, 0], [24, 2, 10]), deck([10, 4, 6], [20, 2, 10]), loft]
}

fn tower() -> TestApp {
    let app = TestApp::start();
    assert_near(&app.put("/zones/tower", &mesh_of(&faces())).expect(201)["area"], 320.0);
    app
}

const UPSTAIRS: [Point; 2] = [[5.0, 0.0, 4.0], [5.0, 4.0, 6.0]];

#[test]
fn a_path_takes_the_stairs_and_lies_on_the_ground_all_the_way() {
    let path = &trips(&tower(), "/zones/tower/path", &[UPSTAIRS], json!({}))[0];
    assert_near(&path["length"], 32.0);
    let way = points(path);
    assert!(way.contains(&[20.0, 2.0, 4.0]) && way.contains(&[20.0, 2.0, 6.0]), "{path}");
    assert_eq!([way[0], way[way.len() - 1]], UPSTAIRS);
}

#[test]
fn a_point_takes_the_nearest_floor_and_needs_a_height_to_choose() {
    let app = tower();
    for (height, floor) in [(-9.0, 0.0), (1.9, 0.0), (2.1, 4.0), (50.0, 4.0)] {
        assert_eq!(app.get(&format!("/zones/tower/nearest?x=5&y={height}&z=5")).expect(200)["point"]["y"], floor);
    }
    app.get("/zones/tower/path?from_x=5&from_z=5&to_x=22&to_z=5").expect_error(422, "needs_height");
    app.get("/zones/tower/path?from_x=22&from_z=5&to_x=5&to_z=5").expect_error(422, "needs_height");
    let queries = json!([{"point": [5, 5]}, {"point": [22, 5]}]);
    let walks = app.post("/zones/tower/wander", &json!({"queries": queries})).expect(200);
    assert!(walks["results"][0]["error"] == "needs_height" && points(&walks["results"][1])[0] == [22.0, 2.0, 5.0]);
    assert_eq!(app.get("/zones/tower/contains?x=5&z=5").expect(200)["inside"], true);
}

#[test]
fn a_walker_just_off_its_floor_is_not_taken_to_another() {
    let app = TestApp::start();
    let faces = [deck([0, 0, 0], [20, 0, 10]), deck([0, 4, 0], [10, 4, 10]), deck([0, 9, 0], [20, 9, 10])];
    app.put("/zones/it", &mesh_of(&faces)).expect(201);
    for (height, margin, x) in [(4.0, 0.0, 10.0), (4.9, 0.0, 10.0), (4.0, 1.0, 9.0)] {
        let nearest = app.get(&format!("/zones/it/nearest?x=10.3&y={height}&z=5&margin={margin}")).expect(200);
        assert!(distance(point(&nearest["point"]), [x, 4.0, 5.0]) < 0.02, "{nearest}");
    }
    let wander = |options: &str| app.get(&format!("/zones/it/wander?x=10.3&y=4&z=5{options}"));
    wander("").expect_error(422, "outside_zone");
    assert_eq!(points(&wander("&snap=0.5").expect(200))[0], [10.0, 4.0, 5.0]);
    assert_eq!(points(&wander("&height=keep").expect(200))[0], [10.3, 4.0, 5.0]);
}

#[test]
fn the_nearest_point_of_a_slanted_edge_is_found_under_a_roof() {
    let (app, edge) = (TestApp::start(), |x: f64| 10.0 - 0.7 * x);
    let floor = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, edge(10.0)], [0.0, 0.0, edge(0.0)]];
    app.put("/zones/it", &mesh_of(&[floor, deck([0, 4, 0], [20, 4, 20])])).expect(201);
    for x in (1..50).map(|step| f64::from(step) / 5.1) {
        let nearest = app.get(&format!("/zones/it/nearest?x={x}&y=0&z={}", edge(x) + 0.01)).expect(200);
        assert_near(&nearest["distance"], 0.01 / 0.7_f64.hypot(1.0));
    }
}

#[test]
fn a_meshs_own_height_keeps_the_floors_within_it() {
    let app = tower();
    assert_near(&app.patch("/zones/tower", &json!({"height": {"min": 3, "max": 5}})).expect(200)["area"], 120.0);
    for [x, y, _] in points(&app.get("/zones/tower/sample?n=200").expect(200)) {
        assert!((y - 4.0 + (x - 10.0).max(0.0) / 5.0).abs() < 1e-6, "{x} {y}");
    }
    assert_eq!(app.get("/zones/tower/contains?x=15&y=3&z=2").expect(200)["inside"], false);
    app.put("/zones/whole", &json!({"compose": [{"add": "tower"}]})).expect(201);
    assert_near(&app.get("/zones/whole").expect(200)["area"], 120.0);
    app.patch("/zones/tower", &json!({"height": {"min": 4.5}})).expect_error(422, "invalid_geometry");
}

#[test]
fn a_zone_with_a_height_cuts_only_the_floors_in_its_range() {
    let app = tower();
    let wall = json!({"rect": {"min": [7, 2], "max": [8, 11]}, "height": {"min": -1, "max": 1}, "tags": ["solid"]});
    app.put("/zones/wall", &wall).expect(201);
    app.put("/zones/rest", &json!({"compose": [{"add": "tower"}, {"subtract_tag": "solid"}]})).expect(201);
    assert_near(&app.get("/zones/rest").expect(200)["area"], 312.0);
    let across = [0.0, 4.0].map(|y| [[6.0, y, 3.0], [9.0, y, 3.0]]);
    for (id, options) in
        [("rest", json!({})), ("tower", json!({"exclude": "wall"})), ("tower", json!({"avoid": [{"zone": "wall"}]}))]
    {
        let paths = trips(&app, &format!("/zones/{id}/path"), &across, options);
        assert_near(&paths[0]["length"], 1.0 + 8f64.sqrt());
        assert_near(&paths[1]["length"], 3.0);
    }
    let weighted = json!({"n": 2000, "seed": "a", "weights": [{"zone": "wall", "weight": 0}]});
    let drawn = points(&app.post("/zones/tower/sample", &weighted).expect(200));
    let over_wall = Vec::from_iter(drawn.iter().filter(|[x, _, z]| (7.0..8.0).contains(x) && *z > 2.0));
    assert!(over_wall.len() > 20 && over_wall.iter().all(|at| at[1] == 4.0), "{over_wall:?}");
}

#[test]
fn distances_in_samples_and_obstacles_are_in_space() {
    let app = tower();
    let sample = |body: Value| points(&app.post("/zones/tower/sample", &body).expect(200));
    let near = sample(json!({"n": 300, "near": [5, 4, 5], "radius": 3}));
    assert!(near.len() == 300 && near.iter().all(|&at| distance(at, [5.0, 4.0, 5.0]) <= 3.0));
    let away = sample(json!({"n": 2000, "seed": "a", "avoid": [{"point": [5, 4, 5], "radius": 3}]}));
    assert!(away.iter().all(|&at| distance(at, [5.0, 4.0, 5.0]) >= 3.0));
    assert!(away.iter().any(|&at| distance(at, [5.0, 0.0, 5.0]) < 1.0));

    let spaced = sample(json!({"n": 500, "seed": "a", "min_distance": 3}));
    let pairs = || spaced.iter().enumerate().flat_map(|(i, &a)| spaced[..i].iter().map(move |&b| (a, b)));
    assert!(pairs().all(|(a, b)| distance(a, b) >= 3.0));
    assert!(pairs().any(|(a, b)| (a[0] - b[0]).hypot(a[2] - b[2]) < 2.0));

    let across = [0.0, 4.0].map(|y| [[1.0, y, 5.0], [9.0, y, 5.0]]);
    let rays = trips(&app, "/zones/tower/raycast", &across, json!({"avoid": [{"point": [5, 4, 5], "radius": 1}]}));
    assert!(rays[0]["hit"] == false && rays[1]["hit"] == true, "{rays:?}");
}

#[test]
fn a_relative_height_is_measured_from_any_floor() {
    let app = tower();
    app.patch("/zones/tower", &json!({"height": {"min": -0.5, "max": 2, "relative": true}})).expect(200);
    for (x, y, inside) in [(5, -1.0, false), (5, 1.9, true), (5, 3.0, false), (5, 5.0, true), (15, 2.9, true)] {
        assert_eq!(app.get(&format!("/zones/tower/contains?x={x}&y={y}&z=2")).expect(200)["inside"], inside, "{y}");
        let found = app.get(&format!("/locate?x={x}&y={y}&z=2")).expect(200);
        assert_eq!(found["zones"].as_array().unwrap().len(), usize::from(inside), "{y}");
    }
    let slope = json!({"polygon": deck([50, 0, 0], [60, 10, 10]), "height": {"min": 0, "max": 1, "relative": true}});
    app.put("/zones/slope", &slope).expect(201);
    for (y, inside) in [(0.5, false), (7.5, true), (8.5, false)] {
        assert_eq!(app.get(&format!("/zones/slope/contains?x=57&y={y}&z=2")).expect(200)["inside"], inside, "{y}");
    }
}

#[test]
fn nearby_counts_the_gap_to_a_zones_height() {
    let app = TestApp::start();
    for (id, side, min) in [("floor", 10, 0), ("gallery", 11, 4)] {
        let rect = json!({"min": [0, 0], "max": [side, side]});
        let zone = json!({"plane": "xz", "rect": rect, "height": {"min": min, "max": min + 2}});
        app.put(&format!("/zones/{id}"), &zone).expect(201);
    }
    let found = &app.get("/nearby?x=10.3&y=1&z=5&limit=2").expect(200)["zones"];
    assert!(found[0]["id"] == "floor" && found[1]["id"] == "gallery", "{found}");
    assert_near(&found[0]["distance"], 0.3);
    assert_near(&found[1]["distance"], 3.0);
}

#[test]
fn floors_survive_a_move_a_copy_and_both_exports() {
    let app = tower();
    app.patch("/zones/tower", &json!({"transform": {"position": {"y": 10}, "rotation": 90}})).expect(200);
    app.put("/worlds/match", &json!({"copy_of": "default"})).expect(201);
    let trip = [UPSTAIRS.map(|[x, y, z]| [z, y + 10.0, -x])];
    for format in ["zones", "geojson"] {
        let (file, other) = (app.get(&format!("/export?world=match&format={format}")).text(), TestApp::start());
        other.request("POST", "/import").body(file).send().expect(200);
        assert_near(&trips(&other, "/zones/tower/path?world=match", &trip, json!({}))[0]["length"], 32.0);
    }
    // What `/mesh` returns can be written back.
    let mesh = app.get("/zones/tower/mesh").expect(200);
    let again = json!({"mesh": {"vertices": mesh["vertices"], "indices": mesh["triangles"]}});
    app.put("/zones/again", &again).expect(201);
    assert_near(&trips(&app, "/zones/again/path", &trip, json!({}))[0]["length"], 32.0);
}

#[test]
fn a_territory_takes_its_floors_from_the_mesh_that_it_is_within() {
    let app = tower();
    let den = json!({"plane": "xz", "rect": {"min": [2, 2], "max": [8, 8]}, "height": {"min": 3, "max": 6}});
    app.put("/zones/den", &den).expect(201);
    let spawned = points(&app.get("/zones/den/sample?within=tower&n=50&margin=1").expect(200));
    assert!(spawned.len() == 50 && spawned.iter().all(|&[x, y, _]| y == 4.0 && (3.0..=7.0).contains(&x)));
}

#[test]
fn only_the_floors_that_can_be_walked_to_are_sampled() {
    let app = tower();
    app.put("/zones/gate", &json!({"plane": "xz", "rect": {"min": [19, 4], "max": [25, 6]}})).expect(201);
    let highest = |exclude: &[&str]| {
        let body = json!({"n": 200, "reachable_from": [UPSTAIRS[0]], "exclude": exclude});
        points(&app.post("/zones/tower/sample", &body).expect(200)).iter().fold(0.0, |most, point| point[1].max(most))
    };
    assert_eq!([highest(&[]), highest(&["gate"])], [4.0, 2.0]);
}

#[test]
fn a_door_of_exactly_twice_the_margin_is_open() {
    let found =
        |margin| trips(&tower(), "/zones/tower/path", &[UPSTAIRS], json!({"margin": margin}))[0]["found"].clone();
    assert_eq!([found(2.0), found(2.001)], [true, false]);
}
