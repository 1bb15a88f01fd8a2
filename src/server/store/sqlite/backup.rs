//! Copies a store, as of one moment, whether or not a server is using it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode::{CannotOpen, ReadOnly};
use rusqlite::{Connection, OpenFlags};

use super::file::{self, explain};
use super::tables::{MIGRATIONS, read_imports, read_zones};
use crate::server::store::adoption;
use crate::server::store::backend::{Fault, migrations_after};

/// A backup is made in a folder beside its target, named `TARGET.zonekeeper-XXXXXXXX.partial`.
const FOLDER_MARK: &str = ".zonekeeper-";
const FOLDER_END: &str = ".partial";
const RANDOM_DIGITS: usize = 8;

/// Writes a checked copy of the store `source` to `target`, which must not exist, and returns how many zones it holds.
pub fn back_up(source: &Path, target: &Path) -> Result<usize, Fault> {
    let (source, target) = (file::resolve(source)?, file::resolve(target)?);
    if !source.metadata().is_ok_and(|source| source.len() > 0) {
        return Err(Fault("there is no such store; give --store as the server has it".into()));
    }
    file::check_header(&source)?;
    if target.exists() {
        return Err(Fault("the target exists already; name a new file".into()));
    }
    clear_leftovers(&target);

    // The copy gets its name only once it is whole.
    let folder = WorkFolder::beside(&target)?;
    let copy = folder.path.join("copy");
    let zones = write_checked(&open(&source, &folder)?, &copy)?;
    // Whoever may not read the store may not read its backup either.
    fs::set_permissions(&copy, source.metadata()?.permissions())?;
    fs::rename(&copy, &target)?;
    if let Some(parent) = target.parent().filter(|_| cfg!(unix)) {
        File::open(parent)?.sync_all()?;
    }
    Ok(zones)
}

/// It is locked while its backup runs, and removed when this is dropped.
struct WorkFolder {
    path: PathBuf,
    lock: Option<File>,
}

impl WorkFolder {
    fn beside(target: &Path) -> Result<Self, Fault> {
        let path = file::beside(target, &format!("{FOLDER_MARK}{:08x}{FOLDER_END}", rand::random::<u32>()));
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&path).map_err(|cause| Fault(format!("cannot write to the target's folder: {cause}")))?;
        let mut folder = Self { path, lock: None };
        // A file system with no locks makes `clear_leftovers` leave the folder alone too.
        folder.lock.insert(File::create(folder.path.join("lock"))?).try_lock().ok();
        Ok(folder)
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        self.lock = None;
        fs::remove_dir_all(&self.path).ok();
    }
}

/// Removes what killed backups left beside `target`, whatever their own targets were. A failure here harms nothing.
fn clear_leftovers(target: &Path) {
    let is_random = |text: &str| text.len() == RANDOM_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    for entry in target.parent().and_then(|parent| fs::read_dir(parent).ok()).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let random_part = name.strip_suffix(FOLDER_END).and_then(|name| name.rsplit_once(FOLDER_MARK));
        if random_part.is_some_and(|(_, digits)| is_random(digits)) {
            let is_running = File::open(path.join("lock")).is_ok_and(|lock| lock.try_lock().is_err());
            if !is_running {
                fs::remove_dir_all(path).ok();
            }
        }
    }
}

/// To read a store that no server has open, SQLite must create files beside it. Where it may not, this opens a plain
/// copy of the store in `folder`.
fn open(source: &Path, folder: &WorkFolder) -> Result<Connection, Fault> {
    let connection = Connection::open_with_flags(source, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    match format_of(&connection) {
        Err(error) if matches!(error.sqlite_error_code(), Some(ReadOnly | CannotOpen)) => drop(connection),
        _ => return Ok(connection),
    }
    let (plain_copy, log) = (folder.path.join("source"), file::beside(source, "-wal"));
    let state = || [source, &log].map(|path| path.metadata().ok().map(|file| (file.len(), file.modified().ok())));
    let before = state();
    for (from, to) in [(source, plain_copy.clone()), (&log, file::beside(&plain_copy, "-wal"))] {
        if from.exists() {
            // Not `fs::copy`, which would make the copy of a read-only file read-only.
            std::io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
        }
    }
    if state() != before {
        return Err(Fault("a server opened the store while it was being copied; run the backup again".into()));
    }
    Ok(Connection::open_with_flags(plain_copy, OpenFlags::SQLITE_OPEN_READ_WRITE)?)
}

fn format_of(connection: &Connection) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn write_checked(source: &Connection, copy: &Path) -> Result<usize, Fault> {
    migrations_after(format_of(source).map_err(explain)?, MIGRATIONS)?;
    let name = copy.to_str().ok_or_else(|| Fault("the target's path is not UTF-8".into()))?;
    source.execute("VACUUM INTO ?1", [name]).map_err(explain)?;
    File::options().write(true).open(copy)?.sync_all()?;

    let (copy, mut zones) = (Connection::open_with_flags(copy, OpenFlags::SQLITE_OPEN_READ_ONLY)?, 0);
    let tables = if format_of(&copy)? == 1 { &["zones"][..] } else { &["zones", "retired"] };
    for table in tables {
        read_zones(&copy, table, |_| {
            zones += 1;
            Ok(())
        })?;
    }
    if format_of(&copy)? >= adoption::FORMAT {
        read_imports(&copy)?;
    }
    Ok(zones)
}
