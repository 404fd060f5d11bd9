//! Pictures of the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::Page;
use crate::wire::ReadParams;
use crate::{Error, Result, inspect};

/// Chromium cannot draw a much larger picture.
const LONGEST_SIDE: f64 = 16_000.0;

impl Page {
    /// A PNG of the viewport, for what the tree cannot tell, such as a canvas or a map.
    pub async fn screenshot(&mut self) -> Result<Vec<u8>> {
        self.png(false).await
    }

    /// A PNG of the whole page, up to 16,000 pixels each way.
    pub async fn full_screenshot(&mut self) -> Result<Vec<u8>> {
        self.png(true).await
    }

    /// An HTML page that shows, over a picture, what the tree kept and what it dropped, and why.
    pub async fn inspect(&mut self) -> Result<String> {
        let mut params = ReadParams::default();
        params.include_debug_info = true;
        let page = self.fetch_with(params).await?;
        let (picture, size) = self.capture(true).await?;
        Ok(inspect::report(&self.censored(page), &picture, size))
    }

    async fn png(&mut self, is_full: bool) -> Result<Vec<u8>> {
        // The read finds a fault at once, where the capture would stall.
        self.fetch().await?;
        BASE64_STANDARD
            .decode(self.capture(is_full).await?.0)
            .map_err(|cause| Error::malformed("Page.captureScreenshot", cause))
    }

    /// The picture in Base64, and the page's size in CSS pixels.
    async fn capture(&self, is_full: bool) -> Result<(String, [f64; 2])> {
        self.policy().check_picture()?;
        if self.latest.as_ref().is_some_and(|page| page.content.role == "alertdialog") {
            let reason = "a dialog has stopped the page; answer it first";
            return Err(Error::refused(crate::wire::Code::DialogOpen, reason));
        }
        let metrics = self.session.send("Page.getLayoutMetrics", json!({})).await?;
        let side =
            |name| metrics["cssContentSize"][name].as_f64().unwrap_or(1.0).clamp(1.0, LONGEST_SIDE);
        let [width, height] = ["width", "height"].map(side);
        let clip = json!({"x": 0, "y": 0, "width": width, "height": height, "scale": 1});
        let params =
            if is_full { json!({"captureBeyondViewport": true, "clip": clip}) } else { json!({}) };
        // A tab in the background draws no frames.
        self.session.send("Page.bringToFront", json!({})).await?;
        let picture = self.session.send("Page.captureScreenshot", params).await?;
        Ok((picture["data"].as_str().unwrap_or_default().to_owned(), [width, height]))
    }
}
