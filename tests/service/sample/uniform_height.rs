//! `height=uniform`: points fill the space between a zone's floor and its ceiling.

use std::iter::repeat_with;

use serde_json::{Value, json};

use super::oracle::{Random, Xy, rectangle};
use super::uniformity::{WINDOW, assert_only_ours_passes, cell};
use super::{app_with, assert_contained};
use crate::harness::TestApp;

/// Each point's x and height.
fn side_view(reply: &Value) -> Vec<Xy> {
    let view = |point: &Value| ["x", "z"].map(|axis| point[axis].as_f64().unwrap());
    reply["points"].as_array().unwrap().iter().map(view).collect()
}

fn lake() -> TestApp {
    let sloping_bed = [[0, 0, 0], [10, 0, 5], [10, 10, 5], [0, 10, 0]];
    app_with(json!([
        {"id": "lake", "polygon": rectangle(0.0, 0.0, 10.0, 10.0), "height": {"min": 0, "max": 10}, "tags": ["water"]},
        {"id": "river", "polygon": sloping_bed, "height": {"min": 0, "max": 10}},
        {"id": "spring", "polygon": rectangle(0.0, 0.0, 3.0, 10.0), "height": {"min": 6, "max": 8}, "tags": ["water"]},
        {"id": "sky", "polygon": rectangle(0.0, 0.0, 1.0, 1.0), "height": {"min": 10}},
        {"id": "film", "polygon": rectangle(0.0, 0.0, 1.0, 1.0), "height": {"min": 0.1, "max": 0.100_000_03}},
    ]))
}

#[test]
fn heights_are_uniform_and_independent_of_the_place() {
    let app = lake();
    for path in ["lake/sample?", "river/sample?", "lake/sample?near_x=5&near_y=5&radius=99&"] {
        let ours = side_view(&app.get(&format!("/zones/{path}n=10000&seed=fish&height=uniform")).expect(200));
        let (mut fair, mut biased) = (Random::new(1), Random::new(2));
        // As if the height reused a random number of the place, now and then.
        let reusing = repeat_with(|| (biased.point(WINDOW), biased.between(0.0, 1.0) < 0.2));
        let reusing = reusing.map(|([x, height], reuses)| [x, if reuses { x } else { height }]);
        assert_only_ours_passes(&ours, repeat_with(|| fair.point(WINDOW)), reusing, cell);
    }
}

#[test]
fn where_zones_of_a_tag_overlap_the_height_is_from_the_zone_that_is_named() {
    let ours = side_view(&lake().get("/sample?tag=water&n=6000&seed=fish&height=uniform").expect(200));
    let (mut fair, mut biased) = (Random::new(1), Random::new(2));
    let fair =
        repeat_with(|| fair.point(WINDOW)).map(|[x, height]| [x, if x < 3.0 { 6.0 + height / 5.0 } else { height }]);
    assert_only_ours_passes(&ours, fair, repeat_with(|| biased.point(WINDOW)), cell);
}

#[test]
fn a_seed_gives_the_same_heights_in_every_format_and_floats_stay_in_the_range() {
    let app = lake();
    let path = |rest: &str| format!("/zones/lake/sample?seed=a&height=uniform&{rest}");
    let shown = side_view(&app.get(&path("n=5000")).expect(200));
    let packed = app.get(&path("n=6000&format=binary&dims=3")).body;
    let numbers: Vec<f64> = packed.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    assert!(numbers.chunks(3).map(|point| [point[0], point[2]]).take(5000).eq(shown.iter().copied()));
    assert!(app.get(&path("n=1&format=csv")).text().trim_end().ends_with(&format!(",{}", shown[0][1])));

    let reply = app.get("/zones/film/sample?n=200&height=uniform&precision=f32").expect(200);
    assert_eq!(reply["complete"], true);
    assert_contained(&app, "film", &reply["points"], true);
}

#[test]
fn a_zone_without_both_ends_is_refused_by_name() {
    let app = lake();
    for path in ["/zones/sky/sample?height=uniform", "/sample?height=uniform&n=0"] {
        let problem = app.get(path).expect_error(400, "invalid_request");
        assert!(problem["field"] == "height" && problem["detail"].as_str().unwrap().contains("sky"), "{problem}");
    }
    assert_eq!(app.get("/zones/lake/sample?height=keep").expect_error(400, "invalid_request")["field"], "height");
}
