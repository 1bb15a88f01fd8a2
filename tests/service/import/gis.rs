//! GeoJSON and WKT.

use serde_json::json;

use super::*;

fn feature(properties: Value, geometry: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": geometry})
}

fn triangle(size: u32) -> Value {
    json!({"type": "Polygon", "coordinates": [[[0, 0], [0, size], [size, 0], [0, 0]]]})
}

#[test]
fn features_give_names_tags_and_properties() {
    let features = [
        feature(json!({"NAME": "São Tomé", "tags": ["isle"], "people": 9}), triangle(1)),
        feature(json!({"name": "twin"}), json!({"type": "Point", "coordinates": [0, 0]})),
        feature(json!({"name": "twin"}), triangle(2)),
        feature(json!({"name": "twin"}), triangle(3)),
        feature(json!({"name": "twin-2"}), triangle(4)),
        feature(Value::Null, triangle(5)),
        feature(json!({"id": 77}), triangle(6)),
        feature(json!({"name": "flat"}), triangle(0)),
        feature(json!({}), Value::Null),
    ];
    let crs = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}});
    let file = json!({"type": "FeatureCollection", "crs": crs, "features": features});
    let reply = upload(&TestApp::start(), "", file.to_string()).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["São-Tomé", "twin", "twin-3", "twin-2", "zone", "zone-77"]);
    assert_eq!(reply["zones"][0]["tags"], json!(["isle"]));
    assert_eq!(reply["zones"][0]["properties"], features[0]["properties"]);
    assert_eq!(each(&reply["skipped"], "name"), ["twin", "flat", "feature 9"]);
}

#[test]
fn a_bare_geometry_a_list_and_a_feature_on_each_line_are_read() {
    let (app, one) = (TestApp::start(), feature(json!({}), triangle(2)));
    for (file, count) in
        [(triangle(2).to_string(), 1), (json!([one, one]).to_string(), 2), (format!("{one}\n{one}\n"), 2)]
    {
        let zones = upload(&app, "dry_run=true", file).expect(200)["zones"].take();
        assert_eq!(zones.as_array().unwrap().len(), count);
        assert_shape(&zones[0], [0.0, 0.0, 2.0, 2.0], 2.0);
    }
}

#[test]
fn a_mixed_collection_gives_its_polygons_and_reports_the_rest() {
    let parts = [json!({"type": "LineString", "coordinates": [[0, 0], [9, 9]]}), triangle(2)];
    let file = feature(json!({"name": "park"}), json!({"type": "GeometryCollection", "geometries": parts}));
    let reply = upload(&TestApp::start(), "", file.to_string()).expect(200);
    assert_shape(&reply["zones"][0], [0.0, 0.0, 2.0, 2.0], 2.0);
    assert_skipped(&reply, "park", "LineString");
}

#[test]
fn wkt_has_one_geometry_a_line_unless_a_bracket_is_open() {
    let file = "# lakes\nPolygon ((0 0, 2 0, 0 2, 0 0))\n\npoint (1 1)\nSRID=4326;MULTIPOLYGON Z\n(((0 0 1,\n4 0 1, 0 4 1)))\nPOLYGON EMPTY";
    let reply = upload(&TestApp::start(), "", file).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["zone", "zone-2"]);
    assert_shape(&reply["zones"][1], [0.0, 0.0, 4.0, 4.0], 8.0);
    assert_skipped(&reply, "line 4", "POINT");
    assert_skipped(&reply, "line 8", "no area");
}
