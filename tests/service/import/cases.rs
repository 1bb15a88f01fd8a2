//! The level files among the cases that have right answers.

use super::*;

#[test]
fn every_file_case_gives_its_zones() {
    let folder = repository("tests/cases");
    let cases: Vec<Value> = serde_json::from_str(&text(&folder.join("cases.json"))).unwrap();
    let cases: Vec<_> = cases.iter().filter(|case| case["file"].is_string()).collect();
    assert_eq!(cases.len(), 5);
    for case in cases {
        let app = TestApp::start();
        let reply = upload(&app, "", text(&folder.join(case["file"].as_str().unwrap()))).expect(200);
        let expected = &case["expect"]["zones"];
        assert_eq!(each(&reply["zones"], "name"), each(expected, "name"));
        for (zone, expected) in reply["zones"].as_array().unwrap().iter().zip(expected.as_array().unwrap()) {
            let measures = bounds(zone).into_iter().chain(zone["area"].as_f64());
            for (found, right) in measures.zip(expected["bounds"].as_array().unwrap().iter().chain([&expected["area"]]))
            {
                assert!((found - right.as_f64().unwrap()).abs() <= 1e-4 * found.abs().max(1.0), "{zone}");
            }
            for point in expected["points"].as_array().unwrap() {
                let path =
                    format!("/zones/{}/contains?x={}&y={}", zone["id"].as_str().unwrap(), point["x"], point["y"]);
                assert_eq!(app.get(&path).expect(200)["location"], point["location"], "{}: {path}", case["id"]);
            }
        }
    }
}
