//! Copies a store, as of one moment, whether or not a server is using it.

use std::fs::{self, File};
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use super::{MIGRATIONS, explain, file, read_zones};
use crate::server::store::backend::{Fault, migrations_after};
use crate::server::store::{OpenError, StoreLocation};

/// Writes a checked copy of the store to `target`, which must not exist, and returns how many zones it holds.
pub fn back_up(store: &StoreLocation, target: &Path) -> Result<usize, OpenError> {
    let copied = match store {
        StoreLocation::Sqlite(source) => copy(source, target),
        StoreLocation::Memory => Err(Fault("it has no file; use `zonekeeper export`".into())),
        StoreLocation::Postgres(_) => Err(Fault("it has no file; use pg_dump".into())),
    };
    copied.map_err(|fault| OpenError(format!("cannot back up the store {store} to {}: {fault}", target.display())))
}

fn copy(source: &Path, target: &Path) -> Result<usize, Fault> {
    let (source, target) = (file::resolve(source)?, file::resolve(target)?);
    if !source.metadata().is_ok_and(|source| source.len() > 0) {
        return Err(Fault("there is no such store; give --store as the server has it".into()));
    }
    file::check_header(&source)?;
    if target.exists() {
        return Err(Fault("the target exists already; name a new file".into()));
    }
    // The copy gets its name only once it is whole.
    let partial = file::beside(&target, &format!(".partial-{:08x}", rand::random::<u32>()));
    let copied = write_checked(&source, &partial).and_then(|zones| {
        fs::rename(&partial, &target)?;
        if let Some(folder) = target.parent().filter(|_| cfg!(unix)) {
            File::open(folder)?.sync_all()?;
        }
        Ok(zones)
    });
    copied.inspect_err(|_| drop(fs::remove_file(&partial)))
}

fn write_checked(source: &Path, copy: &Path) -> Result<usize, Fault> {
    let open = |path| Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
    let source = open(source)?;
    migrations_after(source.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(explain)?, MIGRATIONS)?;
    let name = copy.to_str().ok_or_else(|| Fault("the target's path is not UTF-8".into()))?;
    source.execute("VACUUM INTO ?1", [name]).map_err(explain)?;
    File::options().write(true).open(copy)?.sync_all()?;
    let mut zones = 0;
    read_zones(&open(copy)?, |_| {
        zones += 1;
        Ok(())
    })?;
    Ok(zones)
}
