//! A scene's tree of nodes, with the scenes that it instances or inherits copied in.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::properties::BuiltIn;
use crate::import::figure::Figure;
use crate::import::refusal::Reason;

/// The shape that a resource holds.
pub type Resource = Rc<Result<Figure, Reason>>;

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
    /// Shared among the instances of a scene until one overrides it.
    pub content: Rc<Content>,
}

#[derive(Clone, Default)]
pub struct Content {
    pub built_in: BuiltIn,
    pub resource: Option<Resource>,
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
