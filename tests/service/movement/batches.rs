use super::*;

#[test]
fn a_batch_answers_as_single_queries_do_and_a_query_fails_alone() {
    let app = yard(&[]);
    let moves = json!([{"from": [4, 3], "to": {"X": 16, "Y": 3}}, {"from": "(10, 4)", "to": [1, 1]}]);
    let starts = json!([{"point": [4, 3]}, {"point": [10, 4]}]);
    let both_ends = "from_x=4&from_y=3&to_x=16&to_y=3";
    for route in ["raycast", "path"] {
        let batch = app.post(&format!("/zones/yard/{route}?margin=0.25"), &json!({"queries": moves})).expect(200);
        let single = app.get(&format!("/zones/yard/{route}?{both_ends}&margin=0.25")).expect(200);
        assert_eq!(batch, json!({"results": [single, {"error": "outside_zone"}]}));
    }
    let singles = ["x=4&y=3", "x=10&y=4"].map(|point| app.get(&format!("/zones/yard/nearest?{point}")).expect(200));
    assert_eq!(app.post("/zones/yard/nearest", &json!({"queries": starts})).expect(200), json!({"results": singles}));

    let walk = app.get("/zones/yard/wander?x=4&y=3&seed=12").expect(200);
    let results = json!([{"points": walk["points"], "length": walk["length"]}, {"error": "outside_zone"}]);
    let batch = app.post("/zones/yard/wander", &json!({"seed": 12, "queries": starts})).expect(200);
    assert_eq!(batch, json!({"seed": "12", "results": results}));
    assert_eq!(app.post("/zones/yard/path", &json!({"queries": []})).expect(200), json!({"results": []}));
}

#[test]
fn each_walk_draws_from_the_seed_and_its_own_index() {
    let app = yard(&[]);
    let walks = |first: [i32; 2], count: usize| {
        let mut queries = vec![json!({"point": [4, 3]}); count];
        queries[0] = json!({"point": first});
        app.post("/zones/yard/wander", &json!({"seed": "herd", "queries": queries})).expect(200)["results"].take()
    };
    let (few, many) = (walks([4, 3], 3), walks([-9, -9], 500));
    assert_eq!([&few[1], &few[2]], [&many[1], &many[2]]);
    assert_ne!(few[1], few[2]);
}

#[test]
fn a_herd_can_start_each_move_where_the_last_one_ended() {
    let app = TestApp::start();
    let twisted = json!([[0.1, 0.2], [30.3, 17.1], [29.7, -3.3], [14.1, 21.7], [-2.9, 12.3], [25.1, 8.3]]);
    app.put("/zones/field", &json!({"polygon": twisted, "transform": {"position": [700.7, 0.3], "rotation": 17}}))
        .expect(201);
    app.put("/zones/pond", &json!({"circle": {"center": [712, 15], "radius": 2.2}, "tags": ["water"]})).expect(201);
    let inside = |zone: &str, points: &[[f64; 2]]| {
        app.post(&format!("/zones/{zone}/contains"), &json!({"points": points})).expect(200)["inside"].take()
    };
    for (precision, margin) in [("f64", 0.0), ("f32", 0.0), ("f64", 0.3), ("f32", 0.3)] {
        let mut herd = points(&app.get("/zones/field/sample?n=20&seed=herd").expect(200));
        let mut visited = Vec::new();
        for step in 0..40 {
            let dash = |&[x, y]: &[f64; 2]| {
                let (sin, cos) = (x * 1e3 + f64::from(step)).sin_cos();
                json!({"from": [x, y], "to": [x + 9.0 * cos, y + 9.0 * sin]})
            };
            let (route, queries): (_, Vec<_>) = match step % 2 {
                0 => (format!("wander?seed={step}&"), herd.iter().map(|point| json!({"point": point})).collect()),
                _ => ("raycast?".into(), herd.iter().map(dash).collect()),
            };
            let body = json!({"queries": queries, "precision": precision, "margin": margin, "exclude_tag": "water"});
            let reply = app.post(&format!("/zones/field/{route}snap=0"), &body).expect(200);
            for (animal, result) in herd.iter_mut().zip(reply["results"].as_array().unwrap()) {
                visited.extend(result.get("point").map_or_else(|| points(result), |point| vec![xy(point)]));
                *animal = visited[visited.len() - 1];
            }
        }
        if precision == "f32" {
            visited.extend(visited.clone().iter().map(|point| point.map(|axis| f64::from(axis as f32))));
        }
        assert_eq!(inside("field", &visited), json!(vec![true; visited.len()]));
        assert_eq!(inside("pond", &visited), json!(vec![false; visited.len()]));
    }
}
