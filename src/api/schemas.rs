//! The OpenAPI schemas of the engine's types that are read or written by hand, and so cannot derive theirs.

use utoipa::openapi::schema::{AnyOfBuilder, ArrayBuilder, KnownFormat, ObjectBuilder, SchemaFormat, SchemaType, Type};
use utoipa::openapi::{Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::input::{Ring, SeedText};
use crate::position::Position;
use crate::zone::{Scale, WorldPoint};

impl PartialSchema for Position {
    fn schema() -> RefOr<Schema> {
        let number = || ObjectBuilder::new().schema_type(Type::Number);
        let schema = AnyOfBuilder::new()
            .description(Some(
                "A point. Two bare numbers are in the plane's axes; three, or named ones, are world axes. \
                 Other keys of an object are ignored. Text is Godot's `(1.5, 2)`.",
            ))
            .item(ArrayBuilder::new().items(number()).min_items(Some(2)).max_items(Some(3)))
            // The points of replies, so that a generated client can send one back.
            .item(Ref::from_schema_name(WorldPoint::name()))
            .item(Ref::from_schema_name("TaggedPoint"))
            .item(ObjectBuilder::new().schema_type(Type::String));
        Schema::AnyOf(schema.build()).into()
    }
}

impl ToSchema for Position {}

impl PartialSchema for Ring {
    fn schema() -> RefOr<Schema> {
        let points = || ArrayBuilder::new().items(Ref::from_schema_name(Position::name()));
        let schema = AnyOfBuilder::new()
            .description(Some(
                "Points in order: open or closed, in either direction. Text is Godot's `[(0, 0), (4, 0), (0, 3)]`.",
            ))
            .item(points())
            .item(ObjectBuilder::new().property("points", points()).required("points"))
            .item(ObjectBuilder::new().schema_type(Type::String));
        Schema::AnyOf(schema.build()).into()
    }
}

impl ToSchema for Ring {}

impl PartialSchema for SeedText {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(SchemaType::from_iter([Type::String, Type::Number]))
            .description(Some("Any text, up to 1 KiB. A number counts as its digits."))
            .into()
    }
}

impl ToSchema for SeedText {}

impl PartialSchema for Scale {
    fn schema() -> RefOr<Schema> {
        let schema = AnyOfBuilder::new()
            .description(Some(
                "One number for every axis, or a point. As a transform's scale it may be negative, and absent axes are 1.",
            ))
            .item(ObjectBuilder::new().schema_type(Type::Number))
            .item(Ref::from_schema_name(Position::name()));
        Schema::AnyOf(schema.build()).into()
    }
}

impl ToSchema for Scale {}

impl PartialSchema for WorldPoint {
    fn schema() -> RefOr<Schema> {
        let double = Some(SchemaFormat::KnownFormat(KnownFormat::Double));
        let number = || ObjectBuilder::new().schema_type(Type::Number).format(double.clone());
        ObjectBuilder::new()
            .description(Some(
                "A point in world axes: the two of the zone's plane, and the third when the height is known.",
            ))
            .property("x", number())
            .property("y", number())
            .property("z", number())
            .into()
    }
}

impl ToSchema for WorldPoint {}
