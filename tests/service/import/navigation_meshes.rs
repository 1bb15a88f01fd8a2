//! Navigation meshes in Godot's scenes, in its binary files and in Wavefront files.

use std::process::Command;

use serde_json::json;

use super::*;
use crate::corpus::corpus;
use crate::floors::{point, points};

const RAMP: &str = "v 0 0 0\nv 4 2 0\nv 4 2 3\nv 0 0 3\nf 1 2 3 4\n";

#[track_caller]
pub fn assert_same_zones(file: &Path, expected: &Path) {
    let [found, expected] = [file, expected].map(|file| {
        let app = TestApp::start();
        import(&app, file, &[]).unwrap();
        Vec::from_iter(stored_ids(&app).iter().map(|id| zone(&app, id)))
    });
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        assert!(found["id"] == expected["id"] && found["tags"] == expected["tags"], "{found} and {expected}");
        assert_shape(found, bounds(expected), expected["area"].as_f64().unwrap());
    }
}

#[test]
fn a_hill_inside_the_outline_keeps_its_height() {
    let app = TestApp::start();
    import(&app, &repository("tests/cases/levels/godot-hill.tscn"), &["--walkable"]).unwrap();
    for [x, y, z] in points(&app.get("/zones/walkable/sample?n=200").expect(200)) {
        assert!((y - 4.0 + 0.4 * (x - 10.0).abs().max((z - 10.0).abs())).abs() < 1e-9, "{x} {y} {z}");
    }
}

#[test]
fn a_wavefront_file_reads_the_same_as_each_tool_writes_it() {
    let blender = "# Blender 4.2\r\nmtllib ramp.mtl\r\no Ramp\r\nv 0 0 0\r\nv 4 2 0\r\nv 4 2 3\r\nv 0 0 3\r\nvt 0 0\r\n\
                   vn 0 1 0\r\ns 0\r\nusemtl Grass\r\nf 1/1/1 2/1/1 3/1/1 4/1/1\r\n";
    let in_groups = "g a\nv 0 0 0\nv 4 2 0\nv 4 2 3\nf -3 -2 -1\ng b\nv 0 0 0\nv 4 2 3\nv 0 0 3\nf -3 -2 -1";
    for file in [RAMP, blender, in_groups] {
        let app = TestApp::start();
        upload(&app, "", file).expect(200);
        assert_shape(&zone(&app, "navmesh"), [0.0, 0.0, 4.0, 3.0], 12.0);
        assert_eq!(point(&app.get("/zones/navmesh/nearest?x=1&z=1").expect(200)["point"]), [1.0, 0.5, 1.0]);
    }
}

#[test]
fn a_bad_wavefront_file_stores_nothing() {
    let app = TestApp::start();
    for (old, new, cause) in [
        ("3 4", "3 9", "face 1 names vertex 9"),
        ("v 0 0 0", "v 0,5 0 0", "decimal points"),
        ("f 1 2 3 4", "", "no faces"),
        ("3 4\n", "3\nf 1 3", "line 6"),
    ] {
        let error = upload(&app, "", RAMP.replace(old, new)).expect_error(422, "invalid_file").to_string();
        assert!(error.contains(cause), "{cause} is not in {error}");
    }
    assert_eq!(stored_ids(&app), [""; 0]);
}

#[test]
fn a_binary_scene_gives_the_zones_of_its_text_and_is_refused_wherever_it_is_cut() {
    let app = TestApp::start();
    for name in ["solids-plain.scn", "solids-compressed.scn"] {
        let path = level("godot3/binary").join(name);
        assert_same_zones(&path, &level("godot3/solids.tscn"));
        let file = fs::read(path).unwrap();
        for length in (4..file.len() - 4).step_by(13) {
            upload(&app, "", &file[..length]).expect_error(422, "invalid_file");
        }
    }
    assert_eq!(stored_ids(&app), [""; 0]);
}

#[test]
fn a_compressed_resource_that_would_pass_the_limit_is_refused() {
    let mut file = fs::read(level("godot3/binary/solids-compressed.scn")).unwrap();
    // After the mark and the method come the size of a block and that of the whole.
    file[8..16].fill(0x7f);
    upload(&TestApp::start(), "", file).expect_error(413, "too_large");
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_characters_stand_on_meshes_from_binary_resources_and_reach_each_other() {
    // Each character has the number of its island. Two beetles are on a plateau, and one on a higher one, to which the
    // player is thrown by jumping pads. The other game has one robot.
    let player_and_beetles = [
        (0, [-3.298, 0.5, -13.017]),
        (0, [-8.425, 0.565, -2.733]),
        (1, [-33.006, 6.724, -4.015]),
        (1, [-36.351, 6.753, 7.8]),
        (2, [-42.702, 13.485, 12.392]),
    ];
    for (game, scene, characters) in [
        ("third-person", "Main.tscn", &player_and_beetles[..]),
        ("godot-3d-navigation", "navmesh.tscn", &[(0, [0.0; 3])]),
    ] {
        let (app, folder) = (TestApp::start(), tempfile::tempdir().unwrap());
        for part in ["games", "binary"] {
            let mut copy = Command::new("cp");
            copy.args(["-r", "--no-preserve=mode"]).arg(corpus(&format!("{part}/{game}/."))).arg(folder.path());
            assert!(copy.status().unwrap().success());
        }
        import(&app, &folder.path().join(scene), &["--walkable"]).unwrap();
        for (island, character) in characters {
            let queries = json!([{"point": character}]);
            let found = app.post("/zones/walkable/nearest", &json!({"queries": queries})).expect(200);
            let [x, y, z] = point(&found["results"][0]["point"]);
            assert!([x, z] == [character[0], character[2]] && (y - character[1]).abs() < 1.0, "{character:?}: {found}");
            for (other_island, other) in characters {
                let queries = json!([{"from": character, "to": other}]);
                let path = app.post("/zones/walkable/path", &json!({"queries": queries})).expect(200);
                assert_eq!(path["results"][0]["found"], island == other_island, "{character:?} to {other:?}");
            }
        }
    }
}
