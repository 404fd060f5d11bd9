//! `ace doctor`: takes each step of a first read, and says how to mend the one that fails.

use std::process::ExitCode;
use std::time::Instant;

use ace_bridge::{Host, HostKind};
use ace_client::cdp::Session;
use ace_client::launch::{find_browser, installed_browsers};
use ace_client::wire::ReadParams;
use ace_client::{Browser, Options};
use anyhow::{Context, ensure};
use serde_json::json;

use super::browser_args::{BrowserArgs, Running};
use super::extension;

const BUTTON: &str = "All is well";
const READ_ADVICE: &str = "update the browser, or choose another with --browser";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(Args { browser }: Args, lead: &Running) -> anyhow::Result<ExitCode> {
    let browser = browser.after(lead);
    if browser.is_shared() {
        return examine_sharing().await.map(|()| ExitCode::SUCCESS);
    }
    match &browser.running.attach {
        Some(endpoint) => {
            // A token may be in the query, or before the host.
            let address = endpoint.split('?').next().unwrap_or_default();
            report("browser", address.rsplit('@').next().unwrap_or_default());
        }
        None => {
            let path = find_browser(&browser.launch_options())?;
            let is_installed = installed_browsers().is_some_and(|own| path.starts_with(own));
            let origin = if is_installed { ", from `ace install`" } else { "" };
            report("browser", format_args!("{}{origin}", path.display()));
        }
    }
    let host = Box::pin(browser.host()).await?;
    let outcome = examine(&host).await;
    host.close().await;
    outcome?;
    // Most users share no tabs, so this fails only for those who ask about it.
    report("sharing", extension::check().unwrap_or_else(|cause| cause.to_string()));
    Ok(ExitCode::SUCCESS)
}

async fn examine_sharing() -> anyhow::Result<()> {
    report("sharing", extension::check()?);
    let browser = Browser::connect("shared:ace doctor", Options::default()).await?;
    report(
        "tabs",
        format_args!("ok: {} shared, and free for a session", browser.pages().await?.len()),
    );
    Ok(())
}

async fn examine(host: &Host) -> anyhow::Result<()> {
    let browser = Session::connect(host.endpoint()).await?;
    let version = browser.send("Browser.getVersion", json!({})).await?;
    report("version", version["product"].as_str().unwrap_or("unknown").escape_debug());
    let how = match host.kind() {
        HostKind::Patched => "it answers the ACE commands itself",
        HostKind::Bridge => "the browser is a stock one, so ace answers the ACE commands",
    };
    report("host", format_args!("{}: {how}", host.kind()));

    let tab = browser.send("Target.createTarget", json!({"url": "about:blank"})).await?;
    let outcome = read(&browser, tab["targetId"].as_str().unwrap_or_default()).await;
    _ = browser.send("Target.closeTarget", tab).await;
    outcome.with_context(|| format!("a test page could not be read; {READ_ADVICE}"))
}

async fn read(browser: &Session, tab: &str) -> anyhow::Result<()> {
    let started = Instant::now();
    let page = browser.attach(tab).await?;
    let url = format!("data:text/html,<button>{BUTTON}</button>");
    page.send("Page.navigate", json!({"url": url})).await?;
    let mut params = ReadParams::default();
    params.wait_for_ready_ms = Some(15_000);
    let read = page.execute(&params).await?;
    ensure!(read.fault.is_none(), "the tab crashed or hung (is memory or /dev/shm short?)");
    ensure!(read.ready, "it never became ready");
    ensure!(
        read.content.descendants().any(|node| node.role == "button" && node.text == BUTTON),
        "its button is missing from the tree (are any fonts installed?)"
    );
    report("read", format_args!("ok: opened and read a page in {:.0?}", started.elapsed()));
    Ok(())
}

fn report(step: &str, finding: impl std::fmt::Display) {
    println!("{step:<8} {finding}");
}
