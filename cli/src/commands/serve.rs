//! `ace serve`: a CDP endpoint with the ACE commands.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::process::ExitCode;

use anyhow::{Context, bail};
use tokio::net::TcpListener;

use super::browser_args::{BrowserArgs, Running};

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 9222)]
    port: u16,
    /// The address to listen on; any but loopback needs a token
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    address: IpAddr,
    /// What clients must give, as ?token=TOKEN or Authorization: Bearer TOKEN
    #[arg(long, env = "ACE_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub async fn run(mut args: Args, lead: &Running) -> anyhow::Result<ExitCode> {
    args.browser = args.browser.after(lead);
    let address = SocketAddr::new(args.address, args.port);
    ace_bridge::Host::check_address(address, args.token.as_deref())?;
    let listener = TcpListener::bind(address).await.with_context(|| {
        format!("cannot listen on {address}; choose another --port, or 0 for any free one")
    })?;
    let address = listener.local_addr()?;

    let stop = stop_signal()?;
    tokio::pin!(stop);
    let mut host = tokio::select! {
        host = Box::pin(args.browser.host()) => host?,
        () = &mut stop => return Ok(ExitCode::SUCCESS),
    };
    host.serve(listener, args.token.as_deref())?;
    writeln!(io::stdout(), "http://{address}")?;
    let browser = host.executable().map_or("attached".into(), |path| path.to_string_lossy());
    _ = writeln!(io::stderr(), "host: {}; browser: {browser}; Ctrl-C stops", host.kind());

    let stopped = tokio::select! { () = stop => true, () = host.ended() => false };
    host.close().await;
    if !stopped {
        bail!("the browser has ended; run `ace serve` again for a new one");
    }
    Ok(ExitCode::SUCCESS)
}

#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
