//! What an operator meets: health, metrics, the log, revisions, and stopping.

use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::harness::{TestApp, Wire, eventually};

fn square() -> Value {
    json!({"rect": {"min": [0, 0], "max": [9, 9]}})
}

#[test]
fn health_gives_the_version_and_ready_the_revision() {
    let app = TestApp::start();
    assert_eq!(app.get("/health").expect(200)["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(app.get("/ready").expect(200)["revision"], 0);
    assert_eq!(app.put("/zones/pond", &square()).header("zonekeeper-revision"), Some("1"));
    assert_eq!(app.get("/ready").expect(200)["revision"], 1);
}

#[test]
fn unknown_routes_and_methods_get_problems() {
    let app = TestApp::start();
    app.get("/zone").expect_error(404, "not_found");
    app.get("/docs/absent.js").expect_error(404, "not_found");
    app.get("/zones/%FF").expect_error(400, "invalid_request");
    let reply = app.delete("/health");
    reply.expect_error(405, "method_not_allowed");
    assert_eq!(reply.header("allow"), Some("GET,HEAD"));
}

#[test]
fn the_hot_routes_answer_head_as_they_do_get() {
    let app = TestApp::start();
    app.put("/zones/%D0%BF%D1%80%D1%83%D0%B4", &square()).expect(201);
    for query in ["contains?x=1&y=1", "contains?x=1", "sample?seed=1", "sample?seed=1&format=csv", "sample?n=-1"] {
        let path = format!("/zones/%D0%BF%D1%80%D1%83%D0%B4/{query}");
        let [get, head] = ["GET", "HEAD"].map(|method| app.request(method, &path).send());
        assert_eq!((get.status, get.header("content-type")), (head.status, head.header("content-type")), "{query}");
        assert_eq!(head.header("content-length"), Some(&*get.body.len().to_string()), "{query}");
    }
}

#[test]
fn metrics_are_labelled_by_pattern_and_code_never_by_id() {
    let app = TestApp::start();
    app.put("/zones/pond", &square()).expect(201);
    for path in
        ["/zones/pond/contains?x=1&y=1", "/zones/pond/contains?x=1&y=1", "/zones/pnod/contains?x=1&y=1", "/pond"]
    {
        app.get(path);
    }
    app.request("POND", "/health").send().expect(405);
    let contains = "method=\"GET\",route=\"/zones/{id}/contains\"";
    for (series, value) in [
        (format!("zonekeeper_request_duration_seconds_count{{{contains}}}"), 3.0),
        (format!("zonekeeper_request_duration_seconds_bucket{{{contains},le=\"+Inf\"}}"), 3.0),
        (format!("zonekeeper_errors_total{{{contains},code=\"zone_not_found\"}}"), 1.0),
        ("zonekeeper_errors_total{method=\"other\",route=\"other\",code=\"not_found\"}".into(), 1.0),
        ("zonekeeper_zones".into(), 1.0),
        ("zonekeeper_vertices".into(), 4.0),
        ("zonekeeper_revision".into(), 1.0),
        ("zonekeeper_store_available".into(), 1.0),
    ] {
        assert_eq!(app.metric(&series), Some(value), "{series}");
    }
    let text = app.get("/metrics").text().to_lowercase();
    assert!(!text.contains("pond") && !text.contains("pnod"));
}

#[test]
fn a_request_waits_for_its_revision() {
    let app = TestApp::start();
    let mut early = Wire::begin(&app, "GET /zones/pond", &["Zonekeeper-Min-Revision: 1"]);
    app.put("/zones/pond", &square()).expect(201);
    early.reply().expect(200);

    let get = |revision| {
        app.request("GET", "/zones/pond/contains?x=1&y=1").header("Zonekeeper-Min-Revision", revision).send()
    };
    get("1").expect(200);
    get("\"1\"").expect(200);
    get("soon").expect_error(400, "invalid_request");
    get("2").expect_error(503, "not_ready");
}

#[test]
fn the_health_command_tells_whether_a_server_is_ready() {
    let mut app = TestApp::with_flags(&["--write-key", "secret", "--shutdown-delay", "1000"]);
    let (url, port) = (app.url(), app.address.port());
    let health = |arguments: &[&str], listen: &str| {
        let output = TestApp::command(arguments).env("ZONEKEEPER_LISTEN", listen).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    assert_eq!(health(&["health", "--url", &url], ""), (0, "ready, at revision 0\n".into()));
    assert_eq!(health(&["health"], &format!("0.0.0.0:{port}")).0, 0);

    app.signal("TERM");
    eventually("readiness fails", || app.get("/ready").status == 503);
    assert_eq!(health(&["health", "--url", &url], ""), (1, "error: the server is stopping (not_ready)\n".into()));
    app.request("GET", "/zones").key("secret").send().expect(200);

    app.signal("TERM");
    assert!(app.wait().success());
}

/// A write whose head the server has read, and whose body it awaits.
fn write_in_flight(app: &TestApp) -> Wire {
    let length = format!("Content-Length: {}", square().to_string().len());
    let mut wire = Wire::begin(app, "PUT /zones/pond", &[&length, "Expect: 100-continue"]);
    assert_eq!(wire.reply().status, 100);
    wire
}

#[test]
fn on_sigterm_requests_in_flight_finish_and_nothing_else_holds_the_server_up() {
    let mut app = TestApp::with_flags(&["--shutdown-timeout", "1000"]);
    let (mut silent, mut events) = (Wire::open(&app), Wire::begin(&app, "GET /events", &[]));
    events.reply();
    let mut write = write_in_flight(&app);

    app.signal("TERM");
    assert_eq!(silent.line(), None);
    assert!(TcpStream::connect(app.address).is_err());
    while events.chunk().is_some() {}
    write.send(square().to_string()).unwrap();
    write.reply().expect(201);
    assert_eq!(app.wait().code(), Some(0));
}

#[test]
fn a_request_that_outlasts_the_shutdown_timeout_is_cut_off() {
    let mut app = TestApp::with_flags(&["--shutdown-timeout", "0.05", "--body-timeout", "1000"]);
    app.allow_warning("--shutdown-timeout");
    let mut write = write_in_flight(&app);
    app.signal("INT");
    assert_eq!(app.wait().code(), Some(0));
    assert_eq!(write.line(), None);
}

#[test]
fn the_log_has_no_line_per_request() {
    let mut app = TestApp::start();
    app.get("/zones").expect(200);
    app.get("/nowhere").expect(404);
    app.signal("TERM");
    app.wait();
    let log = app.log();
    assert!(!log.contains("/zones") && !log.contains("/nowhere") && log.contains("stopped"), "{log}");
}

#[test]
fn a_port_in_use_is_named_in_a_plain_log() {
    let app = TestApp::start();
    let address = app.address.to_string();
    let mut second = TestApp::command(&["serve", "--listen", &address, "--log-format", "text"]);
    let output = second.stdout(Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains(&format!(" ERROR cannot listen on {address}: ")));
}

/// The names of the server's threads that have a scheduling `policy`, as sched(7) numbers them.
#[cfg(target_os = "linux")]
fn threads_under(app: &TestApp, policy: &str) -> std::collections::BTreeSet<String> {
    let name_if_under = |task: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(task.path().join("stat")).ok()?;
        let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
        (fields.split(' ').nth(38) == Some(policy)).then(|| name.to_owned())
    };
    std::fs::read_dir(format!("/proc/{}/task", app.pid())).unwrap().flatten().filter_map(name_if_under).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn no_thread_has_idle_priority_unless_it_is_asked_for() {
    const SCHED_BATCH: &str = "3";
    const SCHED_IDLE: &str = "5";
    let usual = TestApp::start();
    eventually("long jobs have a full share", || threads_under(&usual, SCHED_BATCH).contains("long job"));
    assert_eq!(threads_under(&usual, SCHED_IDLE).len(), 0);

    let low = TestApp::with_flags(&["--job-priority", "low"]);
    eventually("long jobs alone are idle", || threads_under(&low, SCHED_IDLE).into_iter().eq(["long job"]));
}

#[cfg(unix)]
#[test]
fn while_the_zones_load_probes_are_answered_and_queries_wait() {
    // A named pipe holds the server in its start until the zones are written to it.
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("zones.json");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let command = TestApp::command(&["--listen", &address.to_string(), "--zones", pipe.to_str().unwrap()]);
    let starting = std::thread::spawn(|| TestApp::spawn(command));
    eventually("the port is open", || TcpStream::connect(address).is_ok());

    let ask = |line| {
        let mut wire = Wire::over(TcpStream::connect(address).unwrap());
        wire.head(line, &[]);
        wire
    };
    let (mut query, mut silent) = (ask("GET /zones/pond"), Wire::over(TcpStream::connect(address).unwrap()));
    let health = ask("GET /health").reply().expect(200);
    ask("GET /ready").reply().expect_error(503, "not_ready");

    let zones = serde_json::json!({"zones": [{"id": "pond", "rect": {"min": [0, 0], "max": [2, 2]}}]});
    std::fs::write(&pipe, zones.to_string()).unwrap();
    let app = starting.join().unwrap();
    assert_eq!(query.reply().expect(200)["area"], 4.0);
    silent.head("GET /ready", &[]);
    silent.reply().expect(200);
    assert_eq!(app.get("/health").expect(200), health);
}

#[test]
fn the_docs_page_is_served_whole_under_a_strict_policy() {
    let app = TestApp::with_flags(&["--read-key", "secret"]);
    assert_eq!(app.get("/docs/").header("location"), Some("../docs"));
    let page = app.get("/docs");
    assert!(page.header("content-security-policy").unwrap().starts_with("default-src 'none'"));
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/docs")).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        let served = if name == "index.html" { page.body.clone() } else { app.get(&format!("/docs/{name}")).body };
        assert!(served == std::fs::read(file.path()).unwrap(), "{name}");
    }
    assert_eq!(&app.get("/docs/openapi.json").json(), crate::harness::spec());
}
