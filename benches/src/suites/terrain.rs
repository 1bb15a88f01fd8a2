//! Paths on Aurora with costs, beside Detour, and with links.

use std::f64::consts::TAU;
use std::io::Write;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use zonekeeper::{AreaSpec, Atlas, Budget, Cost, MoveOptions};

use super::paths::{Aurora, ROUNDS, Round, Trip, each, peer_round};
use crate::harness::Figure::Seconds;
use crate::harness::shapes::Random;
use crate::harness::{Report, Target, median, seconds};

const PATCHES: usize = 200;
const LINKS: usize = 1000;

/// Detour has room for 64 costs.
const RATES: [f64; 10] = [0.5, 0.7, 0.9, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0];

pub fn run(report: &mut Report) -> Result<()> {
    let aurora = Aurora::read()?;
    with_costs(report, &aurora)?;
    with_links(report, &aurora)
}

fn atlas_with(aurora: &Aurora, mut zones: Vec<Value>) -> Result<Atlas> {
    zones.push(json!({"id": "map", "paths": aurora.polygons, "fill": "nonzero"}));
    Ok(Atlas::load(json!({"zones": zones}).to_string().as_bytes())?)
}

/// Each answer is a path's cost.
fn round(atlas: &Atlas, spec: AreaSpec, options: &MoveOptions, trips: &[Trip]) -> Result<Round> {
    let (area, budget) = (atlas.area("default", spec)?, &mut Budget::unlimited());
    let (mut first, mut answers) = (Ok(0.0), Ok(Vec::new()));
    let seconds_to_prepare = seconds(|| {
        first = area.mover(options, budget).and_then(|mut it| Ok(it.path(trips[0][0], trips[0][1], budget)?.cost))
    });
    let mut mover = first.and_then(|_| area.mover(options, budget))?;
    let seconds =
        seconds(|| answers = trips.iter().map(|&[from, to]| mover.path(from, to, budget).map(|it| it.cost)).collect());
    Ok(Round { seconds_to_prepare, seconds, answers: answers? })
}

/// Detour has costs only for whole polygons, so a patch is those whose middles are in a disc.
fn with_costs(report: &mut Report, aurora: &Aurora) -> Result<()> {
    let middle =
        |ring: &Vec<[f64; 2]>| [0, 1].map(|axis| ring.iter().map(|it| it[axis]).sum::<f64>() / ring.len() as f64);
    let (middles, mut random) = (Vec::from_iter(aurora.polygons.iter().map(middle)), Random(5));
    let (mut rates, mut zones) = (vec![1.0; middles.len()], Vec::new());
    while zones.len() < PATCHES {
        let ([x, y], radius) = (middles[random.bits() as usize % middles.len()], 8.0 + 22.0 * random.unit());
        let is_in = |&it: &usize| rates[it] == 1.0 && (middles[it][0] - x).hypot(middles[it][1] - y) <= radius;
        let (own, rate) = (Vec::from_iter((0..middles.len()).filter(is_in)), RATES[zones.len() % RATES.len()]);
        let paths = Vec::from_iter(own.iter().map(|&it| &aurora.polygons[it]));
        own.iter().for_each(|&it| rates[it] = rate);
        let patch = json!({"id": format!("patch-{}", zones.len()), "paths": paths, "fill": "nonzero", "tags": [rate.to_string()]});
        zones.extend((!own.is_empty()).then_some(patch));
    }
    let mut file = tempfile::NamedTempFile::new()?;
    rates.iter().try_for_each(|rate| writeln!(file, "{rate}"))?;

    let (atlas, spec) =
        (atlas_with(aurora, zones)?, AreaSpec::zone("map").costs(RATES.map(|it| Cost::tag(it.to_string(), it))));
    let (mut ours, mut detour) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(round(&atlas, spec.clone(), &MoveOptions::default(), &aurora.trips)?);
        detour.push(peer_round("detour", &[&aurora.file, "path", &file.path().to_string_lossy()], &aurora.trips)?);
    }
    let excesses = Vec::from_iter(
        ours[0].answers.iter().zip(&detour[0].answers).map(|(ours, theirs)| 100.0 * (theirs / ours - 1.0)),
    );
    let (least, most) = excesses.iter().fold((0.0, 0.0), |(least, most), &it| (it.min(least), it.max(most)));
    ensure!(least > -1.0, "one of Detour's paths is {:.2}% cheaper", -least);
    let mean = excesses.iter().sum::<f64>() / excesses.len() as f64;
    let peer =
        format!("Detour, whose paths are {mean:.1}% dearer on average, {most:.0}% at worst, and {least:.2}% at best");
    report.row(
        "`path` on Aurora with 200 patches of cost 0.5 to 10",
        each(&ours),
        &peer,
        each(&detour),
        Target::Faster(1.0),
    );
    let [ours, theirs] =
        [ours, detour].map(|rounds| Seconds(median(rounds.iter().map(|it| it.seconds_to_prepare).collect())));
    report.row("preparing those costs, once", ours, "Detour", theirs, Target::None);
    Ok(())
}

fn with_links(report: &mut Report, aurora: &Aurora) -> Result<()> {
    let plain = atlas_with(aurora, Vec::new())?;
    let map = plain.area("default", AreaSpec::zone("map"))?;
    let points = Vec::from_iter(map.sample(4 * LINKS, "links")?.iter().map(|it| [it.to_array()[0], it.to_array()[1]]));
    let mut random = Random(6);
    let mut nearby = |[x, y]: [f64; 2]| {
        let (angle, length) = (TAU * random.unit(), 5.0 + 25.0 * random.unit());
        [x + length * angle.cos(), y + length * angle.sin()]
    };
    let jumps = points.iter().map(|&from| (from, nearby(from))).filter(|&(_, to)| map.contains(to).unwrap_or(false));
    let jumps = Vec::from_iter(jumps.map(|(from, to)| json!({"from": from, "to": to})).take(LINKS));
    ensure!(jumps.len() == LINKS, "too few jumps end on the map");
    let mut mixed = jumps.clone();
    mixed
        .iter_mut()
        .zip(points.iter().rev())
        .step_by(10)
        .for_each(|(link, to)| (link["to"], link["cost"]) = (json!(to), json!(10)));

    for (work, links) in [("1,000 links of 5 to 30 units", jumps), ("a tenth of those as cheap teleporters", mixed)] {
        let atlas = atlas_with(
            aurora,
            links.iter().enumerate().map(|(it, link)| json!({"id": it.to_string(), "link": link})).collect(),
        )?;
        let [mut with, mut without] = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            with.push(round(&atlas, AreaSpec::zone("map"), &MoveOptions::default().links(), &aurora.trips)?);
            without.push(round(&atlas, AreaSpec::zone("map"), &MoveOptions::default(), &aurora.trips)?);
        }
        let is_no_dearer = |(with, without): (&f64, &f64)| *with <= without * (1.0 + 1e-9);
        ensure!(with[0].answers.iter().zip(&without[0].answers).all(is_no_dearer), "links made a path dearer");
        report.row(&format!("`path` on Aurora with {work}"), each(&with), "none", each(&without), Target::Within(3.0));
    }
    Ok(())
}
