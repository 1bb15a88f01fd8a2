//! Starts and goals that have to be moved, or cannot be reached.

use super::*;

/// Two rooms with a wall of 0.1 between them, and a closet apart from both.
fn rooms() -> TestApp {
    let app = TestApp::start();
    let rectangle = |[left, bottom, right, top]: [f64; 4]| [[left, bottom], [right, bottom], [right, top], [left, top]];
    let paths = [[0.0, 0.0, 10.0, 10.0], [10.1, -10.0, 20.0, 10.0], [-1.0, 0.0, -0.2, 0.8]].map(rectangle);
    app.put("/zones/rooms", &json!({"paths": paths})).expect(201);
    app
}

#[test]
fn the_margin_moves_no_start_or_goal_through_a_wall() {
    let app = rooms();
    let get = |query: &str| app.get(&format!("/zones/rooms/{query}&margin=0.5"));
    let moved = f64::hypot(0.49, 0.49);

    let path = get("path?from_x=9.99&from_y=0.01&to_x=15&to_y=0").expect(200);
    assert!(path["found"] == false && path.get("goal_moved").is_none(), "{path}");
    assert_near(&path["start_moved"], moved);
    let back = get("path?to_x=9.99&to_y=0.01&from_x=15&from_y=0").expect(200);
    assert!(back["found"] == false && back.get("start_moved").is_none(), "{back}");
    assert_near(&back["goal_moved"], moved);

    let step = get("raycast?from_x=9.99&from_y=0.01&to_x=15&to_y=0").expect(200);
    assert!(step["hit"] == true && xy(&step["point"])[0] < 10.0, "{step}");
    assert_near(&step["start_moved"], moved);
    let walk = get("wander?x=9.99&y=0.01").expect(200);
    assert!(points(&walk).iter().all(|&[x, _]| x < 10.0), "{walk}");
    assert_near(&walk["start_moved"], moved);

    for query in ["wander?x=-0.3&y=0.5", "path?from_x=5&from_y=5&to_x=-0.3&to_y=0.5"] {
        let problem = get(query).expect_error(422, "no_room");
        assert!(problem["detail"].as_str().unwrap().contains("in sight"), "{problem}");
    }
}

#[test]
fn a_start_or_goal_in_a_pond_goes_to_the_shore_past_an_islet_with_no_room() {
    let app = TestApp::start();
    let square = |low: f64, high: f64| [[low, low], [high, low], [high, high], [low, high]];
    app.put("/zones/flat", &json!({"polygon": square(0.0, 40.0)})).expect(201);
    let vertices = square(0.0, 40.0).map(|[x, y]| [x, y, 0.0]);
    app.put("/zones/mesh", &json!({"mesh": {"vertices": vertices, "triangles": [0, 1, 2, 0, 2, 3]}})).expect(201);
    app.put("/zones/pond", &json!({"polygon": square(10.0, 30.0), "holes": [square(17.0, 17.5)]})).expect(201);

    for id in ["flat", "mesh"] {
        let path = |ends: &str| app.get(&format!("/zones/{id}/path?exclude=pond&margin=0.5&{ends}"));
        for (ends, moved) in [
            ("from_x=16&from_y=17.2&to_x=1&to_y=1", "start_moved"),
            ("to_x=16&to_y=17.2&from_x=1&from_y=1", "goal_moved"),
        ] {
            let reply = path(ends).expect(200);
            assert!(reply["found"] == true && (6.5..6.505).contains(&reply[moved].as_f64().unwrap()), "{id}: {reply}");
        }
        for on_the_islet in [16.9, 17.2] {
            path(&format!("from_x={on_the_islet}&from_y=17.2&to_x=1&to_y=1")).expect_error(422, "no_room");
        }
    }
}

#[test]
fn a_move_within_snap_is_not_reported() {
    let app = rooms();
    let moved = |snap: f64| {
        let path = app.get(&format!("/zones/rooms/path?from_x=0.25&from_y=5&to_x=5&to_y=5&margin=0.5&snap={snap}"));
        path.expect(200).get("start_moved").is_some()
    };
    assert_eq!([moved(0.24), moved(0.26)], [true, false]);
}

#[test]
fn a_partial_path_leads_to_the_closest_point_that_can_be_reached() {
    let app = rooms();
    let path = |goal: &str| app.get(&format!("/zones/rooms/path?from_x=1&from_y=4&{goal}&partial=true")).expect(200);
    for (goal, found, end) in [
        ("to_x=7&to_y=4", true, [7.0, 4.0]),
        ("to_x=15&to_y=4", false, [10.0, 4.0]),
        ("to_x=15&to_y=-5", false, [10.0, 0.0]),
        ("to_x=3&to_y=500&precision=f32", false, [3.0, 10.0]),
        ("to_x=-0.3&to_y=0.7&margin=0.5", false, [0.5, 0.7]),
    ] {
        let reply = path(goal);
        assert!(reply["found"] == found && points(&reply).len() == 2, "{goal}: {reply}");
        assert_near(&reply["points"][1]["x"], end[0]);
        assert_near(&reply["points"][1]["y"], end[1]);
        assert_near(&reply["length"], f64::hypot(end[0] - 1.0, end[1] - 4.0));
    }
    app.get("/zones/rooms/path?from_x=-9&from_y=4&to_x=7&to_y=4&partial=true").expect_error(422, "outside_zone");
    let refusal = app.get("/zones/rooms/raycast?from_x=1&from_y=4&to_x=7&to_y=4&partial=true");
    assert_eq!(refusal.expect_error(400, "invalid_request")["field"], "partial");
}
