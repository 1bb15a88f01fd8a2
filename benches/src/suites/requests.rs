//! The cost of a small request, against bare hyper.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::Point;

use crate::harness::{Report, Server, Target, rates_in_turns, shapes};

pub const CONTAINS: &str = "/zones/zone/contains?x=12.345678&y=-23.456789";
const SAMPLE: &str = "/zones/zone/sample?n=1";

/// A wavy ring, as the body of a write.
pub fn flower(vertices: usize) -> Value {
    let ring = shapes::polar(Point::new(0.0, 0.0), vertices, |angle| 100.0 + 10.0 * (50.0 * angle).sin());
    json!({"polygon": shapes::to_json(&ring)})
}

pub fn server_with_zone() -> Result<Server> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    client.json("PUT", "/zones/zone", &flower(10_000))?;
    ensure!(client.json("GET", CONTAINS, &Value::Null)?["inside"] == true, "the point should be inside");
    ensure!(client.json("GET", SAMPLE, &Value::Null)?["points"][0].is_object(), "there should be a point");
    Ok(server)
}

pub fn throughput(report: &mut Report) -> Result<()> {
    let ours = server_with_zone()?;
    let bare = Server::bare_hyper(&[])?;
    for (work, path) in [("`GET contains`", CONTAINS), ("`GET sample?n=1`", SAMPLE)] {
        let [our_rate, bare_rate] = rates_in_turns([&ours, &bare], path)?;
        report.row(&format!("{work}, requests a second"), our_rate, "bare hyper", bare_rate, Target::Faster(0.9));
    }
    Ok(())
}
