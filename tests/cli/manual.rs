//! The README and the guides are short and true, and no page has a dead link.

use std::fs;
use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

fn guides() -> Vec<PathBuf> {
    let guides = pages_in("docs").into_iter().filter(|page| !page.ends_with("architecture.md"));
    guides.chain([Path::new(ROOT).join("README.md")]).collect()
}

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// Runs a line or a script as a person would: their terminal shows both streams.
fn typed(sandbox: &Sandbox, script: &str) -> (i32, String) {
    let path = format!("{}:/usr/bin:/bin", sandbox.bin.display());
    let folders = "export XDG_CONFIG_HOME=~/.config XDG_DATA_HOME=~/.local/share";
    let ran = sandbox.bash(&format!("exec 2>&1; PATH={path}; {folders}\n{script}"));
    let shown = ran.stdout.replace(sandbox.project.to_str().unwrap(), "/home/dev/app");
    (ran.code(), shown.replace(sandbox.home.to_str().unwrap(), "/home/dev"))
}

fn run_examples(page: &Path) {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    fs::create_dir(sandbox.project.join("api")).unwrap();
    ["claude", "codex", "curl"].iter().for_each(|name| drop(sandbox.tool(name, "true")));
    sandbox.tool("npm", "echo listening; sleep 60");
    sandbox.tool("deploy", "echo uploading index.html; echo live at https://example.com");
    for (language, text) in blocks(&read(page)) {
        match language {
            "sh" => {
                let (code, shown) = typed(&sandbox, &format!("set -e\n{text}"));
                assert_eq!(code, 0, "{page:?}\n{text}\n{shown}");
            }
            "console" => {
                for step in format!("\n{text}").split("\n$ ").skip(1) {
                    let (command, expected) = step.split_once('\n').unwrap();
                    let (expected, shown) =
                        (expected.trim_end().replace("...", "*"), typed(&sandbox, command).1);
                    assert!(
                        WildMatch::new(&expected).matches(shown.trim_end()),
                        "{page:?}\n{command}\n{shown}"
                    );
                }
            }
            "toml" => {
                let file = text.lines().next().unwrap().strip_prefix("# ").expect("a comment names the file");
                sandbox.write(file.replace('~', sandbox.home.to_str().unwrap()), text);
                let (code, shown) = typed(&sandbox, "rtk config");
                assert_eq!(code, 0, "{page:?}\n{shown}");
            }
            // The one `bash` block builds rtk and runs these tests.
            _ => assert!(language == "text" || text.ends_with("\ntests/run\n"), "{page:?}: {language}"),
        }
    }
    typed(&sandbox, "rtk shell kill --all");
}

#[test]
fn every_example_does_what_it_says() {
    std::thread::scope(|scope| {
        guides().into_iter().for_each(|page| drop(scope.spawn(move || run_examples(&page))))
    });
}

#[test]
fn the_readmes_output_is_that_of_a_real_run() {
    let (readme, fixture) = (read("README.md"), read("tests/fixtures/cargo/test-fail.txt"));
    let (_, shown) = blocks(&readme).find(|(language, _)| *language == "text").unwrap();
    assert_eq!(fixture.split_once("--- compact ---\n").unwrap().1, shown);
}

#[test]
fn the_guides_are_short_and_use_a_users_words() {
    let text: String = guides().iter().map(read).collect();
    let words = text.split_whitespace().count();
    assert!(words <= 6_000, "{words} words");
    assert_eq!(["carrier", "stamp", "witness"].map(|word| text.contains(word)), [false; 3]);
}

#[test]
fn every_agent_is_in_the_table() {
    let (definition, page) = (rtk::cli::definition(), read("docs/agents.md"));
    let mut flags = definition.find_subcommand("install").unwrap().get_arguments();
    for name in flags.find(|flag| flag.get_id() == "agent").unwrap().get_possible_values() {
        assert!(name.get_name() == "all" || page.contains(&format!("`{}`", name.get_name())), "{name:?}");
    }
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|it| it.is_alphanumeric() || " -_".contains(*it));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut dead = Vec::new();
    for page in ["", "docs", "docs/reference"].into_iter().flat_map(pages_in) {
        let text = prose(&read(&page));
        let targets = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for target in targets.filter(|target| !target.starts_with("http")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                || prose(&read(&file)).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !file.exists() || !heading.is_empty() && !has_heading() {
                dead.push(format!("{}: {target}", page.display()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}
