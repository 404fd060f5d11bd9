//! What a person has lent: a tab, those that the agent has opened from it, and the sites allowed.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use url::Url;

use super::messages::{Card, Described, Step, TabId};
use super::visit::VisitId;

/// These go by the wall clock, which does not stop while a computer sleeps.
const IDLE: Duration = Duration::from_secs(30 * 60);
const LIFE: Duration = Duration::from_secs(8 * 60 * 60);
/// A tab that a page opens so soon after the agent's input is the agent's. A later one is the person's.
const AFTER_INPUT: Duration = Duration::from_secs(3);
/// The reads that follow an action do not take its place in the popup.
const ACTION_SHOWN: Duration = Duration::from_secs(10);
const MOST_TABS: usize = 20;

/// Why an agent cannot have a tab.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Lapse {
    #[error(
        "the person has stopped sharing this tab, and its ids are void; list the tabs to see what is shared"
    )]
    Stopped,
    #[error(
        "the shared tab has been closed, and its ids are void; list the tabs to see what is shared"
    )]
    Closed,
    #[error("the sharing has ended after 30 idle minutes; ask the person to share the tab again")]
    Idle,
    #[error("the sharing has ended after 8 hours; ask the person to share the tab again")]
    Old,
    #[error("the sharing has ended with the browser; ask the person to share a tab again")]
    BrowserGone,
    #[error(
        "the tab has gone to another site, and is suspended; ask the person to press Allow this site \
         in the extension, and then read the page"
    )]
    Suspended,
    #[error(
        "the browser keeps extensions from debugging this page ({0}), as it does while another \
         extension has a frame in it; read the page to try again"
    )]
    Barred(String),
}

pub(super) struct Grant {
    /// The browser's run, as the extension names it.
    pub instance: String,
    /// The person's own is first.
    pub tabs: Vec<Lent>,
    pub sites: Vec<String>,
    pub holder: Option<VisitId>,
    began: SystemTime,
    used: SystemTime,
    acted: SystemTime,
    last_step: Option<Step>,
}

pub(super) struct Lent {
    pub id: TabId,
    pub target_id: String,
    pub opener: Option<String>,
    /// The committed document's.
    pub address: String,
    pub title: String,
}

impl From<Described> for Lent {
    fn from(Described { tab, target_id, url, title }: Described) -> Self {
        Self { id: tab, target_id, opener: None, address: url, title }
    }
}

/// A site is an origin: a login at one host says nothing of its neighbours.
pub(super) fn site_of(address: &str) -> Option<String> {
    let site = Url::parse(address).ok()?.origin().ascii_serialization();
    site.starts_with("http").then_some(site)
}

pub(super) fn is_blank(address: &str) -> bool {
    address.split('#').next().is_some_and(|page| matches!(page, "" | "about:blank"))
}

impl Grant {
    /// Only a web page can be shared.
    pub fn new(instance: &str, tab: Lent) -> Option<Self> {
        let now = SystemTime::now();
        Some(Self {
            instance: instance.to_owned(),
            sites: vec![site_of(&tab.address)?],
            tabs: vec![tab],
            holder: None,
            began: now,
            used: now,
            acted: UNIX_EPOCH,
            last_step: None,
        })
    }

    pub fn allows(&self, address: &str) -> bool {
        let is_allowed = |site: String| {
            self.sites.contains(&site) || self.sites.contains(&site.replacen("https:", "http:", 1))
        };
        is_blank(address) || site_of(address).is_some_and(is_allowed)
    }

    /// The person's press counts only for the site that the tab is still at.
    pub fn allow(&mut self, site: String) {
        let is_asked = |tab: &Lent| {
            !self.allows(&tab.address) && site_of(&tab.address).as_ref() == Some(&site)
        };
        if self.tabs.iter().any(is_asked) {
            self.sites.push(site);
            self.used = SystemTime::now();
        }
    }

    pub fn expiry(&self) -> Option<Lapse> {
        let is_over =
            |since: SystemTime, limit| since.elapsed().is_ok_and(|passed| passed >= limit);
        let old = is_over(self.began, LIFE).then_some(Lapse::Old);
        old.or(is_over(self.used, IDLE).then_some(Lapse::Idle))
    }

    pub fn is_offered_to(&self, visit: VisitId) -> bool {
        self.holder.is_none_or(|holder| holder == visit)
    }

    pub fn has_room(&self) -> bool {
        self.tabs.len() < MOST_TABS
    }

    /// What a page opens from now on is not that session's doing.
    pub fn release(&mut self) {
        (self.holder, self.acted) = (None, UNIX_EPOCH);
    }

    pub fn follows_input(&self) -> bool {
        self.acted.elapsed().is_ok_and(|passed| passed < AFTER_INPUT)
    }

    pub fn note_action(&mut self, words: String) {
        self.acted = SystemTime::now();
        self.note(words);
    }

    pub fn note_look(&mut self, words: &str) {
        self.used = SystemTime::now();
        if !self.acted.elapsed().is_ok_and(|passed| passed < ACTION_SHOWN) {
            self.note(words.to_owned());
        }
    }

    fn note(&mut self, words: String) {
        self.used = SystemTime::now();
        let seconds = self.used.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        self.last_step = Some(Step { words, at: seconds * 1000 });
    }

    /// As the agent may know it.
    pub fn target_info(&self, tab: &Lent) -> Value {
        let (url, title) = match self.allows(&tab.address) {
            true if is_blank(&tab.address) => ("about:blank", ""),
            true => (&*tab.address, &*tab.title),
            false => ("", "suspended at another site"),
        };
        let mut info =
            json!({"targetId": tab.target_id, "type": "page", "url": url, "title": title});
        tab.opener.iter().for_each(|opener| info["openerId"] = opener.as_str().into());
        info
    }

    pub fn card(&self, tab: &Lent, session: Option<String>) -> Card {
        let is_suspended = !self.allows(&tab.address);
        Card {
            tab: tab.id,
            title: if is_suspended { String::new() } else { tab.title.clone() },
            sites: self.sites.clone(),
            suspended_at: is_suspended.then(|| site_of(&tab.address).unwrap_or_default()),
            session,
            last_step: self.last_step.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grant(address: &str) -> Option<Grant> {
        let (target_id, title) = Default::default();
        Grant::new("", Described { tab: 1, target_id, url: address.into(), title }.into())
    }

    #[test]
    fn a_site_is_its_origin_and_that_with_tls() {
        let grant = grant("http://shop.example/cart").unwrap();
        for own in [
            "http://shop.example:80/x",
            "https://shop.example/",
            "blob:http://shop.example/1",
            "about:blank#2",
        ] {
            assert!(grant.allows(own), "{own}");
        }
        for other in [
            "http://mail.shop.example/",
            "http://shop.example:8080/",
            "http://shop.example@bank.example/",
            "data:,x",
            "file:///x",
            "chrome://settings",
        ] {
            assert!(!grant.allows(other), "{other}");
        }
        assert!(!self::grant("https://shop.example/").unwrap().allows("http://shop.example/"));
        assert!(self::grant("chrome://settings").is_none() && self::grant("file:///x").is_none());
    }
}
