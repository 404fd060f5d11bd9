//! What a connection's pages are told of the browser, and what goes with their requests.

mod outfitter;
mod proxy;
mod viewport;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use outfitter::Outfitter;
pub(crate) use proxy::Proxy;
pub(crate) use viewport::{Sizing, Viewports};

use crate::text::quote;
use crate::{Error, Result};

const LONGEST_SIDE: u32 = 16_000;

/// How the browser appears to pages, in the tabs of one connection.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Width and height in CSS pixels. A headless browser's default is 1280 by 720.
    pub viewport: Option<[u32; 2]>,
    /// A language tag, such as `nb-NO`.
    pub locale: Option<String>,
    /// An IANA name, such as `Asia/Tokyo`.
    pub timezone: Option<String>,
    /// In place of the browser's own.
    pub user_agent: Option<String>,
    /// `SCHEME://[USER:PASSWORD@]HOST:PORT`, for every request. It needs
    /// [`Options::isolated`](crate::Options::isolated), or a browser that was started with
    /// [`browser_flags`](Self::browser_flags).
    pub proxy: Option<String>,
    /// Names and values, for the requests to `header_origins` alone.
    pub headers: Vec<(String, String)>,
    /// Without any, it is the origin of the first address that is opened with these settings, or
    /// with a clone of them.
    pub header_origins: Vec<String>,
    first_origins: Arc<OnceLock<Vec<String>>>,
}

impl Settings {
    /// What a browser must be started with, for these to hold in its default context.
    pub fn browser_flags(&self) -> Result<Vec<String>> {
        Ok(self.parsed_proxy()?.map(|proxy| proxy.flags()).unwrap_or_default())
    }

    /// Headers that were inherited must not go to a site of their own.
    #[doc(hidden)]
    pub fn inherit_first_origin(&mut self, parent: &Self) {
        if self.headers == parent.headers {
            self.first_origins = parent.first_origins.clone();
        }
    }

    pub(crate) fn parsed_proxy(&self) -> Result<Option<Proxy>> {
        self.proxy.as_deref().map(Proxy::parse).transpose()
    }

    /// All that can be checked without a browser. No message repeats a header's value.
    pub fn check(&self) -> Result<()> {
        let refuse = |cause: String| Err(Error::Invalid(cause));
        if self.viewport.iter().flatten().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
            return refuse(format!("a viewport's sides are 1 to {LONGEST_SIDE} pixels"));
        }
        if let Some(locale) = self.locale.as_deref().filter(|locale| !is_language_tag(locale)) {
            return refuse(format!("{} is no locale; write it like nb-NO", quote(locale)));
        }
        if self.user_agent.as_ref().is_some_and(|own| own.contains(char::is_control)) {
            return refuse("a user agent is one line of text".into());
        }
        for (n, (name, value)) in (1..).zip(&self.headers) {
            let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
            if name.is_empty() || !name.chars().all(is_token) || value.contains(char::is_control) {
                return refuse(format!("header {n} is malformed; write it like 'X-Team: blue'"));
            }
            if is_browsers_own(&name.to_lowercase()) {
                return refuse(format!(
                    "the header {name} is the browser's own, and cannot be set"
                ));
            }
        }
        self.parsed_header_origins()?;
        self.parsed_proxy().map(drop)
    }

    fn parsed_header_origins(&self) -> Result<Vec<String>> {
        let parse = |written: &String| {
            crate::policy::origins::parse(written).ok_or_else(|| {
                Error::Invalid("write a header's origin like https://shop.example".into())
            })
        };
        self.header_origins.iter().map(parse).collect()
    }
}

/// Leaves out what may be a credential.
impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings")
            .field("viewport", &self.viewport)
            .field("locale", &self.locale)
            .field("timezone", &self.timezone)
            .field("user_agent", &self.user_agent)
            .finish_non_exhaustive()
    }
}

fn is_language_tag(tag: &str) -> bool {
    let mut parts = tag.split('-');
    let language = parts.next().unwrap_or_default();
    (2..=3).contains(&language.len())
        && language.bytes().all(|byte| byte.is_ascii_alphabetic())
        && parts.all(|part| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

/// The browser would drop such a header, or hold a request that has one for ever.
fn is_browsers_own(name: &str) -> bool {
    const NAMES: &str = "host content-length trailer te upgrade cookie2 set-cookie \
        keep-alive connection transfer-encoding available-dictionary";
    name.starts_with("proxy-") || NAMES.split(' ').any(|own| own == name)
}
