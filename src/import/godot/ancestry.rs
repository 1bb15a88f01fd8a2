//! What each node of a scene takes from those above it.

use std::collections::{HashMap, HashSet};

use super::classes;
use super::placement;
use super::scene::{Node, Scene};
use crate::error::Result;
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::drawing::Role;
use crate::import::refusal::Reason;

const PROCESS_DISABLED: &str = "4";

pub struct Inherited {
    /// Its global transform in 2D.
    pub place: Result<Affine, Reason>,
    /// Whether its `process_mode` is Disabled.
    pub is_disabled: bool,
    /// Whether it is part of something that moves, or of an area.
    pub is_carried: bool,
    /// The top of the unbroken line of CSG nodes that it is in.
    pub csg_root: Option<usize>,
}

pub struct Ancestry {
    pub nodes: Vec<Inherited>,
    /// The collision shapes of each area and body.
    pub shapes: HashMap<usize, Vec<usize>>,
    /// The CSG roots that subtract or intersect somewhere.
    pub carved_roots: HashSet<usize>,
}

impl Ancestry {
    pub fn of(scene: &Scene, out: &mut Collector) -> Result<Self> {
        let mut all = Self { nodes: Vec::new(), shapes: HashMap::new(), carved_roots: HashSet::new() };
        for (index, node) in scene.nodes.iter().enumerate() {
            let parent = node.parent.and_then(|parent| scene.nodes.get(parent).zip(all.nodes.get(parent)));
            let (above, own) = (parent.map(|(_, inherited)| inherited), &node.content.built_in);
            let place = placement::place(node, parent.map(|(node, inherited)| (node, &inherited.place)));
            out.hold(size_of::<Inherited>() + place.as_ref().err().map_or(0, String::len))?;
            let is_disabled = match own.get("process_mode") {
                None | Some("0") => above.is_some_and(|above| above.is_disabled),
                Some(mode) => mode == PROCESS_DISABLED,
            };
            let is_carried =
                above.is_some_and(|above| above.is_carried) || role_by_class(node).is_some_and(|it| it != Role::Solid);
            let csg_root = node.is(classes::is_csg).then(|| above.and_then(|above| above.csg_root).unwrap_or(index));
            all.carved_roots
                .extend(csg_root.filter(|&root| root != index && own.get("operation").is_some_and(|it| it != "0")));
            let owner = node.parent.filter(|_| parent.is_some_and(|(parent, _)| role_by_class(parent).is_some()));
            if let Some(owner) = owner.filter(|_| node.is(classes::is_collision_shape)) {
                all.shapes.entry(owner).or_default().push(index);
            }
            all.nodes.push(Inherited { place, is_disabled, is_carried, csg_root });
        }
        Ok(all)
    }

    /// What the shapes of an area or a body are to the physics engine, or why it does not have them.
    pub fn role(&self, scene: &Scene, owner: usize) -> Option<Result<Role, Reason>> {
        let (node, role) = (&scene.nodes[owner], role_by_class(&scene.nodes[owner])?);
        let own = &node.content.built_in;
        // Godot 3 has a `mode`, of which 1 is static.
        let is_frozen = (own.is_true("freeze") && own.get("freeze_mode") != Some("1")) || own.get("mode") == Some("1");
        Some(match own.get("disable_mode").filter(|_| self.nodes[owner].is_disabled) {
            None | Some("0") if self.nodes[owner].is_disabled => {
                Err("its process_mode is Disabled, which takes it out of the physics".into())
            }
            Some("1") if role == Role::Body => Ok(Role::Solid),
            _ if role == Role::Body && is_frozen => Ok(Role::Solid),
            _ => Ok(role),
        })
    }
}

fn role_by_class(node: &Node) -> Option<Role> {
    classes::role_of_shapes(node.class.as_deref().ok()?)
}
