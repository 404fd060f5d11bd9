//! Keeping the credentials of an address out of all that is shown.

use std::ops::Range;
use std::sync::Arc;

use crate::tree::for_each_mut;
use crate::wire::{ActionChanges, EffectKind, PageContent};

/// Where the first `user:password@` is, from `start` on.
fn credentials(text: &str, start: usize) -> Option<Range<usize>> {
    text[start..].match_indices("://").find_map(|(at, scheme_end)| {
        let from = start + at + scheme_end.len();
        let ends_host = |c: char| matches!(c, '/' | '?' | '#') || c.is_whitespace();
        Some(from..from + text[from..].split(ends_host).next()?.rfind('@')? + 1)
    })
}

/// Takes them out of every address in `text`. The user's name goes too, since it may be a token.
pub(crate) fn strip(text: &mut String) {
    let mut start = 0;
    while let Some(found) = credentials(text, start) {
        start = found.start;
        text.replace_range(found, "");
    }
}

/// For an address that did not parse, whose password may hold anything.
pub(crate) fn after_credentials(written: &str) -> String {
    written.rsplit_once('@').map_or(written.to_owned(), |(_, rest)| format!("…@{rest}"))
}

pub(crate) fn strip_page(page: &mut Arc<PageContent>, has_links: bool) {
    if !has_links && !page.url.contains('@') && !page.title.contains('@') {
        return;
    }
    let page = Arc::make_mut(page);
    // A page may print its own address. Other addresses in its text are the page's to show.
    let own = credentials(&page.url, 0).map(|found| format!("//{}", &page.url[found]));
    strip(&mut page.url);
    strip(&mut page.title);
    if own.is_some() || has_links {
        for_each_mut(&mut page.content, &mut |node| {
            strip(&mut node.href);
            for text in [&mut node.text, &mut node.label, &mut node.value] {
                if let Some(own) = own.as_ref().filter(|own| text.contains(*own)) {
                    *text = text.replace(own, "//");
                }
            }
        });
    }
}

pub(crate) fn strip_changes(changes: &mut ActionChanges) {
    changes.exceptions.iter_mut().for_each(strip);
    for effect in &mut changes.effects {
        match &mut effect.kind {
            EffectKind::Navigation { before_url, after_url, .. } => {
                strip(before_url);
                strip(after_url);
            }
            EffectKind::SamePageMutation { added, removed, .. } => {
                added.iter_mut().chain(removed).for_each(strip);
            }
            EffectKind::NewTarget { url, .. } => strip(url),
            EffectKind::Download { download, .. } => strip(&mut download.url),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::samples::*;

    #[test]
    fn only_credentials_go() {
        let mut text = "http://kim:p@ss@a.example/@lou?b=c@d and ftp://token@e.example".to_owned();
        strip(&mut text);
        assert_eq!(text, "http://a.example/@lou?b=c@d and ftp://e.example");
        assert_eq!(after_credentials("http://kim:a/b@a.example"), "…@a.example");
    }

    #[test]
    fn a_page_loses_its_own_wherever_they_are() {
        let own = "https://kim:sample@shop.example/";
        let mut page = page(json!([
            with(link(2, own), json!({"href": own})),
            text(3, "Write postgres://user:password@host"),
        ]));
        page.url = own.into();
        let mut page = Arc::new(page);
        strip_page(&mut page, true);
        let all = json!(*page).to_string();
        assert!(!all.contains("sample") && all.contains("user:password@host"), "{all}");
    }
}
