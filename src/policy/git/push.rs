//! The remote and the branches that a push would really reach.

use super::{Git, branch};
use crate::config::Config;

/// The same push with all of that spelled out. `None` for any other call.
pub fn spelled_out(words: &[String], config: &Config) -> Option<Vec<String>> {
    let git = Git::of(words, &config.folder)?;
    let call = &git.meaning;
    let operands = call.after(["push"]).filter(|_| !call.asks_for_help() && !config.folder_is_guess)?;
    git.repository()?;
    let push = Push {
        settings: git.ask(&["config", "-z", "--list"])?,
        branch: branch::current(&git, config),
        git: &git,
    };
    let mut given = operands.iter().filter(|operand| operand.is_sure()).map(|operand| operand.text.as_str());
    let remote = given.next().or(call.values("--repo").last()).unwrap_or_else(|| push.default_remote());
    let mut specs = Vec::from_iter(given.flat_map(|spec| push.targets(remote, spec)));
    if specs.is_empty() {
        specs = push.defaults(remote);
    }
    let is_operand =
        |at: usize| operands.iter().any(|operand| operand.is_sure() && operand.args[0] + 1 == at);
    let options = words.iter().enumerate().filter(|(at, _)| !is_operand(*at)).map(|(_, word)| word.clone());
    Some(options.chain([remote.into()]).chain(specs).collect())
}

struct Push<'a> {
    git: &'a Git<'a>,
    /// As `git config -z --list` prints them.
    settings: String,
    branch: String,
}

impl Push<'_> {
    fn all(&self, key: &str) -> Vec<&str> {
        self.settings.split('\0').filter_map(|entry| entry.strip_prefix(key)?.strip_prefix('\n')).collect()
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    fn default_remote(&self) -> &str {
        let of_branch = |key| self.get(&format!("branch.{}.{key}", self.branch));
        let named = of_branch("pushremote").or(self.get("remote.pushdefault")).or(of_branch("remote"));
        let keys = self.settings.split('\0').filter_map(|entry| entry.split('\n').next());
        let remotes =
            Vec::from_iter(keys.filter_map(|key| key.strip_prefix("remote.")?.strip_suffix(".url")));
        named.unwrap_or(if let [only] = remotes[..] { only } else { "origin" })
    }

    fn branches(&self, folder: &str) -> Vec<String> {
        let names = self.git.ask(&["for-each-ref", "--format=%(refname)", folder]).unwrap_or_default();
        let names = names.lines().filter_map(|name| name.strip_prefix(folder)).chain([self.branch.as_str()]);
        let mut names = Vec::from_iter(names.filter(|name| !["", "HEAD"].contains(name)).map(String::from));
        names.sort();
        names.dedup();
        names
    }

    fn upstream(&self, branch: &str) -> Option<&str> {
        let follows = matches!(self.get("push.default"), Some("upstream" | "tracking"));
        self.get(&format!("branch.{branch}.merge")).filter(|_| follows)
    }

    /// What is pushed when the call names no branch.
    fn defaults(&self, remote: &str) -> Vec<String> {
        let call = &self.git.meaning;
        let configured = self.all(&format!("remote.{remote}.push"));
        if call.has("--mirror") || self.get(&format!("remote.{remote}.mirror")) == Some("true") {
            // A branch that only the remote has is deleted.
            let both = [self.branches("refs/heads/"), self.branches(&format!("refs/remotes/{remote}/"))];
            return both.iter().flatten().map(|name| format!("+{name}")).collect();
        }
        match self.get("push.default") {
            _ if call.has("--all") => self.branches("refs/heads/"),
            _ if call.has("--tags") => Vec::new(),
            _ if !configured.is_empty() => configured.iter().flat_map(|spec| self.expand(spec)).collect(),
            Some("nothing") => Vec::new(),
            Some("matching") => self.branches("refs/heads/"),
            _ => vec![self.upstream(&self.branch).unwrap_or(&self.branch).into()],
        }
    }

    /// What a word of the call pushes to. One without a target takes it from the settings.
    fn targets(&self, remote: &str, spec: &str) -> Vec<String> {
        let (force, name) = spec.split_at(usize::from(spec.starts_with('+')));
        if spec.contains([':', '*']) || ["HEAD", "@"].contains(&name) || self.git.meaning.has("--delete") {
            return self.expand(spec);
        }
        let configured =
            self.all(&format!("remote.{remote}.push")).into_iter().flat_map(|it| self.expand(it));
        let source = format!("{}:", short(name));
        let mut mapped = configured.filter(|spec| spec.trim_start_matches('+').starts_with(&source));
        vec![
            mapped.next().unwrap_or_else(|| format!("{force}{}", self.upstream(short(name)).unwrap_or(name))),
        ]
    }

    /// `[+]SOURCE:TARGET` for each branch that a refspec covers.
    fn expand(&self, spec: &str) -> Vec<String> {
        let (force, spec) = spec.split_at(usize::from(spec.starts_with('+')));
        let (source, target) = match spec {
            ":" => ("*", "*"),
            "HEAD" | "@" => (self.branch.as_str(), self.branch.as_str()),
            _ => spec.split_once(':').unwrap_or((spec, spec)),
        };
        let (source, target) = (short(source), short(target));
        let Some((head, tail)) = source.split_once('*') else {
            return vec![format!("{force}{source}:{target}")];
        };
        let covered = |name: String| {
            let starred = name.strip_prefix(head)?.strip_suffix(tail)?;
            Some(format!("{force}{name}:{}", target.replace('*', starred)))
        };
        self.branches("refs/heads/").into_iter().filter_map(covered).collect()
    }
}

fn short(name: &str) -> &str {
    name.trim_start_matches("refs/").trim_start_matches("heads/")
}
