//! The list of covered tools, for `rtk tools` and for `docs/reference/tools.md`.

use serde::Serialize;

use crate::catalog::{self, Kind, Tool};
use crate::text::table::{columns, counted};
use crate::user_filters;

#[derive(Serialize)]
pub struct Row {
    names: Vec<String>,
    family: &'static str,
    /// Empty when the filter does not depend on a subcommand.
    subcommands: Vec<&'static str>,
    description: String,
}

impl Row {
    fn of(tool: &Tool) -> Self {
        let compacted: Vec<_> = tool.commands.iter().filter(|command| command.kind != Kind::Raw).collect();
        let mut subcommands = Vec::new();
        if compacted.iter().all(|command| !command.when.is_empty()) {
            subcommands
                .extend(compacted.iter().flat_map(|command| command.when).filter(|words| !words.is_empty()));
            subcommands.sort_unstable();
            subcommands.dedup();
        }
        let names = tool.names.iter().chain(tool.aliases).map(|name| name.to_string()).collect();
        Self { names, family: tool.family, subcommands, description: tool.description.to_owned() }
    }

    pub fn answers_to(&self, text: &str) -> bool {
        let names = self.names.iter().map(String::as_str);
        let known_as = catalog::tool(text)
            .is_some_and(|tool| self.names.first().is_some_and(|name| name == tool.names[0]));
        known_as || names.chain([self.family]).any(|name| name.to_lowercase().contains(&text.to_lowercase()))
    }
}

/// By family, then by name.
pub fn built_in() -> Vec<Row> {
    let mut rows: Vec<_> = catalog::tools().map(Row::of).collect();
    rows.sort_by_key(|row| (row.family == "Other", row.family.to_lowercase(), row.names.clone()));
    rows
}

pub fn from_user_filters() -> impl Iterator<Item = Row> {
    user_filters::trusted().map(|filter| Row {
        names: Some(filter.programs()).filter(|names| !names.is_empty()).unwrap_or(vec![filter.name.clone()]),
        family: "Your filters",
        subcommands: Vec::new(),
        description: filter.fields.description.clone().unwrap_or_else(|| filter.place.to_string()),
    })
}

fn families(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| a.family == b.family)
}

pub fn text(rows: &[Row]) -> String {
    let sections = families(rows).map(|family| {
        let mut table = Vec::new();
        for row in family {
            let (name, others) = row.names.split_at(1);
            table.push(vec![format!("  {}", name[0]), row.description.clone()]);
            if !others.is_empty() {
                table.push(vec![String::new(), format!("also as: {}", others.join(", "))]);
            }
            if !row.subcommands.is_empty() {
                table.push(vec![String::new(), format!("for: {}", row.subcommands.join(", "))]);
            }
        }
        format!("{}\n{}\n", family[0].family, columns("<", &table))
    });
    format!("{}{}\n", sections.collect::<String>(), counted(rows.len() as u64, "tool"))
}

pub fn markdown(rows: &[Row]) -> String {
    let code = |words: Vec<&str>| words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
    let mut page = format!(
        "# Tools\n\n<!-- Made from shims/*.toml: RTK_BLESS=1 cargo test --test cli helpers::tools -->\n\n\
         rtk has filters for {}, and `rtk tools` prints the same list. Where subcommands are given, the others\n\
         run raw. [output.md](output.md) says what always runs raw, and [user-filters.md](../user-filters.md) how to\n\
         add a tool of your own.\n",
        counted(rows.len() as u64, "tool")
    );
    for family in families(rows) {
        page += &format!(
            "\n## {}\n\n| Tool | Subcommands | What the filter does |\n|---|---|---|\n",
            family[0].family
        );
        for row in family {
            let names = code(row.names.iter().map(String::as_str).collect());
            let cells = [names, code(row.subcommands.clone()), row.description.clone()];
            page += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
    }
    page
}
