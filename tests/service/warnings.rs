//! Every query says so when a tag or a world that it names matches nothing.

use serde_json::{Value, json};

use crate::harness::TestApp;

/// The path of each query up to its tag, with the body of its `POST`.
fn queries() -> Vec<(String, Option<Value>)> {
    let (point, step) = ("x=1&y=1&", "from_x=1&from_y=1&to_x=2&to_y=2&");
    let points = json!({"points": [[1, 1]]});
    let mut queries = Vec::new();
    for (route, single, query) in [
        ("nearest", point, json!({"zone": "pond", "point": [1, 1]})),
        ("wander", point, json!({"zone": "pond", "point": [1, 1]})),
        ("raycast", step, json!({"zone": "pond", "from": [1, 1], "to": [2, 2]})),
        ("path", step, json!({"zone": "pond", "from": [1, 1], "to": [2, 2]})),
    ] {
        queries.push((format!("/zones/pond/{route}?{single}exclude_tag"), None));
        for zone in ["/zones/pond", ""] {
            queries.push((format!("{zone}/{route}?exclude_tag"), Some(json!({"queries": [query]}))));
        }
    }
    let others = [
        ("/zones/pond/contains?x=1&y=1&exclude_tag", None),
        ("/zones/pond/contains?exclude_tag", Some(points.clone())),
        ("/zones/pond/mesh?exclude_tag", None),
        ("/zones/pond/sample?n=20000&exclude_tag", None),
        ("/zones/pond/sample?exclude_tag", Some(json!({}))),
        ("/sample?tag", None),
        ("/sample?exclude_tag", Some(json!({}))),
        ("/locate?x=1&y=1&details=true&tag", None),
        ("/locate?tag", Some(points.clone())),
        ("/transitions?tag", Some(json!({"moves": [{"to": [1, 1]}]}))),
        ("/overlap?tag", Some(json!({"shapes": [{"circle": {"center": [1, 1], "radius": 1}}]}))),
        ("/nearby?x=1&y=1&tag", None),
        ("/nearby?tag", Some(points)),
    ];
    queries.extend(others.map(|(path, body)| (path.to_owned(), body)));
    queries
}

#[test]
fn every_query_warns_of_a_tag_or_a_world_that_matches_nothing_and_of_nothing_else() {
    let app = TestApp::start();
    app.put("/zones/pond", &json!({"tags": ["water"], "rect": {"min": [0, 0], "max": [9, 9]}})).expect(201);
    for (path, body) in queries() {
        let warnings = |rest: &str| {
            let path = format!("{path}={rest}");
            body.as_ref()
                .map_or_else(|| app.get(&path), |body| app.post(&path, body))
                .expect(200)
                .get("warnings")
                .cloned()
        };
        assert_eq!(warnings("water"), None, "{path}");
        assert_eq!(warnings("watr"), Some(json!([r#"no zone has the tag "watr"; did you mean "water"?"#])), "{path}");
        if !path.starts_with("/zones/") {
            let expected = json!([r#"no world "defualt"; did you mean "default"?"#]);
            assert_eq!(warnings("water&world=defualt"), Some(expected), "{path}");
        }
    }
}
