//! Reads a scene or resource file, and the files that it refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::properties::BuiltIn;
use super::scene::{Node, Resource, Scene};
use super::shapes;
use super::syntax::{self, Entries, Entry, Header};
use crate::error::Result;
use crate::import::files::Files;
use crate::import::level::Collector;
use crate::import::references::References;
use crate::import::refusal::{Reason, excerpt};

pub struct Loader<'a, 'b> {
    references: References<'a>,
    loaded: HashMap<PathBuf, Result<Rc<File>, Reason>>,
    out: &'a mut Collector<'b>,
}

/// A scene has nodes, and a `.tres` file has a resource.
#[derive(Default)]
pub struct File {
    pub scene: Scene,
    pub resource: Option<Resource>,
    /// Paths, by the id that this file knows them by.
    external: HashMap<String, String>,
    internal: HashMap<String, Resource>,
}

/// The section whose properties are being read.
enum Section {
    /// A script's variables follow its `script` line.
    Node {
        index: usize,
        scripted: bool,
    },
    /// The file's own resource has no id.
    Resource {
        id: Option<String>,
        class: String,
        properties: BuiltIn,
    },
    Other,
}

impl<'a, 'b> Loader<'a, 'b> {
    pub fn new(references: References<'a>, out: &'a mut Collector<'b>) -> Self {
        Self { references, loaded: HashMap::new(), out }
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
        let (mut file, mut section) = (File::default(), Section::Other);
        while let Some(entry) = entries.next()? {
            self.out.spend(64)?;
            match entry {
                Entry::Property { key, value } => self.set(&mut file, &mut section, &key, value)?,
                Entry::Section(header) => {
                    file.close(section);
                    self.references.count(1)?;
                    let id = header.text("id");
                    let resource = |id, class| Section::Resource { id, class, properties: BuiltIn::default() };
                    section = match header.tag {
                        "node" => self.node(&mut file, &header, &entries)?,
                        "sub_resource" => resource(id, header.text("type").unwrap_or_default()),
                        "resource" => resource(None, own_class.clone()),
                        "ext_resource" => {
                            file.external.extend(id.zip(header.text("path")));
                            Section::Other
                        }
                        _ => Section::Other,
                    };
                }
            }
        }
        file.close(section);
        if file.scene.nodes.is_empty() && file.resource.is_none() {
            return Err(entries.error("the file ends before its first node; it is cut short"));
        }
        Ok(file)
    }

    /// Adds a node, or finds the instanced or inherited one that the section overrides.
    fn node(&mut self, file: &mut File, header: &Header, entries: &Entries) -> Result<Section> {
        let name: Rc<str> = header.text("name").ok_or_else(|| entries.error("the node has no name"))?.into();
        let parent = match (header.text("parent"), file.scene.nodes.is_empty()) {
            (None, true) => None,
            (None, false) => return Err(entries.error("only the first node may have no parent")),
            (Some(path), _) => Some(self.find(&mut file.scene, &path)?.ok_or_else(|| {
                entries.error(format!(
                    "the parent of {:?}, {:?}, is not among the nodes before it; it is missing, or parents form a cycle",
                    excerpt(&name),
                    excerpt(&path)
                ))
            })?),
        };
        let node = |class, instanced| Node { name: name.clone(), parent, class, instanced, content: Rc::default() };
        let index = if let Some(reference) = header.get("instance") {
            match self.follow(file, reference)? {
                Ok(other) if !other.scene.nodes.is_empty() => {
                    self.references.count(other.scene.nodes.len())?;
                    file.scene.instance(&other.scene, &name, parent)
                }
                Ok(_) => file.scene.push(node(Err("it instances a file that is not a scene".into()), true)),
                Err(reason) => file.scene.push(node(Err(reason.into()), true)),
            }
        } else if header.get("instance_placeholder").is_some() {
            file.scene.push(node(Err("it is a placeholder, which only a script loads".into()), true))
        } else if let Some(class) = header.text("type") {
            file.scene.push(node(Ok(class.into()), false))
        } else {
            let parent = parent.ok_or_else(|| entries.error("the root node has no type"))?;
            match file.scene.child(parent, &name) {
                Some(index) => index,
                None => self.stand_in(&mut file.scene, parent, &name)?,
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
        let class = Err(unread.unwrap_or_else(|| "the scene that it came from no longer has it".into()));
        Ok(scene.push(Node { name: name.into(), parent: Some(parent), class, instanced: true, content: Rc::default() }))
    }

    fn set(&mut self, file: &mut File, section: &mut Section, key: &str, value: &str) -> Result<()> {
        let (index, scripted) = match section {
            Section::Node { index, scripted } => (*index, scripted),
            Section::Resource { properties, .. } => {
                properties.set(key, value);
                return Ok(());
            }
            Section::Other => return Ok(()),
        };
        let holds_shape = !*scripted && matches!(key, "shape" | "navigation_polygon" | "navpoly");
        let resource = holds_shape.then(|| self.resource(file, value)).transpose()?;
        let Some(node) = file.scene.nodes.get_mut(index) else { return Ok(()) };
        if Rc::strong_count(&node.content) > 1 {
            self.out.hold((node.content.custom.len() + node.content.groups.len()) * 32)?;
        }
        let content = Rc::make_mut(&mut node.content);
        let mut custom = Vec::new();
        match (key, key.strip_prefix("metadata/")) {
            _ if holds_shape => content.resource = resource,
            ("script", _) => *scripted = true,
            ("__meta__", _) => {
                self.out.hold(value.len() * 16)?;
                custom.extend(syntax::members(value));
            }
            (_, Some(name)) => custom.push((name.into(), value)),
            _ if *scripted || content.custom.contains_key(key) => custom.push((key.into(), value)),
            _ => content.built_in.set(key, value),
        }
        // The editor's own metadata starts with an underscore.
        for (name, value) in custom.into_iter().filter(|(name, _)| !name.starts_with('_')) {
            self.out.hold(128)?;
            content.custom.insert(name.into(), value.into());
        }
        Ok(())
    }

    fn resource(&mut self, file: &File, reference: &str) -> Result<Resource> {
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

    /// Loads the file of an `ExtResource(id)`.
    fn follow(&mut self, file: &File, reference: &str) -> Result<Result<Rc<File>, Reason>> {
        self.out.hold(512)?;
        let name = syntax::call(reference).and_then(|(_, id)| file.external.get(&syntax::text(id)));
        let name = name.ok_or_else(|| format!("{} is not declared in the file", excerpt(reference)));
        let path = match name.and_then(|name| Ok(locate(self.references.files(), self.references.folder(name)?, name)))
        {
            Ok(path) => path,
            Err(reason) => return Ok(Err(reason)),
        };
        if let Some(known) = self.loaded.get(&path) {
            return Ok(known.clone());
        }
        let loaded =
            if !path.extension().is_some_and(|ending| ["tscn", "tres", "escn"].iter().any(|text| ending == *text)) {
                let name = excerpt(&path.file_name().unwrap_or_default().to_string_lossy());
                Err(format!("it needs {name}, which is not a text file; save that as .tscn or .tres"))
            } else {
                match self.references.enter(&path)? {
                    Ok(text) => {
                        let other = self.read(&text);
                        Ok(Rc::new(self.references.leave(other)?))
                    }
                    Err(reason) => Err(reason),
                }
            };
        self.loaded.insert(path, loaded.clone());
        Ok(loaded)
    }
}

impl File {
    fn close(&mut self, section: Section) {
        if let Section::Resource { id, class, properties } = section {
            let resource = Rc::new(shapes::of_resource(&class, &properties));
            match id {
                Some(id) => drop(self.internal.insert(id, resource)),
                None => self.resource = Some(resource),
            }
        }
    }
}

/// `res://` is the folder of `project.godot`; without one, the nearest folder above that has the file.
fn locate(files: &dyn Files, folder: &Path, name: &str) -> PathBuf {
    let Some(name) = name.strip_prefix("res://") else { return folder.join(name) };
    let above_with = |file| folder.ancestors().find(|above| files.is_file(&above.join(file)));
    above_with("project.godot").or_else(|| above_with(name)).unwrap_or(folder).join(name)
}
