//! `rtk deps`: the dependencies that a project's manifests declare.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Context, Error, Result, files};

/// Dependencies under the name of their group.
type Groups = Vec<(String, Vec<String>)>;
type Parser = fn(&str) -> Result<Groups>;

const KNOWN: &str =
    "Cargo.toml, package.json, composer.json, pyproject.toml, requirements*.txt, go.mod, Gemfile";

fn parser(path: &Path) -> Option<Parser> {
    Some(match path.file_name()?.to_str()? {
        "Cargo.toml" => cargo,
        "package.json" | "composer.json" => package,
        "pyproject.toml" => pyproject,
        "go.mod" => go,
        "Gemfile" => gemfile,
        name if name.starts_with("requirements") && name.ends_with(".txt") => requirements,
        _ => return None,
    })
}

/// The manifests in a folder, or the one that `path` is.
pub fn manifests(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = vec![path.to_owned()];
    if !path.is_file() {
        let entries = fs::read_dir(path).context(format!("cannot read `{}`", path.display()))?;
        files = entries.flatten().map(|entry| entry.path()).collect();
    }
    files.retain(|file| parser(file).is_some());
    files.sort();
    if files.is_empty() {
        return Err(
            Error::new(format!("no manifest at `{}`", path.display())).hint(format!("rtk reads {KNOWN}"))
        );
    }
    Ok(files)
}

pub fn describe(manifest: &Path) -> Result<String> {
    let name = manifest.strip_prefix(".").unwrap_or(manifest).display();
    let bytes = files::read(manifest).context(&name)?.ok_or("no such file").context(&name)?;
    let parse = parser(manifest).ok_or("not a manifest").context(&name)?;
    let mut groups = parse(&encoding_rs::UTF_8.decode(&bytes).0).context(&name)?;
    groups.retain(|(_, members)| !members.is_empty());
    if groups.is_empty() {
        return Ok(format!("{name}: no dependencies\n"));
    }
    let lines = groups
        .iter()
        .map(|(group, members)| format!("  {group} ({}): {}\n", members.len(), members.join(", ")));
    Ok(format!("{name}\n{}", lines.collect::<String>()))
}

fn toml_value(text: &str) -> Result<Value> {
    toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        Error::new(format!("line {}: {}", before.filter(|byte| *byte == b'\n').count() + 1, error.message()))
    })
}

fn children(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// From a list of requirements, or from a table of names and versions.
fn group(name: impl ToString, value: &Value) -> (String, Vec<String>) {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let named = children(value).map(|(name, spec)| {
        let source = ["version", "path", "git"].iter().find_map(|key| spec.get(key));
        let inherited = spec.get("workspace").map(|_| "(workspace)".to_owned());
        format!("{name} {}", inherited.unwrap_or_else(|| text(source.unwrap_or(spec))))
    });
    (name.to_string(), value.as_array().into_iter().flatten().map(text).chain(named).collect())
}

fn cargo(text: &str) -> Result<Groups> {
    let root = toml_value(text)?;
    let targets = children(&root["target"]).map(|(target, table)| (format!("{target} "), table));
    let tables =
        [(String::new(), &root), ("workspace ".to_owned(), &root["workspace"])].into_iter().chain(targets);
    let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
    Ok(tables
        .flat_map(|(scope, table)| kinds.map(|kind| group(format!("{scope}{kind}"), &table[kind])))
        .collect())
}

fn package(text: &str) -> Result<Groups> {
    let root: Value = serde_json::from_str(text).map_err(Error::new)?;
    let kinds = [
        "dependencies",
        "devDependencies",
        "peerDependencies",
        "optionalDependencies",
        "require",
        "require-dev",
    ];
    Ok(kinds.map(|kind| group(kind, &root[kind])).into())
}

fn pyproject(text: &str) -> Result<Groups> {
    let root = toml_value(text)?;
    let (project, poetry) = (&root["project"], &root["tool"]["poetry"]);
    let mut groups =
        vec![group("dependencies", &project["dependencies"]), group("dependencies", &poetry["dependencies"])];
    groups.extend(
        children(&project["optional-dependencies"]).map(|(name, list)| group(format!("extra {name}"), list)),
    );
    groups.extend(children(&root["dependency-groups"]).map(|(name, list)| group(name, list)));
    groups.extend(children(&poetry["group"]).map(|(name, table)| group(name, &table["dependencies"])));
    groups.extend([poetry, &root["tool"]["uv"]].map(|tool| group("dev", &tool["dev-dependencies"])));
    groups.push(group("build", &root["build-system"]["requires"]));
    Ok(groups)
}

fn requirements(text: &str) -> Result<Groups> {
    let lines = text.split(['\n', '\r']).map(|line| {
        let line =
            [" #", "\t#", " --hash"].iter().fold(line, |line, end| line.split(end).next().unwrap_or(line));
        line.trim_end_matches('\\').trim()
    });
    // An option that names an index may hold a password, and is no dependency.
    let is_requirement = |line: &&str| {
        ["-r", "-e", "--requirement", "--editable"].iter().any(|option| line.starts_with(option))
            || !line.is_empty() && !line.starts_with(['#', '-'])
    };
    Ok(vec![("requirements".to_owned(), lines.filter(is_requirement).map(str::to_owned).collect())])
}

fn go(text: &str) -> Result<Groups> {
    let mut groups: Groups =
        ["require", "indirect", "replace"].map(|name| (name.to_owned(), Vec::new())).into();
    let mut block = None;
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words: Vec<&str> = block.into_iter().chain(code.split_whitespace()).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["require", _, ..] => {
                groups[usize::from(comment.contains("indirect"))].1.push(words[1..].join(" "))
            }
            ["replace", _, ..] => groups[2].1.push(words[1..].join(" ")),
            _ => {}
        }
    }
    Ok(groups)
}

fn gemfile(text: &str) -> Result<Groups> {
    let gems = text.lines().filter_map(|line| line.trim().strip_prefix("gem")?.strip_prefix([' ', '('])).map(
        |rest| {
            let strings = rest
                .split(',')
                .map_while(|part| part.trim().strip_prefix(['"', '\''])?.split(['"', '\'']).next());
            strings.collect::<Vec<_>>().join(" ")
        },
    );
    Ok(vec![("gems".to_owned(), gems.filter(|gem| !gem.is_empty()).collect())])
}
