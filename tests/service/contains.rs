//! The four ways to ask whether a point is inside, which must all agree.

use serde_json::{Value, json};

use crate::harness::{Reply, TestApp};

/// A triangle with a range of heights, in a plane whose axes are not the first two.
fn with_wedge(flags: &[&str]) -> TestApp {
    let app = TestApp::with_flags(flags);
    let wedge = json!({"plane": "xz", "polygon": [[0, 0], [300, 0], [0, 150]], "height": {"min": 0, "max": 2}});
    app.put("/zones/wedge", &wedge).expect(201);
    app
}

fn packed(app: &TestApp, query: &str, numbers: &[f64]) -> Reply {
    let bytes: Vec<u8> = if query.contains("f32") {
        numbers.iter().flat_map(|&number| (number as f32).to_le_bytes()).collect()
    } else {
        numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
    };
    app.request("POST", &format!("/zones/wedge/contains?format=binary{query}")).body(bytes).send()
}

#[test]
fn the_angle_is_a_full_turn_inside_and_absent_on_the_boundary() {
    let app = with_wedge(&[]);
    for (x, location, angle) in [(1, "interior", Some(360.0)), (0, "boundary", None), (-1, "exterior", Some(0.0))] {
        let expected = json!({"inside": x >= 0, "location": location});
        assert_eq!(app.get(&format!("/zones/wedge/contains?x={x}&z=1")).expect(200), expected);
        let mut reply = app.get(&format!("/zones/wedge/contains?x={x}&z=1&method=angle")).expect(200);
        let sum = reply.as_object_mut().unwrap().remove("angle");
        assert_eq!((reply, sum.as_ref().and_then(Value::as_f64).map(f64::round)), (expected, angle));
    }
}

#[test]
fn batches_give_each_point_its_own_answer_in_every_layout() {
    let app = with_wedge(&[]);
    // An odd count that is large enough to be shared between cores.
    let points: Vec<_> =
        (0..140_001).map(|index| [index % 331 - 9, index % 5 - 1, index % 173 - 9].map(f64::from)).collect();
    let over = |&[x, _, z]: &[f64; 3]| x >= 0.0 && z >= 0.0 && x + 2.0 * z <= 300.0;
    let within = |point: &[f64; 3]| over(point) && (0.0..=2.0).contains(&point[1]);
    let flat: Vec<f64> = points.iter().flat_map(|&[x, _, z]| [x, z]).collect();
    for precision in ["", "&precision=f32"] {
        assert!(packed(&app, precision, &flat).body.into_iter().eq(points.iter().map(over).map(u8::from)));
        let answers = packed(&app, &format!("{precision}&dims=3"), points.as_flattened()).body;
        assert!(answers.into_iter().eq(points.iter().map(within).map(u8::from)));
    }
    let few = &points[..3000];
    let expected = json!({"inside": few.iter().map(within).collect::<Vec<_>>()});
    assert_eq!(app.post("/zones/wedge/contains", &json!({"points": few})).expect(200), expected);
}

#[test]
fn an_empty_batch_has_an_empty_answer() {
    let app = with_wedge(&[]);
    assert_eq!(app.post("/zones/wedge/contains", &json!({"points": []})).expect(200), json!({"inside": []}));
    let reply = packed(&app, "", &[]);
    assert_eq!((reply.status, reply.body), (200, vec![]));
}

#[test]
fn a_bad_batch_is_refused_with_the_point_at_fault() {
    let app = with_wedge(&["--max-points", "200000"]);
    for (query, numbers, status, field) in [
        ("", [vec![1.0; 279_999], vec![f64::NAN]].concat(), 400, "points[139999]"),
        ("&precision=f32&dims=3", vec![1.0, 1.0, 1.0, 1.0, f64::INFINITY, 1.0], 400, "points[1]"),
        ("", vec![2e15, 1.0], 400, "points[0]"),
        ("", vec![1.0; 3], 400, "points"),
        ("", vec![1.0; 400_002], 413, "points"),
        ("&dims=4", vec![1.0; 4], 400, "dims"),
        ("&method=angle", vec![1.0; 2], 400, "method"),
    ] {
        assert_eq!(packed(&app, query, &numbers).expect(status)["field"], field);
    }
    let points = json!({"points": [[1, 1], {"x": 1, "y": 1}]});
    assert_eq!(app.post("/zones/wedge/contains", &points).expect(400)["field"], "points[1].z");
    assert_eq!(app.post("/zones/wedge/contains?dims=3", &points).expect(400)["field"], "dims");
    assert_eq!(app.post("/zones/wedge/contains", &json!({})).expect(400)["field"], "points");
}

#[test]
fn a_batch_past_the_budget_of_work_is_refused() {
    let app = with_wedge(&["--max-work", "20000"]);
    let problem = packed(&app, "", &vec![1.0; 50_000]).expect_error(413, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("--max-work"));
}
