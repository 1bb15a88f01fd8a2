//! The Unity project around a scene: where each prefab and image is, and what its layers are called.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::physics::Matrix;
use super::yaml::{documents, element};
use crate::import::file_index::FileIndex;
use crate::import::files::Files;
use crate::import::references::{References, bytes_of, text_of};
use crate::import::refusal::Reason;

const IMAGES: &[&str] = &[".png.meta", ".psd.meta", ".jpg.meta", ".jpeg.meta", ".tga.meta", ".gif.meta", ".bmp.meta"];

/// Each asset's GUID is in the `.meta` file beside it.
pub struct Project<'a> {
    files: &'a dyn Files,
    root: PathBuf,
    prefabs: FileIndex<'a>,
    images: FileIndex<'a>,
    /// By number.
    pub layer_names: HashMap<usize, String>,
    pub collisions_2d: Matrix,
    pub collisions_3d: Matrix,
}

impl<'a> Project<'a> {
    /// The project that holds the level, or else the level's folder. A file that came on its own has an empty one.
    pub fn around(references: &References<'a>) -> Self {
        let (files, folder) = (references.files(), references.folder("").ok());
        let root = folder.and_then(|folder| root(files, folder));
        let folders: Vec<PathBuf> = match root {
            Some(root) => ["Assets", "Packages", "Library/PackageCache"].map(|name| root.join(name)).into(),
            None => folder.map(PathBuf::from).into_iter().collect(),
        };
        let guid_in = |meta: &str| meta.lines().find_map(|line| Some(line.strip_prefix("guid:")?.trim().to_owned()));
        let settings = |name| root.and_then(|root| text_of(files, &root.join("ProjectSettings").join(name)).ok());
        Self {
            files,
            collisions_2d: Matrix::read(&settings("Physics2DSettings.asset").unwrap_or_default()),
            collisions_3d: Matrix::read(&settings("DynamicsManager.asset").unwrap_or_default()),
            root: root.or(folder).map(PathBuf::from).unwrap_or_default(),
            prefabs: FileIndex::new(files, folders.clone(), &[".prefab.meta"], guid_in),
            images: FileIndex::new(files, folders, IMAGES, guid_in),
            layer_names: layer_names(&settings("TagManager.asset").unwrap_or_default()),
        }
    }

    pub fn prefab(&mut self, guid: &str) -> Result<PathBuf, Reason> {
        let root = self.root.display();
        let missing = || format!("no .prefab.meta under {root} has its guid; it is a model, or its prefab is missing");
        self.prefabs.find(guid).map(|meta| meta.with_extension("")).ok_or_else(missing)
    }

    /// The text of an image's `.meta` file, which describes its sprites.
    pub fn image_settings(&mut self, guid: &str) -> Option<String> {
        text_of(self.files, self.images.find(guid)?).ok()
    }

    /// An image's width and height in pixels.
    pub fn image_size(&mut self, guid: &str) -> Option<[f64; 2]> {
        let size =
            imagesize::blob_size(&bytes_of(self.files, &self.images.find(guid)?.with_extension("")).ok()?).ok()?;
        Some([size.width as f64, size.height as f64])
    }
}

fn root<'a>(files: &dyn Files, folder: &'a Path) -> Option<&'a Path> {
    let above_assets = || folder.ancestors().find(|above| above.ends_with("Assets"))?.parent();
    folder.ancestors().find(|above| files.list(&above.join("ProjectSettings")).is_some()).or_else(above_assets)
}

fn layer_names(settings: &str) -> HashMap<usize, String> {
    let mut names = HashMap::new();
    for document in documents(settings) {
        // The names are a convenience: settings that cannot be read leave the layers their numbers.
        let _ = document.walk(|path, name| {
            if let Some((layer, "")) = element(path, "layers").filter(|_| name != "~") {
                names.insert(layer, name.into());
            }
            Ok(())
        });
    }
    names
}
