use super::*;

#[test]
fn nearest_is_the_point_itself_or_the_closest_allowed_one() {
    let app = yard(&[]);
    let nearest = |query: &str| app.get(&format!("/zones/yard/nearest?{query}")).expect(200);
    let reply = |x: f64, y: f64, distance: f64, to_boundary: f64| {
        let inside = distance == 0.0;
        json!({"point": {"x": x, "y": y}, "distance": distance, "inside": inside, "boundary_distance": to_boundary})
    };
    assert_eq!(nearest("x=2&y=5"), reply(2.0, 5.0, 0.0, 2.0));
    assert_eq!(nearest("x=23&y=14"), reply(20.0, 10.0, 5.0, 5.0));
    assert_eq!(nearest("x=9&y=4"), reply(8.0, 4.0, 1.0, 1.0));
    assert!((2.0..=2.02).contains(&xy(&nearest("x=-1e15&y=5&margin=2")["point"])[0]));
    let shore = nearest("x=9.5&y=9&exclude=pond");
    assert!(shore["inside"] == false && (8.999..9.0).contains(&xy(&shore["point"])[0]), "{shore}");
}

#[test]
fn a_step_stops_at_the_boundary_and_slides_along_it() {
    let app = yard(&[]);
    let step = |[from_x, from_y, to_x, to_y]: [i32; 4]| {
        app.get(&format!("/zones/yard/raycast?from_x={from_x}&from_y={from_y}&to_x={to_x}&to_y={to_y}")).expect(200)
    };
    let hit = |[x, y]: [f64; 2], [across, up]: [f64; 2], fraction: f64| {
        let normal = json!({"x": across, "y": up});
        json!({"hit": true, "point": {"x": x, "y": y}, "normal": normal, "fraction": fraction})
    };
    let clear = |x: f64, y: f64| json!({"hit": false, "point": {"x": x, "y": y}, "fraction": 1.0});
    assert_eq!(step([0, 5, 16, 5]), hit([8.0, 5.0], [-1.0, 0.0], 0.5));
    assert_eq!(step([0, 7, 20, 7]), clear(20.0, 7.0), "along the shed");
    assert_eq!(step([6, 5, 10, 9]), clear(10.0, 9.0), "past its corner");
    assert_eq!(step([10, 0, 50, 0]), hit([20.0, 0.0], [-1.0, 0.0], 0.25), "along the fence, into the corner");
    assert_eq!(step([3, 0, 3, -1]), hit([3.0, 0.0], [0.0, 1.0], 0.0));
    assert_eq!(step([3, 0, 3, 0]), clear(3.0, 0.0));
    let diagonal = 1.0 / 2f64.sqrt();
    assert_eq!(step([1, 1, -1, -1]), hit([0.0, 0.0], [diagonal, diagonal], 0.5));
}

#[test]
fn a_path_takes_the_shortest_gap_that_is_open() {
    let app = yard(&[]);
    let path = |rest: &str| app.get(&format!("/zones/yard/path?from_x=4&from_y=3&to_x=16&to_y=3{rest}")).expect(200);
    let below = path("");
    assert_eq!(points(&below), [[4.0, 3.0], [8.0, 1.0], [12.0, 1.0], [16.0, 3.0]]);
    assert!(below["found"] == true && (number(&below["length"]) - 4.0 - 2.0 * 20f64.sqrt()).abs() < 1e-12);

    assert!(points(&path("&margin=0.49")).iter().any(|&[_, y]| y < 1.0), "the gap of 1 is open");
    let above = path("&margin=0.51");
    assert!(points(&above).iter().any(|&[_, y]| y >= 7.51), "the gap of 1 is closed");
    // Two tangents, two arcs round the shed's corners, and its roof.
    let around = |margin: f64| {
        let arc = margin * (std::f64::consts::FRAC_PI_4 + (margin / 32f64.sqrt()).asin());
        2.0 * ((32.0 - margin * margin).sqrt() + arc) + 4.0
    };
    assert!((around(0.51)..=around(0.5151)).contains(&number(&above["length"])), "{above}");

    let closed = json!({"found": false, "points": [], "length": 0.0});
    assert_eq!(path("&margin=1.51"), closed);
    assert_eq!(path("&margin=0.51&exclude_tag=water"), closed);
    app.patch("/zones/pond", &json!({"transform": {"position": [0, 50]}})).expect(200);
    assert_eq!(path("&margin=0.51&exclude_tag=water"), above, "the pond has moved away");
}

#[test]
fn parts_that_touch_at_one_point_are_islands() {
    let app = TestApp::start();
    app.put("/zones/bow", &json!({"polygon": [[0, 0], [10, 10], [10, 0], [0, 10]]})).expect(201);
    assert_eq!(app.get("/zones/bow/path?from_x=1&from_y=5&to_x=9&to_y=5").expect(200)["found"], false);
    assert_eq!(app.get("/zones/bow/path?from_x=5&from_y=5&to_x=9&to_y=5").expect(200)["length"], 4.0);
    assert_eq!(app.get("/zones/bow/raycast?from_x=1&from_y=5&to_x=9&to_y=5").expect(200)["hit"], true);
    let walks = app.post("/zones/bow/wander", &json!({"queries": vec![json!({"point": [1, 5]}); 200]})).expect(200);
    assert!(walks["results"].as_array().unwrap().iter().flat_map(points).all(|[x, _]| x <= 5.0));
}

#[test]
fn a_start_is_moved_into_the_allowed_area() {
    let app = yard(&[]);
    let start = |query: &str| points(&app.get(&format!("/zones/yard/wander?{query}")).expect(200))[0];
    assert_eq!(start("x=-0.0009&y=5"), [0.0, 5.0]);
    assert_eq!(start("x=-3&y=5&snap=3"), [0.0, 5.0]);
    assert!((1.0..=1.01).contains(&start("x=0&y=5&margin=1")[0]));
    assert!((8.999..9.0).contains(&start("x=9.5&y=9&exclude_tag=water")[0]));
}

#[test]
fn a_seed_gives_the_same_walk_in_every_release() {
    let app = yard(&[]);
    let walk = |rest: &str| app.get(&format!("/zones/yard/wander?x=7&y=4{rest}"));
    let route = |rest: &str| points(&walk(rest).expect(200));
    assert_eq!(route("&seed=cat"), [[7.0, 4.0], [8.0, 7.0], [11.115957109498506, 9.00295727961731]]);
    assert_eq!(route("&seed=cat&radius=2&precision=f32"), [[7.0, 4.0], [7.2646537, 3.2450526]]);
    assert_eq!(route("&seed=7&margin=0.25&exclude=pond").last(), Some(&[16.932238777636606, 5.48465093819871]));

    let fresh = walk("").expect(200);
    assert_eq!(walk(&format!("&seed={}", fresh["seed"].as_str().unwrap())).expect(200), fresh);
    assert_ne!(walk("").expect(200)["points"], fresh["points"]);
    assert_eq!(points(&walk("&radius=0").expect(200)), [[7.0, 4.0]; 2]);
}

#[test]
fn points_are_in_world_axes_and_lie_on_the_ground() {
    let app = TestApp::start();
    let ramp = json!({"plane": "xz", "polygon": [[0, 0, 0], [8, 4, 0], [8, 4, 8], [0, 0, 8]]});
    app.put("/zones/ramp", &ramp).expect(201);
    let step = app.get("/zones/ramp/raycast?from_x=4&from_z=4&to_x=4&to_z=12").expect(200);
    assert_eq!(step["point"], json!({"x": 4.0, "y": 2.0, "z": 8.0}));
    assert_eq!(step["normal"], json!({"x": 0.0, "z": -1.0}));
    assert_eq!(app.get("/zones/ramp/nearest?x=9&y=0&z=2").expect(200)["point"], json!({"x": 8.0, "y": 4.0, "z": 2.0}));
    let path = app.get("/zones/ramp/path?from_x=0&from_z=0&to_x=8&to_z=0").expect(200);
    assert_eq!((points(&path), number(&path["length"])), (vec![[0.0, 0.0], [8.0, 4.0]], 8.0));
}

#[test]
fn a_range_of_heights_counts_for_points_that_give_one() {
    let app = TestApp::start();
    let room = json!({"rect": {"min": [0, 0], "max": [8, 8]}, "height": {"min": 0.7, "max": 3}});
    app.put("/zones/room?world=inn", &room).expect(201);
    let get = |rest: &str| app.get(&format!("/zones/room/{rest}&world=inn"));
    assert_eq!(get("nearest?x=1&y=1").expect(200)["point"]["z"], 0.7);
    assert_eq!(get("nearest?x=1&y=1&z=2").expect(200)["point"]["z"], 2.0);
    let above = get("nearest?x=11&y=1&z=7").expect(200);
    assert_eq!((&above["point"], &above["distance"]), (&json!({"x": 8.0, "y": 1.0, "z": 3.0}), &json!(5.0)));
    assert_eq!(get("nearest?x=1&y=1&z=7").expect(200)["inside"], false);
    get("wander?x=1&y=1&z=3.01").expect_error(422, "outside_zone");
    let height = number(&get("wander?x=1&y=1&z=3.0005&precision=f32").expect(200)["points"][1]["z"]);
    assert!(f64::from(height as f32) >= 0.7 && (0.7..0.700_001).contains(&height), "{height}");
}
