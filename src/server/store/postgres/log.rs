//! The rows of `zonekeeper_changes`, the log of the latest edits.

use std::borrow::Cow;

use tokio_postgres::types::Type;
use tokio_postgres::{Client, Row};

use crate::atlas::{Action, Edit};
use crate::server::store::backend::Fault;
use crate::server::store::history::Cursor;
use crate::server::store::rows::{from_millis, to_millis};
use crate::zone::{WorldName, ZoneId};

/// What [`read`] needs of a row.
pub const COLUMNS: &str = "world, id, revision, follows, action, copy_of, zones_of, expires_at";

const INSERT: &str = "
    INSERT INTO zonekeeper_changes (position, follows, world, id, revision, action, copy_of, zones_of, expires_at)
    SELECT $1 + ordinality, $2, world, id, revision, action, copy_of, zones_of, expires_at
    FROM unnest($3, $4, $5, $6, $7, $8, $9)
        WITH ORDINALITY AS edits (world, id, revision, action, copy_of, zones_of, expires_at)";

/// The columns that say what an edit does.
#[derive(Default)]
struct Details<'a> {
    action: &'static str,
    /// A zone's id, or the number of a record of an import.
    id: Cow<'a, str>,
    copy_of: Option<&'a str>,
    /// The world whose zones a copy takes.
    zones_of: Option<&'a str>,
    expires_at: Option<i64>,
}

impl<'a> Details<'a> {
    fn of(edit: &'a Edit) -> Self {
        let plain = |action| Self { action, id: edit.id().map_or("", ZoneId::as_str).into(), ..Self::default() };
        match &edit.action {
            Action::Put(_) | Action::Superseded(_) => plain("put"),
            Action::Delete(_) => plain("delete"),
            Action::Copy { original, like } => {
                Self { copy_of: Some(original.as_str()), zones_of: Some(like.as_str()), ..plain("copy") }
            }
            Action::Share { from, .. } => Self { zones_of: Some(from.as_str()), ..plain("share") },
            Action::SetExpiry(time) => Self { expires_at: time.map(to_millis), ..plain("set_expiry") },
            Action::Expire(time) => Self { expires_at: Some(to_millis(*time)), ..plain("expire") },
            Action::DeleteWorld => plain("delete_world"),
            Action::RecordImport { number, .. } => Self { id: number.to_string().into(), ..plain("record_import") },
        }
    }
}

/// Adds `edits`, the first of which comes after `after.serial`, in a commit that was made on `after.stamp`.
pub async fn write(client: &Client, after: Cursor, edits: &[Edit]) -> Result<u64, tokio_postgres::Error> {
    fn column<'a, R, T>(rows: &'a [R], value: impl Fn(&'a R) -> T) -> Vec<T> {
        rows.iter().map(value).collect()
    }
    let details = column(edits, Details::of);
    let parameters: [(&(dyn tokio_postgres::types::ToSql + Sync), Type); 9] = [
        (&after.serial.cast_signed(), Type::INT8),
        (&after.stamp, Type::INT8),
        (&column(edits, |edit| edit.world.as_str()), Type::TEXT_ARRAY),
        (&column(&details, |row| &*row.id), Type::TEXT_ARRAY),
        (&column(edits, |edit| edit.revision.cast_signed()), Type::INT8_ARRAY),
        (&column(&details, |row| row.action), Type::TEXT_ARRAY),
        (&column(&details, |row| row.copy_of), Type::TEXT_ARRAY),
        (&column(&details, |row| row.zones_of), Type::TEXT_ARRAY),
        (&column(&details, |row| row.expires_at), Type::INT8_ARRAY),
    ];
    client.execute_typed(INSERT, &parameters).await
}

/// An edit, and the stamp that its commit was made on. The log has no definitions and no records, so a put reads as
/// superseded, and a record as removed.
pub fn read(row: &Row) -> Result<(Edit, i64), Fault> {
    let id: &str = row.try_get("id")?;
    let world = |column: &str| -> Result<WorldName, Fault> { Ok(WorldName::parse(row.try_get(column)?)?) };
    let action = match row.try_get("action")? {
        "put" => Action::Superseded(ZoneId::parse(id)?),
        "delete" => Action::Delete(ZoneId::parse(id)?),
        "copy" => Action::Copy { original: world("copy_of")?, like: world("zones_of")? },
        "share" => Action::Share { id: ZoneId::parse(id)?, from: world("zones_of")? },
        "set_expiry" => Action::SetExpiry(row.try_get::<_, Option<i64>>("expires_at")?.map(from_millis)),
        "expire" => Action::Expire(from_millis(row.try_get("expires_at")?)),
        "delete_world" => Action::DeleteWorld,
        "record_import" => Action::RecordImport { number: id.parse()?, record: None },
        other => return Err(Fault(format!("zonekeeper_changes has the unknown action {other:?}"))),
    };
    let revision = row.try_get::<_, i64>("revision")?.cast_unsigned();
    Ok((Edit { revision, world: world("world")?, action }, row.try_get("follows")?))
}
