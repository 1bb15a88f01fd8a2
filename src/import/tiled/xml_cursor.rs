//! Moves through the elements of an XML file as a stream.

use std::fmt::Display;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::error::{Error, Result};
use crate::import::refusal::{Reason, excerpt, invalid_line};

const ENTITY: &str = "an & starts an entity that is not one of XML's own; write a plain & as &amp;";

pub fn number(text: &str) -> Result<f64, Reason> {
    text.trim().parse().map_err(|_| format!("{:?} is not a number", excerpt(text)))
}

/// A cursor that moves through elements and refuses entities.
pub struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    depth: usize,
    /// The last offset whose line was asked for, and that line.
    counted: (usize, usize),
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, text, depth: 0, counted: (0, 1) }
    }

    pub fn root(&mut self, name: &str) -> Result<BytesStart<'a>> {
        match self.child()? {
            Some(root) if root.name().0 == name => Ok(root),
            Some(root) => Err({
                let found = excerpt(root.name().0);
                self.error(format!("expected a Tiled <{name}>, not <{found}>; no other kind of XML is read"))
            }),
            None => Err(self.error(format!("there is no <{name}>; the file may be cut short"))),
        }
    }

    /// Enters the current element's next child, or leaves the element if it has no more.
    pub fn child(&mut self) -> Result<Option<BytesStart<'a>>> {
        self.child_after(None)
    }

    /// As [`Self::child`], adding the text on the way to `content`.
    pub fn child_after(&mut self, mut content: Option<&mut String>) -> Result<Option<BytesStart<'a>>> {
        loop {
            let event = self.reader.read_event();
            let piece = match event.map_err(|cause| self.error(format!("the XML is broken or cut short: {cause}")))? {
                Event::Start(element) => {
                    self.depth += 1;
                    return Ok(Some(element));
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(None);
                }
                Event::Eof if self.depth == 0 => return Ok(None),
                Event::Eof => return Err(self.error("the file ends inside an element; it is cut short")),
                // Old maps name Tiled's DTD, which is harmless, and is never fetched.
                Event::DocType(declaration) if declaration.contains("<!ENTITY") => {
                    return Err(self.error("XML entities are not allowed; remove each <!ENTITY> from the DOCTYPE"));
                }
                Event::GeneralRef(name) => match escape::unescape(&format!("&{};", &*name)) {
                    Ok(text) => text.into_owned().into(),
                    Err(_) => return Err(self.error(ENTITY)),
                },
                Event::Text(text) if content.is_some() => text.xml10_content(),
                Event::CData(text) => text.xml10_content(),
                _ => continue,
            };
            if let Some(content) = &mut content {
                content.push_str(&piece);
            }
        }
    }

    /// Leaves the current element.
    pub fn skip(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth.max(1) {
            self.child()?;
        }
        Ok(())
    }

    /// The numbers in an element's attributes.
    pub fn numbers<const N: usize>(&mut self, element: &BytesStart, names: [&str; N]) -> Result<[Option<f64>; N]> {
        let mut numbers = [None; N];
        for (slot, text) in numbers.iter_mut().zip(self.attributes(element, names)?) {
            *slot = text.map(|text| number(&text)).transpose().map_err(|reason| self.error(reason))?;
        }
        Ok(numbers)
    }

    /// The texts of an element's attributes, empty where it has none.
    pub fn texts<const N: usize>(&mut self, element: &BytesStart, names: [&str; N]) -> Result<[String; N]> {
        Ok(self.attributes(element, names)?.map(Option::unwrap_or_default))
    }

    pub fn attributes<const N: usize>(
        &mut self,
        element: &BytesStart,
        names: [&str; N],
    ) -> Result<[Option<String>; N]> {
        let mut values = [const { None }; N];
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| self.error(format!("an attribute is broken: {cause}")))?;
            if let Some(index) = names.iter().position(|name| *name == attribute.key.0) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| self.error(ENTITY))?;
                values[index] = Some(value.into_owned());
            }
        }
        Ok(values)
    }

    pub fn line(&mut self) -> usize {
        let (from, line) = self.counted;
        let to = (self.reader.buffer_position() as usize).clamp(from, self.text.len());
        self.counted = (to, line + self.text.as_bytes()[from..to].iter().filter(|&&byte| byte == b'\n').count());
        self.counted.1
    }

    pub fn error(&mut self, cause: impl Display) -> Error {
        invalid_line(self.line(), excerpt(&cause.to_string()))
    }
}
