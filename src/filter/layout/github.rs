//! An answer of GitHub's REST API, without what is there only for programs.

use memchr::memmem;

use crate::pattern;

pub const WITHOUT: &str = "without API links, node IDs and empty fields";

/// `None` for any other text. It must not be indented.
///
/// No string holds a bare quote, so a pattern that has one finds only members, also in half a document.
pub fn trim(text: &[u8]) -> Option<Vec<u8>> {
    memmem::find(text, b"\"node_id\":")?;
    pattern!(r#""(\w+_)?url":"https://(api\.[\w.-]+|[\w.-]+/api/v3)/"#).find(text)?;
    let spare = pattern!(
        r#"(?x) (?: "\w+_url":"https://(?:(?:api|uploads|avatars)\.[\w.-]+|[\w.-]+/api/v3)/[^"\\]*"
                  | "node_id":"[^"\\]*"
                  | "_links":\{(?:"\w+":\{"href":"[^"\\]*"\},?\n?)*\}
                  | "\w+":(?:null|""|\[\]|\{\}) ) ,?"#
    );
    let (mut trimmed, mut copied) = (Vec::with_capacity(text.len()), 0);
    for found in spare.find_iter(text) {
        if !matches!(text[..found.start()].trim_ascii_end().last(), Some(b'{' | b',')) {
            continue;
        }
        trimmed.extend_from_slice(&text[copied..found.start()]);
        copied = found.end();
        // The object's last member leaves the comma of the one before.
        if text.get(copied) == Some(&b'}') && trimmed.trim_ascii_end().ends_with(b",") {
            trimmed.truncate(trimmed.trim_ascii_end().len() - 1);
        }
    }
    trimmed.extend_from_slice(&text[copied..]);
    Some(trimmed)
}
