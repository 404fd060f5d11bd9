use ace_tests::{assert_hides, assert_shows};
use serde_json::Value;

use crate::User;

#[test]
fn reads_a_file_in_either_format_and_leaves_no_session() {
    let user = User::new();
    user.write("café menu #1?.html", "\u{feff}<TITLE>Menu</TITLE>\r\n<BUTTON>Thé</BUTTON>");
    assert_shows(user.ok(&["read", "café menu #1?.html"]), &[r#"page "Menu""#, r#"button "Thé"]"#]);
    let tree: Value =
        serde_json::from_str(&user.ok(&["read", "café menu #1?.html", "--format", "json"]))
            .unwrap();
    assert_eq!(tree["content"]["children"][0]["text"], "Thé");
    assert_eq!(user.run(&["read"]).code, 4);
}

#[test]
fn page_text_puts_no_escape_code_on_the_terminal() {
    let user = User::new();
    user.write(
        "page.html",
        r"<body><script>document.body.append(document.title = 'a\x1b[2J\x9b2J\x07z')</script>",
    );
    for format in ["outline", "json"] {
        let out = user.ok(&["read", "page.html", "--format", format]);
        assert_shows(&out, &["2J"]);
        assert_hides(&out, &["\u{1b}", "\u{9b}", "\u{7}"]);
    }
}

#[test]
fn bad_input_is_refused_with_the_next_step() {
    let user = User::new();
    user.write("page.html", "");
    user.write("policy.toml", "name = 'A'\nbans = []");
    user.write("steps.json", "[\n{\"action\": \"clack\"}]");
    for (args, code, advice) in [
        (&["read", "missing.html"][..], 2, "no such file"),
        (&["read", "."], 2, "folder"),
        (&["open", "page.html", "--policy", "policy.toml"], 2, "line 2"),
        (&["open", "page.html", "--browser", "/nonexistent"], 4, "--browser"),
        (&["batch", "steps.json"], 2, "line 2"),
        (&["click", "5"], 4, "ace open"),
        (&["click", "5", "--session", "../up"], 2, "letters"),
    ] {
        let ran = user.run(args);
        assert_eq!((ran.code, &*ran.out), (code, ""), "{args:?}: {}", ran.err);
        assert_shows(ran.err, &[advice]);
    }
    let error: Value = serde_json::from_str(&user.run(&["click", "5", "--json"]).out).unwrap();
    assert_eq!(error["error"]["code"], "not_open");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert_shows(User::new().ok(&["completions", shell]), &["input-submit", "near"]);
    }
}
