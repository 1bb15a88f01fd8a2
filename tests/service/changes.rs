//! Following a world. `storage::suite` tests its cursors on every store.

use std::thread;

use serde_json::{Value, json};

use crate::harness::{TestApp, eventually};

fn square(side: u32) -> Value {
    json!({"rect": {"min": [0, 0], "max": [side, side]}})
}

fn after(last: &Value, rest: &str) -> String {
    format!("/changes?after={}&{rest}", last["cursor"].as_str().unwrap())
}

fn wait_for_followers(app: &TestApp, count: u32) {
    eventually("the followers wait", || app.metric("zonekeeper_followers") == Some(count.into()));
}

#[test]
fn a_follower_gets_the_whole_world_and_then_the_net_changes_to_it() {
    let app = TestApp::start();
    let definition = |id: &str| app.get(&format!("/zones/{id}")).expect(200)["definition"].clone();
    app.put("/zones/a", &square(1)).expect(201);
    app.put("/zones/b", &square(1)).expect(201);
    let whole = app.get("/changes").expect(200);
    assert_eq!([&whole["reset"], &whole["put"]], [&json!(true), &json!([definition("a"), definition("b")])]);

    app.put("/zones/a", &square(2)).expect(200);
    app.put("/zones/a", &square(3)).expect(200);
    app.delete("/zones/b").expect(204);
    app.put("/zones/c?world=cave", &square(1)).expect(201);
    let next = app.get(&after(&whole, "wait=100")).expect(200);
    let expected = json!({"cursor": next["cursor"], "revision": 6, "staleness": 0.0, "reset": false,
        "put": [definition("a")], "revisions": [app.get("/zones/a").expect(200)["revision"]], "deleted": ["b"]});
    assert_eq!(next, expected);
    let idle = app.get(&after(&next, "wait=0.01")).expect(200);
    assert_eq!(
        idle,
        json!({"cursor": next["cursor"], "revision": 6, "staleness": 0.0, "reset": false,
        "put": [], "revisions": [], "deleted": []})
    );

    app.put("/worlds/match", &json!({"copy_of": "cave"})).expect(201);
    let copied = app.get(&after(&next, "world=match")).expect(200);
    assert_eq!([&copied["reset"], &copied["put"][0]["world"]], [&json!(true), &json!("match")]);
}

#[test]
fn a_world_of_many_chunks_comes_whole() {
    let app = TestApp::start();
    let zone =
        |n| json!({"id": format!("z{n:02}"), "circle": {"radius": 1}, "properties": {"text": "x".repeat(60_000)}});
    app.post("/zones", &json!({"zones": (0..20).map(zone).collect::<Vec<_>>()})).expect(201);
    assert_eq!(app.get("/changes").expect(200)["put"], app.get("/export").expect(200)["zones"]);
}

#[test]
fn a_waiting_follower_holds_no_job_and_is_woken_by_its_own_world_alone() {
    let app = TestApp::start();
    let start = app.get("/changes").expect(200);
    let woken = thread::scope(|scope| {
        let follower = scope.spawn(|| app.get(&after(&start, "wait=100")).expect(200));
        wait_for_followers(&app, 1);
        assert_eq!(app.metric("zonekeeper_jobs"), Some(0.0));
        app.put("/zones/elsewhere?world=cave", &square(1)).expect(201);
        app.put("/zones/here", &square(1)).expect(201);
        follower.join().unwrap()
    });
    assert_eq!(
        [&woken["reset"], &woken["revision"], &woken["put"][0]["id"]],
        [&json!(false), &json!(2), &json!("here")]
    );
}

#[test]
fn followers_take_at_most_half_of_the_connections_and_are_answered_when_the_server_stops() {
    let mut app = TestApp::with_flags(&["--max-connections", "8"]);
    let start = app.get("/changes").expect(200);
    thread::scope(|scope| {
        let followers = [(); 4].map(|()| scope.spawn(|| app.get(&after(&start, "wait=300")).expect(200)));
        wait_for_followers(&app, 4);
        app.get(&after(&start, "wait=300")).expect_error(503, "overloaded");
        app.get(&after(&start, "")).expect(200);
        app.signal("TERM");
        for follower in followers {
            assert_eq!(follower.join().unwrap()["cursor"], start["cursor"]);
        }
    });
    assert!(app.wait().success());
}

#[test]
fn a_bad_parameter_is_named_and_a_cursor_from_nowhere_is_a_reset() {
    let app = TestApp::start();
    for (query, field) in [("wait=-1", "wait"), ("wait=soon", "wait"), ("world=*", "world")] {
        assert_eq!(app.get(&format!("/changes?{query}")).expect_error(400, "invalid_request")["field"], field);
    }
    for cursor in ["0-0", "ffffffffffffffff-1", "7", "nonsense"] {
        assert_eq!(app.get(&format!("/changes?after={cursor}&wait=100")).expect(200)["reset"], true, "{cursor}");
    }
}
