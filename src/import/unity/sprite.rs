//! The physics shapes of an image's sprites, from its `.meta` file.

use std::collections::HashMap;

use super::fields::{Assignment, Origin};
use super::yaml::documents;
use crate::geometry::Point;
use crate::import::affine::Affine;
use crate::import::figure::Figure;
use crate::import::refusal::Reason;
use crate::zone::FillRule;

/// The `fileID` of the sprite of an image that has only one.
const ONLY_SPRITE: i64 = 21_300_000;

/// The pivot of each alignment, as a fraction of the sprite from its bottom left. Any other alignment is custom.
const PIVOTS: [[f64; 2]; 9] =
    [[0.5, 0.5], [0.0, 1.0], [0.5, 1.0], [1.0, 1.0], [0.0, 0.5], [1.0, 0.5], [0.0, 0.0], [0.5, 0.0], [1.0, 0.0]];

/// In world units, from the sprite's pivot.
pub struct SpriteShape {
    pub figure: Figure,
    /// Whether it was drawn in the Sprite Editor. Otherwise Unity traces the image, and this is the sprite's rectangle.
    pub is_drawn: bool,
}

#[derive(Default)]
struct Sprite {
    name: String,
    id: i64,
    /// In pixels.
    size: [f64; 2],
    alignment: usize,
    pivot: [f64; 2],
    /// In pixels, from the sprite's centre.
    paths: Vec<Vec<Point>>,
}

#[derive(Default)]
struct Image {
    pixels_per_unit: f64,
    is_sheet: bool,
    /// The image as one sprite. Its size is not in the file.
    whole: Sprite,
    sprites: Vec<Sprite>,
    /// Before Unity 2019, a sprite's id is found by its name.
    ids: HashMap<String, i64>,
}

/// By `fileID`. Settings that cannot be read give none. `image_size` is asked only of an image that is one sprite.
pub fn shapes(settings: &str, image_size: impl FnOnce() -> Option<[f64; 2]>) -> HashMap<i64, SpriteShape> {
    let mut image = Image { pixels_per_unit: 100.0, ..Image::default() };
    for document in documents(settings) {
        if document.walk(|path, value| image.set(Assignment { path, value, origin: Origin::File })).is_err() {
            return HashMap::new();
        }
    }
    let Image { pixels_per_unit, is_sheet, whole, mut sprites, ids } = image;
    if !is_sheet {
        // Without the size, only a pivot at the centre has a known place.
        let size = image_size().or((whole.alignment == 0 && !whole.paths.is_empty()).then_some([0.0; 2]));
        sprites = size.map(|size| Sprite { id: ONLY_SPRITE, size, ..whole }).into_iter().collect();
    }
    let id = |sprite: &Sprite| ids.get(&sprite.name).copied().unwrap_or(sprite.id);
    sprites.into_iter().map(|sprite| (id(&sprite), sprite.into_shape(pixels_per_unit))).collect()
}

impl Image {
    fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        let Assignment { path, value, .. } = assignment;
        let listed = assignment.within("spriteSheet.sprites");
        if let Some((sprite, inner)) = listed.and_then(|it| it.element_of(&mut self.sprites)) {
            return sprite.set(inner);
        }
        if let Some(id) = path.strip_prefix("fileIDToRecycleName.").and_then(|id| id.parse().ok()) {
            self.ids.insert(value.into(), id);
        }
        match path {
            "spritePixelsToUnits" => self.pixels_per_unit = assignment.number()?,
            "spriteMode" => self.is_sheet = value == "2",
            "alignment" => self.whole.alignment = assignment.number()? as usize,
            _ => {
                assignment.set_vector("spritePivot", &mut self.whole.pivot)?;
                assignment.set_paths("spriteSheet.physicsShape", &mut self.whole.paths)?;
            }
        }
        Ok(())
    }
}

impl Sprite {
    fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        match assignment.path {
            ".name" => self.name = assignment.value.into(),
            ".internalID" => self.id = assignment.value.parse().unwrap_or_default(),
            ".rect.width" => self.size[0] = assignment.number()?,
            ".rect.height" => self.size[1] = assignment.number()?,
            ".alignment" => self.alignment = assignment.number()? as usize,
            _ => {
                assignment.set_vector(".pivot", &mut self.pivot)?;
                assignment.set_paths(".physicsShape", &mut self.paths)?;
            }
        }
        Ok(())
    }

    fn into_shape(self, pixels_per_unit: f64) -> SpriteShape {
        let ([width, height], [x, y]) = (self.size, PIVOTS.get(self.alignment).copied().unwrap_or(self.pivot));
        let half = Point::new(width, height) * 0.5;
        let is_drawn = !self.paths.is_empty();
        let figure =
            if is_drawn { Figure::Paths(self.paths, FillRule::EvenOdd) } else { Figure::rectangle(half * -1.0, half) };
        let to_units = Affine::scale(Point::new(1.0, 1.0) * pixels_per_unit.recip());
        SpriteShape {
            figure: figure.placed(&(to_units * Affine::shift(half - Point::new(x * width, y * height)))),
            is_drawn,
        }
    }
}
