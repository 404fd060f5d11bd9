//! What the agent does not get.

use std::os::unix::fs::PermissionsExt;

use ace_client::Error;
use ace_tests::{assert_hides, assert_shows};
use serde_json::{Value, json};

use super::COUNTER;
use super::person::Person;

#[tokio::test(flavor = "multi_thread")]
async fn there_is_no_other_tab_no_script_no_cookie_and_no_file() {
    let person = Person::new().await;
    let (user, site) = (&person.user, &person.site);
    let diary = person.visit(&site.page("/diary", "<title>Diary</title>Dear diary")).await;
    site.page("/earlier", "<title>Earlier</title>");
    let url = site.page("/", &format!("{COUNTER}<input aria-label=Note><input type=file aria-label=Photo><iframe src={{{{OTHER_ORIGIN}}}}/earlier></iframe>"));
    let tab = person.visit(&site.cross_site_url("/earlier")).await;
    tab.session.send("Page.navigate", json!({"url": url})).await.unwrap();
    tab.until("document.title == 'Desk'").await;
    tab.eval("document.cookie = 'key=oatmeal'").await;
    person.press("Share this tab", "This tab is shared").await;

    let mut told = user.ok(&["--shared", "tabs"]);
    assert_eq!(told.lines().count(), 1);
    told += &user.fails(3, &["tabs", "--switch", &diary.id]);
    user.write("photo.txt", "sample");
    for (step, cause) in [
        (&["eval", "document.cookie"][..], "no script"),
        (&["click", "--css", "button"], "no script"),
        (&["state", "state.json"], "no script"),
        (&["upload", "Photo", "photo.txt"], "no local files"),
        (&["allow", "--uploads", "."], "cannot be given a folder"),
        (&["open", "photo.txt"], "only http"),
        (&["open", "data:text/html,x"], "only http"),
        (&["keydown", "Note", "Control+v"], "clipboard"),
        (&["tabs", "--close", &tab.id], "only the person"),
        (&["serve", "--shared", "--port", "0"], "no raw CDP"),
    ] {
        let refusal = user.fails(9, step);
        assert_shows(&refusal, &[cause]);
        told += &refusal;
    }
    // The person can still choose a file, though the agent's own click opens no dialog.
    user.ok(&["click", "Save"]);
    let choose =
        json!({"expression": "document.querySelector('[type=file]').click()", "userGesture": true});
    tab.session.send("Runtime.evaluate", choose).await.unwrap();
    person.desktop.await_front("Open File").await;
    person.desktop.press("Escape");
    person.desktop.await_front("Desk").await;
    assert_shows(
        user.fails(2, &["tabs", "--shared", "--isolated", "-s", "second"]),
        &["cannot be given"],
    );
    user.ok(&["close"]);
    person.look("None yet", "released").await;

    let root = person.raw_connection().await;
    let page = root.attach(&tab.id).await.unwrap();
    let mut events = page.events();
    page.send("Target.setAutoAttach", json!({})).await.unwrap();
    let frame = root.with_id(events.next().await.unwrap().params["sessionId"].as_str().unwrap());
    // A tab that the person opens from the shared one stays theirs.
    tab.session
        .send(
            "Runtime.evaluate",
            json!({"expression": "open('/diary?second')", "userGesture": true}),
        )
        .await
        .unwrap();
    ace_tests::eventually("the person's new tab", async || person.target("?second").await).await;
    for (session, method, params) in [
        (&root, "Storage.getCookies", json!({})),
        (&root, "Target.attachToTarget", json!({"targetId": diary.id, "flatten": true})),
        (&root, "Target.closeTarget", json!({"targetId": diary.id})),
        (&root, "Target.createTarget", json!({"url": url})),
        (&page, "Network.getCookies", json!({})),
        (&page, "DOMStorage.enable", json!({})),
        (&page, "Runtime.evaluate", json!({"expression": "document.cookie"})),
        (&page, "Page.navigate", json!({"url": "javascript:alert(1)"})),
        (&page, "Page.addScriptToEvaluateOnNewDocument", json!({"source": "stopUnlessFrom([])"})),
        (&frame, "Page.navigate", json!({"url": url})),
        (&page, "Input.insertText", json!({"text": "x"})),
    ] {
        let answer = session.send(method, params).await;
        assert!(matches!(answer, Err(Error::Forbidden(_))), "{method}: {answer:?}");
    }
    // The bridge's own session is the first, and takes any command.
    assert!(matches!(
        root.with_id("seat-1").send("Page.getFrameTree", json!({})).await,
        Err(Error::TargetClosed)
    ));
    told += &page.send("Page.getNavigationHistory", json!({})).await.unwrap().to_string();
    told += &root.send("Target.getTargets", json!({})).await.unwrap().to_string();
    page.send("Fetch.enable", json!({})).await.unwrap();
    drop(page.send("Page.reload", json!({"scriptToEvaluateOnLoad": "window.ran = true"})));
    let paused = events.next().await.unwrap().params.clone();
    page.send("Fetch.continueRequest", paused.clone()).await.unwrap();
    tab.until("performance.getEntriesByType('navigation')[0].type == 'reload' && window.out && !window.ran").await;
    assert_hides(told + &paused.to_string(), &["oatmeal", "iary", "arlier"]);
    // Of where the person goes next, it learns only the site.
    drop(tab.session.send("Page.navigate", json!({"url": site.cross_site_url("/in?code=1")})));
    let mut paused = loop {
        let event = events.next().await.unwrap();
        if event.method == "Fetch.requestPaused" && event.params["frameId"] == tab.id {
            break event.params.clone();
        }
    };
    assert_eq!(paused["request"], json!({"url": site.cross_site_url("")}));
    paused["errorReason"] = "Aborted".into();
    page.send("Fetch.failRequest", paused).await.unwrap();

    let socket = person.socket();
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&socket), mode(socket.parent().unwrap())), (0o600, 0o700));
    assert_eq!(tab.eval("typeof chrome.runtime").await, "undefined");
    let manifest = person.desktop.profile.join("NativeMessagingHosts/org.ace_protocol.ace.json");
    let manifest: Value = std::fs::read_to_string(manifest).unwrap().parse().unwrap();
    assert_eq!(manifest["allowed_origins"], json!([ace_bridge::shared::ORIGIN]));
    let other = format!("chrome-extension://{}/", "a".repeat(32));
    assert_shows(user.fails(1, &[&other]), &["only ACE's own extension"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_policy_applies_as_usual() {
    let person = Person::new().await;
    let (user, site) = (&person.user, &person.site);
    let outside = ace_tests::Site::start().await;
    let away = outside.page("/", "Outside");
    site.page("/frame", &format!("<a href={away}>Leave the frame</a>"));
    let html = format!(
        "{COUNTER}<button>Delete all</button><a href={away}>Away</a><iframe src={{{{OTHER_ORIGIN}}}}/frame></iframe>"
    );
    let tab = person.share_page("/", &html).await;
    let origins = json!([site.url(""), site.cross_site_url("")]);
    user.write(
        "policy.toml",
        format!("name = \"desk\"\nallowed_origins = {origins}\n[[ban]]\nname = \"Delete all\"\n"),
    );

    assert_shows(user.ok(&["read", "--shared", "--policy", "policy.toml"]), &["Leave the frame"]);
    assert_shows(user.ok(&["--shared", "click", "Save"]), &["1 saved"]);
    assert_shows(user.fails(3, &["click", "Delete all"]), &["not_found"]);
    assert_shows(user.fails(9, &["click", "Away"]), &["policy"]);
    user.run(&["click", "Leave the frame"]);
    assert_eq!(outside.hits("/"), 0);

    // Nothing of it stays behind to hold the person up.
    user.ok(&["close"]);
    person.look("None yet", "after-policy").await;
    tab.session.send("Page.navigate", json!({"url": away})).await.unwrap();
    tab.until("document.body?.innerText == 'Outside'").await;
}
