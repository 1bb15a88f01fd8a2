//! Composed zones: what every route says of them, and how they follow their parts.

mod cache;
mod properties;
mod refusals;
mod seams;

use serde_json::{Value, json};

use crate::harness::{TestApp, app_with};
use crate::sample::oracle::points_of;

fn rect(id: &str, [left, bottom, right, top]: [f64; 4]) -> Value {
    json!({"id": id, "rect": {"min": [left, bottom], "max": [right, top]}})
}

/// `zone` with more fields.
fn with(mut zone: Value, more: Value) -> Value {
    zone.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    zone
}

/// A field of 30 by 20, less a river of 2 by 20, plus the 2 by 2 of a bridge that crosses it.
fn river_crossing() -> Value {
    json!([
        {"id": "dry", "tags": ["land"], "compose": [{"add": "field"}, {"subtract_tag": "water"}, {"add": "bridge"}]},
        with(rect("field", [0.0, 0.0, 30.0, 20.0]), json!({"tags": ["land"]})),
        with(rect("river", [14.0, 0.0, 16.0, 20.0]), json!({"tags": ["water"]})),
        rect("bridge", [13.0, 9.0, 17.0, 11.0]),
    ])
}

const ACROSS: &str = "from_x=2&from_y=10&to_x=28&to_y=10";

#[test]
fn every_route_of_a_zone_takes_a_composed_one() {
    let app = app_with(river_crossing());
    let summary = app.get("/zones/dry?rings=true").expect(200);
    assert_eq!(
        (&summary["area"], &summary["composed"], &summary["vertex_count"]),
        (&json!(564.0), &json!(true), &json!(12))
    );
    assert_eq!(summary["definition"]["compose"], river_crossing()[0]["compose"]);
    assert_eq!(summary["rings"], app.get("/zones/dry/mesh").expect(200)["rings"]);
    assert_eq!(app.get("/zones").expect(200)["zones"][1]["area"], 564.0);
    assert_eq!(app.get("/zones/field").expect(200).get("composed"), None);

    assert_eq!(app.get("/zones/dry/contains?x=15&y=10").expect(200)["location"], "interior");
    assert_eq!(app.get("/zones/dry/contains?x=15&y=5&method=angle").expect(200)["location"], "exterior");
    let batch = app.post("/zones/dry/contains", &json!({"points": [[15, 10], [15, 5], [14, 5]]})).expect(200);
    assert_eq!(batch["inside"], json!([true, false, true]));
    let points = points_of(&app.get("/zones/dry/sample?n=3000&seed=a").expect(200));
    let over_river: Vec<_> = points.iter().filter(|[x, _]| 14.0 < *x && *x < 16.0).collect();
    assert!(!over_river.is_empty() && over_river.iter().all(|[_, y]| (9.0..=11.0).contains(y)));
    assert_eq!(app.get("/zones/dry/nearest?x=14.5&y=5").expect(200)["point"], json!({"x": 14.0, "y": 5.0}));
    assert_eq!(app.get(&format!("/zones/dry/raycast?{ACROSS}&margin=0.5")).expect(200)["hit"], false);
    assert_eq!(app.get(&format!("/zones/dry/path?{ACROSS}&margin=0.5")).expect(200)["length"], 26.0);
    assert_eq!(app.get(&format!("/zones/dry/path?{ACROSS}&margin=1.5")).expect(200)["found"], false);
    app.get("/zones/dry/wander?x=15&y=10").expect(200);

    let wet = points_of(&app.get("/zones/field/sample?n=200&exclude=dry").expect(200));
    assert!(wet.len() == 200 && wet.iter().all(|&[x, y]| 14.0 < x && x < 16.0 && !(9.0..=11.0).contains(&y)));
}

#[test]
fn it_is_a_view_that_no_tag_selects_and_locate_never_names() {
    let app = app_with(river_crossing());
    assert_eq!(app.get("/locate?x=2&y=2").expect(200)["zones"], json!(["field"]));
    assert_eq!(app.get("/nearby?x=2&y=2&limit=9&tag=land").expect(200)["zones"].as_array().unwrap().len(), 1);
    assert_eq!(app.get("/sample?tag=land&n=9&seed=a").expect(200)["points"][8]["zone"], "field");
    assert_eq!(app.get("/zones/field/sample?exclude_tag=land").expect(200)["complete"], true);
    app.patch("/zones/field", &json!({"tags": null})).expect(200);
    let all = app.put("/zones/all", &json!({"compose": [{"add_tag": "land"}]})).expect(201);
    assert_eq!(all["area"], 0.0);
    assert!(all["warnings"][0].as_str().unwrap().contains("only composed zones have the tag"));

    app.put("/zones/dry", &rect("dry", [0.0, 0.0, 3.0, 3.0])).expect(200);
    assert_eq!(app.get("/locate?x=2&y=2").expect(200)["zones"], json!(["dry", "field"]));
    app.patch("/zones/dry", &json!({"compose": [{"add": "river"}]})).expect(200);
    assert_eq!(app.get("/locate?x=2&y=2").expect(200)["zones"], json!(["field"]));
}

#[test]
fn it_follows_its_parts_at_once_and_keeps_its_revision() {
    let app = app_with(river_crossing());
    app.put("/zones/outer", &json!({"compose": [{"add": "dry"}, {"intersect": ["field", "bridge"]}]})).expect(201);
    let state = || {
        let summary = app.request("GET", "/zones/dry").header("If-None-Match", "\"1\"").send().expect(200);
        assert_eq!(summary["revision"], 1);
        let found = app.get(&format!("/zones/outer/path?{ACROSS}")).expect(200)["found"].clone();
        (summary["area"].as_f64().unwrap(), found == true, summary["warnings"].clone())
    };
    assert_eq!(state(), (564.0, true, json!([])));
    app.patch("/zones/bridge", &json!({"transform": {"position": [2, 0]}})).expect(200);
    assert_eq!(state(), (562.0, false, json!([])));
    app.delete("/zones/bridge").expect(204);
    let no_bridge = "compose[2].add: no zone \"bridge\", so it counts as empty";
    assert_eq!(state(), (560.0, false, json!([no_bridge])));
    app.patch("/zones/river", &json!({"tags": ["waters"]})).expect(200);
    let no_water = "compose[1].subtract_tag: no zone has the tag \"water\"; did you mean \"waters\"?";
    assert_eq!(state(), (600.0, true, json!([no_water, no_bridge])));

    // Neither its labels nor a backup are held up by a missing part.
    app.patch("/zones/dry", &json!({"name": "Dry land"})).expect(200);
    for format in ["zones", "geojson"] {
        let restored = TestApp::start();
        restored.request("POST", "/import").body(app.get(&format!("/export?format={format}")).body).send().expect(200);
        assert_eq!(restored.get("/zones/outer").expect(200)["area"], 600.0);
    }
}

#[test]
fn an_import_gives_its_prefix_to_the_parts_that_it_brings() {
    let app = app_with(json!([rect("bridge", [13.0, 9.0, 17.0, 11.0])]));
    let file = json!({"zones": river_crossing().as_array().unwrap()[..3]});
    let dry = &app.post("/import?prefix=a:", &file).expect(200)["zones"][0];
    assert_eq!((&dry["id"], &dry["area"], &dry["warnings"]), (&json!("a:dry"), &json!(564.0), &json!([])));
}

#[test]
fn an_empty_one_holds_nothing() {
    let app = TestApp::start();
    let summary = app.put("/zones/void", &json!({"compose": [{"add_tag": "floor"}]})).expect(201);
    let origin = json!({"min": {"x": 0.0, "y": 0.0}, "max": {"x": 0.0, "y": 0.0}});
    assert_eq!((&summary["area"], &summary["bounds"]), (&json!(0.0), &origin));
    assert_eq!(app.get("/worlds").expect(200)["worlds"][0]["bounds"], origin);
    for more in ["", "&margin=1", "&exclude=void"] {
        assert_eq!(app.get(&format!("/zones/void/contains?x=0&y=0&method=angle{more}")).expect(200)["inside"], false);
        let batch = app.post(&format!("/zones/void/contains?{more}"), &json!({"points": [[0, 0]]})).expect(200);
        assert_eq!(batch["inside"], json!([false]));
        let sample = app.get(&format!("/zones/void/sample?seed=a{more}")).expect(200);
        assert_eq!((&sample["complete"], &sample["points"]), (&json!(false), &json!([])));
        assert_eq!(app.get(&format!("/zones/void/mesh?{more}")).expect(200)["triangles"], json!([]));
        for query in ["nearest?x=0&y=0", "wander?x=0&y=0", "path?from_x=0&from_y=0&to_x=0&to_y=0"] {
            app.get(&format!("/zones/void/{query}{more}")).expect_error(422, "no_room");
        }
    }
}

#[test]
fn its_height_chooses_its_parts_and_the_last_added_gives_a_point_its_own() {
    let app = app_with(json!([
        {"id": "floor", "rect": {"min": [0, 0, 4], "max": [30, 20, 4]}},
        {"id": "stage", "rect": {"min": [10, 5, 5], "max": [20, 15, 5]}},
        with(rect("downstairs", [5.0, 0.0, 6.0, 20.0]), json!({"tags": ["wall"], "height": {"min": 0, "max": 3}})),
        with(rect("pillar", [0.0, 0.0, 1.0, 1.0]), json!({"tags": ["wall"]})),
        {"id": "upstairs", "height": {"min": 4, "max": 7}, "compose": [{"add": ["floor", "stage"]}, {"subtract_tag": "wall"}]},
    ]));
    assert_eq!(app.get("/zones/upstairs").expect(200)["area"], 599.0);
    assert_eq!(app.get("/zones/upstairs/contains?x=2&y=2&z=2").expect(200)["inside"], false);
    for point in app.get("/zones/upstairs/sample?n=200").expect(200)["points"].as_array().unwrap() {
        let [x, y] = ["x", "y"].map(|axis| point[axis].as_f64().unwrap());
        assert_eq!(point["z"], if (10.0..=20.0).contains(&x) && (5.0..=15.0).contains(&y) { 5.0 } else { 4.0 });
    }
    let path = app.get(&format!("/zones/upstairs/path?{ACROSS}&precision=f32")).expect(200);
    let profile: Vec<_> = (path["points"].as_array().unwrap().iter())
        .map(|point| ["x", "z"].map(|axis| point[axis].as_f64().unwrap().round()))
        .collect();
    assert_eq!(profile, [[2.0, 4.0], [10.0, 4.0], [10.0, 5.0], [20.0, 5.0], [20.0, 4.0], [28.0, 4.0]]);

    app.patch("/zones/upstairs", &json!({"compose": [{"add": "stage"}, {"add": "floor"}]})).expect(200);
    assert_eq!(app.get("/zones/upstairs/nearest?x=15&y=10").expect(200)["point"]["z"], 4.0);
}

#[test]
fn weld_closes_gaps_up_to_its_width_and_no_wall_that_was_subtracted() {
    let app = app_with(json!([
        rect("west", [0.0, 0.0, 10.0, 20.0]),
        rect("east", [10.25, 0.0, 30.0, 20.0]),
        rect("fence", [5.0, 0.0, 5.125, 8.0]),
        {"id": "both", "compose": [{"add": "west"}, {"subtract": "fence"}, {"add": "east"}]},
    ]));
    for (weld, area, found) in [(0.0, 594.0, false), (0.24, 594.0, false), (0.25, 599.0, true), (2.0, 599.0, true)] {
        assert_eq!(app.patch("/zones/both", &json!({"weld": weld})).expect(200)["area"], area, "{weld}");
        assert_eq!(app.get(&format!("/zones/both/path?{ACROSS}&margin=1")).expect(200)["found"], found);
    }
}

#[test]
fn contains_and_mesh_take_the_very_area_that_movement_uses() {
    let app = app_with(river_crossing());
    let area = "exclude_tag=water&exclude=bridge&margin=0.5";
    let mesh = app.get(&format!("/zones/field/mesh?{area}")).expect(200);
    let path = app.get(&format!("/zones/field/path?{area}&from_x=13.4&from_y=2&to_x=13.4&to_y=18")).expect(200);
    let points = path["points"].as_array().unwrap();
    assert!(
        points.len() > 2
            && points[1..points.len() - 1].iter().all(|bend| mesh["vertices"].as_array().unwrap().contains(bend))
    );

    let probes = json!([points[1], [13.49, 2], [13.51, 2], [15, 2], [12.6, 10], [0.4, 2]]);
    let expected = [true, true, false, false, false, false];
    let body = json!({"points": probes, "margin": 0.5, "exclude": "bridge"});
    assert_eq!(app.post("/zones/field/contains?exclude_tag=water", &body).expect(200)["inside"], json!(expected));
    let packed: Vec<u8> = [13.49, 2.0, 13.51, 2.0].into_iter().flat_map(f64::to_le_bytes).collect();
    assert_eq!(
        app.request("POST", &format!("/zones/field/contains?format=binary&{area}")).body(packed).send().body,
        [1, 0]
    );
    assert_eq!(app.get("/zones/field/contains?x=14&y=2&exclude=river").expect(200)["inside"], false);
    app.get("/zones/field/contains?x=14&y=2&exclude=rivre").expect_error(404, "zone_not_found");
}
