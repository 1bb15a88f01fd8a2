//! The composed zone `walkable`.

use serde_json::json;

use super::*;

fn walkable_of(path: &str, flags: &[&str]) -> (TestApp, Value) {
    let app = TestApp::start();
    import(&app, &level(path), &[&["--walkable"], flags].concat()).unwrap();
    let walkable = zone(&app, "walkable");
    (app, walkable)
}

#[test]
fn it_is_the_maps_extent_less_what_is_solid_and_follows_later_changes() {
    let (app, walkable) = walkable_of("tiled/yard.tmx", &[]);
    let area = 128.0 * 96.0 - (3.0 * 1024.0 + 256.0 + 3.0 * 512.0) - 256.0;
    assert_shape(&walkable, [0.0, 0.0, 128.0, 96.0], area);
    assert!(import(&app, &level("tiled/yard.tmx"), &["--walkable"]).unwrap().contains("(0 new, 0 changed), 0 deleted"));
    app.patch("/zones/Fence", &json!({"tags": ["solid"]})).expect(200);
    assert_shape(&zone(&app, "walkable"), [0.0, 0.0, 128.0, 96.0], area - 100.0);
}

#[test]
fn it_is_the_levels_of_a_project_or_the_navigation_of_tiles() {
    assert_shape(&walkable_of("ldtk/keep.ldtk", &[]).1, [116.0, 0.0, 212.0, 32.0], 4096.0 - 768.0 - 512.0);
    // Of the two tiles with navigation, one is under a hedge.
    assert_shape(&walkable_of("godot4/tiles.tscn", &[]).1, [0.0, 32.0, 16.0, 48.0], 256.0);
}

#[test]
fn a_floor_and_a_roof_are_not_obstacles() {
    let (app, walkable) = walkable_of("unity/Assets/Scenes/Arena.unity", &[]);
    assert_shape(&walkable, [-10.0, -10.0, 10.0, 10.0], 400.0 - 8.0);
    let point = app.get("/zones/walkable/sample").expect(200)["points"][0].take();
    assert_eq!(point["y"], 0.0);
    assert_eq!(app.post("/zones/walkable/contains", &json!({"points": [point]})).expect(200)["inside"], json!([true]));
    assert_shape(&walkable_of("godot4/bridge.tscn", &[]).1, [0.0, 0.0, 20.0, 10.0], 212.0 - PI);
}

#[test]
fn a_lid_over_the_whole_level_is_not_its_floor() {
    let block = |name: &str, size: &str, position: &str| {
        format!(
            "[node name=\"{name}\" type=\"CSGBox3D\" parent=\".\"]\nuse_collision = true\nsize = Vector3({size})\nposition = Vector3({position})\n"
        )
    };
    let crates = String::from_iter(
        (0..10).map(|at| block(&format!("Crate{at}"), "1, 1, 1", &format!("{}, 0.5, 0", 2 * at - 9))),
    );
    let (floor, lid) = (block("Floor", "30, 1, 30", "0, -0.5, 0"), block("Lid", "100, 1, 100", "0, 34, 0"));
    let app = TestApp::start();
    let scene = format!("[gd_scene format=3]\n[node name=\"Hall\" type=\"Node3D\"]\n{floor}{crates}{lid}");
    upload(&app, "walkable=true", scene).expect(200);
    assert_shape(&zone(&app, "walkable"), [-15.0, -15.0, 15.0, 15.0], 900.0 - 10.0);
}

#[test]
fn a_world_boundary_is_solid_as_far_as_the_level_reaches() {
    let app = TestApp::start();
    let scene = r#"[gd_scene format=3]
[sub_resource type="WorldBoundaryShape2D" id="edge"]
normal = Vector2(1, 0)
distance = 1.0
[node name="Edge" type="StaticBody2D"]
[node name="CollisionShape2D" type="CollisionShape2D" parent="."]
position = Vector2(2, 0)
shape = SubResource("edge")
[node name="Field" type="Polygon2D" parent="."]
polygon = PackedVector2Array(0, 0, 10, 0, 10, 10, 0, 10)
"#;
    upload(&app, "walkable=true", scene).expect(200);
    assert_shape(&zone(&app, "walkable"), [3.0, 0.0, 10.0, 10.0], 70.0);
}

#[test]
fn it_takes_a_prefix_works_for_any_format_and_survives_export() {
    let app = TestApp::start();
    let table = "wkt,tag\n\"POLYGON ((0 0, 9 0, 9 9, 0 0))\",\n\"POLYGON ((1 1, 3 1, 3 3, 1 3, 1 1))\",solid\n";
    upload(&app, "walkable=true&prefix=a-", table).expect(200);
    assert_shape(&zone(&app, "a-walkable"), [0.0, 0.0, 9.0, 9.0], 77.0);
    let zones =
        json!([{"id": "pen", "circle": {"radius": 1}}, {"id": "both", "compose": [{"add": ["pen", "a-zone"]}]}]);
    upload(&app, "prefix=b-", zones.to_string()).expect(200);
    assert_eq!(zone(&app, "b-both")["definition"]["compose"][0]["add"], json!(["b-pen", "a-zone"]));
    for (world, path) in ["tiled/yard.tmx", "godot4/bridge.tscn", "unity/Assets/Scenes/Arena.unity"].iter().enumerate()
    {
        import(&app, &level(path), &["--walkable", "--world", &world.to_string()]).unwrap();
    }
    for format in ["zones", "geojson"] {
        let copy = TestApp::start();
        upload(&copy, "", app.get(&format!("/export?world=*&format={format}")).body).expect(200);
        assert_eq!(exported(&copy), exported(&app), "{format}");
    }
}
