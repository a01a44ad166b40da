//! Results of PowerShell's text.

use serde_json::json;

use super::{ask, matches, shown, source, test_log};
use crate::sandbox::Sandbox;

fn in_powershell(input: &str, output: &str) -> String {
    ask(&Sandbox::new(), input, &output.replace('\n', "\r\n"), json!({"shell": "pwsh"}))
}

#[test]
fn a_window_is_filtered_as_its_producer_is() {
    for input in [
        "cargo test 2>&1 | Select-Object -Last 50",
        r"Set-Location C:\app; & 'C:\Rust\Cargo.exe' test | select -last 50 | Out-String",
        r#"$env:CI = 1; cargo test; "exit: $LASTEXITCODE""#,
    ] {
        let text = in_powershell(input, &test_log());
        assert!(text.contains("cents: 7") && !text.contains("doubles_20"), "{input}\n{text}");
    }
    assert!(!shown("pwsh -c 'cargo test | select -Last 50'", &test_log()).contains("doubles_20"));
    assert!(in_powershell("cargo test | sls doubles", &test_log()).contains("doubles_20"));
}

#[test]
fn matches_get_headings() {
    let output = matches().replace("src/billing/", r"D:\app\");
    for input in
        [r"Select-String -Path D:\app\*.rs -Pattern total", "gci -Recurse | sls total", "rg.exe -n total"]
    {
        let text = in_powershell(input, &output);
        assert!(
            text.starts_with("D:\\app\\invoice.rs\r\n10:    let total_1 = sum();\r\n"),
            "{input}\n{text}"
        );
    }
}

#[test]
fn a_label_parts_a_file_from_a_log() {
    let text =
        in_powershell("gc log.txt; Write-Host '-- now'; cargo test", &format!("{0}-- now\n{0}", test_log()));
    assert!(text.starts_with(&test_log().replace('\n', "\r\n")));
    assert_eq!(text.matches("doubles_20").count(), 1);
}

#[test]
fn a_file_keeps_every_byte_whether_or_not_the_shell_is_told() {
    let json = format!("{{\n{}    \"z\": 0\n}}\n", "    \"key\": 1,\n".repeat(30));
    let sandbox = Sandbox::new();
    for file in [test_log(), json, source(30).join("\n")].map(|file| file.replace('\n', "\r\n")) {
        for input in [
            r"Get-Content .\a.txt",
            "gc a.txt | select -Skip 2 -First 90",
            r"type src\a.txt",
            "get-content a.txt | ForEach-Object { $_ }",
            "(Get-Content a.txt)[0..90]",
            "$lines = gc a.txt; cargo test; $lines",
            "[IO.File]::ReadAllText('a.txt')",
            "gci *.txt | % { Get-Content $_ }",
            "pwsh -NoProfile -Command 'cd x; gc a.txt'",
            "cmd /c type a.txt",
        ] {
            for fields in [json!({}), json!({"shell": "powershell"})] {
                assert_eq!(ask(&sandbox, input, &file, fields), file, "{input}");
            }
        }
    }
}
