//! The calls that take files into an atlas, and out of it.

use std::path::Path;

use super::batch::Batch;
use super::export::{Export, ExportOptions};
use super::files::Files;
use super::level::Level;
use super::options::ImportOptions;
use super::read::{read, read_file};
use super::report::ImportReport;
use crate::atlas::{Atlas, Transaction};
use crate::budget::Budget;
use crate::error::Result;

impl Atlas {
    /// An atlas with the zones of one file: an [export](Self::export), from this library or from a server, or any other
    /// file that [`import`](Self::import) reads.
    ///
    /// ```
    /// let atlas = zonekeeper::Atlas::load(r#"{"zones": [{"id": "pond", "circle": {"radius": 5}}]}"#)?;
    /// assert_eq!(atlas.world("default").unwrap().len(), 1);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn load(file: impl AsRef<[u8]>) -> Result<Self> {
        Ok(Self::new().import(file, &ImportOptions::default(), &mut Budget::unlimited())?.0)
    }

    /// The atlas with the zones of a level added, and a report of what changed. Its [`Format`](crate::Format) is told
    /// from the content. Objects that need another file are skipped; [`import_file`](Self::import_file) reads those too.
    ///
    /// Each object keeps its id from one import to the next. A zone from another `source` is never replaced.
    ///
    /// ```
    /// use zonekeeper::{Atlas, Budget, ImportOptions, ImportOutcome};
    ///
    /// let map = r#"<map orientation="orthogonal"><objectgroup name="Areas">
    ///     <object id="1" name="Market" x="0" y="0" width="64" height="32"/>
    /// </objectgroup></map>"#;
    /// let mut options = ImportOptions::default();
    /// options.world = Some("town".parse()?);
    /// options.source = Some("town.tmx".into());
    ///
    /// let (atlas, report) = Atlas::new().import(map, &options, &mut Budget::unlimited())?;
    /// assert_eq!(report.zones[0].outcome, ImportOutcome::Created);
    /// assert_eq!(atlas.zone("town", "Market")?.region().area(), 2048.0);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn import(
        &self,
        file: impl AsRef<[u8]>,
        options: &ImportOptions,
        budget: &mut Budget,
    ) -> Result<(Self, ImportReport)> {
        let options = &options.clone().remembering(options.earlier(self));
        let level = read(file.as_ref(), &options.read, self.limits(), budget)?;
        self.import_level(level, options, budget)
    }

    /// As [`import`](Self::import), for the level at `path` among `files`, with the prefabs, scenes, templates and tile
    /// sets that it refers to.
    ///
    /// ```
    /// # use std::collections::BTreeMap;
    /// # use std::path::PathBuf;
    /// # use zonekeeper::{Atlas, Budget, ImportOptions};
    /// let map = r#"<map><objectgroup><object id="1" template="stall.tx" x="8" y="8"/></objectgroup></map>"#;
    /// let template = r#"<template><object name="Stall" width="4" height="2"/></template>"#;
    /// let files = BTreeMap::from([(PathBuf::from("town.tmx"), map), (PathBuf::from("stall.tx"), template)]);
    ///
    /// let options = ImportOptions::default();
    /// let (atlas, _) = Atlas::new().import_file("town.tmx", &files, &options, &mut Budget::unlimited())?;
    /// assert!(atlas.zone("default", "Stall").is_ok());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn import_file(
        &self,
        path: impl AsRef<Path>,
        files: &dyn Files,
        options: &ImportOptions,
        budget: &mut Budget,
    ) -> Result<(Self, ImportReport)> {
        let options = &options.clone().remembering(options.earlier(self));
        let level = read_file(path.as_ref(), files, &options.read, self.limits(), budget)?;
        self.import_level(level, options, budget)
    }

    /// A file of JSON that [`load`](Self::load), or a server's import, turns into the same zones and copies.
    ///
    /// ```
    /// # use zonekeeper::{Atlas, Change, Definition, ExportOptions};
    /// let atlas = Atlas::new().apply([Change::put("farm", Definition::circle("pond", [15, 20], 5.0)?)])?;
    /// let saved = atlas.export(&ExportOptions::default())?;
    /// assert!(Atlas::load(saved)?.zone("farm", "pond").is_ok());
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn export(&self, options: &ExportOptions) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let budget = &mut Budget::unlimited();
        Export::new(self, options, budget)?.write(&mut file, usize::MAX, budget)?;
        Ok(file)
    }

    fn import_level(&self, level: Level, options: &ImportOptions, budget: &mut Budget) -> Result<(Self, ImportReport)> {
        let batch = Batch::prepare(level, options, self, false, budget)?;
        let mut transaction = Transaction::new(self);
        let effects = batch.make_in(&mut transaction, options.now)?;
        let after = transaction.finish()?.atlas;
        let report = batch.into_report(effects, self, &after);
        Ok((after, report))
    }
}
