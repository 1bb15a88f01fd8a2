//! An online game's maps: monsters in many small territories, and a tick of their queries in one batch.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::{Area, AreaSpec, Atlas, Budget, MoveOptions, Position, SampleOptions, Seed};

use crate::harness::Figure::{Bytes, Seconds};
use crate::harness::shapes::Random;
use crate::harness::{
    Client, KEY, Report, Server, Target, client_program, clients, cpu_seconds, median, memory, race, seconds,
};

const MAPS: usize = 100;
const DENS: usize = 10;
const TILE: f64 = 32.0;
const MARGIN: f64 = 12.0;
const LEASH: f64 = 160.0;

pub fn run(report: &mut Report) -> Result<()> {
    first_spawns(report)?;
    tick(report)?;
    leashed_walks(report)
}

/// A map of `side` by `side` tiles, and its dens of 6 to 16 tiles each way. A larger map begins as a smaller one does.
fn map(number: usize, side: usize) -> Vec<Value> {
    let draw = |x: usize, y: usize| Random((number << 40 | x << 20 | y) as u64).unit();
    let tile = |x, y| if draw(x / 3 + 5000, y / 3) < 0.15 || draw(x, y) < 0.03 { '.' } else { '#' };
    let rows = Vec::from_iter((0..side).map(|y| String::from_iter((0..side).map(|x| tile(x, y)))));
    let (world, mut random) = (format!("map-{number}"), Random(number as u64));
    let den = |index| {
        let min = [(); 2].map(|()| TILE * (80.0 * random.unit()).floor());
        let max = min.map(|low| low + TILE * (6.0 + 11.0 * random.unit()).floor());
        json!({"world": world, "id": format!("den-{index}"), "rect": {"min": min, "max": max}})
    };
    let ground = json!({"world": world, "id": "walkable", "tiles": {"size": TILE, "rows": rows}});
    (0..DENS).map(den).chain([ground]).collect()
}

fn game(side: usize) -> Value {
    json!({"zones": Vec::from_iter((0..MAPS).flat_map(|number| map(number, side)))})
}

fn in_den(den: usize, route: &str) -> String {
    format!("/zones/den-{}/{route}&world=map-{}&within=walkable&margin={MARGIN}", den % DENS, den / DENS)
}

fn batch(client: &mut Client, urls: impl Iterator<Item = String>) -> Result<Vec<Value>> {
    let requests = Vec::from_iter(urls.map(|url| json!({"url": url})));
    let reply = client.json("POST", "/batch", &json!({"requests": requests}))?;
    let body = |result: &Value| (result["status"] == 200).then(|| result["body"].clone()).context(result.to_string());
    reply["results"].as_array().context("no results")?.iter().map(body).collect()
}

fn last_point(reply: &Value) -> Result<[f64; 2]> {
    let point = reply["points"].as_array().and_then(|points| points.last()).context("no points")?;
    Ok([point["x"].as_f64().context("no x")?, point["y"].as_f64().context("no y")?])
}

/// Spawns a monster in each den, and walks it. Gives where each starts and ends.
fn populate(client: &mut Client) -> Result<Vec<[[f64; 2]; 2]>> {
    let spawned = batch(client, (0..MAPS * DENS).map(|den| in_den(den, "sample?seed=spawn")))?;
    let starts = spawned.iter().map(last_point).collect::<Result<Vec<_>>>()?;
    let walk =
        |(den, [x, y]): (usize, &[f64; 2])| in_den(den, &format!("wander?x={x}&y={y}&max_length={LEASH}&seed=a"));
    let walks = batch(client, starts.iter().enumerate().map(walk))?;
    starts.iter().zip(&walks).map(|(&start, walk)| Ok([start, last_point(walk)?])).collect()
}

fn serving(game: &Value) -> Result<(Server, Client)> {
    let server = Server::start("memory", &[])?;
    let mut client = server.client()?;
    client.send("POST", "/zones", game.to_string().as_bytes())?;
    Ok((server, client))
}

fn first_spawns(report: &mut Report) -> Result<()> {
    let (games, mut times, mut bytes) = ([game(100), game(316)], [Vec::new(), Vec::new()], Vec::new());
    for round in 0..6 {
        let (server, mut client) = serving(&games[round % 2])?;
        let (before, mut outcome) = (memory(server.pid(), "VmRSS")?, Ok(Vec::new()));
        times[round % 2].push(seconds(|| outcome = populate(&mut client)));
        outcome?;
        if round % 2 == 0 {
            bytes.push((memory(server.pid(), "VmRSS")? - before) / (MAPS * DENS) as f64);
        }
    }
    let [small, large] = times.map(|times| Seconds(median(times)));
    let work = "the first spawn and walk in 1,000 territories, on maps of 316 × 316 tiles";
    report.row(work, large, "100 × 100", small, Target::Within(2.0));
    report.row("the memory of one, on the smaller", Bytes(median(bytes)), "50 KB", Bytes(50e3), Target::Within(1.0));
    Ok(())
}

/// What a monster asks in a tick. Of every eleven, four roam, four look for a player, two chase one, and one spawns.
#[derive(Clone, Copy, Debug)]
enum Question {
    Roam,
    Look,
    Chase,
    Spawn,
}

fn tick(report: &mut Report) -> Result<()> {
    const TICKS: usize = 1000;
    let game = game(100);
    let (server, mut client) = serving(&game)?;
    let ends = populate(&mut client)?;
    let kinds =
        [[Question::Roam; 4].as_slice(), &[Question::Look; 4], &[Question::Chase; 2], &[Question::Spawn]].concat();
    let questions = Vec::from_iter((0..330).map(|index| (3 * index, kinds[index % kinds.len()])));

    let url = |&(den, question): &(usize, Question)| {
        let [[x, y], [to_x, to_y]] = ends[den];
        let step = format!("from_x={x}&from_y={y}&to_x={to_x}&to_y={to_y}");
        let route = match question {
            Question::Roam => format!("wander?x={x}&y={y}&max_length={LEASH}&seed=b"),
            Question::Look => format!("raycast?{step}"),
            Question::Chase => format!("path?{step}&max_length={LEASH}"),
            Question::Spawn => "sample?seed=b".into(),
        };
        in_den(den, &route)
    };
    let served = batch(&mut client, questions.iter().map(url))?;
    let body = json!({"requests": Vec::from_iter(questions.iter().map(|it| json!({"url": url(it)})))}).to_string();

    let atlas = Atlas::load(game.to_string().as_bytes())?;
    let spec = |den: usize| AreaSpec::zone(format!("den-{}", den % DENS)).within(["walkable"]).margin(MARGIN);
    let areas = (0..MAPS * DENS).map(|den| Ok(atlas.area(&format!("map-{}", den / DENS), spec(den))?));
    let areas = areas.collect::<Result<Vec<_>>>()?;
    let in_process = || questions.iter().map(|&(den, it)| ask(&areas[den], it, ends[den])).collect::<Result<Vec<_>>>();
    for (found, served) in in_process()?.iter().zip(&served).filter(|(_, served)| served.get("points").is_some()) {
        ensure!(found.to_array()[..2] == last_point(served)?, "the library and the server differ");
    }

    let (before, mut library) = (cpu_seconds(server.pid())?, 0.0);
    for _ in 0..TICKS {
        client.send("POST", "/batch", body.as_bytes())?;
        library += seconds(in_process);
    }
    let [ours, library] = [cpu_seconds(server.pid())? - before, library].map(|sum| Seconds(sum / TICKS as f64));
    let work = "the server's CPU for a batch of 330 mixed queries in 100 worlds";
    report.row(work, ours, "the library, which holds its areas", library, Target::Within(2.0));
    through_clients(report, &server, &questions, &ends)
}

/// `clients/csharp/Bench` and `clients/js/scripts/bench-client.js` do the timing, and must have been built.
fn through_clients(
    report: &mut Report,
    server: &Server,
    questions: &[(usize, Question)],
    ends: &[[[f64; 2]; 2]],
) -> Result<()> {
    let head =
        ["batch".into(), format!("http://{}", server.address), KEY.into(), MARGIN.to_string(), LEASH.to_string()];
    let text = |&(den, question): &(usize, Question)| {
        let [[x, y], [to_x, to_y]] = ends[den];
        format!("{question:?},map-{},den-{},{x},{y},{to_x},{to_y}", den / DENS, den % DENS)
    };
    let arguments = Vec::from_iter(head.into_iter().chain(questions.iter().map(text)));
    for (client, runtime, program) in clients() {
        let measured = client_program(runtime, program, &arguments)?;
        let [together, apart] =
            ["together", "apart"].map(|form| measured[form].as_f64().context("no time").map(Seconds));
        report.row(
            &format!("that batch through {client}"),
            together?,
            "separate requests, all at once",
            apart?,
            Target::Faster(5.0),
        );
    }
    Ok(())
}

/// Gives the last point of the answer.
fn ask(area: &Area, question: Question, [from, to]: [[f64; 2]; 2]) -> Result<Position> {
    let (leash, budget) = (MoveOptions::default().max_length(LEASH), &mut Budget::unlimited());
    let points = match question {
        Question::Roam => area.mover(&leash, budget)?.wander(from, None, Seed::from_text("b"), 0, budget)?.points,
        Question::Look => return Ok(area.raycast(from, to)?.point),
        Question::Chase => area.mover(&leash, budget)?.path(from, to, budget)?.points,
        Question::Spawn => area.sample_with(&SampleOptions::new(1, "b"), budget)?.points(),
    };
    points.last().copied().context("no points")
}

/// Each walk has a new mover, as each request has.
fn leashed_walks(report: &mut Report) -> Result<()> {
    let area_of = |side| -> Result<Area> {
        let atlas = Atlas::load(json!({"zones": map(0, side)}).to_string().as_bytes())?;
        Ok(atlas.area("map-0", AreaSpec::zone("walkable").margin(MARGIN))?)
    };
    let (small, large) = (area_of(100)?, area_of(1000)?);
    let spawned = small.sample_with(&SampleOptions::new(1000, "spawn"), &mut Budget::unlimited())?;
    let starts = Vec::from_iter(spawned.points().into_iter().map(|point| [point.to_array()[0], point.to_array()[1]]));
    let walk_all = |area| starts.iter().try_for_each(|&from| ask(area, Question::Roam, [from; 2]).map(drop));
    walk_all(&small).and(walk_all(&large))?;
    let [large, small] = race(9, [&mut || drop(walk_all(&large)), &mut || drop(walk_all(&small))]);
    let [large, small] = [large, small].map(|time| Seconds(time / starts.len() as f64));
    report.row("`wander` with `max_length`, on 1,000 × 1,000 tiles", large, "100 × 100", small, Target::Within(2.0));
    Ok(())
}
