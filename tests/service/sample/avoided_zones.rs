//! `{"zone": id}` in `avoid`: it counts as `exclude` does, with nothing built for it.

use serde_json::json;

use super::app_with;
use super::oracle::{Random, Scene, Xy, points_of, rectangle, unpack};
use super::uniformity::{WINDOW, assert_only_ours_passes, cell};
use crate::harness::TestApp;

#[test]
fn points_stay_uniform_in_the_little_that_avoided_zones_and_their_margins_leave() {
    let star = Random::new(3).star([5.0, 5.0], 4.0, 8.0, 12);
    for margin in [0.0, 0.2] {
        let excluded = vec![star.clone(), rectangle(8.0, -1.0, 11.0, 4.0)];
        let scene = Scene { rings: vec![rectangle(0.0, 0.0, 10.0, 10.0)], excluded, margin, ..Scene::default() };
        let app = app_with(json!([
            {"id": "zone", "paths": scene.rings},
            {"id": "boss", "polygon": scene.excluded[0]},
            {"id": "door", "polygon": scene.excluded[1]},
        ]));
        let request = json!({"n": 3000, "seed": "a", "margin": margin, "avoid": [{"zone": "boss"}, {"zone": "door"}]});
        let ours = unpack(&app.post("/zones/zone/sample?format=binary", &request).body);
        assert!(ours.len() == 3000 && ours.iter().all(|&point| scene.slack(point) > 0.0));
        let too_wary = Scene { margin: margin + 0.2, ..scene.clone() };
        let (fair, biased) =
            (scene.by_rejection(WINDOW, Random::new(1)), too_wary.by_rejection(WINDOW, Random::new(2)));
        assert_only_ours_passes(&ours, fair, biased, |point| (cell(point), scene.slack(point) < 0.1));
    }
}

#[test]
fn a_millionth_is_found_and_no_room_is_proved_with_little_work_and_nothing_cached() {
    let app = TestApp::with_flags(&["--max-work", "2000000"]);
    let ring = Random::new(4).star([50.0, 50.0], 30.0, 50.0, 40);
    let zones = json!([
        {"id": "zone", "polygon": ring},
        {"id": "storm", "polygon": ring, "holes": [rectangle(60.0, 60.0, 60.07, 60.07)]},
    ]);
    app.post("/zones", &json!({"zones": zones})).expect(201);
    app.get("/zones/zone/sample?min_distance=1").expect(200);
    let cached_without_avoid = app.metric("zonekeeper_area_cache_bytes").unwrap();
    let sample = |id: &str| app.post("/zones/zone/sample?n=20&seed=a", &json!({"avoid": [{"zone": id}]})).expect(200);
    let in_the_eye = |point: &Xy| point.iter().all(|number| (60.0..60.07).contains(number));
    assert_eq!(points_of(&sample("storm")).into_iter().filter(in_the_eye).count(), 20);
    assert_eq!(sample("zone"), json!({"seed": "a", "complete": false, "points": []}));
    assert_eq!(app.metric("zonekeeper_area_cache_bytes"), Some(cached_without_avoid));
}

#[test]
fn no_float_is_rounded_onto_an_avoided_zone_and_an_unknown_one_is_named() {
    // Floats are 1/8 apart here.
    let app = app_with(json!([
        {"id": "zone", "polygon": rectangle(2e6, 0.0, 2e6 + 1.0, 1.0)},
        {"id": "door", "polygon": rectangle(2e6 + 0.5, 0.0, 2e6 + 1.0, 1.0)},
    ]));
    let reply = app.post("/zones/zone/sample?n=200&precision=f32", &json!({"avoid": [{"zone": "door"}]})).expect(200);
    assert_eq!(points_of(&reply).into_iter().filter(|&[x, _]| x < 2e6 + 0.45).count(), 200);
    let unknown = app.post("/sample", &json!({"avoid": [{"point": [0, 0], "radius": 1}, {"zone": "dor"}]}));
    assert_eq!(unknown.expect_error(404, "zone_not_found")["field"], "avoid[1].zone");
}
