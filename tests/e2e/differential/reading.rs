//! Both hosts give the same tree.

use ace_tests::likeness::{Leeway, tree_difference};
use ace_tests::{Apps, Site, Tab, TestHost};
use serde_json::json;

use super::{NAMES, Page, assert_none, conformance_pages, folder, hosts, serve};

async fn assert_same([patched, bridge]: [TestHost; 2], pages: Vec<Page>) {
    assert!(!pages.is_empty());
    let tabs = [Tab::on(patched).await, Tab::on(bridge).await];
    for tab in &tabs {
        let size = json!({"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false});
        tab.session.send("Emulation.setDeviceMetricsOverride", size).await.unwrap();
    }
    let mut differences = Vec::new();
    for Page { url, has_clock, .. } in &pages {
        let (one, other) = (tabs[0].goto(url).await.content, tabs[1].goto(url).await.content);
        let leeway = Leeway { digits: *has_clock, ..Leeway::default() };
        let difference = tree_difference([(NAMES[0], &one), (NAMES[1], &other)], leeway);
        differences.extend(difference.map(|difference| format!("{url}: {difference}")));
    }
    assert_none(&differences, pages.len(), "pages");
}

#[tokio::test]
async fn small_pages_read_alike() {
    let Some(hosts) = hosts().await else { return };
    let site = Site::start().await;
    let mut pages = conformance_pages(&site);
    pages.extend(serve(&site, &folder("../examples/contacts")));
    assert_same(hosts, pages).await;
}

#[tokio::test]
async fn the_corpus_reads_alike() {
    let Some(hosts) = hosts().await else { return };
    let apps = Apps::start();
    let corpus = apps.corpus().iter();
    let pages = corpus.map(|(name, url)| Page {
        url: url.clone(),
        has_clock: name == "inbox",
        asks_before_leaving: false,
    });
    assert_same(hosts, pages.collect()).await;
}
