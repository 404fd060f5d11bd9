use std::fs;
use std::os::unix::fs::MetadataExt;

use ace_tests::{assert_hides, assert_shows};

use crate::User;

const FORM: &str = "data:text/html,<label>City <input></label>";

/// What the command writes to standard error.
fn logged(user: &User, filter: &str, args: &[&str]) -> String {
    let mut ace = user.command(env!("CARGO_BIN_EXE_ace"));
    String::from_utf8(ace.env("ACE_LOG", filter).args(args).output().unwrap().stderr).unwrap()
}

#[test]
fn a_session_logs_steps_and_commands_to_a_private_file_without_what_was_typed() {
    let user = User::new();
    let note = logged(&user, "trace", &["open", FORM]);
    let file = note.lines().find_map(|line| line.split_once(" logs to ")).expect(&note).1;
    user.ok(&["input", "City", "sample-text"]);
    let log = fs::read_to_string(file).unwrap();
    assert_shows(
        &log,
        &["action=input", "postcondition=Verified", "performDOMAction ok=true took="],
    );
    assert_hides(log, &["sample-text"]);
    assert_eq!(fs::metadata(file).unwrap().mode() & 0o777, 0o600);
}

#[test]
fn other_commands_log_to_standard_error_and_only_when_asked() {
    let user = User::new();
    assert_shows(logged(&user, "ace::cdp=trace", &["read", FORM]), &["method=Page.navigate"]);
    assert_eq!(logged(&user, "", &["read", FORM]), "");
    assert_shows(logged(&user, "ace=loud", &["read", FORM]), &["error: ACE_LOG: "]);
}
