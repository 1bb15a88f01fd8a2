//! A game's tick over HTTP: against Shapely, and against itself as the zones grow in number.

use std::collections::HashMap;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use zonekeeper::geometry::{Bounds, Point};

use crate::harness::Figure::Seconds;
use crate::harness::shapes::{self, Random};
use crate::harness::{Client, Report, Server, Target, median, python, requests_a_second};

pub const POINTS: usize = 5000;

/// Every tick has new points, so that a large world does not stay in the processor's cache.
const TICKS: usize = 40;
const TURNS: usize = 9;
const WRITES: usize = 3000;

/// Time for the load to open its connections.
const LOAD_START: Duration = Duration::from_millis(150);

/// Each zone has a square of this side to itself, on average, which puts a point in [`ZONES_AT_A_POINT`] zones.
const SPACING: f64 = 52.0;
const ZONES_AT_A_POINT: f64 = 1.6;

const EXIT_MARGIN: f64 = 0.5;

/// Rounds a point to the digits that a game prints.
type Printed = fn(Point) -> Point;

/// A server with zones strewn at random over a square field.
pub struct Field {
    pub bounds: Bounds,
    pub rings: Vec<Vec<Point>>,
    pub random: Random,
    pub client: Client,
    pub server: Server,
}

/// The field's bounds and rings, and the generator that made them.
pub fn strewn_rings(zones: usize) -> (Bounds, Vec<Vec<Point>>, Random) {
    let side = SPACING * (zones as f64).sqrt();
    let (bounds, mut random) = (Bounds { min: Point::default(), max: Point::new(side, side) }, Random(4));
    (bounds, shapes::scattered_rings(&mut random, bounds, zones), random)
}

impl Field {
    pub fn new(zones: usize) -> Result<Self> {
        let (bounds, rings, random) = strewn_rings(zones);
        Self::with_rings(bounds, rings, random)
    }

    fn with_rings(bounds: Bounds, rings: Vec<Vec<Point>>, random: Random) -> Result<Self> {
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
    fn time_under_load(&mut self, body: &[u8]) -> Result<Vec<f64>> {
        let mut times = Vec::new();
        thread::scope(|scope| {
            let load = scope.spawn(|| requests_a_second(&self.server, "/zones/zone-0/contains?x=1&y=1"));
            thread::sleep(LOAD_START);
            while times.is_empty() || !load.is_finished() {
                times.push(self.client.time("POST", "/locate", body)?);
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

    /// A request to `/transitions` in JSON, and the same one packed. Each mover takes a step of up to a few units from
    /// its place in `starts`, and sends back the zones that it was in.
    fn moves(&mut self, starts: &[Point], printed: Printed) -> Result<[Vec<u8>; 2]> {
        let located = self.client.json("POST", "/locate", &json!({"points": shapes::to_json(starts)}))?;
        let (mut moves, mut ends, mut lengths, mut indices) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut ids, mut index_of) = (Vec::new(), HashMap::new());
        for (id, &from) in starts.iter().enumerate() {
            let to = printed(from + Point::new(4.0 * self.random.unit() - 2.0, 4.0 * self.random.unit() - 2.0));
            let zones = located["results"][id]["zones"].as_array().context("no zones")?;
            moves.push(
                json!({"id": format!("mover-{id}"), "from": [from.x, from.y], "to": [to.x, to.y], "zones": zones}),
            );
            ends.extend([from, to]);
            lengths.extend((zones.len() as u32).to_le_bytes());
            for zone in zones {
                let index = *index_of.entry(zone).or_insert(ids.len());
                if index == ids.len() {
                    ids.push(zone);
                }
                indices.extend((index as u32).to_le_bytes());
            }
        }
        let table = serde_json::to_vec(&json!({"ids": ids}))?;
        Ok([serde_json::to_vec(&json!({"moves": moves}))?, [packed(&ends), lengths, indices, table].concat()])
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

fn packed(points: &[Point]) -> Vec<u8> {
    points.iter().flat_map(|point| [point.x, point.y]).flat_map(f64::to_le_bytes).collect()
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

/// One kind of request, with its body for each tick ready made.
struct Requests {
    work: &'static str,
    path: String,
    bodies: Vec<Vec<u8>>,
    /// How many times Shapely's speed at locating it should have.
    target: f64,
    /// The median time of each turn.
    times: Vec<f64>,
}

impl Requests {
    fn new(work: &'static str, path: &str, bodies: impl Iterator<Item = Vec<u8>>, target: f64) -> Self {
        Self { work, path: path.to_owned(), bodies: bodies.collect(), target, times: Vec::new() }
    }

    fn take_turn(&mut self, client: &mut Client) -> Result<()> {
        let times = self.bodies.iter().map(|body| client.time("POST", &self.path, body));
        self.times.push(median(times.collect::<Result<_>>()?));
        Ok(())
    }
}

pub fn tick(report: &mut Report) -> Result<()> {
    let mut field = Field::new(2000)?;
    let among = "2,000 zones of 32 vertices, 1.6 at each";
    let [Requests { bodies, times, .. }, ..] =
        against_shapely(report, &mut field, among, ZONES_AT_A_POINT, |point| point)?;
    let busy = bodies[..5].iter().map(|body| field.time_under_load(body)).collect::<Result<Vec<_>>>()?;
    let work = "`POST /locate` in JSON, while 64 connections of `GET contains` keep the core full";
    report.row(work, Seconds(median(busy.concat())), "alone", Seconds(median(times)), Target::None);
    Ok(())
}

/// Small round zones suit Shapely best, since its index then leaves it few points to test.
pub fn round_tick(report: &mut Report) -> Result<()> {
    let (bounds, mut random) = (Bounds { min: Point::default(), max: Point::new(1000.0, 1000.0) }, Random(5));
    let ring = |_| {
        let (center, radius) = (random.point_in(bounds), 3.0 + 9.0 * random.unit());
        shapes::polar(center, 32, |_| radius).into_iter().map(shapes::to_thousandths).collect()
    };
    let rings = (0..2000).map(ring).collect();
    let mut field = Field::with_rings(bounds, rings, random)?;
    let among = "2,000 small round zones, 0.4 at each, with three decimals";
    against_shapely(report, &mut field, among, 0.4, shapes::to_thousandths).map(drop)
}

fn against_shapely(
    report: &mut Report,
    field: &mut Field,
    among: &str,
    zones_at_a_point: f64,
    printed: Printed,
) -> Result<[Requests; 4]> {
    let tick = |_| Vec::from_iter(field.random.points_in(field.bounds, POINTS).into_iter().map(printed));
    let points: Vec<_> = (0..TICKS).map(tick).collect();
    let ticks: Vec<Value> = points.iter().map(|points| shapes::to_json(points)).collect();
    let rings: Value = field.rings.iter().map(|ring| shapes::to_json(ring)).collect();
    let mut job = json!({"rings": rings, "ticks": ticks});
    let peer = python("tick.py", &job)?;
    let mut expected: Vec<[usize; 2]> = serde_json::from_value(peer["pairs"].clone())?;
    expected.sort_unstable();
    ensure!(field.pairs(&ticks[0])? == expected, "Shapely finds other zones");
    let density = expected.len() as f64 / POINTS as f64;
    ensure!((density - zones_at_a_point).abs() < 0.05, "a point is in {density} zones on average");

    let moves = points.iter().map(|starts| field.moves(starts, printed)).collect::<Result<Vec<_>>>()?;
    let transitions = format!("/transitions?exit_margin={EXIT_MARGIN}");
    let mut kinds = [
        Requests::new(
            "`POST /locate` in JSON, 5,000 points",
            "/locate",
            ticks.iter().map(|points| json!({"points": points}).to_string().into_bytes()),
            5.0,
        ),
        Requests::new(
            "`POST /locate` packed, 5,000 points",
            "/locate?format=binary",
            points.iter().map(|points| packed(points)),
            5.0,
        ),
        Requests::new(
            "`POST /transitions` in JSON, 5,000 moves",
            &transitions,
            moves.iter().map(|[json, _]| json.clone()),
            2.0,
        ),
        Requests::new(
            "`POST /transitions` packed, 5,000 moves",
            &format!("{transitions}&format=binary&n={POINTS}"),
            moves.iter().map(|[_, packed]| packed.clone()),
            2.0,
        ),
    ];

    // Shapely's fastest way and the server take turns.
    job["way"] = peer["way"].clone();
    let mut theirs = Vec::new();
    for _ in 0..TURNS {
        theirs.push(python("tick.py", &job)?["seconds"].as_f64().context("no time")?);
        kinds.iter_mut().try_for_each(|kind| kind.take_turn(&mut field.client))?;
    }
    let theirs = Seconds(median(theirs));
    for Requests { work, target, times, .. } in &kinds {
        let ours = Seconds(median(times.clone()));
        let work = format!("{work} among {among}, whole round trip");
        report.row(&work, ours, "Shapely in process, locating alone", theirs, Target::Faster(*target));
    }
    Ok(kinds)
}

pub fn many_zones(report: &mut Report) -> Result<()> {
    let mut many = Field::new(100_000)?;
    let [large, small] = in_turns(TICKS, [&mut many, &mut Field::new(1000)?], Field::time_locate)?.map(Seconds);
    report.row("`POST /locate`, 5,000 points among 100,000 zones", large, "among 1,000", small, Target::Within(3.0));
    let [large, small] = in_turns(WRITES, [&mut many, &mut Field::new(100)?], Field::time_write)?.map(Seconds);
    report.row("one `PATCH` among 100,000 zones, memory store", large, "among 100", small, Target::Within(2.0));
    Ok(())
}
