//! What differs between Linux, macOS and Windows. The release workflow runs these on each.

use std::io::{Read, Write};
use std::process::Stdio;

use ace_bridge::shared::ORIGIN;
use ace_tests::assert_shows;
use serde_json::{Value, json};

use crate::User;

#[test]
fn a_session_lives_between_commands_and_takes_editing_chords() {
    let user = User::new();
    user.write("note.html", "<textarea aria-label=Note>one two three</textarea>");
    // On Linux, Meta does nothing without the commands that a Mac's browser gets.
    for (session, flags, held) in [
        ("default", &[][..], "Control"),
        ("second", &["--browser-arg=--user-agent=Macintosh"], "Meta"),
    ] {
        let ace = |args: &[&str]| user.ok(&[args, &["--session", session]].concat());
        ace(&[&["open", "note.html"], flags].concat());
        ace(&["keydown", "Note", &format!("{held}+a")]);
        assert_shows(ace(&["keydown", "Note", "x"]), &[r#""Note"="x""#]);
        assert_shows(ace(&["keydown", "Note", &format!("{held}+z")]), &["one two three"]);
    }
    assert_shows(user.ok(&["sessions"]), &["default", "second"]);
}

#[test]
#[cfg_attr(windows, ignore = "it replaces the user's own registration")]
fn the_host_is_registered_and_takes_a_browser_and_an_agent() {
    let user = User::new();
    let installed: Value =
        user.ok(&["extension", "install", "--profile", ".", "--json"]).parse().unwrap();
    let manifest = installed["manifests"][0].as_str().unwrap();
    #[cfg(windows)]
    {
        let key = r"Software\Google\Chrome\NativeMessagingHosts\org.ace_protocol.ace";
        assert_eq!(
            windows_registry::CURRENT_USER.open(key).unwrap().get_string("").unwrap(),
            manifest
        );
    }
    let host: Value = std::fs::read_to_string(manifest).unwrap().parse().unwrap();
    let mut host = user.command(host["path"].as_str().unwrap());
    let mut host = host.arg(ORIGIN).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut up, mut down) = (host.stdin.take().unwrap(), host.stdout.take().unwrap());
    let mut exchange = |news: Value| {
        let (news, mut length) = (news.to_string(), [0; 4]);
        up.write_all(&[&(news.len() as u32).to_ne_bytes(), news.as_bytes()].concat()).unwrap();
        down.read_exact(&mut length).unwrap();
        let mut answer = vec![0; u32::from_ne_bytes(length) as usize];
        down.read_exact(&mut answer).unwrap();
        serde_json::from_slice::<Value>(&answer).unwrap()
    };
    assert_eq!(
        exchange(json!({"hello": {"instance": "test", "userAgent": "", "tabs": []}})),
        json!({"show": []})
    );
    let shown = exchange(
        json!({"share": {"tab": 7, "targetId": "A7", "url": "https://desk.example/", "title": "Desk"}}),
    );
    assert_eq!(shown["show"][0]["sites"], json!(["https://desk.example"]));
    assert_shows(user.ok(&["--shared", "tabs"]), &["Desk"]);

    user.ok(&["extension", "uninstall"]);
    assert_shows(user.ok(&["tabs"]), &["no tab"]);
    assert!(!std::path::Path::new(manifest).exists());
    drop(up);
    assert!(host.wait().unwrap().success());
}
