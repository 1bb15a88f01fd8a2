//! The JavaScript package's mirror, under Node, against libraries from npm. `clients/js/scripts/bench.js` times both.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use super::tracking::Field;
use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::{self, Named, Random};
use crate::harness::{KEY, Report, Target, node};

const ZONES: usize = 2000;
const TICKS: usize = 20;
const POINTS: usize = 20_000;
const MOST_DOWNLOAD_BYTES: f64 = 500_000.0;

pub fn run(report: &mut Report) -> Result<()> {
    let triangle = vec![Point::new(0.0, 0.0), Point::new(10.0, 1.0), Point::new(3.0, 8.0)];
    let mut outlines = vec![Named { name: "a triangle", ring: triangle }];
    outlines.extend(shapes::real_outlines()?);
    let with_points = |Named { ring, .. }: &Named| -> Result<Value> {
        let points = Random(1).points_in(shapes::region(ring)?.bounds(), POINTS);
        Ok(json!({"ring": shapes::to_json(ring), "points": shapes::to_json(&points)}))
    };
    let mut field = Field::new(ZONES)?;
    let job = json!({
        "outlines": outlines.iter().map(with_points).collect::<Result<Value>>()?,
        "ticks": (0..TICKS).map(|_| field.tick()).collect::<Value>(),
        "rings": field.rings.iter().map(|ring| shapes::to_json(ring)).collect::<Value>(),
        "url": format!("http://{}", field.server.address),
        "key": KEY,
    });
    let measured = node("scripts/bench.js", &job)?;
    let figure = |path: &str| measured.pointer(path).and_then(Value::as_f64).with_context(|| format!("no {path}"));

    for (index, Named { name, .. }) in outlines.iter().enumerate() {
        let (peer, key, least) =
            if index == 0 { ("Turf", "turf", 1.0) } else { ("`point-in-big-polygon`", "bigPolygon", 3.0) };
        let [ours, theirs] = ["ours", key].map(|key| figure(&format!("/contains/{index}/{key}")).map(Seconds));
        report.row(&format!("a mirror's `contains`, one call: {name}"), ours?, peer, theirs?, Target::Faster(least));
    }
    let mut row = |work: &str, key: &str, peer: &str, target: Target| -> Result<()> {
        let [ours, theirs] = ["ours", "theirs"].map(|side| figure(&format!("/{key}/{side}")).map(Seconds));
        report.row(work, ours?, peer, theirs?, target);
        Ok(())
    };
    let flatbush = "`flatbush` with a plain polygon test";
    row("a mirror's tick: 5,000 points among 2,000 zones", "tick", flatbush, Target::Faster(5.0))?;
    row("a mirror's 5,000 lines of sight: Rhode Island", "sight", "over HTTP", Target::Faster(3.0))?;
    row("a write, until a mirror has it, p99", "write", "a write's round trip, with no mirror", Target::Within(3.0))?;
    let download = Bytes(figure("/gzippedBytes")?);
    report.row("the mirror's engine, gzipped", download, "the limit", Bytes(MOST_DOWNLOAD_BYTES), Target::Within(1.0));
    Ok(())
}
