//! When areas are built, and when they are freed.

use serde_json::{Value, json};

use super::{rect, with};
use crate::harness::{TestApp, eventually};

const BUILDS: &str = "zonekeeper_area_builds_total";
const BYTES: &str = "zonekeeper_area_cache_bytes";
const TOO_LARGE: &str = "zonekeeper_areas_too_large_total";
const PATH: &str = "/zones/field/path?exclude_tag=solid&margin=0.5&from_x=1&from_y=1&to_x=59&to_y=59";

/// A field with 25 trees.
fn forest(flags: &[&str]) -> TestApp {
    let tree = |index: u32| {
        let center = [index % 5, index / 5].map(|count| 10 + 10 * count);
        json!({"id": format!("t{index}"), "tags": ["solid"], "circle": {"center": center, "radius": 1, "segments": 24}})
    };
    let zones: Value = (0..25).map(tree).chain([rect("field", [0.0, 0.0, 60.0, 60.0])]).collect();
    let app = TestApp::with_flags(flags);
    app.post("/zones", &json!({"zones": zones})).expect(201);
    app
}

fn builds_after_paths(app: &TestApp) -> f64 {
    (0..3).for_each(|_| drop(app.get(PATH).expect(200)));
    app.metric(BUILDS).unwrap()
}

fn move_tree(app: &TestApp, x: f64) {
    app.patch("/zones/t0", &json!({"transform": {"position": [x, 0]}})).expect(200);
}

#[test]
fn only_a_change_to_the_area_itself_builds_it_again() {
    let app = forest(&[]);
    assert_eq!(builds_after_paths(&app), 1.0);
    app.put("/zones/chest", &rect("chest", [3.0, 3.0, 4.0, 4.0])).expect(201);
    app.put("/zones/far", &with(rect("far", [900.0, 0.0, 901.0, 1.0]), json!({"tags": ["solid"]}))).expect(201);
    app.patch("/zones/t3", &json!({"name": "Oak", "tags": ["solid", "old"]})).expect(200);
    assert_eq!(builds_after_paths(&app), 1.0);

    // A door that opens and shuts by its tag has two areas, and both stay.
    for (tags, builds) in [(json!(["solid"]), 2.0), (json!([]), 2.0), (json!(["solid"]), 2.0)] {
        app.patch("/zones/chest", &json!({"tags": tags})).expect(200);
        assert_eq!(builds_after_paths(&app), builds);
    }
    move_tree(&app, 1.0);
    assert_eq!(builds_after_paths(&app), 3.0);
}

#[test]
fn tags_that_one_write_changed_are_not_taken_for_each_other() {
    let app = forest(&[]);
    app.patch("/zones/t3", &json!({"tags": ["solid", "old"], "priority": 1})).expect(200);
    let rings =
        |tag| app.get(&format!("/zones/field/mesh?exclude_tag={tag}")).expect(200)["rings"].as_array().unwrap().len();
    assert_eq!(["solid", "old"].map(rings), [26, 2]);
}

#[test]
fn a_cache_with_room_for_one_area_keeps_the_latest() {
    let roomy = forest(&[]);
    builds_after_paths(&roomy);
    let app = forest(&["--area-cache", &(roomy.metric(BYTES).unwrap() * 1.3).round().to_string()]);
    for moves in 1..=4 {
        move_tree(&app, f64::from(moves));
        assert_eq!(builds_after_paths(&app), f64::from(moves));
    }
}

#[test]
fn the_areas_of_a_world_that_is_gone_are_freed() {
    let app = forest(&[]);
    builds_after_paths(&app);
    assert!(app.metric(BYTES) > Some(0.0));
    app.delete("/zones?world=default").expect(200);
    eventually("the cache is empty", || app.metric(BYTES) == Some(0.0));
}

#[test]
fn requests_that_arrive_together_share_one_build() {
    let app = forest(&[]);
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| app.get(PATH).expect(200)))));
    assert_eq!(app.metric(BUILDS), Some(1.0));
}

#[test]
fn an_area_that_is_too_large_is_logged_and_counted_and_its_error_says_what_to_change() {
    let app = forest(&["--area-cache", "20000"]);
    app.allow_warning("an area is too large");
    assert_eq!((builds_after_paths(&app), app.metric(TOO_LARGE)), (3.0, Some(3.0)));
    eventually("it is logged", || app.log().contains("--area-cache is 20000"));

    let app = forest(&["--max-work", "40000"]);
    app.allow_warning("an area is too large");
    let wide = PATH.replace("margin=0.5", "margin=4.5");
    let error = app.get(&wide).expect_error(413, "too_large");
    assert!(
        ["segments", "exclude", "--max-work"].iter().all(|word| error["detail"].as_str().unwrap().contains(word)),
        "{error}"
    );
    assert_eq!((app.get(&wide).expect_error(413, "too_large"), app.metric(TOO_LARGE)), (error, Some(2.0)));
}
