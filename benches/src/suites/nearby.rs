//! The zones that shapes touch, and the nearest zones: against Shapely, and as the zones grow in number.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::tracking::Field;
use crate::harness::Figure::Seconds;
use crate::harness::{Report, Target, median, python, shapes};

const SHAPES: usize = 1000;
const POINTS: usize = 5000;
const POLYGON_VERTICES: usize = 8;

/// Every batch is new, so that a large world does not stay in the processor's cache.
const BATCHES: usize = 10;
const TURNS: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Circles,
    Polygons,
    Nearest,
}

const QUESTIONS: [Question; 3] = [Question::Circles, Question::Polygons, Question::Nearest];

/// One batch: as the server is sent it, and as arrays for the peer.
struct Batch {
    body: String,
    arrays: Value,
}

impl Question {
    fn path(self) -> &'static str {
        if self == Self::Nearest { "/nearby" } else { "/overlap" }
    }

    fn work(self) -> &'static str {
        match self {
            Self::Circles => "`POST /overlap`, 1,000 circles",
            Self::Polygons => "`POST /overlap`, 1,000 polygons of 8 vertices",
            Self::Nearest => "`POST /nearby`, the nearest zone to each of 5,000 points",
        }
    }

    /// A shape is from a fifth of a zone's width to about all of it, and touches two or three zones.
    fn batch(self, field: &mut Field) -> Batch {
        if self == Self::Nearest {
            let points = shapes::to_json(&field.random.points_in(field.bounds, POINTS));
            return Batch { body: json!({"points": points}).to_string(), arrays: points };
        }
        let shape = |_| {
            let (center, radius) = (field.random.point_in(field.bounds), 8.0 + 32.0 * field.random.unit());
            if self == Self::Circles {
                let circle = json!({"center": [center.x, center.y], "radius": radius});
                return (json!({"circle": circle}), json!([center.x, center.y, radius]));
            }
            let ring = shapes::polar(center, POLYGON_VERTICES, |_| radius * (0.6 + 0.4 * field.random.unit()));
            (json!({"polygon": shapes::to_json(&ring)}), shapes::to_json(&ring))
        };
        let (sent, arrays): (Vec<Value>, Vec<Value>) = (0..SHAPES).map(shape).unzip();
        Batch { body: json!({"shapes": sent}).to_string(), arrays: arrays.into() }
    }

    fn time(self, field: &mut Field, batch: &Batch) -> Result<f64> {
        field.client.time("POST", self.path(), batch.body.as_bytes())
    }

    /// Fails unless the server's `reply` says what the peer's `answers` do.
    fn compare(self, reply: &Value, answers: Value) -> Result<()> {
        let results = reply["results"].as_array().context("no results")?;
        if self == Self::Nearest {
            let expected: Vec<f64> = serde_json::from_value(answers)?;
            let agrees = |(result, expected): (&Value, &f64)| {
                result["zones"][0]["distance"].as_f64().is_some_and(|distance| (distance - expected).abs() < 1e-9)
            };
            let all_agree = results.len() == expected.len() && results.iter().zip(&expected).all(agrees);
            ensure!(all_agree, "Shapely finds other distances");
            return Ok(());
        }
        let (mut found, mut expected) = (Vec::new(), serde_json::from_value::<Vec<[usize; 2]>>(answers)?);
        for (shape, result) in results.iter().enumerate() {
            for id in serde_json::from_value::<Vec<String>>(result["zones"].clone())? {
                found.push([shape, id.trim_start_matches("zone-").parse()?]);
            }
        }
        found.sort_unstable();
        expected.sort_unstable();
        ensure!(expected.len() > SHAPES && found == expected, "Shapely finds other zones");
        Ok(())
    }
}

pub fn against_shapely(report: &mut Report) -> Result<()> {
    let mut field = Field::new(2000)?;
    let rings: Value = field.rings.iter().map(|ring| shapes::to_json(ring)).collect();
    for question in QUESTIONS {
        let batches: Vec<Batch> = (0..BATCHES).map(|_| question.batch(&mut field)).collect();
        let (script, kind, peer) = match question {
            Question::Circles => ("overlap.py", "circle", "Shapely's `STRtree` in process"),
            Question::Polygons => ("overlap.py", "polygon", "Shapely's `STRtree` in process"),
            Question::Nearest => ("nearby.py", "point", "Shapely's `query_nearest` in process"),
        };
        let arrays: Vec<&Value> = batches.iter().map(|batch| &batch.arrays).collect();
        let mut job = json!({"rings": rings, "kind": kind, "batches": arrays});
        let mut first = python(script, &job)?;
        let reply = field.client.json("POST", question.path(), &serde_json::from_str(&batches[0].body)?)?;
        question.compare(&reply, first["answers"].take())?;

        // Shapely's fastest way and the server take turns, each with its input ready made.
        job["way"] = first["way"].take();
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            theirs.push(python(script, &job)?["seconds"].as_f64().context("no time")?);
            ours.push(median(batches.iter().map(|batch| question.time(&mut field, batch)).collect::<Result<_>>()?));
        }
        let [ours, theirs] = [ours, theirs].map(|times| Seconds(median(times)));
        let work = format!("{} among 2,000 zones of 32 vertices, whole round trip", question.work());
        report.row(&work, ours, peer, theirs, Target::Faster(3.0));
    }
    Ok(())
}

pub fn many_zones(report: &mut Report) -> Result<()> {
    let mut fields = [Field::new(100_000)?, Field::new(1000)?];
    for question in QUESTIONS {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..BATCHES * TURNS {
            for (field, times) in fields.iter_mut().zip(&mut times) {
                let batch = question.batch(field);
                times.push(question.time(field, &batch)?);
            }
        }
        let [large, small] = times.map(|times| Seconds(median(times)));
        report.row(
            &format!("{} among 100,000 zones", question.work()),
            large,
            "among 1,000",
            small,
            Target::Within(3.0),
        );
    }
    Ok(())
}
