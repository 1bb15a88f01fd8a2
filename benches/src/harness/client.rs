//! A keep-alive HTTP client with next to no cost of its own, so that a round trip measures the server.

use std::io::{BufRead, BufReader, IoSlice, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{KEY, seconds};

pub struct Client {
    stream: BufReader<TcpStream>,
    /// Reused between replies, and never shrunk.
    buffer: Vec<u8>,
    line: String,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok(Self { stream: BufReader::new(stream), buffer: Vec::new(), line: String::new() })
    }

    /// Sends a request with the key and returns the reply's body. Any status but 2xx is an error.
    pub fn send(&mut self, method: &str, path: &str, body: &[u8]) -> Result<&[u8]> {
        self.send_with(method, path, "", body)
    }

    /// The same with more `headers`, each ending in CRLF.
    pub fn send_with(&mut self, method: &str, path: &str, headers: &str, body: &[u8]) -> Result<&[u8]> {
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {KEY}\r\n{headers}\
             Content-Length: {}\r\n\r\n",
            body.len()
        );
        let mut unsent = &mut [IoSlice::new(head.as_bytes()), IoSlice::new(body)][..];
        while !unsent.is_empty() {
            let sent = self.stream.get_mut().write_vectored(unsent)?;
            IoSlice::advance_slices(&mut unsent, sent);
        }

        let status: u16 = self.read_line()?.split(' ').nth(1).context("no status")?.parse()?;
        let (mut length, mut chunked) = (0, false);
        while let Some((name, value)) = self.read_line()?.split_once(": ") {
            if name.eq_ignore_ascii_case("content-length") {
                length = value.parse()?;
            }
            chunked |= name.eq_ignore_ascii_case("transfer-encoding");
        }
        self.read_into(0, length)?;
        while chunked {
            let size = usize::from_str_radix(self.read_line()?, 16)?;
            self.read_into(length, size)?;
            self.read_line()?;
            length += size;
            chunked = size > 0;
        }
        let reply = &self.buffer[..length];
        ensure!((200..300).contains(&status), "{method} {path} gave {status}: {}", String::from_utf8_lossy(reply));
        Ok(reply)
    }

    /// The seconds that one round trip takes.
    pub fn time(&mut self, method: &str, path: &str, body: &[u8]) -> Result<f64> {
        let mut outcome = Ok(());
        let time = seconds(|| outcome = self.send(method, path, body).map(drop));
        outcome.map(|()| time)
    }

    /// For setting up and checking, not for timing.
    pub fn json(&mut self, method: &str, path: &str, body: &Value) -> Result<Value> {
        let body = if body.is_null() { Vec::new() } else { serde_json::to_vec(body)? };
        Ok(serde_json::from_slice(self.send(method, path, &body)?)?)
    }

    fn read_line(&mut self) -> Result<&str> {
        self.line.clear();
        ensure!(self.stream.read_line(&mut self.line)? > 0, "the server closed the connection");
        Ok(self.line.trim_end())
    }

    fn read_into(&mut self, start: usize, length: usize) -> Result<()> {
        self.buffer.resize(self.buffer.len().max(start + length), 0);
        Ok(self.stream.read_exact(&mut self.buffer[start..start + length])?)
    }
}
