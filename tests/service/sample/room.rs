//! Very little room, or none, costs little work. The server's budget of work, not a clock, holds it to that.

use serde_json::{Value, json};

use super::oracle::{Scene, closest_pair, distance, points_of, rectangle};
use crate::harness::TestApp;

/// Throwing darts at a millionth of a zone would take a hundred times this for one point.
const LITTLE_WORK: &str = "200000";

fn sample(scene: &Scene, max_work: &str, n: usize) -> Value {
    let app = TestApp::with_flags(&["--max-work", max_work]);
    app.post("/zones", &json!({"zones": scene.zones("default")})).expect(201);
    let reply = app.post("/zones/zone/sample", &scene.request(n, "room")).expect(200);
    assert_eq!(points_of(&reply).into_iter().find(|&point| scene.slack(point) < 0.0), None);
    reply
}

fn square() -> Scene {
    Scene { rings: vec![rectangle(0.0, 0.0, 10.0, 10.0)], ..Scene::default() }
}

fn at_corners(radius: f64) -> Vec<([f64; 2], f64)> {
    rectangle(0.0, 0.0, 10.0, 10.0).into_iter().map(|corner| (corner, radius)).collect()
}

#[test]
fn a_millionth_of_the_zone_or_less_is_found_at_once() {
    let corridor = vec![vec![[0.0, 0.0], [800.0, 600.0], [794.0, 608.0], [-6.0, 8.0]]];
    for scene in [
        Scene { margin: 4.995, ..square() },
        Scene { margin: 5.0 - 1e-9, ..square() },
        Scene { rings: corridor, margin: 5.0 - 1e-6, ..square() },
        Scene { near: Some(([3.0, 4.0], 1e-6)), ..square() },
        Scene { near: Some(([-1000.0, 5.0], 1000.0001)), ..square() },
        Scene { avoid: at_corners(7.07), ..square() },
        Scene { excluded: vec![rectangle(-1.0, -1.0, 11.0, 9.99999)], ..square() },
        Scene { margin: 1.0, near: Some(([0.0, 0.0], 1.415)), ..square() },
    ] {
        assert_eq!(sample(&scene, LITTLE_WORK, 200)["complete"], true, "{scene:?}");
    }
}

#[test]
fn no_room_is_answered_at_once_with_no_points() {
    let triangle = vec![vec![[0.0, 0.0], [8.0, 0.0], [0.0, 6.0]]];
    for scene in [
        Scene { margin: 5.0, ..square() },
        Scene { margin: 1e15, ..square() },
        Scene { rings: triangle.clone(), margin: 2.0, ..square() },
        Scene { rings: triangle.clone(), margin: 2.001, ..square() },
        Scene { rings: triangle, near: Some(([8.0, 6.0], 4.79)), ..square() },
        Scene { near: Some(([5.0, 5.0], 0.0)), ..square() },
        Scene { near: Some(([50.0, 5.0], 3.0)), ..square() },
        Scene { near: Some(([5.0, 5.0], 3.0)), avoid: vec![([5.0, 5.0], 3.0)], ..square() },
        Scene { avoid: at_corners(50f64.sqrt()), ..square() },
        Scene { excluded: vec![rectangle(0.0, 0.0, 5.0, 10.0), rectangle(5.0, 0.0, 10.0, 10.0)], ..square() },
    ] {
        let reply = sample(&scene, LITTLE_WORK, 5);
        assert_eq!((&reply["complete"], &reply["points"]), (&json!(false), &json!([])), "{scene:?}");
    }
}

#[test]
fn a_hair_thin_ring_between_near_and_avoid_is_found() {
    let scene = Scene { near: Some(([5.0, 5.0], 3.0)), avoid: vec![([5.0, 5.0], 3.0 - 3e-6)], ..square() };
    assert_eq!(sample(&scene, "5000000", 200)["complete"], true);
}

#[test]
fn the_one_gap_among_a_hundred_thousand_discs_is_found() {
    let centers = (0..317 * 315).map(|disc| [f64::from(disc % 317), f64::from(disc / 317)]);
    let avoid = centers.filter(|&center| center != [200.0, 100.0]).map(|center| (center, 0.9)).collect();
    let scene = Scene { rings: vec![rectangle(0.0, 0.0, 316.0, 314.0)], avoid, ..square() };
    assert_eq!(sample(&scene, "400000000", 20)["complete"], true);
}

#[test]
fn a_large_n_fills_the_area_and_every_island() {
    let mut rings = vec![rectangle(0.0, 0.0, 40.0, 40.0)];
    rings.extend((1..20).map(|island| 100.0 * f64::from(island)).map(|x| rectangle(x, 0.0, x + 1e-3, 1e-3)));
    let app = super::app_with(json!([{"id": "isles", "paths": rings}]));
    let reply = app.get("/zones/isles/sample?n=100000&min_distance=1&seed=a").expect(200);
    let points = points_of(&reply);
    assert_eq!(reply["complete"], false);
    assert!(closest_pair(&points) >= 1.0);
    assert_eq!(points.iter().filter(|point| point[0] > 50.0).count(), 19);
    let mut probes = (0..160 * 160).map(|probe| [probe % 160, probe / 160].map(|step| f64::from(step) / 4.0));
    assert_eq!(probes.find(|&probe| points.iter().all(|&point| distance(point, probe) > 1.0)), None);

    let csv = app.get("/zones/isles/sample?n=100000&min_distance=1&seed=a&format=csv");
    assert_eq!((csv.header("zonekeeper-complete"), csv.text().lines().count()), (Some("false"), 1 + points.len()));
}

#[test]
fn a_spacing_far_from_the_zones_size_is_no_trouble() {
    let app = super::app_with(json!([super::pond()]));
    for (min_distance, count) in [("1e-300", 2000), ("1e-9", 2000), ("15", 1), ("1e15", 1)] {
        let reply = app.get(&format!("/zones/pond/sample?n=2000&min_distance={min_distance}")).expect(200);
        assert_eq!(points_of(&reply).len(), count);
    }
}
