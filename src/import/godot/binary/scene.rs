//! Spells the nodes of a binary scene as `[node]` sections.
//!
//! A scene is one dictionary, `_bundled`, of tables. In its table of nodes, each is its parent, owner, class, name and
//! instanced scene, then its properties and its groups, all as places in the other tables.

use super::reader::{Reader, damaged};
use super::value::{Spelling, quoted};
use crate::error::Result;
use crate::import::godot::syntax;

/// As a parent, none. As a class, that of the node which an instanced scene has already.
const NONE: u32 = u32::MAX >> 1;

/// On a parent, it is a path. On an instanced scene, that is a placeholder. On a property's name, its value is a node.
const FLAG: u32 = 1 << 30;

/// The rest of a name's number is the node's place among its siblings.
const NAME_BITS: u32 = (1 << 18) - 1;

/// What one item of a table takes, for each byte of its text.
const BYTES_PER_BYTE: usize = 8;

pub fn spell<'a>(reader: &mut Reader<'a>, out: &mut Spelling<'a, '_>) -> Result<()> {
    for _ in 0..reader.word()? {
        let (name, start) = (out.name(reader)?, out.text.len());
        out.value(reader)?;
        let value = out.text.split_off(start);
        if name == "_bundled" {
            out.budget.allocate(value.len().saturating_mul(BYTES_PER_BYTE))?;
            return spell_nodes(&value, out);
        }
    }
    Err(damaged("its scene has no nodes"))
}

fn spell_nodes(bundle: &str, out: &mut Spelling) -> Result<()> {
    let member = |wanted: &str| syntax::members(bundle).find(|(key, _)| key == wanted).map(|(_, value)| value);
    let table = |name| Vec::from_iter(syntax::items(member(name).unwrap_or_default()));
    let [names, values, node_paths, ids] = ["names", "variants", "node_paths", "node_ids"].map(table);
    let mut numbers = table("nodes").into_iter().map(|number| number.parse().map(i32::cast_unsigned).ok()).peekable();
    let mut base_scene = member("base_scene").and_then(|number| number.parse::<u32>().ok());
    // Of each node so far, as its children name it.
    let mut paths: Vec<String> = Vec::new();
    while numbers.peek().is_some() {
        let mut next = || numbers.next().flatten().ok_or_else(|| damaged("its table of nodes ends within a node"));
        let [parent, _owner, class, name, instance] = [next()?, next()?, next()?, next()?, next()?];
        let name = at(&names, name & NAME_BITS)?;
        let parent = match parent {
            NONE | u32::MAX => None,
            path if path & FLAG != 0 => {
                Some(syntax::text(syntax::call(at(&node_paths, path & !FLAG)?).unwrap_or_default().1))
            }
            node => Some(at(&paths, node)?.clone()),
        };
        out.push(format_args!("[node name={name}"))?;
        if class != NONE {
            out.push(format_args!(" type={}", at(&names, class)?))?;
        }
        if let Some(parent) = &parent {
            out.push(format_args!(" parent={}", quoted(parent)))?;
        }
        if let Some(id) = ids.get(paths.len()).filter(|&&id| id != "0") {
            out.push(format_args!(" unique_id={id}"))?;
        }
        if let Some(scene) = base_scene.take().or((instance != u32::MAX).then_some(instance)) {
            let key = if scene & FLAG == 0 { "instance" } else { "instance_placeholder" };
            out.push(format_args!(" {key}={}", at(&values, scene & !FLAG)?))?;
        }
        let mut properties = Vec::new();
        for _ in 0..next()? {
            properties.push((at(&names, next()? & !FLAG)?, at(&values, next()?)?));
        }
        out.push(format_args!(" groups=["))?;
        for _ in 0..next()? {
            out.push(format_args!("{},", at(&names, next()?)?))?;
        }
        out.push(format_args!("]]\n"))?;
        properties.into_iter().try_for_each(|(key, value)| out.push(format_args!("{key} = {value}\n")))?;
        let path = parent.map_or(".".into(), |parent| format!("{parent}/{}", syntax::text(name)));
        out.budget.allocate(size_of::<String>() + path.len())?;
        paths.push(path);
    }
    Ok(())
}

fn at<T>(table: &[T], place: u32) -> Result<&T> {
    table.get(place as usize).ok_or_else(|| damaged("a node names something that its scene lacks"))
}
