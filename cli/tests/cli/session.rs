use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::sync::Arc;

use ace_client::launch::{BrowserProcess, LaunchOptions};
use ace_tests::{TestHost, assert_hides, assert_shows, eventually, id_of};
use serde_json::{Value, json};
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use url::Url;

use crate::User;

const FORM: &str = r#"<title>Form</title><label>City <input id=city></label>
    <select aria-label=Size><option>Small<option>Large</select>
    <label><input type=checkbox onclick="return false"> Locked</label> <button disabled>Pay</button>
    <button onclick="out.append('Saved ' + city.value)">Save</button><p id=out></p>"#;

#[test]
fn a_page_lives_between_commands() {
    let user = User::new();
    user.write("form.html", FORM);
    let page = user.ok(&["open", "form.html"]);
    assert_shows(user.ok(&["input", &id_of(&page, "City").to_string(), "-5 Oslo"]), &["verified"]);
    assert_shows(user.ok(&["select", "Size", "Large"]), &[r#""Size"="Large""#]);
    assert_shows(user.ok(&["click", "Save"]), &["+ Saved -5 Oslo"]);
    assert_eq!(user.ok(&["find", "--role", "button"]).matches(" button ").count(), 2);
    assert_eq!(user.ok(&["read", "--changes"]), "[no change]\n");
    assert_hides(user.ok(&["read", "--budget", "64"]), &["Saved"]);
    assert_shows(user.ok(&["read", "--more"]), &["Saved"]);

    user.write("steps.json", r#"[{"action": "input", "name": "City", "text": "Bergen"}, {"action": "click", "name": "Save"}]"#);
    let receipt: Value =
        serde_json::from_str(&user.ok(&["batch", "steps.json", "--json"])).unwrap();
    assert_eq!(receipt["steps"][0]["postcondition"], "verified");
    assert_eq!(receipt["steps"][1]["retrySafe"], false);

    user.ok(&["screenshot", "page.png"]);
    assert!(fs::read(user.home.path().join("page.png")).unwrap().starts_with(b"\x89PNG"));
    user.ok(&["inspect"]);
    assert_shows(
        fs::read_to_string(user.home.path().join("inspection.html")).unwrap(),
        &["Bergen"],
    );
    user.ok(&["close"]);
    assert_eq!(user.run(&["read"]).code, 4);
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    let user = User::new();
    user.write("form.html", FORM);
    user.write("policy.toml", "name = 'Local'\nallowed_origins = ['file://']");
    user.ok(&["open", "form.html", "--policy", "policy.toml"]);
    for (args, code) in [
        (&["open", "form.html", "--downloads", "elsewhere"][..], 2),
        (&["click", "Pay"], 3),
        (&["wait", "Never", "--timeout", "50"], 5),
        (&["click", "Locked"], 8),
        (&["open", "data:text/html,elsewhere"], 9),
        (&["open", "file:///nonexistent.html"], 6),
    ] {
        let ran = user.run(args);
        assert_eq!(ran.code, code, "{args:?}: {}{}", ran.out, ran.err);
    }
}

#[test]
fn sessions_and_tabs_are_kept_apart() {
    let user = User::new();
    user.ok(&["open", "data:text/html,One"]);
    user.ok(&["open", "data:text/html,Other", "--session", "second"]);
    user.ok(&["open", "data:text/html,Two", "--new-tab"]);
    let tabs = user.ok(&["tabs"]);
    assert_eq!(tabs.lines().count(), 2, "{tabs}");
    let id = |mark| &tabs.lines().find(|line| line.starts_with(mark)).unwrap()[2..10];
    assert_shows(user.ok(&["tabs", "--switch", id(' ')]), &["\nOne"]);
    assert_hides(user.ok(&["tabs", "--close", id('*')]), &["Two"]);
    assert_shows(user.ok(&["read", "--session", "second"]), &["\nOther"]);
}

#[test]
fn open_sessions_are_listed() {
    let user = User::new();
    assert_eq!(user.ok(&["sessions"]), "[no session is open]\n");
    user.ok(&["do", "open data:text/html,<title>One</title>"]);
    user.ok(&["open", "data:text/html,<title>Other</title>", "--session", "second"]);
    assert_shows(user.ok(&["sessions"]), &["default ", "\"One\"", "\nsecond ", "\"Other\""]);
    user.ok(&["close"]);
    assert_hides(user.ok(&["sessions"]), &["default"]);
}

#[test]
fn folders_are_allowed_while_the_page_stays() {
    let user = User::new();
    user.write("form.html", "<input aria-label=City><input type=file aria-label=Scan><a href='data:,hi' download=a.txt>Get</a>");
    assert_shows(
        user.ok(&["do", "open form.html", "input City Oslo"]),
        &["ace allow --uploads DIR --downloads DIR"],
    );
    let refused = user.run(&["upload", "Scan", "form.html"]);
    assert_eq!(refused.code, 9);
    assert_shows(refused.out, &["ace allow --uploads DIR]"]);
    assert_eq!(user.run(&["allow", "--uploads", "missing"]).code, 2);

    user.ok(&["allow", "--uploads", ".", "--downloads", "got"]);
    let done =
        user.ok(&["do", "upload Scan form.html", "click Get", "wait --download", "find Oslo"]);
    assert_shows(done, &["verified", "\"City\"=\"Oslo\""]);
    assert_eq!(fs::read_to_string(user.home.path().join("got/a.txt")).unwrap(), "hi");
}

#[test]
fn a_stopped_session_is_a_timeout_and_can_go_on() {
    let user = User::new();
    let browser = ace_client::launch::find_browser(&LaunchOptions::default()).unwrap();
    user.write("browser", format!("#!/bin/sh\necho $PPID > pid\nexec {browser:?} \"$@\""));
    let script = user.home.path().join("browser");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o700)).unwrap();
    user.write("form.html", FORM);
    user.ok(&["open", "form.html", "--browser", script.to_str().unwrap()]);
    let signal =
        |name| user.command("sh").args(["-c", &format!("kill -{name} $(cat pid)")]).status();

    signal("STOP").unwrap();
    let stopped = user.run(&["click", "Save"]);
    signal("CONT").unwrap();
    assert_eq!(stopped.code, 5);
    assert_shows(stopped.err, &["is stopped", "kill -CONT"]);
    assert_hides(user.ok(&["read"]), &["Saved"]);
}

#[test]
fn a_secret_is_written_by_its_name() {
    let user = User::new();
    user.write("form.html", FORM);
    assert_eq!(user.run(&["open", "form.html", "--secret", "UNSET_SECRET"]).code, 2);
    let mut open = user.command(env!("CARGO_BIN_EXE_ace"));
    let opened =
        open.args(["open", "form.html", "--secret", "KEY"]).env("KEY", "s3cr3t-key").output();
    assert_shows(String::from_utf8(opened.unwrap().stdout).unwrap(), &["KEY"]);
    assert_shows(user.ok(&["do", "input City --secret KEY", "click Save"]), &["Saved •••"]);
    assert_eq!(user.run(&["input", "City", "--secret", "HOME"]).code, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_idle_session_ends_but_not_during_a_long_command() {
    let user = User::new();
    user.write(
        "late.html",
        "<body><script>setTimeout(() => document.body.append('Late'), 6000)</script>Early",
    );
    user.ok(&["do", "open late.html", "wait Late --timeout 60000", "--idle-timeout", "3"]);
    ace_tests::eventually("its end", async || user.ok(&["sessions"]).find("no session")).await;
    assert_eq!(user.run(&["read"]).code, 4);
}

#[test]
fn a_wrong_setting_leaves_no_session() {
    let user = User::new();
    user.write("form.html", FORM);
    assert_eq!(user.run(&["open", "form.html", "--timezone", "Tokyo"]).code, 2);
    user.ok(&["open", "form.html", "--timezone", "Asia/Tokyo"]);
    assert_shows(user.run(&["mcp", "--header", "Key: 1"]).err, &["--header-origin"]);
}

#[test]
fn a_browser_gets_its_flags() {
    let user = User::new();
    user.write("agent.html", "<body><script>document.body.append(navigator.userAgent)</script>");
    assert_shows(
        user.ok(&["read", "agent.html", "--browser-arg", "--user-agent=Flag/2"]),
        &["Flag/2"],
    );
}

#[test]
fn the_state_is_the_owners_alone() {
    let user = User::new();
    user.ok(&["open", "about:blank"]);
    let folder = user.home.path().join(format!("ace-{}", fs::metadata(&user.home).unwrap().uid()));
    let mode = |name| fs::metadata(folder.join(name)).unwrap().mode() & 0o777;
    assert_eq!([mode("."), mode("default.sock"), mode("default.lock")], [0o700, 0o600, 0o600]);

    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    let refused = user.run(&["read"]);
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).unwrap();
    assert_shows(refused.err, &["not a folder for you alone"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_attached_browser_is_left_as_it_was_and_its_loss_is_told() {
    let (user, host) = (User::new(), TestHost::launch(&LaunchOptions::default()).await);
    let browser = host.connect().await;
    let tabs = async || {
        let targets =
            browser.send("Target.getTargets", json!({"filter": [{"type": "page"}]})).await;
        targets.unwrap()["targetInfos"].as_array().unwrap().len()
    };
    let before = tabs().await;
    user.ok(&["open", "data:text/html,One", "--attach", host.endpoint()]);
    user.ok(&["close"]);
    assert_eq!(tabs().await, before);

    user.ok(&["open", "data:text/html,One", "--attach", host.endpoint()]);
    drop(host);
    assert_eq!(user.run(&["read"]).code, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dropped_socket_is_reconnected_and_old_ids_are_refused() {
    let user = User::new();
    let browser = BrowserProcess::launch(&LaunchOptions::default()).await.unwrap();
    let upstream = Url::parse(browser.endpoint()).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("ws://{}{}", listener.local_addr().unwrap(), upstream.path());
    let wires = Arc::new(Mutex::new(JoinSet::new()));
    let relayed = wires.clone();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let mut far =
                TcpStream::connect(("127.0.0.1", upstream.port().unwrap())).await.unwrap();
            relayed
                .lock()
                .await
                .spawn(async move { copy_bidirectional(&mut near, &mut far).await });
        }
    });
    user.write("form.html", FORM);
    let save = id_of(&user.ok(&["open", "form.html", "--attach", &endpoint]), "Save").to_string();
    user.ok(&["input", "City", "Oslo"]);

    wires.lock().await.shutdown().await;
    eventually("the reconnection", async || (user.run(&["tabs"]).code == 0).then_some(())).await;
    assert_shows(user.run(&["click", &save]).err, &["read the page again"]);
    let save = id_of(&user.ok(&["read"]), "Save").to_string();
    assert_shows(user.ok(&["click", &save]), &["+ Saved Oslo"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_from_a_browser_that_has_died_is_refused_by_the_next() {
    let user = User::new();
    let browser = ace_client::launch::find_browser(&LaunchOptions::default()).unwrap();
    user.write("browser", format!("#!/bin/sh\necho $$ > pid\nexec {browser:?} \"$@\""));
    let script = user.home.path().join("browser");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o700)).unwrap();
    let open = |page| user.ok(&["open", page, "--browser", script.to_str().unwrap()]);
    let details = id_of(&open("data:text/html,<button>Details</button>"), "\"Details");

    // The browser may be a script that runs the real one as its child.
    let kill = "kill -KILL $(cat pid) $(pgrep -P $(cat pid))";
    user.command("sh").args(["-c", kill]).status().unwrap();
    eventually("its end", async || (user.run(&["read"]).code == 4).then_some(())).await;
    assert!(id_of(&open("data:text/html,<button>Erase</button>"), "\"Erase") > details);
    let refused = user.run(&["click", &details.to_string()]);
    assert_eq!(refused.code, 3);
    assert_shows(refused.out, &["stale_id: ", "an earlier browser"]);
}
