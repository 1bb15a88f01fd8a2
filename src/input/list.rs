//! A list with a limit on its length, so that reading stops there and not after the whole body is in memory.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

use crate::limits::{Limit, Limits};

/// A list that a body may make only as long as `C` allows. A query string is too short to need that.
#[derive(Clone)]
pub struct List<T, C>(Vec<T>, PhantomData<C>);

/// Which limit a [`List`] has. Its name is what the list asks the reader for.
pub trait Cap {
    const NAME: &str;
}

/// These lists are copied and sorted before a request becomes a heavy job.
const NAMES: Limit = Limit::fixed(10_000, "ids or tags in a list");

macro_rules! caps {
    (|$limits:ident| $($cap:ident: $limit:expr,)*) => {
        pub mod cap {
            $(
                #[derive(Clone)]
                pub struct $cap;

                impl super::Cap for $cap {
                    const NAME: &str = concat!("$list of ", stringify!($cap));
                }
            )*
        }

        /// The limit of the cap with this name, if it is one.
        #[inline]
        pub(super) fn limit_of<'a>(name: &str, $limits: &'a Limits) -> Option<&'a Limit> {
            match name {
                $(cap::$cap::NAME => Some($limit),)*
                _ => None,
            }
        }
    };
}

caps! { |limits|
    Avoid: &limits.avoid,
    Names: &NAMES,
    Points: &limits.points,
    Queries: &limits.queries,
    Tags: &limits.tags,
}

impl<T, C> Default for List<T, C> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<T, C> Deref for List<T, C> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T, C> DerefMut for List<T, C> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T, C> From<List<T, C>> for Vec<T> {
    fn from(list: List<T, C>) -> Self {
        list.0
    }
}

impl<T, C> IntoIterator for List<T, C> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'de, T: Deserialize<'de>, C: Cap> Deserialize<'de> for List<T, C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(C::NAME, ListVisitor(PhantomData)).map(|items| Self(items, PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_seq(self)
    }

    /// Unlike in a `Vec`'s own loop, reading an item is sure to be inlined, so a point never leaves the registers.
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(PhantomData)? {
            list.push(item);
        }
        Ok(list)
    }
}
