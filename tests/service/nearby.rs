//! `/nearby`: which zones are nearest to these points?

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::locate::{create, rect};
use crate::sample::oracle::{Random, Xy, depth, distance, points_of};

fn ids(result: &Value) -> Vec<&str> {
    result["zones"].as_array().unwrap().iter().map(|zone| zone["id"].as_str().unwrap()).collect()
}

fn village() -> TestApp {
    let app = TestApp::start();
    let zones = json!([
        {"id": "inn", "rect": rect([10.0, 0.0], [20.0, 10.0]), "tags": ["safe"]},
        {"id": "hut", "rect": rect([-12.0, 0.0], [-10.0, 10.0]), "tags": ["safe"]},
        {"id": "shrine", "rect": rect([-50.0, 13.0], [50.0, 90.0]), "priority": 1},
        {"id": "mud", "rect": rect([-1.0, 0.0], [1.0, 4.0])},
    ]);
    create(&app, zones);
    app
}

#[test]
fn the_nearest_zone_comes_with_its_distance_and_closest_point() {
    let app = village();
    let nearest = |query: &str| app.get(&format!("/nearby?{query}")).expect(200);
    assert_eq!(nearest("x=7&y=-4"), json!({"zones": [{"id": "inn", "distance": 5.0, "point": {"x": 10.0, "y": 0.0}}]}));
    assert_eq!(nearest("x=0.5&y=3"), json!({"zones": [{"id": "mud", "distance": 0.0, "point": {"x": 0.5, "y": 3.0}}]}));
    assert_eq!(nearest("x=-1&y=0.3&tag=safe")["zones"][0]["point"], json!({"x": -10.0, "y": 0.3}));
    assert_eq!(nearest("x=1e15&y=-1e15&tag=safe&limit=9")["zones"].as_array().unwrap().len(), 2);
    assert_eq!(nearest("x=0&y=0&world=moon")["zones"], json!([]));
}

#[test]
fn ties_come_in_the_order_of_locate_and_the_radius_is_inclusive() {
    let app = village();
    for (query, expected) in [
        ("limit=9", &["mud", "shrine", "hut", "inn"][..]),
        ("limit=2", &["mud", "shrine"]),
        ("tag=safe", &["hut"]),
        ("limit=9&radius=10", &["mud", "shrine", "hut", "inn"]),
        ("limit=9&radius=9.999999999999998", &["mud"]),
        ("limit=9&radius=0", &["mud"]),
        ("tag=safe&radius=5", &[]),
    ] {
        assert_eq!(ids(&app.get(&format!("/nearby?x=0&y=3&{query}")).expect(200)), expected, "{query}");
    }
}

#[test]
fn a_batch_takes_options_in_either_place_and_describes_each_zone_once() {
    let app = village();
    let points = json!([[9, 1], {"X": 30, "Y": 1}, "(-9, 5)", [0, -99]]);
    let reply = app.post("/nearby?tag=safe&radius=10&details=true", &json!({"points": points})).expect(200);
    let results: Vec<_> = reply["results"].as_array().unwrap().iter().map(ids).collect();
    assert_eq!(results, [&["inn"][..], &["inn"], &["hut"], &[]]);
    let described: Vec<_> = reply["details"].as_array().unwrap().iter().map(|zone| &zone["id"]).collect();
    assert_eq!(described, ["inn", "hut"]);
    let in_body = json!({"points": points, "tag": "safe", "radius": 10, "details": true});
    assert_eq!(app.post("/nearby", &in_body).expect(200), reply);
    assert_eq!(app.post("/nearby?radius=3", &in_body).expect_error(400, "invalid_request")["field"], "radius");
}

#[test]
fn distance_is_in_the_plane_unless_the_point_gives_a_height() {
    let app = TestApp::start();
    let height = json!({"min": 30, "max": 35});
    create(&app, [json!({"id": "loft", "plane": "xz", "rect": rect([0.0; 2], [9.0; 2]), "height": height})]);
    let expected = json!([{"id": "loft", "distance": 2.0, "point": {"x": 9.0, "y": 30.0, "z": 4.0}}]);
    assert_eq!(app.get("/nearby?x=11&z=4").expect(200)["zones"], expected);
    assert_eq!(app.get("/nearby?x=12&y=26&z=4").expect(200)["zones"][0]["distance"], 5.0);
    assert_eq!(app.get("/nearby?x=11&y=0").expect_error(400, "invalid_request")["field"], "z");
}

#[test]
fn neighbours_among_many_zones_agree_with_a_loop_over_all_of_them() {
    const FIELD: [Xy; 2] = [[0.0; 2], [500.0; 2]];
    let (app, mut random) = (TestApp::start(), Random::new(6));
    let centers: Vec<Xy> = (0..600).map(|_| random.point(FIELD)).collect();
    let rings: Vec<Vec<Xy>> = centers.into_iter().map(|center| random.star(center, 2.0, 15.0, 5)).collect();
    // So few have the rare tag that searches give up on the world's index.
    let tag_of = |id: usize| if id.is_multiple_of(97) { "rare" } else { "common" };
    let zone = |(id, ring)| json!({"id": format!("{id}"), "polygon": ring, "priority": 999 - id, "tags": [tag_of(id)]});
    create(&app, rings.iter().enumerate().map(zone).collect::<Value>());

    let points: Vec<Xy> = (0..60).map(|_| random.point([[-100.0; 2], [600.0; 2]])).collect();
    let ranked = |&point: &Xy| {
        let mut all: Vec<(f64, usize)> =
            (0..rings.len()).map(|id| ((-depth(&rings[id..=id], point)).max(0.0), id)).collect();
        all.sort_by(|one, other| one.partial_cmp(other).unwrap());
        all
    };
    let rankings: Vec<_> = points.iter().map(ranked).collect();
    for (limit, radius, tag) in [(1, 1e9, "common"), (100, 1e9, "common"), (5, 20.0, "common"), (3, 1e9, "rare")] {
        let reply =
            app.post("/nearby", &json!({"points": points, "limit": limit, "radius": radius, "tag": tag})).expect(200);
        for (index, &point) in points.iter().enumerate() {
            let expected = rankings[index].iter().filter(|&&(far, id)| far <= radius && tag_of(id) == tag).take(limit);
            let result = &reply["results"][index];
            assert_eq!(ids(result), expected.clone().map(|(_, id)| id.to_string()).collect::<Vec<_>>(), "{point:?}");
            for (found, &(far, id)) in result["zones"].as_array().unwrap().iter().zip(expected) {
                let closest = ["x", "y"].map(|axis| found["point"][axis].as_f64().unwrap());
                let errors = [found["distance"].as_f64().unwrap() - far, distance(closest, point) - far];
                assert!(
                    errors.iter().all(|error| error.abs() < 1e-9) && depth(&rings[id..=id], closest) > -1e-9,
                    "{found}"
                );
            }
        }
    }
}

#[test]
fn a_rare_tag_costs_little_however_many_zones_lack_it() {
    // Passing over all 2,000 zones for each of 300 points would take several times this much work.
    let app = TestApp::with_flags(&["--max-work", "500000"]);
    let tree = |index: i32| {
        let [x, y] = [index % 50, index / 50].map(f64::from);
        json!({"rect": rect([x, y], [x + 0.5, y + 0.5]), "tags": [if index == 1999 { "safe" } else { "tree" }]})
    };
    for first in (0..2000).step_by(250) {
        create(&app, (first..first + 250).map(tree).collect::<Value>());
    }
    let reply = app.post("/nearby?tag=safe", &json!({"points": vec![[19, -1]; 300]})).expect(200);
    let distances = reply["results"].as_array().unwrap().iter().map(|result| result["zones"][0]["distance"].as_f64());
    assert_eq!(Vec::from_iter(distances), [Some(50.0); 300]);
}

#[test]
fn no_shape_or_search_names_a_composed_zone_but_a_weight_may() {
    let app = TestApp::start();
    let tree = |index: i32| json!({"rect": rect([f64::from(index), 0.0], [f64::from(index) + 0.5, 1.0])});
    create(&app, (0..300).map(tree).collect::<Value>());
    let zones = json!([
        {"id": "inn", "rect": rect([400.0, 0.0], [404.0, 1.0]), "tags": ["safe"]},
        {"id": "bar", "rect": rect([400.0, 0.0], [403.0, 1.0])},
        {"id": "beds", "compose": [{"add": "inn"}, {"subtract": "bar"}], "tags": ["safe"], "priority": 9},
        {"id": "all", "compose": [{"add_tag": "safe"}]},
    ]);
    create(&app, zones);
    assert_eq!(ids(&app.get("/nearby?x=0&y=0&tag=safe&limit=9").expect(200)), ["inn"]);
    assert_eq!(ids(&app.get("/nearby?x=404&y=0&radius=2&limit=9").expect(200)), ["inn", "bar"]);
    let touched = app.post("/overlap", &json!({"shapes": [{"circle": {"center": [404, 0], "radius": 0.5}}]}));
    assert_eq!(touched.expect(200)["results"], json!([{"zones": ["inn"]}]));

    let in_beds = |zone: &str, weight: Value| {
        let reply = app.post(&format!("/zones/{zone}/sample?n=100&seed=a"), &json!({"weights": [weight]})).expect(200);
        points_of(&reply).iter().filter(|[x, _]| *x >= 403.0).count()
    };
    for zone in ["inn", "all"] {
        assert_eq!(in_beds(zone, json!({"zone": "beds", "weight": 1e9})), 100);
        assert_eq!(in_beds(zone, json!({"zone": "beds", "weight": 0})), 0);
    }
    app.patch("/zones/bar", &json!({"rect": {"max": {"x": 401}}})).expect(200);
    assert!((20..50).contains(&in_beds("all", json!({"zone": "beds", "weight": 1e9}))));
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let app = village();
    for (query, field) in [("x=1", "y"), ("x=1&y=1&limit=0", "limit"), ("x=1&y=1&radius=-1", "radius")] {
        for world in ["default", "moon"] {
            let refusal = app.get(&format!("/nearby?{query}&world={world}"));
            assert_eq!(refusal.expect_error(400, "invalid_request")["field"], field);
        }
    }
    let refusal = app.post("/nearby", &json!({"points": [[1, 1], {"x": 1}]}));
    assert_eq!(refusal.expect_error(400, "invalid_request")["field"], "points[1].y");
}
