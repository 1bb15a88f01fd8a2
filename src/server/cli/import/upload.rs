//! Reads one file, with those that it refers to, and has the server store its zones.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use super::report::Reply;
use super::{ImportFlags, Parameters, STANDARD_INPUT};
use crate::error::{Code, Error};
use crate::import::{self, ReadOptions, SharedFiles};
use crate::limits::Limits;
use crate::server::cli::client::{Client, Refusal};
use crate::server::cli::{Failure, progress};
use crate::server::disk::{self, Disk};

/// How often an import is sent to a server that is busy, and the pause before the second time, which then doubles.
const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(500);

pub struct Upload<'a> {
    pub client: &'a Client,
    pub flags: &'a ImportFlags,
    pub path: &'a Path,
    pub world: Option<&'a String>,
    pub shared: &'a SharedFiles,
    pub shows_progress: bool,
}

impl Upload<'_> {
    pub fn make(&self) -> Result<Reply, Failure> {
        let Self { client, flags, path, world, shared, shows_progress } = *self;
        let identity = flags.identity(path, world);
        let reading = shows_progress.then(|| progress::show(format!("reading {}", path.display())));
        let (body, format) = if path == Path::new(STANDARD_INPUT) {
            let mut body = Vec::new();
            io::stdin().read_to_end(&mut body)?;
            (body, flags.format)
        } else {
            // The server may allow more than the default, and it is the one to refuse.
            let mut limits = Limits::default();
            limits.vertices.max = limits.total_vertices.max;
            let options =
                || self.read_options(&identity).map_err(|cause| Error::new(Code::Internal, cause.to_string()));
            let (body, format) =
                import::upload_for(path, &Disk, shared, flags.format, options, &limits, &mut disk::budget(&limits))?;
            (body, Some(format))
        };
        drop(reading);
        let megabytes = body.len() as f64 / 1e6;
        let _storing =
            shows_progress.then(|| progress::show(format!("storing {} ({megabytes:.1} MB)", path.display())));
        let may_be_large = !import::is_level(&body, format)?;
        send(client, &[identity, flags.settings(format)].concat(), &body, may_be_large)
    }

    /// How to read a level: as the flags say, and with what the server remembers of its last import. A dry run of an
    /// empty file asks for that.
    fn read_options(&self, identity: &Parameters) -> Result<ReadOptions, Failure> {
        let parameters = [&identity[..], &[("dry_run", "true".into())]].concat();
        let reply = send(self.client, &parameters, br#"{"zones":[],"worlds":[]}"#, false)?;
        Ok(self.flags.options().remembering(reply.earlier_options.as_ref()).read)
    }
}

/// Makes one import, which is stored wholly or not at all, so it is safe to send again. One that is too much for an
/// ordinary request is sent again as a large one.
fn send(client: &Client, parameters: &Parameters, body: &[u8], may_be_large: bool) -> Result<Reply, Failure> {
    let mut is_large = may_be_large && body.len() > Limits::default().body.max;
    let mut attempts = 0;
    loop {
        let query = parameters.iter().map(|(name, value)| (*name, value.as_str()));
        let query: Vec<_> = query.chain(is_large.then_some(("large", "true"))).collect();
        let failure = match client.post("/import", &query, body) {
            Ok(reply) => {
                let reply = serde_json::from_reader(io::BufReader::new(reply.into_reader()));
                return Ok(reply.map_err(|cause| format!("the server's reply cannot be read: {cause}"))?);
            }
            Err(failure) => failure,
        };
        let Some(Refusal { code, detail, .. }) = failure.downcast_ref() else { return Err(failure) };
        attempts += 1;
        if may_be_large && !is_large && (code == Code::TooLarge.label() || detail.contains("--compute-timeout")) {
            is_large = true;
        } else if code == Code::Overloaded.label() && attempts < ATTEMPTS {
            std::thread::sleep(FIRST_PAUSE * 2_u32.pow(attempts - 1));
        } else if code == Code::StoreUnavailable.label() {
            return Err(failure);
        } else {
            return Err(format!("{failure}; nothing was stored").into());
        }
    }
}
