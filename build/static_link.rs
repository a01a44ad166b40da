//! A static binary that is not position-independent starts in well under half the time of a dynamic one.
//!
//! The usual way, `-C target-feature=+crt-static` in `.cargo/config.toml`, does not reach
//! `cargo install`. A build script's linker arguments do.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const SYSTEM_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

pub fn request(out: &Path) {
    println!("cargo::rerun-if-env-changed=RTK_LINK_DYNAMIC");
    let variable = |name| env::var(name).unwrap_or_default();
    let native_glibc = variable("TARGET") == variable("HOST") && variable("TARGET").ends_with("-linux-gnu");
    let chosen_by_user = env::var_os("RTK_LINK_DYNAMIC").is_some()
        || variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !native_glibc || chosen_by_user {
        return;
    }
    if !has_static_libc() {
        println!("cargo::warning=no libc.a (package glibc-static): linking dynamically, which starts slower");
        return;
    }
    // rustc asks for the shared system libraries. These linker scripts answer with the archives.
    for library in SYSTEM_LIBRARIES {
        let script = "GROUP(-l:libc.a -l:libm.a -l:libgcc.a -l:libgcc_eh.a)\n";
        fs::write(out.join(format!("lib{library}.so")), script).expect("OUT_DIR is writable");
    }
    for argument in [&format!("-L{}", out.display()), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    // gold and mold refuse the script, so it is given only to the linker that comes with Rust.
    let has_own_linker = variable("TARGET").starts_with("x86_64")
        && variable("RUSTC_LINKER").is_empty()
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if has_own_linker && variable("PROFILE") == "release" {
        println!("cargo::rerun-if-changed=build/start.ld");
        println!("cargo::rustc-link-arg-bins=-T{}/build/start.ld", variable("CARGO_MANIFEST_DIR"));
    }
}

fn has_static_libc() -> bool {
    let answer = Command::new("cc").arg("-print-file-name=libc.a").output();
    answer.is_ok_and(|answer| answer.stdout.starts_with(b"/"))
}
