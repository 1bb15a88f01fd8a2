//! A definition that a Rust game builds with methods is the one that a request would send as JSON.

use zonekeeper::{Atlas, Change, Definition, ExportOptions, Plane};

fn exported(definition: Definition) -> String {
    let atlas = Atlas::new().apply([Change::put("keep", definition)]).unwrap();
    String::from_utf8(atlas.export(&ExportOptions::default()).unwrap()).unwrap()
}

#[test]
fn each_method_sets_the_field_of_its_name() {
    let plain = Definition::rect("hall", [0, 0], [4, 3]).unwrap();
    let built = plain.with_tags(["dry"]).with_priority(2).with_plane(Plane::Xz).with_height(Some(1.0), None);
    let sent = r#"{"id": "hall", "rect": {"min": [0, 0], "max": [4, 3]}, "tags": ["dry"], "priority": 2,
        "plane": "xz", "height": {"min": 1}, "properties": {"music": "organ"}}"#;
    assert_eq!(exported(built.with_properties(r#"{"music": "organ"}"#).unwrap()), exported(sent.parse().unwrap()));
}
