//! Merge patches, and what readers and other writers see meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

use crate::harness::TestApp;
use crate::zones::square;

/// The definition after `patch` is applied to `before`, less its id and world.
#[track_caller]
fn patched(app: &TestApp, before: &Value, patch: &Value) -> Value {
    assert!(app.put("/zones/a", before).status < 300);
    let summary = app.patch("/zones/a", patch).expect(200);
    let mut definition = app.get("/zones/a").expect(200)["definition"].take();
    let fresh = app.put("/zones/a", &definition).expect(200);
    assert_eq!(fresh, summary, "the definition that a patch leaves is canonical");
    definition.as_object_mut().unwrap().retain(|key, _| key != "id" && key != "world");
    definition
}

#[test]
fn a_patch_merges_objects_and_replaces_all_else() {
    let app = TestApp::start();
    let (ring, hole) = (square(9), json!([[[1, 1], [2, 1], [1, 2]]]));
    let circle = |x, radius| json!({"circle": {"center": [x, 2], "radius": radius}});
    for (before, patch, after) in [
        (
            json!({"polygon": ring, "tags": ["a"], "name": "n", "priority": 3, "source": "s"}),
            json!({"Tags": ["b"], "name": null, "source": ""}),
            json!({"polygon": ring, "tags": ["b"], "priority": 3}),
        ),
        (
            json!({"polygon": ring, "transform": {"position": [1, 2], "rotation": 90, "offset": [1, 2, 3]}}),
            json!({"transform": {"position": {"X": 5}, "rotation": null, "offset": {"z": null}}}),
            json!({"polygon": ring, "transform": {"position": {"x": 5, "y": 2}, "offset": {"x": 1, "y": 2}}}),
        ),
        (
            json!({"polygon": ring, "properties": {"a": {"b": 1, "c": null}, "d": [1], "e": 1}}),
            json!({"properties": {"a": {"b": null, "f": {"g": null}}, "d": [], "e": null}}),
            json!({"polygon": ring, "properties": {"a": {"c": null, "f": {}}, "d": []}}),
        ),
        (
            json!({"polygon": ring, "height": {"min": 1, "max": 2}}),
            json!({"height": {"max": 7}}),
            json!({"polygon": ring, "height": {"min": 1, "max": 7}}),
        ),
        (json!({"polygon": ring, "holes": hole}), circle(1, 3), circle(1, 3)),
        (
            json!({"polygon": ring, "holes": hole}),
            json!({"vertices": square(5)}),
            json!({"polygon": square(5), "holes": hole}),
        ),
        (json!({"polygon": ring, "holes": hole}), json!({"holes": []}), json!({"polygon": ring})),
        (json!({"paths": [ring], "fill": "nonzero"}), json!({"polygon": ring}), json!({"polygon": ring})),
        (circle(1, 3), json!({"circle": {"center": {"x": 7}, "radius": 4}}), circle(7, 4)),
        (circle(1, 3), json!({}), circle(1, 3)),
    ] {
        assert_eq!(patched(&app, &before, &patch), after, "{patch}");
    }
}

#[test]
fn a_patch_moves_the_zone_that_queries_see() {
    let app = TestApp::start();
    app.put("/zones/a", &json!({"polygon": square(2)})).expect(201);
    app.patch("/zones/a", &json!({"transform": {"position": [10, 0]}})).expect(200);
    app.patch("/zones/a", &json!({"tags": ["moved"]})).expect(200);
    assert_eq!(
        app.post("/zones/a/contains", &json!({"points": [[1, 1], [11, 1]]})).json()["inside"],
        json!([false, true])
    );
}

#[test]
fn a_patch_cannot_rename_a_zone_or_leave_it_shapeless() {
    let app = TestApp::start();
    app.put("/zones/a", &json!({"polygon": square(2)})).expect(201);
    for (field, value) in
        [("id", json!("b")), ("world", json!("b")), ("polygon", json!(null)), ("fill", json!("nonzero"))]
    {
        assert_eq!(app.patch("/zones/a", &json!({field: value})).expect(400)["field"], field);
    }
    app.patch("/zones/b", &json!({})).expect_error(404, "zone_not_found");
    assert_eq!(app.get("/zones/a").json()["revision"], 1);
}

#[test]
fn patches_that_race_lose_nothing() {
    let app = TestApp::start();
    // The small zone is patched again by the writer, and the large one by starting over.
    for (vertices, threads, rounds) in [(4, 8, 20), (5000, 3, 4)] {
        let ring: Vec<_> = (0..vertices).map(|index| f64::from(index) / 7.0).map(|x| [x, x * x]).collect();
        let path = format!("/zones/z{vertices}");
        app.put(&path, &json!({"polygon": ring})).expect(201);
        thread::scope(|scope| {
            for writer in 0..threads {
                let (app, path) = (&app, &path);
                scope.spawn(move || {
                    for round in 0..rounds {
                        app.patch(path, &json!({"properties": {format!("{writer}-{round}"): true}})).expect(200);
                    }
                });
            }
        });
        assert_eq!(app.get(&path).json()["properties"].as_object().unwrap().len(), threads * rounds);
    }
}

#[test]
fn each_reply_comes_wholly_from_one_version_of_a_zone_that_keeps_being_replaced() {
    let app = TestApp::start();
    let version =
        |x: i32, side: i32| json!({"polygon": square(side), "transform": {"position": [x, 0]}, "priority": x});
    let versions = [version(0, 2), version(100, 3)];
    app.put("/zones/a", &versions[0]).expect(201);
    // Enough points to be shared between cores, each inside just one version.
    let packed: Vec<u8> = [1.0_f32, 1.0, 101.0, 1.0].map(f32::to_le_bytes).concat().repeat(70_000);

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            for definition in versions.iter().cycle().skip(1).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                app.put("/zones/a", definition).expect(200);
            }
        });
        let reader = scope.spawn(|| {
            let mut seen = [0; 2];
            while seen.iter().any(|&count| count < 10) {
                let answers =
                    app.request("POST", "/zones/a/contains?format=binary&precision=f32").body(&*packed).send().body;
                assert!(answers == [1, 0].repeat(70_000) || answers == [0, 1].repeat(70_000));
                seen[usize::from(answers[1])] += 1;

                let zone = app.get("/zones/a").expect(200);
                let (x, area) = if zone["revision"].as_u64().unwrap() % 2 == 1 { (0, 4.0) } else { (100, 9.0) };
                assert!(zone["area"] == area && zone["definition"]["priority"].as_i64().unwrap_or(0) == x, "{zone}");

                let points = app.get("/zones/a/sample?n=200").expect(200)["points"].take();
                let in_first =
                    points.as_array().unwrap().iter().filter(|point| point["x"].as_f64() < Some(50.0)).count();
                assert!(in_first == 0 || in_first == 200);
            }
        });
        let outcome = reader.join();
        is_done.store(true, Ordering::Relaxed);
        outcome.unwrap();
    });
}

#[test]
fn a_moved_zone_answers_as_one_that_was_written_in_its_new_place() {
    let app = TestApp::start();
    let transform = json!({"position": [0.1, 1e6 / 3.0], "rotation": 33.3});
    let shapes = [json!([[0, 0], [7, 1], [3, 2], [5, 6], [-1, 4]]), json!([[0, 0], [1, 1], [2, 2.0000001]])];
    for (id, polygon) in ["plain", "sliver"].into_iter().zip(shapes) {
        app.put(&format!("/zones/{id}?world=moved"), &json!({"polygon": polygon})).expect(201);
        app.patch("/zones?world=moved", &json!({"zones": [{"id": id, "transform": transform}]})).expect(200);
        app.put(&format!("/zones/{id}?world=written"), &json!({"polygon": polygon, "transform": transform}))
            .expect(201);
        for (route, field) in [("/sample?n=9&seed=1&", "points"), ("/mesh?", "triangles"), ("?", "area")] {
            let answer = |world| app.get(&format!("/zones/{id}{route}world={world}")).expect(200)[field].clone();
            assert_eq!(answer("moved"), answer("written"), "{id}{route}");
        }
    }
    let vanishing = json!({"zones": [{"id": "plain", "transform": {"position": [0, 0], "scale": 1e-200}}]});
    app.patch("/zones?world=moved", &vanishing).expect_error(422, "invalid_geometry");
}
