//! Tile layers in each editor: what blocks, where it is, and what is said of the rest.

use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;

use super::*;

/// A Tiled map with four plain tiles of 10 by 10, and one layer that is called `Collision`.
pub fn map_with(attributes: &str, size: [usize; 2], data: &str) -> String {
    let size = format!(r#"width="{}" height="{}""#, size[0], size[1]);
    format!(
        r#"<map {attributes} {size} tilewidth="10" tileheight="10">
        <tileset firstgid="1" name="plain" tilewidth="10" tileheight="10" tilecount="4"/>
        <layer id="1" name="Collision" {size}>{data}</layer></map>"#
    )
}

/// Base64 of the bytes, compressed.
pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(bytes, &mut out, ruzstd::encoding::CompressionLevel::Fastest),
        _ => out.extend(bytes),
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn only_zone(app: &TestApp, file: String) -> Value {
    let mut reply = upload(app, "dry_run=true&rings=true", file).expect(200);
    assert_eq!(reply["zones"].as_array().unwrap().len(), 1, "{reply}");
    reply["zones"][0].take()
}

#[test]
fn tiled_gives_the_same_wall_in_every_encoding() {
    let app = TestApp::start();
    let ids = [1_u32, 2, 0, 0x8000_0003, 0, 0];
    let (csv, bytes) = (ids.map(|id| id.to_string()).join(","), ids.map(u32::to_le_bytes).concat());
    let json_map = |mut layer: Value| {
        (layer["name"], layer["width"], layer["height"]) = (json!("Collision"), json!(3), json!(2.0));
        json!({"tilewidth": 10, "tileheight": 10, "tilesets": [{"firstgid": 1.0}], "layers": [layer]}).to_string()
    };
    let tiles = ids.map(|id| format!(r#"<tile gid="{id}"/>"#)).concat();
    let chunk = format!(r#"<data encoding="csv"><chunk x="0" y="0" width="3" height="2">{csv}</chunk></data>"#);
    let mut files = vec![
        map_with("", [3, 2], &format!(r#"<data encoding="csv">{csv}</data>"#)),
        map_with("", [3, 2], &format!("<data>{tiles}</data>")),
        map_with(r#"infinite="1""#, [50, 50], &chunk),
        json_map(json!({"data": ids})),
        json_map(json!({"chunks": [{"x": 0, "y": 0, "width": 3, "height": 2, "data": ids}]})),
    ];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let data = packed(compression, &bytes);
        files.push(map_with(
            "",
            [3, 2],
            &format!("<data encoding=\"base64\" compression=\"{compression}\">\n {data}\n</data>"),
        ));
        files.push(json_map(json!({"encoding": "base64", "compression": compression, "data": data})));
    }
    for file in files {
        let wall = only_zone(&app, file);
        assert_shape(&wall, [0.0, 0.0, 20.0, 20.0], 300.0);
        assert_eq!((&wall["vertex_count"], &wall["tags"]), (&json!(6), &json!(["Collision", "solid"])));
    }
}

#[test]
fn tiled_cells_merge_into_one_ring_in_every_orientation() {
    let app = TestApp::start();
    for (attributes, bounds, area) in [
        (r#"orientation="isometric""#, [0.0, 0.0, 20.0, 20.0], 200.0),
        (r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#, [0.0, 0.0, 25.0, 15.0], 200.0),
        (
            r#"orientation="hexagonal" hexsidelength="4" staggeraxis="x" staggerindex="even""#,
            [0.0, 0.0, 17.0, 25.0],
            280.0,
        ),
        (r#"orientation="oblique" skewx="5""#, [0.0, 0.0, 30.0, 20.0], 400.0),
    ] {
        let wall = only_zone(&app, map_with(attributes, [2, 2], r#"<data encoding="csv">1,1,1,1</data>"#));
        assert_shape(&wall, bounds, area);
        assert_eq!((wall["rings"].as_array().unwrap().len(), &wall["warnings"]), (1, &json!([])), "{attributes}");
    }
}

#[test]
fn a_tiles_shapes_or_its_property_make_the_wall_and_other_layers_are_listed() {
    let app = TestApp::start();
    let report = import(&app, &level("tiled/yard.tmx"), &["--all"]).unwrap();
    assert!(report.contains(r#"--tile-layer "Pond""#) && report.contains("--point-radius"), "{report}");
    // The object keeps the name that it shares with a layer.
    assert_eq!(stored_ids(&app), ["Fence", "Fence-layer-2", "Ramp"]);
    let fence = zone(&app, "Fence-layer-2");
    assert_shape(&fence, [0.0, 0.0, 128.0, 96.0], 3.0 * 1024.0 + 256.0 + 3.0 * 512.0);
    // An L, a triangle, and three half tiles that are one rectangle.
    assert_eq!((&fence["vertex_count"], &fence["warnings"]), (&json!(6 + 3 + 4), &json!([])));
    assert!(holds(&app, "Fence-layer-2", [126.0, 12.0]) && !holds(&app, "Fence-layer-2", [98.0, 12.0]));
    let ramp = zone(&app, "Ramp");
    assert_shape(&ramp, [64.0, 48.0, 128.0, 56.0], 256.0);
    assert_eq!(ramp["tags"], json!(["ramp", "Things", "solid"]));

    import(&app, &level("tiled/yard.tmx"), &["--tile-layer", "Pond", "--point-radius", "2"]).unwrap();
    assert_shape(&zone(&app, "Pond"), [32.0, 32.0, 96.0, 64.0], 2048.0);
    assert_eq!(zone(&app, "Pond")["tags"], json!(["Pond"]));
    assert_shape(&zone(&app, "Start"), [46.0, 46.0, 50.0, 50.0], 4.0 * PI);
    assert!(!import(&app, &level("tiled/yard.tmx"), &[]).unwrap().contains("deleted  Pond"));
    assert!(import(&app, &level("tiled/yard.tmx"), &["--forget-options"]).unwrap().contains("deleted  Pond"));
    let failure = import(&app, &level("tiled/yard.tmx"), &["--tile-layer", "Pnod"]).unwrap_err();
    assert!(failure.contains(r#"did you mean "Pond""#), "{failure}");
}

#[test]
fn an_upload_lists_its_tile_layers_and_says_how_to_bring_its_tile_set() {
    let (app, yard) = (TestApp::start(), text(&level("tiled/yard.tmx")));
    let reply = upload(&app, "tile_layer=layer-1", yard.clone()).expect(200);
    let layers = json!([
        {"name": "Pond", "source_object": "layer-1", "tiles": 2, "solid": false, "imported": true},
        {"name": "Fence", "source_object": "layer-2", "tiles": 8, "solid": false, "imported": false},
    ]);
    assert_eq!(reply["tile_layers"], layers);
    assert_skipped(&reply, "Fence", "Embed Tileset");
    assert_skipped(&reply, "Ramp", "command line");
    let refusal = upload(&app, "walkable=true", yard).expect_error(422, "invalid_file");
    assert!(refusal["detail"].as_str().unwrap().contains("walls.tsx"), "{refusal}");
}

#[test]
fn godot_4_layers_and_tile_maps_take_their_shapes_from_the_tile_set() {
    let app = TestApp::start();
    let reply = upload(&app, "", text(&level("godot4/tiles.tscn"))).expect(200);
    assert_eq!(each(&reply["zones"], "id"), ["Walls", "Hedge"]);
    assert_skipped(&reply, "Grass", "--tile-layer");
    assert_eq!(zone(&app, "Walls")["tags"], json!(["stone", "physics-1", "solid"]));
    for (id, y) in [("Walls", 0.0), ("Hedge", 100.0)] {
        assert_shape(&zone(&app, id), [-16.0, y - 16.0, 92.0, y + 16.0], 2.0 * 256.0 + 2.0 * 64.0 + 16.0);
        assert_eq!(zone(&app, id)["vertex_count"], 4 + 3 + 3 + 4);
        // The triangle that is transposed and then mirrored has its right angle at the top right.
        assert!(holds(&app, id, [63.0, y + 12.0]) && !holds(&app, id, [50.0, y + 1.0]));
    }
}

#[test]
fn godot_4_cells_lie_where_their_layout_puts_them() {
    let app = TestApp::start();
    // The centre of the cell (1, 1), by `TileSet::map_to_local`, for tiles of 40 by 20.
    for (settings, center, area) in [
        ("tile_shape = 1", [80.0, 20.0], 400.0),
        ("tile_shape = 1\ntile_layout = 5", [20.0, 30.0], 400.0),
        ("tile_shape = 1\ntile_layout = 4\ntile_offset_axis = 1", [60.0, 10.0], 400.0),
        ("tile_shape = 2\ntile_layout = 1", [60.0, 30.0], 800.0),
        ("tile_shape = 3\ntile_layout = 3", [40.0, 55.0], 600.0),
        ("tile_shape = 3\ntile_layout = 2\ntile_offset_axis = 1", [110.0, 20.0], 600.0),
    ] {
        let scene = format!(
            "[gd_scene format=3]\n[sub_resource type=\"TileSet\" id=\"t\"]\ntile_size = Vector2i(40, 20)\n{settings}\n\
             [node name=\"Map\" type=\"TileMapLayer\"]\ntile_set = SubResource(\"t\")\n\
             tile_map_data = PackedByteArray(0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0)\n"
        );
        let [x, y] = center;
        let reply = upload(&app, "dry_run=true&tile_layer=Map", scene).expect(200);
        assert_shape(&reply["zones"][0], [x - 20.0, y - 10.0, x + 20.0, y + 10.0], area);
    }
}

#[test]
fn godot_3_tiles_have_the_shapes_of_their_subtile() {
    let app = TestApp::start();
    let wall = only_zone(&app, text(&level("godot3/tiles.tscn")));
    let area = 8.0 * (256.0 + (80.0 + 16.0 * PI) + 72.0);
    assert!((wall["area"].as_f64().unwrap() / area - 1.0).abs() < 1e-4, "{}", wall["area"]);
}

#[test]
fn unity_tiles_block_as_their_collider_type_says_and_a_composite_gives_its_saved_outline() {
    let app = TestApp::start();
    let report = import(&app, &level("unity/Assets/Scenes/Cave.unity"), &["--all"]).unwrap();
    assert_eq!(stored_ids(&app), ["Bat", "Ledge", "Rock"]);
    assert!(report.contains(r#"--tile-layer "Moss""#) && !report.contains("warning"), "{report}");
    let rock = zone(&app, "Rock");
    assert_shape(&rock, [0.0, 0.0, 1.28, 0.32], 2.5 * 0.32 * 0.32);
    assert_eq!((&rock["vertex_count"], &rock["tags"]), (&json!(6 + 4), &json!(["solid"])));
    assert!(holds(&app, "Rock", [1.1, 0.3]) && !holds(&app, "Rock", [0.8, 0.3]));
    assert_shape(&zone(&app, "Ledge"), [10.0, 0.0, 10.64, 0.64], 0.64 * 0.32);
    assert_eq!(zone(&app, "Ledge")["tags"], json!(["solid"]));
    assert_shape(&zone(&app, "Bat"), [-2.0, 4.5, 2.0, 5.5], 3.0 + PI / 4.0);
    assert_eq!(zone(&app, "Bat")["tags"], json!(["body"]));

    // An upload has no sprites, so those tiles block their cells, and the reply says so.
    let reply = upload(&app, "world=upload", text(&level("unity/Assets/Scenes/Cave.unity"))).expect(200);
    assert_shape(&reply["zones"][0], [0.0, 0.0, 1.28, 0.32], 4.0 * 0.32 * 0.32);
    assert!(reply["warnings"][0].as_str().unwrap().contains(r#""Rock" are not in the files"#), "{reply}");
}

#[test]
fn ldtk_levels_have_their_places_their_grids_and_their_entities() {
    let app = TestApp::start();
    let report = import(&app, &level("ldtk/keep.ldtk"), &["--tile-layer", "water", "--all"]).unwrap();
    assert_eq!(stored_ids(&app), ["Chest", "Collisions", "Terrain", "water"]);
    assert!(report.contains(r#"--tile-layer "Rugs""#), "{report}");
    assert_shape(&zone(&app, "Terrain"), [100.0, 0.0, 132.0, 32.0], 768.0);
    assert_shape(&zone(&app, "water"), [148.0, 0.0, 164.0, 32.0], 512.0);
    assert_shape(&zone(&app, "Collisions"), [212.0, 0.0, 228.0, 32.0], 512.0);
    assert_eq!(zone(&app, "Collisions")["tags"], json!(["Collisions", "Cellar", "solid"]));
    let chest = zone(&app, "Chest");
    assert_shape(&chest, [136.0, 22.0, 144.0, 28.0], 48.0);
    assert_eq!(
        (&chest["tags"], &chest["properties"]),
        (&json!(["Chest", "loot", "Things", "Hall"]), &json!({"gold": 12}))
    );

    assert_skipped(
        &upload(&app, "world=upload", text(&level("ldtk/keep.ldtk"))).expect(200),
        "Cellar",
        "separate files",
    );
    let alone = upload(&app, "world=alone", text(&level("ldtk/keep/Cellar.ldtkl"))).expect(200);
    assert_shape(&alone["zones"][0], [212.0, 0.0, 228.0, 32.0], 512.0);
}

#[test]
fn broken_tile_data_is_refused_with_its_cause() {
    let app = TestApp::start();
    let csv = |data: &str| map_with("", [2, 2], &format!(r#"<data encoding="csv">{data}</data>"#));
    let base64 = |compression: &str, data: &str| {
        map_with("", [2, 2], &format!(r#"<data encoding="base64" compression="{compression}">{data}</data>"#))
    };
    let missing = csv("1,1,1,1").replace(r#"name="plain""#, r#"source="gone.tsx""#).replace("Collision", "Walls");
    let bomb = vec![0; 1 << 19];
    for (file, cause) in [
        (csv("1,1,1"), "4 cells, but its data has 3"),
        (csv("1,1,1,1,1"), "its data has more"),
        (csv("1,x,1,1"), r#""x" in its data"#),
        (csv("1,5,1,1"), "the tile id 5 is out of range"),
        (missing, "gone.tsx"),
        (base64("", "*"), "not base64"),
        (base64("gzip", "AAAA"), "gzip data is damaged"),
        (base64("lz4", "AAAA"), "is not known"),
        (base64("gzip", &packed("gzip", &bomb)), "its data has more"),
        (base64("zlib", &packed("zlib", &bomb)), "its data has more"),
        (base64("zstd", &packed("zstd", &bomb)), "inflates to more"),
        (text(&level("godot4/tiles.tscn")).replace("(0, 131072, 0)", "(0, 131072)"), "no multiple"),
        (text(&level("ldtk/keep.ldtk")).replace("0,0,2]", "0,2]"), "8 cells, but its data has 7"),
    ] {
        let refusal = upload(&app, "", file).expect_error(422, "invalid_file");
        assert!(refusal["detail"].as_str().unwrap().contains(cause), "{cause}: {refusal}");
    }
    let huge = map_with("", [100_000, 100_000], r#"<data encoding="base64" compression="zlib">AAAA</data>"#);
    assert!(upload(&app, "", huge).expect_error(413, "too_large").to_string().contains("cells in a tile layer"));
    assert!(stored_ids(&app).is_empty());
}
