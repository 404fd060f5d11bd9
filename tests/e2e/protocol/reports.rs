//! `no_op` with nothing beside it means that nothing happened, and what went wrong is told.

use ace_tests::Tab;
use serde_json::json;

use super::{act, click};

#[tokio::test]
async fn a_caret_an_icon_a_class_and_a_request_are_each_reported() {
    let tab = Tab::with(
        "<style>.chosen { background: gold }</style><input aria-label=Name value=Kim><p>Idle</p>
        <button onclick='className = `chosen`'>Class</button><button onclick='fetch(`/slow?key=hush`, {method: `PUT`})'>Send</button>
        <button onclick='insertAdjacentHTML(`beforeend`, `<svg aria-hidden=true width=9 height=9><circle r=9 /></svg>`)'>Icon</button>",
    )
    .await;
    let idle = click(&tab, "Idle").await;
    assert_eq!(
        (idle.effect("no_op")["pageState"].as_str(), &idle.rest),
        (Some("settled"), &json!({}))
    );
    for name in ["Class", "Icon"] {
        assert_eq!(click(&tab, name).await.effect("same_page_mutation")["restyled"], true);
    }
    let sent = json!([{"method": "PUT", "url": tab.site.url("/slow"), "status": 200}]);
    assert_eq!(click(&tab, "Send").await.rest["requests"], sent);
    for (key, selection) in [("End", "caret"), ("ArrowLeft", "caret"), ("Control+a", "range")] {
        let outcome = act(&tab, "Name", json!({"action": "keydown", "key": key})).await;
        assert_eq!(outcome.rest["selection"], selection, "{key}");
    }
}

#[tokio::test]
async fn a_bad_status_a_failed_request_and_an_exception_are_reported() {
    let tab = Tab::with(
        "<button onclick='fetch(`/status?code=503`)'>Status</button>
        <button onclick='fetch(`{{OTHER_ORIGIN}}/slow`).catch(() => {})'>Blocked</button>
        <button onclick='null.save()'>Throw</button>
        <button onclick='fetch(`/slow?ms=200`).then(() => { throw new RangeError(`Too many`) })'>Reject</button>",
    )
    .await;
    assert_eq!(click(&tab, "Status").await.rest["requests"][0]["status"], 503);
    assert_eq!(click(&tab, "Blocked").await.rest["requests"][0]["error"], "net::ERR_FAILED");
    let thrown = "Uncaught TypeError: Cannot read properties of null (reading 'save')";
    assert_eq!(click(&tab, "Throw").await.rest["exceptions"], json!([thrown]));
    assert_eq!(
        click(&tab, "Reject").await.rest["exceptions"],
        json!(["Uncaught RangeError: Too many"])
    );
}

#[tokio::test]
async fn an_error_page_has_its_status_and_a_challenge_is_named() {
    let tab = Tab::blank().await;
    let page =
        tab.site.page("/", "<a href=/status?code=500>Broken</a> <a href=/private>Private</a>");
    for (name, status, challenge) in
        [("Broken", 500, ""), ("Private", 401, "Basic realm=\"staff\"")]
    {
        assert_eq!(tab.goto(&page).await.status, None);
        let outcome = click(&tab, name).await;
        let request = &outcome.rest["requests"][0];
        assert_eq!(
            (&request["status"], request["challenge"].as_str().unwrap_or_default()),
            (&json!(status), challenge),
            "{outcome:?}"
        );
        let read = tab.read().await;
        assert_eq!((read.status, &*read.challenge), (Some(status), challenge));
    }
}

#[tokio::test]
async fn a_download_is_reported_to_a_client_that_has_set_no_behaviour() {
    let tab = Tab::with(
        "<a href='/download?name=report.csv&body=a'>Report</a> <a href='data:text/plain,b' download=note.txt>Note</a>",
    )
    .await;
    for (name, file) in [("Report", "report.csv"), ("Note", "note.txt")] {
        assert_eq!(
            click(&tab, name).await.effect("download")["download"]["suggestedFilename"],
            file
        );
    }
}
