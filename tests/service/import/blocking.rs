//! What blocks: by each engine's own rules, and by the caller's `solid` and `not_solid`.

use serde_json::json;

use super::*;

fn has_tag(summary: &Value, tag: &str) -> bool {
    summary["tags"].as_array().unwrap().contains(&json!(tag))
}

fn solid_area(app: &TestApp) -> f64 {
    let solids = app.get("/zones?tag=solid").expect(200);
    solids["zones"].as_array().unwrap().iter().map(|zone| zone["area"].as_f64().unwrap()).sum()
}

fn has_path(app: &TestApp, [x, y]: [f64; 2], [to_x, to_y]: [f64; 2]) -> bool {
    app.get(&format!("/zones/walkable/path?from_x={x}&from_y={y}&to_x={to_x}&to_y={to_y}")).expect(200)["found"] == true
}

fn uploaded(query: &str, file: impl Into<Vec<u8>>) -> (TestApp, Value) {
    let app = TestApp::start();
    let reply = upload(&app, query, file).expect(200);
    (app, reply)
}

/// A Unity object with a transform at `x`, and further components, each a class and its fields.
fn unity_object(id: u32, name: &str, layer: u32, x: f64, components: &[(&str, &str)]) -> String {
    let transform = format!("m_LocalPosition: {{x: {x}, y: 0, z: 0}}\n  m_Father: {{fileID: 0}}");
    let component = |(number, (class, fields)): (u32, (&str, &str))| {
        format!("--- !u!4 &{number}\n{class}:\n  m_GameObject: {{fileID: {id}}}\n  {fields}\n")
    };
    let components = (id + 1..).zip([("Transform", transform.as_str())].into_iter().chain(components.iter().copied()));
    format!(
        "--- !u!1 &{id}\nGameObject:\n  m_Name: {name}\n  m_Layer: {layer}\n{}",
        components.map(component).collect::<String>()
    )
}

fn unity_scene(objects: &[String]) -> String {
    format!("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n{}", objects.concat())
}

#[test]
fn a_layer_that_collides_with_nothing_in_play_is_no_wall() {
    let (app, printed) = with_walkable("unity-camera-bounds/Assets/Room.unity", &[]);
    assert!(holds(&app, "walkable", [0.0, 0.0]) && !holds(&app, "walkable", [5.0, 5.0]));
    assert!(printed.starts_with("warning  \"CameraBounds\" is not solid"), "{printed}");

    // The bounds collide with all but the player's layer, which is 8.
    let project = tempfile::tempdir().unwrap();
    let row = |layer| match layer {
        8 => "ffefffff",
        12 => "fffeffff",
        _ => "ffffffff",
    };
    let matrix = format!("  m_LayerCollisionMatrix: {}\n", (0..32).map(row).collect::<String>());
    fs::create_dir(project.path().join("ProjectSettings")).unwrap();
    fs::write(project.path().join("ProjectSettings/Physics2DSettings.asset"), matrix).unwrap();
    let player =
        unity_object(30, "Player", 8, 0.0, &[("Rigidbody2D", "m_BodyType: 0"), ("CircleCollider2D", "m_Radius: 1")]);
    let scene = project.path().join("Room.unity");
    fs::write(&scene, text(&case("unity-camera-bounds/Assets/Room.unity")) + &player).unwrap();
    let app = TestApp::start();
    import(&app, &scene, &["--walkable"]).unwrap();
    assert_eq!(solid_area(&app), 4.0);
    assert!(import(&app, &scene, &["--solid", "layer-12"]).unwrap_err().contains("it is empty"));
}

#[test]
fn what_the_engine_has_switched_off_is_no_wall() {
    let (app, reply) = uploaded("walkable=true", text(&case("godot-switched-off.tscn")));
    assert_skipped(&reply, "Gate", "process_mode");
    assert_skipped(&reply, "Ghost", "no collision layer");
    assert_eq!(each(&app.get("/zones?tag=solid").expect(200)["zones"], "id"), ["Ledge"]);
    assert!(has_tag(&zone(&app, "Ledge"), "one-way"));
    let (app, _) = uploaded("walkable=true&not_solid=one-way", text(&case("godot-switched-off.tscn")));
    assert_eq!(solid_area(&app), 0.0);

    let kept = text(&case("godot-switched-off.tscn")).replace("Vector2(50, 50)", "Vector2(50, 50)\ndisable_mode = 2");
    assert!(has_tag(&zone(&uploaded("", kept).0, "Gate"), "solid"));
    let refusal = upload(&app, "", text(&case("unity-not-simulated.unity"))).expect(422);
    assert!(refusal["detail"].as_str().unwrap().contains("\"Door\" was skipped: its Rigidbody2D is not simulated"));
}

#[test]
fn a_body_that_cannot_move_is_a_wall_and_a_platform_is_one_way() {
    let square = "m_Size: {x: 2, y: 2}\n  m_UsedByEffector: 1";
    let scene = unity_scene(&[
        unity_object(10, "Pinned", 0, 0.0, &[("Rigidbody2D", "m_Constraints: 7"), ("BoxCollider2D", square)]),
        unity_object(20, "Upright", 0, 9.0, &[("Rigidbody2D", "m_Constraints: 4"), ("BoxCollider2D", square)]),
        unity_object(30, "Ledge", 0, 19.0, &[("PlatformEffector2D", "m_UseOneWay: 1"), ("BoxCollider2D", square)]),
    ]);
    let tags =
        uploaded("", scene).1["zones"].as_array().unwrap().iter().map(|zone| zone["tags"].clone()).collect::<Value>();
    assert_eq!(tags, json!([["solid"], ["body"], ["one-way", "solid"]]));
}

#[test]
fn lines_and_hollow_shapes_are_fences() {
    let (app, _) = with_walkable("godot-hollow-polygon.tscn", &[]);
    assert!((zone(&app, "walkable")["area"].as_f64().unwrap() / 67_600.0 - 1.0).abs() < 1e-3);
    assert!(has_path(&app, [10.0, 10.0], [330.0, 100.0]) && !has_path(&app, [10.0, 10.0], [335.0, 5.0]));

    let (app, _) = with_walkable("tiled-polyline-wall.tmx", &[]);
    assert!(!has_path(&app, [10.0, 50.0], [90.0, 50.0]) && has_path(&app, [10.0, 50.0], [49.0, 99.0]));

    let (app, _) = with_walkable("unity-outline-arena.unity", &[]);
    assert!((zone(&app, "walkable")["area"].as_f64().unwrap() - 400.0).abs() < 0.1);
    let beside = text(&case("unity-outline-arena.unity")).replacen("{x: 0, y: 0, z: 0}", "{x: 15, y: 0, z: 0}", 1);
    assert_eq!(solid_area(&uploaded("", beside).0), 400.0);

    for (radius, area) in [(0.0, 0.0), (0.5, 10.0 + PI / 4.0)] {
        let edge = format!("m_EdgeRadius: {radius}\n  m_Points:\n  - {{x: 0, y: -5}}\n  - {{x: 0, y: 5}}");
        let field = ("BoxCollider2D", "m_IsTrigger: 1\n  m_Size: {x: 10, y: 10}");
        let objects = [
            unity_object(10, "Edge", 0, 1.0, &[("EdgeCollider2D", &edge)]),
            unity_object(20, "Field", 0, 0.0, &[field]),
        ];
        let (app, _) = uploaded("walkable=true", unity_scene(&objects));
        assert!((solid_area(&app) - area).abs() < 0.01 && !has_path(&app, [-3.0, 0.0], [3.0, 0.0]));
    }

    let scene = "[gd_scene format=3]\n[sub_resource type=\"SegmentShape2D\" id=\"s\"]\na = Vector2(4, 0)\nb = Vector2(6, 9)\n\
        [node name=\"Wire\" type=\"StaticBody2D\"]\n[node name=\"Shape\" type=\"CollisionShape2D\" parent=\".\"]\n\
        shape = SubResource(\"s\")\n[node name=\"Field\" type=\"Polygon2D\" parent=\".\"]\n\
        polygon = PackedVector2Array(0, 0, 9, 0, 9, 9, 0, 9)\n";
    assert!(!has_path(&uploaded("walkable=true", scene).0, [1.0, 4.0], [8.0, 4.0]));
}

#[test]
fn a_polyline_is_a_wall_only_when_marked() {
    let map = text(&case("tiled-polyline-wall.tmx")).replace("collision", "Routes");
    assert_skipped(&uploaded("", map.clone()).1, "object 1", "a polyline has no area");
    assert!(!has_path(&uploaded("walkable=true&solid=routes", map).0, [10.0, 50.0], [90.0, 50.0]));
}

#[test]
fn the_shapes_of_one_area_are_one_zone() {
    let (app, reply) = uploaded("", text(&case("godot-area-of-two-shapes.tscn")));
    assert_eq!(each(&reply["zones"], "id"), ["Lava"]);
    assert_shape(&zone(&app, "Lava"), [-50.0, -20.0, 140.0, 20.0], 7600.0);
    let step = app.post("/transitions", &json!({"moves": [{"from": [0, 0], "to": [100, 0]}]})).expect(200);
    assert_eq!(step["results"], json!([{"zones": ["Lava"], "entered": [], "left": [], "crossed": []}]));

    let boxes = [("BoxCollider2D", "m_Size: {x: 4, y: 2}"), ("BoxCollider2D", "m_Size: {x: 2, y: 4}")];
    let (app, _) = uploaded("", unity_scene(&[unity_object(10, "Cross", 0, 0.0, &boxes)]));
    assert_eq!((stored_ids(&app), solid_area(&app)), (vec!["Cross".into()], 12.0));
}

#[test]
fn layers_can_be_told_apart_and_chosen() {
    let (app, _) = with_walkable("godot-two-physics-layers.tscn", &[]);
    let tagged = |app: &TestApp, tag| app.get(&format!("/zones?tag={tag}")).expect(200)["zones"][0]["area"].as_f64();
    assert_eq!([tagged(&app, "physics-1"), tagged(&app, "physics-4")], [Some(512.0), Some(256.0)]);
    assert_eq!(solid_area(&app), 768.0);
    let (app, _) = with_walkable("godot-two-physics-layers.tscn", &["--not-solid", "physics-4"]);
    assert!(holds(&app, "walkable", [40.0, 8.0]) && !holds(&app, "walkable", [8.0, 8.0]));

    let (app, _) = with_walkable("godot-navigation-layers.tscn", &[]);
    assert_eq!([tagged(&app, "navigation-1"), tagged(&app, "navigation-2")], [Some(10_000.0), Some(30_000.0)]);
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("project.godot"), "[layer_names]\r\n2d_navigation/layer_2=\"Deep water\"\r\n")
        .unwrap();
    fs::copy(case("godot-navigation-layers.tscn"), project.path().join("bay.tscn")).unwrap();
    let app = TestApp::start();
    import(&app, &project.path().join("bay.tscn"), &["--walkable", "--solid", "Deep water"]).unwrap();
    assert_eq!(zone(&app, "walkable")["area"], 10_000.0);
}

#[test]
fn an_obstacle_that_carves_is_not_walkable() {
    assert_eq!(zone(&with_walkable("godot-obstacle.tscn", &[]).0, "walkable")["area"], 18_400.0);
    assert_eq!(zone(&with_walkable("unity-obstacle.unity", &[]).0, "walkable")["area"], 384.0);
    let (_, reply) = uploaded("", text(&case("unity-obstacle.unity")).replace("m_Carve: 1", "m_Carve: 0"));
    assert_skipped(&reply, "Pit", "does not carve");
}

#[test]
fn a_games_own_marks_make_walls() {
    for name in ["is_blocked", "IsCellBlocked"] {
        let (app, _) = uploaded("walkable=true", text(&case("godot-custom-data.tscn")).replace("is_blocked", name));
        assert!(!holds(&app, "walkable", [24.0, 8.0]) && holds(&app, "walkable", [8.0, 8.0]));
    }
    let (app, _) = with_walkable("ldtk-enum-tag.ldtk", &[]);
    assert!(!holds(&app, "walkable", [108.0, 8.0]) && holds(&app, "walkable", [124.0, 8.0]));
    for layer in ["Terrain", "Collisions"] {
        let (app, _) = uploaded("", text(&case("ldtk-value-groups.ldtk")).replace("Terrain", layer));
        assert_eq!(solid_area(&app), 256.0);
        assert_shape(&zone(&app, "Aura"), [32.0, 0.0, 48.0, 16.0], 64.0 * PI);
    }
    for (query, area) in
        [("solid=ladder", 512.0), ("solid=Terrain%3D2&not_solid=walls", 256.0), ("not_solid=granite", 0.0)]
    {
        assert_eq!(solid_area(&uploaded(query, text(&case("ldtk-value-groups.ldtk"))).0), area, "{query}");
    }
}

#[test]
fn a_level_with_no_walls_suggests_marks_and_remembers_the_choice() {
    let scene = text(&case("godot-custom-data.tscn")).replace("is_blocked", "deep");
    let (app, reply) = uploaded("walkable=true&source=a", scene.clone());
    assert_eq!(reply["candidates"], json!(["deep", "Map"]));
    assert!(reply["warnings"][0].as_str().unwrap().contains("no walls; --solid says what blocks, such as \"deep\""));
    let typo = upload(&app, "source=a&solid=dep", scene.clone()).expect(200);
    assert!(typo["warnings"].to_string().contains("did you mean \\\"deep\\\"?"), "{typo}");
    for (query, area) in
        [("solid=deep%3Dfalse", 512.0), ("solid=deep", 256.0), ("", 256.0), ("forget_options=true&walkable=true", 0.0)]
    {
        upload(&app, &format!("source=a&{query}"), scene.clone()).expect(200);
        assert_eq!(solid_area(&app), area, "{query}");
    }
}

#[test]
fn the_callers_word_holds_for_tiles_objects_and_features() {
    let map = r#"<map width="2" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" tilewidth="8" tileheight="8">
        <tile id="1" type="lava"><properties><property name="depth" type="int" value="3"/></properties></tile></tileset>
        <layer name="Ground"><data encoding="csv">1,2</data></layer>
        <objectgroup name="Collisions"><object name="Bush" width="2" height="2"/></objectgroup></map>"#;
    for (query, area) in [
        ("", 4.0),
        ("solid=lava", 68.0),
        ("solid=depth%3D3&not_solid=Bush", 64.0),
        ("solid=depth%3D2", 4.0),
        ("solid=Ground&not_solid=depth&not_solid=Collisions", 64.0),
    ] {
        assert_eq!(solid_area(&uploaded(&format!("walkable=true&{query}"), map).0), area, "{query}");
    }
    let table = "wkt,kind\n\"POLYGON ((0 0, 9 0, 9 9, 0 0))\",field\n\"POLYGON ((1 1, 3 1, 3 3, 1 3, 1 1))\",shed\n";
    assert_eq!(zone(&uploaded("walkable=true&solid=kind%3Dshed", table).0, "walkable")["area"], 77.0);
}

#[test]
fn a_lone_ldtk_level_finds_its_project_or_asks_for_it() {
    let (app, _) = with_walkable("ldtk-lone-level/Cave.ldtkl", &[]);
    assert_eq!(solid_area(&app), 256.0);
    let refusal = upload(&app, "walkable=true&world=b", text(&case("ldtk-lone-level/Cave.ldtkl"))).expect(422);
    assert!(refusal["detail"].as_str().unwrap().contains(".ldtk project"));
}

#[test]
fn unity_tiles_and_composites_lie_where_unity_has_them() {
    let (app, _) = with_walkable("unity-z-as-y.unity", &[]);
    assert_shape(&zone(&app, "Walls"), [-0.5, 0.0, 0.5, 1.5], 0.5);
    let (app, _) = uploaded("", text(&case("unity-z-as-y.unity")).replace("z: 4}", "z: 3}"));
    assert_shape(&zone(&app, "Walls"), [-0.5, 0.0, 0.5, 1.25], 0.5);
    assert_eq!(solid_area(&uploaded("", text(&case("unity-composite-tie.unity"))).0), 32.0);

    let folder = tempfile::tempdir().unwrap();
    for name in ["level.unity", "post.png.meta"] {
        fs::copy(case("unity-sprite-pivot").join(name), folder.path().join(name)).unwrap();
    }
    let header =
        [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &100_u32.to_be_bytes(), &200_u32.to_be_bytes(), &[8, 6, 0, 0, 0]];
    fs::write(folder.path().join("post.png"), header.concat()).unwrap();
    let app = TestApp::start();
    assert!(!import(&app, &folder.path().join("level.unity"), &[]).unwrap().contains("warning"));
    assert_shape(&zone(&app, "Walls"), [-0.1, 0.75, 0.1, 0.85], 0.01);
}

#[test]
fn a_missing_tile_refuses_a_map_only_if_its_layer_is_imported() {
    let map = text(&case("tiled-bad-decoration.tmx"));
    let (app, reply) = uploaded("walkable=true", map.clone());
    assert!(reply["warnings"][0].as_str().unwrap().contains("\"Ground\" has tiles that are left out"));
    assert_eq!(solid_area(&app), 1024.0);
    upload(&app, "tile_layer=Ground&world=b", map).expect_error(422, "invalid_file");
}

#[test]
fn unitys_baked_navigation_is_listed() {
    let baked = "--- !u!196 &4\nNavMeshSettings:\n  m_NavMeshData: {fileID: 23800000, guid: ab, type: 2}\n";
    let (_, reply) = uploaded("walkable=true", text(&case("unity-obstacle.unity")) + baked);
    assert_skipped(&reply, "NavMesh", "ZoneNavMesh");
}
