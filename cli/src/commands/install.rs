//! `ace install`: checks and unpacks a patched browser that `gn/package` has made.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ace_client::Error;
use ace_client::launch::{BUILT_NAMES, installed_browsers};
use anyhow::{Context, Result};
use serde_json::json;
use sha2::{Digest, Sha256};
use url::Url;

use crate::driver::Reply;

const SILENCE: Duration = Duration::from_secs(60);
const LONGEST_SUM_FILE: u64 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// What gn/package has made: a file, or an https:// address
    #[arg(value_name = "ARCHIVE-OR-URL", value_hint = clap::ValueHint::FilePath)]
    archive: String,
    /// The sum that it must have [default: the one in ARCHIVE.sha256, beside it]
    #[arg(long, value_name = "HEX")]
    sha256: Option<String>,
}

pub async fn run(Args { archive, sha256 }: Args) -> Result<Reply> {
    let source = Source::of(&archive);
    let invalid =
        |cause: String| Error::Invalid(format!("{source}: {cause}; nothing was installed"));
    let mut file = source.open("").await.map_err(|error| invalid(format!("{error:#}")))?;
    let expected = match sha256 {
        Some(given) => given,
        None => source.sum().await.map_err(|error| {
            invalid(format!("its .sha256 file cannot be read ({error:#}), so give --sha256"))
        })?,
    };
    let mut hasher = Sha256::new();
    io::copy(&mut file, &mut hasher).map_err(|error| invalid(error.to_string()))?;
    let found = hex::encode(hasher.finalize());
    if !found.eq_ignore_ascii_case(expected.trim()) {
        Err(invalid(format!("its SHA-256 sum is {found}, not {expected:?}, so fetch it again")))?;
    }

    let folder = installed_browsers().context("there is no folder for data; set XDG_DATA_HOME")?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let staging = tempfile::tempdir_in(&folder)?;
    file.rewind()?;
    let (unpacked, name) = unpack(file, &staging.path().join("new"))
        .map_err(|error| invalid(format!("it is not an archive from gn/package ({error:#})")))?;
    _ = fs::rename(folder.join(name), staging.path().join("old"));
    fs::rename(unpacked, folder.join(name))?;
    let browser = folder.join(name).join(name);
    let text =
        format!("installed {}\nace now prefers it; `ace doctor` tries it", browser.display());
    Ok(Reply::new(text, json!({"ok": true, "browser": browser, "sha256": found})))
}

/// Gives the folder that holds the browser, and the browser's name.
fn unpack(archive: File, into: &Path) -> Result<(PathBuf, &'static str)> {
    tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(into)?;
    let folders = fs::read_dir(into)?.flatten();
    let mut folders = folders.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let found = folders.find_map(|folder| {
        let name = BUILT_NAMES.into_iter().find(|name| folder.path().join(name).is_file())?;
        Some((folder.path(), name))
    });
    found.context("it holds no headless_shell or chrome")
}

enum Source {
    File(String),
    Web(Url),
}

impl Source {
    fn of(written: &str) -> Self {
        let url = Url::parse(written).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map_or_else(|| Self::File(written.to_owned()), Self::Web)
    }

    /// The file whose name is this one's with the suffix.
    async fn open(&self, suffix: &str) -> Result<File> {
        let mut url = match self {
            Self::File(path) => return Ok(File::open(format!("{path}{suffix}"))?),
            Self::Web(url) => url.clone(),
        };
        url.set_path(&format!("{}{suffix}", url.path()));
        let client = reqwest::Client::builder().connect_timeout(SILENCE).read_timeout(SILENCE);
        let answer = client.build()?.get(url).send().await.and_then(|own| own.error_for_status());
        let (mut answer, mut file) =
            (answer.map_err(reqwest::Error::without_url)?, tempfile::tempfile()?);
        while let Some(part) = answer.chunk().await.map_err(reqwest::Error::without_url)? {
            file.write_all(&part)?;
        }
        file.rewind()?;
        Ok(file)
    }

    /// The first word of what `sha256sum` writes.
    async fn sum(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.open(".sha256").await?.take(LONGEST_SUM_FILE).read_to_end(&mut bytes)?;
        Ok(ace_client::decode(&bytes)?.split_whitespace().next().context("it is empty")?.to_owned())
    }
}

/// Without the parts of an address that may hold a token.
impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(path) => f.write_str(path),
            Self::Web(url) => write!(f, "{}{}", url.origin().ascii_serialization(), url.path()),
        }
    }
}
