//! Where each object is: the product of the transforms above it.

use std::rc::Rc;

use super::part::{Part, Transform};
use super::scene::Item;
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::refusal::{excerpt, invalid_file};
use crate::import::space::{Affine3, Vector, dot};

/// An object's transform in the world. Depth matters in 2D too, since a turn about x or y folds it into the plane.
#[derive(Clone, Copy)]
pub struct Pose {
    pub map: Affine3,
    /// The rotations and mirrorings in it, without the scales and the shear that they cause.
    pub turn: Affine3,
    /// Along each axis, -1 if it is mirrored, or else 1.
    signs: Vector,
}

#[derive(Clone)]
pub enum Placement {
    At(Rc<Pose>),
    /// With the reason.
    Skipped(Rc<str>),
    /// An instance has deleted the object from its prefab.
    Removed,
}

impl Pose {
    const IDENTITY: Self = Self { map: Affine3::IDENTITY, turn: Affine3::IDENTITY, signs: [1.0; 3] };

    fn of_child(&self, transform: &Transform) -> Self {
        let rotation = Affine3::rotation(transform.rotation);
        let signs = transform.scale.map(|factor| 1.0_f64.copysign(factor));
        Self {
            map: self.map * Affine3 { origin: transform.position, ..rotation * Affine3::scale(transform.scale) },
            turn: self.turn * rotation * Affine3::scale(signs),
            signs: [0, 1, 2].map(|axis| self.signs[axis] * signs[axis]),
        }
    }

    /// Its position and rotation alone.
    pub fn without_scale(&self) -> Affine3 {
        Affine3 { origin: self.map.origin, ..self.turn * Affine3::scale(self.signs) }
    }

    /// The map as 2D physics sees it, along z.
    pub fn flat(&self) -> Affine {
        along_z(&self.map)
    }

    pub fn flat_without_scale(&self) -> Affine {
        along_z(&self.turn)
    }

    /// The position and the angle that a `Rigidbody2D` on the object has.
    pub fn of_body_2d(&self) -> Affine {
        let rotation = along_z(&(self.turn * Affine3::scale(self.signs)));
        let length = rotation.x.distance(Point::default());
        let x = if length > 0.0 && !rotation.mirrors() { rotation.x * length.recip() } else { Point::new(1.0, 0.0) };
        Affine { x, y: Point::new(-x.y, x.x), origin: self.flat().origin }
    }

    /// The size of Unity's `lossyScale`: the diagonal of what is left of the map once its rotation is undone.
    pub fn lossy_scale(&self) -> Vector {
        [0, 1, 2].map(|axis| dot(self.turn.axes[axis], self.map.axes[axis]).abs())
    }
}

fn along_z(map: &Affine3) -> Affine {
    let [x, y, origin] = [map.axes[0], map.axes[1], map.origin].map(|[x, y, _]| Point::new(x, y));
    Affine { x, y, origin }
}

/// Works placements out as they are asked for, each once, and without recursion.
pub struct Placements<'a> {
    items: &'a [Item],
    known: Vec<Option<Placement>>,
}

impl<'a> Placements<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        Self { items, known: vec![None; items.len()] }
    }

    /// The placement of a transform or an unread instance. `None` is the top of the scene.
    pub fn of(&mut self, mut next: Option<usize>) -> Result<Placement> {
        let mut chain = Vec::new();
        let mut placement = Placement::At(Pose::IDENTITY.into());
        while let Some(index) = next {
            if let Some(known) = &self.known[index] {
                placement = known.clone();
                break;
            }
            if chain.len() > self.items.len() {
                let name = self.name(&self.items[index]);
                return Err(invalid_file(format!("the parents of {name:?} form a cycle (m_Father)")));
            }
            chain.push(index);
            next = self.items[index].father;
        }
        for index in chain.into_iter().rev() {
            placement = self.beneath(placement, &self.items[index]);
            self.known[index] = Some(placement.clone());
        }
        Ok(placement)
    }

    fn beneath(&self, outer: Placement, item: &Item) -> Placement {
        let owner = item.owner.map(|owner| &self.items[owner]);
        if owner.is_some_and(|owner| owner.removed) {
            return Placement::Removed;
        }
        let Placement::At(pose) = outer else { return outer };
        let inactive = owner.is_some_and(|owner| matches!(&*owner.part, Part::GameObject(object) if object.inactive));
        let reason = match &*item.part {
            _ if inactive => format!("{:?} is inactive; activate it to import it", self.name(item)),
            Part::Transform(transform) if !transform.is_rect => return Placement::At(pose.of_child(transform).into()),
            Part::Transform(_) => format!("{:?} has a RectTransform, which is laid out at run time", self.name(item)),
            Part::Unread { reason, .. } => format!("it is inside a prefab instance that was not read: {reason}"),
            _ => "its parent is not a transform".into(),
        };
        Placement::Skipped(reason.into())
    }

    fn name(&self, item: &Item) -> String {
        match item.owner.map(|owner| &*self.items[owner].part) {
            Some(Part::GameObject(object)) => excerpt(&object.name),
            _ => "a prefab instance".into(),
        }
    }
}
