//! Where each object is: the product of the transforms above it.

use std::rc::Rc;

use super::part::{Part, Transform};
use super::scene::Item;
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::refusal::{excerpt, invalid_file};

/// The images of the three axes and the origin. Depth matters, since a turn about x or y folds it into the plane.
#[derive(Clone, Copy)]
pub struct Matrix([[f64; 3]; 4]);

#[derive(Clone)]
pub enum Placement {
    At(Matrix),
    /// With the reason.
    Skipped(Rc<str>),
    /// An instance has deleted the object from its prefab.
    Removed,
}

impl Matrix {
    const IDENTITY: Self = Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);

    fn times(&self, transform: &Transform) -> Self {
        let [x, y, z, w] = transform.rotation;
        // Dividing by the norm undoes the rounding of the written quaternion.
        let norm = x * x + y * y + z * z + w * w;
        let twice = |product: f64| if norm == 0.0 { 0.0 } else { 2.0 * product / norm };
        let axes = [
            [1.0 - twice(y * y + z * z), twice(x * y + z * w), twice(x * z - y * w)],
            [twice(x * y - z * w), 1.0 - twice(x * x + z * z), twice(y * z + x * w)],
            [twice(x * z + y * w), twice(y * z - x * w), 1.0 - twice(x * x + y * y)],
        ];
        let [a, b, c, origin] = self.0;
        let stretch = |v: [f64; 3]| [0, 1, 2].map(|i| a[i] * v[0] + b[i] * v[1] + c[i] * v[2]);
        let [x, y, z] = [0, 1, 2].map(|k| stretch(axes[k].map(|part| part * transform.scale[k])));
        let moved = stretch(transform.position);
        Self([x, y, z, [0, 1, 2].map(|i| origin[i] + moved[i])])
    }

    /// The map as 2D physics sees it, along z.
    pub fn flat(&self) -> Affine {
        let [x, y, _, origin] = self.0.map(|[x, y, _]| Point::new(x, y));
        Affine { x, y, origin }
    }

    /// The larger of the scales along x and y, which is what a circle's radius is multiplied by.
    pub fn largest_scale(&self) -> f64 {
        let [x, y, ..] = self.0.map(|[x, y, z]| (x * x + y * y + z * z).sqrt());
        x.max(y)
    }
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
        let mut placement = Placement::At(Matrix::IDENTITY);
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
        let Placement::At(matrix) = outer else { return outer };
        let inactive = owner.is_some_and(|owner| matches!(&*owner.part, Part::GameObject(object) if object.inactive));
        let reason = match &*item.part {
            _ if inactive => format!("{:?} is inactive", self.name(item)),
            Part::Transform(transform) if !transform.is_rect => return Placement::At(matrix.times(transform)),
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
