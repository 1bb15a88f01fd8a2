//! What is settled about a store's file before SQLite may touch it, and what is said of one that is damaged.

use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::server::store::backend::Fault;

/// Marks a SQLite file as a zonekeeper store.
pub const APPLICATION_ID: i32 = i32::from_be_bytes(*b"ZnKp");

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
const APPLICATION_ID_OFFSET: usize = 68;
const HEADER_BYTES: usize = 100;

/// The file's one true name, so that links to it share a lock, and SQLite cannot take it for a URI.
pub fn resolve(path: &Path) -> Result<PathBuf, Fault> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.is_dir() {
        return Err(Fault("it is a folder; name a file in it, such as zonekeeper.db".into()));
    }
    if path.exists() && !path.is_file() {
        return Err(Fault("it is not a regular file".into()));
    }
    match path.parent() {
        Some(folder) if !folder.is_dir() => Err(Fault(format!("there is no folder {}; create it", folder.display()))),
        _ => Ok(path),
    }
}

pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Accepts a store, an empty file or no file. Merely opening another program's database could change it.
pub fn check_header(path: &Path) -> Result<(), Fault> {
    let mut header = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => 0,
        file => file?.take(HEADER_BYTES as u64).read_to_end(&mut header)?,
    };
    let not_a_store = |what| Err(Fault(format!("it is {what}, not a zonekeeper store; name another file")));
    if header.is_empty() {
        // SQLite would delete the log, which may be all that is left of the zones.
        let log = beside(path, "-wal");
        if log.metadata().is_ok_and(|log| log.len() > 0) {
            let log = log.display();
            return Err(Fault(format!("it is missing or empty, but its log is not; put it back, or delete {log}")));
        }
        Ok(())
    } else if !header.starts_with(SQLITE_MAGIC) {
        not_a_store("some other kind of file")
    } else if header.len() < HEADER_BYTES {
        Err(damaged("it is cut short"))
    } else if !header[APPLICATION_ID_OFFSET..].starts_with(&APPLICATION_ID.to_be_bytes()) {
        not_a_store("another program's SQLite database")
    } else {
        Ok(())
    }
}

/// Shuts out other servers until the result is dropped or the process dies.
///
/// The lock is on a file of its own, because one on the store would shut out backups too.
pub fn lock(path: &Path) -> Result<File, Fault> {
    let name = beside(path, ".lock");
    let file = File::options().create(true).write(true).truncate(false).open(&name).map_err(|error| {
        Fault(format!("cannot create {}: {error}; this user must be able to write to the folder", name.display()))
    })?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(Fault("it is in use by another zonekeeper server; stop that one, or share a postgres:// store".into()))
        }
        Err(TryLockError::Error(error)) => Err(Fault(format!("cannot lock {}: {error}", name.display()))),
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault(format!("the file is damaged ({cause}); restore it from a backup"))
}

pub fn explain(error: rusqlite::Error) -> Fault {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
    match error.sqlite_error_code() {
        Some(DatabaseCorrupt | NotADatabase) => damaged(error),
        _ => error.into(),
    }
}
