//! Flyers and swimmers.

use super::*;

/// A lake from 8 deep to the surface, with its bed at that depth and an island in the middle. Height is `y`.
fn lake() -> TestApp {
    let app = TestApp::start();
    let ring = |low: i32, high: i32| [[low, -8, low], [high, -8, low], [high, -8, high], [low, -8, high]];
    let lake = json!({"plane": "xz", "polygon": ring(0, 20), "holes": [ring(8, 12)], "height": {"min": -8, "max": 0}});
    app.put("/zones/lake", &lake).expect(201);
    app
}

fn heights(reply: &Value) -> Vec<f64> {
    reply["points"].as_array().unwrap().iter().map(|point| number(&point["y"])).collect()
}

#[test]
fn a_swimmer_keeps_its_height_and_a_walker_takes_the_grounds() {
    let app = lake();
    let get = |query: &str| app.get(&format!("/zones/lake/{query}")).expect(200);
    assert_eq!(get("nearest?x=-1&y=-3&z=1")["point"]["y"], -8.0);
    assert_eq!(get("nearest?x=-1&y=-3&z=1&height=keep")["point"]["y"], -3.0);
    assert_eq!(get("nearest?x=-1&y=4&z=1&height=keep")["point"]["y"], 0.0);
    assert!(heights(&get("wander?x=1&y=-3&z=1&height=keep")).iter().all(|&height| height == -3.0));

    let trip = "path?from_x=4&from_z=9&to_x=16&to_z=9&from_y=-7";
    assert_eq!(heights(&get(trip)), [-8.0; 4]);
    assert_eq!(heights(&get(&format!("{trip}&height=keep"))), [-7.0; 4]);
    let climb = get(&format!("{trip}&to_y=-1&height=keep"));
    let (leg, length) = (17f64.sqrt(), number(&climb["length"]));
    for (point, walked) in [(0, 0.0), (1, leg), (2, leg + 4.0), (3, length)] {
        assert_near(&climb["points"][point]["y"], -7.0 + 6.0 * walked / length);
    }
    let chase = get(&format!("{trip}&to_y=30&height=keep&partial=true"));
    assert!(chase["found"] == false && chase["points"][3] == json!({"x": 16.0, "y": 0.0, "z": 9.0}), "{chase}");
}

#[test]
fn a_step_hits_the_floor_the_ceiling_or_a_wall_whichever_comes_first() {
    let app = lake();
    for (to, point, normal, fraction) in [
        ([6, -2, 2], [6.0, -2.0, 2.0], json!(null), 1.0),
        ([6, 0, 2], [6.0, 0.0, 2.0], json!(null), 1.0),
        ([6, 4, 2], [4.0, 0.0, 2.0], json!({"x": 0.0, "y": -1.0, "z": 0.0}), 0.5),
        ([2, -20, 2], [2.0, -8.0, 2.0], json!({"x": 0.0, "y": 1.0, "z": 0.0}), 0.25),
        ([-6, 4, 2], [0.0, -2.0, 2.0], json!({"x": 1.0, "z": 0.0}), 0.25),
    ] {
        let body = json!({"queries": [{"from": [2, -4, 2], "to": to}], "height": "keep"});
        let step = app.post("/zones/lake/raycast", &body).expect(200)["results"][0].take();
        assert_eq!(step["point"], json!({"x": point[0], "y": point[1], "z": point[2]}), "{to:?}");
        assert!(step["normal"] == normal && step["hit"] != normal.is_null() && step["fraction"] == fraction, "{step}");
    }
}

#[test]
fn a_uniform_height_fills_the_range_and_leaves_the_walk_as_it_was() {
    let app = lake();
    let walks = |height: &str| {
        let body = json!({"queries": vec![json!({"point": [1, -3, 1]}); 2000], "height": height, "seed": "fish"});
        app.post("/zones/lake/wander", &body).expect(200)["results"].as_array().unwrap().clone()
    };
    let (uniform, kept) = (walks("uniform"), walks("keep"));
    assert!(uniform.iter().zip(&kept).all(|(one, other)| one["length"] == other["length"] && heights(one)[0] == -3.0));
    // The Kolmogorov-Smirnov statistic, of which 2 is rare.
    let disagreement = |walks: &[Value]| {
        let mut shares: Vec<f64> = walks.iter().map(|walk| heights(walk).pop().unwrap() / -8.0).collect();
        shares.sort_by(f64::total_cmp);
        let gaps = shares.iter().zip(0..).map(|(share, rank)| (share - f64::from(rank) / 2000.0).abs());
        gaps.fold(0.0, f64::max) * 2000f64.sqrt()
    };
    assert!(disagreement(&uniform) < 2.0 && disagreement(&kept) > 2.0, "{}", disagreement(&uniform));
}

#[test]
fn a_uniform_height_needs_a_walk_and_both_ends_of_the_range() {
    let app = lake();
    app.put("/zones/sky", &json!({"plane": "xz", "circle": {"center": [0, 0], "radius": 5}, "height": {"min": 0}}))
        .expect(201);
    for (query, cause) in [
        ("sky/wander?x=1&z=1&height=uniform", "height.max"),
        ("lake/nearest?x=1&z=1&height=uniform", "wander"),
        ("lake/path?from_x=1&from_z=1&to_x=2&to_z=2&height=uniform", "wander"),
        ("lake/wander?x=1&z=1&height=5", "keep"),
    ] {
        let problem = app.get(&format!("/zones/{query}")).expect_error(400, "invalid_request");
        assert!(problem["field"] == "height" && problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
}
