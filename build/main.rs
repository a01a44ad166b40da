//! Turns `shims/` into static tables, so that no call parses the catalog, and links statically.

mod catalog;
mod static_link;
mod syntax;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=shims");
    match catalog::generate("shims".as_ref()) {
        Ok(tables) => fs::write(out.join("catalog.rs"), tables).expect("OUT_DIR is writable"),
        Err(problem) => problem.lines().for_each(|line| println!("cargo::error={line}")),
    }
    static_link::request(&out);
}
