//! The cache of allowed areas is never stale, never changes an answer, and stays within its limit.

use serde_json::json;

use super::oracle::{points_of, rectangle};
use super::{app_with, pond};
use crate::harness::TestApp;

const CACHE_BYTES: &str = "zonekeeper_area_cache_bytes";

#[test]
fn each_change_to_an_excluded_zone_shows_in_the_next_reply() {
    let app = app_with(json!([{"id": "field", "tags": ["water"], "polygon": rectangle(0.0, 0.0, 10.0, 10.0)}]));
    let halves_used = || {
        let points = points_of(&app.get("/zones/field/sample?n=100&seed=a&exclude_tag=water&margin=0.1").expect(200));
        [points.iter().any(|point| point[0] < 5.0), points.iter().any(|point| point[0] > 5.0)]
    };
    let flood = |left: f64| json!({"tags": ["water"], "polygon": rectangle(left, 0.0, left + 5.0, 10.0)});
    assert_eq!(halves_used(), [true, true], "a zone does not exclude itself by its tag");
    app.put("/zones/flood", &flood(0.0)).expect(201);
    assert_eq!(halves_used(), [false, true]);
    app.patch("/zones/flood", &json!({"transform": {"position": [5, 0]}})).expect(200);
    assert_eq!(halves_used(), [true, false]);
    app.patch("/zones/flood", &json!({"tags": ["ice"]})).expect(200);
    assert_eq!(halves_used(), [true, true]);
    for (left, expected) in [(0.0, [false, true]), (5.0, [true, false])].repeat(10) {
        app.delete("/zones/flood").expect(204);
        app.put("/zones/flood", &flood(left)).expect(201);
        assert_eq!(halves_used(), expected);
    }
}

#[test]
fn an_area_is_kept_once_and_ever_different_margins_do_not_grow_the_cache() {
    let app = TestApp::with_flags(&["--area-cache", "200000"]);
    app.post("/zones", &pond()).expect(201);
    let sample = |margin: f64| app.get(&format!("/zones/pond/sample?n=5&seed=a&margin={margin}")).expect(200);
    let (first, one_area) = (sample(1.0), app.metric(CACHE_BYTES).unwrap());
    assert_eq!((sample(1.0), app.metric(CACHE_BYTES)), (first.clone(), Some(one_area)));
    assert!(one_area * 300.0 > 5.0 * 200_000.0, "the stream below would overflow the cache several times");
    for step in 0..300 {
        sample(1.0 + f64::from(step) / 1000.0);
        assert!(app.metric(CACHE_BYTES).unwrap() <= 200_000.0);
    }

    let uncached = TestApp::with_flags(&["--area-cache", "0"]);
    uncached.post("/zones", &pond()).expect(201);
    assert_eq!(uncached.get("/zones/pond/sample?n=5&seed=a&margin=1").expect(200), first);
    assert_eq!(uncached.metric(CACHE_BYTES), Some(0.0));
}
