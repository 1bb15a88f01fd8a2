//! The rows of `zonekeeper_changes`, the log of the latest edits.

use tokio_postgres::types::Type;
use tokio_postgres::{Client, Row};

use crate::atlas::{Action, Edit};
use crate::server::store::backend::Fault;
use crate::server::store::history::Cursor;
use crate::server::store::rows::{from_millis, to_millis};
use crate::zone::{WorldName, ZoneId};

/// What [`read`] needs of a row.
pub const COLUMNS: &str = "world, id, revision, follows, deleted, action, copy_of, expires_at";

const INSERT: &str = "
    INSERT INTO zonekeeper_changes (position, follows, world, id, revision, deleted, action, copy_of, expires_at)
    SELECT $1 + ordinality, $2, world, id, revision, deleted, action, copy_of, expires_at
    FROM unnest($3, $4, $5, $6, $7, $8, $9)
        WITH ORDINALITY AS edits (world, id, revision, deleted, action, copy_of, expires_at)";

/// The values of `action`, which an edit of one zone leaves null.
const COPY: &str = "copy";
const SET_EXPIRY: &str = "set_expiry";
const DELETE_WORLD: &str = "delete_world";

/// Adds `edits`, the first of which comes after `after.serial`, in a commit that was made on `after.stamp`.
pub async fn write(client: &Client, after: Cursor, edits: &[Edit]) -> Result<u64, tokio_postgres::Error> {
    fn column<'a, T>(edits: &'a [Edit], value: impl Fn(&'a Edit) -> T) -> Vec<T> {
        edits.iter().map(value).collect()
    }
    let worlds = column(edits, |edit| edit.world.as_str());
    let ids = column(edits, |edit| edit.id().map_or("", ZoneId::as_str));
    let revisions = column(edits, |edit| edit.revision.cast_signed());
    let deleted = column(edits, |edit| matches!(edit.action, Action::Delete(_)));
    let actions = column(edits, |edit| match edit.action {
        Action::Put(_) | Action::Superseded(_) | Action::Delete(_) => None,
        Action::CopyOf(_) => Some(COPY),
        Action::SetExpiry(_) => Some(SET_EXPIRY),
        Action::DeleteWorld => Some(DELETE_WORLD),
    });
    let originals = column(edits, |edit| match &edit.action {
        Action::CopyOf(original) => Some(original.as_str()),
        _ => None,
    });
    let expiries = column(edits, |edit| match edit.action {
        Action::SetExpiry(time) => time.map(to_millis),
        _ => None,
    });
    let parameters: [(&(dyn tokio_postgres::types::ToSql + Sync), Type); 9] = [
        (&after.serial.cast_signed(), Type::INT8),
        (&after.stamp, Type::INT8),
        (&worlds, Type::TEXT_ARRAY),
        (&ids, Type::TEXT_ARRAY),
        (&revisions, Type::INT8_ARRAY),
        (&deleted, Type::BOOL_ARRAY),
        (&actions, Type::TEXT_ARRAY),
        (&originals, Type::TEXT_ARRAY),
        (&expiries, Type::INT8_ARRAY),
    ];
    client.execute_typed(INSERT, &parameters).await
}

/// An edit, and the stamp that its commit was made on. The log has no definitions, so a put reads as superseded.
pub fn read(row: &Row) -> Result<(Edit, i64), Fault> {
    let action = match row.try_get("action")? {
        None if row.try_get("deleted")? => Action::Delete(ZoneId::parse(row.try_get("id")?)?),
        None => Action::Superseded(ZoneId::parse(row.try_get("id")?)?),
        Some(COPY) => Action::CopyOf(WorldName::parse(row.try_get("copy_of")?)?),
        Some(SET_EXPIRY) => Action::SetExpiry(row.try_get::<_, Option<i64>>("expires_at")?.map(from_millis)),
        Some(DELETE_WORLD) => Action::DeleteWorld,
        Some(other) => return Err(Fault(format!("zonekeeper_changes has the unknown action {other:?}"))),
    };
    let revision = row.try_get::<_, i64>("revision")?.cast_unsigned();
    Ok((Edit { revision, world: WorldName::parse(row.try_get("world")?)?, action }, row.try_get("follows")?))
}
