//! Sampling under constraints, and the cost of a JSON reply.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fast_poisson::Poisson2D;
use serde_json::{Value, json};
use zonekeeper::geometry::{Point, Precision, Seed};
use zonekeeper::internals::{sample_as_json, spaced_points};

use crate::harness::Figure::Seconds;
use crate::harness::shapes::{self, Named};
use crate::harness::{Report, Server, Target, cpu_seconds, median, own_cpu_seconds, race};

/// A square of this side holds about 10,000 points at a spacing of 1.
const SIDE: f64 = 120.0;

const JSON_POINTS: usize = 10_000;

pub fn run(report: &mut Report) -> Result<()> {
    fill(report)?;
    let server = Server::start("memory", &[])?;
    let outlines = shapes::real_outlines()?;
    for Named { name, ring } in [&outlines[0], &outlines[outlines.len() - 1]] {
        server.client()?.json("PUT", "/zones/land", &json!({"polygon": shapes::to_json(ring)}))?;
        cached_margin(report, &server, name, ring)?;
        as_json(report, &server, name, ring)?;
    }
    Ok(())
}

pub fn weights(report: &mut Report) -> Result<()> {
    let (server, outlines) = (Server::start("memory", &[])?, shapes::real_outlines()?);
    for Named { name, ring } in [&outlines[0], &outlines[outlines.len() - 1]] {
        server.client()?.json("PUT", "/zones/land", &json!({"polygon": shapes::to_json(ring)}))?;
        weighted(report, &server, name, ring)?;
    }
    Ok(())
}

/// The server's CPU for a large packed sample, against the two things that it cannot avoid.
pub fn sending(report: &mut Report) -> Result<()> {
    const POINTS: usize = 1_000_000;
    const BYTES: usize = POINTS * size_of::<Point>();
    const TURNS: usize = 31;
    let (ours, bare) = (Server::start("memory", &[])?, Server::bare_hyper(&[BYTES.to_string()])?);
    let mut clients = [ours.client()?, bare.client()?];
    let path = format!("/zones/land/sample?n={POINTS}&format=binary&seed=sent");
    for Named { name, ring } in shapes::real_outlines()? {
        clients[0].json("PUT", "/zones/land", &json!({"polygon": shapes::to_json(&ring)}))?;
        let region = shapes::region(&ring)?;
        let sampler = region.sampler(Precision::F64).context("no sampler")?;
        // The points stay in the cache, as the server's do.
        let (seed, mut points) = (Seed::from_text("sent"), [Point::default(); 1000]);
        let (mut served, mut floor) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            let drawing = own_cpu_seconds(|| {
                (0..POINTS as u64).step_by(points.len()).for_each(|at| sampler.fill(seed, at, black_box(&mut points)));
            });
            let last = points[points.len() - 1].y.to_le_bytes();
            let mut cpu_to_send = |side: usize, server: &Server, end: &[u8]| {
                let before = cpu_seconds(server.pid())?;
                let reply = clients[side].send("GET", &path, b"")?;
                ensure!(reply.len() == BYTES && reply.ends_with(end), "a reply is short, or has other points");
                Ok(cpu_seconds(server.pid())? - before)
            };
            served.push(cpu_to_send(0, &ours, &last)?);
            floor.push(drawing + cpu_to_send(1, &bare, &[])?);
        }
        let work = format!("the server's CPU for 1,000,000 packed samples: {name}");
        let peer = "drawing them, plus bare hyper sending as many bytes";
        report.row(&work, Seconds(median(served)), peer, Seconds(median(floor)), Target::Within(1.3));
    }
    Ok(())
}

fn fill(report: &mut Report) -> Result<()> {
    let square = shapes::region(&[(0.0, 0.0), (SIDE, 0.0), (SIDE, SIDE), (0.0, SIDE)].map(|(x, y)| Point::new(x, y)))?;
    let peer = Poisson2D::new().with_dimensions([SIDE; 2], 1.0).with_seed(1);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let [our_time, their_time] = race(
        15,
        [&mut || ours = spaced_points(&square, 1.0, 100_000, Seed::from_text("fill")).unwrap_or_default(), &mut || {
            theirs = peer.generate()
        }],
    );
    let theirs: Vec<_> = theirs.into_iter().map(|[x, y]| Point::new(x, y)).collect();
    for points in [&ours, &theirs] {
        let is_apart =
            |(index, point): (usize, &Point)| points[..index].iter().all(|other| other.distance(*point) >= 1.0);
        ensure!(points.len() > 8_000 && points.iter().enumerate().all(is_apart), "a fill is sparse or crowded");
    }
    report.row(
        &format!("filling a square by `min_distance`, each of {} points", ours.len()),
        Seconds(our_time / ours.len() as f64),
        &format!("`fast_poisson`, each of {}", theirs.len()),
        Seconds(their_time / theirs.len() as f64),
        Target::Faster(2.0),
    );
    Ok(())
}

fn cached_margin(report: &mut Report, server: &Server, name: &str, ring: &[Point]) -> Result<()> {
    let margin = shapes::region(ring)?.bounds().size().x / 100.0;
    for (what, query, rounds) in [
        ("1 point", "n=1", 2000),
        ("10,000 as JSON", "n=10000", 100),
        ("1,000,000 packed", "n=1000000&format=binary", 9),
    ] {
        let paths = [format!("/zones/land/sample?{query}&margin={margin}"), format!("/zones/land/sample?{query}")];
        let (mut clients, mut lengths) = ([server.client()?, server.client()?], [0; 2]);
        let ([inset_client, plain_client], [inset_length, plain_length]) = (&mut clients, &mut lengths);
        let [inset, plain] = race(
            rounds,
            [&mut || *inset_length = inset_client.send("GET", &paths[0], b"").map_or(0, <[u8]>::len), &mut || {
                *plain_length = plain_client.send("GET", &paths[1], b"").map_or(0, <[u8]>::len)
            }],
        );
        ensure!(lengths[1] > 0 && lengths[0].abs_diff(lengths[1]) < lengths[1] / 10, "a reply is refused or short");
        let work = format!("`sample` with a cached `margin`, {what}, round trip: {name}");
        report.row(&work, Seconds(inset), "no margin", Seconds(plain), Target::Within(3.0));
    }
    Ok(())
}

/// Seven overlapping districts across the outline, whose weights are the powers of ten from 1 to 1,000,000.
fn weighted(report: &mut Report, server: &Server, name: &str, ring: &[Point]) -> Result<()> {
    const POINTS: usize = 1_000_000;
    let (bounds, mut client) = (shapes::region(ring)?.bounds(), server.client()?);
    let mut weights = String::new();
    let mut districts = Vec::new();
    for power in (0..=6).rev() {
        let center = bounds.min + bounds.size() * (0.5 + 0.06 * f64::from(6 - power) * f64::from(1 - power % 2 * 2));
        let district = shapes::polar(center, 64, |_| bounds.size().x / 5.0);
        let zone = json!({"polygon": shapes::to_json(&district), "tags": [format!("tier-{power}")]});
        client.json("PUT", &format!("/zones/district-{power}"), &zone)?;
        weights += &format!("&weight=tier-{power}:1e{power}");
        districts.push(district);
    }
    let plain_path = format!("/zones/land/sample?n={POINTS}&format=binary");
    let weighted_path = format!("{plain_path}{weights}");

    let heaviest = shapes::region(&districts[0])?;
    let numbers: Vec<f64> =
        client.send("GET", &weighted_path, b"")?.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    let in_heaviest = numbers.chunks(2).filter(|xy| heaviest.contains(Point::new(xy[0], xy[1]))).count();
    ensure!((POINTS * 9 / 10..POINTS).contains(&in_heaviest), "{in_heaviest} points are in the heaviest district");

    let (mut plain_client, mut lengths) = (server.client()?, [0; 2]);
    let [weighted_length, plain_length] = &mut lengths;
    let [weighted, plain] = race(
        15,
        [&mut || *weighted_length = client.send("GET", &weighted_path, b"").map_or(0, <[u8]>::len), &mut || {
            *plain_length = plain_client.send("GET", &plain_path, b"").map_or(0, <[u8]>::len)
        }],
    );
    ensure!(lengths == [POINTS * size_of::<Point>(); 2], "a reply is refused or short");
    let work = format!("`sample` with cached `weights` from 1 to 1,000,000, 1,000,000 packed, round trip: {name}");
    report.row(&work, Seconds(weighted), "no weights", Seconds(plain), Target::Within(2.0));
    Ok(())
}

fn as_json(report: &mut Report, server: &Server, name: &str, ring: &[Point]) -> Result<()> {
    let (region, mut client) = (Arc::new(shapes::region(ring)?), server.client()?);
    let path = format!("/zones/land/sample?n={JSON_POINTS}&seed=json");
    let reply = client.json("GET", &path, &Value::Null)?;
    let points = reply["points"].as_array().into_iter().flatten();
    let numbers: Vec<f64> = points.flat_map(|point| [&point["x"], &point["y"]]).filter_map(Value::as_f64).collect();

    let (mut encoded, mut printed, mut served) = (Vec::new(), Vec::new(), 0);
    let [in_process, printing, round_trip] = race(
        200,
        [
            &mut || {
                encoded.clear();
                sample_as_json(&region, JSON_POINTS, "json", &mut encoded);
            },
            &mut || {
                printed.clear();
                // Printing a few before copying any is the quickest way.
                let [a, b, c, d] = &mut [(); 4].map(|()| zmij::Buffer::new());
                for &[w, x, y, z] in black_box(&numbers).as_chunks().0 {
                    for digits in [a.format_finite(w), b.format_finite(x), c.format_finite(y), d.format_finite(z)] {
                        printed.extend_from_slice(digits.as_bytes());
                    }
                }
            },
            &mut || served = client.send("GET", &path, b"").map_or(0, <[u8]>::len),
        ],
    );
    ensure!(numbers.len() == 2 * JSON_POINTS && served == encoded.len(), "a reply is refused or short");
    ensure!(serde_json::from_slice::<Value>(&encoded)? == reply, "the server's points differ");

    let peer = "printing their numbers with `zmij`";
    let work = |how| format!("10,000 samples as JSON, {how}: {name}");
    report.row(&work("drawn and encoded"), Seconds(in_process), peer, Seconds(printing), Target::Within(1.5));
    report.row(&work("round trip"), Seconds(round_trip), peer, Seconds(printing), Target::Within(1.5));
    Ok(())
}
