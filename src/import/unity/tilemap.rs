//! The fields of a `Tilemap`, and of the `Grid` above it.

use super::fields::Assignment;
use crate::import::affine::Affine;
use crate::import::refusal::Reason;

#[derive(Clone, Default)]
pub struct Tilemap {
    pub tiles: Vec<Tile>,
    pub sprites: Vec<SpriteId>,
    /// How tiles are turned and flipped.
    pub matrices: Vec<TileMatrix>,
    /// Where in its cell a sprite's pivot goes.
    pub anchor: [f64; 2],
}

#[derive(Clone, Default)]
pub struct Tile {
    pub cell: [f64; 3],
    pub sprite: usize,
    pub matrix: usize,
    pub collider: ColliderType,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ColliderType {
    None,
    /// The physics shape of its sprite.
    #[default]
    Sprite,
    /// Its whole cell.
    Grid,
}

#[derive(Clone, Default)]
pub struct SpriteId {
    /// Of the image. Empty for no sprite.
    pub guid: String,
    pub file_id: i64,
}

#[derive(Clone)]
pub struct TileMatrix(pub Affine);

impl Default for TileMatrix {
    fn default() -> Self {
        Self(Affine::IDENTITY)
    }
}

#[derive(Clone, Default)]
pub struct Grid {
    pub cell_size: [f64; 3],
    pub cell_gap: [f64; 2],
    /// 0 is rectangular, 1 hexagonal, 2 isometric, and 3 isometric with z as y.
    pub layout: u8,
    /// The order of the axes: 0 is XYZ, and 2 is YXZ.
    pub swizzle: u8,
}

impl Tilemap {
    pub fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        if let Some((tile, inner)) = assignment.within("m_Tiles").and_then(|it| it.element_of(&mut self.tiles)) {
            return tile.set(inner);
        }
        let sprites = assignment.within("m_TileSpriteArray");
        if let Some((sprite, inner)) = sprites.and_then(|it| it.element_of(&mut self.sprites)) {
            match inner.path {
                ".m_Data.guid" => sprite.guid = inner.value.into(),
                ".m_Data.fileID" => sprite.file_id = inner.value.parse().unwrap_or_default(),
                // An override, whose sprite is not read: this stands for one that is not found.
                ".m_Data" => sprite.guid = "overridden".into(),
                _ => {}
            }
        }
        let matrices = assignment.within("m_TileMatrixArray");
        if let Some((TileMatrix(matrix), inner)) = matrices.and_then(|it| it.element_of(&mut self.matrices)) {
            let element = match inner.path {
                ".m_Data.e00" => &mut matrix.x.x,
                ".m_Data.e10" => &mut matrix.x.y,
                ".m_Data.e01" => &mut matrix.y.x,
                ".m_Data.e11" => &mut matrix.y.y,
                ".m_Data.e03" => &mut matrix.origin.x,
                ".m_Data.e13" => &mut matrix.origin.y,
                _ => return Ok(()),
            };
            *element = inner.number()?;
        }
        assignment.set_vector("m_TileAnchor", &mut self.anchor)
    }
}

impl Tile {
    fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        let collider = |number| match number {
            0 => ColliderType::None,
            2 => ColliderType::Grid,
            _ => ColliderType::Sprite,
        };
        match assignment.path {
            ".second.m_TileSpriteIndex" => self.sprite = assignment.number()? as usize,
            ".second.m_TileMatrixIndex" => self.matrix = assignment.number()? as usize,
            ".second.m_ColliderType" => self.collider = collider(assignment.number()? as u32),
            // Since Unity 2019, the type is in the top two bits of the flags.
            ".second.m_AllTileFlags" => self.collider = collider(assignment.number()? as i64 as u32 >> 30),
            _ => assignment.set_vector(".first", &mut self.cell)?,
        }
        Ok(())
    }
}

impl Grid {
    pub fn set(&mut self, assignment: Assignment) -> Result<(), Reason> {
        match assignment.path {
            "m_CellLayout" => self.layout = assignment.number()? as u8,
            "m_CellSwizzle" => self.swizzle = assignment.number()? as u8,
            _ => {
                assignment.set_vector("m_CellSize", &mut self.cell_size)?;
                assignment.set_vector("m_CellGap", &mut self.cell_gap)?;
            }
        }
        Ok(())
    }
}
