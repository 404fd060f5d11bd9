use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::User;

#[test]
fn watch_prints_changes_while_other_commands_run_and_ends_with_the_session() {
    let user = User::new();
    assert_eq!(user.run(&["watch"]).code, 4);
    user.write("page.html", "<button onclick='out.append(`Saved`)'>Save</button><p id=out>");
    user.ok(&["open", "page.html"]);
    let watches = [&["watch"][..], &["watch", "--json"]].map(|args| {
        let mut ace = user.command(env!("CARGO_BIN_EXE_ace"));
        let mut watch =
            ace.args(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let note = BufReader::new(watch.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(note.contains("watching"), "{note}");
        watch
    });
    assert!(user.ok(&["click", "Save"]).contains("Saved"));
    let [(mut plain, line), (mut json, object)] = watches.map(|mut watch| {
        let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
        (watch, lines.find(|line| line.contains("Saved")).unwrap())
    });
    assert!(line.starts_with("+ "), "{line}");
    assert!(serde_json::from_str::<serde_json::Value>(&object).unwrap()["lines"].is_array());
    user.ok(&["close"]);
    assert!(plain.wait().unwrap().success() && json.wait().unwrap().success());
}
