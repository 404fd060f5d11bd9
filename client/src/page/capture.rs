//! Pictures of the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::Page;
use crate::marks::{self, Rect};
use crate::wire::{Action, ActionParams, Code, NodeId, ReadParams};
use crate::{Delivery, Error, Result, Step, StepResult, Verb, inspect};

/// Chromium cannot draw a much larger picture.
const LONGEST_SIDE: f64 = 16_000.0;
const SMALLEST_SCALE: f64 = 0.25;
const METHOD: &str = "Page.captureScreenshot";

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
        let [viewport, whole] = self.measure().await?;
        let picture = BASE64_STANDARD.encode(self.capture(whole, viewport, 1.0).await?);
        Ok(inspect::report(&self.censored(page), &picture, [whole[2], whole[3]]))
    }

    async fn png(&mut self, is_full: bool) -> Result<Vec<u8>> {
        let step = Step { full: Some(is_full), ..Step::new(Verb::Screenshot) };
        let mut result = StepResult::new(&step);
        self.take_picture(&step, false, &mut result).await?;
        Ok(result.picture.unwrap_or_default())
    }

    pub(super) async fn take_picture(
        &mut self,
        step: &Step,
        is_current: bool,
        result: &mut StepResult,
    ) -> Result<()> {
        // The read finds a fault at once, where the capture would stall.
        let page = self.page_before(step, is_current).await?;
        let [mut viewport, whole] = self.measure().await?;
        let page = self.censored(page);
        let part = if let Some(selector) = &step.css {
            let [left, top, width, height] = self.query(selector, true).await?.rect;
            [viewport, _] = self.measure().await?;
            let (left, top) = (viewport[0] + left, viewport[1] + top);
            Some([left, top, left + width, top + height])
        } else if let Some((id, _)) =
            self.locate(step, &page, result).await?.filter(|found| found.0 != page.content.id)
        {
            let rect = self.bring_into_view(id, viewport).await?;
            [viewport, _] = self.measure().await?;
            Some(rect)
        } else {
            None
        };
        let no_size = || Error::refused(Code::Obscured, "the node has no size; choose another");
        let area = match part {
            Some([left, top, right, bottom]) => {
                let largest = [0.0, 0.0, left + LONGEST_SIDE, top + LONGEST_SIDE];
                marks::overlap([left, top, right, bottom].map(f64::round), largest)
                    .ok_or_else(no_size)?
            }
            None if step.full == Some(true) => whole,
            None => viewport,
        };
        let (mut png, area) = self.capture_within_limit(area, viewport, result).await?;
        if step.marks == Some(true) {
            let page = self.censored(self.detailed().await?);
            let ids;
            (png, ids) = marks::draw(&png, &page.content, area)
                .map_err(|cause| Error::malformed(METHOD, cause))?;
            self.shown.note(&page, ids);
        }
        (result.delivery, result.picture) = (Delivery::Dispatched, Some(png));
        Ok(())
    }

    /// Gives where the node is then.
    async fn bring_into_view(&mut self, id: NodeId, viewport: Rect) -> Result<Rect> {
        let (rect, exposed) = self.place_of(id).await?;
        if marks::overlap(exposed, viewport) == Some(rect) {
            return Ok(rect);
        }
        self.latest = None;
        self.session.execute(&ActionParams::new(id, Action::Scroll)).await?;
        Ok(self.place_of(id).await?.0)
    }

    async fn place_of(&self, id: NodeId) -> Result<(Rect, Rect)> {
        let page = self.detailed().await?;
        let placed = marks::place(&page.content).into_iter().find(|placed| placed.node.id == id);
        placed.map(|placed| (placed.rect, placed.exposed)).ok_or_else(|| crate::act::stale(id))
    }

    /// The viewport and the whole page, if a picture can be taken.
    async fn measure(&self) -> Result<[Rect; 2]> {
        self.policy().check_picture()?;
        if self.latest.as_ref().is_some_and(|page| self.secrets().is_exposed_in(page.content.id)) {
            return Err(Error::Forbidden(
                "the page shows a secret, and so would a picture; read instead".into(),
            ));
        }
        if self.latest.as_ref().is_some_and(|page| page.content.role == "alertdialog") {
            let reason = "a dialog has stopped the page; answer it first";
            return Err(Error::refused(Code::DialogOpen, reason));
        }
        let metrics = self.session.send("Page.getLayoutMetrics", json!({})).await?;
        let of = |part: &str, name: &str| metrics[part][name].as_f64().unwrap_or(0.0);
        let [left, top, width, height] = ["pageX", "pageY", "clientWidth", "clientHeight"]
            .map(|name| of("cssVisualViewport", name));
        let [right, bottom] =
            ["width", "height"].map(|name| of("cssContentSize", name).clamp(1.0, LONGEST_SIDE));
        Ok([[left, top, left + width, top + height], [0.0, 0.0, right, bottom]])
    }

    /// Gives the part of the area that the picture shows.
    async fn capture_within_limit(
        &self,
        whole: Rect,
        viewport: Rect,
        result: &mut StepResult,
    ) -> Result<(Vec<u8>, Rect)> {
        let Some(limit) = self.browser.0.options.picture_side.map(f64::from) else {
            return Ok((self.capture(whole, viewport, 1.0).await?, whole));
        };
        let [left, top, ..] = whole;
        let most = limit / SMALLEST_SCALE;
        let area = marks::overlap(whole, [left, top, left + most, top + most]).unwrap_or(whole);
        let mut png = self.capture(area, viewport, 1.0).await?;
        let size = png::Decoder::new(std::io::Cursor::new(&png))
            .read_header_info()
            .map(|info| info.width.max(info.height));
        let side = f64::from(size.map_err(|cause| Error::malformed(METHOD, cause))?);
        if side > limit {
            // The screen's own scale is in the picture too, and marks are drawn for a scale in quarters.
            let css_side = (area[2] - area[0]).max(area[3] - area[1]);
            let scale = (limit / css_side / SMALLEST_SCALE).floor() * SMALLEST_SCALE;
            png = self.capture(area, viewport, scale * css_side / side).await?;
            result.messages.push(format!("scaled by {scale}; divide a point in it by that"));
        }
        if area != whole {
            result.messages.push(format!("only the first {most} pixels are in it"));
        }
        Ok((png, area))
    }

    async fn capture(&self, area: Rect, viewport: Rect, scale: f64) -> Result<Vec<u8>> {
        let [left, top, right, bottom] = area;
        let clip = json!({"x": left, "y": top, "width": right - left, "height": bottom - top, "scale": scale});
        let is_beyond = marks::overlap(area, viewport) != Some(area);
        let params = if area == viewport && scale == 1.0 {
            json!({})
        } else {
            json!({"captureBeyondViewport": is_beyond, "clip": clip})
        };
        // A tab in the background draws no frames.
        self.session.send("Page.bringToFront", json!({})).await?;
        let picture = self.session.send(METHOD, params).await?;
        let picture = BASE64_STANDARD.decode(picture["data"].as_str().unwrap_or_default());
        picture.map_err(|cause| Error::malformed(METHOD, cause))
    }
}
