//! Saving downloads in the user's folder, under names that cannot leave it or replace a file.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::cdp::Events;
use crate::context::Context;
use crate::text::quote;
use crate::{Error, Result};

/// Most file systems take 255 bytes, and a number may be added.
const LONGEST_NAME: usize = 200;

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
    ledger: watch::Receiver<Ledger>,
    folder: watch::Sender<Option<PathBuf>>,
    _task: JoinSet<()>,
}

impl Downloads {
    /// Without a folder, downloads are denied.
    pub async fn start(context: &Context, folder: Option<&Path>) -> Result<Self> {
        let (writer, ledger) = watch::channel(Ledger::default());
        let (place, folders) = watch::channel(None);
        let mut task = JoinSet::new();
        task.spawn(follow(context.session.events(), context.clone(), folders, writer));
        let downloads = Self { ledger, folder: place, _task: task };
        downloads.direct(context, folder).await?;
        Ok(downloads)
    }

    pub async fn direct(&self, context: &Context, folder: Option<&Path>) -> Result<()> {
        let prepare = |folder: &Path| {
            fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(|cause| {
                Error::Invalid(format!("cannot download to {}: {cause}", folder.display()))
            })
        };
        let folder = folder.map(prepare).transpose()?;
        // The browser names each file by its guid, and we give it its name when it is whole.
        let mut behavior = match &folder {
            Some(folder) => {
                json!({"behavior": "allowAndName", "downloadPath": folder.to_string_lossy()})
            }
            None => json!({"behavior": "deny"}),
        };
        behavior["eventsEnabled"] = true.into();
        self.folder.send_replace(folder);
        context.send("Browser.setDownloadBehavior", behavior).await.map(drop)
    }

    pub fn ledger(&self) -> watch::Ref<'_, Ledger> {
        self.ledger.borrow()
    }

    pub async fn wait(&self, patience: Duration, is_over: impl Fn(&Ledger) -> bool) -> Result<()> {
        let mut ledger = self.ledger.clone();
        match tokio::time::timeout(patience, ledger.wait_for(is_over)).await {
            Ok(over) => over.map(drop).map_err(|_| Error::Disconnected),
            Err(_) => Err(Error::timeout("the end of a download", patience)),
        }
    }
}

/// The browser tells every connection of every context's downloads.
async fn follow(
    mut events: Events,
    context: Context,
    folders: watch::Receiver<Option<PathBuf>>,
    ledger: watch::Sender<Ledger>,
) {
    // These count only if they end in this connection's folder.
    let mut doubtful = HashMap::new();
    while let Some(event) = events.next().await {
        let field = |name: &str| event.params[name].as_str().unwrap_or_default().to_owned();
        let (guid, state) = (field("guid"), field("state"));
        if event.method == "Browser.downloadWillBegin" {
            let name = field("suggestedFilename");
            match context.holds(&field("frameId")).await {
                Some(true) => ledger.send_modify(|ledger| _ = ledger.running.insert(guid, name)),
                Some(false) => {}
                None => _ = doubtful.insert(guid, name),
            }
        } else if event.method == "Browser.downloadProgress" && state != "inProgress" {
            let folder = folders.borrow().clone();
            let has_arrived =
                || folder.as_ref().is_some_and(|folder| folder.join(safe_name(&guid)).exists());
            let arrived = doubtful.remove(&guid).filter(|_| has_arrived());
            ledger.send_modify(|ledger| {
                let Some(name) = ledger.running.remove(&guid).or(arrived) else { return };
                let saved = match &folder {
                    None => Err("no download folder was named with --downloads".to_owned()),
                    Some(_) if state != "completed" => Err("it was broken off".to_owned()),
                    Some(folder) => keep(folder, &guid, &name).map_err(|error| error.to_string()),
                };
                let saved =
                    saved.map_err(|cause| format!("{} was not saved: {cause}", quote(&name)));
                ledger.ended.push((guid, saved));
                ledger.latest_name = name;
            });
        }
    }
}

fn keep(folder: &Path, guid: &str, proposed: &str) -> io::Result<PathBuf> {
    let whole = folder.join(safe_name(guid));
    fs::metadata(&whole)?;
    let name = safe_name(proposed);
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut path = folder.join(&name);
    for copy in 2.. {
        match File::create_new(&path) {
            Ok(_) => break,
            Err(taken) if taken.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{stem} ({copy}){extension}"));
            }
            Err(error) => return Err(error),
        }
    }
    fs::rename(whole, &path)?;
    Ok(path)
}

fn safe_name(proposed: &str) -> String {
    let is_unsafe = |c: char| crate::text::is_unprintable(c) || "/\\:*?\"<>|[]".contains(c);
    let name = proposed.replace(is_unsafe, "_");
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..]
        .trim_matches(['.', ' ']);
    if name.is_empty() { "download" } else { name }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_the_folder_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let long = "é".repeat(300) + ".csv";
        let proposed = [
            "../../x",
            "/etc/x",
            "..",
            "C:\\x",
            ".profile",
            "a\u{1b}.txt",
            "r.csv",
            "r.csv",
            &long,
        ];
        let kept = proposed.map(|name| {
            fs::write(folder.path().join("guid"), name).unwrap();
            keep(folder.path(), "guid", name).unwrap()
        });
        let names =
            kept.each_ref().map(|path| path.strip_prefix(&folder).unwrap().to_str().unwrap());
        let expected =
            ["_.._x", "_etc_x", "download", "C__x", "profile", "a_.txt", "r.csv", "r (2).csv"];
        assert_eq!(names[..8], expected);
        assert!(names[8].ends_with("é.csv"));
        assert_eq!(kept.map(|path| fs::read_to_string(path).unwrap()), proposed);
    }
}
