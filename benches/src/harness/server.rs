//! The real binary, pinned to its core, with a key set.

use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Client, SERVER_CORE, pinned};

pub const KEY: &str = "a-key-for-the-benchmarks-alone";

const START_DEADLINE: Duration = Duration::from_secs(120);

/// A server process, killed when dropped.
pub struct Server {
    pub address: SocketAddr,
    child: Child,
}

impl Server {
    /// Starts the `zonekeeper` beside this program on `store`, and waits until it is ready.
    pub fn start(store: &str, flags: &[&str]) -> Result<Self> {
        let binary = std::env::current_exe()?.with_file_name("zonekeeper");
        let address = Self::free_address()?;
        let mut command = pinned(SERVER_CORE, binary);
        command.args(["serve", "--listen", &address.to_string(), "--store", store, "--write-key", KEY]).args(flags);
        Self::spawn(command.env("RUST_LOG", "error"), address)
    }

    /// Starts the `bare-hyper` beside this program, with the `arguments` that follow its address.
    pub fn bare_hyper(arguments: &[String]) -> Result<Self> {
        let (program, address) = (std::env::current_exe()?.with_file_name("bare-hyper"), Self::free_address()?);
        Self::spawn(pinned(SERVER_CORE, program).arg(address.to_string()).args(arguments), address)
    }

    /// Runs `command`, and waits until it answers `GET /ready` at `address`.
    pub fn spawn(command: &mut Command, address: SocketAddr) -> Result<Self> {
        let mut server = Self { address, child: command.stdout(Stdio::null()).spawn()? };
        let start = Instant::now();
        while !server.client().is_ok_and(|mut client| client.send("GET", "/ready", b"").is_ok()) {
            ensure!(server.child.try_wait()?.is_none(), "the server exited");
            ensure!(start.elapsed() < START_DEADLINE, "the server did not get ready");
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(server)
    }

    pub fn free_address() -> Result<SocketAddr> {
        Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?)
    }

    pub fn client(&self) -> Result<Client> {
        Client::connect(self.address)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
