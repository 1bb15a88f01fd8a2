//! `zonekeeper backup`: copies a SQLite store, even while a server is writing to it.

use std::path::PathBuf;
use std::process::ExitCode;

use super::Failure;
use super::server::StoreFlag;
use crate::server::store;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct BackupFlags {
    /// The file to write, which must not exist
    file: PathBuf,
    #[command(flatten)]
    store: StoreFlag,
}

pub fn run(BackupFlags { file, store }: BackupFlags) -> Result<ExitCode, Failure> {
    let zones = store::back_up(&store.location()?, &file)?;
    println!("wrote {}; zones: {zones}", file.display());
    Ok(ExitCode::SUCCESS)
}
