//! A TCP proxy that stands for a bad network.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Proxy {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    mode: Mode,
    trap: Option<&'static str>,
    links: Vec<Arc<Link>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Open,
    /// Connections are closed, old and new.
    Cut,
    /// Connections, old and new, carry nothing more for good, and neither end is told.
    Silent,
}

struct Link {
    client: TcpStream,
    server: TcpStream,
    silent: AtomicBool,
}

impl Proxy {
    pub fn start(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let (server, state) = (server.to_owned(), Arc::downgrade(&proxy.state));
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Some(state) = state.upgrade() else { return };
                let mut locked = state.lock().unwrap();
                if locked.mode != Mode::Cut
                    && let Ok(server) = TcpStream::connect(&server)
                {
                    let link = Arc::new(Link { client, server, silent: (locked.mode == Mode::Silent).into() });
                    for upstream in [true, false] {
                        let (link, state) = (link.clone(), state.clone());
                        thread::spawn(move || link.pump(upstream, &state));
                    }
                    locked.links.push(link);
                }
            }
        });
        proxy
    }

    pub fn set(&self, mode: Mode) {
        let mut state = self.state.lock().unwrap();
        state.mode = mode;
        match mode {
            Mode::Open => {}
            Mode::Cut => state.links.drain(..).for_each(|link| link.close()),
            Mode::Silent => state.links.iter().for_each(|link| link.silent.store(true, Ordering::SeqCst)),
        }
    }

    /// The next connection on which a client sends `text` goes silent right after it.
    pub fn go_silent_after(&self, text: &'static str) {
        self.state.lock().unwrap().trap = Some(text);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.set(Mode::Cut);
    }
}

impl Link {
    fn pump(&self, upstream: bool, state: &Mutex<State>) {
        let (mut from, mut to) = if upstream { (&self.client, &self.server) } else { (&self.server, &self.client) };
        to.set_nodelay(true).ok();
        let mut buffer = vec![0; 1 << 16];
        loop {
            let mut count = from.read(&mut buffer).unwrap_or(0);
            if self.silent.load(Ordering::SeqCst) {
                return;
            }
            if upstream && let Some(end) = state.lock().unwrap().spring_trap(&buffer[..count]) {
                self.silent.store(true, Ordering::SeqCst);
                count = end;
            }
            if count == 0 || to.write_all(&buffer[..count]).is_err() {
                return self.close();
            }
        }
    }

    fn close(&self) {
        self.client.shutdown(Shutdown::Both).ok();
        self.server.shutdown(Shutdown::Both).ok();
    }
}

impl State {
    /// Where the trap's text ends in `sent`, if it is there.
    fn spring_trap(&mut self, sent: &[u8]) -> Option<usize> {
        let text = self.trap?.as_bytes();
        let start = sent.windows(text.len()).position(|window| window == text)?;
        self.trap = None;
        Some(start + text.len())
    }
}
