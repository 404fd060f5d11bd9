//! Sharing a tab through the real extension, in Debian's `chromium` on a virtual screen.

mod conformance;
mod ending;
mod limits;
mod person;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use ace_tests::{assert_hides, assert_shows, eventually};
use person::Person;
use serde_json::{Value, json};

const COUNTER: &str = "<title>Desk</title><p id=out>0 saved</p>
    <button onclick='out.textContent = `${parseInt(out.textContent) + event.isTrusted} saved`'>Save</button>";

/// Sends each line to a command that serves standard input, and gives the answer to the last.
fn converse(person: &Person, args: &[&str], calls: &[Value]) -> String {
    let mut command = person.user.command(env!("CARGO_BIN_EXE_ace"));
    // An MCP host passes on next to nothing of the environment.
    command.env_remove("XDG_RUNTIME_DIR").env_remove("XDG_DATA_HOME");
    let mut server =
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut to, mut from) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut answer = String::new();
    for call in calls {
        writeln!(to, "{call}").unwrap();
        if call.get("id").is_some() {
            answer = from.next().unwrap().unwrap();
        }
    }
    drop(to);
    server.wait().unwrap();
    answer
}

#[tokio::test(flavor = "multi_thread")]
async fn it_works_as_any_other_for_the_commands_mcp_and_the_packages() {
    let person = Person::new().await;
    let user = &person.user;
    assert_shows(user.fails(4, &["--shared", "read"]), &["none is shared", "Share this tab"]);
    assert_hides(person.look("Only a web page can be shared", "unfit").await, &["Share this tab"]);

    person.site.page("/card", "<label>Card holder <input oninput='note.textContent = event.isTrusted'></label><p id=note>");
    let html = format!(
        "{COUNTER}<textarea aria-label=Essay></textarea><iframe src={{{{OTHER_ORIGIN}}}}/card></iframe>"
    );
    let tab = person.visit(&person.site.page("/", &html)).await;
    assert_shows(
        person.look("This tab is not shared", "offer").await,
        &[&person.site.url(""), "signed in as you"],
    );
    person.press("Share this tab", "This tab is shared").await;
    person.expect_badge("ON").await;
    person.look("None yet", "free").await;
    assert_shows(user.ok(&["doctor", "--shared"]), &["the host is registered", "1 shared"]);

    assert_shows(user.ok(&["--shared", "read"]), &["0 saved", "Card holder"]);
    assert_shows(user.ok(&["--shared", "input", "Card holder", "Kim"]), &["Kim", "true"]);
    // This is more than the browser takes in one native message.
    user.write(
        "long.json",
        json!([{"action": "input", "name": "Essay", "text": "é\"".repeat(340_000)}]).to_string(),
    );
    user.ok(&["batch", "long.json"]);
    assert_eq!(tab.eval("document.querySelector('textarea').value.length").await, 680_000);
    tab.eval("document.querySelector('textarea').remove()").await;
    let mut watch = user.command(env!("CARGO_BIN_EXE_ace"));
    let mut watch =
        watch.arg("watch").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(watch.stderr.take().unwrap()).lines().next();
    assert_shows(user.ok(&["click", "Save"]), &["1 saved"]);
    assert_shows(
        BufReader::new(watch.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        &["1 saved"],
    );
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert_shows(person.look("Clicked “Save”", "in-use").await, &["ace session default"]);

    assert_shows(
        user.fails(4, &["--shared", "read", "--session", "second"]),
        &["another session has it"],
    );
    user.ok(&["close"]);
    let start = json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let click = json!({"steps": [{"action": "click", "name": "Save"}]});
    let calls = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": start}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "act", "arguments": click}}),
    ];
    assert_shows(converse(&person, &["mcp", "--shared"], &calls), &["2 saved"]);
    let calls = [
        json!({"id": 1, "method": "start", "params": {"attach": "shared"}}),
        json!({"id": 2, "on": 1, "method": "attach", "params": {"targetId": tab.id}}),
        json!({"id": 3, "on": 2, "method": "do", "params": click}),
    ];
    assert_shows(converse(&person, &["rpc"], &calls), &["3 saved"]);

    person.press("Stop sharing", "This tab is not shared").await;
    std::fs::remove_dir_all(person.desktop.profile.join("NativeMessagingHosts")).unwrap();
    assert_shows(user.fails(1, &["doctor", "--shared"]), &["is missing", "ace extension install"]);
    person.press("Share this tab", "did not answer").await;
    person.look("did not answer", "no-host").await;

    user.ok(&["extension", "install"]);
    person.press("Share this tab", "This tab is shared").await;
    user.ok(&["--shared", "read"]);
    user.ok(&["extension", "uninstall"]);
    assert_shows(user.fails(9, &["read"]), &["has stopped sharing"]);
    assert_eq!(person.desktop.profile.join("NativeMessagingHosts").read_dir().unwrap().count(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn at_another_site_it_is_suspended_until_the_person_allows_that() {
    let person = Person::new().await;
    let (user, site) = (&person.user, &person.site);
    site.page("/bank", "<title>Balance 4711</title><p>Balance 4711</p>");
    let tab = person
        .share_page("/", &format!("{COUNTER}<a href={{{{OTHER_ORIGIN}}}}/bank>Pay</a>"))
        .await;
    let save = ace_tests::id_of(&user.ok(&["--shared", "read"]), "Save").to_string();

    tab.eval("document.cookie = 'login=kim; SameSite=Strict'").await;
    user.ok(&["open", "--new-tab", &site.page("/own", "Own")]);
    assert_eq!(site.header("/own", "cookie").as_deref(), Some("login=kim"));
    user.ok(&["tabs", "--switch", &tab.id]);

    let mut told = user.fails(9, &["click", "Pay"]);
    assert_shows(&told, &["suspended", "Allow this site"]);
    tab.until("document.title.includes('4711')").await;
    told += &(user.fails(9, &["read"]) + &user.fails(9, &["screenshot"]) + &user.ok(&["tabs"]));
    assert_hides(told, &["4711", "localhost"]);
    person.expect_badge("!").await;
    assert_shows(
        person.look("This tab is suspended", "suspended").await,
        &[&site.cross_site_url("")],
    );

    // Back at its own site it needs no new consent.
    person.desktop.press("alt+Left");
    person.expect_badge("ON").await;
    assert_shows(user.fails(3, &["click", &save]), &["stale_id"]);
    user.ok(&["open", &site.page("/next", "Next")]);
    user.fails(9, &["open", &site.cross_site_url("/bank")]);
    person.desktop.press("alt+Left");
    person.desktop.await_front("/next").await;
    person.expect_badge("ON").await;
    user.fails(9, &["open", &site.cross_site_url("/bank")]);
    person.press("Allow this site", "This tab is shared").await;
    assert_shows(user.ok(&["read"]), &["Balance 4711"]);

    // The browser refuses every command on a page with another extension's frame.
    tab.eval("dispatchEvent(new Event('menu'))").await;
    person.expect_refusal("keeps extensions from debugging").await;
    tab.eval("document.querySelector('iframe').remove()").await;
    assert_shows(user.ok(&["read"]), &["Balance 4711"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_agent_works_behind_the_persons_tab_and_says_when_it_cannot() {
    let person = Person::new().await;
    let (user, site) = (&person.user, &person.site);
    site.page("/more", "<title>More</title>More of it");
    person
        .share_page(
            "/",
            &format!("{COUNTER}<input aria-label=Note><button onclick='out.append(confirm(`Sure?`))'>Ask</button><a href=/more target=_blank>More</a>"),
        )
        .await;
    let own = person.visit(&site.page("/own", "<title>Letter</title><input autofocus>")).await;
    person.desktop.await_front("Letter").await;
    own.eval("for (const kind of ['blur', 'visibilitychange']) addEventListener(kind, () => window.lost = kind)").await;

    assert_shows(
        user.ok(&["--shared", "do", "click Save", "type Note hello"]),
        &["1 saved", "hello"],
    );
    assert_shows(user.ok(&["do", "click Ask", "click OK"]), &["Sure?", "savedtrue"]);
    user.ok(&["screenshot"]);
    assert_shows(user.ok(&["open", "--new-tab", &site.url("/more")]), &["More of it"]);
    user.ok(&["screenshot"]);
    assert_eq!(own.eval("window.lost ?? document.hasFocus()").await, true);
    assert_shows(person.desktop.front(), &["Letter"]);
    assert_shows(
        person.look("Another tab is shared", "others").await,
        &["Desk", "More", "Share this tab"],
    );

    user.ok(&["open", &site.url("/")]);
    assert_shows(user.ok(&["click", "More"]), &["opened tab", "in front of the person"]);
    assert_eq!(user.ok(&["tabs"]).lines().count(), 3);
    user.ok(&["close"]);
    assert_eq!(
        user.ok(&["--shared", "tabs"]).lines().count(),
        2,
        "the tab that it opened itself has gone"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restart_of_the_worker_loses_no_answer_and_repeats_no_action() {
    let person = Person::new().await;
    let (user, site) = (&person.user, &person.site);
    let slowly = "const request = new XMLHttpRequest(); request.open('POST', '/pay?ms=700', false); request.send();
        out.append(event.type + ' ')";
    let html = format!(
        "<p id=out></p><button onclick=\"{slowly}\">Pay</button><input aria-label=Day type=date onchange=\"{slowly}\">"
    );
    let tab = person.share_page("/", &html).await;
    user.ok(&["--shared", "read"]);

    // Each is cut off while the page or the server holds its answer back.
    let late = site.url("/slow?ms=700&body=Arrived");
    for (step, path, count, shows) in [
        (&["click", "Pay"][..], "/pay", 1, "click"),
        (&["input", "Day", "2031-04-05"], "/pay", 2, "click change"),
        (&["open", &late], "/slow", 1, "Arrived"),
    ] {
        let worker = person.target("worker.js").await.unwrap();
        let running = user
            .command(env!("CARGO_BIN_EXE_ace"))
            .args(step)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the request", async || (site.hits(path) == count).then_some(())).await;
        person.browser.send("Target.closeTarget", json!({"targetId": worker})).await.unwrap();
        let ended = running.wait_with_output().unwrap();
        let receipt = String::from_utf8(ended.stdout).unwrap();
        assert!(ended.status.success() && receipt.contains(shows), "{step:?}: {receipt}");
        assert_eq!(site.hits(path), count);
        assert_ne!(person.target("worker.js").await.unwrap(), worker);
    }
    assert_eq!(tab.eval("history.length").await, 2);
}
