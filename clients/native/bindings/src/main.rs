//! Writes the C header and the C# declarations from the source of `clients/native`. With `--check`, it fails if either
//! had to be changed.

use std::error::Error;
use std::{env, fs};

/// The files that have something to declare, in the order of the header.
const SOURCES: [&str; 6] =
    ["src/engine.rs", "src/reply.rs", "src/point.rs", "src/zone.rs", "src/locate.rs", "src/movement.rs"];

const HEADER: &str = "include/zonekeeper.h";
const DECLARATIONS: &str = "../csharp/UnityPackage/Runtime/Client/Native.g.cs";

fn main() -> Result<(), Box<dyn Error>> {
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let contents = || [HEADER, DECLARATIONS].map(|file| fs::read(file).ok());
    let before = contents();

    let header = cbindgen::Builder::new().with_config(cbindgen::Config::from_file("bindings/cbindgen.toml")?);
    SOURCES.into_iter().fold(header, cbindgen::Builder::with_src).generate()?.write_to_file(HEADER);
    SOURCES
        .into_iter()
        .fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Zonekeeper")
        .csharp_class_name("Native")
        .csharp_dll_name("zonekeeper_native")
        // On iOS, Unity links plugins into the game.
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_generate_const_filter(|name| name.starts_with("ZK_"))
        .generate_csharp_file(DECLARATIONS)?;

    if env::args().any(|argument| argument == "--check") && contents() != before {
        return Err("the header or the C# declarations were out of date, and have been written anew".into());
    }
    Ok(())
}
