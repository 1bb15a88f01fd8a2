//! Whether importing grows in step with the file: ten times the objects in each format, and ten times the tiles.
//! And a whole game in one command.

use std::fmt::Write;
use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::harness::{Figure, KEY, Report, Server, Target, median, memory, seconds};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const ROUNDS: usize = 3;
const TARGET: Target = Target::Within(12.0);
type Unit = fn(f64) -> Figure;
/// What [`measure`] gives.
const UNITS: [(&str, Unit); 2] = [("time", Figure::Seconds), ("peak memory", Figure::Bytes)];
/// Of the outline that every object has.
const AREA: f64 = 24.0;

/// A file is its head, then each object with `#` for its number and `@`, `$` for its position, then its tail.
struct Template {
    format: &'static str,
    head: &'static str,
    object: &'static str,
    separator: &'static str,
    tail: &'static str,
}

/// Every object has the same name, which is the most work for ids.
const TEMPLATES: &[Template] = &[
    Template {
        format: "Unity",
        head: "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n",
        object: "--- !u!1 &#1\nGameObject:\n  m_Component:\n  - component: {fileID: #2}\n  - component: {fileID: #3}\n  \
            m_Name: Wall\n--- !u!4 &#2\nTransform:\n  m_GameObject: {fileID: #1}\n  \
            m_LocalPosition: {x: @, y: $, z: 0}\n  m_Father: {fileID: 0}\n--- !u!60 &#3\nPolygonCollider2D:\n  \
            m_GameObject: {fileID: #1}\n  m_Points:\n    m_Paths:\n    - - {x: 0, y: 0}\n      - {x: 6, y: 0}\n      \
            - {x: 6, y: 3}\n      - {x: 0, y: 5}\n",
        separator: "",
        tail: "",
    },
    Template {
        format: "Godot",
        head: "[gd_scene format=3]\n\n[node name=\"Level\" type=\"Node2D\"]\n\n",
        object: "[node name=\"Area#\" type=\"Area2D\" parent=\".\"]\nposition = Vector2(@, $)\n\n\
            [node name=\"Wall\" type=\"CollisionPolygon2D\" parent=\"Area#\"]\n\
            polygon = PackedVector2Array(0, 0, 6, 0, 6, 3, 0, 5)\n",
        separator: "\n",
        tail: "",
    },
    Template {
        format: "Tiled XML",
        head: r#"<map orientation="orthogonal"><objectgroup name="walls">"#,
        object: r##"<object id="#" name="Wall" x="@" y="$"><polygon points="0,0 6,0 6,3 0,5"/></object>"##,
        separator: "\n",
        tail: "</objectgroup></map>",
    },
    Template {
        format: "Tiled JSON",
        head: r#"{"type":"map","layers":[{"name":"walls","objects":["#,
        object: r#"{"id":#,"name":"Wall","x":@,"y":$,"polygon":[{"x":0,"y":0},{"x":6,"y":0},{"x":6,"y":3},{"x":0,"y":5}]}"#,
        separator: ",\n",
        tail: "]}]}",
    },
    Template {
        format: "GeoJSON",
        head: r#"{"type":"FeatureCollection","features":["#,
        object: r#"{"type":"Feature","properties":{"name":"Wall"},"geometry":{"type":"Polygon",
            "coordinates":[[[@0,$0],[@6,$0],[@6,$3],[@0,$5],[@0,$0]]]}}"#,
        separator: ",\n",
        tail: "]}",
    },
    Template {
        format: "WKT",
        head: "",
        object: "POLYGON ((@0 $0, @6 $0, @6 $3, @0 $5, @0 $0))",
        separator: "\n",
        tail: "",
    },
    Template {
        format: "zones",
        head: r#"{"zones":["#,
        object: r#"{"name":"Wall","polygon":[[@0,$0],[@6,$0],[@6,$3],[@0,$5]]}"#,
        separator: ",\n",
        tail: "]}",
    },
];

/// Sizes take turns. Of the two tenfold steps, the table shows the worse.
pub fn scaling(report: &mut Report) -> Result<()> {
    for template in TEMPLATES {
        let files = SIZES.iter().map(|&objects| template.file(objects)).collect::<Result<Vec<_>>>()?;
        let mut runs = SIZES.map(|_| Vec::new());
        for _ in 0..ROUNDS {
            for ((runs, file), objects) in runs.iter_mut().zip(&files).zip(SIZES) {
                runs.push(measure(file, objects, AREA).context(template.format)?);
            }
        }
        for (index, (what, unit)) in UNITS.into_iter().enumerate() {
            let costs = runs.each_ref().map(|runs| median(runs.iter().map(|run| run[index]).collect()));
            let step = usize::from(costs[2] / costs[1] > costs[1] / costs[0]);
            let work = format!("importing {},000 objects, {}: {what}", SIZES[step + 1] / 1000, template.format);
            report.row(&work, unit(costs[step + 1]), "a tenth as many", unit(costs[step]), TARGET);
        }
    }
    Ok(())
}

/// A Tiled map of 1,000 by 1,000 tiles, against one of 316 by 316.
pub fn tiles(report: &mut Report) -> Result<()> {
    for (walls, shape_height) in [("whole tiles", 16), ("collision shapes", 8)] {
        let maps = [316, 1000].map(|side| map_of_rooms(side, shape_height));
        let mut runs = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (runs, (file, area)) in runs.iter_mut().zip(&maps) {
                runs.push(measure(file, 1, *area)?);
            }
        }
        for (index, (what, unit)) in UNITS.into_iter().enumerate() {
            let [small, large] = runs.each_ref().map(|runs| median(runs.iter().map(|run| run[index]).collect()));
            let work = format!("importing 1,000 × 1,000 tiles, walls of {walls}: {what}");
            report.row(&work, unit(large), "a tenth as many", unit(small), TARGET);
        }
    }
    Ok(())
}

/// Maps of 100 by 100 that share four tile sets, in each of which 256 tiles have a collision shape.
pub fn whole_game(report: &mut Report) -> Result<()> {
    const LOOP: &str = r#"for map in *.tmx; do "$0" import --walkable --world "${map%.tmx}" "$map" || exit; done"#;
    const AT_ONCE: &str = r#""$0" import --walkable --world-per-file *.tmx"#;
    let folder = tempfile::tempdir()?;
    let tile = |id| format!(r#"<tile id="{id}"><objectgroup><object width="16" height="16"/></objectgroup></tile>"#);
    let tiles: String = (1..=256).map(tile).collect();
    let mut sets = String::new();
    for set in 0..4 {
        let file = format!(r#"<tileset tilewidth="16" tileheight="16" tilecount="1024">{tiles}</tileset>"#);
        fs::write(folder.path().join(format!("{set}.tsx")), file)?;
        write!(sets, r#"<tileset firstgid="{}" source="{set}.tsx"/>"#, 1 + set * 1024)?;
    }
    let (rooms, _) = map_of_rooms(100, 16);
    let ((head, _), (_, layers)) = rooms.split_once("<tileset").zip(rooms.split_once("</tileset>")).context("a map")?;
    (0..200).try_for_each(|map| fs::write(folder.path().join(format!("{map}.tmx")), [head, &sets, layers].concat()))?;

    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (runs, script) in runs.iter_mut().zip([AT_ONCE, LOOP]) {
            let store = tempfile::tempdir()?;
            let server = Server::start(&store.path().join("zones.db").to_string_lossy(), &[])?;
            let mut shell = Command::new("sh");
            shell.args(["-c", script]).arg(std::env::current_exe()?.with_file_name("zonekeeper"));
            shell.env("ZONEKEEPER_URL", server.address.to_string()).env("ZONEKEEPER_KEY", KEY);
            let mut status = None;
            runs.push(seconds(|| status = shell.current_dir(folder.path()).stdout(Stdio::null()).status().ok()));
            ensure!(status.is_some_and(|status| status.success()), "{script} failed");
        }
    }
    let [at_once, in_a_loop] = runs.map(|runs| Figure::Seconds(median(runs)));
    report.row(
        "importing 200 maps that share tile sets, on SQLite",
        at_once,
        "a shell loop",
        in_a_loop,
        Target::Faster(3.0),
    );
    Ok(())
}

/// Rooms of 10 by 10 with a door in each wall, and the walls' area. Every cell has a tile, and one in six blocks.
fn map_of_rooms(side: usize, shape_height: usize) -> (String, f64) {
    let is_wall = |at: usize| {
        let (column, row) = (at % side % 10, at / side % 10);
        (column == 0 && row != 4) || (row == 0 && column != 6)
    };
    let ids: Vec<&str> = (0..side * side).map(|at| if is_wall(at) { "2" } else { "1" }).collect();
    let file = format!(
        r#"<map width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="2">
        <tile id="1"><objectgroup><object width="16" height="{shape_height}"/></objectgroup></tile></tileset>
        <layer name="Rooms"><data encoding="csv">{}</data></layer></map>"#,
        ids.join(",")
    );
    (file, ((0..side * side).filter(|&at| is_wall(at)).count() * 16 * shape_height) as f64)
}

/// The time from the upload's first byte to the reply's last, and how far it raises a new server's peak memory.
fn measure(file: &str, objects: usize, area: f64) -> Result<[f64; 2]> {
    let server = Server::start("memory", &[])?;
    let (mut client, idle) = (server.client()?, memory(server.pid(), "VmRSS")?);
    let mut reply = Ok(Vec::new());
    let time = seconds(|| reply = client.send("POST", "/import?source=level", file.as_bytes()).map(<[u8]>::to_vec));
    let growth = memory(server.pid(), "VmHWM")? - idle;

    let reply: Value = serde_json::from_slice(&reply?)?;
    let right = reply["zones"].as_array().into_iter().flatten().filter(|zone| zone["area"] == area).count();
    ensure!(right == objects, "{right} zones of {objects} are right");
    Ok([time, growth])
}

impl Template {
    fn file(&self, objects: usize) -> Result<String> {
        let mut file = self.head.to_owned();
        for number in 1..=objects {
            let (x, y) = (1 + number % 300, 1 + number / 300);
            let object = self.object.replace('#', &number.to_string());
            let separator = if number == 1 { "" } else { self.separator };
            write!(file, "{separator}{}", object.replace('@', &x.to_string()).replace('$', &y.to_string()))?;
        }
        Ok(file + self.tail)
    }
}
