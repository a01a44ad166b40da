//! What a line of source code is, judged by its start and by the file's extension.

mod comments;
mod strings;

use std::path::Path;
use std::sync::LazyLock;

pub use comments::Comments;
use regex::bytes::Regex;
use strings::Strings;

pub struct Language {
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// `//` brings `/* */` with it.
    comment: Option<&'static str>,
    strings: Option<Strings>,
}

const fn code(
    name: &'static str,
    extensions: &'static [&'static str],
    comment: &'static str,
    strings: Strings,
) -> Language {
    Language { name, extensions, comment: Some(comment), strings: Some(strings) }
}

static TEXT: Language = Language { name: "text", extensions: &[], comment: None, strings: None };
static LANGUAGES: &[Language] = &[
    code("Rust", &["rs"], "//", Strings::Rust),
    code("Python", &["py", "pyi"], "#", Strings::Python),
    code("JavaScript", &["js", "jsx", "mjs", "cjs"], "//", Strings::JavaScript),
    code("TypeScript", &["ts", "tsx", "mts", "cts"], "//", Strings::JavaScript),
    code("Go", &["go"], "//", Strings::Go),
    code("C", &["c", "h"], "//", Strings::C),
    code("C++", &["cc", "cpp", "cxx", "hh", "hpp"], "//", Strings::C),
    code("C#", &["cs"], "//", Strings::CSharp),
    code("Java", &["java"], "//", Strings::Java),
    code("Kotlin", &["kt", "kts"], "//", Strings::Kotlin),
    code("Scala", &["scala"], "//", Strings::Kotlin),
    code("Swift", &["swift"], "//", Strings::Swift),
    code("PHP", &["php"], "//", Strings::Php),
    code("Ruby", &["rb"], "#", Strings::Ruby),
    code("shell", &["sh", "bash", "zsh"], "#", Strings::Shell),
    Language { name: "Markdown", extensions: &["md"], comment: None, strings: None },
];

const MODIFIERS: &str = r"(?:(?:pub(?:\([a-z: ]+\))?|export|default|async|unsafe|const|static|public|private|protected|internal|abstract|final|sealed|open|override|data|declare|extern(?: .C.)?) +)*";

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let keywords = "fn|def|func|fun|function\\*?|class|struct|enum|union|trait|interface|type|record|object|module|mod|namespace|macro_rules!";
    let patterns = [
        format!(r"^\s*{MODIFIERS}(?:{keywords}) +(?:\([^)]*\) *)?([\w$.]+)"),
        r"^(?:export +)?(?:const|let) +([\w$]+)[^=]*= *(?:async +)?(?:function|\(.*=>|[\w$]+ *=>)".to_owned(),
        // Methods and functions that start with their type, as in Java and C.
        r"^\s*(?:public|private|protected|internal|static) [^=(;]*?(\w+) *\(".to_owned(),
        r"^[A-Za-z_][\w:<>*& ]* [*&]*([\w:~]+)\([^;]*$".to_owned(),
        r"^([\w-]+) *\(\) *\{".to_owned(),
    ];
    Regex::new(&format!("(?-u){}", patterns.join("|"))).expect("the patterns are valid")
});

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)^(?:(?:import|\}) .*?["']([^"']+)["']|(?:pub )?(?:use|using|import|from) +(?:static +)?([\w.\\]+)|# *include *[<"]([^>"]+)|(?:const .*= *)?require(?:_relative)?[ (]["']([^"']+))"#;
    Regex::new(pattern).expect("the pattern is valid")
});

fn first_group<'a>(regex: &Regex, line: &'a [u8]) -> Option<&'a [u8]> {
    Some(regex.captures(line)?.iter().skip(1).flatten().next()?.as_bytes())
}

impl Language {
    pub fn of(path: &Path) -> &'static Language {
        let extension = path.extension().unwrap_or_default();
        let known = |language: &&Language| language.extensions.iter().any(|name| extension == *name);
        LANGUAGES.iter().find(known).unwrap_or(&TEXT)
    }

    pub fn is_code(&self) -> bool {
        self.comment.is_some()
    }

    fn nests_comments(&self) -> bool {
        matches!(self.strings, Some(Strings::Rust | Strings::Kotlin | Strings::Swift))
    }

    /// In a shell, `$#` and `a#b` are words.
    fn may_start_comment(&self, before: &[u8]) -> bool {
        self.strings != Some(Strings::Shell) || before.last().is_none_or(|last| b" \t;".contains(last))
    }

    /// The name that this line defines, or the text of a heading.
    pub fn defined<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        if self.name == "Markdown" {
            let level = line.iter().take_while(|byte| **byte == b'#').count();
            return line[level..].strip_prefix(b" ").filter(|_| level > 0).map(<[u8]>::trim_ascii);
        }
        first_group(&DEFINITION, line.trim_ascii_end()).filter(|_| self.is_code())
    }

    pub fn imported<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        first_group(&IMPORT, line).filter(|_| self.is_code())
    }

    pub fn in_outline(&self, line: &[u8]) -> bool {
        let opens_impl = self.name == "Rust" && (line.starts_with(b"impl ") || line.starts_with(b"impl<"));
        opens_impl || self.defined(line).is_some() || self.imported(line).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_comments(name: &str, text: &str) -> String {
        let mut comments = Comments::new(Language::of(Path::new(name)));
        text.split_inclusive('\n').filter(|line| !comments.is_comment(line.as_bytes())).collect()
    }

    #[test]
    fn only_lines_that_are_wholly_comments_go() {
        let code = "// a\n/// doc\n/* b\n c */\n/* d */ x();\nlet glob = \"src/*\";\n\n*p = 1; // e\n";
        assert_eq!(
            without_comments("a.rs", code),
            "/// doc\n/* d */ x();\nlet glob = \"src/*\";\n*p = 1; // e\n"
        );
        let script = "#!/bin/python\n# a\ns = \"\"\"\n# data\n\n\"\"\"\n# b\n";
        assert_eq!(without_comments("a.py", script), "#!/bin/python\ns = \"\"\"\n# data\n\n\"\"\"\n");
        assert_eq!(without_comments("a.json", "// a\n\n# b\n"), "// a\n\n# b\n");
    }

    #[test]
    fn definitions_are_named() {
        for (file, line, name) in [
            ("a.rs", "    pub(crate) async fn load(path: &Path) {", Some("load")),
            ("a.py", "class Cart(Base):", Some("Cart")),
            ("a.go", "func (c *Cart) Total() int {", Some("Total")),
            ("a.ts", "export const total = async (cart: Cart) => {", Some("total")),
            ("a.java", "  public List<Item> items(int page) {", Some("items")),
            ("a.c", "char *read_line(FILE *in)", Some("read_line")),
            ("a.md", "## Install", Some("Install")),
            ("a.py", "    type = load(path)", None),
            ("a.txt", "class starts at nine", None),
        ] {
            assert_eq!(
                Language::of(Path::new(file)).defined(line.as_bytes()),
                name.map(str::as_bytes),
                "{line}"
            );
        }
    }
}
