//! Links: how they are kept, and the paths and walks that take them.

use super::oracle::{FIELD, Scene, as_mesh};
use super::*;
use crate::sample::oracle::distance;
use crate::sample::uniformity::assert_only_ours_passes;

#[test]
fn paths_cost_what_dijkstra_finds_on_a_visibility_graph() {
    let (mut chains, mut unreached) = (0, 0);
    for round in 0..60 {
        let random = &mut Random::new(round);
        let scene = Scene::random(random, [3 + round as usize % 9, 1 + round as usize % 8]);
        let trips = Vec::from_iter((0..20).map(|_| [(); 2].map(|()| scene.free_point(random))));
        let (least, app) = (scene.least_costs(&trips, 1.0), app_with(scene.zones()));
        if round % 3 == 2 {
            app.put("/zones/ground", &as_mesh()).expect(200);
        }
        for mut options in scene.keeping_out() {
            options["links"] = json!(true);
            for (path, &least) in paths(&app, &trips, options).iter().zip(&least) {
                assert_eq!(path["found"], least.is_finite(), "round {round}: {path}");
                if least.is_finite() {
                    assert!((number(&path["cost"]) - least).abs() < 1e-7, "round {round}: {path} against {least}");
                    assert!((scene.cost_of(path) - least).abs() < 1e-7, "round {round}: {path}");
                }
                chains += usize::from(path["links"].as_array().unwrap().len() > 1);
                unreached += usize::from(least.is_infinite());
            }
        }
    }
    assert!(chains > 50 && unreached > 20, "{chains} chains, and {unreached} unreached");
}

/// Three islands of 10 by 10, 10 apart. A ferry plies between the first two, and a chute leads on to the third.
fn islands() -> TestApp {
    app_with(json!([
        {"id": "ground", "tiles": {"size": 10, "rows": ["#.#.#"]}},
        {"id": "ferry", "tags": ["boat"], "link": {"from": [10, 5], "to": [20, 5]}},
        {"id": "chute", "link": {"from": [30, 5], "to": [40, 5], "one_way": true, "cost": 1}}]))
}

const EASTWARD: [Xy; 2] = [[5.0, 5.0], [45.0, 5.0]];

#[test]
fn a_path_says_which_links_it_takes() {
    let app = islands();
    let whole = path(&app, EASTWARD, json!({"links": true}));
    assert_eq!(points_of(&whole), [5.0, 10.0, 20.0, 30.0, 40.0, 45.0].map(|x| [x, 5.0]));
    assert_eq!(whole["links"], json!([{"id": "ferry", "at": 1}, {"id": "chute", "at": 3}]));
    assert_eq!([&whole["length"], &whole["cost"]], [40.0, 31.0]);
    assert_eq!(path(&app, EASTWARD, json!({})), json!({"found": false, "points": [], "length": 0.0}));
    assert_eq!(path(&app, [EASTWARD[1], EASTWARD[0]], json!({"links": true}))["found"], false);

    let by_boat = path(&app, EASTWARD, json!({"link_tag": "boat", "partial": true}));
    assert!(by_boat["found"] == false && points_of(&by_boat).last() == Some(&[30.0, 5.0]), "{by_boat}");
    let wide = path(&app, EASTWARD, json!({"links": true, "margin": 2, "precision": "f32"}));
    assert!(distance(points_of(&wide)[1], [8.0, 5.0]) < 1e-5 && wide["found"] == true, "{wide}");
    let barred = json!({"links": true, "avoid": [{"point": [20, 5], "radius": 1}]});
    assert_eq!(path(&app, EASTWARD, barred)["found"], false);
}

#[test]
fn max_length_stays_a_length() {
    let app = islands();
    let found =
        |max_length: f64| path(&app, EASTWARD, json!({"links": true, "max_length": max_length}))["found"].take();
    assert_eq!([found(40.0), found(39.0)], [true, false]);
    for (max_length, end) in [(12, 10.0), (20, 25.0)] {
        let partial = path(&app, EASTWARD, json!({"links": true, "max_length": max_length, "partial": true}));
        assert!(distance(*points_of(&partial).last().unwrap(), [end, 5.0]) < 1e-9, "{partial}");
    }
    // Out and back by teleporter is cheaper than a short walk, and longer.
    for (id, from, to) in [("out", [1, 1], [49, 9]), ("back", [49, 9], [9, 9])] {
        app.put(&format!("/zones/{id}"), &json!({"link": {"from": from, "to": to, "cost": 0.5}})).expect(201);
    }
    let cost = |max_length| {
        path(&app, [[1.0, 1.0], [9.0, 9.0]], json!({"links": true, "max_length": max_length}))["cost"].take()
    };
    assert_eq!([cost(100), cost(50)], [1.0, 128f64.sqrt()]);
}

#[test]
fn walks_and_samples_are_uniform_over_all_that_links_reach() {
    let app = islands();
    let ends = |mut body: Value| {
        (body["links"], body["seed"]) = (json!(true), json!("rat"));
        body["queries"] = json!(vec![json!({"point": [25, 5]}); 10_000]);
        let walks = app.post("/zones/ground/wander", &body).expect(200)["results"].take();
        Vec::from_iter(walks.as_array().unwrap().iter().map(|walk| *points_of(walk).last().unwrap()))
    };
    let uniform = |seed, accept: fn(Xy) -> bool| {
        let mut random = Random::new(seed);
        let points = std::iter::repeat_with(move || random.point(FIELD)).map(|[x, y]| [x / 2.0, y / 10.0]);
        points.filter(move |&point| point[0] % 20.0 < 10.0 && accept(point))
    };
    let cell = |point: Xy| point.map(|number| (number / 2.0) as i64);
    assert_only_ours_passes(&ends(json!({})), uniform(1, |_| true), uniform(2, |[x, _]| x > 10.0), cell);
    let [by_the_crow, on_foot]: [fn(Xy) -> bool; 2] = [
        |point| distance(point, [25.0, 5.0]) <= 19.0,
        |point| (20.0..30.0).contains(&point[0]) || [10.0, 40.0].iter().any(|&x| distance(point, [x, 5.0]) <= 4.0),
    ];
    assert_only_ours_passes(&ends(json!({"radius": 19})), uniform(1, by_the_crow), uniform(2, on_foot), cell);
    assert_only_ours_passes(&ends(json!({"max_length": 19})), uniform(1, on_foot), uniform(2, by_the_crow), cell);

    let reached = |start: Xy, option: &str, value: Value| {
        let sample = app.post("/zones/ground/sample", &json!({"n": 200, "reachable_from": [start], option: value}));
        std::collections::BTreeSet::from_iter(points_of(&sample.expect(200)).iter().map(|[x, _]| *x as i64 / 20))
    };
    assert_eq!(reached(EASTWARD[0], "links", json!(true)), [0, 1, 2].into());
    assert_eq!(reached(EASTWARD[0], "link_tag", json!("boat")), [0, 1].into());
    assert_eq!(reached(EASTWARD[1], "links", json!(true)), [2].into());
}

#[test]
fn a_ladder_joins_the_floors_at_its_ends() {
    let floor = |y: i32| [[0, y, 0], [10, y, 0], [10, y, 10], [0, y, 10]];
    let mesh = json!({"vertices": ([floor(0), floor(6)].concat()), "triangles": [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7]});
    let ladder = json!({"id": "ladder", "plane": "xz", "link": {"from": [4, 0.2, 5], "to": [4, 6.2, 5]}});
    let app = app_with(json!([{"id": "house", "plane": "xz", "mesh": mesh}, ladder]));
    let up = || {
        app.get("/zones/house/path?from_x=1&from_y=0&from_z=5&to_x=1&to_y=6&to_z=5&links=true&margin=0.5").expect(200)
    };
    assert_eq!(crate::floors::points(&up()), [[1.0, 0.0, 5.0], [4.0, 0.0, 5.0], [4.0, 6.0, 5.0], [1.0, 6.0, 5.0]]);
    assert_eq!([&up()["length"], &up()["cost"]], [6.0, 12.0]);
    app.patch("/zones/ladder", &json!({"link": {"to": {"y": 9}}})).expect(200);
    assert!(up()["found"] == false && up()["warnings"][0].as_str().unwrap().contains("`to` joins nothing"), "{}", up());
}

#[test]
fn a_door_opens_and_shuts_with_no_area_rebuilt() {
    let app = islands();
    let ask = || {
        app.get("/zones/ground/path?from_x=5&from_y=5&to_x=25&to_y=5&links=true&margin=1&exclude_tag=boat").expect(200)
    };
    assert_eq!(ask()["found"], true);
    app.patch("/zones/ferry", &json!({"transform": {"position": [2, 0]}})).expect(200);
    let unused = ask();
    assert!(unused["found"] == false && unused["warnings"].to_string().contains(r#"\"ferry\" is unused"#), "{unused}");
    app.patch("/zones/ferry", &json!({"link": {"radius": 2}})).expect(200);
    assert_eq!(ask()["found"], true);
    app.delete("/zones/ferry");
    assert_eq!(ask()["found"], false);
    assert_eq!(app.metric("zonekeeper_area_builds_total"), Some(1.0));
}

#[test]
fn a_link_is_kept_as_a_zone_is_and_is_no_place() {
    let app = islands();
    let ferry = app.get("/zones/ferry").expect(200);
    let ends = json!({"from": {"x": 10.0, "y": 5.0}, "to": {"x": 20.0, "y": 5.0}, "one_way": false, "cost": 10.0, "radius": 0.0});
    assert_eq!((&ferry["link"], &ferry["definition"]["link"]), (&ends, &json!({"from": [10, 5], "to": [20, 5]})));
    assert_eq!(app.get("/zones?tag=boat").expect(200)["zones"][0]["id"], "ferry");
    assert_eq!(app.get("/locate?x=10&y=5").expect(200)["zones"], json!(["ground"]));
    assert!(!app.get("/nearby?x=15&y=5&radius=50&tag=boat").text().contains(r#""ferry""#));
    assert_eq!(app.get("/sample?tag=boat").expect(200)["complete"], false);
    for url in
        ["ferry/contains?x=1&y=1", "ferry/sample", "ferry/mesh", "ferry/wander?x=1&y=1", "ground/sample?exclude=ferry"]
    {
        let refusal = app.get(&format!("/zones/{url}")).expect_error(400, "invalid_request");
        assert!(refusal["detail"].as_str().unwrap().contains("is a link"), "{refusal}");
    }

    let taken =
        |app: &TestApp, world: &str| path(app, EASTWARD, json!({"links": true, "world": world}))["links"].take();
    app.put("/worlds/match", &json!({"copy_of": "default"})).expect(201);
    assert_eq!(taken(&app, "match"), taken(&app, "default"));
    for format in ["zones", "geojson"] {
        let other = TestApp::start();
        other.request("POST", "/import").body(app.get(&format!("/export?format={format}")).body).send().expect(200);
        assert_eq!(taken(&other, "default"), taken(&app, "default"));
    }
    app.put("/zones/ferry?world=match", &json!({"polygon": rectangle(10.0, 0.0, 20.0, 10.0)})).expect(200);
    assert_eq!([taken(&app, "match"), taken(&app, "default")].map(|links| links.as_array().unwrap().len()), [0, 2]);
}

#[test]
fn a_bad_link_is_refused_by_name() {
    let app = TestApp::start();
    let with = |field: &str, value: Value| {
        let mut link = json!({"from": [0, 0], "to": [1, 1]});
        link[field] = value;
        json!({"link": link})
    };
    for (body, field) in [
        (with("cost", json!(0)), "link.cost"),
        (with("cost", json!(-1)), "link.cost"),
        (with("cost", json!("dear")), "link.cost"),
        (with("radius", json!(-1)), "link.radius"),
        (with("to", json!({"x": 1})), "link.to.y"),
        (with("to", json!(null)), "link.to"),
        (with("to", json!([0, 0])), "link.to"),
        (json!({"link": {"from": [0, 0], "to": [1, 1]}, "polygon": rectangle(0.0, 0.0, 1.0, 1.0)}), "link"),
        (json!({"link": {"from": [0, 0], "to": [1, 1]}, "height": {"min": 0}}), "height"),
    ] {
        assert_eq!(app.put("/zones/ladder", &body).expect_error(400, "invalid_request")["field"], field, "{body}");
    }
    // Unity's `JsonUtility` writes a link that was never set so.
    let unset = json!({"from": [0, 0], "to": [0, 0], "cost": 0});
    app.put("/zones/pen", &json!({"link": unset, "polygon": rectangle(0.0, 0.0, 1.0, 1.0)})).expect(201);
    assert_eq!(app.get("/zones/pen/sample?links=true").expect(400)["field"], "links");
}
