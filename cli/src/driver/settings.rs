//! The flags that say how the browser appears to pages.

use ace_client::{Error, Settings};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SettingArgs {
    /// The page's size in CSS pixels [default: 1280x720, unless there is a window]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    viewport: Option<[u32; 2]>,
    /// The language of pages, such as nb-NO
    #[arg(long, value_name = "TAG")]
    locale: Option<String>,
    /// Their time zone, such as Asia/Tokyo
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// The name that the browser gives itself
    #[arg(long, value_name = "TEXT")]
    user_agent: Option<String>,
    /// Send every request through this, as SCHEME://[USER:PASSWORD@]HOST:PORT
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// Add this to the requests to the first origin that is opened; may be repeated
    #[arg(long = "header", value_name = "'NAME: VALUE'")]
    headers: Vec<String>,
    /// Send the headers to this origin instead; may be repeated
    #[arg(long = "header-origin", value_name = "ORIGIN", requires = "headers")]
    header_origins: Vec<String>,
}

impl SettingArgs {
    pub fn checked(&self) -> Result<Settings, Error> {
        let Self { viewport, locale, timezone, user_agent, proxy, headers, header_origins } =
            self.clone();
        let mut settings = Settings::default();
        (settings.viewport, settings.timezone, settings.user_agent) =
            (viewport, timezone, user_agent);
        (settings.proxy, settings.header_origins) = (proxy, header_origins);
        // As a shell's LANG has it.
        settings.locale = locale.map(|own| own.split('.').next().unwrap_or(&own).replace('_', "-"));
        // One without a colon gets no name, and is refused without being repeated.
        let parts = headers.iter().map(|header| header.split_once(':').unwrap_or_default());
        settings.headers =
            parts.map(|(name, value)| (name.trim().into(), value.trim().into())).collect();
        settings.check()?;
        Ok(settings)
    }
}

fn parse_size(written: &str) -> Result<[u32; 2], &'static str> {
    let size = written.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    size.ok_or("write it like 1280x720")
}
