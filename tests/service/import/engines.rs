//! Positions held to the engines' own: Godot 3 gives each node's global points, and Tiled draws each map.

use std::process::Command;

use serde_json::json;

use super::*;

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
    let printed = output(
        Command::new("timeout")
            .args(["60", "godot3-server"])
            .env("HOME", home.path())
            .arg("--path")
            .arg(level("godot3"))
            .args(["-s", "shapes.gd"]),
    );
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
#[ignore = "needs Tiled"]
fn tiled_draws_every_object_where_it_is_imported() {
    /// Outlines, their shadows and the dot on a polygon's first point reach this far from a boundary.
    const REACH: usize = 4;
    let folder = tempfile::tempdir().unwrap();
    let [map, detached, picture] = ["map.tmx", "detached.tmx", "map.ppm"].map(|name| folder.path().join(name));
    let tool = |name| {
        let mut command = Command::new(name);
        command.env("QT_QPA_PLATFORM", "offscreen").env("HOME", folder.path());
        command
    };
    let templates = format!("{}/", level("tiled/templates").display());
    for orientation in ["orthogonal", "isometric", "staggered"] {
        let market = text(&level("tiled/market.tmx")).replace("templates/", &templates);
        fs::write(&map, market.replace("orthogonal", orientation)).unwrap();
        // The rasterizer does not read templates, so the editor writes them into the map first.
        output(tool("tiled").args(["--detach-templates", "--export-map", "tmx"]).args([&map, &detached]));
        output(tool("tmxrasterizer").args([&detached, &picture]));
        let bytes = fs::read(&picture).unwrap();
        let mut header = bytes.splitn(5, u8::is_ascii_whitespace).skip(1);
        let [width, height, _]: [usize; 3] =
            [(); 3].map(|()| str::from_utf8(header.next().unwrap()).unwrap().parse().unwrap());
        let is_drawn: Vec<bool> = header.next().unwrap().chunks(3).map(|pixel| pixel[0] > 0).collect();

        let app = TestApp::start();
        import(&app, &map, &[]).unwrap();
        let centres: Vec<_> =
            (0..width * height).map(|at| [(at % width) as f64 + 0.5, (at / width) as f64 + 0.5]).collect();
        let mut is_inside = vec![false; centres.len()];
        let body: Vec<u8> = centres.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
        for id in stored_ids(&app) {
            let id: String = form_urlencoded::byte_serialize(id.as_bytes()).collect();
            let reply = app.request("POST", &format!("/zones/{id}/contains?format=binary")).body(body.clone()).send();
            is_inside.iter_mut().zip(reply.body).for_each(|(inside, byte)| *inside |= byte == 1);
        }
        for (x, y) in (0..width * height).filter(|&at| is_drawn[at] != is_inside[at]).map(|at| (at % width, at / width))
        {
            let around = |at: usize, end: usize| at.saturating_sub(REACH)..(at + REACH + 1).min(end);
            // Tiled also draws lines outside a shape, such as the box around an isometric ellipse, but never an area.
            let differs = |at: usize| is_inside[at] != is_inside[y * width + x] || (!is_inside[at] && !is_drawn[at]);
            let is_at_edge = around(y, height).any(|v| around(x, width).any(|u| differs(v * width + u)));
            assert!(is_at_edge, "{orientation}: Tiled disagrees at {x}, {y}");
        }
        assert!(is_inside.iter().filter(|&&inside| inside).count() > 5000, "{orientation}: too little is in view");
    }
}
