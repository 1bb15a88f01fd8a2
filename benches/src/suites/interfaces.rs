//! Every feature through every interface, on a small world and a large one.
//!
//! The Rust library is compared with Shapely, or where that has no such call, with printing the reply. Each other
//! interface is compared with the library, plus the least that a socket or a new process takes. The programs in C, C# and
//! JavaScript are given the same [`cases`] in a folder, and must have been built.

mod cases;
mod level;

use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zonekeeper::Atlas;

use self::cases::Case;
use self::level::Level;
use crate::harness::Figure::Seconds;
use crate::harness::{
    CSHARP, KEY, LOAD_CORE, Report, Server, Target, client_command, median, output_of, pinned, python,
};

/// Each call is repeated for this long, and at least three times. The other programs do the same.
const SECONDS_EACH: f64 = 0.03;

/// The median time of some work, and what it counted in its answer if it could.
type Measured = (f64, Option<u64>);

/// What one interface took for each case that it has a call for, and what is added to the library's time as its floor.
struct Interface {
    name: String,
    times: Vec<Option<Measured>>,
    overhead: (&'static str, f64),
}

pub fn run(report: &mut Report) -> Result<()> {
    [Level::small()?, Level::large()?].iter().try_for_each(|level| run_on(level, report))
}

fn run_on(level: &Level, report: &mut Report) -> Result<()> {
    let (atlas, folder) = (Atlas::load(&level.file)?, tempfile::tempdir()?);
    let (cases, folder) = (cases::all(level, &atlas)?, folder.path());
    std::fs::write(folder.join("level.json"), &level.file)?;
    cases::save(&cases, folder)?;

    let library =
        cases.iter().map(|case| measure(|| (case.library)(&atlas, &case.points).map(|count| Some(count as u64))));
    let library = library.collect::<Result<Vec<_>>>()?;
    let shapely = python("features.py", &json!({"folder": folder}))?;
    let (interfaces, replies) = through_interfaces(level, &cases, folder)?;

    for (at, (case, &(least, expected))) in cases.iter().zip(&library).enumerate() {
        let work = |interface: &str| format!("{} world: {}, {}: {interface}", level.size, case.name, case.count);
        let (peer, theirs) = match shapely[case.name].as_f64() {
            Some(seconds) => ("Shapely", seconds),
            None => {
                ("`serde_json` printing the reply", measure(|| Ok(serde_json::to_vec(&replies[at]).map(|_| None)?))?.0)
            }
        };
        report.row(&work("Rust"), Seconds(least), peer, Seconds(theirs), Target::None);
        for Interface { name, times, overhead: (plus, overhead) } in &interfaces {
            let Some((seconds, counted)) = times[at] else { continue };
            ensure!(counted.is_none() || counted == expected, "{} counts {counted:?}, not {expected:?}", work(name));
            report.row(&work(name), Seconds(seconds), &format!("Rust{plus}"), Seconds(least + overhead), Target::None);
        }
    }
    backing_up(level, folder, report)
}

/// Also gives the server's reply to each case.
fn through_interfaces(level: &Level, cases: &[Case], folder: &Path) -> Result<(Vec<Interface>, Vec<Value>)> {
    // The last cases are writes, so each interface gets a new server.
    let serving = || {
        let server = Server::start("memory", &[])?;
        server.client()?.send("POST", "/import", level.file.as_bytes())?;
        anyhow::Ok(server)
    };
    let bare = Server::bare_hyper(&[])?;
    let mut bare_client = bare.client()?;
    let socket = (" and a round trip to bare hyper", measure(|| bare_client.send("GET", "/", b"").map(|_| None))?.0);
    let process = (" and starting the program", measure(|| command_line(&["--version"]))?.0);

    let server = serving()?;
    let (mut client, mut replies, mut in_json, mut packed) = (server.client()?, Vec::new(), Vec::new(), Vec::new());
    for case in cases {
        let (target, body) = (case.target(), case.body.as_bytes());
        let reply: Value = serde_json::from_slice(client.send(case.method, &target, body)?)?;
        let (seconds, _) = measure(|| client.send(case.method, &target, body).map(|_| None))?;
        in_json.push(Some((seconds, Some(case.count_in(&reply)))));
        let mut send =
            |(target, body): (String, Vec<u8>)| measure(|| client.send("POST", &target, &body).map(|_| None));
        packed.push(case.packed().map(&mut send).transpose()?);
        replies.push(reply);
    }
    let server = serving()?;
    let (url, file) = (format!("http://{}", server.address), folder.join("level.json").display().to_string());
    let command = |case: &Case| match case.route {
        "export" => Some(measure(|| command_line(&["export", "--url", &url, "--key", KEY]))),
        "import" => Some(measure(|| command_line(&["import", "--url", &url, "--key", KEY, &file]))),
        _ => None,
    };
    let commands = cases.iter().map(|case| command(case).transpose()).collect::<Result<_>>()?;
    let mut interfaces = vec![
        Interface { name: "HTTP in JSON".into(), times: in_json, overhead: socket },
        Interface { name: "HTTP, packed".into(), times: packed, overhead: socket },
        Interface { name: "the command line".into(), times: commands, overhead: process },
    ];

    let beside = |name: &str| anyhow::Ok(std::env::current_exe()?.with_file_name(name));
    let mut add = |name: String, mut program: std::process::Command, server: Option<Server>| {
        program.args(["interfaces".as_ref(), folder.as_os_str()]).env("LD_LIBRARY_PATH", beside("")?);
        program.args(server.iter().flat_map(|server| [format!("http://{}", server.address), KEY.into()]));
        let measured = output_of(&mut program, &Value::Null)?;
        let times = cases.iter().map(|case| serde_json::from_value(measured[case.name].clone()));
        let overhead = if server.is_some() { socket } else { ("", 0.0) };
        interfaces.push(Interface { name, times: times.collect::<Result<_, _>>()?, overhead });
        anyhow::Ok(())
    };
    add("C".into(), pinned(LOAD_CORE, beside("bench-c")?), None)?;
    let scripts = CSHARP.map(|[runtime, program, assembly]| (format!("C# on {runtime}"), program, assembly));
    for (language, program, script) in
        scripts.into_iter().chain([("JavaScript".into(), "node", "js/scripts/bench-client.js")])
    {
        add(format!("{language}, in process"), client_command(program, script), None)?;
        add(format!("{language}, over HTTP"), client_command(program, script), Some(serving()?))?;
    }
    Ok((interfaces, replies))
}

/// The one command that is no request.
fn backing_up(level: &Level, folder: &Path, report: &mut Report) -> Result<()> {
    let [store, copy] = ["zones.db", "copy.db"].map(|name| folder.join(name).display().to_string());
    let server = Server::start(&store, &[])?;
    server.client()?.send("POST", "/import", level.file.as_bytes())?;
    command_line(&["backup", "--store", &store, &copy])?;
    let bytes = std::fs::read(&copy)?;
    let (ours, _) = measure(|| {
        std::fs::remove_file(&copy)?;
        command_line(&["backup", "--store", &store, &copy])
    })?;
    let (floor, _) = measure(|| {
        std::fs::write(&copy, &bytes)?;
        std::fs::File::open(&copy)?.sync_all()?;
        command_line(&["--version"])
    })?;
    let (work, peer) =
        (format!("{} world: backup: the command line", level.size), "starting it, and saving as many bytes");
    report.row(&work, Seconds(ours), peer, Seconds(floor), Target::None);
    Ok(())
}

fn command_line(arguments: &[&str]) -> Result<Option<u64>> {
    let mut command = std::process::Command::new(std::env::current_exe()?.with_file_name("zonekeeper"));
    let output = command.args(arguments).stdout(Stdio::null()).output()?;
    ensure!(output.status.success(), "zonekeeper {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(None)
}

/// The first call, which builds any area, is not timed.
fn measure(mut work: impl FnMut() -> Result<Option<u64>>) -> Result<Measured> {
    let (counted, mut times, mut total) = (work()?, Vec::new(), 0.0);
    while times.len() < 3 || total < SECONDS_EACH {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64());
        total += times.last().context("no time")?;
    }
    Ok((median(times), counted))
}
