//! A field of a definition, which may be left out, blank or set.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

pub(super) const NAME: &str = "$field";

/// `null`, `""` and `[]` are all blank. In a whole definition that means absent, and in a patch it means removed.
#[derive(Default)]
pub enum Field<T> {
    #[default]
    Missing,
    Blank,
    Set(T),
}

impl<T> Field<T> {
    /// The field's value after this patch to it.
    pub fn over(self, old: Option<T>) -> Option<T> {
        match self {
            Self::Missing => old,
            Self::Blank => None,
            Self::Set(new) => Some(new),
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Field<U> {
        match self {
            Self::Missing => Field::Missing,
            Self::Blank => Field::Blank,
            Self::Set(new) => Field::Set(convert(new)),
        }
    }

    /// The field's value after this patch to it, where `merge` combines a new value with the old one.
    pub fn merge<U, E>(self, old: Option<U>, merge: impl FnOnce(T, Option<U>) -> Result<U, E>) -> Result<Option<U>, E> {
        match self {
            Self::Missing => Ok(old),
            Self::Blank => Ok(None),
            Self::Set(new) => merge(new, old).map(Some),
        }
    }

    /// Whether it is there, without its value.
    pub fn presence(&self) -> Field<()> {
        match self {
            Self::Missing => Field::Missing,
            Self::Blank => Field::Blank,
            Self::Set(_) => Field::Set(()),
        }
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Set(_))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(NAME, FieldVisitor(PhantomData))
    }
}

struct FieldVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for FieldVisitor<T> {
    type Value = Field<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a field of a definition")
    }

    fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Field::Blank)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        T::deserialize(deserializer).map(Field::Set)
    }
}
