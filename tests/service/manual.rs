//! The requests that the manual shows on the example farm give the replies that it shows.

use crate::harness::TestApp;

const PAGES: [&str; 6] =
    ["README.md", "docs/sampling.md", "docs/recipes.md", "docs/movement.md", "docs/nearby.md", "docs/requests.md"];

/// Sends `curl [']localhost:8080/PATH['] [-d 'BODY']`.
fn reply_to(app: &TestApp, command: &str) -> String {
    let (url, body) = command.split_once(" -d ").map_or((command, None), |(url, body)| (url, Some(body)));
    let path = url.trim_matches('\'').strip_prefix("localhost:8080").unwrap_or_else(|| panic!("cannot run {command}"));
    let reply = match body {
        Some(body) => app.request("POST", path).body(body.trim_matches('\'')).send(),
        None => app.get(path),
    };
    assert!(reply.status < 300, "{command}: {}", reply.text());
    reply.text()
}

#[test]
fn each_example_gives_the_reply_that_is_shown() {
    let (_, run_command) = include_str!("../../README.md").split_once("cargo run --release -- ").unwrap();
    let flags: Vec<&str> = run_command.split_whitespace().take_while(|word| *word != "#").collect();
    for page in PAGES {
        let app = TestApp::with_flags(&flags);
        let path = format!("{}/{page}", env!("CARGO_MANIFEST_DIR"));
        let shown = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let mut pieces = shown.split("```console\n$ curl ");
        let mut served = pieces.next().unwrap().to_owned();
        assert!(served != shown, "{page} has no example");
        for piece in pieces {
            let (command, rest) = (piece.lines().next().unwrap(), piece.split_once("\n```").unwrap().1);
            if command.contains("world=keep") {
                app.request("POST", "/import").body(include_str!("../../examples/keep.json")).send().expect(200);
            }
            served += &format!("```console\n$ curl {command}\n{}\n```{rest}", reply_to(&app, command));
        }
        if std::env::var_os("ZONEKEEPER_BLESS").is_some() {
            std::fs::write(&path, &served).unwrap();
        } else {
            assert!(served == shown, "{page} is out of date; run `ZONEKEEPER_BLESS=1 cargo test manual`");
        }
    }
}
