//! `POST /batch`: many queries in one request.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::sample::oracle::{Random, rectangle};

const WORLDS: [&str; 3] = ["default", "cave", "town"];

/// In each world, a yard with a shed, a pond and a pen.
fn farms(flags: &[&str]) -> TestApp {
    let (app, random) = (TestApp::with_flags(flags), &mut Random::new(1));
    for world in WORLDS {
        let zones = json!([
            {"id": "yard", "polygon": rectangle(0.0, 0.0, 20.0, 20.0), "holes": [random.star([6.0, 6.0], 1.0, 3.0, 9)]},
            {"id": "pond", "polygon": random.star([14.0, 12.0], 2.0, 5.0, 12), "tags": ["water"]},
            {"id": "pen", "polygon": rectangle(10.0, -5.0, 25.0, 12.0)}]);
        app.request("POST", &format!("/zones?world={world}"))
            .key("w")
            .json(&json!({"zones": zones}))
            .send()
            .expect(201);
    }
    app
}

fn results(app: &TestApp, requests: Value) -> Vec<Value> {
    app.post("/batch", &json!({"requests": requests})).expect(200)["results"].as_array().unwrap().clone()
}

/// Every kind of query, some of which fail.
fn random_requests(random: &mut Random) -> Vec<Value> {
    let world = WORLDS[random.between(0.0, 3.0) as usize];
    let [from @ [x, y], to @ [to_x, to_y]] = [(); 2].map(|()| random.point([[-1.0, -1.0], [21.0, 21.0]]));
    let (step, margin) = (format!("from_x={x}&from_y={y}&to_x={to_x}&to_y={to_y}"), x.abs().floor() / 10.0);
    let gets = [
        format!("/zones/yard/contains?x={x}&y={y}&exclude_tag=water"),
        format!("/zones/pen/sample?n=3&seed={x}&within=yard&margin={margin}"),
        format!("/zones/yard/nearest?x={x}&y={y}&precision=f32"),
        format!("/zones/yard/raycast?{step}&margin={margin}"),
        format!("/zones/yard/path?{step}&exclude=pond&max_length=15"),
        format!("/zones/yard/wander?x={x}&y={y}&seed={y}&max_length=6"),
        format!("/sample?tag=watr&seed={x}"),
        format!("/locate?x={x}&y={y}"),
        format!("/nearby?x={x}&y={y}&radius=4"),
        "/zones/pond?".to_owned(),
        "/zones/pont/contains?x=1&y=1".to_owned(),
        "/zones/yard/sample?n=many".to_owned(),
    ];
    let posts = [
        ("/path", json!({"margin": margin, "queries": [{"zone": "yard", "from": from, "to": to}]})),
        ("/zones/pen/sample", json!({"n": 2, "seed": y, "within": "yard", "reachable_from": [[1, 1]]})),
        ("/transitions", json!({"moves": [{"from": from, "to": to}]})),
        ("/locate", json!({"points": [from, to]})),
        ("/locate", json!({"points": [[1]]})),
    ];
    let gets = gets.into_iter().map(|url| json!({"url": format!("{url}&world={world}")}));
    gets.chain(posts.map(|(path, body)| json!({"url": format!("{path}?world={world}"), "body": body}))).collect()
}

#[test]
fn each_result_is_the_single_requests_to_the_byte() {
    let (app, random) = (farms(&[]), &mut Random::new(2));
    let requests = Vec::from_iter((0..12).flat_map(|_| random_requests(random)));
    // The batch goes first, so that it builds the areas.
    let together = app.post("/batch", &json!({"requests": requests})).text();
    let alone = Vec::from_iter(requests.iter().map(|request| {
        let url = request["url"].as_str().unwrap();
        let reply = request.get("body").map_or_else(|| app.get(url), |body| app.post(url, body));
        format!(r#"{{"status":{},"body":{}}}"#, reply.status, reply.text())
    }));
    assert_eq!(together, format!(r#"{{"results":[{}]}}"#, alone.join(",")));
    for status in ["200", "400", "404", "422"] {
        assert!(alone.iter().any(|result| result.starts_with(&format!(r#"{{"status":{status}"#))), "no {status}");
    }
}

#[test]
fn all_results_come_from_one_snapshot_while_zones_are_written() {
    let (app, done) = (TestApp::start(), AtomicBool::new(false));
    let write = |width: u32| {
        let zones = ["a", "b", "c"].map(|id| json!({"id": id, "polygon": rectangle(0.0, 0.0, f64::from(width), 9.0)}));
        let reply = app.post("/import", &json!({"zones": zones}));
        assert!(reply.status < 300, "{}", reply.text());
    };
    write(10);
    // Each margin is an area to build, and each answer gives away the width.
    let asked = ["a", "b", "c"].map(|id| [0, 1, 2].map(|it| format!("/zones/{id}/nearest?x=1e6&y=4&margin={it}")));
    let requests = Value::from_iter(asked.as_flattened().iter().map(|url| json!({"url": url})));
    let mut seen = std::collections::BTreeSet::new();
    std::thread::scope(|scope| {
        scope.spawn(|| (11..20_000).take_while(|_| !done.load(Ordering::Relaxed)).for_each(write));
        let widths = Vec::from_iter((0..150).map(|_| {
            let width = |(index, result): (usize, &Value)| {
                (result["body"]["point"]["x"].as_f64().unwrap_or(f64::MIN) + (index % 3) as f64).round() as i64
            };
            Vec::from_iter(results(&app, requests.clone()).iter().enumerate().map(width))
        }));
        done.store(true, Ordering::Relaxed);
        for widths in widths {
            assert!(widths.iter().all(|&width| width >= 10 && width == widths[0]), "{widths:?}");
            seen.insert(widths[0]);
        }
    });
    assert!(seen.len() > 1, "nothing was written meanwhile");
}

#[test]
fn what_a_batch_cannot_take_fails_alone_and_names_its_index() {
    let app = farms(&["--write-key", "w", "--read-key", "r"]);
    let square = json!({"polygon": rectangle(0.0, 0.0, 1.0, 1.0)});
    let refused = [
        (json!({"url": "/zones", "body": square}), 405),
        (json!({"url": "/zones/yard", "method": "PUT", "body": square}), 405),
        (json!({"url": "/zones/yard", "method": "delete"}), 405),
        (json!({"url": "/import", "body": square}), 405),
        (json!({"url": "/worlds/cave", "method": "DELETE"}), 405),
        (json!({"url": "/nowhere"}), 404),
        (json!({"url": "/events"}), 404),
        (json!({"url": "/batch", "body": {"requests": []}}), 400),
        (json!({"url": "/zones/yard/sample?format=binary"}), 400),
        (json!({"url": "/zones/yard/sample", "body": {"format": "binary"}}), 400),
        (json!({"url": "/zones/yard/sample?format=csv"}), 400),
        (json!({"body": {}}), 400),
    ];
    let good = json!({"url": "/zones/yard/contains?x=1&y=1"});
    let requests = Vec::from_iter(refused.iter().flat_map(|(request, _)| [request, &good]));
    let zones = || app.request("GET", "/zones?world=*").key("r").send().text();
    let before = zones();
    for key in ["r", "w"] {
        let reply = app.request("POST", "/batch").key(key).json(&json!({"requests": requests})).send().expect(200);
        for (index, (request, status)) in (0..).step_by(2).zip(&refused) {
            let [bad, good] = [index, index + 1].map(|index| &reply["results"][index]);
            assert_eq!(bad["status"], *status, "{request}: {bad}");
            assert_eq!(bad["body"]["field"], format!("requests[{index}].url"), "{request}: {bad}");
            assert_eq!(good["body"]["inside"], true);
        }
    }
    assert_eq!(zones(), before);
}

#[test]
fn the_limits_bound_the_sum() {
    let app = farms(&["--max-queries", "50", "--max-points", "1000", "--max-work", "3000000"]);
    let refusal = |request: Value, count: usize| {
        assert_eq!(results(&app, json!([request]))[0]["status"], 200);
        let problem = app.post("/batch", &json!({"requests": vec![request; count]})).expect_error(413, "too_large");
        problem["detail"].as_str().unwrap().to_owned()
    };
    let moves = |count| vec![json!({"from": [1, 1], "to": [19, 19]}); count];
    assert!(refusal(json!({"url": "/locate?x=1&y=1"}), 51).contains("--max-queries"));
    assert!(refusal(json!({"url": "/zones/yard/path", "body": {"queries": moves(30)}}), 2).contains("--max-queries"));
    assert!(refusal(json!({"url": "/zones/yard/sample?n=600"}), 2).contains("--max-points"));
    let avoid = Vec::from_iter((0..60).map(|it| json!({"point": [3 + it % 8 * 2, 3 + it / 8 * 2], "radius": 0.3})));
    let intricate = json!({"url": "/zones/yard/path", "body": {"queries": moves(1), "avoid": avoid}});
    assert!(refusal(intricate, 50).contains("--max-work"));
}

#[test]
fn a_reply_that_grows_too_large_is_refused() {
    let app = TestApp::with_flags(&["--max-body", "1000000"]);
    app.put("/zones/coast", &json!({"polygon": Random::new(3).star([0.0, 0.0], 9.0, 10.0, 10_000)})).expect(201);
    let problem = app.post("/batch", &json!({"requests": vec![json!({"url": "/zones/coast"}); 1000]}));
    assert!(problem.expect_error(413, "too_large")["detail"].as_str().unwrap().contains("reply"));
}

#[test]
fn a_batchs_world_is_that_of_the_requests_which_name_none() {
    let app = farms(&[]);
    let requests = json!([{"url": "/zones/pond"}, {"url": "/zones/pond?world=town"}]);
    let reply = app.post("/batch?world=cave", &json!({"requests": requests})).expect(200);
    assert_eq!([0, 1].map(|index| &reply["results"][index]["body"]["world"]), ["cave", "town"]);
}

#[test]
fn requests_with_no_seed_each_get_their_own() {
    let found = results(&farms(&[]), json!([{"url": "/zones/yard/sample"}, {"url": "/zones/yard/sample"}]));
    assert_ne!(found[0]["body"]["points"], found[1]["body"]["points"]);
}
