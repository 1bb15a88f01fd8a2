//! Building areas with a margin, against GEOS, and building them again after a change.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::{Bounds, Point};
use zonekeeper::{Area, AreaCache, AreaSpec, Atlas, Budget};

use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::{self, Random};
use crate::harness::{Client, Report, Server, Target, median, python, race, seconds};

const MARGIN: f64 = 0.5;
const ROUNDS: usize = 5;

/// GEOS's time for `job`, once its area is seen to be that of `ours`.
fn geos(job: &Value, ours: &Area) -> Result<f64> {
    let (peer, ours) = (python("margins.py", job)?, ours.region(&mut Budget::unlimited())?.area());
    let theirs = peer["area"].as_f64().context("no area")?;
    ensure!((ours / theirs - 1.0).abs() < 0.005, "{ours} is left, and {theirs} by GEOS");
    peer["seconds"].as_f64().context("no time")
}

/// Two coasts of 800 vertices and about 200 across, with a narrow margin and a wide one. The worst is shown.
pub fn coast(report: &mut Report) -> Result<()> {
    let mut random = Random(5);
    let drawn = shapes::polar(Point::default(), 800, |angle| 100.0 + 20.0 * (7.0 * angle).sin() + 3.0 * random.unit());
    let brazil = shapes::real_outlines()?.pop().context("no outlines")?.ring;
    let real = Vec::from_iter(brazil.iter().step_by(brazil.len() / 800).map(|&point| point * 5.0));
    for (name, ring) in [("drawn", drawn), ("real", real)] {
        let region = shapes::region(&ring)?;
        let ring =
            shapes::to_json(region.outline().rings().max_by_key(|ring| ring.points.len()).context("empty")?.points);
        let atlas = Atlas::load(json!({"zones": [{"id": "coast", "polygon": ring}]}).to_string().as_bytes())?;
        for margin in [0.5, 4.0] {
            let area = || atlas.area("default", AreaSpec::zone("coast").margin(margin));
            let [ours] = race(51, [&mut || drop(area().and_then(|area| area.contains([0, 0])))]);
            let theirs = geos(&json!({"ground": ring, "trees": [], "margin": margin, "rounds": 51}), &area()?)?;
            let work = format!("the first `contains` on a {name} coast of 800 vertices, with a margin of {margin}");
            report.row(&work, Seconds(ours), "GEOS's buffer", Seconds(theirs), Target::Faster(1.5));
        }
    }
    Ok(())
}

/// Square ground with trees of radius 1 anywhere on it, one to each 100 of its area. A quarter of them close ranks.
struct Forest {
    side: f64,
    trees: Vec<Point>,
}

impl Forest {
    fn of(count: usize) -> Self {
        let side = 10.0 * (count as f64).sqrt();
        let bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(side, side) };
        Self { side, trees: Random(7).points_in(bounds, count) }
    }

    /// With the default of 128 `segments`, trees are round.
    fn zones(&self, segments: u32) -> Value {
        let tree = |(index, at): (usize, &Point)| {
            let circle = json!({"center": [at.x, at.y], "radius": 1, "segments": segments});
            json!({"id": format!("tree-{index}"), "circle": circle, "tags": ["solid"]})
        };
        let ground = json!({"id": "ground", "rect": {"min": [0, 0], "max": [self.side, self.side]}});
        let walkable = json!({"id": "walkable", "compose": [{"add": "ground"}, {"subtract_tag": "solid"}]});
        json!({"zones": self.trees.iter().enumerate().map(tree).chain([ground, walkable]).collect::<Value>()})
    }

    fn area(&self, segments: u32) -> Result<impl Fn() -> Result<Area>> {
        let atlas = Atlas::load(self.zones(segments).to_string().as_bytes())?;
        Ok(move || Ok(atlas.area("default", AreaSpec::zone("ground").exclude_tag(["solid"]).margin(MARGIN))?))
    }

    /// From one corner to the far side, in several directions.
    fn trips(&self) -> [[[f64; 2]; 2]; 4] {
        [0.2, 0.5, 0.7, 1.0].map(|share| [[1.0, 1.0], [self.side - 1.0, share * self.side - 1.0]])
    }
}

fn walk(area: &Area, [from, to]: [[f64; 2]; 2]) {
    assert!(area.path(from, to).is_ok_and(|path| path.found), "{to:?} was not reached");
}

pub fn forest(report: &mut Report) -> Result<()> {
    for (name, count) in [("1,000", 1000), ("10,000", 10_000)] {
        let forest = Forest::of(count);
        let (area, side) = (forest.area(128)?, forest.side);
        let first_path = |_| area().map(|area| seconds(|| walk(&area, forest.trips()[3])));
        let ours = median((0..ROUNDS).map(first_path).collect::<Result<_>>()?);
        let job = json!({
            "ground": [[0, 0], [side, 0], [side, side], [0, side]], "trees": shapes::to_json(&forest.trees),
            "radius": 1, "margin": MARGIN, "rounds": 3,
        });
        let work = format!("the first `path` among {name} round trees, with a margin, in process");
        let peer = "GEOS, which only buffers, unites and subtracts";
        report.row(&work, Seconds(ours), peer, Seconds(geos(&job, &area()?)?), Target::Faster(1.5));
    }

    let (forest, cache) = (Forest::of(10_000), AreaCache::new(usize::MAX));
    let (round, octagons) = (forest.area(128)?()?.cached_in(&cache), forest.area(8)?()?);
    let cross = |area| forest.trips().into_iter().for_each(|trip| walk(area, trip));
    let [ours, theirs] = race(ROUNDS, [&mut || cross(&round), &mut || cross(&octagons)]).map(|all| Seconds(all / 4.0));
    report.row("a cached `path` across those", ours, "among trees of eight sides", theirs, Target::Within(2.0));
    let each = Bytes(cache.bytes() as f64 / 10_000.0);
    report.row("that area's memory, for each tree", each, "the target", Bytes(10e3), Target::Within(1.0));
    Ok(())
}

/// Over HTTP. A margin that differs in its last digits makes a whole rebuild of the same work.
pub fn felling(report: &mut Report) -> Result<()> {
    let (forest, server) = (Forest::of(10_000), Server::start("memory", &[])?);
    let client = &mut server.client()?;
    client.json("POST", "/zones", &forest.zones(128))?;
    let door = |x: usize| json!({"rect": {"min": [100 * x + 50, -1], "max": [100 * x + 51, 4]}, "tags": ["solid"]});
    let path = |client: &mut Client, route: &str, margin: f64| {
        let body = json!({"margin": margin, "queries": [{"from": [1, 1], "to": [99, 99]}]});
        client.time("POST", route, body.to_string().as_bytes())
    };
    let areas =
        [("`exclude_tag`", "/zones/ground/path?exclude_tag=solid"), ("a composed zone", "/zones/walkable/path")];
    for (first, (name, route)) in (0..).step_by(ROUNDS).zip(areas) {
        let [mut felled, mut shut, mut whole] = [(); 3].map(|()| Vec::new());
        for round in first..first + ROUNDS {
            let margin = MARGIN + 1e-6 * round as f64;
            whole.push(path(client, route, margin)?);
            client.send("DELETE", &format!("/zones/tree-{round}"), b"")?;
            felled.push(path(client, route, margin)?);
            client.json("PUT", &format!("/zones/door-{round}"), &door(round))?;
            shut.push(path(client, route, margin)?);
        }
        let whole = Seconds(median(whole));
        let work = format!("the next `path` after one of 10,000 trees is felled, with {name}");
        report.row(&work, Seconds(median(felled)), "a whole rebuild", whole, Target::Faster(10.0));
        report.row(
            "the same after a door shuts",
            Seconds(median(shut)),
            "a whole rebuild",
            whole,
            Target::Faster(10.0),
        );
    }
    Ok(())
}
