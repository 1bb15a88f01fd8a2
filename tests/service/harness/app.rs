//! A server process and its log.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::call::{Call, Reply};

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A running server, killed when dropped.
pub struct TestApp {
    pub address: SocketAddr,
    pub(super) agent: ureq::Agent,
    child: Child,
    log: Arc<Mutex<Vec<String>>>,
    log_reader: Option<JoinHandle<()>>,
    allowed_warnings: Mutex<Vec<String>>,
}

impl TestApp {
    /// A server on a free port, with the memory store.
    pub fn start() -> Self {
        Self::with_flags(&[])
    }

    /// Flags win over the defaults, `--store` included.
    pub fn with_flags(flags: &[&str]) -> Self {
        Self::spawn(Self::command(flags))
    }

    /// The binary with these arguments, and the tests' defaults in its environment.
    pub fn command(arguments: &[&str]) -> Command {
        Self::wrapped(&[], arguments)
    }

    /// The same, run by another program, such as `["sh", "-c", "ulimit -n 64; exec \"$@\"", "sh"]`.
    pub fn wrapped(wrapper: &[&str], arguments: &[&str]) -> Command {
        // The package check points this at an installed binary.
        let binary = std::env::var("ZONEKEEPER_TEST_BINARY").unwrap_or(env!("CARGO_BIN_EXE_zonekeeper").into());
        let words = [wrapper, &[&binary], arguments].concat();
        let mut command = Command::new(words[0]);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("ZONEKEEPER_")) {
            command.env_remove(name);
        }
        command.args(&words[1..]).stdin(Stdio::null()).envs([
            ("RUST_LOG", "info"),
            ("ZONEKEEPER_LISTEN", "127.0.0.1:0"),
            ("ZONEKEEPER_STORE", "memory"),
            ("ZONEKEEPER_LOG_FORMAT", "json"),
        ]);
        command
    }

    pub fn spawn(command: Command) -> Self {
        Self::try_spawn(command).unwrap_or_else(|log| panic!("the server did not start:\n{log}"))
    }

    /// What the server says when it refuses to start with these flags.
    pub fn refusal(flags: &[&str]) -> String {
        Self::try_spawn(Self::command(flags)).err().expect("the server should have refused to start")
    }

    /// The server once it listens, or the messages that it failed with.
    pub fn try_spawn(mut command: Command) -> Result<Self, String> {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::new(Mutex::new(Vec::new()));
        let (listening, address) = mpsc::channel();
        let written = log.clone();
        let log_reader = thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                let address = log_field(&line, "address").and_then(|address| address.parse::<SocketAddr>().ok());
                written.lock().unwrap().push(line);
                if let Some(address) = address {
                    let _ = listening.send(address);
                }
            }
        });
        let address = match address.recv_timeout(PATIENCE) {
            Ok(address) => address,
            Err(cause) => {
                if cause == mpsc::RecvTimeoutError::Timeout {
                    child.kill().unwrap();
                }
                assert!(!child.wait().unwrap().success(), "the server exited with 0 before it listened");
                let log = log.lock().unwrap();
                return Err(log.iter().map(|line| log_field(line, "message").unwrap_or(line.clone()) + "\n").collect());
            }
        };
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
        let agent = config.allow_non_standard_methods(true).timeout_global(Some(PATIENCE)).build().into();
        Ok(Self { address, agent, child, log, log_reader: Some(log_reader), allowed_warnings: Mutex::default() })
    }

    /// `http://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn request(&self, method: &str, path: &str) -> Call<'_> {
        Call::new(self, method, path)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path).send()
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.request("POST", path).json(body).send()
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: &Value) -> Reply {
        self.request("PUT", path).json(body).send()
    }

    #[track_caller]
    pub fn patch(&self, path: &str, body: &Value) -> Reply {
        self.request("PATCH", path).json(body).send()
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Reply {
        self.request("DELETE", path).send()
    }

    /// The value of one series in `/metrics`, named with its labels.
    pub fn metric(&self, series: &str) -> Option<f64> {
        self.get("/metrics").text().lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    /// The log so far.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().join("\n")
    }

    /// Lets warnings and errors that hold this text pass.
    pub fn allow_warning(&self, text: &str) {
        self.allowed_warnings.lock().unwrap().push(text.to_owned());
    }

    /// Sends a signal, such as `TERM` or `KILL`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.pid());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for the server to exit, and for the end of its log.
    pub fn wait(&mut self) -> ExitStatus {
        eventually("the server exits", || self.child.try_wait().unwrap().is_some());
        if let Some(reader) = self.log_reader.take() {
            reader.join().unwrap();
        }
        self.child.wait().unwrap()
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.wait();
        if thread::panicking() {
            return eprintln!("the server's log:\n{}", self.log());
        }
        let allowed = self.allowed_warnings.lock().unwrap();
        for line in self.log.lock().unwrap().iter() {
            let calm = matches!(log_field(line, "level").as_deref(), Some("INFO" | "DEBUG" | "TRACE"));
            assert!(calm || allowed.iter().any(|text| line.contains(text)), "the server logged: {line}");
        }
    }
}

fn log_field(line: &str, name: &str) -> Option<String> {
    Some(serde_json::from_str::<Value>(line).ok()?[name].as_str()?.to_owned())
}

/// Waits until `condition` holds.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// A server that has these definitions.
pub fn app_with(zones: Value) -> TestApp {
    let app = TestApp::start();
    app.post("/zones", &json!({"zones": zones})).expect(201);
    app
}
