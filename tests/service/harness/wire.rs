//! A bare connection, for tests of clients that are slow, or do not speak HTTP properly.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use ureq::http::{HeaderMap, HeaderName};

use super::app::PATIENCE;
use super::{Reply, TestApp};

pub struct Wire(BufReader<TcpStream>);

impl Wire {
    pub fn open(app: &TestApp) -> Self {
        Self::over(TcpStream::connect(app.address).unwrap())
    }

    pub fn over(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    /// Connects, and sends the head of a request: `line` is its method and path, then any headers.
    pub fn begin(app: &TestApp, line: &str, headers: &[&str]) -> Self {
        let mut wire = Self::open(app);
        wire.head(line, headers);
        wire
    }

    pub fn head(&mut self, line: &str, headers: &[&str]) {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        self.send(format!("{line} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n")).unwrap();
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_ref())
    }

    /// The next line, without its ending; none once the server has closed the connection.
    pub fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        (self.0.read_line(&mut line).unwrap() > 0).then(|| line.trim_end().to_owned())
    }

    /// The next reply. A chunked body is left unread.
    pub fn reply(&mut self) -> Reply {
        let status = self.line().expect("a reply").split(' ').nth(1).unwrap().parse().unwrap();
        let mut headers = HeaderMap::new();
        while let Some((name, value)) = self.line().unwrap().split_once(": ") {
            headers.append(name.parse::<HeaderName>().unwrap(), value.parse().unwrap());
        }
        let mut reply = Reply { status, headers, body: Vec::new() };
        reply.body.resize(reply.header("content-length").map_or(0, |length| length.parse().unwrap()), 0);
        self.0.read_exact(&mut reply.body).unwrap();
        reply
    }

    /// The next chunk of a chunked body; none at its proper end.
    pub fn chunk(&mut self) -> Option<Vec<u8>> {
        let mut chunk = vec![0; usize::from_str_radix(&self.line().expect("a chunk"), 16).unwrap()];
        self.0.read_exact(&mut chunk).unwrap();
        assert_eq!(self.line().as_deref(), Some(""));
        (!chunk.is_empty()).then_some(chunk)
    }
}
