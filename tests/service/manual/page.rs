//! A page of the manual, and its blocks of code.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub struct Page {
    /// From the repository's root.
    pub path: String,
    pub text: String,
}

pub struct Block<'a> {
    pub language: &'a str,
    /// The lines between the fences, and where they are in the page.
    pub text: &'a str,
    pub span: Range<usize>,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap_or_else(|cause| panic!("{path}: {cause}")).replace("\r\n", "\n")
}

impl Page {
    pub fn open(path: &str) -> Self {
        Self { path: path.into(), text: read(path) }
    }

    /// The README, and all of `docs`.
    pub fn manual() -> Vec<Self> {
        let names = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name());
        let paths = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
        paths.chain(["README.md".into()]).map(|path| Self::open(&path)).collect()
    }

    pub fn write(&self, text: &str) {
        if text != self.text {
            fs::write(in_repository(&self.path), text).unwrap();
        }
    }

    pub fn blocks(&self) -> Vec<Block<'_>> {
        let fences: Vec<usize> = self.text.match_indices("```").map(|(at, _)| at).collect();
        let (pairs, unpaired) = fences.as_chunks::<2>();
        assert!(unpaired.is_empty(), "a block in {} has no end", self.path);
        let block = |&[open, close]: &[usize; 2]| {
            let (language, text) = self.text[open + 3..close].split_once('\n').unwrap();
            Block { language, text, span: close - text.len()..close }
        };
        pairs.iter().map(block).collect()
    }

    /// All that is outside its blocks.
    pub fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }
}
