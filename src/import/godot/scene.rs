//! A scene's tree of nodes, with the scenes that it instances or inherits copied in.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::properties::BuiltIn;
use super::resource::Loaded;

/// Parents come before their children, and the root first.
#[derive(Default)]
pub struct Scene {
    pub nodes: Vec<Node>,
    children: HashMap<(usize, Rc<str>), usize>,
}

#[derive(Clone)]
pub struct Node {
    pub name: Rc<str>,
    pub parent: Option<usize>,
    /// Or why nothing is known of the node.
    pub class: Result<Rc<str>, Rc<str>>,
    /// Whether the node came from another file, or stands for one.
    pub instanced: bool,
    /// Since Godot 4.6, what other scenes know it by once it is renamed or moved.
    pub unique_id: Option<u32>,
    /// Shared among the instances of a scene until one overrides it.
    pub content: Rc<Content>,
}

#[derive(Clone, Default)]
pub struct Content {
    pub built_in: BuiltIn,
    /// Of a `TileMap` in Godot 4, by number.
    pub layers: BTreeMap<u32, BuiltIn>,
    /// Its shape, navigation mesh or tile set.
    pub resource: Option<Loaded>,
    pub has_script: bool,
    /// Whether it is part of an imported model. The root has no transform but what the scene gives it.
    pub is_model: bool,
    pub groups: Vec<Rc<str>>,
    /// Metadata and script variables, as written.
    pub custom: BTreeMap<Rc<str>, Rc<str>>,
}

impl Node {
    pub fn is(&self, test: impl Fn(&str) -> bool) -> bool {
        self.class.as_deref().is_ok_and(test)
    }
}

impl Scene {
    pub fn push(&mut self, node: Node) -> usize {
        let index = self.nodes.len();
        if let Some(parent) = node.parent {
            self.children.insert((parent, node.name.clone()), index);
        }
        self.nodes.push(node);
        index
    }

    pub fn child(&self, parent: usize, name: &str) -> Option<usize> {
        self.children.get(&(parent, name.into())).copied()
    }

    /// The node under `ancestor` that has `unique_id`, or the nearest if instances repeat it.
    pub fn descendant(&self, ancestor: usize, unique_id: u32) -> Option<usize> {
        // A node comes after its parent, so one pass finds every depth.
        let mut depths = HashMap::from([(ancestor, 0_usize)]);
        let mut matches = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().skip(ancestor + 1) {
            let Some(depth) = node.parent.and_then(|parent| depths.get(&parent)).map(|depth| depth + 1) else {
                continue;
            };
            depths.insert(index, depth);
            matches.extend((node.unique_id == Some(unique_id)).then_some((depth, index)));
        }
        matches.into_iter().min().map(|(_, index)| index)
    }

    /// Lets paths reach a node by a name that it once had.
    pub fn add_alias(&mut self, parent: usize, name: &Rc<str>, index: usize) {
        self.children.insert((parent, name.clone()), index);
    }

    /// Copies `other` in, with its root renamed, and gives the index of that root.
    pub fn instance(&mut self, other: &Self, name: &Rc<str>, parent: Option<usize>) -> usize {
        let root = self.nodes.len();
        for node in &other.nodes {
            let (name, parent) = node.parent.map_or((name, parent), |inner| (&node.name, Some(root + inner)));
            self.push(Node { name: name.clone(), parent, instanced: true, ..node.clone() });
        }
        root
    }

    /// The path from the root, which is itself `.`.
    pub fn path(&self, index: usize) -> String {
        let ancestors = std::iter::successors(self.nodes.get(index), |node| self.nodes.get(node.parent?));
        let mut names: Vec<&str> = ancestors.filter(|node| node.parent.is_some()).map(|node| &*node.name).collect();
        names.reverse();
        if names.is_empty() { ".".into() } else { names.join("/") }
    }
}
