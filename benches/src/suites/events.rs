//! Whether a listener on `/events` hears every write while many clients write.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde_json::json;

use crate::harness::Figure::PerSecond;
use crate::harness::{KEY, Report, Server, Target};

const WRITERS: usize = 64;
const WRITING: Duration = Duration::from_secs(3);

pub fn run(report: &mut Report) -> Result<()> {
    let server = Server::start("memory", &[])?;
    let mut stream = TcpStream::connect(server.address)?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    // HTTP/1.0, so that the body comes without chunk sizes between its lines.
    write!(stream, "GET /events HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {KEY}\r\n\r\n")?;
    let mut lines = BufReader::new(stream).lines();
    while lines.next().transpose()?.is_some_and(|line| !line.starts_with("data:")) {}

    let (heard, written) = thread::scope(|scope| {
        let listener = scope.spawn(move || -> Result<usize> {
            let mut heard = 0;
            for line in lines {
                let line = line?;
                if line == "event: reset" || line.contains("\"delete\"") {
                    break;
                }
                heard += usize::from(line.starts_with("data:"));
            }
            Ok(heard)
        });
        let (server, until) = (&server, Instant::now() + WRITING);
        let writers: Vec<_> = (0..WRITERS).map(|id| scope.spawn(move || keep_writing(server, id, until))).collect();
        let counts = writers.into_iter().map(|writer| writer.join().map_err(|_| anyhow!("a writer panicked"))?);
        let written = counts.sum::<Result<usize>>()?;
        // The one delete tells the listener that there is no more.
        server.client()?.send("DELETE", "/zones/0", b"")?;
        anyhow::Ok((listener.join().map_err(|_| anyhow!("the listener panicked"))??, written))
    })?;
    let [heard, written] = [heard, written].map(|count| PerSecond(count as f64 / WRITING.as_secs_f64()));
    report.row("`/events` under 64 writers: events before any reset", heard, "writes", written, Target::Faster(1.0));
    Ok(())
}

/// Makes the zone `id`, and moves it again and again. Gives the number of writes.
fn keep_writing(server: &Server, id: usize, until: Instant) -> Result<usize> {
    let (mut client, path) = (server.client()?, format!("/zones/{id}"));
    client.json("PUT", &path, &json!({"rect": {"min": [0, 0], "max": [1, 1]}}))?;
    let mut writes = 1;
    while Instant::now() < until {
        client.send("PATCH", &path, json!({"transform": {"position": [writes, 0]}}).to_string().as_bytes())?;
        writes += 1;
    }
    Ok(writes)
}
