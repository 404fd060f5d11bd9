//! Both hosts give the same trees, answers and effects, ids aside.
//!
//! `ACE_PATCHED_BROWSER` names the patched browser, and the stock one is found as usual.
//! `ACE_PAGES` may name a folder of pages to take instead of the conformance cases.

mod acting;
mod reading;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ace_bridge::HostKind;
use ace_client::launch::LaunchOptions;
use ace_tests::{Site, TestHost};

const NAMES: [&str; 2] = ["patched", "bridge"];

/// The patched browser, and the bridge.
async fn hosts() -> Option<[TestHost; 2]> {
    let Some(patched) = env::var_os("ACE_PATCHED_BROWSER") else {
        // Unlike `eprintln!`, this gets past the test runner.
        let notice = b"SKIPPED the differential test: ACE_PATCHED_BROWSER is not set\n";
        std::io::stderr().write_all(notice).unwrap();
        return None;
    };
    let host = async |browser: Option<PathBuf>, kind| {
        let mut options = LaunchOptions::default();
        options.browser = browser;
        let host = TestHost::launch(&options).await;
        let rule = "ACE_BROWSER must be stock, and ACE_PATCHED_BROWSER patched";
        assert_eq!(host.kind(), Some(kind), "{rule}");
        host
    };
    Some([host(Some(patched.into()), HostKind::Patched).await, host(None, HostKind::Bridge).await])
}

struct Page {
    url: String,
    has_clock: bool,
    /// Its question would hold back the next load in the same tab.
    asks_before_leaving: bool,
}

fn folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn conformance_pages(site: &Site) -> Vec<Page> {
    serve(
        site,
        &env::var_os("ACE_PAGES").map_or_else(|| folder("conformance/cases"), PathBuf::from),
    )
}

/// Serves a folder's pages and scripts, and gives the pages.
fn serve(site: &Site, folder: &Path) -> Vec<Page> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    let mut pages = Vec::new();
    for path in paths {
        let address = format!("/{}", path.file_name().unwrap().display());
        let text = || fs::read_to_string(&path).unwrap();
        if address.ends_with(".html") {
            let html = text();
            pages.push(Page {
                url: site.page(&address, &html),
                has_clock: html.contains("setInterval"),
                asks_before_leaving: html.contains("beforeunload"),
            });
        } else if address.ends_with(".js") {
            site.file(&address, "text/javascript", text());
        }
    }
    assert!(!pages.is_empty(), "{} has no pages", folder.display());
    pages
}

#[track_caller]
fn assert_none(differences: &[String], among: usize, things: &str) {
    let (count, all) = (differences.len(), differences.join("\n"));
    assert!(count == 0, "{count} of {among} {things} differ:\n{all}");
}
