//! Both hosts give the same answer and the same settled effects for each action that a page offers.

use std::collections::HashMap;
use std::path::Path;

use ace_client::Result;
use ace_client::cdp::Session;
use ace_client::wire::{Action, ChangesParams, Node, ReadParams};
use ace_tests::likeness::comparable_effects;
use ace_tests::{Site, TestHost, eval, plausible};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::{NAMES, Page, assert_none, conformance_pages, hosts};

/// Of a page's nodes with one role and one action. A long list teaches no more than its start.
const MOST_ALIKE: usize = 6;
const PAGES_AT_ONCE: usize = 3;
const CLOCK_RETRIES: usize = 2;
/// The bridge knows a clock by three ticks. Not every `setInterval` shows any.
const AWAIT_TICKS: &str = "new Promise((done, _, ticks = 0) => {
    const all = {subtree: true, childList: true, characterData: true};
    new MutationObserver(() => ++ticks == 3 && done()).observe(document, all);
    setTimeout(done, 5000);
})";

/// A tab in a context of its own, which goes when this is dropped.
async fn open(host: &TestHost, downloads: &Path) -> Result<Session> {
    let browser = host.connect().await;
    let context = browser.send("Target.createBrowserContext", json!({"disposeOnDetach": true}));
    let context = &context.await?["browserContextId"];
    let allow =
        json!({"behavior": "allow", "downloadPath": downloads, "browserContextId": context});
    browser.send("Browser.setDownloadBehavior", allow).await?;
    let tab = json!({"url": "about:blank", "browserContextId": context});
    let tab = browser.send("Target.createTarget", tab).await?;
    let session = browser.attach(tab["targetId"].as_str().unwrap()).await?;
    let size = json!({"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false});
    session.send("Emulation.setDeviceMetricsOverride", size).await?;
    Ok(session)
}

async fn read(tab: &Session) -> Result<Node> {
    let mut params = ReadParams::default();
    params.wait_for_ready_ms = Some(20_000);
    Ok(tab.execute(&params).await?.content)
}

/// Each action with its node's place in reading order.
fn offers(tree: &Node) -> Vec<(usize, Action)> {
    let mut seen = HashMap::new();
    let mut offers = Vec::new();
    for (place, node) in tree.descendants().enumerate() {
        for &action in &node.actions {
            let alike = seen.entry((&node.role, &node.input_type, action)).or_insert(0);
            *alike += 1;
            if *alike <= MOST_ALIKE {
                offers.push((place, action));
            }
        }
    }
    offers
}

/// Loads the page anew, so that one difference does not cause the next, and acts.
async fn outcome(tab: &Session, page: &Page, offer: (usize, Action), file: &Path) -> Result<Value> {
    let (place, action) = offer;
    // By way of another page, or the browser would restore the fields and the scroll position.
    tab.send("Page.navigate", json!({"url": "about:blank"})).await?;
    tab.send("Page.navigate", json!({"url": page.url})).await?;
    let mut before = read(tab).await?;
    // A page may be ready just as its clock first ticks, and so on every try.
    if page.has_clock {
        eval(tab, AWAIT_TICKS).await;
        before = read(tab).await?;
    }
    let Some(node) = before.descendants().nth(place) else { return Ok(json!("no such node")) };
    let mut params = plausible(node, action, 0, file);
    if action == Action::Drag {
        params.to_id = before.descendants().last().map(|goal| goal.id);
    }
    let answer = tab.execute(&params).await?;
    let mut wait = ChangesParams::default();
    wait.wait_ms = Some(10_000);
    let changes = tab.execute(&wait).await?;
    let effects = comparable_effects(&changes, &[&before, &read(tab).await?]);
    Ok(
        json!({"ok": answer.ok, "code": answer.code, "label": answer.target_label, "effects": effects}),
    )
}

/// How many actions the page offers, and the differences among them.
async fn compare(hosts: &[TestHost; 2], page: &Page, file: &Path) -> (usize, Vec<String>) {
    let downloads = file.parent().unwrap();
    let new_tabs =
        async || tokio::try_join!(open(&hosts[0], downloads), open(&hosts[1], downloads)).unwrap();
    let mut tabs = new_tabs().await;
    tabs.0.send("Page.navigate", json!({"url": page.url})).await.unwrap();
    let tree = read(&tabs.0).await.unwrap();
    let offers = offers(&tree);
    let mut differences = Vec::new();
    for &offer in &offers {
        if page.asks_before_leaving {
            tabs = new_tabs().await;
        }
        let told = async |tab| {
            let mut told = outcome(tab, page, offer, file).await?.to_string();
            told.retain(|c| !(page.has_clock && c.is_ascii_digit()));
            Result::<_>::Ok(told)
        };
        let name = tree.descendants().nth(offer.0).unwrap().name();
        let what = format!("{}: {:?} on {name:?}", page.url, offer.1);
        let mut both = tokio::join!(told(&tabs.0), told(&tabs.1));
        // A clock may tick just after the action, before the bridge can know that it is one.
        for _ in 0..CLOCK_RETRIES {
            if page.has_clock && both.0.as_ref().ok() != both.1.as_ref().ok() {
                both = tokio::join!(told(&tabs.0), told(&tabs.1));
            }
        }
        match both {
            (Ok(one), Ok(other)) if one == other => {}
            (one, other) => {
                let [one, other] =
                    [one, other].map(|told| told.unwrap_or_else(|error| error.to_string()));
                differences.push(format!("{what}\n  {}: {one}\n  {}: {other}", NAMES[0], NAMES[1]));
            }
        }
    }
    (offers.len(), differences)
}

#[tokio::test(flavor = "multi_thread")]
async fn offered_actions_end_alike() {
    let Some(hosts) = hosts().await else { return };
    // One server for both hosts, so that addresses agree.
    let site = Site::start().await;
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("note.txt");
    std::fs::write(&file, "hello").unwrap();
    let pages = conformance_pages(&site);
    let compared = stream::iter(&pages).map(|page| compare(&hosts, page, &file));
    let (counts, differences): (Vec<_>, Vec<_>) =
        compared.buffer_unordered(PAGES_AT_ONCE).unzip().await;
    let count: usize = counts.iter().sum();
    assert_ne!(count, 0, "no action was offered");
    assert_none(&differences.concat(), count, "actions");
}
