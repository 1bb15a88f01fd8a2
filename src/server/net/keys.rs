//! Bearer keys, and what each allows.

use std::path::PathBuf;

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use sha2::{Digest as _, Sha256};
use subtle::{Choice, ConstantTimeEq};

use crate::error::{Code, Error, Result};
use crate::input;
use crate::server::flags::AccessFlags;

/// What a route asks of its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Read,
    Write,
}

/// Keys are kept and compared as digests, so that timing tells nothing of them, not even their length.
type Digest = [u64; 4];

fn digest(key: &[u8]) -> Digest {
    let bytes = Sha256::digest(key);
    let (words, _) = bytes.as_chunks();
    std::array::from_fn(|index| u64::from_ne_bytes(words[index]))
}

#[derive(Default)]
pub struct Keys {
    write: Vec<Digest>,
    read: Vec<Digest>,
}

impl Keys {
    /// An error never quotes a key.
    pub fn load(flags: &AccessFlags) -> Result<Self, String> {
        Ok(Self {
            write: load("--write-key", &flags.write_key, &flags.write_key_file)?,
            read: load("--read-key", &flags.read_key, &flags.read_key_file)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.write.is_empty() && self.read.is_empty()
    }

    pub fn check(&self, headers: &HeaderMap, needed: Access) -> Result<()> {
        if needed == Access::Public || self.is_empty() {
            return Ok(());
        }
        let Some(key) = bearer(headers) else {
            return Err(Error::new(Code::Unauthorized, "this server needs a key; send \"Authorization: Bearer KEY\""));
        };
        let offered = digest(key);
        let among =
            |keys: &[Digest]| bool::from(keys.iter().fold(Choice::from(0), |any, key| any | key.ct_eq(&offered)));
        match (among(&self.write), among(&self.read), needed) {
            (true, _, _) | (_, true, Access::Read) => Ok(()),
            (_, true, _) => Err(Error::new(Code::Forbidden, "this key may only query; writing needs a write key")),
            _ => Err(Error::new(Code::Unauthorized, "this server has no such key")),
        }
    }
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let (scheme, key) = headers.get(AUTHORIZATION)?.as_bytes().split_at_checked("Bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| key.trim_ascii())
}

fn load(flag: &str, keys: &[String], files: &[PathBuf]) -> Result<Vec<Digest>, String> {
    let mut digests = keys.iter().map(|key| checked(key, flag)).collect::<Result<Vec<_>, _>>()?;
    for file in files {
        let source = format!("{flag}-file {}", file.display());
        let bytes = std::fs::read(file).map_err(|cause| format!("cannot read {source}: {cause}"))?;
        let text = input::decode(&bytes).map_err(|_| format!("{source} is not text"))?;
        if text.trim().is_empty() {
            return Err(format!("{source} holds no key"));
        }
        for line in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
            digests.push(checked(line, &source)?);
        }
    }
    Ok(digests)
}

/// An empty key is refused, not skipped: an unset secret must not leave the server open.
fn checked(key: &str, source: &str) -> Result<Digest, String> {
    let key = key.trim();
    if key.is_empty() {
        Err(format!("{source} has an empty key"))
    } else if !key.bytes().all(|byte| byte.is_ascii_graphic() && byte != b',') {
        Err(format!("{source} has a key with a space, a comma or a character outside ASCII"))
    } else {
        Ok(digest(key.as_bytes()))
    }
}
