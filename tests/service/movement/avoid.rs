//! What one request keeps out of.

use super::*;

fn first(app: &TestApp, route: &str, query: &Value, mut options: Value) -> Value {
    options["queries"] = json!([query]);
    app.post(&format!("/zones/yard/{route}"), &options).expect(200)["results"][0].take()
}

#[test]
fn an_avoided_zone_counts_as_an_excluded_one() {
    let app = yard(&[]);
    let trip = json!({"from": [4, 8], "to": [16, 8]});
    for margin in [0.0, 0.25, 0.6] {
        for (route, query, figure) in [
            ("path", &trip, "length"),
            ("raycast", &trip, "fraction"),
            ("nearest", &json!({"point": [9.5, 9]}), "distance"),
        ] {
            let avoided = first(&app, route, query, json!({"margin": margin, "avoid": [{"zone": "pond"}]}));
            let excluded = first(&app, route, query, json!({"margin": margin, "exclude": "pond"}));
            assert_near(&avoided[figure], number(&excluded[figure]));
            assert_ne!(avoided[figure], first(&app, route, query, json!({"margin": margin}))[figure], "{route}");
        }
    }
}

#[test]
fn an_avoided_zone_is_where_the_last_write_put_it() {
    let app = yard(&[]);
    let reach = || {
        let step =
            first(&app, "raycast", &json!({"from": [1, 8], "to": [19, 8]}), json!({"avoid": [{"zone": "pond"}]}));
        step["point"]["x"].clone()
    };
    assert_near(&reach(), 9.0);
    app.patch("/zones/pond", &json!({"transform": {"position": [5, 0]}})).expect(200);
    assert_near(&reach(), 14.0);
}

#[test]
fn a_composed_zone_can_be_avoided_even_once_it_is_empty() {
    let app = yard(&[]);
    app.put("/zones/wet", &json!({"compose": [{"add_tag": "water"}]})).expect(201);
    let step = || first(&app, "raycast", &json!({"from": [1, 8], "to": [19, 8]}), json!({"avoid": [{"zone": "wet"}]}));
    assert_near(&step()["point"]["x"], 9.0);
    app.patch("/zones/pond", &json!({"tags": ["ice"]})).expect(200);
    assert_eq!(step()["hit"], false);
}

#[test]
fn a_path_goes_round_a_circle_within_one_percent_of_its_radius() {
    let app = yard(&[]);
    let options = json!({"avoid": [{"point": [4, 5], "radius": 2}], "margin": 0.5});
    let path = first(&app, "path", &json!({"from": [4, 1], "to": [4, 9]}), options);
    // Two tangents and the arc between them.
    let round = |radius: f64| 2.0 * (16.0 - radius * radius).sqrt() + 2.0 * radius * (radius / 4.0).asin();
    assert!((round(2.0)..round(2.02)).contains(&number(&path["length"])), "{path}");
}

#[test]
fn walks_stay_on_their_own_side_of_what_they_avoid() {
    let app = yard(&[]);
    let avoid = json!([{"zone": "pond"}, {"point": [10, 0.5], "radius": 1}]);
    let body =
        json!({"queries": vec![json!({"point": [16, 5]}); 200], "avoid": avoid, "seed": "s", "precision": "f32"});
    let reply = app.post("/zones/yard/wander", &body).expect(200);
    assert!(reply["results"].as_array().unwrap().iter().flat_map(points).all(|[x, _]| x > 10.0), "{reply}");
    assert_eq!(reply, app.post("/zones/yard/wander", &body).expect(200));
}

#[test]
fn what_covers_nothing_changes_nothing_and_what_covers_all_leaves_no_room() {
    let app = yard(&[]);
    let walk = |avoid: Value| first(&app, "wander", &json!({"point": [4, 5]}), json!({"avoid": avoid, "seed": "s"}));
    let idle =
        json!([{"point": [4, 5], "radius": 0}, {"point": [1e15, 0], "radius": 9}, {"point": [10, 4], "radius": 1}]);
    assert_eq!(walk(idle), walk(json!([])));
    for all in
        [json!([{"zone": "yard"}]), json!([{"point": [-1e15, 0], "radius": 1e15}, {"point": [0, 0], "radius": 99}])]
    {
        assert_eq!(walk(all.clone()), json!({"error": "no_room"}));
        assert_eq!(
            first(&app, "nearest", &json!({"point": [4, 5]}), json!({"avoid": all})),
            json!({"error": "no_room"})
        );
    }
}

#[test]
fn each_bad_entry_is_named() {
    let app = yard(&["--max-avoid", "3"]);
    let good = json!({"point": [1, 1], "radius": 1});
    for (entry, status, code, field, cause) in [
        (json!({}), 400, "invalid_request", "avoid[1]", "zone"),
        (json!({"point": [1, 1]}), 400, "invalid_request", "avoid[1].radius", "required"),
        (json!({"radius": 1}), 400, "invalid_request", "avoid[1].point", "required"),
        (json!({"point": [1, 1], "radius": -1}), 400, "invalid_request", "avoid[1].radius", "negative"),
        (json!({"point": {"x": 1, "z": 1}, "radius": 1}), 400, "invalid_request", "avoid[1].point.y", "required"),
        (json!({"zone": "pond", "radius": 1}), 400, "invalid_request", "avoid[1]", "not both"),
        (json!({"zone": "pnod"}), 404, "zone_not_found", "avoid[1].zone", "pond"),
    ] {
        for (route, zone) in [("/zones/yard/nearest", json!(null)), ("/wander", json!("yard"))] {
            let body = json!({"queries": [{"zone": zone, "point": [4, 4]}], "avoid": [good, entry]});
            let problem = app.post(route, &body).expect_error(status, code);
            assert!(problem["field"] == field && problem["detail"].as_str().unwrap().contains(cause), "{problem}");
        }
    }
    let problem = app.post("/zones/yard/path", &json!({"queries": [], "avoid": vec![good; 4]}));
    assert!(problem.expect_error(413, "too_large")["detail"].as_str().unwrap().contains("--max-avoid"));
    let problem = app.get("/zones/yard/nearest?x=1&y=1&avoid=pond").expect_error(400, "invalid_request");
    assert!(problem["detail"].as_str().unwrap().contains("body"), "{problem}");
}

#[test]
fn a_heap_of_obstacles_is_held_to_the_budget() {
    let app = yard(&["--max-work", "2000000"]);
    let circle = |index: i32| json!({"point": [4.0 + f64::from(index) / 1e3, 5.0], "radius": 2});
    let body = json!({"queries": [{"point": [1, 1]}], "avoid": (0..400).map(circle).collect::<Value>()});
    let problem = app.post("/zones/yard/wander", &body).expect_error(413, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("--max-work"), "{problem}");
}
