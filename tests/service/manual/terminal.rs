//! Runs the manual's commands in a real shell, in a folder that has only `examples`. Only their addresses are changed.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::page::{Block, in_repository};
use crate::harness::TestApp;

const FARM: &str = "zonekeeper --store memory --zones examples/farm.json";
const DATABASE: &str = "postgres://zonekeeper@db.internal/zones";

/// The first is what runs this test. The second is the Dockerfile's own command, which `.ci/container` runs.
const BUILDS: [&str; 2] = ["cargo test", "cargo install --locked --path ."];

pub struct Terminal {
    server: Option<TestApp>,
    database_url: Option<String>,
    folder: TempDir,
}

impl Terminal {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        assert!(
            Command::new("cp").arg("-R").arg(in_repository("examples")).arg(folder.path()).status().unwrap().success()
        );
        let mut terminal = Self { server: None, database_url: None, folder };
        terminal.enter(FARM);
        terminal
    }

    pub fn with_database(url: &str) -> Self {
        Self { database_url: Some(url.into()), ..Self::new() }
    }

    /// The block as it should be shown. `sh` is commands, `console` is commands and what they print, and `json` is a
    /// zone's definition, which is written.
    pub fn run(&mut self, block: &Block) -> String {
        match block.language {
            "console" => return self.transcript(block.text),
            "json" => {
                let definition: Value = serde_json::from_str(block.text).unwrap();
                let reply = self.server().put(&format!("/zones/{}", definition["id"].as_str().unwrap()), &definition);
                assert!(reply.status < 300, "{}: {}", block.text, reply.text());
            }
            _ => {
                for line in block.text.lines() {
                    assert!(!line.contains("curl"), "curl succeeds whatever the reply, so show that: {line}");
                    self.enter(line.split(" # ").next().unwrap().trim());
                }
            }
        }
        block.text.into()
    }

    fn transcript(&mut self, shown: &str) -> String {
        let commands = shown.lines().filter_map(|line| line.strip_prefix("$ "));
        let printed: String = commands.map(|command| format!("$ {command}\n{}", self.enter(command))).collect();
        // A world expires at another time in each run.
        match (expiry(&printed), expiry(shown)) {
            (Some(real), Some(shown)) => printed.replace(real, shown),
            _ => printed,
        }
    }

    /// What the command prints. One that starts a server first stops the one that is running.
    fn enter(&mut self, command: &str) -> String {
        if BUILDS.contains(&command) {
            return String::new();
        }
        let command = command.replace("cargo run --release -- ", "zonekeeper ");
        if let Some(flags) =
            command.strip_prefix("zonekeeper").filter(|rest| rest.is_empty() || rest.starts_with(" --"))
        {
            self.start_server(flags);
            return String::new();
        }
        let command = command.replace("localhost:8080", &self.server().address.to_string());
        let script =
            format!("zonekeeper() {{ \"$0\" \"$@\"; }}; curl() {{ command curl -sS \"$@\"; }}; exec 2>&1; {command}");
        let output =
            self.shell(&script).env("ZONEKEEPER_URL", self.server().url()).env("no_proxy", "*").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{command}: {printed}");
        printed.lines().map(|line| format!("{line}\n")).collect()
    }

    fn start_server(&mut self, flags: &str) {
        self.server = None;
        let mut flags = flags.replace("0.0.0.0:8080", "127.0.0.1:0");
        if flags.contains("postgres") {
            assert!(flags.contains(DATABASE), "{flags}");
            flags = flags.replace(DATABASE, self.database_url.as_ref().expect("this page is run with no database"));
        }
        self.server = Some(TestApp::spawn(self.shell(&format!("exec \"$0\" {flags}"))));
    }

    fn server(&self) -> &TestApp {
        self.server.as_ref().unwrap()
    }

    /// In the script, `$0` is the binary.
    fn shell(&self, script: &str) -> Command {
        let mut shell = TestApp::wrapped(&["sh", "-c", script], &[]);
        shell.current_dir(self.folder.path()).env_remove("ZONEKEEPER_STORE");
        shell
    }
}

fn expiry(text: &str) -> Option<&str> {
    text.split_once("\"expires_at\":\"")?.1.split('"').next()
}
