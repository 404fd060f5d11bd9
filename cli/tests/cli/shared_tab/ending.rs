//! Taking a tab back, and the ends that a grant comes to by itself.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use ace_tests::{assert_shows, eventually, id_of};
use serde_json::{Value, json};

use super::COUNTER;
use super::person::Person;

/// Of the debugging bar's cross, in a window that fills the screen.
const CROSS: (u32, u32) = (1369, 115);

#[tokio::test(flavor = "multi_thread")]
async fn stopping_dismissing_the_bar_and_closing_each_end_it_at_once() {
    let person = Person::new().await;
    let user = &person.user;
    let tab = person.share_page("/", COUNTER).await;
    let save = id_of(&user.ok(&["--shared", "read"]), "Save").to_string();

    let mut batch = user.command(env!("CARGO_BIN_EXE_ace"));
    let batch = batch
        .args(["do", "click Save", "wait Later --timeout 60000", "click Save"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    tab.until("out.textContent == '1 saved'").await;
    person.press("Stop sharing", "This tab is not shared").await;
    tab.eval("document.body.append('Later')").await;
    let ended = batch.wait_with_output().unwrap();
    assert_shows(String::from_utf8(ended.stdout).unwrap(), &["has stopped sharing"]);
    assert_eq!(ended.status.code(), Some(9));
    person.expect_badge("").await;
    user.fails(9, &["click", &save]);

    person.press("Share this tab", "This tab is shared").await;
    assert_shows(user.fails(3, &["click", &save]), &["stale_id"]);
    assert_eq!(tab.eval("out.textContent").await, "1 saved");
    person.desktop.picture("bar");
    // The bar slides in.
    eventually("the bar's end", async || {
        person.desktop.click(CROSS.0, CROSS.1);
        (user.run(&["read"]).code != 0).then_some(())
    })
    .await;
    person.expect_refusal("has stopped sharing").await;
    person.expect_badge("").await;

    person.press("Share this tab", "This tab is shared").await;
    user.ok(&["open", "--new-tab", &person.site.url("/?second")]);
    person.desktop.press("ctrl+w");
    person.expect_refusal("has been closed").await;
    assert_shows(user.ok(&["tabs"]), &["no tab"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_grant_ends_when_idle_when_old_and_with_the_browser() {
    // The host alone gets a wall clock that the test can move.
    let mut person = Person::after(|user| {
        let home = user.home.path();
        let settings = format!("FAKETIME_TIMESTAMP_FILE={:?} FAKETIME_NO_CACHE=1", home.join("clock"));
        let faked = "faketime -m -f +0 printenv LD_PRELOAD";
        user.write("clock", "+0m");
        user.write("host", format!("#!/bin/sh\n{settings} FAKETIME_DONT_FAKE_MONOTONIC=1 LD_PRELOAD=$({faked}) exec {:?} \"$@\"\n", env!("CARGO_BIN_EXE_ace")));
        std::fs::set_permissions(home.join("host"), PermissionsExt::from_mode(0o700)).unwrap();
        let path = home.join(".config/chromium/NativeMessagingHosts/org.ace_protocol.ace.json");
        let mut manifest: Value = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        manifest["path"] = json!(home.join("host"));
        std::fs::write(path, manifest.to_string()).unwrap();
    })
    .await;
    let user = &person.user;
    let set_clock = |minutes: u32| {
        user.write("next", format!("+{minutes}m"));
        std::fs::rename(user.home.path().join("next"), user.home.path().join("clock")).unwrap();
    };
    person.share_page("/", COUNTER).await;
    set_clock(28);
    user.ok(&["--shared", "read"]);
    set_clock(58);
    person.expect_badge("").await;
    assert_shows(user.fails(9, &["read"]), &["30 idle minutes"]);

    person.press("Share this tab", "This tab is shared").await;
    for minutes in (1..=17).map(|step| step * 28) {
        set_clock(58 + minutes);
        user.ok(&["read"]);
    }
    set_clock(58 + 480);
    assert_shows(user.fails(9, &["read"]), &["8 hours"]);

    person.press("Share this tab", "This tab is shared").await;
    user.ok(&["read"]);
    person.desktop.kill_browser();
    person.expect_refusal("ended with the browser").await;
    let kept = std::fs::read_dir(person.socket().parent().unwrap()).unwrap().flatten();
    let mut kept: Vec<_> = kept
        .filter(|file| file.metadata().unwrap().len() > 0)
        .map(|file| file.file_name())
        .collect();
    kept.retain(|name| name != "registered");
    assert!(kept.is_empty(), "{kept:?}");
}
