//! A scene or prefab with its prefab instances copied in and overridden, to any depth.

use std::collections::HashMap;
use std::rc::Rc;

use super::fields::{Assignment, Origin, new_size};
use super::file::{File, FileId, Instance};
use super::navigation::end_named;
use super::part::Part;
use super::project::Project;
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::references::References;
use crate::import::refusal::{Reason, excerpt, invalid_line};

#[derive(Default)]
pub struct Scene {
    pub items: Vec<Item>,
    /// The ids by which an outer file's overrides know these items.
    by_id: HashMap<FileId, usize>,
}

#[derive(Clone)]
pub struct Item {
    /// Shared among the instances of a prefab until one overrides it.
    pub part: Rc<Part>,
    /// For a component, its GameObject.
    pub owner: Option<usize>,
    /// For a transform or an unread instance, the transform above it.
    pub father: Option<usize>,
    /// For a link, the transforms that it names as its ends.
    pub ends: [Option<usize>; 2],
    /// For a collider, a tilemap, a link or an unread instance: the ids of the instances that lead to it, then its own.
    pub key: Option<String>,
    pub removed: bool,
}

/// An instance, once it is in its scene.
struct Placed {
    start: usize,
    /// If it could not be read, one item stands for all of it.
    prefab: Option<Rc<Scene>>,
}

pub struct Loader<'a, 'files, 'out> {
    references: References<'files>,
    project: &'a mut Project<'files>,
    loaded: HashMap<String, Result<Rc<Scene>, Rc<str>>>,
    out: &'a mut Collector<'out>,
}

impl Item {
    fn new(part: Part, id: FileId) -> Self {
        let key =
            matches!(part, Part::Collider(_) | Part::Tilemap(_) | Part::Link(_) | Part::Unread { name: Some(_), .. })
                .then(|| id.to_string());
        Self { part: Rc::new(part), owner: None, father: None, ends: [None; 2], key, removed: false }
    }
}

impl Placed {
    fn find(&self, id: FileId) -> Option<usize> {
        Some(self.start + self.prefab.as_ref()?.by_id.get(&id)?)
    }
}

impl<'a, 'files, 'out> Loader<'a, 'files, 'out> {
    pub fn new(references: References<'files>, project: &'a mut Project<'files>, out: &'a mut Collector<'out>) -> Self {
        Self { references, project, loaded: HashMap::new(), out }
    }

    pub fn read(&mut self, text: &str) -> Result<Scene> {
        let File { objects, instances, stripped } = File::read(text, self.out)?;
        self.references.count(objects.len() + stripped.len())?;
        let mut scene = Scene::default();
        let mut links = Vec::with_capacity(objects.len());
        for object in objects {
            links.push((
                object.line,
                object.links.game_object,
                object.links.father.unwrap_or_default(),
                object.links.ends,
            ));
            scene.by_id.insert(object.id, scene.items.len());
            scene.items.push(Item::new(object.part, object.id));
        }
        let mut placed = HashMap::with_capacity(instances.len());
        let mut ranges = Vec::with_capacity(instances.len());
        for instance in &instances {
            let start = scene.items.len();
            placed.insert(instance.id, self.place(instance, &mut scene)?);
            ranges.push(start..scene.items.len());
        }
        for (id, links) in stripped {
            let index = match placed.get(&links.instance) {
                Some(Placed { start, prefab: None }) => Some(*start),
                instance => instance.and_then(|instance| instance.find(links.source)),
            };
            let index = index.unwrap_or_else(|| {
                let reason = "its prefab has no such object, or has it from a prefab that was not read".into();
                scene.items.push(Item::new(Part::Unread { name: None, reason }, id));
                scene.items.len() - 1
            });
            scene.by_id.insert(id, index);
        }

        let Scene { items, by_id } = &mut scene;
        let link = |line, id| match by_id.get(&id) {
            _ if id == 0 => Ok(None),
            Some(&index) => Ok(Some(index)),
            None => Err(invalid_line(line, format!("object {id} is not in the file; it is cut short or badly merged"))),
        };
        for (item, (line, owner, father, ends)) in items.iter_mut().zip(links) {
            (item.owner, item.father) = (link(line, owner)?, link(line, father)?);
            item.ends = ends.map(|end| by_id.get(&end).copied());
        }
        for (instance, range) in instances.iter().zip(ranges) {
            let parent = link(instance.line, instance.parent)?;
            for item in &mut items[range] {
                item.father = item.father.or(parent);
            }
            for entry in instance.overrides.iter().filter(|entry| instance.owns(entry)) {
                let item = placed.get(&instance.id).and_then(|placed| items.get_mut(placed.find(entry.target)?));
                if let Some((item, end)) = item.zip(end_named(&entry.path)) {
                    item.ends[end] = by_id.get(&entry.reference).copied();
                }
            }
        }
        Ok(scene)
    }

    /// Copies an instance's prefab into `scene`, and applies its overrides.
    fn place(&mut self, instance: &Instance, scene: &mut Scene) -> Result<Placed> {
        let start = scene.items.len();
        let prefab = match self.prefab(&instance.guid)? {
            Ok(prefab) => prefab,
            Err(reason) => {
                let name = instance.overrides.iter().find(|entry| entry.path == "m_Name");
                let name = name.map_or_else(|| format!("prefab {}", instance.guid), |entry| entry.value.clone());
                scene.items.push(Item::new(Part::Unread { name: Some(name), reason }, instance.id));
                return Ok(Placed { start, prefab: None });
            }
        };
        self.references.count(prefab.items.len())?;
        scene.items.extend(prefab.items.iter().map(|item| Item {
            part: item.part.clone(),
            owner: item.owner.map(|owner| start + owner),
            father: item.father.map(|father| start + father),
            ends: item.ends.map(|end| end.map(|end| start + end)),
            key: item.key.as_ref().map(|key| format!("{}/{key}", instance.id)),
            removed: item.removed,
        }));
        // Unity derives these ids, and writes them nowhere unless something in this file refers to them.
        self.out.spend(prefab.by_id.len() * 16)?;
        for (id, index) in &prefab.by_id {
            scene.by_id.entry((instance.id ^ id) & FileId::MAX).or_insert(start + index);
        }

        let placed = Placed { start, prefab: Some(prefab) };
        // Lists get their lengths, outermost first, before their elements are set.
        let mut overrides: Vec<_> = instance.overrides.iter().filter(|entry| instance.owns(entry)).collect();
        overrides.sort_by_key(|entry| new_size(&entry.path, &entry.value).map_or(usize::MAX, |_| entry.path.len()));
        for entry in overrides {
            let Some(item) = placed.find(entry.target).and_then(|index| scene.items.get_mut(index)) else { continue };
            if Rc::strong_count(&item.part) > 1 {
                self.out.hold(item.part.copy_bytes())?;
            }
            self.out.hold(new_size(&entry.path, &entry.value).unwrap_or_default().saturating_mul(48))?;
            let assignment = Assignment { path: &entry.path, value: &entry.value, origin: Origin::Override };
            Rc::make_mut(&mut item.part).set(assignment).map_err(|reason| {
                invalid_line(instance.line, format!("in the override of {}, {reason}", excerpt(&entry.path)))
            })?;
        }
        for id in &instance.removed {
            if let Some(item) = placed.find(*id).and_then(|index| scene.items.get_mut(index)) {
                item.removed = true;
            }
        }
        Ok(placed)
    }

    fn prefab(&mut self, guid: &str) -> Result<Result<Rc<Scene>, Rc<str>>> {
        if let Some(known) = self.loaded.get(guid) {
            return Ok(known.clone());
        }
        let text = match self.locate(guid) {
            Ok(path) => self.references.enter(&path)?,
            Err(reason) => Err(reason),
        };
        let prefab = match text {
            Ok(text) => {
                let scene = self.read(&text);
                Ok(Rc::new(self.references.leave(scene)?))
            }
            Err(reason) => Err(reason.into()),
        };
        self.loaded.insert(guid.into(), prefab.clone());
        Ok(prefab)
    }

    fn locate(&mut self, guid: &str) -> Result<std::path::PathBuf, Reason> {
        self.references.folder(&format!("the prefab {guid}"))?;
        self.project.prefab(guid)
    }
}
