//! Every call ends, names its cause, and leaves the next one working.

use ace_tests::{Tab, eventually};
use serde_json::{Value, json};

use super::{act_on, click, effects, names, perform, read};

const BUTTON: &str = "<button onclick='this.textContent = `Done`'>Go</button>";

async fn assert_works_again(tab: &Tab) {
    // Another site, since a process that is stuck in a script loads nothing.
    tab.site.page("/fresh", BUTTON);
    tab.goto(&tab.site.cross_site_url("/fresh")).await;
    assert_eq!(click(tab, "Go").await.effect("same_page_mutation")["added"], json!(["Done"]));
}

async fn fault(tab: &Tab) -> Value {
    let page = eventually("a fault", async || {
        Some(read(tab, json!({})).await).filter(|page| page["fault"].is_string())
    })
    .await;
    assert_eq!((&page["ready"], &page["content"]), (&json!(false), &json!({})));
    page["fault"].clone()
}

#[tokio::test]
async fn a_crashed_tab_says_so_until_it_navigates() {
    let tab = Tab::with(BUTTON).await;
    let id = tab.node("Go").await.id;
    // The command is sent at once, and never answered.
    drop(tab.session.send("Page.crash", json!({})));
    assert_eq!(fault(&tab).await, "crashed");
    let outcome = act_on(&tab, id, json!({"action": "click"})).await;
    assert_eq!(
        (outcome.code(), &outcome.effects[0]["pageState"]),
        (&json!("crashed"), &json!("unknown"))
    );
    assert_works_again(&tab).await;
    assert_eq!(perform(&tab, id, json!({"action": "click"})).await["code"], "stale_id");
}

#[tokio::test]
async fn a_handler_that_never_returns_leaves_the_outcome_unknown() {
    let tab = Tab::with("<button onclick='for (;;);'>Spin</button><button onclick='window.late = true'>Late</button>").await;
    let (spin, late) = (tab.node("Spin").await.id, tab.node("Late").await.id);
    assert_eq!(perform(&tab, spin, json!({"action": "click"})).await["code"], "outcome_unknown");
    assert_eq!(effects(&tab, json!({})).await[0]["pageState"], "unknown");
    assert_eq!(fault(&tab).await, "hung");
    assert_eq!(perform(&tab, late, json!({"action": "click"})).await["code"], "hung");

    tab.session.send("Runtime.terminateExecution", json!({})).await.unwrap();
    eventually("the page to answer", async || {
        read(&tab, json!({})).await["fault"].is_null().then_some(())
    })
    .await;
    assert_eq!(
        tab.eval("'late' in window").await,
        false,
        "a refused action was delivered afterwards"
    );
    assert_works_again(&tab).await;
}

#[tokio::test]
async fn an_id_never_reaches_a_later_document() {
    let tab = Tab::with(BUTTON).await;
    let again = tab.site.page("/again", BUTTON);
    let redirected = tab.site.url(&format!("/redirect?to=/redirect%3Fto={again}"));
    for url in [
        again.clone(),
        tab.site.cross_site_url("/again"),
        redirected,
        tab.site.url("/status?code=500"),
        "about:blank".into(),
    ] {
        tab.goto(&again).await;
        let id = tab.node("Go").await.id;
        let page = tab.goto(&url).await;
        assert!(page.content.find(id).is_none(), "{url}");
        assert_eq!(act_on(&tab, id, json!({"action": "click"})).await.code(), "stale_id", "{url}");
        assert!(!names(&tab).await.contains(&"Done".into()), "{url}");
    }
}

#[tokio::test]
async fn a_page_that_was_gone_back_to_is_read_and_operated() {
    let tab = Tab::with(BUTTON).await;
    let first = tab.read().await.url;
    tab.goto(&tab.site.page("/next", "<button onclick='history.back()'>Back</button>")).await;
    let back = tab.node("Back").await.id;
    assert_eq!(click(&tab, "Back").await.effect("navigation")["afterUrl"], first);
    assert_eq!(perform(&tab, back, json!({"action": "click"})).await["code"], "stale_id");
    assert_eq!(click(&tab, "Go").await.kinds(), ["same_page_mutation"]);
}

#[tokio::test]
async fn frames_that_come_and_go_never_fail_a_read() {
    let tab = Tab::blank().await;
    tab.site.page("/inner", "<p>Inner</p>");
    let page = format!(
        "<p>Outer</p><div id=box></div><script>let n = 0; setInterval(() => box.innerHTML = `<iframe src=${{n++ % 2 ? '/inner' : '{}'}}></iframe>`, 40)</script>",
        tab.site.cross_site_url("/inner")
    );
    tab.site.page("/", &page);
    tab.session.send("Page.navigate", json!({"url": tab.site.url("/")})).await.unwrap();
    tab.read().await;
    for _ in 0..40 {
        assert_eq!(read(&tab, json!({})).await["content"]["children"][0]["text"], "Outer");
    }
}

#[tokio::test]
async fn a_click_that_removes_its_own_frame_is_ok() {
    let tab = Tab::with(r#"<p>Outer</p><iframe srcdoc="<button onclick='frameElement.remove()'>Close</button>"></iframe>"#).await;
    assert_eq!(click(&tab, "Close").await.kinds(), ["same_page_mutation"]);
    assert_eq!(names(&tab).await, ["Outer"]);
}

#[tokio::test]
async fn dialogs_in_a_loop_are_answered_one_by_one_or_navigated_away_from() {
    let tab =
        Tab::with("<button onclick='for (let n = 1; n < 50; n++) alert(`Round ${n}`)'>Go</button>")
            .await;
    assert_eq!(click(&tab, "Go").await.effect("dialog")["message"], "Round 1");
    for round in 2..5 {
        assert_eq!(click(&tab, "OK").await.effect("dialog")["message"], format!("Round {round}"));
    }
    assert_works_again(&tab).await;
}

#[tokio::test]
async fn a_tab_behind_another_keeps_its_timers_and_frames() {
    let tab = Tab::with(
        "<button onclick='setTimeout(() => requestAnimationFrame(() => this.textContent = `Done`), 100)'>Go</button>
         <a href=about:blank target=_blank>Open</a>",
    )
    .await;
    let opened = click(&tab, "Open").await.effect("new_target")["newTargetId"].clone();
    tab.browser.send("Target.activateTarget", json!({"targetId": opened})).await.unwrap();
    assert_eq!(click(&tab, "Go").await.effect("same_page_mutation")["added"], json!(["Done"]));
}

#[tokio::test]
async fn documents_that_are_not_html_are_read() {
    let tab = Tab::blank().await;
    assert_eq!(tab.read().await.content.role, "document");
    let picture = "<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>Drawn</text></svg>";
    tab.goto(&tab.site.file("/a.svg", "image/svg+xml", picture)).await;
    assert_eq!(names(&tab).await, ["Drawn"]);
    tab.goto(&tab.site.file("/a.txt", "text/plain", "one\n  two")).await;
    assert_eq!(names(&tab).await, ["one\n  two"]);
    let pixel =
        *b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    let image = tab.goto(&tab.site.file("/dot.gif", "image/gif", pixel)).await.content;
    assert!(image.descendants().any(|node| node.role == "img" && node.label == "dot"), "{image:?}");
    // A browser shows a PDF in a viewer, or downloads it and keeps the page.
    assert_eq!(
        tab.goto(&tab.site.file("/a.pdf", "application/pdf", "%PDF-1.4\n%%EOF")).await.fault,
        None
    );
    assert_works_again(&tab).await;
}

#[tokio::test]
async fn closing_a_tab_ends_a_read_that_is_waiting() {
    let tab = Tab::blank().await;
    drop(tab.session.send("Page.navigate", json!({"url": tab.site.url("/hang")})));
    eventually("the request", async || (tab.site.hits("/hang") > 0).then_some(())).await;
    let waiting = tab.session.send("Ace.getAIPageContent", json!({"waitForReadyMs": 60_000}));
    tab.browser.send("Target.closeTarget", json!({"targetId": tab.target_id})).await.unwrap();
    // Closing ends the navigation too, so any answer is right. A deadline that runs out is not.
    assert!(!matches!(waiting.await, Err(ace_client::Error::Timeout { .. })));
    assert!(tab.browser.send("Browser.getVersion", json!({})).await.is_ok());
}

/// Chromium 150 would leave the request paused for ever.
#[tokio::test]
async fn a_neighbour_that_intercepts_and_leaves_strands_no_navigation() {
    let tab = Tab::blank().await;
    let url = tab.site.page("/", "<p>Here");
    let navigate = async {
        for _ in 0..30 {
            tab.session.send("Page.navigate", json!({"url": url})).await.unwrap();
        }
    };
    let come_and_go = async {
        let neighbour = tab.browser.attach(&tab.target_id).await.unwrap();
        loop {
            _ = neighbour.send("Fetch.enable", json!({})).await;
            _ = neighbour.send("Fetch.disable", json!({})).await;
        }
    };
    tokio::select! { () = navigate => {}, _ = come_and_go => {} }
}
