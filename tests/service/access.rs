//! Keys, and the rules that keep web pages out.

use serde_json::json;

use crate::harness::{TestApp, operations};

const KEYS: &[&str] = &["--write-key", "w-secret", "--read-key", "r-secret"];

#[test]
fn every_route_asks_for_the_key_that_it_should() {
    const PUBLIC: &[&str] = &["GET /", "GET /docs", "GET /health", "GET /openapi.yaml", "GET /ready"];
    const WRITES: &[&str] = &[
        "POST /zones",
        "PATCH /zones",
        "DELETE /zones",
        "PUT /zones/{id}",
        "PATCH /zones/{id}",
        "DELETE /zones/{id}",
        "POST /edit",
        "POST /import",
        "PUT /worlds/{name}",
        "DELETE /worlds/{name}",
    ];
    let app = TestApp::with_flags(KEYS);
    let mut seen = Vec::new();
    for (method, pattern, _) in operations() {
        let route = format!("{method} {pattern}");
        // The unknown parameter turns back whatever gets past the key, so nothing is changed and nothing streams.
        let call = || {
            app.request(&method, &format!("{}?unknown=1", pattern.replace("{id}", "pond").replace("{name}", "farm")))
        };
        let replies =
            [call(), call().key("wrong"), call().key("r-secret"), call().key("w-secret")].map(|call| call.send());
        let refusals = replies.each_ref().map(|reply| Some(reply.status).filter(|status| [401, 403].contains(status)));
        let expected = if PUBLIC.contains(&&*route) {
            [None; 4]
        } else {
            assert_eq!(replies[0].header("www-authenticate"), Some("Bearer"), "{route}");
            [Some(401), Some(401), WRITES.contains(&&*route).then_some(403), None]
        };
        assert_eq!(refusals, expected, "{route}");
        seen.push(route);
    }
    for route in PUBLIC.iter().chain(WRITES) {
        assert!(seen.iter().any(|seen| seen == route), "{route} is not in the spec");
    }
}

#[test]
fn other_spellings_of_a_route_do_not_get_round_the_key() {
    let app = TestApp::with_flags(KEYS);
    app.request("PUT", "/zones/pond")
        .key("w-secret")
        .json(&json!({"rect": {"min": [0, 0], "max": [1, 1]}}))
        .send()
        .expect(201);
    for path in ["/zones/pond", "/zones/pond/contains?x=0&y=0", "/docs/../zones", "//zones", "/zones/", "/nowhere"] {
        app.get(path).expect_error(401, "unauthorized");
        assert_eq!(app.request("HEAD", path).send().status, 401, "{path}");
    }
    for path in ["/zones/pond/", "//zones/pond", "/%7Aones/pond", "/docs/../zones/pond"] {
        app.request("DELETE", path).key("r-secret").send().expect_error(404, "not_found");
    }
    app.request("GET", "/zones/pond").key("r-secret").send().expect(200);
}

#[test]
fn only_the_whole_key_is_accepted() {
    let app = TestApp::with_flags(KEYS);
    let status = |value| app.request("GET", "/metrics").header("Authorization", value).send().status;
    for wrong in ["Bearer r-secre", "Bearer r-secrets", "Bearer R-SECRET", "Bearer ", "r-secret", "Basic r-secret"] {
        assert_eq!(status(wrong), 401, "{wrong}");
    }
    assert_eq!([status("bearer r-secret"), status("Bearer   r-secret")], [200, 200]);
}

#[test]
fn keys_come_from_flags_files_and_the_environment_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, wide) = (folder.path().join("plain"), folder.path().join("wide"));
    std::fs::write(&plain, "\u{feff}old\r\n\r\n  new  \r\n").unwrap();
    std::fs::write(&wide, "\u{feff}wide\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let mut command = TestApp::command(&["--write-key", "-flag", "--write-key-file"]);
    command.arg(plain).arg("--read-key-file").arg(wide).env("ZONEKEEPER_READ_KEY", "one, two");
    let app = TestApp::spawn(command);
    let status = |key| app.request("DELETE", "/zones/absent").key(key).send().status;
    assert_eq!(["-flag", "old", "new", "wide", "one", "two", "x"].map(status), [404, 404, 404, 403, 403, 403, 401]);
}

#[test]
fn a_key_in_a_file_is_never_taken_for_url_encoding() {
    for key in ["+ab/c+d=", "%41b", "a%2Cb"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, key).unwrap();
        let app = TestApp::with_flags(&["--read-key-file", file.path().to_str().unwrap()]);
        app.request("GET", "/zones").key(key).send().expect(200);
    }
}

#[test]
fn a_key_that_is_empty_or_unusable_stops_the_server_without_being_shown() {
    assert!(TestApp::refusal(&["--write-key", ""]).contains("--write-key has an empty key"));
    assert!(TestApp::refusal(&["--read-key-file", "absent"]).contains("cannot read --read-key-file absent"));
    let empty = tempfile::NamedTempFile::new().unwrap();
    assert!(TestApp::refusal(&["--write-key-file", empty.path().to_str().unwrap()]).contains("holds no key"));
    let refusal = TestApp::refusal(&["--read-key", "top secret"]);
    assert!(refusal.contains("a space") && !refusal.contains("secret"), "{refusal}");
}

#[test]
fn keys_reach_neither_the_log_nor_the_help() {
    let mut command = TestApp::command(KEYS);
    command.env("RUST_LOG", "trace");
    let mut app = TestApp::spawn(command);
    for key in ["w-secret", "r-secret", "x-secret"] {
        app.request("GET", &format!("/metrics?key={key}")).key(key).send();
    }
    app.signal("TERM");
    app.wait();
    assert_eq!(app.log().matches("/metrics").count(), 3);
    assert!(!app.log().contains("secret"));

    for command in ["serve", "health"] {
        let secrets = ["WRITE_KEY", "READ_KEY", "KEY", "STORE"].map(|name| (format!("ZONEKEEPER_{name}"), "hunter2"));
        let help =
            String::from_utf8(TestApp::command(&[command, "--help"]).envs(secrets).output().unwrap().stdout).unwrap();
        assert!(help.contains("_KEY") && !help.contains("hunter2"), "{help}");
    }
}

#[test]
fn listening_beyond_loopback_needs_a_key_or_consent() {
    assert!(TestApp::refusal(&["--listen", "0.0.0.0:0"]).contains("--no-auth"));
}

#[test]
fn with_no_key_only_loopback_names_are_served() {
    let status = |app: &TestApp, host| app.request("GET", "/health").header("Host", host).send().status;
    let open = TestApp::start();
    for host in ["localhost", "LOCALHOST:80", "game.localhost:1", "127.0.0.1:8080", "127.8.8.8", "[::1]:8080", "[::1]"]
    {
        assert_eq!(status(&open, host), 200, "{host}");
    }
    for host in ["example.com", "localhost.example.com", "127.0.0.1.example.com:80", "notlocalhost", "0.0.0.0:8080"] {
        assert_eq!(status(&open, host), 403, "{host}");
    }
    assert_eq!(status(&TestApp::with_flags(KEYS), "example.com"), 200);
}

#[test]
fn a_page_from_a_foreign_origin_is_refused_and_changes_nothing() {
    let app = TestApp::with_flags(&["--allow-origin", "https://game.example"]);
    let zone = json!({"id": "pond", "polygon": [[0, 0], [1, 0], [0, 1]]});
    let post = |origin: &str| app.request("POST", "/zones").header("Origin", origin).json(&zone).send();
    for origin in
        ["null", "http://game.example", "https://game.example:8", "https://game.example.com", "http://127.0.0.1:1"]
    {
        let reply = post(origin);
        reply.expect_error(403, "forbidden");
        assert_eq!(reply.header("access-control-allow-origin"), None);
    }
    post(&app.url()).expect(201);
}

#[test]
fn an_allowed_origin_gets_cors_on_preflights_replies_and_errors() {
    const ORIGIN: &str = "https://game.example";
    let app = TestApp::with_flags(&[KEYS, &["--allow-origin", "https://Game.example:443/"]].concat());
    let preflight = (app.request("OPTIONS", "/zones/pond").header("Origin", ORIGIN))
        .header("Access-Control-Request-Method", "PUT")
        .header("Access-Control-Request-Headers", "authorization,if-match")
        .send();
    preflight.expect(200);
    assert_eq!(preflight.header("access-control-allow-origin"), Some(ORIGIN));
    assert_eq!(preflight.header("access-control-allow-methods"), Some("PUT"));
    assert_eq!(preflight.header("access-control-allow-headers"), Some("authorization,if-match"));

    for (key, status) in [("r-secret", 200), ("wrong", 401)] {
        let reply = app.request("GET", "/metrics").header("Origin", ORIGIN).key(key).send();
        assert_eq!((reply.status, reply.header("access-control-allow-origin")), (status, Some(ORIGIN)));
        let exposed = "etag,location,retry-after,zonekeeper-revision,zonekeeper-seed,zonekeeper-complete";
        assert_eq!(reply.header("access-control-expose-headers"), Some(exposed));
    }
}

#[test]
fn an_origin_that_no_browser_would_send_is_refused_at_start() {
    for origin in ["*", "game.example", "https://*.example", "https://game.example/play"] {
        assert!(TestApp::refusal(&["--allow-origin", origin]).contains("such as https://"), "{origin}");
    }
}
