//! Weighted samples: the density is the weight of the first entry that holds a point.

use std::iter::repeat_with;

use serde_json::{Value, json};

use super::oracle::{Random, Scene, Xy, closest_pair, depth, points_of, rectangle, unpack};
use super::uniformity::{WINDOW, assert_only_ours_passes, cell};
use super::{app_with, assert_contained};
use crate::harness::TestApp;

const SAMPLES: usize = 20_000;

/// Overlapping zones on the window, in the order of [`weights`], each with its weight.
fn layers() -> [(Vec<Xy>, f64); 4] {
    [
        (vec![[4.0, -1.0], [5.0, -1.0], [7.0, 11.0], [6.0, 11.0]], 0.5),
        (vec![[3.0, 6.0], [9.0, 5.0], [8.0, 12.0]], 0.0),
        (rectangle(1.0, 1.0, 7.0, 7.0), 4.0),
        (vec![[5.0, 2.0], [12.0, 1.0], [6.0, 5.0]], 4.0),
    ]
}

fn weights() -> Value {
    json!([{"zone": "road", "weight": 0.5}, {"zone": "lake", "weight": 0}, {"tag": "town", "weight": 4}])
}

fn county() -> TestApp {
    let [road, lake, west, east] = layers().map(|(ring, _)| ring);
    app_with(json!([
        {"id": "zone", "polygon": rectangle(0.0, 0.0, 10.0, 10.0), "tags": ["land"]},
        {"id": "road", "polygon": road},
        {"id": "lake", "polygon": lake, "tags": ["water"]},
        {"id": "west", "polygon": west, "tags": ["town"]},
        {"id": "east", "polygon": east, "tags": ["town"]},
        {"id": "fort", "polygon": rectangle(2.0, 2.0, 3.0, 3.0), "tags": ["out"]},
    ]))
}

/// Compares `ours` with rejection sampling, and with a twin that gives each zone its share, ignoring overlaps.
#[track_caller]
fn assert_weighted(ours: &[Xy], scene: &Scene) {
    const MOST: f64 = 9.0;
    let layers = &layers();
    let holding = |point| layers.iter().filter(move |(ring, _)| depth(std::slice::from_ref(ring), point) >= 0.0);
    let thinned = |seed, combine: fn(f64, f64) -> f64| {
        let (mut random, points) = (Random::new(seed + 100), scene.by_rejection(WINDOW, Random::new(seed)));
        let density = move |point| holding(point).map(|&(_, weight)| weight).reduce(combine).unwrap_or(1.0);
        points.filter(move |&point| random.between(0.0, MOST) < density(point))
    };
    assert_only_ours_passes(ours, thinned(1, |first, _| first), thinned(2, |sum, weight| sum + weight), cell);
}

fn square() -> Scene {
    Scene { rings: vec![rectangle(0.0, 0.0, 10.0, 10.0)], ..Scene::default() }
}

#[test]
fn where_zones_overlap_the_first_entry_gives_the_density() {
    let request = json!({"n": SAMPLES, "seed": "loot", "weights": weights()});
    assert_weighted(&unpack(&county().post("/zones/zone/sample?format=binary", &request).body), &square());
}

#[test]
fn weights_hold_over_the_zones_of_a_tag() {
    let request = json!({"n": SAMPLES / 2, "seed": "loot", "weights": weights()});
    assert_weighted(&points_of(&county().post("/sample?tag=land", &request).expect(200)), &square());
}

#[test]
fn weights_hold_over_what_the_constraints_leave() {
    let (excluded, near) = (vec![rectangle(2.0, 2.0, 3.0, 3.0)], Some(([5.0, 4.0], 4.5)));
    let scene = Scene { excluded, near, margin: 0.4, avoid: vec![([3.0, 5.0], 2.5), ([8.0, 2.0], 1.0)], ..square() };
    let mut request = scene.request(SAMPLES / 3, "loot");
    request["weights"] = weights();
    assert_weighted(&unpack(&county().post("/zones/zone/sample?format=binary", &request).body), &scene);
}

#[test]
fn a_seed_repeats_in_every_spelling_and_a_smaller_count_gives_the_first_points() {
    let app = county();
    for constraint in ["", "&margin=1", "&min_distance=0.2"] {
        let path = |n: usize| format!("/zones/zone/sample?seed=a&n={n}{constraint}");
        let all = points_of(&app.get(&format!("{}&weight=water:0&weight=town:5", path(100))).expect(200));
        let weights = json!([{"tag": "water", "weight": 0}, {"tag": "town", "weight": 5}]);
        assert_eq!(points_of(&app.post(&path(7), &json!({"weights": weights})).expect(200)), all[..7]);
        assert_ne!(points_of(&app.get(&format!("{}&weight=water:0&weight=town:6", path(100))).expect(200)), all);
    }
}

#[test]
fn a_tag_in_a_query_string_may_have_colons_of_its_own() {
    let app = app_with(json!([
        {"id": "zone", "polygon": rectangle(0.0, 0.0, 10.0, 10.0)},
        {"polygon": rectangle(0.0, 0.0, 9.0, 10.0), "tags": ["biome:sea"]},
    ]));
    let points = points_of(&app.get("/zones/zone/sample?n=50&weight=biome:sea:0").expect(200));
    assert!(points.len() == 50 && points.iter().all(|&[x, _]| x > 9.0));
}

#[test]
fn a_tag_that_matches_nothing_gets_a_warning() {
    let reply = county().get("/zones/zone/sample?weight=watr:0").expect(200);
    assert_eq!(reply["warnings"], json!([r#"no zone has the tag "watr"; did you mean "water"?"#]));
}

#[test]
fn a_change_to_a_weighted_zone_shows_in_the_next_reply() {
    let app = county();
    let in_lake = || {
        let points = points_of(&app.get("/zones/zone/sample?n=500&weight=water:1e9").expect(200));
        points.into_iter().filter(|&point| depth(&[layers()[1].0.clone()], point) >= 0.0).count()
    };
    assert_eq!(in_lake(), 500);
    app.patch("/zones/lake", &json!({"transform": {"position": [0, -7]}})).expect(200);
    assert_eq!(in_lake(), 0);
    app.patch("/zones/lake", &json!({"transform": null})).expect(200);
    app.patch("/zones/lake", &json!({"tags": ["dry"]})).expect(200);
    assert!((30..200).contains(&in_lake()));
}

#[test]
fn no_float_is_rounded_onto_a_zone_of_no_weight() {
    // Floats are 1/8 apart here, so rounding puts many points on the boundaries.
    let at = |ring: Vec<Xy>| Vec::from_iter(ring.into_iter().map(|point| point.map(|number| number + 2e6)));
    let app = app_with(json!([
        {"id": "zone", "polygon": at(rectangle(0.0, 0.0, 2.0, 2.0))},
        {"id": "across", "polygon": at(vec![[-1.0, -1.0], [3.0, 3.0], [-1.3, 3.1]]), "tags": ["water"]},
        {"id": "beside", "polygon": at(rectangle(2.0, 0.0, 3.0, 2.0)), "tags": ["water"]},
    ]));
    for constraint in ["", "&near_x=2000001&near_y=2000001&radius=9"] {
        let path = format!("/zones/zone/sample?n=300&seed=a&precision=f32&weight=water:0{constraint}");
        let reply = app.get(&path).expect(200);
        assert_eq!(reply["complete"], true);
        assert_contained(&app, "zone", &reply["points"], true);
        let points: Vec<Xy> = points_of(&reply).into_iter().flat_map(|p| [p, p.map(|n| f64::from(n as f32))]).collect();
        let located = app.post("/locate?tag=water", &json!({"points": points})).expect(200);
        assert_eq!(located["results"], json!(vec![json!({"zones": []}); 600]));
    }
}

#[test]
fn when_the_heavy_zone_is_blocked_or_full_the_rest_is_found_with_little_work() {
    let app = TestApp::with_flags(&["--max-work", "3000000"]);
    let zones = [("zone", rectangle(0.0, 0.0, 10.0, 10.0)), ("town", vec![[4.0, 4.0], [6.0, 4.2], [5.0, 6.0]])];
    app.post("/zones", &json!({"zones": zones.clone().map(|(id, ring)| json!({"id": id, "polygon": ring}))}))
        .expect(201);
    let sample = |mut request: Value| {
        (request["weights"], request["seed"]) = (json!([{"zone": "town", "weight": 1e12}]), json!("a"));
        points_of(&app.post("/zones/zone/sample?n=100", &request).expect(200))
    };
    let in_town = |points: &[Xy]| points.iter().filter(|&&point| depth(&[zones[1].1.clone()], point) >= 0.0).count();
    let discs = json!([{"point": [4.2, 5], "radius": 1.4}, {"point": [5.8, 5], "radius": 1.4}]);
    for avoid in [discs, json!([{"zone": "town"}])] {
        let points = sample(json!({"avoid": avoid}));
        assert_eq!((points.len(), in_town(&points)), (100, 0));
    }
    let spaced = sample(json!({"min_distance": 0.5}));
    assert!(spaced.len() == 100 && closest_pair(&spaced) >= 0.5);
    assert!(in_town(&spaced) >= 5 && in_town(&spaced[..in_town(&spaced)]) == in_town(&spaced));
}

#[test]
fn each_of_many_entries_has_its_own_share() {
    let strip = |index: u32| rectangle(f64::from(index) / 4.0, -1.0, 11.0, 11.0);
    let strips = (0..40).map(|index| json!({"id": format!("from-{index}"), "polygon": strip(index)}));
    let app = app_with(strips.chain([json!({"id": "zone", "polygon": rectangle(0.0, 0.0, 10.0, 10.0)})]).collect());
    // Each strip reaches under all of those before it in the list.
    let weights: Value =
        (0..40).rev().map(|index| json!({"zone": format!("from-{index}"), "weight": index % 4})).collect();
    let ours =
        unpack(&app.post("/zones/zone/sample?format=binary&seed=a", &json!({"n": SAMPLES, "weights": weights})).body);
    let (mut fair, mut even) = (Random::new(1), Random::new(2));
    let fair = repeat_with(|| (fair.point(WINDOW), fair.between(0.0, 3.0)));
    let fair = fair.filter(|&([x, _], level)| level < (4.0 * x).floor() % 4.0).map(|(point, _)| point);
    assert_only_ours_passes(&ours, fair, repeat_with(|| even.point(WINDOW)), |[x, _]| (4.0 * x) as i64);
}

#[test]
fn bad_weights_are_refused_with_the_entry_and_the_cause() {
    let app = county();
    let cases = [
        (json!({"tag": "town", "weight": -1}), ".weight", "cannot be negative"),
        (json!({"tag": "town", "weight": 1e16}), ".weight", "at most 1e15"),
        (json!({"tag": "town"}), ".weight", "required"),
        (json!({"weight": 1}), "", "tag or a zone"),
        (json!({"tag": "town", "zone": "lake", "weight": 1}), "", "both"),
        (json!({"zone": "zone", "weight": 0}), ".weight", "0 everywhere"),
    ];
    for (bad, field, cause) in cases {
        for path in ["/zones/zone/sample", "/sample?tag=land"] {
            let refusal = app.post(path, &json!({"weights": [{"tag": "nothing", "weight": 2}, bad]}));
            let problem = refusal.expect_error(400, "invalid_request");
            assert_eq!(problem["field"], format!("weights[1]{field}"), "{problem}");
            assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
        }
    }
    let unknown = app.post("/zones/zone/sample", &json!({"weights": [{"zone": "lkae", "weight": 1}]}));
    assert_eq!(unknown.expect_error(404, "zone_not_found")["field"], "weights[0].zone");
    for bad in ["town", "town:", ":5", "town:five", "town:-1", "town:1,5", "town:NaN"] {
        let refusal = app.get(&format!("/zones/zone/sample?weight=water:1&weight={bad}"));
        assert_eq!(refusal.expect_error(400, "invalid_request")["field"], "weight[1]", "{bad}");
    }
    let twice = app.post("/zones/zone/sample?weight=town:2", &json!({"weights": weights()}));
    assert_eq!(twice.expect_error(400, "invalid_request")["field"], "weights");
    let many = app.post("/zones/zone/sample", &json!({"weights": vec![json!({"tag": "a", "weight": 1}); 10_001]}));
    assert_eq!(many.expect_error(413, "too_large")["field"], "weights");
}
