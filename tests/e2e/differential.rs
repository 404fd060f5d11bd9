//! Both hosts give the same tree, ids aside.
//!
//! `ACE_PATCHED_BROWSER` names the patched browser, and the stock one is found as usual.
//! `ACE_PAGES` may name a folder of further pages, such as the conformance cases.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ace_bridge::HostKind;
use ace_client::launch::LaunchOptions;
use ace_client::wire::Node;
use ace_tests::{Apps, Site, Tab, TestHost};
use serde_json::json;

/// A tab on the patched browser, and one on the bridge.
async fn hosts() -> Option<[Tab; 2]> {
    let Some(patched) = env::var_os("ACE_PATCHED_BROWSER") else {
        // Unlike `eprintln!`, this gets past the test runner.
        let notice = b"SKIPPED the differential test: ACE_PATCHED_BROWSER is not set\n";
        std::io::stderr().write_all(notice).unwrap();
        return None;
    };
    let tab = async |browser: Option<PathBuf>, kind| {
        let mut options = LaunchOptions::default();
        options.browser = browser;
        let tab = Tab::on(TestHost::launch(&options).await).await;
        assert_eq!(
            tab.host.kind(),
            Some(kind),
            "ACE_BROWSER must be stock, and ACE_PATCHED_BROWSER patched"
        );
        let size = json!({"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false});
        tab.session.send("Emulation.setDeviceMetricsOverride", size).await.unwrap();
        tab
    };
    Some([tab(Some(patched.into()), HostKind::Patched).await, tab(None, HostKind::Bridge).await])
}

/// A node without its id and children, and apart from that how far it scrolls each way.
struct Line(String, [u32; 2]);

impl PartialEq for Line {
    /// Two versions of Chromium set the same text a little differently.
    fn eq(&self, other: &Self) -> bool {
        let is_close = |(one, other): (&u32, &u32)| one.abs_diff(*other) <= one / 100;
        self.0 == other.0 && self.1.iter().zip(&other.1).all(is_close)
    }
}

/// A clock's digits depend on when it is read.
fn lines(node: &Node, depth: usize, has_clock: bool, into: &mut Vec<Line>) {
    let mut own = node.clone();
    (own.id, own.children) = (0, Vec::new());
    own.text.retain(|c| !(has_clock && c.is_ascii_digit()));
    let extent = own
        .scroll
        .as_mut()
        .map(|scroll| [&mut scroll.max_x, &mut scroll.max_y].map(std::mem::take));
    into.push(Line(format!("{:depth$}{}", "", json!(own)), extent.unwrap_or_default()));
    node.children.iter().for_each(|child| lines(child, depth + 1, has_clock, into));
}

async fn difference(tabs: &[Tab; 2], url: &str, has_clock: bool) -> Option<String> {
    let outline = async |tab: &Tab| {
        let mut all = Vec::new();
        lines(&tab.goto(url).await.content, 0, has_clock, &mut all);
        all
    };
    let (patched, bridge) = (outline(&tabs[0]).await, outline(&tabs[1]).await);
    let same = patched.iter().zip(&bridge).take_while(|(one, other)| one == other).count();
    let from_there = |all: &[Line]| {
        all.iter()
            .skip(same)
            .take(4)
            .map(|Line(line, extent)| format!("    {line:.300} {extent:?}\n"))
            .collect::<String>()
    };
    let counts = (patched.len(), bridge.len());
    (patched != bridge).then(|| {
        format!(
            "{url}, node {same} of {counts:?}\n  patched:\n{}  bridge:\n{}",
            from_there(&patched),
            from_there(&bridge)
        )
    })
}

/// Serves a folder's pages, and gives each address with whether the page runs a clock.
fn serve(site: &Site, folder: &Path) -> Vec<(String, bool)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|kind| kind == "html"));
    let served = pages.map(|path| {
        let html = fs::read_to_string(&path).unwrap();
        (
            site.page(&format!("/{}", path.file_name().unwrap().display()), &html),
            html.contains("setInterval"),
        )
    });
    served.collect()
}

async fn assert_same(tabs: &[Tab; 2], pages: Vec<(String, bool)>) {
    assert!(!pages.is_empty());
    let mut differences = Vec::new();
    for (url, has_clock) in &pages {
        differences.extend(difference(tabs, url, *has_clock).await);
    }
    assert!(
        differences.is_empty(),
        "{} of {} pages differ:\n{}",
        differences.len(),
        pages.len(),
        differences.join("\n")
    );
}

#[tokio::test]
async fn small_pages_read_alike() {
    let Some(tabs) = hosts().await else { return };
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/contacts");
    let folders = [example].into_iter().chain(env::var_os("ACE_PAGES").map(PathBuf::from));
    assert_same(&tabs, folders.flat_map(|folder| serve(&tabs[0].site, &folder)).collect()).await;
}

#[tokio::test]
async fn the_corpus_reads_alike() {
    let Some(tabs) = hosts().await else { return };
    let apps = Apps::start();
    let pages = apps.corpus().iter().map(|(name, url)| (url.clone(), name == "inbox"));
    assert_same(&tabs, pages.collect()).await;
}
