//! Paths over ground of different costs.

use super::oracle::{Scene, as_mesh, random_shape};
use super::*;

#[test]
fn paths_are_within_one_per_cent_of_a_fine_search_and_cost_what_they_say() {
    // The later rounds have narrow necks, and borders that meet at sharp angles.
    for round in (0..8).chain([22, 62, 92, 126, 144, 148]) {
        let random = &mut Random::new(round);
        let mut scene = Scene::random(random, [round as usize % 4, if round % 5 == 4 { 3 } else { 0 }]);
        for _ in 0..6 {
            let cost = [0.1, 0.5, 0.8, 1.5, 3.0, 10.0, 200.0][random.between(0.0, 7.0) as usize];
            scene.patches.push((random_shape(random, 60.0), cost));
        }
        let trips = Vec::from_iter((0..30).map(|_| [(); 2].map(|()| scene.free_point(random))));
        let (least, app) = (scene.least_costs(&trips, 0.8), app_with(scene.zones()));
        if round % 3 == 2 {
            app.put("/zones/ground", &as_mesh()).expect(200);
        }
        for (mut options, precision) in
            scene.keeping_out().into_iter().zip(["f64", if round % 2 == 0 { "f32" } else { "f64" }])
        {
            (options["costs"], options["links"], options["precision"]) = (scene.costs(), json!(true), json!(precision));
            for ((path, trip), &least) in paths(&app, &trips, options).iter().zip(&trips).zip(&least) {
                assert_eq!(path["found"], least.is_finite(), "round {round}, {trip:?}: {path}");
                if least.is_finite() {
                    let (cost, said) = (scene.cost_of(path), number(&path["cost"]));
                    let rounding = if precision == "f32" { 1e-3 } else { 1e-9 };
                    assert!((cost - said).abs() <= rounding * cost, "round {round}: {cost} against {path}");
                    assert!(cost <= 1.01 * least, "round {round}, {trip:?}: {path} against {least}");
                }
            }
        }
    }
}

/// Ground of 100 by 100, with a zone across it for each range of y, whose tag is its index.
fn strips(ranges: &[[f64; 2]]) -> TestApp {
    let strip = |(it, &[low, high]): (usize, &[f64; 2])| json!({"id": format!("strip-{it}"), "polygon": rectangle(0.0, low, 100.0, high), "tags": [it.to_string()]});
    let ground = json!({"id": "ground", "polygon": rectangle(0.0, 0.0, 100.0, 100.0)});
    app_with(ranges.iter().enumerate().map(strip).chain([ground]).collect())
}

#[test]
fn a_path_across_strips_obeys_snells_law() {
    let random = &mut Random::new(1);
    for count in [1, 2, 5, 20] {
        let mut cuts = Vec::from_iter((0..count).map(|_| random.between(0.0, 100.0)).chain([0.0, 100.0]));
        cuts.sort_by(f64::total_cmp);
        let ranges = Vec::from_iter(cuts.array_windows().copied());
        let rates = Vec::from_iter(ranges.iter().map(|_| random.between(0.7, 3.0).powi(2)));
        let (app, cheapest) = (strips(&ranges), rates.iter().copied().fold(f64::INFINITY, f64::min));
        for share in [0.0, 0.3, 0.7, 0.9] {
            // Along the cheapest way, the rate times the sine of its angle is the same in every strip.
            let (mut across, mut least) = (0.0, 0.0);
            for ([low, high], rate) in ranges.iter().zip(&rates) {
                let angle = (share * cheapest / rate).asin();
                (across, least) = (across + (high - low) * angle.tan(), least + rate * (high - low) / angle.cos());
            }
            let costs = Vec::from_iter(rates.iter().enumerate().map(|(it, rate)| format!("{it}:{rate}")));
            if across < 95.0 {
                assert_within(
                    &path(&app, [[3.0, 0.0], [3.0 + across, 100.0]], json!({"cost": costs}))["cost"],
                    least,
                    0.01,
                );
            }
        }
    }
}

#[test]
fn a_path_takes_a_road_beside_a_field_when_that_pays() {
    let app = strips(&[[0.0, 10.0]]);
    for (rate, away, apart) in
        [(0.5, 10.0, 90.0), (0.5, 40.0, 90.0), (0.01, 3.0, 9.0), (0.9, 0.5, 60.0), (0.2, 0.0, 0.5)]
    {
        let by_road = rate * apart + 2.0 * away * f64::sqrt(1.0 - rate * rate);
        let trip = [[5.0, 10.0 + away], [5.0 + apart, 10.0 + away]];
        assert_within(&path(&app, trip, json!({"cost": format!("0:{rate}")}))["cost"], by_road.min(apart), 0.01);
    }
}

/// A moor with a bog that leaves a way round, 10 wide.
fn moor() -> TestApp {
    app_with(json!([
        {"id": "ground", "polygon": rectangle(0.0, 0.0, 100.0, 40.0)},
        {"id": "bog", "polygon": rectangle(40.0, 0.0, 60.0, 30.0), "tags": ["swamp"]}]))
}

const ACROSS_THE_MOOR: [Xy; 2] = [[0.0, 0.0], [100.0, 0.0]];

#[test]
fn costs_work_beside_the_other_options() {
    let app = moor();
    let with = |trip, mut options: Value| {
        options["cost"] = json!("swamp:5");
        path(&app, trip, options)
    };
    assert_within(&with(ACROSS_THE_MOOR, json!({}))["cost"], 120.0, 1e-4);
    // The way round is too narrow, too long, or shut.
    assert_within(&with([[20.0, 19.0], [80.0, 19.0]], json!({"margin": 11}))["cost"], 140.0, 1e-6);
    assert_within(&with(ACROSS_THE_MOOR, json!({"max_length": 110}))["cost"], 180.0, 1e-6);
    assert_within(&with(ACROSS_THE_MOOR, json!({"avoid": [{"point": [50, 36], "radius": 15}]}))["cost"], 180.0, 1e-6);
    assert_eq!(with(ACROSS_THE_MOOR, json!({"max_length": 99}))["found"], false);
    let partial = with([[0.0, 0.0], [150.0, 0.0]], json!({"partial": true}));
    assert!(partial["found"] == false && number(&partial["cost"]) < 121.0, "{partial}");
    assert_eq!(with([[50.0, 5.0]; 2], json!({}))["cost"], 0.0);
    assert!(path(&app, ACROSS_THE_MOOR, json!({})).get("cost").is_none());
}

#[test]
fn a_path_along_a_border_keeps_to_its_cheaper_side() {
    let app = moor();
    for precision in ["f64", "f32"] {
        for [from, to] in [[10.0, 50.0], [45.0, 55.0], [50.0, 90.0], [40.0, 60.0]] {
            let options = json!({"cost": "swamp:30", "precision": precision});
            assert_within(&path(&app, [[from, 30.0], [to, 30.0]], options)["cost"], to - from, 1e-3);
        }
    }
    let leaving = path(&app, [[50.0, 30.0], [55.0, 35.0]], json!({"cost": "swamp:30"}));
    assert_eq!(points_of(&leaving), [[50.0, 30.0], [55.0, 35.0]]);
}

#[test]
fn a_path_slips_between_zones_that_touch_at_a_corner() {
    let lava = |id, [x, y]: Xy| json!({"id": id, "polygon": rectangle(x, y, x + 10.0, y + 10.0), "tags": ["lava"]});
    let ground = json!({"id": "ground", "polygon": rectangle(0.0, 0.0, 20.0, 20.0)});
    let app = app_with(json!([ground, lava("north", [0.0, 10.0]), lava("south", [10.0, 0.0])]));
    for avoid in [json!([]), json!([{"point": [1, 1], "radius": 0.5}])] {
        let found = path(&app, [[2.0, 5.0], [18.0, 12.0]], json!({"cost": "lava:1e12", "avoid": avoid}));
        assert_eq!(points_of(&found), [[2.0, 5.0], [10.0, 10.0], [18.0, 12.0]]);
    }
}

#[test]
fn the_pieces_are_cached_and_follow_their_zones() {
    let app = moor();
    let cost =
        || app.get("/zones/ground/path?from_x=0&from_y=0&to_x=100&to_y=0&cost=swamp:5").expect(200)["cost"].take();
    assert_eq!(cost(), cost());
    assert_eq!(app.metric("zonekeeper_area_builds_total"), Some(1.0));
    app.patch("/zones/bog", &json!({"transform": {"position": [0, 5]}})).expect(200);
    assert_eq!(cost(), 100.0);
    app.delete("/zones/bog");
    let reply = app.get("/zones/ground/path?from_x=0&from_y=0&to_x=100&to_y=0&cost=swamp:5").expect(200);
    assert!(reply["cost"] == 100.0 && reply["warnings"][0].as_str().unwrap().contains("swamp"), "{reply}");
}

#[test]
fn a_zone_with_a_height_is_dear_only_on_its_own_floor() {
    // A ramp rises from 0 to 10 along x, and the fog lies on the lower half of it.
    let ramp =
        json!({"vertices": [[0, 0, 0], [100, 0, 10], [100, 10, 10], [0, 10, 0]], "triangles": [0, 1, 2, 0, 2, 3]});
    let fog = json!({"id": "fog", "polygon": rectangle(-5.0, -5.0, 105.0, 15.0), "height": {"max": 5}});
    let app = app_with(json!([{"id": "ground", "mesh": ramp}, fog]));
    let costs = json!({"costs": [{"zone": "fog", "cost": 1000}]});
    assert_within(&path(&app, [[0.0, 5.0], [100.0, 5.0]], costs.clone())["cost"], 50_050.0, 1e-6);
    assert_within(&path(&app, [[49.0, 0.0], [51.0, 10.0]], costs)["cost"], 1010.0, 0.01);
}

#[test]
fn a_bad_cost_is_refused_by_name() {
    let app = moor();
    let refusal = |status, route: &str, mut body: Value| {
        body["queries"] = json!([{"from": [1, 1], "to": [2, 2]}]);
        app.post(&format!("/zones/ground/{route}"), &body).expect(status)["field"].take()
    };
    let second = |entry: Value| json!({"costs": [{"tag": "swamp", "cost": 2}, entry]});
    for cost in [json!(0), json!(-1), json!(1e16), json!("dear"), json!(null)] {
        assert_eq!(refusal(400, "path", second(json!({"zone": "bog", "cost": cost}))), "costs[1].cost");
    }
    for text in ["swamp:0", "swamp:-2", "swamp:NaN", "swamp", ":2"] {
        assert_eq!(refusal(400, "path", json!({"cost": ["road:1", text]})), "cost[1]");
    }
    assert_eq!(refusal(400, "path", second(json!({"cost": 2}))), "costs[1]");
    assert_eq!(refusal(404, "path", second(json!({"zone": "fen", "cost": 2}))), "costs[1].zone");
    assert_eq!(refusal(400, "raycast", json!({"cost": "swamp:2"})), "costs");
}

#[test]
fn a_search_that_is_too_large_stops() {
    let (app, random) = (TestApp::with_flags(&["--max-work", "3000000"]), &mut Random::new(1));
    let scene = Scene {
        patches: (0..12).map(|it| (random_shape(random, 60.0), f64::from(it + 1))).collect(),
        ..Scene::default()
    };
    app.post("/zones", &json!({"zones": scene.zones()})).expect(201);
    let body = |count| json!({"costs": scene.costs(), "queries": vec![json!({"from": [1, 1], "to": [99, 99]}); count]});
    app.post("/zones/ground/path", &body(1)).expect(200);
    let refusal = app.post("/zones/ground/path", &body(1000)).expect_error(413, "too_large");
    assert!(refusal["detail"].as_str().unwrap().contains("--max-work"), "{refusal}");
}
