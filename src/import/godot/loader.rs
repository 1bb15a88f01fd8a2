//! Reads a scene or resource file, and the files that it refers to.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::project::{self, Project, Reference};
use super::properties::BuiltIn;
use super::resource::{Loaded, Resource};
use super::scene::{Content, Node, Scene};
use super::syntax::{self, Entries, Entry, Header};
use super::{binary, classes, shapes, tile_set};
use crate::error::Result;
use crate::import::collector::Collector;
use crate::import::references::{References, bytes_of};
use crate::import::refusal::{Reason, excerpt};

/// The properties of a node that hold a resource which gives it a shape.
const SHAPE_KEYS: &[&str] = &["shape", "navigation_polygon", "navpoly", "navigation_mesh", "navmesh", "tile_set"];
const MODEL_ENDINGS: &[&str] = &[".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj"];

pub struct Loader<'a, 'b> {
    references: References<'a>,
    project: Project<'a>,
    /// Where each reference leads, by the folder that it is in, its path and its `uid`.
    located: HashMap<(PathBuf, String, Option<String>), PathBuf>,
    loaded: HashMap<PathBuf, Result<Rc<File>, Reason>>,
    out: &'a mut Collector<'b>,
}

/// A scene has nodes, and a `.tres` file has a resource.
#[derive(Default)]
pub struct File {
    pub scene: Scene,
    pub resource: Option<Loaded>,
    pub is_godot_3: bool,
    /// By the id that this file knows them by.
    external: HashMap<String, Reference>,
    internal: HashMap<String, Loaded>,
}

/// The section whose properties are being read.
enum Section<'t> {
    /// A script's variables follow its `script` line.
    Node {
        index: usize,
        scripted: bool,
    },
    /// The file's own resource has no id.
    Resource {
        id: Option<String>,
        class: String,
        properties: Vec<(String, &'t str)>,
    },
    Other,
}

impl<'a, 'b> Loader<'a, 'b> {
    pub fn new(references: References<'a>, out: &'a mut Collector<'b>) -> Self {
        Self {
            project: Project::new(references.files()),
            references,
            located: HashMap::new(),
            loaded: HashMap::new(),
            out,
        }
    }

    pub fn read(&mut self, text: &str) -> Result<File> {
        let mut entries = Entries::new(text);
        let first = match entries.next()? {
            Some(Entry::Section(header)) if matches!(header.tag, "gd_scene" | "gd_resource") => header,
            _ => return Err(entries.error("a Godot file starts with [gd_scene …] or [gd_resource …]")),
        };
        if first.get("format") == Some("1") {
            return Err(entries.error("this file is from Godot 2; save it again in Godot 3 or later"));
        }
        let own_class = excerpt(&first.text("type").unwrap_or_default());
        let mut file = File { is_godot_3: first.get("format") == Some("2"), ..File::default() };
        let mut section = Section::Other;
        while let Some(entry) = entries.next()? {
            self.out.spend(64)?;
            match entry {
                Entry::Property { key, value } => self.set(&mut file, &mut section, key, value)?,
                Entry::Section(header) => {
                    self.close(&mut file, section)?;
                    self.references.count(1)?;
                    let id = header.text("id");
                    let resource = |id, class| Section::Resource { id, class, properties: Vec::new() };
                    section = match header.tag {
                        "node" => self.node(&mut file, &header, &entries)?,
                        "sub_resource" => resource(id, header.text("type").unwrap_or_default()),
                        "resource" => resource(None, own_class.clone()),
                        "ext_resource" => {
                            let reference = header.text("path").map(|path| Reference { path, uid: header.text("uid") });
                            file.external.extend(id.zip(reference));
                            Section::Other
                        }
                        _ => Section::Other,
                    };
                }
            }
        }
        self.close(&mut file, section)?;
        if file.scene.nodes.is_empty() && file.resource.is_none() {
            return Err(entries.error("the file ends before its first node; it is cut short"));
        }
        Ok(file)
    }

    /// Adds a node, or finds the instanced or inherited one that the section overrides.
    fn node<'t>(&mut self, file: &mut File, header: &Header, entries: &Entries) -> Result<Section<'t>> {
        let name: Rc<str> = header.text("name").ok_or_else(|| entries.error("the node has no name"))?.into();
        let parent = match (header.text("parent"), file.scene.nodes.is_empty()) {
            (None, true) => None,
            (None, false) => return Err(entries.error("only the first node may have no parent")),
            (Some(path), _) => Some(self.find_parent(&mut file.scene, &path, header)?.ok_or_else(|| {
                entries.error(format!(
                    "the parent of {:?}, {:?}, is not among the nodes before it; it is missing, or parents form a cycle",
                    excerpt(&name),
                    excerpt(&path)
                ))
            })?),
        };
        let unique_id = header.get("unique_id").and_then(|id| id.parse().ok());
        let node =
            |class, instanced| Node { name: name.clone(), parent, class, instanced, unique_id, content: Rc::default() };
        let index = if let Some(reference) = header.get("instance") {
            match self.follow(file, reference)? {
                Ok(other) if !other.scene.nodes.is_empty() => {
                    self.references.count(other.scene.nodes.len())?;
                    let root = file.scene.instance(&other.scene, &name, parent);
                    file.scene.nodes[root].unique_id = unique_id.or(file.scene.nodes[root].unique_id);
                    root
                }
                Ok(_) => file.scene.push(node(Err("it instances a file that is not a scene".into()), true)),
                Err(reason) => {
                    let is_model = file.reference(reference).is_ok_and(is_model);
                    let content = Rc::new(Content { is_model, ..Content::default() });
                    file.scene.push(Node { content, ..node(Err(reason.into()), true) })
                }
            }
        } else if header.get("instance_placeholder").is_some() {
            file.scene.push(node(Err("it is a placeholder, which only a script loads".into()), true))
        } else if let Some(class) = header.text("type") {
            file.scene.push(node(Ok(class.into()), false))
        } else {
            let parent = parent.ok_or_else(|| entries.error("the root node has no type"))?;
            match file.scene.child(parent, &name) {
                Some(index) => index,
                None => match self.find_by_ids(&file.scene, parent, unique_id)? {
                    Some(renamed) => {
                        file.scene.add_alias(parent, &name, renamed);
                        renamed
                    }
                    None => self.stand_in(&mut file.scene, parent, &name)?,
                },
            }
        };
        if let (Some(groups), Some(node)) = (header.get("groups"), file.scene.nodes.get_mut(index)) {
            self.out.hold(groups.len() * 16)?;
            Rc::make_mut(&mut node.content)
                .groups
                .extend(syntax::items(groups).map(|group| syntax::text(group).into()));
        }
        Ok(Section::Node { index, scripted: false })
    }

    /// The node that a chain of `unique_id`s leads to, each inside the one before. `None` for no ids.
    fn find_by_ids(
        &mut self,
        scene: &Scene,
        start: usize,
        ids: impl IntoIterator<Item = u32>,
    ) -> Result<Option<usize>> {
        let mut found = None;
        for id in ids {
            self.out.spend(scene.nodes.len() * 8)?;
            found = scene.descendant(found.unwrap_or(start), id);
            if found.is_none() {
                break;
            }
        }
        Ok(found)
    }

    /// By its path if that still holds, or else by its ids.
    fn find_parent(&mut self, scene: &mut Scene, path: &str, header: &Header) -> Result<Option<usize>> {
        let mut names = path.split('/').filter(|name| !matches!(*name, "." | ""));
        if let Some(ids) = header.get("parent_id_path")
            && names.try_fold(0, |at, name| scene.child(at, name)).is_none()
            && let Some(moved) = self.find_by_ids(scene, 0, syntax::items(ids).filter_map(|id| id.parse().ok()))?
        {
            return Ok(Some(moved));
        }
        self.find(scene, path)
    }

    /// The node at a path from the root.
    fn find(&mut self, scene: &mut Scene, path: &str) -> Result<Option<usize>> {
        let mut at = 0;
        for name in path.split('/').filter(|name| !matches!(*name, "." | "")) {
            at = match scene.child(at, name) {
                Some(child) => child,
                None if scene.nodes.get(at).is_some_and(|node| node.instanced) => self.stand_in(scene, at, name)?,
                None => return Ok(None),
            };
        }
        Ok((at < scene.nodes.len()).then_some(at))
    }

    /// Adds a node for one that another file should have supplied.
    fn stand_in(&mut self, scene: &mut Scene, parent: usize, name: &str) -> Result<usize> {
        self.references.count(1)?;
        let unread = scene.nodes.get(parent).and_then(|parent| parent.class.clone().err());
        let is_model = scene.nodes.get(parent).is_some_and(|parent| parent.content.is_model);
        let class = Err(unread.unwrap_or_else(|| "the scene that it came from no longer has it".into()));
        Ok(scene.push(Node {
            name: name.into(),
            parent: Some(parent),
            class,
            instanced: true,
            unique_id: None,
            content: Rc::new(Content { is_model, ..Content::default() }),
        }))
    }

    fn set<'t>(&mut self, file: &mut File, section: &mut Section<'t>, key: String, value: &'t str) -> Result<()> {
        let (index, scripted) = match section {
            Section::Node { index, scripted } => (*index, scripted),
            Section::Resource { properties, .. } => {
                self.out.hold(64 + key.len())?;
                properties.push((key, value));
                return Ok(());
            }
            Section::Other => return Ok(()),
        };
        let key = key.as_str();
        // A scene saves an instance's variables with no `script` line before them.
        let is_inherited_variable =
            |node: &Node| node.content.has_script && node.is(|it| classes::lacks_property(it, key));
        let is_variable = *scripted || file.scene.nodes.get(index).is_some_and(is_inherited_variable);
        let holds_shape = !is_variable && SHAPE_KEYS.contains(&key);
        let resource = holds_shape.then(|| self.resource(file, value)).transpose()?;
        let Some(node) = file.scene.nodes.get_mut(index) else { return Ok(()) };
        if Rc::strong_count(&node.content) > 1 {
            self.out
                .hold((node.content.custom.len() + node.content.groups.len() + node.content.layers.len() * 4) * 32)?;
        }
        let content = Rc::make_mut(&mut node.content);
        let mut custom = Vec::new();
        match (key, key.strip_prefix("metadata/")) {
            _ if holds_shape => content.resource = resource,
            ("script", _) => (*scripted, content.has_script) = (true, value != "null"),
            ("__meta__", _) => {
                self.out.hold(value.len() * 16)?;
                custom.extend(syntax::members(value));
            }
            (_, Some(name)) => custom.push((name.into(), value)),
            _ if is_variable || content.custom.contains_key(key) => custom.push((key.into(), value)),
            _ => match layer_key(key) {
                Some((number, key)) => {
                    self.out.hold(256)?;
                    content.layers.entry(number).or_default().set(key, value);
                }
                None => content.built_in.set(key, value),
            },
        }
        // The editor's own metadata starts with an underscore.
        for (name, value) in custom.into_iter().filter(|(name, _)| !name.starts_with('_')) {
            self.out.hold(128)?;
            content.custom.insert(name.into(), value.into());
        }
        Ok(())
    }

    fn resource(&mut self, file: &File, reference: &str) -> Result<Loaded> {
        let found = match syntax::call(reference) {
            Some(("SubResource", id)) => file.internal.get(&syntax::text(id)).cloned(),
            Some(("ExtResource", _)) => match self.follow(file, reference)? {
                Ok(other) => other.resource.clone(),
                Err(reason) => Some(Rc::new(Err(reason))),
            },
            _ => None,
        };
        Ok(found.unwrap_or_else(|| Rc::new(Err(format!("{} is not a shape in the file", excerpt(reference))))))
    }

    /// Makes the resource whose properties have all been read.
    fn close(&mut self, file: &mut File, section: Section) -> Result<()> {
        let Section::Resource { id, class, properties } = section else { return Ok(()) };
        let resolve = &mut |reference: &str| {
            let resource = self.resource(file, reference)?;
            // A tile takes a copy of its shape.
            self.out.hold(128 + (*resource).as_ref().map_or(0, Resource::point_count) * 16)?;
            Ok(resource)
        };
        let resource = match class.as_str() {
            "TileSet" => tile_set::read_tile_set(&properties, resolve)?,
            "TileSetAtlasSource" => tile_set::read_atlas(&properties, resolve)?,
            "TileSetScenesCollectionSource" => Ok(Resource::SceneTiles),
            _ => {
                let mut built_in = BuiltIn::default();
                properties.iter().for_each(|(key, value)| built_in.set(key, value));
                shapes::of_resource(&class, &built_in, file.is_godot_3, self.out)?
            }
        };
        match id {
            Some(id) => drop(file.internal.insert(id, Rc::new(resource))),
            None => file.resource = Some(Rc::new(resource)),
        }
        Ok(())
    }

    /// Loads the file of an `ExtResource(id)`.
    fn follow(&mut self, file: &File, reference: &str) -> Result<Result<Rc<File>, Reason>> {
        self.out.spend(1024)?;
        let (reference, path) = match file.reference(reference).and_then(|it| Ok((it, self.locate(it)?))) {
            Ok(found) => found,
            Err(reason) => return Ok(Err(reason)),
        };
        if let Some(known) = self.loaded.get(&path) {
            return Ok(known.clone());
        }
        if let Some(shared) = self.references.recall(&path) {
            self.loaded.insert(path, Ok(Rc::clone(&shared)));
            return Ok(Ok(shared));
        }
        let name = excerpt(&path.file_name().unwrap_or_default().to_string_lossy());
        let loaded = if is_model(reference) {
            Err(format!(
                "it is the model {name}, which is not read; if it has collision, right-click it and Make Local"
            ))
        } else if project::is_binary(&path) {
            match self.references.enter_with(&path, bytes_of)? {
                Ok(bytes) => {
                    let other =
                        binary::as_text(&bytes, self.out.limits, self.out.budget).and_then(|text| self.read(&text));
                    let other = self.references.leave(other)?;
                    Ok(self.references.remember(&path, other))
                }
                Err(reason) => Err(reason),
            }
        } else if !project::is_text(&path) {
            Err(format!("it needs {name}, which is no scene or resource; in Godot, save that as .tscn or .tres"))
        } else {
            match self.references.enter(&path)? {
                Ok(text) => {
                    let other = self.read(&text);
                    let other = self.references.leave(other)?;
                    Ok(self.references.remember(&path, other))
                }
                Err(reason) => Err(reason),
            }
        };
        self.loaded.insert(path, loaded.clone());
        Ok(loaded)
    }

    fn locate(&mut self, reference: &Reference) -> Result<PathBuf, Reason> {
        let folder = self.references.folder(&reference.path)?;
        let known = self.located.entry((folder.into(), reference.path.clone(), reference.uid.clone()));
        Ok(known.or_insert_with(|| self.project.locate(folder, reference)).clone())
    }
}

impl File {
    /// What an `ExtResource(id)` names.
    fn reference(&self, value: &str) -> Result<&Reference, Reason> {
        let reference = syntax::call(value).and_then(|(_, id)| self.external.get(&syntax::text(id)));
        reference.ok_or_else(|| format!("{} is not declared in the file", excerpt(value)))
    }
}

fn is_model(reference: &Reference) -> bool {
    MODEL_ENDINGS.iter().any(|ending| reference.path.ends_with(ending))
}

/// Splits `layer_2/tile_data` into 2 and `tile_data`.
fn layer_key(key: &str) -> Option<(u32, &str)> {
    let (number, key) = key.strip_prefix("layer_")?.split_once('/')?;
    Some((number.parse().ok()?, key))
}
