//! Spells the values of a binary resource as text.

use std::fmt::{self, Write};

use super::reader::{Reader, damaged};
use crate::budget::Budget;
use crate::error::Result;

const MAX_DEPTH: usize = 64;

/// The top bit of a name's number says that the name itself follows. That of a count means nothing here.
const TOP_BIT: u32 = 1 << 31;

/// The text so far.
pub struct Spelling<'a, 'b> {
    pub text: String,
    names: &'a [&'a str],
    has_doubles: bool,
    /// The version of the binary format.
    format: u32,
    depth: usize,
    pub budget: &'b mut Budget,
}

/// The kinds of number in a vector or a packed array. A `Real` is as wide as the engine was built for.
#[derive(Clone, Copy)]
enum Number {
    Byte,
    Int,
    Long,
    Float,
    Double,
    Real,
}

/// Text as Godot quotes it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl<'a, 'b> Spelling<'a, 'b> {
    pub fn new(names: &'a [&'a str], has_doubles: bool, format: u32, budget: &'b mut Budget) -> Self {
        Self { text: String::new(), names, has_doubles, format, depth: 0, budget }
    }

    pub fn push(&mut self, text: fmt::Arguments) -> Result<()> {
        let before = self.text.len();
        // Writing to a string cannot fail.
        let _ = self.text.write_fmt(text);
        let added = self.text.len() - before;
        self.budget.spend(8 + added)?;
        // A string takes twice its length while it grows.
        Ok(self.budget.allocate(2 * added)?)
    }

    /// The name of a property, or a part of a node's path.
    pub fn name(&self, reader: &mut Reader<'a>) -> Result<&'a str> {
        match reader.word()? {
            inline if inline & TOP_BIT != 0 => reader.text_of(inline & !TOP_BIT),
            number => self.names.get(number as usize).copied().ok_or_else(|| damaged("a name is not in its table")),
        }
    }

    /// Appends the next value. The numbers are those of Godot's `VARIANT_` constants.
    pub fn value(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        use Number::{Byte, Double, Float, Int, Long, Real};
        let (name, number, width, is_array) = match reader.word()? {
            // Nothing, a callable and a signal.
            1 | 42 | 43 => return self.push(format_args!("null")),
            2 => return self.push(format_args!("{}", reader.word()? != 0)),
            3 | 23 => return self.number(reader, Int),
            4 => return self.number(reader, Real),
            40 => return self.number(reader, Long),
            41 => return self.number(reader, Double),
            5 | 44 => return self.push(format_args!("{}", quoted(reader.text()?))),
            22 => return self.node_path(reader),
            24 => return self.object(reader),
            26 => return self.nested(reader, ["{", "}"], Self::member),
            30 => return self.nested(reader, ["[", "]"], Self::value),
            34 => {
                return self.nested(reader, ["PackedStringArray(", ")"], |out, reader| {
                    out.push(format_args!("{}", quoted(reader.text()?)))
                });
            }
            10 => ("Vector2", Real, 2, false),
            11 => ("Rect2", Real, 4, false),
            12 => ("Vector3", Real, 3, false),
            13 => ("Plane", Real, 4, false),
            14 => ("Quaternion", Real, 4, false),
            15 => ("AABB", Real, 6, false),
            16 => ("Basis", Real, 9, false),
            17 => ("Transform3D", Real, 12, false),
            18 => ("Transform2D", Real, 6, false),
            20 => ("Color", Float, 4, false),
            45 => ("Vector2i", Int, 2, false),
            46 => ("Rect2i", Int, 4, false),
            47 => ("Vector3i", Int, 3, false),
            50 => ("Vector4", Real, 4, false),
            51 => ("Vector4i", Int, 4, false),
            52 => ("Projection", Real, 16, false),
            31 => ("PackedByteArray", Byte, 1, true),
            32 => ("PackedInt32Array", Int, 1, true),
            33 => ("PackedFloat32Array", Float, 1, true),
            35 => ("PackedVector3Array", Real, 3, true),
            36 => ("PackedColorArray", Float, 4, true),
            37 => ("PackedVector2Array", Real, 2, true),
            48 => ("PackedInt64Array", Long, 1, true),
            49 => ("PackedFloat64Array", Double, 1, true),
            53 => ("PackedVector4Array", Real, 4, true),
            kind => return Err(damaged(&format!("it has a value of the unknown kind {kind}"))),
        };
        let count = width * if is_array { u64::from(reader.word()?) } else { 1 };
        self.push(format_args!("{name}("))?;
        for index in 0..count {
            self.push(format_args!("{}", if index == 0 { "" } else { "," }))?;
            self.number(reader, number)?;
        }
        if let Byte = number {
            reader.take((count.next_multiple_of(4) - count) as usize)?;
        }
        self.push(format_args!(")"))
    }

    fn number(&mut self, reader: &mut Reader, number: Number) -> Result<()> {
        match number {
            Number::Byte => self.push(format_args!("{}", u8::from_le_bytes(reader.bytes()?))),
            Number::Int => self.push(format_args!("{}", i32::from_le_bytes(reader.bytes()?))),
            Number::Long => self.push(format_args!("{}", i64::from_le_bytes(reader.bytes()?))),
            Number::Float => self.push(format_args!("{:?}", f32::from_le_bytes(reader.bytes()?))),
            Number::Double => self.push(format_args!("{:?}", f64::from_le_bytes(reader.bytes()?))),
            Number::Real => self.number(reader, if self.has_doubles { Number::Double } else { Number::Float }),
        }
    }

    /// A count, and that many items between brackets.
    fn nested(
        &mut self,
        reader: &mut Reader<'a>,
        [open, close]: [&str; 2],
        item: fn(&mut Self, &mut Reader<'a>) -> Result<()>,
    ) -> Result<()> {
        if self.depth == MAX_DEPTH {
            return Err(damaged("its values are nested too deeply"));
        }
        self.depth += 1;
        self.push(format_args!("{open}"))?;
        for index in 0..reader.word()? & !TOP_BIT {
            self.push(format_args!("{}", if index == 0 { "" } else { "," }))?;
            item(self, reader)?;
        }
        self.depth -= 1;
        self.push(format_args!("{close}"))
    }

    fn member(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        self.value(reader)?;
        self.push(format_args!(":"))?;
        self.value(reader)
    }

    fn node_path(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        const IS_ABSOLUTE: u16 = 1 << 15;
        let (nodes, properties) = (u16::from_le_bytes(reader.bytes()?), u16::from_le_bytes(reader.bytes()?));
        self.push(format_args!("NodePath(\"{}", if properties & IS_ABSOLUTE == 0 { "" } else { "/" }))?;
        // Before version 3, one property is not counted.
        let properties = (properties & !IS_ABSOLUTE) + u16::from(self.format < 3);
        let separators = (0..nodes).map(|index| if index == 0 { "" } else { "/" }).chain((0..properties).map(|_| ":"));
        for separator in separators {
            let name = quoted(self.name(reader)?);
            self.push(format_args!("{separator}{}", &name[1..name.len() - 1]))?;
        }
        self.push(format_args!("\")"))
    }

    fn object(&mut self, reader: &mut Reader) -> Result<()> {
        match reader.word()? {
            0 => self.push(format_args!("null")),
            2 => self.push(format_args!("SubResource({})", reader.word()?)),
            3 => self.push(format_args!("ExtResource({})", reader.word()?)),
            _ => Err(damaged("it refers to a resource in an unknown way")),
        }
    }
}
