use std::{env, fs};

use crate::sandbox::Sandbox;

#[test]
fn the_docs_list_what_the_catalog_holds() {
    let page = Sandbox::new().rtk(&["tools", "--format", "markdown"]).ok();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/tools.md");
    if env::var_os("RTK_BLESS").is_some() {
        fs::write(path, &page).unwrap();
    }
    let stale = "docs/reference/tools.md is out of date: RTK_BLESS=1 cargo test --test cli helpers::tools";
    assert!(fs::read_to_string(path).unwrap() == page, "{stale}");
}

#[test]
fn one_tool_can_be_looked_up() {
    let sandbox = Sandbox::new();
    let rows: serde_json::Value =
        serde_json::from_str(&sandbox.rtk(&["tools", "git", "-f", "json"]).ok()).unwrap();
    let git = rows.as_array().unwrap().iter().find(|row| row["names"][0] == "git").unwrap();
    assert!(git["subcommands"].as_array().unwrap().contains(&"status".into()));
    assert!(sandbox.rtk(&["tools", "version control"]).ok().starts_with("Version control\n"));
    assert_eq!(sandbox.rtk(&["tools", "no-such-tool"]).code(), 1);
}
