//! Lists of names in YAML, edited in place.

use std::ops::Range;

use serde_json::Value;
use yaml_edit::{YamlFile, YamlNode};

use super::Edited;
use crate::files::Fault;

/// The parser locates; the edits splice the text, so every other byte stays.
pub struct Yaml {
    pub(super) text: String,
    root: Option<YamlNode>,
}

impl Yaml {
    pub(super) fn parse(text: String) -> Edited<Self> {
        // The parser lets this through, and the agents' own do not.
        let is_tabbed = |line: &str| line.starts_with('\t') && !line.trim().is_empty();
        if let Some(index) = text.lines().position(is_tabbed) {
            return Err(Fault::on_line(index + 1, "YAML cannot be indented with a tab"));
        }
        let parsed = YamlFile::parse(&text);
        if let Some(error) = parsed.positioned_errors().first() {
            return Err(Fault::at_byte(text.as_bytes(), error.range.start as usize, &error.message));
        }
        let root = parsed.tree().document().and_then(|document| {
            let mapping = document.as_mapping().map(YamlNode::Mapping);
            let sequence = || document.as_sequence().map(YamlNode::Sequence);
            mapping.or_else(sequence).or_else(|| document.as_scalar().map(YamlNode::Scalar))
        });
        Ok(Self { text, root })
    }

    pub fn get(&self, keys: &[&str]) -> Value {
        self.node(keys).map_or(Value::Null, |node| value_of(&node))
    }

    /// Adds a plain word to the list at `keys`, and makes what is missing on the way.
    pub fn add_item(&mut self, keys: &[&str], name: &str) -> Edited {
        if self.position(keys, name).is_some() {
            return Ok(());
        }
        let mut expected = self.get(&[]);
        let mut slot = &mut expected;
        for (depth, key) in keys.iter().enumerate() {
            if !slot.is_null() && !slot.is_object() {
                return Err(self.fault(&keys[..depth], "is not a mapping"));
            }
            slot = &mut slot[key];
        }
        match slot {
            Value::Array(items) => items.push(name.into()),
            Value::Null => *slot = vec![name].into(),
            _ => return Err(self.fault(keys, "is not a list")),
        }
        let edited = self.insertion(keys, name).and_then(|(range, new)| self.spliced(range, &new));
        let edited = edited.filter(|edited| edited.get(&[]) == expected);
        *self = edited.ok_or_else(|| self.fault(keys, &format!("cannot be edited; add `{name}` by hand")))?;
        Ok(())
    }

    /// A list that loses its last item becomes `[]`.
    pub fn remove_item(&mut self, keys: &[&str], name: &str) -> Edited {
        while let Some(index) = self.position(keys, name) {
            let mut expected = self.get(&[]);
            if let Value::Array(items) = keys.iter().fold(&mut expected, |value, key| &mut value[key]) {
                items.remove(index);
            }
            let edited = self.without(keys, index).filter(|edited| edited.get(&[]) == expected);
            let by_hand = format!("cannot be edited; remove `{name}` by hand");
            *self = edited.ok_or_else(|| self.fault(keys, &by_hand))?;
        }
        Ok(())
    }

    fn insertion(&self, keys: &[&str], name: &str) -> Option<(Range<usize>, String)> {
        let depth = (0..=keys.len()).rev().find(|&depth| self.node(&keys[..depth]).is_some());
        let Some(depth) = depth else { return Some(self.new_lines(self.text.len(), 0, keys, name)) };
        let (node, missing) = (self.node(&keys[..depth])?, &keys[depth..]);
        let span = self.span(&node);
        let flow = missing.iter().rfold(format!("[{name}]"), |inner, key| format!("{{{key}: {inner}}}"));
        let value = value_of(&node);
        if value.is_null() {
            let Some(key) = self.key(&keys[..depth]) else { return Some((span, flow)) };
            let colon = key.end + self.text[key.end..].find(':')? + 1;
            return Some(if span.is_empty() { (colon..colon, format!(" {flow}")) } else { (span, flow) });
        }
        let last = match &node {
            YamlNode::Mapping(mapping) => mapping.iter().last().map(|(_, value)| value),
            _ => node.as_sequence()?.last(),
        };
        if self.text[span.clone()].starts_with(['[', '{']) {
            let inner = &flow[1..flow.len() - 1];
            let at = last.as_ref().map_or(span.start + 1, |last| self.span(last).end);
            return Some((at..at, if last.is_some() { format!(", {inner}") } else { inner.into() }));
        }
        let line = &self.text[self.line_start(span.start)..];
        let indent = line.len() - line.trim_start_matches(' ').len();
        let end = if depth == 0 { span.end } else { self.span(&last?).end };
        Some(self.new_lines(self.line_end(end), indent, missing, name))
    }

    fn new_lines(&self, at: usize, indent: usize, keys: &[&str], name: &str) -> (Range<usize>, String) {
        let lines = keys.iter().map(|key| format!("{key}:")).chain([format!("- {name}")]).enumerate();
        let lines: String =
            lines.map(|(level, line)| " ".repeat(indent + 2 * level) + &line + "\n").collect();
        (at..at, if self.line_start(at) == at { lines } else { format!("\n{lines}") })
    }

    fn without(&self, keys: &[&str], index: usize) -> Option<Self> {
        let node = self.node(keys)?;
        let list = node.as_sequence()?;
        let spans: Vec<_> = list.values().map(|item| self.span(&item)).collect();
        let item = spans.get(index)?.clone();
        if list.is_flow_style() {
            let range = match (index.checked_sub(1), spans.get(index + 1)) {
                (Some(previous), _) => spans[previous].end..item.end,
                (None, Some(next)) => item.start..next.start,
                (None, None) => self.span(&node).start + 1..self.span(&node).end - 1,
            };
            return self.spliced(range, "");
        }
        let edited = self.spliced(self.line_start(item.start)..self.line_end(item.end), "")?;
        if spans.len() > 1 {
            return Some(edited);
        }
        let key = self.key(keys)?;
        let colon = key.end + self.text[key.end..].find(':')? + 1;
        edited.spliced(colon..colon, " []")
    }

    fn spliced(&self, range: Range<usize>, new: &str) -> Option<Self> {
        Self::parse(format!("{}{new}{}", self.text.get(..range.start)?, self.text.get(range.end..)?)).ok()
    }

    fn node(&self, keys: &[&str]) -> Option<YamlNode> {
        keys.iter().try_fold(self.root.clone()?, |node, key| Some(entry(&node, key)?.1))
    }

    fn key(&self, keys: &[&str]) -> Option<Range<usize>> {
        let (last, parents) = keys.split_last()?;
        Some(self.span(&entry(&self.node(parents)?, last)?.0))
    }

    fn position(&self, keys: &[&str], name: &str) -> Option<usize> {
        self.get(keys).as_array()?.iter().position(|item| item == name)
    }

    /// Without the blank space that the parser counts in.
    fn span(&self, node: &YamlNode) -> Range<usize> {
        let range = node.byte_range();
        let text = &self.text[range.start as usize..range.end as usize];
        let start = range.end as usize - text.trim_start().len();
        start..start + text.trim().len()
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline + 1)
    }

    fn fault(&self, keys: &[&str], problem: &str) -> Fault {
        let name = if keys.is_empty() { "the top level".into() } else { format!("`{}`", keys.join(".")) };
        let at = self.key(keys).map_or(0, |key| key.start);
        Fault::at_byte(self.text.as_bytes(), at, format!("{name} {problem}"))
    }
}

fn entry(node: &YamlNode, wanted: &str) -> Option<(YamlNode, YamlNode)> {
    node.as_mapping()?.iter().filter(|(key, _)| value_of(key) == wanted).last()
}

fn value_of(node: &YamlNode) -> Value {
    match node {
        YamlNode::Scalar(scalar) if scalar.is_null() || scalar.value().trim().is_empty() => Value::Null,
        YamlNode::Scalar(scalar) => scalar.as_string().into(),
        YamlNode::Sequence(items) => items.values().map(|item| value_of(&item)).collect(),
        YamlNode::Mapping(fields) => {
            let name = |key: &YamlNode| value_of(key).as_str().unwrap_or_default().to_owned();
            fields.iter().map(|(key, value)| (name(&key), value_of(&value))).collect()
        }
        YamlNode::Alias(_) | YamlNode::TaggedNode(_) => Value::Bool(true),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: &[&str] = &["plugins", "enabled"];

    #[test]
    fn a_name_is_added_in_the_style_of_the_file() {
        for (before, after) in [
            ("", "plugins:\n  enabled:\n    - x\n"),
            ("# only\n", "# only\nplugins:\n  enabled:\n    - x\n"),
            ("a: 1", "a: 1\nplugins:\n  enabled:\n    - x\n"),
            ("---\na:\n  b: 1 # c\n", "---\na:\n  b: 1 # c\nplugins:\n  enabled:\n    - x\n"),
            ("{}\n", "{plugins: {enabled: [x]}}\n"),
            ("plugins: {}\n", "plugins: {enabled: [x]}\n"),
            ("plugins: # c\nz: 1\n", "plugins: {enabled: [x]} # c\nz: 1\n"),
            ("plugins:\n  enabled:\nz: 1\n", "plugins:\n  enabled: [x]\nz: 1\n"),
            ("plugins:\n  enabled: null\n", "plugins:\n  enabled: [x]\n"),
            ("plugins:\n  enabled: [] # c\n", "plugins:\n  enabled: [x] # c\n"),
            ("plugins:\n  enabled: [a, 'b']\n", "plugins:\n  enabled: [a, 'b', x]\n"),
            (
                "plugins:\n  enabled:\n  - a # c\n\n# d\nz: 1\n",
                "plugins:\n  enabled:\n  - a # c\n  - x\n\n# d\nz: 1\n",
            ),
            ("plugins:\n    off: []\nz: 1\n", "plugins:\n    off: []\n    enabled:\n      - x\nz: 1\n"),
            ("plugins:\n  off:\n  - a\nz: 1\n", "plugins:\n  off:\n  - a\n  enabled:\n    - x\nz: 1\n"),
            ("plugins:\n  enabled: ['x']\n", "plugins:\n  enabled: ['x']\n"),
        ] {
            let mut yaml = Yaml::parse(before.into()).unwrap();
            yaml.add_item(KEYS, "x").unwrap_or_else(|fault| panic!("{before:?}: {fault:?}"));
            assert_eq!(yaml.text, after);
        }
    }

    #[test]
    fn only_the_name_is_removed() {
        for (before, after) in [
            ("plugins: {enabled: [x, a, x]}\n", "plugins: {enabled: [a]}\n"),
            ("plugins:\n  enabled: [x]\n", "plugins:\n  enabled: []\n"),
            ("plugins:\n  enabled: # c\n  - x\nz: 1\n", "plugins:\n  enabled: [] # c\nz: 1\n"),
            ("plugins:\n  enabled:\n  - \"x\"\n  # c\n  - a\n", "plugins:\n  enabled:\n  # c\n  - a\n"),
        ] {
            let mut yaml = Yaml::parse(before.into()).unwrap();
            yaml.remove_item(KEYS, "x").unwrap_or_else(|fault| panic!("{before:?}: {fault:?}"));
            assert_eq!(yaml.text, after);
        }
    }

    #[test]
    fn another_shape_is_refused_with_its_line() {
        for (text, line) in
            [("a: 1\nplugins: no\n", 2), ("a: &l [b]\nplugins:\n  enabled: *l\n", 3), ("- a\n", 1)]
        {
            let fault = Yaml::parse(text.into()).unwrap().add_item(KEYS, "x").unwrap_err();
            assert_eq!(fault.line, Some(line), "{fault:?}");
        }
    }
}
