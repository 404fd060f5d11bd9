//! `--attach chrome`, on a Chromium with its own switch for remote debugging on.

use std::process::{Child, Stdio};
use std::time::Duration;

use ace_tests::{Site, assert_hides, assert_shows, eventually};

use crate::User;
use crate::desktop::Desktop;

const ALLOW_X: u32 = 863;

/// The person answers the browser's dialog, whose height depends on the fonts.
async fn answer(desktop: &Desktop, mut command: Child, allows: bool) -> (Option<i32>, String) {
    let mut heights = (270..350).step_by(20).cycle();
    eventually("the command's end", async || {
        match heights.next().filter(|_| allows) {
            Some(y) => desktop.click(ALLOW_X, y),
            None => desktop.press("Escape"),
        }
        // The dialog takes clicks in quick succession for an accident.
        tokio::time::sleep(Duration::from_millis(600)).await;
        command.try_wait().unwrap()
    })
    .await;
    let ended = command.wait_with_output().unwrap();
    (ended.status.code(), String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn it_asks_once_and_keeps_to_what_was_named() {
    let (user, site) = (User::new(), Site::start().await);
    let mut desktop = Desktop::of(&user).await;
    assert_shows(
        user.fails(4, &["--attach", "chrome", "tabs"]),
        &["chrome://inspect/#remote-debugging"],
    );

    // The file of a browser that has ended names a port that another program has now.
    let taken = url::Url::parse(&site.url("/")).unwrap().port().unwrap();
    let port_file = desktop.profile.join("DevToolsActivePort");
    std::fs::write(&port_file, format!("{taken}\n/devtools/browser/old")).unwrap();
    assert_shows(
        user.fails(4, &["--attach", "chrome", "tabs"]),
        &["belongs to", "not to the browser"],
    );
    assert_eq!(site.hits("/devtools/browser/old"), 0);

    let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    std::fs::write(&port_file, format!("{free}\n")).unwrap();
    std::fs::write(
        desktop.profile.join("Local State"),
        r#"{"devtools":{"remote_debugging":{"user-enabled":true}}}"#,
    )
    .unwrap();
    site.page("/more", "<title>More</title>More of it");
    let diary = site.page("/diary", "<title>My diary</title>");
    let desk = site.page("/desk", "<title>My desk</title><button onclick='this.append(`d`)'>Save</button><a href=/more target=_blank>More</a>");
    desktop.start_browser(&user, &[&diary, &desk]).await;
    desktop.await_front("My diary").await;
    assert_shows(
        user.fails(4, &["tabs", "--attach", &format!("http://127.0.0.1:{free}")]),
        &["--attach chrome"],
    );

    let ask = |flags: &[&str]| {
        let mut command = user.command(env!("CARGO_BIN_EXE_ace"));
        command.args(["--attach", "chrome"]).args(flags);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let (code, told) = answer(&desktop, ask(&["tabs"]), false).await;
    assert!(
        code == Some(4) && told.contains("has not allowed") && told.contains("waiting"),
        "{told}"
    );
    let (code, told) = answer(&desktop, ask(&["--tab", "my", "read"]), true).await;
    assert!(code == Some(3) && told.contains("fits 2 tabs"), "{told}");
    let (code, told) = answer(&desktop, ask(&["--window", "my", "read"]), true).await;
    assert!(
        code == Some(3) && told.contains("My diary") && told.contains("switch to one"),
        "{told}"
    );
    user.ok(&["close"]);

    // That is longer than any other connection may take.
    let mut waiting = ask(&["--tab", "DESK", "read"]);
    tokio::time::sleep(Duration::from_secs(11)).await;
    assert!(waiting.try_wait().unwrap().is_none());
    let (code, told) = answer(&desktop, waiting, true).await;
    assert!(code == Some(0) && told.contains("Save"), "{told}");
    // Nobody answers from here on.
    assert_shows(user.ok(&["click", "Save"]), &["Saved"]);
    user.ok(&["screenshot"]);
    assert_shows(user.ok(&["open", "--new-tab", &desk]), &["Save"]);
    assert_shows(desktop.front(), &["My diary"]);
    assert_shows(user.ok(&["click", "More"]), &["opened tab"]);
    let tabs = user.ok(&["tabs"]);
    assert_hides(&tabs, &["diary"]);
    assert_eq!(tabs.lines().count(), 3, "{tabs}");
    assert_shows(user.fails(9, &["state", "all.json"]), &["beyond the tabs"]);
}

#[test]
fn chromes_default_folder_is_refused_with_the_two_routes() {
    let refusal = User::new()
        .fails(4, &["open", "about:blank", "--profile", ".config/google-chrome/Default"]);
    assert_shows(refusal, &["--shared", "--attach chrome"]);
}
