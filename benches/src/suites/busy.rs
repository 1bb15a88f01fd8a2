//! A shared core: heavy requests beside a busy program, and small ones beside both.

use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use zonekeeper::geometry::{Bounds, Point};

use super::requests::{CONTAINS, flower, server_with_zone};
use crate::harness::Figure::Seconds;
use crate::harness::shapes::{self, Random};
use crate::harness::{Client, Report, SERVER_CORE, Server, Target, median, p99, pinned};

const ROUNDS: u32 = 3;

/// How long a heavy request is repeated in each turn, at least, when it is itself timed.
const TURN: Duration = Duration::from_millis(400);

const FOREST: Bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(100.0, 100.0) };
const TOWN: Bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(2800.0, 2800.0) };

/// A program that never sleeps, on the server's core, as a game server may be. It ends when dropped.
struct BusyProgram(Child);

impl BusyProgram {
    fn start() -> Result<Self> {
        Ok(Self(pinned(SERVER_CORE, "sh").args(["-c", "while :; do :; done"]).spawn()?))
    }
}

impl Drop for BusyProgram {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

type Sender = dyn FnMut(&mut Client) -> Result<()> + Send;

/// One kind of heavy request.
struct Heavy {
    name: &'static str,
    send: Box<Sender>,
}

impl Heavy {
    fn new(name: &'static str, send: impl FnMut(&mut Client) -> Result<()> + Send + 'static) -> Self {
        Self { name, send: Box::new(send) }
    }

    /// Sends it again and again for at least `turn`, and gives the mean seconds that it took.
    fn repeat(&mut self, client: &mut Client, turn: Duration) -> Result<f64> {
        let (start, mut count) = (Instant::now(), 0);
        while start.elapsed() < turn {
            (self.send)(client)?;
            count += 1;
        }
        Ok(start.elapsed().as_secs_f64() / f64::from(count))
    }
}

/// A small request that is sent at a steady pace, which leaves the core to the heavy job: each has to interrupt it.
struct Probe {
    name: &'static str,
    method: &'static str,
    path: &'static str,
    body: String,
    pause: Duration,
    /// How long it is sent in each round, beside each kind of heavy request.
    turn: Duration,
}

impl Probe {
    /// The seconds that each takes while `work` runs. A stall counts once more for each request that it held up.
    fn latencies_during(&self, server: &Server, work: impl FnOnce() -> Result<()> + Send) -> Result<Vec<f64>> {
        let mut client = server.client()?;
        let pause = self.pause.as_secs_f64();
        thread::scope(|scope| {
            let work = scope.spawn(work);
            let mut latencies = Vec::new();
            while !work.is_finished() {
                let took = client.time(self.method, self.path, self.body.as_bytes())?;
                latencies.extend(std::iter::successors(Some(took), |late| (*late > pause).then(|| late - pause)));
                thread::sleep(self.pause);
            }
            work.join().map_err(|_| anyhow!("the heavy client panicked"))??;
            Ok(latencies)
        })
    }
}

/// `count` zones of 32 vertices, as the body of a write.
fn town(count: usize) -> Value {
    let rings = shapes::scattered_rings(&mut Random(4), TOWN, count);
    let zone = |(id, ring): (usize, &Vec<Point>)| json!({"id": format!("zone-{id}"), "polygon": shapes::to_json(ring)});
    json!({"zones": rings.iter().enumerate().map(zone).collect::<Value>()})
}

/// A server with the worlds `town`, of 2,000 zones, and `forest`, of 100 trees; and the heavy requests to send it.
fn server_and_heavy_requests() -> Result<(Server, Vec<Heavy>)> {
    let server = server_with_zone()?;
    let (mut client, mut random) = (server.client()?, Random(5));
    client.json("POST", "/zones?world=town", &town(2000))?;
    let tree = |center: &Point| json!({"tags": ["solid"], "circle": {"center": [center.x, center.y], "radius": 1}});
    let mut forest: Vec<Value> = random.points_in(FOREST, 100).iter().map(tree).collect();
    forest.push(json!({"id": "ground", "rect": {"min": [-5, -5], "max": [105, 105]}}));
    client.json("POST", "/zones?world=forest", &json!({"zones": forest}))?;

    let ray = |_| {
        let [from, to] = [(); 2].map(|()| random.point_in(FOREST));
        json!({"from": [from.x, from.y], "to": [to.x, to.y]})
    };
    let rays = json!({"exclude_tag": ["solid"], "margin": 0.5, "queries": (0..6000).map(ray).collect::<Value>()});
    let [huge, rays, level] = [flower(1_000_000), rays, town(5000)].map(|body| body.to_string().into_bytes());
    let mut margin = 0.5;
    let heavy = vec![
        Heavy::new("compiling a 1,000,000-vertex zone", move |client| {
            client.send("PUT", "/zones/huge", &huge)?;
            client.send("DELETE", "/zones/huge", b"").map(drop)
        }),
        Heavy::new("streaming 1,000,000 points", |client| {
            client.send("GET", "/zones/zone/sample?n=1000000", b"").map(drop)
        }),
        Heavy::new("the first path among 100 trees", move |client| {
            // A new margin needs a new area.
            margin += 1e-6;
            let path = "/zones/ground/path?world=forest&exclude_tag=solid&from_x=-3&from_y=-3&to_x=103&to_y=103";
            client.send("GET", &format!("{path}&margin={margin}"), b"").map(drop)
        }),
        Heavy::new("6,000 raycasts", move |client| {
            client.send("POST", "/zones/ground/raycast?world=forest", &rays).map(drop)
        }),
        Heavy::new("importing 5,000 zones", move |client| {
            client.send("POST", "/import?world=level", &level)?;
            client.send("DELETE", "/zones?world=level", b"").map(drop)
        }),
        Heavy::new("exporting 2,000 zones", |client| client.send("GET", "/export?world=town", b"").map(drop)),
    ];
    Ok((server, heavy))
}

pub fn heavy_requests(report: &mut Report) -> Result<()> {
    let (server, kinds) = server_and_heavy_requests()?;
    let mut client = server.client()?;
    for mut heavy in kinds {
        let (mut alone, mut beside) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            alone.push(heavy.repeat(&mut client, TURN)?);
            let _busy = BusyProgram::start()?;
            beside.push(heavy.repeat(&mut client, TURN)?);
        }
        let work = format!("{}, beside a busy program on the same core", heavy.name);
        report.row(&work, Seconds(median(beside)), "alone", Seconds(median(alone)), Target::Within(3.0));
    }
    Ok(())
}

pub fn latency(report: &mut Report) -> Result<()> {
    let (server, mut kinds) = server_and_heavy_requests()?;
    let mut client = server.client()?;
    let points = json!({"points": shapes::to_json(&Random(6).points_in(TOWN, 5000))}).to_string();
    let probes = [
        Probe {
            name: "`contains`",
            method: "GET",
            path: CONTAINS,
            body: String::new(),
            pause: Duration::from_millis(1),
            turn: Duration::from_millis(400),
        },
        Probe {
            name: "a tick",
            method: "POST",
            path: "/locate?world=town",
            body: points,
            pause: Duration::from_millis(8),
            turn: Duration::from_secs(1),
        },
    ];
    for probe in probes {
        for is_shared in [false, true] {
            let _busy = is_shared.then(BusyProgram::start).transpose()?;
            let (mut no_job, mut with_job) = (Vec::new(), vec![Vec::new(); kinds.len()]);
            let mut spent = vec![Duration::ZERO; kinds.len()];
            for round in 1..=ROUNDS {
                no_job.extend(probe.latencies_during(&server, || {
                    thread::sleep(probe.turn);
                    Ok(())
                })?);
                for ((heavy, latencies), spent) in kinds.iter_mut().zip(&mut with_job).zip(&mut spent) {
                    // A request that outlasts its turn has that much less of the next, or none of it.
                    let (turn, start) = ((probe.turn * round).saturating_sub(*spent), Instant::now());
                    latencies.extend(probe.latencies_during(&server, || heavy.repeat(&mut client, turn).map(drop))?);
                    *spent += start.elapsed();
                }
            }
            let (no_job, beside) = (p99(no_job), if is_shared { ", beside a busy program" } else { "" });
            for (heavy, latencies) in kinds.iter().zip(with_job) {
                let work = format!("p99 of {} during {}{beside}", probe.name, heavy.name);
                report.row(&work, p99(latencies), "no job", no_job, Target::Within(5.0));
            }
        }
    }
    Ok(())
}
