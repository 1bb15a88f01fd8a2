//! How games mark walls in editors that know nothing of physics: by a name, or by a property that is true.

use serde_json::Value;

use super::drawing::Properties;

/// `collision`, `collider` and `collidable` in their forms, and the Spanish and Portuguese spelling.
const COLLISION_STEMS: &[&str] = &["collis", "collid", "colis"];
const OBSTACLE_WORDS: &[&str] =
    &["solid", "solids", "wall", "walls", "blocked", "blocking", "impassable", "obstacle", "obstacles"];
/// What a property that is false on walls is called.
const PASSAGE_WORDS: &[&str] = &["walkable", "passable", "iswalkable", "ispassable", "canwalk"];
/// What a layer of collisions may hold that does not block.
const OPENING_WORDS: &[&str] = &["ladder", "ladders", "rope", "vine", "climbable", "walkable", "empty", "air"];
const NEGATIONS: &[&str] = &["no", "non", "not", "without", "ignore", "disable"];

/// Whether a layer's or class's name says collision, as `Collision`, `trees-collisions` and `wallColliders` do.
pub fn names_collision(name: &str) -> bool {
    let words = words(name);
    let is_collision = |word: &String| COLLISION_STEMS.iter().any(|stem| word.starts_with(stem));
    words.iter().any(is_collision) && !words.iter().any(|word| NEGATIONS.contains(&word.as_str()))
}

/// Whether a name is nothing but a word for an obstacle, as `solid`, `IsCellBlocked` and `ge_collide` are.
pub fn names_obstacle(name: &str) -> bool {
    match &words(name)[..] {
        [word] => OBSTACLE_WORDS.contains(&word.as_str()) || names_collision(word),
        // `ge` is the prefix of the Grid Engine plugin for Phaser.
        [prefix, word] => matches!(prefix.as_str(), "is" | "has" | "ge") && names_obstacle(word),
        [prefix, thing, word] => prefix == "is" && matches!(thing.as_str(), "cell" | "tile") && names_obstacle(word),
        _ => false,
    }
}

pub fn names_opening(name: &str) -> bool {
    OPENING_WORDS.contains(&words(name).concat().as_str())
}

/// What properties such as `collides` say, if there are any.
pub fn blocks(properties: &Properties) -> Option<bool> {
    let marks = properties.iter().filter(|(name, _)| names_obstacle(name));
    let mut passages = properties.iter().filter(|(name, _)| PASSAGE_WORDS.contains(&words(name).concat().as_str()));
    let is_shut = passages.any(|(_, value)| truth(value) == Some(false));
    marks.filter_map(|(_, value)| truth(value)).max().or(is_shut.then_some(true))
}

/// Whether a property says that the shape is entered, and not bumped into.
pub fn is_trigger(properties: &Properties) -> bool {
    let is_mark = |name: &str| matches!(words(name).concat().as_str(), "trigger" | "istrigger" | "sensor" | "issensor");
    properties.iter().any(|(name, value)| truth(value) == Some(true) && is_mark(name))
}

/// Before Tiled 0.16, every property was text.
fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(value) => Some(*value),
        Value::String(text) => text.to_ascii_lowercase().parse().ok(),
        _ => None,
    }
}

/// In lower case. A word ends at anything but a letter, and before a capital that follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.chars().take(256) {
        let continues = previous.is_alphabetic() && !(previous.is_lowercase() && character.is_uppercase());
        match words.last_mut() {
            _ if !character.is_alphabetic() => {}
            Some(word) if continues => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous = character;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collision_is_found_in_any_spelling_unless_it_is_denied() {
        for name in ["Collision", "COLLISIONS", "trees-collisions-over", "wallColliders", "collide_2", "Colisiones"] {
            assert!(names_collision(name), "{name}");
        }
        for name in ["Ground", "Walls", "no collision", "NonCollidable", "nocollision", "Collectibles"] {
            assert!(!names_collision(name), "{name}");
        }
    }

    #[test]
    fn a_property_marks_an_obstacle_only_if_that_is_all_it_says() {
        assert!(["collides", "isSolid", "ge_collide", "blocked"].into_iter().all(names_obstacle));
        assert!(!["collides_up", "wall_jump", "solid color"].into_iter().any(names_obstacle));
    }
}
