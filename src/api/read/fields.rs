//! Request types that share groups of fields.
//!
//! `#[serde(flatten)]` would hide a group's names from the readers in `input`, which need them to forgive spellings and to
//! suggest the right one. So [`fields!`] implements `Deserialize` itself, with one list of all the names.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, Error as _, MapAccess, Visitor};
use utoipa::PartialSchema;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};

use crate::error::{Error, Result};
use crate::input::{Cap, List};

/// Declares what a query string or a body holds. The spec gets it too, as parameters or as a schema.
///
/// A field is an `Option`, a [`List`] or a [`Required`]. Another such struct `as flatten` adds its fields to this one's.
///
/// ```text
/// fields! {
///     struct MeshRequest {
///         area: AreaOptions as flatten,
///         /// Adds each zone's outline.
///         rings: Option<bool>,
///     }
/// }
/// ```
macro_rules! fields {
    ($(
        $(#[$($about:tt)*])*
        $visibility:vis struct $name:ident {
            $($(#[$($about_field:tt)*])* $field_visibility:vis $field:ident: $kind:ty $(as $flatten:ident)?,)*
        }
    )*) => {$(
        #[derive(Default, utoipa::ToSchema)]
        $(#[$($about)*])*
        $visibility struct $name {
            $($(#[$($about_field)*])* $(#[serde($flatten)] #[schema(inline)])? $field_visibility $field: $kind,)*
        }

        const _: () = {
            use $crate::api::read::{Field, as_parameters, count_names, list_names, read_group};

            const FIELDS: &[(&str, &[&str])] = &[$((stringify!($field), <$kind as Field>::NAMES)),*];

            impl Field for $name {
                const NAMES: &[&str] = &list_names::<{ count_names(FIELDS) }>(FIELDS);

                fn read<'de, A: serde::de::MapAccess<'de>>(&mut self, mut index: usize, map: &mut A) -> Result<(), A::Error> {
                    $(
                        match index.checked_sub(<$kind as Field>::NAMES.len().max(1)) {
                            None => return self.$field.read(index, map),
                            Some(rest) => index = rest,
                        }
                    )*
                    Err(serde::de::Error::custom(format_args!("a field is {index} past the last")))
                }

                fn join(self, body: Self, _: &str) -> $crate::error::Result<Self> {
                    Ok(Self { $($field: Field::join(self.$field, body.$field, stringify!($field))?),* })
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    read_group(deserializer)
                }
            }

            impl utoipa::IntoParams for $name {
                fn into_params(
                    _: impl Fn() -> Option<utoipa::openapi::path::ParameterIn>,
                ) -> Vec<utoipa::openapi::path::Parameter> {
                    as_parameters::<Self>()
                }
            }
        };
    )*};
}
pub(crate) use fields;

/// One field of a request, or a group of them.
pub trait Field: Default {
    /// A group's names, with those of the groups in it. Empty for one field.
    const NAMES: &[&str] = &[];

    /// Takes the next value of `map`. For a group, it is that of `NAMES[index]`.
    fn read<'de, A: MapAccess<'de>>(&mut self, index: usize, map: &mut A) -> Result<(), A::Error>;

    /// Joins what the query string says of the field `name` with what the body says.
    fn join(self, body: Self, name: &str) -> Result<Self>;

    /// As [`Self::join`], for a group. Lists add up, and other fields must agree.
    fn joined(self, body: Self) -> Result<Self> {
        self.join(body, "")
    }
}

impl<T: DeserializeOwned + PartialEq> Field for Option<T> {
    fn read<'de, A: MapAccess<'de>>(&mut self, _: usize, map: &mut A) -> Result<(), A::Error> {
        map.next_value().map(|value| *self = value)
    }

    fn join(self, body: Self, name: &str) -> Result<Self> {
        match (self, body) {
            (Some(query), Some(body)) if query != body => {
                Err(Error::invalid(name, format!("the query string and the body disagree about {name}; give it once")))
            }
            (query, body) => Ok(query.or(body)),
        }
    }
}

impl<T: DeserializeOwned, C: Cap> Field for List<T, C> {
    fn read<'de, A: MapAccess<'de>>(&mut self, _: usize, map: &mut A) -> Result<(), A::Error> {
        map.next_value().map(|list| *self = list)
    }

    fn join(self, mut body: Self, _: &str) -> Result<Self> {
        body.splice(..0, self);
        Ok(body)
    }
}

/// The part of a body that cannot be left out.
pub struct Required<T>(pub Option<T>);

impl<T> Required<T> {
    pub fn called(self, name: &str) -> Result<T> {
        self.0.ok_or_else(|| Error::invalid(name, format!("{name} is required")))
    }
}

impl<T> Default for Required<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: DeserializeOwned> Field for Required<T> {
    fn read<'de, A: MapAccess<'de>>(&mut self, _: usize, map: &mut A) -> Result<(), A::Error> {
        map.next_value().map(|value| self.0 = Some(value))
    }

    fn join(self, body: Self, _: &str) -> Result<Self> {
        Ok(body)
    }
}

/// Each of a struct's own fields: its name, and the names in it if it is a group.
type Declared = &'static [(&'static str, &'static [&'static str])];

pub const fn count_names(mut fields: Declared) -> usize {
    let mut count = 0;
    while let [(_, in_group), rest @ ..] = fields {
        count += if in_group.is_empty() { 1 } else { in_group.len() };
        fields = rest;
    }
    assert!(count <= u64::BITS as usize, "`read_group` keeps a bit for each name");
    count
}

pub const fn list_names<const COUNT: usize>(mut fields: Declared) -> [&'static str; COUNT] {
    let (mut names, mut count) = ([""; COUNT], 0);
    while let [(own, in_group), rest @ ..] = fields {
        let mut next = if in_group.is_empty() { std::slice::from_ref(own) } else { *in_group };
        while let [name, later @ ..] = next {
            names[count] = name;
            (count, next) = (count + 1, later);
        }
        fields = rest;
    }
    names
}

pub fn read_group<'de, T: Field, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_struct("request", T::NAMES, GroupVisitor(PhantomData))
}

struct GroupVisitor<T>(PhantomData<T>);

impl<'de, T: Field> Visitor<'de> for GroupVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let (mut group, mut seen) = (T::default(), 0_u64);
        while let Some(index) = map.next_key_seed(IndexAmong(T::NAMES))? {
            if seen & 1 << index != 0 {
                return Err(A::Error::duplicate_field(T::NAMES[index]));
            }
            seen |= 1 << index;
            group.read(index, &mut map)?;
        }
        Ok(group)
    }
}

/// Reads a key as its place among these names.
struct IndexAmong(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for IndexAmong {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for IndexAmong {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: serde::de::Error>(self, key: &str) -> Result<usize, E> {
        self.0.iter().position(|name| *name == key).ok_or_else(|| E::unknown_field(key, self.0))
    }
}

/// The group as one parameter with no name, which `server/openapi` spreads into one for each field.
pub fn as_parameters<T: PartialSchema>() -> Vec<Parameter> {
    vec![ParameterBuilder::new().parameter_in(ParameterIn::Query).schema(Some(T::schema())).build()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{self, cap};

    fields! {
        struct Inner {
            near_x: Option<f64>,
            #[schema(value_type = Vec<String>)]
            tag: List<String, cap::Names>,
        }

        struct Outer {
            first: Option<bool>,
            inner: Inner as flatten,
            last: Option<usize>,
        }
    }

    fn body(json: &str) -> Result<Outer> {
        input::from_json(json.as_bytes(), &crate::Limits::default())
    }

    #[test]
    fn the_fields_of_a_group_are_read_as_the_requests_own() {
        let query: Outer = input::from_query("last=3&tag=a&NearX=1.5").unwrap();
        let Outer { first, inner, last } = query.joined(body(r#"{"Tag": "b", "first": true}"#).unwrap()).unwrap();
        assert_eq!((first, inner.near_x, last), (Some(true), Some(1.5), Some(3)));
        assert_eq!(*inner.tag, ["a", "b"]);
    }

    #[test]
    fn an_error_names_the_field_and_never_its_group() {
        let refusal = |json| body(json).err().unwrap().detail;
        assert_eq!(refusal(r#"{"nera_x": 1}"#), r#"nera_x is not a known field; did you mean "near_x"?"#);
        assert_eq!(refusal(r#"{"inner": {}}"#), "inner is not a known field; use one of: first, near_x, tag, last");
        assert_eq!(refusal(r#"{"tag": [], "Tag": []}"#), "tag is given more than once");
        let query: Outer = input::from_query("near_x=1").unwrap();
        assert_eq!(query.joined(body(r#"{"near_x": 2}"#).unwrap()).err().unwrap().field.unwrap(), "near_x");
    }
}
