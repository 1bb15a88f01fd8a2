//! Goes through a scene's colliders and tilemaps, and hands over the zone of each.

use std::collections::{BTreeMap, HashMap};

use super::collider::{Collider, Operation};
use super::composite::{self, Member};
use super::navigation;
use super::objects::Objects;
use super::part::{Motion, Part};
use super::physics::BUILT_IN_LAYERS;
use super::placement::{Placement, Placements, Pose};
use super::project::Project;
use super::scene::Item;
use super::shapes;
use super::tilemap::Tilemap;
use super::tiles::{Layout, Sprites};
use crate::error::Result;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::blocking::{self, Bearer, Contact};
use crate::import::collector::Collector;
use crate::import::compound;
use crate::import::drawing::{Drawing, ONE_WAY, Role};
use crate::import::fence;
use crate::import::figure::Figure;
use crate::import::link::DrawnLink;
use crate::import::refusal::Reason;
use crate::import::tiles::{LayerBuilder, LayerDetails};
use crate::input::quoted;

const NO_COLLIDER: &str =
    "it is a Tilemap with no enabled TilemapCollider2D, which would make it a wall, as --solid does";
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
    let is_plain =
        |item: &Item| matches!(&*item.part, Part::Collider(it) if it.class != "CompositeCollider2D" || it.disabled);
    let mut colliders = HashMap::<usize, Vec<&Item>>::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.removed && is_plain(item)) {
        colliders.entry(item.owner.unwrap_or(index)).or_default().push(item);
    }
    let mut composites = Vec::new();
    for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.removed) {
        match &*item.part {
            Part::Collider(collider) if collider.class == "CompositeCollider2D" && !collider.disabled => {
                composites.push((index, collider));
            }
            Part::Collider(_) => {
                reader.draw_colliders(&colliders.remove(&item.owner.unwrap_or(index)).unwrap_or_default())?
            }
            Part::Tilemap(tilemap) => reader.draw_tilemap(item, tilemap)?,
            Part::Unread { name: Some(name), reason } => match reader.placements.of(item.father)? {
                Placement::Removed => {}
                placement => {
                    if matches!(placement, Placement::At(_)) && !reader.is_carried(item.father)? {
                        reader.out.note_unread_ground(name, reason, false);
                    }
                    reader.out.skip(name, item.key.clone(), reason.to_string())?;
                }
            },
            Part::Link(link) => reader.draw_link(item, link)?,
            part => reader.list_navigation(item, part)?,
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

    /// Whether a transform is part of something that moves.
    fn is_carried(&mut self, transform: Option<usize>) -> Result<bool> {
        let Some(transform) = transform.map(|index| &self.items[index]) else { return Ok(false) };
        Ok(self.objects.nearest(transform, |it| it.motion.is_some_and(|it| it != Motion::Static), self.out)?.is_some())
    }

    fn list_navigation(&mut self, item: &Item, part: &Part) -> Result<()> {
        let Some(reason) = navigation::omission(part) else { return Ok(()) };
        let name = Some(self.name(item)).filter(|name| !name.is_empty()).unwrap_or("NavMesh");
        if reason == navigation::BAKED {
            self.out.note_unread_ground(name, reason, true);
        }
        self.out.skip(name, None, reason.into())
    }

    fn draw_link(&mut self, item: &Item, link: &navigation::Link) -> Result<()> {
        let Some(pose) = self.pose(item)? else { return Ok(()) };
        let mut ends = Vec::new();
        for (index, transform) in item.ends.into_iter().enumerate() {
            ends.push(match (transform.map(|it| self.placements.of(Some(it))).transpose()?, &pose, link.points) {
                (_, Err(reason), _) => Err(reason.clone()),
                _ if link.is_disabled || link.is_deactivated => {
                    Err("it is switched off; enable and activate it".into())
                }
                (Some(Placement::At(own)), ..) => Ok(own.map.origin),
                (Some(Placement::Skipped(reason)), ..) => Err(format!("at one of its ends, {reason}")),
                (_, Ok(pose), Some(points)) => Ok(pose.without_scale().apply(points[index])),
                _ => Err("it lacks the transform at one of its ends".into()),
            });
        }
        let (tags, properties) = (self.tags(item), self.objects.properties(item, self.out)?);
        let drawn = ends.into_iter().collect::<Result<Vec<_>, Reason>>().map(|ends| DrawnLink {
            ends: [ends[0], ends[1]],
            is_3d: true,
            one_way: link.one_way,
            toll: 0.0,
            rate: link.rate(),
            radius: navigation::AGENT_RADIUS + link.width.abs() / 2.0,
            tags,
            properties,
        });
        self.out.add_link(self.name(item), item.key.clone(), drawn)
    }

    /// As [`Self::pose`], for a component that takes part in the physics.
    fn pose_in_physics(&mut self, component: &Item) -> Result<Option<Result<Pose, Reason>>> {
        let pose = self.pose(component)?;
        let Some(Ok(_)) = pose else { return Ok(pose) };
        let body = self.objects.nearest(component, |it| it.motion.is_some(), self.out)?;
        let is_off = body.is_some_and(|body| body.is_unsimulated);
        Ok(if is_off {
            Some(Err("its Rigidbody2D is not simulated; tick Simulated to import it".into()))
        } else {
            pose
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
            _ if collider.is_obstacle() => Role::Solid,
            Some(Motion::Dynamic) => Role::Body,
            Some(Motion::Kinematic) if !is_scenery => Role::Body,
            _ => Role::Solid,
        })
    }

    /// A scene holds only the number of a layer, so that is a tag whether or not the project's settings are at hand.
    fn tags(&self, component: &Item) -> Vec<String> {
        let Some(object) = self.objects.game_object(component) else { return Vec::new() };
        let mut tags: Vec<String> = Some(object.tag.clone()).filter(|tag| tag != "Untagged").into_iter().collect();
        if let Some(&(_, name)) = BUILT_IN_LAYERS.iter().find(|&&(layer, _)| layer == object.layer) {
            tags.push(name.into());
        } else if object.layer != 0 {
            tags.extend(self.project.layer_names.get(&object.layer).cloned());
            tags.push(format!("layer-{}", object.layer));
        }
        tags
    }

    fn contact(&self, item: &Item, collider: &Collider, role: Role) -> Option<Contact> {
        let project = &*self.project;
        let matrix = if collider.is_2d() { &project.collisions_2d } else { &project.collisions_3d };
        let layer = self.objects.game_object(item).filter(|_| !collider.is_obstacle())?.layer;
        Some(matrix.contact(collider, layer, role, &project.layer_names))
    }

    /// The tags of a component whose shape `collider` brings into the physics.
    fn physical_tags(&self, item: &Item, collider: &Collider) -> Vec<String> {
        let is_platform = self.objects.siblings(item).is_some_and(|own| own.has_one_way_platform);
        self.tags(item)
            .into_iter()
            .chain((is_platform && collider.is_used_by_effector).then(|| ONE_WAY.into()))
            .collect()
    }

    /// Gives a component's drawing the role of `collider`, and its object's tags and fields.
    fn describe(&mut self, item: &Item, collider: &Collider, drawing: Drawing) -> Result<Drawing> {
        let (role, properties) = (self.role(item, collider)?, self.objects.properties(item, self.out)?);
        let (tags, contact) = (self.physical_tags(item, collider), self.contact(item, collider, role));
        Ok(Drawing { role: Some(role), tags, properties, contact, ..drawing })
    }

    fn draw(&mut self, item: &Item, collider: &Collider, drawing: Result<Drawing, Reason>) -> Result<()> {
        let drawing = match drawing {
            Ok(drawing) => Ok(self.describe(item, collider, drawing)?),
            Err(reason) => Err(reason),
        };
        self.out.draw(self.name(item), item.key.clone(), drawing)
    }

    /// The colliders of one object are one zone, under the key of the first.
    fn draw_colliders(&mut self, items: &[&'a Item]) -> Result<()> {
        let mut members = Vec::new();
        for &item in items {
            let Part::Collider(collider) = &*item.part else { continue };
            match self.shape(item, collider)? {
                Some(Ok(drawing)) if !collider.is_obstacle() => {
                    let (name, key) = (self.name(item).into(), item.key.clone());
                    members.push(compound::Member { name, key, drawing: self.describe(item, collider, drawing)? });
                }
                Some(drawing) => self.draw(item, collider, drawing.map(|it| Drawing { gives_way: true, ..it }))?,
                None => {}
            }
        }
        let Some((name, key)) = members.first().map(|first| (first.name.clone(), first.key.clone())) else {
            return Ok(());
        };
        compound::draw(&name, key, members, self.out)
    }

    /// `None` for a collider that is deleted, or that a tilemap or a composite stands for.
    fn shape(&mut self, item: &'a Item, collider: &Collider) -> Result<Option<Result<Drawing, Reason>>> {
        let has_tilemap = self.objects.siblings(item).is_some_and(|own| own.has_tilemap);
        let pose = if collider.is_2d() { self.pose_in_physics(item)? } else { self.pose(item)? };
        let Some(pose) = pose else { return Ok(None) };
        Ok(Some(match pose {
            _ if has_tilemap && collider.class == "TilemapCollider2D" => return Ok(None),
            Err(reason) => Err(reason),
            Ok(_) if collider.disabled => Err(format!("its {} is disabled; enable it to import it", collider.class)),
            Ok(_) if collider.is_obstacle() && !collider.carves => {
                Err("agents only steer around its NavMeshObstacle, which does not carve".into())
            }
            Ok(pose) if !collider.is_2d() => {
                let shadow = shapes::in_3d(collider, &pose, self.out)?;
                if let (Err(reason), Role::Solid) = (&shadow, self.role(item, collider)?) {
                    self.out.note_unread_ground(self.name(item), reason, true);
                }
                shadow
            }
            Ok(pose) if collider.class == "EdgeCollider2D" => {
                Ok(Drawing { gives_way: true, ..Drawing::new(shapes::edge(collider, &pose, self.out)?) })
            }
            Ok(pose) => match (self.composite_of(item, collider)?, shapes::in_2d(collider, 0.0, &pose)) {
                (Some((index, _, operation)), Ok(figure)) => {
                    self.out.hold(128 + figure.point_count() * 16)?;
                    let member = Member { operation, order: collider.order, figure };
                    self.members.entry(index).or_default().push((member, Some(item)));
                    return Ok(None);
                }
                _ => shapes::in_2d(collider, collider.edge_radius, &pose).map(|figure| drawing_of(collider, figure)),
            },
        }))
    }

    /// Outlines are the default, and most are meant as blocks. Those that most of the scene's bodies are in are an arena.
    fn is_fence(&mut self, item: &Item, composite: &Collider, figure: &Figure) -> Result<bool> {
        if !composite.is_hollow || self.role(item, composite)? != Role::Solid {
            return Ok(false);
        }
        let bodies =
            Vec::from_iter(self.out.drawn.iter().filter(|it| it.role == Some(Role::Body)).map(|it| it.bounds.center()));
        self.out.spend(self.out.drawn.len() + bodies.len() * figure.point_count() / 4)?;
        Ok(2 * bodies.iter().filter(|&&body| figure.holds(body)).count() > bodies.len())
    }

    fn draw_composite(&mut self, index: usize, composite: &Collider) -> Result<()> {
        let (item, members) = (&self.items[index], self.members.remove(&index).unwrap_or_default());
        let pose = match self.pose_in_physics(item)? {
            Some(Ok(pose)) => pose,
            Some(Err(reason)) => return self.draw(item, composite, Err(reason)),
            None => return Ok(()),
        };
        let mut figure =
            composite::figure(composite, &pose, members.iter().map(|(member, _)| member).collect(), self.out)?;
        let is_fence = self.is_fence(item, composite, &figure)?;
        if is_fence {
            figure = fence::figure(&fence::around(figure), fence::IN_METRES, self.out)?;
        }
        // Members that are only merged are each truly part of the composite, so they are zones too, under their own
        // names. One that is alone on the composite's own object would only repeat the composite's name.
        let only_merges = members.iter().all(|(member, _)| member.operation == Operation::Merge);
        let stand_alone = only_merges && !is_fence && composite.offset_2d() == Point::default();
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
        self.draw(item, composite, Ok(Drawing { gives_way: !takes_name, ..Drawing::new(figure) }))
    }

    fn draw_tilemap(&mut self, item: &Item, tilemap: &Tilemap) -> Result<()> {
        let (name, key) = (self.name(item), item.key.clone().unwrap_or_default());
        let collider = self.objects.siblings(item).and_then(|own| own.tilemap_collider);
        let pose = if collider.is_some() { self.pose_in_physics(item)? } else { self.pose(item)? };
        let placed = match pose {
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
        let tags = collider.map_or_else(|| self.tags(item), |collider| self.physical_tags(item, collider));
        let properties = self.objects.properties(item, self.out)?;
        let verdict = blocking::judge(Bearer::Layer, &[&[name.into()], &tags[..]].concat(), &properties, self.out)?;
        let mut is_guessed = self.sprites.add_tiles(
            tilemap,
            &layout,
            (collider.is_some(), verdict),
            &mut builder,
            self.project,
            self.out,
        )?;
        let offset = collider.map(Collider::offset_2d).unwrap_or_default();
        let placement = pose.flat() * Affine::shift(offset) * layout.to_local;

        let (mut role, mut contact) = (Role::Solid, None);
        if let Some(collider) = collider.filter(|_| verdict != Some(true)) {
            role = self.role(item, collider)?;
            contact = self.contact(item, collider, role);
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
                 if the sprite's image or .meta file is missing too. For Unity's own outline, add a CompositeCollider2D and save",
                quoted(name)
            ));
        }
        let without_walls = if collider.is_some() { NO_SHAPES } else { NO_COLLIDER };
        builder
            .finish(LayerDetails { placement, role, contact, tags, properties, unread: None, without_walls }, self.out)
    }
}

fn drawing_of(collider: &Collider, figure: Figure) -> Drawing {
    Drawing { gives_way: collider.class == "CapsuleCollider2D", ..Drawing::new(figure) }
}
