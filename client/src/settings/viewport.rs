//! The size of a tab.
//!
//! It is set on the session that takes the pictures, since a picture of a whole page ends by
//! restoring that session's size. It is set on no other, since each undoes it when it leaves.

use std::collections::HashSet;

use serde_json::json;
use tokio::sync::watch;

use crate::cdp::Session;

/// A headless browser that `ace` starts has a window of this size. A full one draws its toolbar in it.
const DEFAULT: [u32; 2] = [1280, 720];

#[derive(Debug)]
pub(crate) struct Viewports {
    chosen: Option<[u32; 2]>,
    is_guest: bool,
    /// The target ids of the tabs that have been sized.
    sized: watch::Sender<HashSet<String>>,
}

/// While it lives, no other session sizes its tab.
#[derive(Debug)]
pub(crate) struct Sizing(watch::Sender<HashSet<String>>, String);

impl Drop for Sizing {
    fn drop(&mut self) {
        self.0.send_modify(|tabs| _ = tabs.remove(&self.1));
    }
}

impl Viewports {
    pub fn new(chosen: Option<[u32; 2]>, is_guest: bool) -> Self {
        Self { chosen, is_guest, sized: watch::Sender::default() }
    }

    /// The default is only for a tab that `is_own`, and not somebody else's.
    pub async fn size(&self, tab: &Session, target_id: &str, is_own: bool) -> Option<Sizing> {
        let size = match self.chosen {
            Some(size) => size,
            None if is_own && self.takes_default(tab).await => DEFAULT,
            None => return None,
        };
        if !self.sized.send_if_modified(|tabs| tabs.insert(target_id.to_owned())) {
            return None;
        }
        let [width, height] = size;
        let metrics = json!({
            "width": width, "height": height, "screenWidth": width, "screenHeight": height,
            "deviceScaleFactor": 0, "mobile": false,
        });
        // A page that is hung, or in a dialog, takes it later.
        drop(tab.send("Emulation.setDeviceMetricsOverride", metrics));
        Some(Sizing(self.sized.clone(), target_id.to_owned()))
    }

    /// Not a window that a person sees, nor one that the browser's flags have given another size.
    async fn takes_default(&self, tab: &Session) -> bool {
        if self.is_guest {
            let version = tab.send("Browser.getVersion", json!({})).await.unwrap_or_default();
            return version["userAgent"].as_str().is_some_and(|own| own.contains("Headless"));
        }
        let window = tab.send("Browser.getWindowForTarget", json!({})).await.unwrap_or_default();
        window["bounds"]["width"] == DEFAULT[0] && window["bounds"]["height"] == DEFAULT[1]
    }
}
