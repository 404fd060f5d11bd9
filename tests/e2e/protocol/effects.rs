use ace_tests::{Tab, eventually};
use serde_json::json;

use super::{act, click, effects, names, perform};

#[tokio::test]
async fn a_request_or_short_timer_is_awaited() {
    let tab = Tab::with(
        r#"<button onclick="out.textContent = 'Saving'; fetch('/slow?ms=700&body=Saved').then(r => r.text()).then(t => out.textContent = t)">Fetch</button>
        <button onclick="setTimeout(() => out.textContent = 'Timed', 400)">Timer</button>
        <button onclick="setTimeout(() => field.value = 'Filled', 200)">Fill</button>
        <button onclick="requestAnimationFrame(() => out.textContent = 'Drawn')">Frame</button>
        <button onclick="fetch('/hang')">Forever</button><p id=out></p><input id=field>"#,
    )
    .await;
    for (name, text) in [("Fetch", "Saved"), ("Timer", "Timed"), ("Frame", "Drawn")] {
        let outcome = click(&tab, name).await;
        let effect = outcome.effect("same_page_mutation");
        assert_eq!((&effect["added"][0], &effect["pageState"]), (&json!(text), &json!("settled")));
    }
    assert_eq!(click(&tab, "Fill").await.effect("value_changed")["afterValue"], "Filled");
    for (params, state) in [(json!({}), "loading"), (json!({"waitMs": 200}), "timeout")] {
        perform(&tab, tab.node("Forever").await.id, json!({"action": "click"})).await;
        assert_eq!(effects(&tab, params).await[0]["pageState"], state);
    }
}

#[tokio::test]
async fn only_no_op_leaves_the_observation_open() {
    let tab = Tab::with("<p>Idle</p><p id=out></p>").await;
    assert!(effects(&tab, json!({})).await.is_empty());
    assert_eq!(click(&tab, "Idle").await.effect("no_op")["pageState"], "settled");
    tab.eval("out.textContent = 'Later'").await;
    let later = eventually("the change", async || {
        Some(effects(&tab, json!({})).await).filter(|effects| effects[0]["effect"] != "no_op")
    });
    assert_eq!(later.await[0]["added"], json!(["Later"]));
    assert!(effects(&tab, json!({})).await.is_empty());
}

#[tokio::test]
async fn a_toast_is_reported_after_it_has_gone() {
    let tab = Tab::with(
        r#"<button onclick="out.textContent = 'Copied'; setTimeout(() => out.textContent = '', 1500)">Copy</button><p id=out></p>"#,
    )
    .await;
    perform(&tab, tab.node("Copy").await.id, json!({"action": "click"})).await;
    eventually("the toast to go", async || (tab.eval("out.textContent").await == "").then_some(()))
        .await;
    assert_eq!(effects(&tab, json!({})).await[0]["added"], json!(["Copied"]));
}

#[tokio::test]
async fn a_feed_and_a_poll_are_not_the_actions_doing() {
    let tab = Tab::with(
        r#"<p>Idle</p><button onclick="feed.insertAdjacentHTML('beforeend', '<li>Mine')">Post</button><ul id=feed></ul><script>
        setInterval(() => feed.insertAdjacentHTML('beforeend', '<li>Theirs'), 120);
        setInterval(() => fetch('/slow?ms=300'), 200);
        </script>"#,
    )
    .await;
    // The bridge knows them only by their history.
    let have_run = async || (tab.site.hits("/slow") >= 4).then_some(());
    ace_tests::eventually("the feed and the poll to run", have_run).await;
    let idle = click(&tab, "Idle").await;
    assert_eq!(idle.effect("no_op")["pageState"], "settled");
    assert_eq!(click(&tab, "Post").await.effect("same_page_mutation")["added"], json!(["Mine"]));
}

#[tokio::test]
async fn a_short_timer_is_awaited_however_late_it_fires() {
    let tab = Tab::with(
        "<button onclick='setTimeout(stall, 30); setTimeout(stall, 60); setTimeout(() => this.textContent = `Done`, 200)'>Go</button>
        <script>function stall() { for (const end = Date.now() + 600; Date.now() < end;); }</script>",
    )
    .await;
    assert_eq!(click(&tab, "Go").await.effect("same_page_mutation")["added"], json!(["Done"]));
}

#[tokio::test]
async fn what_slow_requests_change_one_after_another_is_no_rhythm() {
    let tab = Tab::with(
        "<button onclick='fetch(`/slow?ms=1200`).then(() => out.textContent = `Saved ${++count}`)'>Save</button>
        <p id=out></p><script>let count = 0</script>",
    )
    .await;
    for count in 1..=5 {
        let outcome = click(&tab, "Save").await;
        assert_eq!(
            outcome.effect("same_page_mutation")["added"],
            json!([format!("Saved {count}")])
        );
    }
}

#[tokio::test]
async fn a_change_by_style_alone_counts() {
    let tab = Tab::with(
        "<style>p { visibility: hidden; transition: visibility 0s .2s } button:hover + p { visibility: visible }</style>
        <div style='height: 200px'></div><button>Help</button><p>Tip</p>",
    )
    .await;
    let hover = act(&tab, "Help", json!({"action": "mousemove"})).await;
    assert_eq!(hover.effect("same_page_mutation")["added"], json!(["Tip"]));
}

#[tokio::test]
async fn navigations_windows_and_downloads_carry_their_fields() {
    let tab = Tab::with(
        r#"<a href=#part>Part</a> <button onclick="window.open('/slow?body=Popup')">Open</button>
        <button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a'])), download: 'a.txt'}).click()">Export</button>
        <a href="/status?code=204">Nowhere</a><form action=/redirect><input type=hidden name=to value="/slow?ms=300&body=Done"><button>Send</button></form>"#,
    )
    .await;
    let part = click(&tab, "Part").await;
    let (start, fragment) = (json!(tab.site.url("/")), json!(tab.site.url("/#part")));
    let effect = part.effect("navigation");
    assert_eq!(
        [&effect["beforeUrl"], &effect["afterUrl"], &effect["sameDocument"]],
        [&start, &fragment, &json!(true)]
    );

    let popup = click(&tab, "Open").await;
    assert_eq!(popup.effect("new_target")["url"], tab.site.url("/slow?body=Popup"));
    let session = tab
        .browser
        .attach(popup.effect("new_target")["newTargetId"].as_str().unwrap())
        .await
        .unwrap();
    let page =
        session.send("Ace.getAIPageContent", json!({"waitForReadyMs": 20_000})).await.unwrap();
    assert!(page["content"].to_string().contains("Popup"), "{page}");

    let folder = tempfile::tempdir().unwrap();
    let allow = json!({"behavior": "allow", "downloadPath": folder.path()});
    tab.session.send("Page.setDownloadBehavior", allow).await.unwrap();
    assert_eq!(
        click(&tab, "Export").await.effect("download")["download"]["suggestedFilename"],
        "a.txt"
    );
    assert!(click(&tab, "Nowhere").await.kinds().is_empty());

    let sent = click(&tab, "Send").await;
    assert_eq!(sent.kinds(), ["navigation"]);
    let effect = sent.effect("navigation");
    assert_eq!((&effect["sameDocument"], &effect["pageState"]), (&json!(false), &json!("settled")));
    assert_eq!(names(&tab).await, ["Done"]);
}
