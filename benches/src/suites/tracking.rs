//! A game's tick over HTTP: against Shapely, and against itself as the zones grow in number.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::{Bounds, Point};

use crate::harness::Figure::Seconds;
use crate::harness::shapes::{self, Random};
use crate::harness::{Client, Report, Server, Target, median, python, requests_a_second};

const POINTS: usize = 5000;
const VERTICES: usize = 32;

/// Every tick has new points, so that a large world does not stay in the processor's cache.
const TICKS: usize = 60;
const TURNS: usize = 15;
const WRITES: usize = 3000;

/// Time for the load to open its connections.
const LOAD_START: Duration = Duration::from_millis(150);

/// Each zone has a square of this side to itself, on average, which puts a point in about one zone.
const SPACING: f64 = 64.0;

/// A server with zones strewn at random over a square field.
pub struct Field {
    pub bounds: Bounds,
    pub rings: Vec<Vec<Point>>,
    pub random: Random,
    pub client: Client,
    pub server: Server,
}

impl Field {
    pub fn new(zones: usize) -> Result<Self> {
        let side = SPACING * (zones as f64).sqrt();
        let (bounds, mut random) = (Bounds { min: Point::default(), max: Point::new(side, side) }, Random(4));
        let ring = |_| {
            let (center, radius) = (random.point_in(bounds), 20.0 + 50.0 * random.unit());
            shapes::polar(center, VERTICES, |_| radius * (0.6 + 0.4 * random.unit()))
        };
        let rings: Vec<_> = (0..zones).map(ring).collect();

        let server = Server::start("memory", &[])?;
        let mut client = server.client()?;
        let mut definitions = rings
            .iter()
            .enumerate()
            .map(|(id, ring)| json!({"id": format!("zone-{id}"), "polygon": shapes::to_json(ring)}));
        while definitions.len() > 0 {
            let batch: Value = definitions.by_ref().take(5000).collect();
            client.send("POST", "/zones", json!({"zones": batch}).to_string().as_bytes())?;
        }
        Ok(Self { bounds, rings, random, client, server })
    }

    /// The points of one tick, with all the digits of a double.
    pub fn tick(&mut self) -> Value {
        shapes::to_json(&self.random.points_in(self.bounds, POINTS))
    }

    fn time(&mut self, method: &str, path: &str, body: &Value) -> Result<f64> {
        self.client.time(method, path, body.to_string().as_bytes())
    }

    fn time_locate(&mut self) -> Result<f64> {
        let points = self.tick();
        self.time("POST", "/locate", &json!({"points": points}))
    }

    /// The times of a tick, sent again and again while single queries take all that the server's core can give.
    fn time_under_load(&mut self, body: &str) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        thread::scope(|scope| {
            let load = scope.spawn(|| requests_a_second(&self.server, "/zones/zone-0/contains?x=1&y=1"));
            thread::sleep(LOAD_START);
            while times.is_empty() || !load.is_finished() {
                times.push(self.client.time("POST", "/locate", body.as_bytes())?);
            }
            load.join().map_err(|_| anyhow!("the load panicked"))?.map(|_| times)
        })
    }

    /// Moves a zone, picked at random, by up to its own width.
    fn time_write(&mut self) -> Result<f64> {
        let path = format!("/zones/zone-{}", (self.random.unit() * self.rings.len() as f64) as usize);
        let position = [(); 2].map(|()| self.random.unit() * SPACING);
        self.time("PATCH", &path, &json!({"transform": {"position": position}}))
    }

    /// Each mover takes a step of up to a few units, and sends back the zones that it was in.
    fn time_transitions(&mut self) -> Result<f64> {
        let starts = self.random.points_in(self.bounds, POINTS);
        let located = self.client.json("POST", "/locate", &json!({"points": shapes::to_json(&starts)}))?;
        let step = |(id, from): (usize, &Point)| {
            let to = [from.x, from.y].map(|at| at + 4.0 * self.random.unit() - 2.0);
            json!({"id": format!("mover-{id}"), "from": [from.x, from.y], "to": to, "zones": located["results"][id]["zones"]})
        };
        let moves: Value = starts.iter().enumerate().map(step).collect();
        self.time("POST", "/transitions", &json!({"exit_margin": 0.5, "moves": moves}))
    }

    /// The number of each zone and point that it holds, in order.
    fn pairs(&mut self, points: &Value) -> Result<Vec<[usize; 2]>> {
        let reply = self.client.json("POST", "/locate", &json!({"points": points}))?;
        let mut pairs = Vec::new();
        for (point, result) in reply["results"].as_array().context("no results")?.iter().enumerate() {
            for id in serde_json::from_value::<Vec<String>>(result["zones"].clone())? {
                pairs.push([id.trim_start_matches("zone-").parse()?, point]);
            }
        }
        pairs.sort_unstable();
        Ok(pairs)
    }
}

/// The median of `measure` on each field, which take turns.
fn in_turns<const N: usize>(
    rounds: usize,
    mut fields: [&mut Field; N],
    measure: fn(&mut Field) -> Result<f64>,
) -> Result<[f64; N]> {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (field, times) in fields.iter_mut().zip(&mut times) {
            times.push(measure(field)?);
        }
    }
    Ok(times.map(median))
}

pub fn tick(report: &mut Report) -> Result<()> {
    let mut field = Field::new(2000)?;
    let ticks: Vec<Value> = (0..TICKS).map(|_| field.tick()).collect();
    let rings: Value = field.rings.iter().map(|ring| shapes::to_json(ring)).collect();
    let mut job = json!({"rings": rings, "ticks": ticks});
    let peer = python("tick.py", &job)?;
    let mut expected: Vec<[usize; 2]> = serde_json::from_value(peer["pairs"].clone())?;
    expected.sort_unstable();
    ensure!(expected.len() > POINTS / 2 && field.pairs(&ticks[0])? == expected, "Shapely finds other zones");

    // Shapely's fastest way and the server take turns, each with its input ready made.
    job["way"] = peer["way"].clone();
    let bodies: Vec<String> = ticks.iter().map(|points| json!({"points": points}).to_string()).collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        theirs.push(python("tick.py", &job)?["seconds"].as_f64().context("no time")?);
        let times = bodies.iter().map(|body| field.client.time("POST", "/locate", body.as_bytes()));
        ours.push(median(times.collect::<Result<_>>()?));
    }
    let [ours, theirs] = [ours, theirs].map(|times| Seconds(median(times)));
    let work = "`POST /locate`, 5,000 points among 2,000 zones of 32 vertices, whole round trip";
    report.row(work, ours, "Shapely in process", theirs, Target::Faster(4.0));

    let busy = bodies[..5].iter().map(|body| field.time_under_load(body)).collect::<Result<Vec<_>>>()?;
    let work = "the same while 64 connections of `GET contains` keep the core full";
    report.row(work, Seconds(median(busy.concat())), "alone", ours, Target::None);

    let [transitions] = in_turns(TICKS, [&mut field], Field::time_transitions)?;
    let work = "`POST /transitions`, 5,000 moves among the same zones, whole round trip";
    report.row(work, Seconds(transitions), "Shapely, locating alone", theirs, Target::None);
    Ok(())
}

pub fn many_zones(report: &mut Report) -> Result<()> {
    let mut many = Field::new(100_000)?;
    let [large, small] = in_turns(TICKS, [&mut many, &mut Field::new(1000)?], Field::time_locate)?.map(Seconds);
    report.row("`POST /locate`, 5,000 points among 100,000 zones", large, "among 1,000", small, Target::Within(3.0));
    let [large, small] = in_turns(WRITES, [&mut many, &mut Field::new(100)?], Field::time_write)?.map(Seconds);
    report.row("one `PATCH` among 100,000 zones, memory store", large, "among 100", small, Target::Within(2.0));
    Ok(())
}
