//! Each constraint holds point by point, alone and in every combination, and a sample stops only when it must.

use serde_json::json;

use super::oracle::{Random, Scene, Xy, closest_pair, distance, points_of};
use crate::harness::TestApp;

const WINDOW: [Xy; 2] = [[-10.0, -10.0], [10.0, 10.0]];

/// Each of the low four bits of `case` switches one constraint on.
fn random_scene(case: u64) -> Scene {
    let random = &mut Random::new(case);
    let has = |bit: u32| case >> bit & 1 == 1;
    let mut scene = Scene {
        rings: vec![random.star([0.0; 2], 3.0, 10.0, 24), random.star([0.0; 2], 0.5, 2.0, 5)],
        ..Scene::default()
    };
    for _ in 0..if has(0) { 3 } else { 0 } {
        let center = random.point(WINDOW);
        scene.excluded.push(random.star(center, 1.0, 5.0, 7));
    }
    scene.margin = if has(1) { random.between(0.0, 1.2).powi(2) } else { 0.0 };
    scene.near = has(2).then(|| (random.point(WINDOW), random.between(0.5, 12.0)));
    for _ in 0..if has(3) { 25 } else { 0 } {
        scene.avoid.push((random.point(WINDOW), random.between(0.0, 4.0)));
    }
    scene
}

#[test]
fn every_combination_holds_and_stops_only_when_no_room_is_left() {
    let app = TestApp::start();
    let (mut complete, mut filled) = (0, 0);
    for case in 0..192 {
        let (scene, world) = (random_scene(case), format!("w{case}"));
        let min_distance = if case >> 4 & 1 == 1 { Random::new(case).between(0.4, 2.0) } else { 0.0 };
        let is_f32 = case >> 5 & 1 == 1;
        app.post("/zones", &json!({"zones": scene.zones(&world)})).expect(201);
        let sample = |n| {
            let mut request = scene.request(n, &world);
            request["min_distance"] = json!(min_distance);
            request["precision"] = json!(if is_f32 { "f32" } else { "f64" });
            app.post(&format!("/zones/zone/sample?world={world}"), &request).expect(200)
        };
        let reply = sample(300);
        let points = points_of(&reply);
        assert_eq!(reply["complete"], points.len() == 300);
        assert_eq!(points_of(&sample(7)), points[..points.len().min(7)], "case {case}");

        let as_floats =
            points.iter().map(|point| point.map(|number| if is_f32 { f64::from(number as f32) } else { number }));
        for reading in [points.clone(), as_floats.collect()] {
            assert_eq!(reading.iter().find(|&&point| scene.slack(point) < 0.0), None, "case {case}");
            assert!(closest_pair(&reading) >= min_distance, "case {case}");
        }
        if reply["complete"] == true {
            complete += 1;
            continue;
        }
        filled += usize::from(!points.is_empty());
        let random = &mut Random::new(case);
        let is_free = |probe: &Xy| {
            points.iter().all(|&point| distance(point, *probe) > min_distance + 1e-5) && scene.slack(*probe) > 1e-5
        };
        assert_eq!((0..3000).map(|_| random.point(WINDOW)).find(is_free), None, "case {case}");
    }
    assert!(complete > 50 && filled > 50, "{complete} complete and {filled} filled");
}

#[test]
fn floats_stay_off_the_boundary_of_an_excluded_zone() {
    // Floats here are whole numbers, so a fifth of those in the field are on the pond's shore.
    let at = |x: f64, y: f64| [1e7 + x, 1e7 + y];
    let app = super::app_with(json!([
        {"id": "field", "rect": {"min": at(0.0, 0.0), "max": at(8.0, 8.0)}},
        {"id": "pond", "rect": {"min": at(2.0, 2.0), "max": at(6.0, 6.0)}, "height": {"min": 100}},
    ]));
    let points = points_of(&app.get("/zones/field/sample?n=500&precision=f32&exclude=pond").expect(200));
    assert_eq!(points.len(), 500);
    assert_eq!(points.iter().find(|point| point.iter().all(|number| (2.0..=6.0).contains(&(number - 1e7)))), None);
}
