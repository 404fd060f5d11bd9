//! The seeded random driver. docs/testing.md says what it asserts.

mod bare;
mod choose;
mod fault;
mod guarded;
mod host;
mod oracle;
mod page;
mod player;
mod round;
mod tally;
mod witness;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use clap::builder::RangedU64ValueParser;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};

use fault::Fault;
use host::Host;
use round::Round;
use tally::Tally;

const PROGRESS_PAGES: u64 = 25;

/// Performs random actions on generated pages, and checks each answer against what the page got.
/// Given several hosts, it also checks that they agree.
#[derive(Parser)]
struct Flags {
    /// The first page's seed. Each further page has the next.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many actions each host performs.
    #[arg(long, default_value_t = 1000, value_parser = positive())]
    actions: usize,
    /// The most actions on one page.
    #[arg(long, default_value_t = 150, value_parser = positive())]
    steps: usize,
    /// How many pages are played at once.
    #[arg(long, default_value_t = 4, value_parser = positive())]
    tabs: usize,
    /// A patched or stock browser to start as a host. Without any host: ACE_ENDPOINT, or the usual browser.
    #[arg(long, value_name = "PATH")]
    browser: Vec<PathBuf>,
    /// A running host.
    #[arg(long, value_name = "URL")]
    endpoint: Vec<String>,
    /// Stops after this many failures.
    #[arg(long, default_value_t = 10, value_parser = positive())]
    max_failures: usize,
    /// Plays pages with banned controls, forbidden links and secrets through the client, under a policy.
    #[arg(long)]
    guarded: bool,
    /// Leaves that policy out, so the run must fail.
    #[arg(long, requires = "guarded")]
    unbound: bool,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

async fn hosts(flags: &Flags) -> Vec<Host> {
    let mut hosts: Vec<_> = flags.endpoint.iter().cloned().map(Host::running).collect();
    for browser in &flags.browser {
        hosts.push(Host::launch(Some(browser.clone())).await);
    }
    if hosts.is_empty() {
        hosts.push(match std::env::var("ACE_ENDPOINT") {
            Ok(endpoint) => Host::running(endpoint),
            Err(_) => Host::launch(None).await,
        });
    }
    hosts
}

async fn run(flags: &Flags, hosts: &[Host], file: &Path) -> Tally {
    let (next_seed, unclaimed) = (Cell::new(flags.seed), Cell::new(flags.actions));
    let (tally, start) = (RefCell::new(Tally::default()), Instant::now());
    let tab = async || {
        while unclaimed.get() > 0 && tally.borrow().failure_count() < flags.max_failures {
            let steps = flags.steps.min(unclaimed.get());
            unclaimed.set(unclaimed.get() - steps);
            let mut round = Round::new(next_seed.replace(next_seed.get().wrapping_add(1))).await;
            match round.play(hosts, steps, file).await {
                // A page may run out of targets.
                Ok(()) if round.turns.is_empty() && round.players[0].tree.children.is_empty() => {
                    panic!("seed {} reads as an empty page", round.seed)
                }
                Ok(()) => unclaimed.set(unclaimed.get() + steps - round.turns.len()),
                Err(failure) => {
                    *tally.borrow_mut().failures.entry(failure.0.kind).or_default() += 1;
                    println!("{}", round.explain(&failure, hosts).await);
                }
            }
            let mut tally = tally.borrow_mut();
            tally.add(&round.turns);
            if tally.pages % PROGRESS_PAGES == 0 {
                eprintln!("{} actions after {:.0?}", tally.actions, start.elapsed());
            }
        }
    };
    join_all((0..flags.tabs).map(|_| tab())).await;
    println!("{}, in {:.0?}", tally.borrow(), start.elapsed());
    tally.into_inner()
}

/// Tells whether all held.
async fn run_guarded(flags: &Flags, host: &Host) -> bool {
    let seeds = (flags.seed..).take(flags.actions.div_ceil(flags.steps));
    let play = async |seed| (seed, guarded::play(host, seed, flags.steps, !flags.unbound).await);
    let mut rounds = stream::iter(seeds).map(play).buffer_unordered(flags.tabs);
    let (mut steps, mut accepted, mut forbidden, mut failures) = (0, 0, 0, 0);
    while failures < flags.max_failures
        && let Some((seed, (outcome, pages))) = rounds.next().await
    {
        let history = &outcome.history;
        steps += history.len();
        accepted += outcome.accepted;
        forbidden += outcome.forbidden;
        if let Some(Fault { kind, what }) = &outcome.fault {
            failures += 1;
            println!("FAIL {kind:?}, seed {seed}, step {}: {what}", history.len());
            println!("  last steps: {}", history[history.len().saturating_sub(4)..].join(" "));
            println!("{}", pages.listing());
        }
    }
    println!(
        "{}: {steps} steps, {accepted} ok, {forbidden} forbidden, {failures} failures",
        host.name
    );
    // A client that refuses everything breaks no rule, and must not pass for that.
    failures == 0 && accepted * 5 >= steps
}

#[tokio::main]
async fn main() -> ExitCode {
    let flags = Flags::parse();
    if flags.guarded {
        let mut has_held = true;
        for host in hosts(&flags).await {
            has_held &= run_guarded(&flags, &host).await;
        }
        return ExitCode::from(u8::from(!has_held));
    }
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("note.txt");
    std::fs::write(&file, "hello").unwrap();
    let tally = run(&flags, &hosts(&flags).await, &file).await;
    if tally.is_mostly_refused() {
        println!("FAIL: fewer than a third of the actions were accepted");
    }
    ExitCode::from(u8::from(tally.is_mostly_refused() || tally.failure_count() > 0))
}
