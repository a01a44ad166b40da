//! JSON with comments, edited in place.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::Edited;
use crate::files::{Fault, JSONC};

/// `keys` lead from the top of the file to a value. Setting makes the objects on the way; removing
/// also removes those that it leaves empty.
pub struct Json {
    root: CstRootNode,
}

impl Json {
    pub(super) fn parse(text: &str) -> Edited<Self> {
        let root = CstRootNode::parse(text, &JSONC)
            .map_err(|error| Fault::on_line(error.line_display(), error.kind()))?;
        Ok(Self { root })
    }

    pub(super) fn text(&self) -> String {
        self.root.to_string()
    }

    /// `Null` when there is no such value.
    pub fn get(&self, keys: &[&str]) -> Value {
        self.node(keys).map_or(Value::Null, |node| value_of(&node))
    }

    pub fn set(&self, keys: &[&str], value: &Value) -> Edited {
        let (last, parents) = keys.split_last().ok_or_else(|| Fault::new("no key to set"))?;
        let object = self.make_object(parents)?;
        match property(&object, last) {
            Some(_) if self.get(keys) == *value => {}
            Some(found) => found.set_value(input(value)),
            None => drop(object.append(last, input(value))),
        }
        Ok(())
    }

    pub fn remove(&self, keys: &[&str]) {
        let Some((last, parents)) = keys.split_last() else { return };
        let Some(object) = self.node(parents).and_then(|node| node.as_object()) else { return };
        if let Some(found) = property(&object, last) {
            found.remove();
            self.remove_if_empty(parents);
        }
    }

    /// Leaves `item` as the one element of a list that `is_ours`, where the first such stood.
    pub fn set_item(&self, keys: &[&str], item: &Value, is_ours: impl Fn(&Value) -> bool) -> Edited {
        let list = self.make_list(keys)?;
        let mut ours = matching(&list, &|found| found == item || is_ours(found)).into_iter();
        match ours.next() {
            Some(first) => replace(&list, first, item),
            None => drop(list.append(input(item))),
        }
        ours.for_each(CstNode::remove);
        Ok(())
    }

    pub fn remove_items(&self, keys: &[&str], is_ours: impl Fn(&Value) -> bool) {
        let Some(list) = self.node(keys).and_then(|node| node.as_array()) else { return };
        let ours = matching(&list, &is_ours);
        if !ours.is_empty() {
            ours.into_iter().for_each(CstNode::remove);
            self.remove_if_empty(keys);
        }
    }

    /// Registers one command under `hooks.EVENT[].hooks[]`, the layout of Claude Code, Codex and
    /// Gemini CLI. It takes the place of those whose command `is_ours`.
    pub fn set_hook(
        &self,
        event: &str,
        matcher: Option<&str>,
        hook: &Value,
        is_ours: impl Fn(&str) -> bool,
    ) -> Edited {
        let groups = self.make_list(&["hooks", event])?;
        let mut ours = self.hooks(event, &|command| hook["command"] == command || is_ours(command));
        let in_place = ours.iter().position(|(group, ..)| value_of(group)["matcher"].as_str() == matcher);
        if let Some((_, list, found)) = in_place.map(|index| ours.remove(index)) {
            replace(&list, found, hook);
        } else {
            groups.append(input(&match matcher {
                Some(matcher) => json!({"matcher": matcher, "hooks": [hook]}),
                None => json!({"hooks": [hook]}),
            }));
        }
        ours.into_iter().for_each(remove_hook);
        Ok(())
    }

    pub fn remove_hooks(&self, event: &str, is_ours: impl Fn(&str) -> bool) {
        let ours = self.hooks(event, &is_ours);
        if !ours.is_empty() {
            ours.into_iter().for_each(remove_hook);
            self.remove_if_empty(&["hooks", event]);
        }
    }

    /// Each of our hooks, after its group and the group's list.
    fn hooks(&self, event: &str, is_ours: &dyn Fn(&str) -> bool) -> Vec<(CstNode, CstArray, CstNode)> {
        let groups = self.node(&["hooks", event]).and_then(|node| node.as_array());
        let mut found = Vec::new();
        for group in groups.map(|groups| groups.elements()).unwrap_or_default() {
            let Some(list) = group.as_object().and_then(|group| group.array_value("hooks")) else { continue };
            let hooks = matching(&list, &|hook| hook["command"].as_str().is_some_and(is_ours));
            found.extend(hooks.into_iter().map(|hook| (group.clone(), list.clone(), hook)));
        }
        found
    }

    fn node(&self, keys: &[&str]) -> Option<CstNode> {
        keys.iter().try_fold(self.root.value()?, |node, key| property(&node.as_object()?, key)?.value())
    }

    fn remove_if_empty(&self, keys: &[&str]) {
        // Judged on the text, so that a container with a comment in it stays.
        let is_empty = |node: CstNode| node.to_string().chars().filter(|c| !c.is_whitespace()).count() == 2;
        if self.node(keys).is_some_and(is_empty) {
            self.remove(keys);
        }
    }

    fn make_object(&self, keys: &[&str]) -> Edited<CstObject> {
        let mut object = self.root.object_value_or_create().ok_or_else(|| self.is_not("an object", &[]))?;
        for (depth, key) in keys.iter().enumerate() {
            let found = filled(&object, key, CstInputValue::Object(Vec::new()));
            object = found.object_value().ok_or_else(|| self.is_not("an object", &keys[..=depth]))?;
        }
        Ok(object)
    }

    fn make_list(&self, keys: &[&str]) -> Edited<CstArray> {
        let (last, parents) = keys.split_last().ok_or_else(|| Fault::new("no key to set"))?;
        let found = filled(&self.make_object(parents)?, last, CstInputValue::Array(Vec::new()));
        found.array_value().ok_or_else(|| self.is_not("a list", keys))
    }

    fn is_not(&self, kind: &str, keys: &[&str]) -> Fault {
        let nodes = std::iter::successors(self.node(keys), |node| node.parent().map(CstNode::from));
        let before = nodes.flat_map(|node| node.previous_siblings().collect::<Vec<_>>());
        let line = 1 + before.map(|node| node.to_string().matches('\n').count()).sum::<usize>();
        let name = if keys.is_empty() { "the top level".into() } else { format!("`{}`", keys.join(".")) };
        Fault::on_line(line, format!("{name} is not {kind}"))
    }
}

/// Of a repeated key, agents read the last.
fn property(object: &CstObject, key: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|found| found.decoded_name().as_deref() == Some(key))
}

/// The property, set to `empty` if it was missing or null.
fn filled(object: &CstObject, key: &str, empty: CstInputValue) -> CstObjectProp {
    let Some(found) = property(object, key) else { return object.append(key, empty) };
    if found.value().is_some_and(|node| node.as_null_keyword().is_some()) {
        found.set_value(empty);
    }
    found
}

fn matching(list: &CstArray, wanted: &dyn Fn(&Value) -> bool) -> Vec<CstNode> {
    list.elements().into_iter().filter(|node| wanted(&value_of(node))).collect()
}

fn replace(list: &CstArray, old: CstNode, new: &Value) {
    if value_of(&old) != *new {
        list.insert(old.element_index().unwrap_or_default(), input(new));
        old.remove();
    }
}

fn remove_hook((group, list, hook): (CstNode, CstArray, CstNode)) {
    if list.elements().len() == 1 { group.remove() } else { hook.remove() }
}

fn value_of(node: &CstNode) -> Value {
    node.to_serde_value().unwrap_or_default()
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
