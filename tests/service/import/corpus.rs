//! Levels and maps from public projects.

use super::*;

/// Each file, with the number of active shapes that a search of its text finds, counting those of its prefabs and templates,
/// its tile objects, and its tile layers that block.
const FILES: &[(&str, usize)] = &[
    ("geojson/africa.geojson", 56),
    ("geojson/austria-states.geojson", 9),
    ("geojson/henderson.geojson", 24),
    ("geojson/milwaukee.geojson", 190),
    ("geojson/north-carolina-cities.geojson", 18),
    ("geojson/six-counties-three-null.geojson", 3),
    ("godot/v3-navigation.tscn", 1),
    ("godot/v3-polygons-lines.tscn", 4),
    ("godot/v3-test-shapes.tscn", 5),
    ("godot/v4-dungeon.tscn", 41),
    ("godot/v4-navigation-external.tscn", 0),
    ("godot/v4-navigation-inline.tscn", 1),
    ("godot/v4-platformer-level.tscn", 1),
    ("godot/v4-skeleton-player.tscn", 8),
    ("godot/v4-tileset-edit.tscn", 12),
    ("tiled/dottiled-many-layers/map-with-many-layers.tmj", 3),
    ("tiled/dottiled-many-layers/map-with-many-layers.tmx", 3),
    ("tiled/excalibur-isometric/isometric.tmx", 13),
    ("tiled/excalibur-test.json", 9),
    ("tiled/melonjs-map1.json", 25),
    ("tiled/melonjs-map1.tmx", 25),
    ("tiled/rs-tiled-group-offsets.tmx", 2),
    ("tiled/sti-iso.tmx", 6),
    ("tiled/sti-objects.tmx", 9),
    ("tiled/tileson-class.json", 3),
    ("tiled/tmxlite-platform.tmx", 23),
    ("unity/Bones_3.prefab", 1),
    ("unity/Foregrounds.prefab", 13),
    ("unity/Lander.unity", 18),
    ("unity/PolygonCollider2D_Delaunay.unity", 3),
    ("unity/Slopes.unity", 16),
    ("unity/Weight.prefab", 1),
    ("unity/adventure-scene/Adventure.unity", 33),
    ("unity/adventure-scene/Bee.prefab", 1),
    ("unity/adventure-scene/StarCollectable.prefab", 1),
    ("unity/adventure-scene/UserInterface.prefab", 0),
    ("unity/truck-scene/Truck.prefab", 3),
    ("unity/truck-scene/WheelJoint2D_Truck.unity", 8),
];

pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ZONEKEEPER_CORPUS").expect("set ZONEKEEPER_CORPUS")).join(path)
}

#[test]
#[ignore = "needs the corpus"]
fn every_level_imports_all_of_its_shapes_or_says_what_it_lacks() {
    for (path, shapes) in FILES {
        let app = TestApp::start();
        let outcome = import(&app, &corpus(path), &[]);
        assert_eq!(stored_ids(&app).len(), *shapes, "{path}: {outcome:?}");
        match outcome {
            Ok(_) => {
                assert!(import(&app, &corpus(path), &[]).unwrap().contains("(0 new, 0 changed), 0 deleted"), "{path}")
            }
            Err(failure) => assert!(failure.contains("has no zone"), "{failure}"),
        }
    }
    let failure = import(&TestApp::start(), &corpus("godot/v4-navigation-external.tscn"), &[]).unwrap_err();
    assert!(failure.contains("navigation_polygon.res"), "{failure}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_level_survives_export_and_import() {
    let app = TestApp::start();
    for (index, (path, _)) in FILES.iter().enumerate().filter(|(_, (_, shapes))| *shapes > 0) {
        import(&app, &corpus(path), &["--world", &index.to_string()]).unwrap();
    }
    for format in ["zones", "geojson"] {
        let copy = TestApp::start();
        upload(&copy, "", app.get(&format!("/export?world=*&format={format}")).body).expect(200);
        assert!(exported(&copy) == exported(&app), "{format}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_map_saved_as_xml_and_as_json_gives_the_same_zones() {
    let many_layers = "tiled/dottiled-many-layers/map-with-many-layers";
    for (stem, endings) in [("tiled/melonjs-map1", ["tmx", "json"]), (many_layers, ["tmx", "tmj"])] {
        let [xml, json] = endings.map(|ending| {
            let app = TestApp::start();
            import(&app, &corpus(&format!("{stem}.{ending}")), &[]).unwrap();
            app.get("/zones").expect(200)["zones"].take()
        });
        assert_eq!(each(&xml, "id"), each(&json, "id"));
        for (xml, json) in xml.as_array().unwrap().iter().zip(json.as_array().unwrap()) {
            assert_shape(xml, bounds(json), json["area"].as_f64().unwrap());
            assert_eq!((&xml["tags"], &xml["properties"]), (&json["tags"], &json["properties"]));
        }
    }
}
