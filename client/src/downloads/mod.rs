//! Saving downloads in the user's folder.

mod names;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use names::{keep, safe_name};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::cdp::Events;
use crate::context::Context;
use crate::text::quote;
use crate::{Error, Result};

/// How long another client has to fetch its download from this one's folder.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    /// The proposed name of each running download, by its guid.
    pub running: HashMap<String, String>,
    /// The guid of each that has ended, and where it is or why it is not.
    pub ended: Vec<(String, Result<PathBuf, String>)>,
    /// The proposed name of the last of those.
    pub latest_name: String,
}

#[derive(Debug)]
pub(crate) struct Downloads {
    context: Context,
    is_guest: bool,
    ledger: watch::Sender<Ledger>,
    folder: watch::Sender<Option<PathBuf>>,
    _task: JoinSet<()>,
}

impl Downloads {
    /// Without a folder, downloads are denied, unless that would deny those of a guest's hosts.
    pub async fn start(context: &Context, folder: Option<&Path>, is_guest: bool) -> Result<Self> {
        let (ledger, (place, folders)) = (watch::Sender::default(), watch::channel(None));
        let follower = Follower {
            context: context.clone(),
            is_guest,
            folders,
            ledger: ledger.clone(),
            others: HashMap::new(),
        };
        let mut task = JoinSet::new();
        task.spawn(follower.run(context.session.events()));
        let downloads =
            Self { context: context.clone(), is_guest, ledger, folder: place, _task: task };
        downloads.direct(folder).await?;
        Ok(downloads)
    }

    pub async fn direct(&self, folder: Option<&Path>) -> Result<()> {
        let prepare = |folder: &Path| {
            fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(|cause| {
                Error::Invalid(format!("cannot download to {}: {cause}", folder.display()))
            })
        };
        self.folder.send_replace(folder.map(prepare).transpose()?);
        if self.is_guest { Ok(()) } else { self.set_behavior().await }
    }

    /// The browser has one setting for a whole context, and drops it when whoever made one leaves.
    pub async fn before_step(&self) -> Result<()> {
        if self.is_guest && self.has_folder() { self.set_behavior().await } else { Ok(()) }
    }

    async fn set_behavior(&self) -> Result<()> {
        // The browser names each file by its guid, and we give it its name when it is whole.
        let mut behavior = match &*self.folder.borrow() {
            Some(folder) => {
                json!({"behavior": "allowAndName", "downloadPath": folder.to_string_lossy()})
            }
            None => json!({"behavior": "deny"}),
        };
        behavior["eventsEnabled"] = true.into();
        self.context.send("Browser.setDownloadBehavior", behavior).await.map(drop)
    }

    pub fn has_folder(&self) -> bool {
        self.folder.borrow().is_some()
    }

    /// A step has begun this one. A guest without a folder hears no more of it, and can only ask for its end.
    pub async fn claim(&self, guid: &str, name: &str) {
        if self.is_guest && !self.has_folder() {
            _ = self.context.send("Browser.cancelDownload", json!({"guid": guid})).await;
            let cause = "no download folder was named with --downloads, and the browser's own setting was left alone";
            let ended = (
                guid.to_owned(),
                Err(format!("{} was not saved by this session: {cause}", quote(name))),
            );
            self.ledger.send_modify(|ledger| {
                ledger.ended.push(ended);
                ledger.latest_name = name.to_owned();
            });
        }
    }

    pub fn ledger(&self) -> watch::Ref<'_, Ledger> {
        self.ledger.borrow()
    }

    pub async fn wait(&self, patience: Duration, is_over: impl Fn(&Ledger) -> bool) -> Result<()> {
        let mut ledger = self.ledger.subscribe();
        match tokio::time::timeout(patience, ledger.wait_for(is_over)).await {
            Ok(over) => over.map(drop).map_err(|_| Error::Disconnected),
            Err(_) => Err(Error::timeout("the end of a download", patience)),
        }
    }
}

/// Nobody would name what is still running.
impl Drop for Downloads {
    fn drop(&mut self) {
        for guid in self.ledger.borrow().running.keys() {
            drop(self.context.session.send("Browser.cancelDownload", json!({"guid": guid})));
            self.folder.borrow().iter().for_each(|folder| remove_partial(folder, guid));
        }
    }
}

fn remove_partial(folder: &Path, guid: &str) {
    let whole = folder.join(safe_name(guid));
    _ = fs::remove_file(whole.with_extension("crdownload"));
    _ = fs::remove_file(whole);
}

/// The browser tells every connection of every context's downloads.
struct Follower {
    context: Context,
    is_guest: bool,
    folders: watch::Receiver<Option<PathBuf>>,
    ledger: watch::Sender<Ledger>,
    /// The proposed names of those that may be another client's, and whether they surely are.
    others: HashMap<String, (String, bool)>,
}

impl Follower {
    async fn run(mut self, mut events: Events) {
        while let Some(event) = events.next().await {
            let field = |name: &str| event.params[name].as_str().unwrap_or_default().to_owned();
            if event.method == "Browser.downloadWillBegin" {
                let (guid, name, frame) =
                    (field("guid"), field("suggestedFilename"), field("frameId"));
                let is_own = if self.is_guest {
                    self.context.drives(&frame).await
                } else {
                    self.context.holds(&frame).await
                };
                match is_own {
                    Some(true) => self.ledger.send_modify(|own| _ = own.running.insert(guid, name)),
                    _ => _ = self.others.insert(guid, (name, is_own.is_some())),
                }
            } else if event.method == "Browser.downloadProgress" && field("state") != "inProgress" {
                self.end(field("guid"), &event.params);
            }
        }
    }

    fn end(&mut self, guid: String, progress: &Value) {
        let folder = self.folders.borrow().clone();
        let arrived =
            folder.as_ref().map(|own| own.join(safe_name(&guid))).filter(|own| own.exists());
        let doubtful = match (self.others.remove(&guid), folder.clone().zip(arrived.clone())) {
            (Some((name, true)), Some((folder, file))) => {
                // It has come here by this connection's setting, and must not stay without a name.
                tokio::spawn(async move {
                    tokio::time::sleep(CLAIM_PATIENCE).await;
                    _ = keep(&folder, &file, &name);
                });
                None
            }
            (Some((name, false)), Some(_)) => Some(name),
            _ => None,
        };
        self.ledger.send_modify(|ledger| {
            let Some(name) = ledger.running.remove(&guid).or(doubtful) else { return };
            let saved = match &folder {
                None => Err("no download folder was named with --downloads".to_owned()),
                Some(folder) if progress["state"] != "completed" => {
                    remove_partial(folder, &guid);
                    Err(breakdown(progress))
                }
                Some(folder) => {
                    // Another client may have made its own setting since this one began.
                    let elsewhere = progress["filePath"].as_str().map(PathBuf::from);
                    let file = arrived.or(elsewhere).unwrap_or_default();
                    keep(folder, &file, &name).map_err(|error| error.to_string())
                }
            };
            let saved = saved.map_err(|cause| format!("{} was not saved: {cause}", quote(&name)));
            ledger.ended.push((guid, saved));
            ledger.latest_name = name;
        });
    }
}

/// CDP gives no cause, only how far it got.
fn breakdown(progress: &Value) -> String {
    match ["receivedBytes", "totalBytes"].map(|name| progress[name].as_f64().unwrap_or(0.0)) {
        [_, 0.0] | [0.0, _] => {
            "the server refused it, or the connection broke; check the link, and try again".into()
        }
        [received, total] => {
            format!("it was broken off after {received} of {total} bytes; try again")
        }
    }
}
