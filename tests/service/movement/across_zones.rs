//! Batches in which each query names its zone.

use super::*;

#[test]
fn each_query_is_answered_as_in_a_batch_of_its_own_zone() {
    let app = yard(&[]);
    app.put("/zones/crate", &json!({"rect": {"min": [9.9, 8.9], "max": [10.1, 9.1]}})).expect(201);
    let zones = ["yard", "pond", "moon", "yard", "crate", "pond", "not an id"];
    let (start, trip) = (json!({"point": [10, 9]}), json!({"from": [10, 9], "to": [3, 3]}));
    for (route, query, option) in [
        ("nearest", &start, "precision=f32"),
        ("raycast", &trip, "snap=0.5"),
        ("path", &trip, "partial=false"),
        ("wander", &start, "seed=herd"),
    ] {
        let post = |prefix: &str, queries: Vec<Value>| {
            let body = json!({"queries": queries, "margin": 0.25, "avoid": [{"point": [9, 8], "radius": 0.75}]});
            app.post(&format!("{prefix}/{route}?{option}"), &body)
        };
        let in_zone = |zone: &str| {
            let mut query = query.clone();
            query["zone"] = zone.into();
            query
        };
        let reply = post("", zones.map(in_zone).into()).expect(200);
        for (index, zone) in zones.into_iter().enumerate() {
            let expected = match zone {
                "moon" | "not an id" => json!({"error": "zone_not_found"}),
                "crate" => json!({"error": "no_room"}),
                _ => post(&format!("/zones/{zone}"), vec![query.clone(); 7]).expect(200)["results"][index].take(),
            };
            assert_eq!(reply["results"][index], expected, "{route} in {zone}");
        }
    }
    assert_eq!(app.post("/path", &json!({"queries": []})).expect(200), json!({"results": []}));
    let elsewhere = app.post("/nearest?world=mars", &json!({"queries": [{"zone": "yard", "point": [1, 1]}]}));
    assert_eq!(elsewhere.expect(200)["results"], json!([{"error": "zone_not_found"}]));
}

#[test]
fn a_fault_in_what_the_queries_share_refuses_them_all() {
    let app = yard(&["--max-points", "5"]);
    let good = json!({"zone": "yard", "from": [1, 1], "to": [2, 2]});
    let other = json!({"zone": "pond", "from": [10, 9], "to": [10, 8]});
    for (route, body, status, code, field) in [
        (
            "/path",
            json!({"queries": [good, {"from": [1, 1], "to": [2, 2]}]}),
            400,
            "invalid_request",
            "queries[1].zone",
        ),
        ("/zones/yard/path", json!({"queries": [good, other]}), 400, "invalid_request", "queries[1].zone"),
        ("/path", json!({"queries": [good], "exclude": "pnod"}), 404, "zone_not_found", "exclude"),
        ("/path", json!({"queries": [good], "margin": -1}), 400, "invalid_request", "margin"),
    ] {
        assert_eq!(app.post(route, &body).expect_error(status, code)["field"], field, "{body}");
    }
    app.post("/path", &json!({"queries": [good, other, good]})).expect_error(413, "too_large");
}
