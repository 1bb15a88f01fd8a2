//! Goes through a scene's colliders and tilemaps, and hands over the zone of each.

use std::collections::BTreeMap;

use super::collider::{Collider, Operation};
use super::composite::{self, Member};
use super::objects::Objects;
use super::part::{Motion, Part};
use super::placement::{Placement, Placements, Pose};
use super::project::Project;
use super::scene::Item;
use super::shapes;
use super::tilemap::Tilemap;
use super::tiles::{Layout, Sprites};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::collector::Collector;
use crate::import::drawing::{Drawing, Role};
use crate::import::figure::Figure;
use crate::import::refusal::Reason;
use crate::import::tiles::{LayerBuilder, LayerDetails};
use crate::input::quoted;

const NO_COLLIDER: &str = "it is a Tilemap with no enabled TilemapCollider2D, which would make it a wall";
const NO_SHAPES: &str = "none of its tiles collides: set their Collider Type to Sprite or Grid";

struct Reader<'a, 'files, 'out> {
    items: &'a [Item],
    objects: Objects<'a>,
    placements: Placements<'a>,
    project: &'a mut Project<'files>,
    sprites: Sprites,
    /// By the index of their composite, each with its collider, which a tilemap has none of.
    members: BTreeMap<usize, Vec<(Member, Option<&'a Item>)>>,
    out: &'a mut Collector<'out>,
}

pub fn draw_all(items: &[Item], project: &mut Project, out: &mut Collector) -> Result<()> {
    let (objects, placements) = (Objects::new(items), Placements::new(items));
    let mut reader =
        Reader { items, objects, placements, project, sprites: Sprites::default(), members: BTreeMap::new(), out };
    let mut composites = Vec::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.removed) {
        match &*item.part {
            Part::Collider(collider) if collider.class == "CompositeCollider2D" && !collider.disabled => {
                composites.push((index, collider));
            }
            Part::Collider(collider) => reader.draw_collider(item, collider)?,
            Part::Tilemap(tilemap) => reader.draw_tilemap(item, tilemap)?,
            Part::Unread { name: Some(name), reason } => match reader.placements.of(item.father)? {
                Placement::Removed => {}
                _ => reader.out.skip(name, item.key.clone(), reason.to_string())?,
            },
            _ => {}
        }
    }
    composites.into_iter().try_for_each(|(index, composite)| reader.draw_composite(index, composite))
}

impl<'a> Reader<'a, '_, '_> {
    fn name(&self, component: &Item) -> &'a str {
        self.objects.game_object(component).map_or("", |object| &object.name)
    }

    /// Where a component is, or why it is skipped. `None` if its object is deleted.
    fn pose(&mut self, component: &Item) -> Result<Option<Result<Pose, Reason>>> {
        let Some(transform) = self.objects.siblings(component).and_then(|own| own.transform) else {
            let is_deleted = component.owner.is_some_and(|owner| self.items[owner].removed);
            return Ok((!is_deleted).then(|| Err("it has no GameObject with a Transform".into())));
        };
        Ok(match self.placements.of(Some(transform))? {
            Placement::At(pose) => Some(Ok(*pose)),
            Placement::Skipped(reason) => Some(Err(reason.to_string())),
            Placement::Removed => None,
        })
    }

    /// The composite that takes a collider's shape: the one beside the collider's rigid body.
    fn composite_of(&mut self, item: &Item, collider: &Collider) -> Result<Option<(usize, &'a Collider, Operation)>> {
        let Some(operation) = collider.operation else { return Ok(None) };
        let body = self.objects.nearest(item, |it| it.motion.is_some() || it.composite.is_some(), self.out)?;
        Ok(body.and_then(|body| body.composite).map(|(index, composite)| (index, composite, operation)))
    }

    fn role(&mut self, item: &Item, collider: &Collider) -> Result<Role> {
        // A composite needs a rigid body, and level designers keep that still by making it kinematic.
        let is_scenery = matches!(collider.class.as_str(), "CompositeCollider2D" | "TilemapCollider2D");
        Ok(match self.objects.nearest(item, |it| it.motion.is_some(), self.out)?.and_then(|body| body.motion) {
            _ if collider.is_trigger => Role::Trigger,
            Some(Motion::Dynamic) => Role::Body,
            Some(Motion::Kinematic) if !is_scenery => Role::Body,
            _ => Role::Solid,
        })
    }

    /// A scene holds only the number of a layer, so that is a tag whether or not the project's settings are at hand.
    fn tags(&self, component: &Item) -> Vec<String> {
        let Some(object) = self.objects.game_object(component) else { return Vec::new() };
        let mut tags: Vec<String> = Some(object.tag.clone()).filter(|tag| tag != "Untagged").into_iter().collect();
        match object.layer {
            0 => {}
            1 => tags.push("TransparentFX".into()),
            2 => tags.push("Ignore Raycast".into()),
            4 => tags.push("Water".into()),
            5 => tags.push("UI".into()),
            layer => {
                tags.extend(self.project.layer_names.get(&layer).cloned());
                tags.push(format!("layer-{layer}"));
            }
        }
        tags
    }

    /// Hands over a component's drawing, with the role of `collider`.
    fn draw(&mut self, item: &Item, collider: &Collider, drawing: Result<Drawing, Reason>) -> Result<()> {
        let drawing = match drawing {
            Ok(drawing) => {
                let (role, properties) = (self.role(item, collider)?, self.objects.properties(item, self.out)?);
                Ok(Drawing { role: Some(role), tags: self.tags(item), properties, ..drawing })
            }
            Err(reason) => Err(reason),
        };
        self.out.draw(self.name(item), item.key.clone(), drawing)
    }

    fn draw_collider(&mut self, item: &'a Item, collider: &Collider) -> Result<()> {
        let has_tilemap = self.objects.siblings(item).is_some_and(|own| own.has_tilemap);
        let Some(pose) = self.pose(item)? else { return Ok(()) };
        let drawing = match pose {
            _ if has_tilemap && collider.class == "TilemapCollider2D" => return Ok(()),
            Err(reason) => Err(reason),
            Ok(_) if collider.disabled => Err(format!("its {} is disabled; enable it to import it", collider.class)),
            Ok(pose) if !collider.is_2d() => shapes::in_3d(collider, &pose, self.out)?,
            Ok(pose) => match (self.composite_of(item, collider)?, shapes::in_2d(collider, 0.0, &pose)) {
                (Some((index, _, operation)), Ok(figure)) => {
                    self.out.hold(128 + figure.point_count() * 16)?;
                    let member = Member { operation, order: collider.order, figure };
                    self.members.entry(index).or_default().push((member, Some(item)));
                    return Ok(());
                }
                _ => shapes::in_2d(collider, collider.edge_radius, &pose).map(|figure| drawing_of(collider, figure)),
            },
        };
        self.draw(item, collider, drawing)
    }

    fn draw_composite(&mut self, index: usize, composite: &Collider) -> Result<()> {
        let (item, members) = (&self.items[index], self.members.remove(&index).unwrap_or_default());
        let pose = match self.pose(item)? {
            Some(Ok(pose)) => pose,
            Some(Err(reason)) => return self.draw(item, composite, Err(reason)),
            None => return Ok(()),
        };
        // Members that are only merged are each truly part of the composite, so they are zones too, under their own
        // names. One that is alone on the composite's own object would only repeat the composite's name.
        let only_merges = members.iter().all(|(member, _)| member.operation == Operation::Merge);
        let stand_alone = only_merges && composite.offset_2d() == Point::default();
        let beside = members.iter().filter(|(_, source)| source.is_some_and(|it| it.owner == item.owner)).count();
        let mut takes_name = false;
        for (member, source) in &members {
            let Some(source) = source else { continue };
            if source.owner == item.owner && (!stand_alone || members.len() == 1) {
                takes_name = beside == 1 || !stand_alone;
            } else if let (true, Part::Collider(collider)) = (stand_alone, &*source.part) {
                self.draw(source, composite, Ok(drawing_of(collider, member.figure.clone())))?;
            } else {
                let reason =
                    format!("it is part of the CompositeCollider2D of {}, which is imported", quoted(self.name(item)));
                self.out.skip(self.name(source), None, reason)?;
            }
        }
        if composite.edge_radius > 0.0 {
            self.out.warn(format!("the Edge Radius of the composite {} is left out", quoted(self.name(item))));
        }
        let members = members.into_iter().map(|(member, _)| member).collect();
        let figure = composite::figure(composite, &pose, members, self.out)?;
        self.draw(item, composite, Ok(Drawing { gives_way: !takes_name, ..Drawing::new(figure) }))
    }

    fn draw_tilemap(&mut self, item: &Item, tilemap: &Tilemap) -> Result<()> {
        let (name, key) = (self.name(item), item.key.clone().unwrap_or_default());
        let collider = self.objects.siblings(item).and_then(|own| own.tilemap_collider);
        let placed = match self.pose(item)? {
            Some(Ok(pose)) => {
                let grid = self.objects.nearest(item, |it| it.grid.is_some(), self.out)?.and_then(|above| above.grid);
                let grid = grid.ok_or_else(|| "it has no Grid above it; import the scene that gives it one".to_owned());
                grid.and_then(Layout::new).map(|layout| (pose, layout)).map_err(|reason| (reason, collider.is_some()))
            }
            Some(Err(reason)) => Err((reason, false)),
            None => return Ok(()),
        };
        let (pose, layout) = match placed {
            Ok(placed) => placed,
            Err((reason, collides)) => {
                return LayerBuilder::list_unplaced(name, key, tilemap.tiles.len(), collides, reason, self.out);
            }
        };
        let mut builder = LayerBuilder::new(name, key, layout.grid.clone(), self.out)?;
        let mut is_guessed =
            self.sprites.add_tiles(tilemap, &layout, collider.is_some(), &mut builder, self.project, self.out)?;
        let offset = collider.map(Collider::offset_2d).unwrap_or_default();
        let placement = pose.flat() * Affine::shift(offset) * layout.to_local;

        let mut role = Role::Solid;
        if let Some(collider) = collider {
            role = self.role(item, collider)?;
            if let Some((index, composite, operation)) = self.composite_of(item, collider)? {
                is_guessed &= !composite::has_saved_outline(composite);
                if let Some(walls) = builder.take_walls(self.out)? {
                    let member = Member { operation, order: collider.order, figure: walls.placed(&placement) };
                    self.members.entry(index).or_default().push((member, None));
                }
            }
        }
        if is_guessed {
            self.out.warn(format!(
                "the shapes of some tiles of {} are not in the files: each blocks its sprite's rectangle, or its cell \
                 if the sprite's .meta file is missing too. For Unity's own outline, add a CompositeCollider2D and save",
                quoted(name)
            ));
        }
        let (tags, properties) = (self.tags(item), self.objects.properties(item, self.out)?);
        let without_walls = if collider.is_some() { NO_SHAPES } else { NO_COLLIDER };
        builder.finish(LayerDetails { placement, role, tags, properties, unread: None, without_walls }, self.out)
    }
}

fn drawing_of(collider: &Collider, figure: Figure) -> Drawing {
    Drawing { gives_way: collider.class == "CapsuleCollider2D", ..Drawing::new(figure) }
}
