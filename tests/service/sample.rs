//! Random points: seeds, formats, precisions and heights. Constraints are in the modules below.

mod areas;
mod avoided_zones;
mod constraints;
mod corpus;
mod golden;
pub mod oracle;
mod refusals;
mod room;
mod tags;
mod uniform_height;
pub mod uniformity;
mod weights;

use serde_json::{Value, json};

use self::oracle::{Xy, points_of, rectangle, unpack};
use crate::harness::{TestApp, app_with};

/// A server with these definitions.
fn pond() -> Value {
    json!({"id": "pond", "polygon": rectangle(0.0, 0.0, 10.0, 10.0), "holes": [rectangle(4.0, 4.0, 6.0, 6.0)]})
}

/// Asserts that the server itself says that each of `points`, as it was printed and as floats, is in the zone.
#[track_caller]
fn assert_contained(app: &TestApp, id: &str, points: &Value, as_floats_too: bool) {
    let mut readings = points.as_array().unwrap().clone();
    if as_floats_too {
        let narrow =
            |(axis, number): (&String, &Value)| (axis.clone(), json!(f64::from(number.as_f64().unwrap() as f32)));
        let floats = readings.iter().map(|point| Value::from_iter(point.as_object().unwrap().iter().map(narrow)));
        readings.extend(floats.collect::<Vec<_>>());
    }
    let reply = app.post(&format!("/zones/{id}/contains"), &json!({"points": readings})).expect(200);
    let outside = reply["inside"].as_array().unwrap().iter().position(|inside| inside == false);
    assert_eq!(outside.map(|index| &readings[index]), None);
}

#[test]
fn one_point_is_the_default_and_none_may_be_asked_for() {
    let app = app_with(json!([pond()]));
    assert_eq!(points_of(&app.get("/zones/pond/sample").expect(200)).len(), 1);
    for constraint in ["", "&margin=1", "&margin=100"] {
        let reply = app.get(&format!("/zones/pond/sample?n=0&seed=a{constraint}")).expect(200);
        assert_eq!(reply, json!({"seed": "a", "complete": true, "points": []}));
    }
}

#[test]
fn a_new_seed_is_given_and_gives_the_same_points_again() {
    let app = app_with(json!([pond()]));
    let [first, second] = [(); 2].map(|()| app.get("/zones/pond/sample?n=3").expect(200));
    assert_ne!(first["points"], second["points"]);
    assert_eq!(app.post("/zones/pond/sample", &json!({"n": 3, "seed": first["seed"]})).expect(200), first);

    let packed = app.get("/zones/pond/sample?n=3&format=binary");
    let again = app.get(&format!("/zones/pond/sample?n=3&seed={}", packed.header("zonekeeper-seed").unwrap()));
    assert_eq!(unpack(&packed.body), points_of(&again.expect(200)));
}

#[test]
fn a_seed_is_any_text_and_a_number_counts_as_its_digits() {
    let app = app_with(json!([pond()]));
    assert_eq!(
        app.post("/zones/pond/sample", &json!({"seed": 42})).json(),
        app.get("/zones/pond/sample?seed=42").json()
    );
    let seed = "\"ø\"\r\nSet-Cookie: \\\u{0}";
    assert_eq!(app.post("/zones/pond/sample", &json!({"seed": seed})).expect(200)["seed"], seed);
    let csv = app.post("/zones/pond/sample", &json!({"seed": seed, "format": "csv"}));
    assert_eq!((csv.status, csv.header("zonekeeper-seed"), csv.header("set-cookie")), (200, None, None));
}

#[test]
fn every_format_and_size_of_reply_starts_with_the_same_points() {
    let app = app_with(json!([pond()]));
    for constraint in ["", "&margin=0.5&near_x=2&near_y=3&radius=6"] {
        let get = |more: &str| app.get(&format!("/zones/pond/sample?seed=a{constraint}&{more}"));
        let packed = get("n=100000&format=binary");
        assert_eq!(packed.header("transfer-encoding"), Some("chunked"));
        assert_eq!(packed.header("zonekeeper-complete"), Some("true"));
        let all = unpack(&packed.body);
        assert_eq!(all.len(), 100_000);
        for n in [1, 257, 20_000] {
            assert_eq!(points_of(&get(&format!("n={n}")).expect(200)), all[..n]);
            let csv = get(&format!("n={n}&format=csv")).text();
            let rows = csv.strip_prefix("x,y\n").unwrap().lines().map(|row| row.split_once(',').unwrap());
            assert_eq!(rows.map(|(x, y)| [x, y].map(|text| text.parse().unwrap())).collect::<Vec<Xy>>(), all[..n]);
        }
    }
}

#[test]
fn floats_are_inside_however_they_are_read() {
    // Floats are a sixteenth apart here, and the strip is under two of them wide.
    let strip = json!({"id": "strip", "polygon": [[1e6, 1e6], [1_000_000.1, 1e6], [1_000_050.1, 1_000_030], [1_000_050, 1_000_030]]});
    let app = app_with(json!([strip]));
    for constraint in ["", "&near_x=1000025&near_y=1000015&radius=9"] {
        let get =
            |format| app.get(&format!("/zones/strip/sample?n=500&seed=a&precision=f32&format={format}{constraint}"));
        let reply = get("json").expect(200);
        assert_eq!(reply["complete"], true);
        assert_contained(&app, "strip", &reply["points"], true);
        let printed = points_of(&reply).concat().into_iter().flat_map(|number| (number as f32).to_le_bytes());
        assert_eq!(get("binary").body, printed.collect::<Vec<_>>());
    }
}

#[test]
fn a_zone_that_holds_no_float_gives_no_floats() {
    let speck = json!({"id": "speck", "polygon": rectangle(1e9 + 1.0, 1e9 + 1.0, 1e9 + 2.0, 1e9 + 2.0)});
    let sheet = json!({"id": "sheet", "polygon": rectangle(0.0, 0.0, 1.0, 1.0), "height": {"min": 0.1, "max": 0.1}});
    let app = app_with(json!([speck, sheet]));
    for path in ["/zones/speck/sample?", "/zones/sheet/sample?", "/zones/speck/sample?min_distance=0.1&", "/sample?"] {
        let reply = app.get(&format!("{path}precision=f32&seed=a")).expect(200);
        assert_eq!(reply, json!({"seed": "a", "complete": false, "points": []}), "{path}");
    }
}

#[test]
fn points_are_in_world_axes_with_their_height() {
    let floor =
        |plane| json!({"polygon": rectangle(1.0, 3.0, 2.0, 4.0), "plane": plane, "height": {"min": 7, "max": 9}});
    let app = TestApp::start();
    for (plane, expected) in [("xy", [1.0, 3.0, 7.0]), ("xz", [1.0, 7.0, 3.0]), ("yz", [7.0, 1.0, 3.0])] {
        app.put(&format!("/zones/floor?world={plane}"), &floor(plane)).expect(201);
        let get = |more: &str| app.get(&format!("/zones/floor/sample?world={plane}&seed=a{more}"));
        let reply = get("").expect(200);
        let [x, y, z] = ["x", "y", "z"].map(|axis| reply["points"][0][axis].as_f64().unwrap());
        assert_eq!([x, y, z].map(f64::floor), expected);
        assert_eq!(get("&format=csv").text(), format!("x,y,z\n{x:?},{y:?},{z:?}\n"));
        assert_eq!(get("&format=binary&dims=3").body, [x, y, z].map(f64::to_le_bytes).concat());
        assert_eq!(unpack(&get("&format=binary").body)[0].map(f64::floor), [1.0, 3.0]);
    }
}

#[test]
fn an_unknown_height_is_left_out_or_packed_as_zero() {
    let app = app_with(json!([{"id": "lawn", "polygon": rectangle(1.0, 3.0, 2.0, 4.0), "plane": "xz"}]));
    let point = &app.get("/zones/lawn/sample?near_x=1&near_z=3&radius=1").expect(200)["points"][0];
    assert_eq!(Vec::from_iter(point.as_object().unwrap().keys()), ["x", "z"]);
    assert!(app.get("/zones/lawn/sample?format=csv").text().starts_with("x,z\n1."));
    assert_eq!(app.get("/zones/lawn/sample?format=binary&dims=3").body[8..16], [0; 8]);
}

#[test]
fn points_lie_on_a_ramp_and_within_its_heights() {
    let polygon = json!([[0, 0, 0], [10, 0, 5], [10, 10, 5], [0, 10, 0]]);
    // The floats nearest to both ends are outside the range.
    let app = app_with(json!([{"id": "ramp", "polygon": polygon, "height": {"min": 0.7, "max": 4.3}}]));
    for path in ["/zones/ramp/sample?", "/zones/ramp/sample?margin=0.1&", "/zones/ramp/sample?precision=f32&"] {
        let reply = app.get(&format!("{path}n=300")).expect(200);
        assert_eq!(reply["complete"], true);
        assert_contained(&app, "ramp", &reply["points"], path.contains("f32"));
        for point in reply["points"].as_array().unwrap() {
            let [x, z] = ["x", "z"].map(|axis| point[axis].as_f64().unwrap());
            assert!((z - (x / 2.0).clamp(0.7, 4.3)).abs() < 1e-5, "{point}");
        }
    }
}

#[test]
fn a_post_takes_parameters_from_its_query_string_too() {
    let app = app_with(json!([pond()]));
    let expected = app.get("/zones/pond/sample?n=2&seed=a&near_x=1&near_y=2&radius=3").expect(200);
    let body = json!({"Seed": "a", "near": "(1, 2)", "radius": 3, "excludeTag": [], "minDistance": 0, "margin": null});
    assert_eq!(app.post("/zones/pond/sample?n=2&seed=a", &body).expect(200), expected);
}
