//! A proxy, as people write it and as the browser takes it.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::Url;

use crate::cdp::Session;
use crate::{Error, Result};

/// Otherwise the browser goes to this machine's own addresses directly.
const BYPASS: &str = "<-loopback>";

#[derive(Clone)]
pub(crate) struct Proxy {
    server: String,
    /// A name and a password.
    pub login: Option<[String; 2]>,
}

impl Proxy {
    pub(super) fn parse(written: &str) -> Result<Self> {
        let scheme = if written.contains("://") { "" } else { "http://" };
        let url = Url::parse(&format!("{scheme}{written}")).ok().filter(|url| {
            url.has_host() && matches!(url.scheme(), "http" | "https" | "socks4" | "socks5")
        });
        let url = url.ok_or_else(|| {
            Error::Invalid(
                "write a proxy like http://USER:PASSWORD@HOST:PORT, or socks5://HOST:PORT".into(),
            )
        })?;
        let login = [url.username(), url.password().unwrap_or_default()]
            .map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
        let login = Some(login).filter(|login| !login.concat().is_empty());
        if login.is_some() && url.scheme().starts_with("socks") {
            return Err(Error::Invalid(
                "Chromium cannot sign in to a SOCKS proxy; use an HTTP one".into(),
            ));
        }
        let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
        Ok(Self { server: format!("{}://{host}", url.scheme()), login })
    }

    pub(super) fn flags(&self) -> Vec<String> {
        vec![format!("--proxy-server={}", self.server), format!("--proxy-bypass-list={BYPASS}")]
    }

    /// The parameters of `Target.createBrowserContext`.
    pub fn terms(&self) -> Value {
        json!({"proxyServer": self.server, "proxyBypassList": BYPASS})
    }

    /// A running browser's default context cannot be given one.
    pub async fn check_in_use(&self, browser: &Session) -> Result<()> {
        let about = browser.send("SystemInfo.getInfo", json!({})).await?;
        let mut flags = about["commandLine"].as_str().unwrap_or_default().split(' ');
        if flags.any(|flag| flag == self.flags()[0]) {
            return Ok(());
        }
        Err(Error::Invalid("a running browser takes a proxy only with --isolated; add that".into()))
    }
}
