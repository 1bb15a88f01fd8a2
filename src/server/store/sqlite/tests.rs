use std::sync::Arc;

use super::*;
use crate::atlas::Transaction;
use crate::server::store::tests::square;

fn put_squares(sqlite: &mut Sqlite, before: &Arc<Atlas>, count: u32) -> Result<Arc<Atlas>, Fault> {
    let mut transaction = Transaction::new(before);
    (0..count).for_each(|n| transaction.put(square(&format!("z{n}"), 1)));
    let commit = transaction.finish().unwrap();
    sqlite.commit(before, &commit, 0).map(|()| Arc::new(commit.atlas))
}

/// A store of one zone, still open.
fn small_store(path: &Path) -> (Sqlite, Arc<Atlas>) {
    let (mut sqlite, empty) = Sqlite::open(path, &Atlas::new()).unwrap();
    let atlas = put_squares(&mut sqlite, &empty.atlas, 1).unwrap();
    (sqlite, atlas)
}

#[test]
fn a_write_that_does_not_fit_stores_nothing_and_works_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let (mut sqlite, atlas) = small_store(&folder.path().join("zones.db"));
    let stored = |sqlite: &mut Sqlite| {
        migrate_and_load(&mut sqlite.connection, MIGRATIONS, &Atlas::new()).unwrap().atlas.totals().zones
    };

    sqlite.connection.pragma_update(None, "max_page_count", 8).unwrap();
    assert!(put_squares(&mut sqlite, &atlas, 1000).err().unwrap().0.contains("full"));
    assert_eq!(stored(&mut sqlite), 1);

    sqlite.connection.pragma_update(None, "max_page_count", 1000).unwrap();
    put_squares(&mut sqlite, &atlas, 1000).unwrap();
    assert_eq!(stored(&mut sqlite), 1000);
}

#[test]
fn migrations_run_once_and_all_or_none() {
    let folder = tempfile::tempdir().unwrap();
    let (mut sqlite, _) = small_store(&folder.path().join("zones.db"));
    let mut migrate =
        |later: &[&str]| migrate_and_load(&mut sqlite.connection, &[MIGRATIONS, later].concat(), &Atlas::new());
    let add_ten = "UPDATE head SET revision = revision + 10";

    assert!(migrate(&[add_ten, "not SQL"]).is_err());
    assert_eq!(migrate(&[]).unwrap().atlas.revision(), 1);
    assert_eq!(migrate(&[add_ten]).unwrap().atlas.revision(), 11);
    assert_eq!(migrate(&[add_ten]).unwrap().atlas.revision(), 11);
    assert!(migrate(&[]).err().unwrap().0.contains("newer zonekeeper"));
}

#[test]
fn every_commit_is_synced_to_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let (sqlite, _) = small_store(&folder.path().join("zones.db"));
    let settings = "SELECT * FROM pragma_journal_mode, pragma_synchronous";
    let found = sqlite.connection.query_one(settings, [], |row| <(String, i32)>::try_from(row));
    assert_eq!(found.unwrap(), ("wal".into(), 2), "2 is FULL");
}
