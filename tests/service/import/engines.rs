//! Positions held to the engines' own: Godot 3 gives each node's global points and answers for its physics, and Tiled
//! draws each map.

use std::process::Command;

use serde_json::json;

use super::*;

/// Outlines, their shadows and the dot on a polygon's first point reach this many pixels from a boundary.
const OUTLINE_REACH: usize = 4;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_puts_every_shape_where_it_is_imported() {
    let (app, home) = (TestApp::start(), tempfile::tempdir().unwrap());
    import(&app, &level("godot3/village.tscn"), &[]).unwrap();
    let printed = godot(&level("godot3"), "shapes.gd", home.path());
    let shapes: Vec<Value> = printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let zones: Vec<Value> = stored_ids(&app).iter().map(|id| zone(&app, id)).collect();
    assert_eq!((shapes.len(), zones.len()), (11, 11), "{printed}");
    for zone in zones {
        let shape = shapes.iter().find(|shape| shape["path"] == zone["definition"]["source_object"]).unwrap();
        // A circle's vertices may start at any angle, so each of Godot's points is measured against the boundary.
        let theirs = app.put("/zones/godot?world=godot", &json!({"polygon": shape["points"]})).json();
        assert!((theirs["area"].as_f64().unwrap() / zone["area"].as_f64().unwrap() - 1.0).abs() < 1e-3, "{shape}");
        for point in shape["points"].as_array().unwrap() {
            let path = format!("/zones/{}/nearest?x={}&y={}", zone["id"].as_str().unwrap(), point[0], point[1]);
            assert!(app.get(&path).expect(200)["boundary_distance"].as_f64().unwrap() < 0.01, "{path}");
        }
    }
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_saves_binary_scenes_that_import_as_their_text_does() {
    let folder = tempfile::tempdir().unwrap();
    output(Command::new("cp").arg("-r").arg(level("godot3/.")).arg(folder.path()));
    godot(folder.path(), "save_binary.gd", folder.path());
    for name in ["village", "solids", "tiles"] {
        let file = |ending: &str| folder.path().join(format!("{name}{ending}"));
        for ending in ["-plain.scn", "-compressed.scn"] {
            super::navigation_meshes::assert_same_zones(&file(ending), &file(".tscn"));
        }
    }
}

fn godot(project: &Path, script: &str, home: &Path) -> String {
    let mut command = Command::new("timeout");
    output(command.args(["120", "godot3-server"]).env("HOME", home).arg("--path").arg(project).args(["-s", script]))
}

/// Imports a scene, and gives what Godot's physics says of each point in it.
fn probe(app: &TestApp, scene: &str, points: &[[f64; 2]]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let (script, points) = (text(&level("godot3/probe.gd")), json!(points).to_string());
    for (name, content) in
        [("project.godot", ""), ("level.tscn", scene), ("probe.gd", &script), ("probes.json", &points)]
    {
        fs::write(folder.path().join(name), content).unwrap();
    }
    upload(app, "source=level", scene).expect(200);
    let printed = godot(folder.path(), "probe.gd", folder.path());
    printed.lines().find_map(|line| serde_json::from_str(line).ok()).unwrap_or_else(|| panic!("{printed}"))
}

/// `count` by `count` points from `corner`.
fn lattice(corner: [f64; 2], step: f64, count: usize) -> Vec<[f64; 2]> {
    (0..count * count)
        .map(|at| [corner[0] + (at % count) as f64 * step, corner[1] + (at / count) as f64 * step])
        .collect()
}

fn contained(app: &TestApp, id: &str, points: &[[f64; 2]]) -> Vec<bool> {
    let id: String = form_urlencoded::byte_serialize(id.as_bytes()).collect();
    let body: Vec<u8> = points.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
    let reply = app.request("POST", &format!("/zones/{id}/contains?format=binary")).body(body).send();
    reply.body.into_iter().map(|byte| byte == 1).collect()
}

fn boundary_distance(app: &TestApp, id: &str, [first, second]: [f64; 2]) -> f64 {
    // Of y and z, the one that is not in the plane is a height, which does not change the distance.
    let reply = app.get(&format!("/zones/{id}/nearest?x={first}&y={second}&z={second}")).expect(200);
    reply["boundary_distance"].as_f64().unwrap()
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_collides_where_its_tiles_are_imported() {
    let (app, points) = (TestApp::start(), lattice([-40.1, -40.2], 3.17, 200));
    for settings in [
        "",
        "rotation = 0.3\nscale = Vector2( 0.8, -1.2 )",
        "mode = 1",
        "mode = 2\ncell_custom_transform = Transform2D( 30, 6, -8, 40, 0, 0 )",
        "cell_half_offset = 0",
        "cell_half_offset = 4",
        "centered_textures = true",
        "compatibility_mode = true",
        "compatibility_mode = true\ncell_tile_origin = 1",
        "compatibility_mode = true\ncell_tile_origin = 2",
    ] {
        let scene = text(&level("godot3/tiles.tscn")).replace("format = 1", &format!("{settings}\nformat = 1"));
        let theirs = probe(&app, &scene, &points);
        assert!(theirs.iter().filter(|hit| **hit == true).count() > 150, "{settings}: too little is in view");
        for ((point, ours), theirs) in points.iter().zip(contained(&app, "Walls", &points)).zip(theirs) {
            assert!(theirs == ours || boundary_distance(&app, "Walls", *point) < 0.05, "{settings}: at {point:?}");
        }
    }
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_collides_under_every_shadow_and_between_its_heights() {
    /// Bullet rounds every shape by a margin, and rays miss a sharp peak by up to half a step.
    const SLACK: f64 = 0.2;
    let (app, points) = (TestApp::start(), lattice([-13.01, -11.02], 0.09, 320));
    let theirs = probe(&app, &text(&level("godot3/solids.tscn")), &points);
    let ids = stored_ids(&app);
    // Of the body's nine shapes, those of the same heights are one zone.
    assert_eq!(ids.len(), 6);
    let mut is_shaded = vec![false; points.len()];
    for id in &ids {
        let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
        for (index, _) in contained(&app, id, &points).iter().enumerate().filter(|(_, inside)| **inside) {
            is_shaded[index] = true;
            match theirs[index][0].as_f64().zip(theirs[index][1].as_f64()) {
                Some((low, high)) => (lowest, highest) = (lowest.min(low), highest.max(high)),
                None => assert!(boundary_distance(&app, id, points[index]) < 0.06, "{id} at {:?}", points[index]),
            }
        }
        let height = &zone(&app, id)["definition"]["height"];
        let errors = [("min", lowest), ("max", highest)].map(|(end, theirs)| height[end].as_f64().unwrap() - theirs);
        assert!(errors.iter().all(|error| error.abs() < SLACK), "{id} has {height}, not {lowest} to {highest}");
    }
    for index in (0..points.len()).filter(|&index| !is_shaded[index] && !theirs[index].is_null()) {
        assert!(ids.iter().any(|id| boundary_distance(&app, id, points[index]) < 0.06), "at {:?}", points[index]);
    }
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_has_its_ground_where_walkable_is() {
    let (app, scene) = (TestApp::start(), super::surfaces::yard_in_godot_3());
    upload(&app, "walkable=true&world=walk", scene.clone()).expect(200);
    let samples = app.get("/zones/walkable/sample?world=walk&n=2000&seed=1&margin=0.1").expect(200)["points"].take();
    let samples = Vec::from_iter(
        samples.as_array().unwrap().iter().map(|it| ["x", "y", "z"].map(|axis| it[axis].as_f64().unwrap())),
    );
    let theirs = probe(&app, &scene, &Vec::from_iter(samples.iter().map(|&[x, _, z]| [x, z])));
    for (sample, heights) in samples.iter().zip(theirs) {
        // It is on top of everything, or else on the floor under the deck, with room to stand.
        let (highest, is_under_deck) = (heights[1].as_f64().unwrap(), sample[0] < 14.0 && sample[2] < 6.0);
        assert!(
            (highest - sample[1]).abs() < 0.05 || (is_under_deck && sample[1] == 0.0 && highest > 1.95),
            "{sample:?}"
        );
    }
}

#[test]
#[ignore = "needs godot3-server"]
fn godot_stops_a_mover_at_what_is_solid() {
    let folder = tempfile::tempdir().unwrap();
    output(Command::new("cp").arg("-r").arg(level("godot3/.")).arg(folder.path()));
    let app = TestApp::start();
    import(&app, &level("godot3/gates.tscn"), &["--walkable"]).unwrap();
    let printed = godot(folder.path(), "push.gd", folder.path());
    let stopped: Vec<bool> = printed.lines().find_map(|line| serde_json::from_str(line).ok()).unwrap();
    assert!(stopped.len() == 8 && stopped.contains(&true) && stopped.contains(&false), "{printed}");
    for (lane, is_stopped) in stopped.into_iter().enumerate() {
        let ray =
            app.get(&format!("/zones/walkable/raycast?from_x=0&from_y={0}&to_x=100&to_y={0}", lane * 100)).expect(200);
        assert_eq!(ray["hit"], is_stopped, "lane {lane}");
    }
}

fn tiled_tool(name: &str, home: &Path) -> Command {
    let mut command = Command::new(name);
    command.env("QT_QPA_PLATFORM", "offscreen").env("HOME", home);
    command
}

/// Has Tiled draw `drawn`, and holds the picture to the zones of `imported`, but for `reach` pixels along each edge.
fn assert_drawn_as_imported(drawn: &Path, imported: &Path, reach: usize, what: &str) {
    let picture = drawn.with_extension("ppm");
    output(tiled_tool("tmxrasterizer", drawn.parent().unwrap()).arg("--no-smoothing").args([drawn, &picture]));
    let bytes = fs::read(&picture).unwrap();
    let mut header = bytes.splitn(5, u8::is_ascii_whitespace).skip(1);
    let [width, height, _]: [usize; 3] =
        [(); 3].map(|()| str::from_utf8(header.next().unwrap()).unwrap().parse().unwrap());
    let is_drawn: Vec<bool> = header.next().unwrap().chunks(3).map(|pixel| pixel[0] > 0).collect();

    let app = TestApp::start();
    import(&app, imported, &[]).unwrap();
    let centres: Vec<_> =
        (0..width * height).map(|at| [(at % width) as f64 + 0.5, (at / width) as f64 + 0.5]).collect();
    let mut is_inside = vec![false; centres.len()];
    for id in stored_ids(&app) {
        is_inside.iter_mut().zip(contained(&app, &id, &centres)).for_each(|(inside, here)| *inside |= here);
    }
    for (x, y) in (0..width * height).filter(|&at| is_drawn[at] != is_inside[at]).map(|at| (at % width, at / width)) {
        let around = |at: usize, end: usize| at.saturating_sub(reach)..(at + reach + 1).min(end);
        // Tiled also draws lines outside a shape, such as the box around an isometric ellipse, but never an area.
        let differs = |at: usize| is_inside[at] != is_inside[y * width + x] || (!is_inside[at] && !is_drawn[at]);
        let is_at_edge = around(y, height).any(|v| around(x, width).any(|u| differs(v * width + u)));
        assert!(is_at_edge, "{what}: Tiled disagrees at {x}, {y}");
    }
    assert!(is_inside.iter().filter(|&&inside| inside).count() > 5000, "{what}: too little is in view");
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_draws_every_object_where_it_is_imported() {
    let folder = tempfile::tempdir().unwrap();
    let [map, detached] = ["map.tmx", "detached.tmx"].map(|name| folder.path().join(name));
    let templates = format!("{}/", level("tiled/templates").display());
    for orientation in ["orthogonal", "isometric", "staggered"] {
        let market = text(&level("tiled/market.tmx")).replace("templates/", &templates);
        fs::write(&map, market.replace("orthogonal", orientation)).unwrap();
        // The rasterizer does not read templates, so the editor writes them into the map first.
        let mut editor = tiled_tool("tiled", folder.path());
        output(editor.args(["--detach-templates", "--export-map", "tmx"]).args([&map, &detached]));
        assert_drawn_as_imported(&detached, &map, OUTLINE_REACH, orientation);
    }
}

/// An image that is red where `is_red` holds of a pixel's centre, and elsewhere black, which the map makes transparent.
fn image([width, height]: [usize; 2], is_red: impl Fn(f64, f64) -> bool) -> Vec<u8> {
    let pixel = |at: usize| [255 * u8::from(is_red((at % width) as f64 + 0.5, (at / width) as f64 + 0.5)), 0, 0];
    format!("P6 {width} {height} 255\n").bytes().chain((0..width * height).flat_map(pixel)).collect()
}

/// One tile's image is its collision shape, which has no symmetry. The other's is its whole cell.
#[test]
#[ignore = "needs Tiled"]
fn tiled_draws_every_tile_where_its_collision_is_imported() {
    let folder = tempfile::tempdir().unwrap();
    let [map, saved] = ["map.tmx", "saved.tmj"].map(|name| folder.path().join(name));
    fs::write(folder.path().join("wedge.ppm"), image([48, 64], |x, y| x / 48.0 + y / 40.0 < 1.0)).unwrap();
    // How far a cell's slanted sides reach in from a corner of its box, along x and along y.
    for (grid, slant) in [
        (r#"orientation="orthogonal""#, [1e-9, 1e-9]),
        (r#"orientation="isometric""#, [32.0, 16.0]),
        (r#"orientation="staggered" staggeraxis="y" staggerindex="odd""#, [32.0, 16.0]),
        (r#"orientation="staggered" staggeraxis="x" staggerindex="even""#, [32.0, 16.0]),
        (r#"orientation="hexagonal" hexsidelength="12" staggeraxis="y" staggerindex="even""#, [32.0, 10.0]),
        (r#"orientation="hexagonal" hexsidelength="24" staggeraxis="x" staggerindex="odd""#, [20.0, 16.0]),
    ] {
        let cell = image([64, 32], |x, y| x.min(64.0 - x) / slant[0] + y.min(32.0 - y) / slant[1] > 1.0);
        fs::write(folder.path().join("cell.ppm"), cell).unwrap();
        let flips = if grid.contains("hexagonal") { [29, 30, 31, 28] } else { [29, 30, 31, 31] };
        let mut ids = [0_u32; 16 * 20];
        for (bits, at) in (0..16).map(|bits| (bits, (4 + bits / 4 * 4) * 16 + 2 + bits % 4 * 3)) {
            ids[at] = (0..4).filter(|bit| bits >> bit & 1 == 1).fold(1, |id, bit| id | 1 << flips[bit]);
        }
        [1, 2, 17, 18, 19, 35].into_iter().for_each(|at| ids[at] = 2);
        let data = tiles::packed("zlib", &ids.map(u32::to_le_bytes).concat());
        let file = format!(
            r#"<map version="1.8" {grid} width="16" height="20" tilewidth="64" tileheight="32">
            <tileset firstgid="1" name="wedge" tilewidth="48" tileheight="64" tilecount="1" columns="1">
             <tileoffset x="5" y="-3"/><image source="wedge.ppm" trans="000000" width="48" height="64"/>
             <tile id="0"><objectgroup><object id="1"><polygon points="0,0 48,0 0,40"/></object></objectgroup></tile>
            </tileset>
            <tileset firstgid="2" name="cell" tilewidth="64" tileheight="32" tilecount="1" columns="1">
             <image source="cell.ppm" trans="000000" width="64" height="32"/>
             <tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>
            </tileset>
            <layer id="1" name="Walls" width="16" height="20" offsetx="7" offsety="9">
             <data encoding="base64" compression="zlib">{data}</data>
            </layer>
            <objectgroup id="2">
             <object id="1" gid="1" x="300" y="90" width="96" height="48" rotation="20"/>
             <object id="2" gid="2147483649" x="100" y="300" width="48" height="64"/>
             <object id="3" gid="1073741825" x="400" y="260" width="60" height="90" rotation="-100"/>
            </objectgroup></map>"#
        );
        fs::write(&map, file).unwrap();
        assert_drawn_as_imported(&map, &map, 2, grid);
        output(tiled_tool("tiled", folder.path()).args(["--export-map", "json"]).args([&map, &saved]));
        assert_drawn_as_imported(&map, &saved, 2, &format!("{grid}, as Tiled saves it in JSON"));
    }
}
