//! One scene or prefab as written: its own objects, and its instances of other prefabs.

use std::collections::HashSet;

use super::fields::{Assignment, Origin};
use super::navigation::end_named;
use super::part::Part;
use super::yaml::{Document, Fault, documents, element};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::refusal::{Reason, excerpt, invalid_line};

/// An object's number in its file. Zero is no object.
pub type FileId = i64;

#[derive(Default)]
pub struct File {
    pub objects: Vec<Object>,
    pub instances: Vec<Instance>,
    pub stripped: Vec<(FileId, Links)>,
}

pub struct Object {
    pub id: FileId,
    pub line: usize,
    pub part: Part,
    pub links: Links,
}

#[derive(Default)]
pub struct Links {
    pub game_object: FileId,
    pub father: Option<FileId>,
    /// The prefab instance that the object belongs to, and the object's id in that prefab.
    pub instance: FileId,
    pub source: FileId,
    /// Of a link, the transforms at its ends.
    pub ends: [FileId; 2],
    is_disabled: bool,
    /// Components or children.
    members: Vec<FileId>,
}

#[derive(Default)]
pub struct Instance {
    pub id: FileId,
    pub line: usize,
    pub guid: String,
    pub parent: FileId,
    pub overrides: Vec<Override>,
    pub removed: Vec<FileId>,
    /// The field comes last, so without it the file is cut short.
    names_source: bool,
}

#[derive(Default)]
pub struct Override {
    pub target: FileId,
    /// Of the prefab that the target is in.
    guid: String,
    pub path: String,
    pub value: String,
    /// The object that it sets the field to, if the field is a reference.
    pub reference: FileId,
}

impl File {
    pub fn read(text: &str, out: &mut Collector) -> Result<Self> {
        let (mut file, mut ids) = (Self::default(), HashSet::new());
        for document in documents(text) {
            out.hold(256 + document.body.len() * 2)?;
            file.add(&document)?;
            ids.extend(document.id);
        }
        // Objects come in any order, so the only sign of a file cut between two lines is a reference to a missing one.
        for object in &file.objects {
            if let Some(missing) = object.links.members.iter().find(|id| **id != 0 && !ids.contains(id)) {
                let detail = format!("object {} lists {missing}, which is not in the file", object.id);
                if matches!(object.part, Part::GameObject(_)) || !text.ends_with('\n') {
                    return Err(invalid_line(object.line, format!("{detail}; it is cut short or badly merged")));
                }
                out.skip("", None, format!("line {}: {detail}", object.line))?;
            }
        }
        // Unity 4 wrote every object of an instance out in full.
        let written_out: HashSet<FileId> = file.objects.iter().map(|object| object.links.instance).collect();
        file.instances.retain(|instance| !instance.guid.is_empty() && !written_out.contains(&instance.id));
        Ok(file)
    }

    fn add(&mut self, document: &Document) -> Result<()> {
        let line = document.line;
        let walk = |needed: bool, visit: &mut dyn FnMut(&str, &str) -> Result<(), Reason>| match document.walk(visit) {
            Err(Fault::Syntax(_)) if !needed && !document.is_last => Ok(()),
            Err(Fault::Syntax(error) | Fault::Refused(error)) => Err(error),
            Ok(()) => Ok(()),
        };
        let (Some(id), Some(class)) = (document.id, document.class()) else {
            walk(false, &mut |_, _| Ok(()))?;
            return Err(invalid_line(
                line,
                "expected a Unity object: `--- !u!1 &100`, then its class; the file may be cut short",
            ));
        };
        let mut links = Links::default();
        if document.stripped {
            walk(true, &mut |path, value| links.set(path, value))?;
            self.stripped.push((id, links));
        } else if matches!(class, "PrefabInstance" | "Prefab") {
            let mut instance = Instance { id, line, ..Instance::default() };
            walk(true, &mut |path, value| instance.set(path, value))?;
            if !instance.names_source {
                return Err(invalid_line(line, "the prefab instance names no prefab; the file may be cut short"));
            }
            self.instances.push(instance);
        } else if let Some(mut part) = Part::new(class) {
            let needed = matches!(
                part,
                Part::GameObject(_) | Part::Transform(_) | Part::Collider(_) | Part::Tilemap(_) | Part::Grid(_)
            );
            walk(needed, &mut |path, value| {
                links.set(path, value).and_then(|()| part.set(Assignment { path, value, origin: Origin::File }))
            })?;
            if document.is_last && matches!(part, Part::Transform(_)) && links.father.is_none() {
                return Err(invalid_line(line, "the transform has no m_Father; the file may be cut short"));
            }
            if let Part::Link(link) = &mut part {
                link.is_disabled = links.is_disabled;
            }
            self.objects.push(Object { id, line, part, links });
        } else if document.is_last || document.body.contains('*') {
            walk(false, &mut |_, _| Ok(()))?;
        }
        Ok(())
    }
}

impl Links {
    fn set(&mut self, path: &str, value: &str) -> Result<(), Reason> {
        match path.strip_suffix(".fileID") {
            Some("m_GameObject") => self.game_object = file_id(value)?,
            Some("m_Father") => self.father = Some(file_id(value)?),
            Some("m_PrefabInstance" | "m_PrefabInternal") => self.instance = file_id(value)?,
            Some("m_CorrespondingSourceObject" | "m_PrefabParentObject") => self.source = file_id(value)?,
            Some(list) if list.starts_with("m_Component.Array") || list.starts_with("m_Children.Array") => {
                self.members.push(file_id(value)?);
            }
            Some(field) if let Some(end) = end_named(field) => self.ends[end] = file_id(value)?,
            None if path == "m_Enabled" => self.is_disabled = value == "0",
            _ => {}
        }
        Ok(())
    }
}

impl Instance {
    /// Whether an override is of this instance's prefab. One that is left from a prefab that it replaced is not.
    pub fn owns(&self, entry: &Override) -> bool {
        entry.guid.is_empty() || entry.guid == self.guid
    }

    fn set(&mut self, path: &str, value: &str) -> Result<(), Reason> {
        if let Some((index, field)) = element(path, "m_Modification.m_Modifications") {
            if index == self.overrides.len() {
                self.overrides.push(Override::default());
            }
            match (self.overrides.get_mut(index), field) {
                (Some(entry), ".target.fileID") => entry.target = file_id(value)?,
                (Some(entry), ".target.guid") => entry.guid = value.into(),
                (Some(entry), ".propertyPath") => entry.path = value.into(),
                (Some(entry), ".objectReference.fileID") => entry.reference = value.parse().unwrap_or_default(),
                (Some(entry), ".value") => entry.value = value.into(),
                _ => {}
            }
            return Ok(());
        }
        match path {
            "m_Modification.m_TransformParent.fileID" => self.parent = file_id(value)?,
            "m_SourcePrefab.guid" | "m_ParentPrefab.guid" => self.guid = value.into(),
            "m_SourcePrefab.fileID" | "m_ParentPrefab.fileID" => self.names_source = true,
            _ if path.starts_with("m_Modification.m_Removed") && path.ends_with("].fileID") => {
                self.removed.push(file_id(value)?);
            }
            _ => {}
        }
        Ok(())
    }
}

fn file_id(value: &str) -> Result<FileId, Reason> {
    value.parse().map_err(|_| format!("{:?} is not a fileID; the file is damaged or cut short", excerpt(value)))
}
