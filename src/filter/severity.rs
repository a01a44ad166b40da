//! How much a line of an unknown log looks like the cause of a failure.

use crate::pattern;

pub const GRAVE: i32 = 100;
const SUSPECT: i32 = 50;
const WARNING: i32 = 28;

/// Every line with a score has one of these.
const ANY: &str = r"(?i)err|fail|fatal|panic|critical|exception|traceback|assert|fault|dumped|sanitizer|warn|cannot|can't|could ?n|unable|denied|not found|not ok|no such|timed? ?out|refused|expected|invalid|missing|abort|killed|conflict|crash|unresolved|undefined|exit|passed|^E  |\*\*\* |●|✕|✗|✖|×|❌";

const PASSING: &str = r"\.\.\. (ok|ignored|skipped)\b|^\W*(ok|PASS|PASSED|SKIP|SKIPPED)\b|^\s*(✓|✔|√)|\s(PASSED|SKIPPED|XFAIL)\b|--- (PASS|SKIP): |=== (RUN|PAUSE|CONT) |^[\w/.-]+::[\w:]+(\[.*\])? ?$";

const GRAVE_SIGNS: &str = r"(?x)
      (^|[^\w/.-]) (?i:error|fatal) (\[\w+\] | \ [A-Z]{1,5}\d+)? :(\s|$)
    | \w (Error|Exception) (\ \[\w+\])? (:\s|$)
    | (^|[^\w/.=-]) (FAILED|FAIL|CONFLICT|FAILURE|FATAL|PANIC|CRITICAL|ERROR|ERR!) ([^\w/.=-]|$)
    | ^(npm\ error|error|E:)\s | ERR_[A-Z_]+ | \d:\d+\s+error\s | \#\#\[error\] | ::error
    | panicked\ at | ^panic:\s | Traceback\ \(most | Segmentation\ fault | core\ dumped | Sanitizer:
    | undefined\ reference | [Aa]ssertion\b.*\bfailed | ^E\ {2,}\S | \*\*\*\ \S
    | ^\s*(●|✕|✗|✖|×|❌|not\ ok\b)
    | \b[1-9]\d*\ (tests?\ )?(failed|failing|errors?|failures?)\b
    | (?i: exit(ed\ with)?\ (code|status):?\ [1-9] )";

const SUSPECT_SIGNS: &str = r"(?ix) (^|[^\w/.=-]) (
      errors? | fail(s|ed|ures?|ing)? | exception | cannot | can't | could\ ?n[o']t | unable\ to | denied
    | not\ found | no\ such | timed\ out | refused | (un)?expected | invalid | missing | abort(ed|ing)?
    | killed | conflicts? | crash(ed)? | unresolved | undefined | \d+\ passed
    ) ([^\w/=-]|$)";

/// 0 for a line that shows no sign of trouble.
pub fn score(text: &[u8]) -> i32 {
    if !pattern!(ANY).is_match(text) {
        return 0;
    }
    let is_grave = pattern!(GRAVE_SIGNS).is_match(text);
    if pattern!(PASSING).is_match(text) {
        // A test's name may hold any word.
        if is_grave { WARNING / 2 } else { 0 }
    } else if is_grave {
        GRAVE
    } else if pattern!(r"(?i)warn(ing)?\b").is_match(text) {
        WARNING
    } else if pattern!(SUSPECT_SIGNS).is_match(text) {
        SUSPECT
    } else {
        0
    }
}

pub fn is_failure(text: &[u8]) -> bool {
    score(text) == GRAVE
}

/// Marks down lines like those seen before, so that one loud problem leaves room for the others.
pub struct Novelty {
    /// Counts by hash. A collision only costs a line some rank.
    counts: Vec<u8>,
}

impl Default for Novelty {
    fn default() -> Self {
        Self { counts: vec![0; 1 << 16] }
    }
}

impl Novelty {
    pub fn weigh(&mut self, text: &[u8], score: i32) -> i32 {
        // Words with digits are times, ids and line numbers.
        let words = || {
            let words = text.split(|byte| !byte.is_ascii_alphanumeric());
            words.filter(|word| !word.is_empty() && !word.iter().any(u8::is_ascii_digit))
        };
        let same = self.count(words());
        let alike = self.count(words().take(2).chain([&b"..."[..]]));
        let percent = match same {
            0 => 100 - 5 * (alike + 1).ilog2() as i32,
            1 => 62,
            2..=4 => 42,
            _ => 12,
        };
        score * percent / 100
    }

    /// How often these words came before.
    fn count<'a>(&mut self, words: impl Iterator<Item = &'a [u8]>) -> u32 {
        let hash = words
            .flatten()
            .fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let count = &mut self.counts[(hash ^ hash >> 16) as usize & 0xffff];
        std::mem::replace(count, count.saturating_add(1)).into()
    }
}
