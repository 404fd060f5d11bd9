//! The Rust paths, calls and fields of the first release. This only has to compile.

#![expect(dead_code)]

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ace_bridge::{Host, HostKind};
use ace_client::cdp::{Command, Event, Events, Session, socket_url};
use ace_client::launch::{BrowserProcess, LaunchError, LaunchOptions, find_browser};
use ace_client::{
    Browser, Change, Delivery, Error, Field, Find, Line, Options, Page, PageInfo, Policy,
    Postcondition, Read, Receipt, Result, Step, StepResult, Target, Verb, View, printable,
};
use ace_core::wire::{
    Action, ActionChanges, ActionParams, ActionResult, Bounds, ChangesParams, Checked, Code,
    Download, Dropped, Effect, EffectKind, Fault, Node, NodeId, Omitted, PageContent, PageState,
    ReadParams, Refusal, Scroll, SelectOption,
};
use serde_json::{Value, json};

/// Names fields of a type.
macro_rules! fields {
    ($($kind:ty: $($field:ident)+;)+) => { $(_ = |value: $kind| { $(let _ = &value.$field;)+ };)+ };
}

/// Names variants of a type, each with some of its fields.
macro_rules! variants {
    ($($kind:ident: $($variant:ident $({$($field:ident)+})?)+;)+) => {
        $($(_ = |value: $kind| matches!(value, $kind::$variant { $($($field: _,)+)? .. });)+)+
    };
}

fn shapes() {
    fields! {
        Options: isolated policy download_folder upload_folders budget;
        LaunchOptions: browser headed profile args;
        PageInfo: target_id title url;
        Read: scope fields budget;
        Find: text role action budget;
        View: lines more;
        Line: id text change;
        Step: action id name role near text key value values delta_x delta_y to_id to_name files url timeout_ms;
        Receipt: ok steps skipped effects view;
        StepResult: action id label delivery synthetic error postcondition retry_safe effects messages downloads;
        Event: method params session_id;
        ReadParams: include_debug_info include_links root_id wait_for_ready_ms;
        PageContent: url title ready content truncated fault omitted dropped;
        Node: id role text label placeholder value filled actions options multiple checked expanded
            pressed selected disabled readonly required focused modal inert input_type level min max
            max_length invalid scroll href target_id bounds tag backend_node_id children;
        SelectOption: text value selected disabled;
        Scroll: x y max_x max_y;
        Bounds: x y width height;
        Omitted: hidden transparent clipped occluded;
        Dropped: cause bounds tag text;
        ActionParams: id action text key value values delta_x delta_y to_id files;
        ActionResult: ok reason code target_label synthetic;
        Refusal: code reason;
        ChangesParams: wait_ms;
        ActionChanges: effects;
        Effect: action target_node_id page_state kind;
        Download: guid url suggested_filename;
    }
    variants! {
        Verb: Click DoubleClick RightClick Mousemove Focus Input InputSubmit Type Keydown Change
            Select Scroll Drag Upload Open Back Reload Stop Wait WaitGone WaitDownload Find;
        Field: Id Name Text Value State Options Href;
        Change: Added Updated Removed;
        Postcondition: Verified Unchanged Differs Unverifiable;
        Error: Connect {endpoint cause} Disconnected TargetClosed Timeout {waiting_for after}
            Cdp {method code message} Malformed {method cause} Refused {code reason} Forbidden
            NotFound Ambiguous Invalid Navigation {url cause} Fault;
        LaunchError: NotFound NotAProgram {path named_by} System {step cause} NoEndpoint {browser how stderr};
        Action: Click DoubleClick RightClick Mousemove Focus Input InputSubmit Type Keydown Change
            Select Scroll Drag Upload Other;
        Code: StaleId Disabled Readonly Inert Obscured Unsupported MissingArgument InvalidValue
            Cancelled DialogOpen Crashed Hung OutcomeUnknown Other;
        Fault: Crashed Hung Other;
        Checked: Mixed Is;
        PageState: Settled Loading Blocked Timeout Unknown Other;
        EffectKind: Navigation {before_url after_url same_document} NewTarget {new_target_id url}
            SamePageMutation {added removed} ValueChanged {node_id before_value after_value}
            FocusChanged {focused_id} Download {download} Dialog {dialog_type message}
            FileChooser {input_id} Scrolled Failed {reason code} NoOp Other;
    }
    // These may be matched without a wildcard, so they cannot grow.
    _ = |(Delivery::Dispatched | Delivery::Refused | Delivery::Unknown)| ();
    _ = |(HostKind::Patched | HostKind::Bridge)| ();
    _ = |error: Error| ace_bridge::Error::Browser(error);
    _ = |error: LaunchError| ace_bridge::Error::Launch(error);
    _ = (ace_bridge::Error::Listen, ace_bridge::Error::TokenNeeded);
}

async fn hosts(address: SocketAddr, listener: tokio::net::TcpListener) -> anyhow::Result<()> {
    let options = LaunchOptions::default();
    let _: PathBuf = find_browser(&options)?;
    let mut process = BrowserProcess::launch(&options).await?;
    let _: (&str, &Path) = (process.endpoint(), process.executable());
    process.exited().await;
    process.close().await;

    let mut host: Host = Host::attach(Host::launch(&options).await?.endpoint()).await?;
    let _: (HostKind, Option<&Path>) = (host.kind(), host.executable());
    Host::check_address(address, Some("token"))?;
    host.serve(listener, None)?;
    host.ended().await;
    host.close().await;
    Ok(())
}

async fn pages(id: NodeId) -> Result<()> {
    let browser = Browser::connect("", Options::default()).await?.clone();
    let _: (&Session, Vec<PageInfo>) = (browser.session(), browser.pages().await?);
    let _: [Page; 2] = [browser.new_page().await?, browser.attach("").await?];
    let mut page = browser.open("").await?;
    let _: (&str, &Session) = (page.target_id(), page.session());
    page.navigate("").await?;
    let tree: ace_client::wire::PageContent = page.tree(&Read::default()).await?;
    let _: Option<&str> =
        tree.content.find(id).or(tree.content.descendants().next()).map(Node::name);
    let _: [View; 5] = [
        page.read(&Read::default()).await?,
        page.changes(Some(100)).await?,
        page.find(&Find::text("")).await?,
        page.more(None),
        View::of(&tree),
    ];
    let _: &StepResult = page.act(Step::new(Verb::Wait).with_text("")).await?.last();
    let steps = [
        Step::on(Verb::Focus, Target::role("").near("")),
        Step::click(id),
        Step::input("", ""),
        Step::select(Target::from(""), ""),
        Step::open(""),
        Step::find(""),
    ];
    let _: String = printable(&page.batch(&steps, None).await?.to_string());
    let _: Vec<Step> = Step::parse_batch("")?;
    let _: [Vec<u8>; 2] = [page.screenshot().await?, page.full_screenshot().await?];
    let _: [String; 2] = [page.inspect().await?, Error::Disconnected.code()];
    let _: [&str; 2] = [Policy::load("")?.name(), Policy::parse("")?.behavior()];
    page.close().await
}

async fn sessions() -> Result<()> {
    let session = Session::connect(&socket_url("").await?).await?.attach("").await?;
    let session = session.with_id("").with_deadline(Duration::ZERO);
    let _: (Option<&str>, bool, &str) = (session.id(), session.is_closed(), ReadParams::METHOD);
    let _: PageContent = session.execute(&ReadParams::default()).await?;
    let _: ActionResult = session.execute(&ActionParams::new(1, Action::Click)).await?;
    let _: ActionChanges = session.execute(&ChangesParams::default()).await?;
    let _: [Value; 2] = [session.send("", json!({})).await?, session.call("", ()).await?];
    let mut events: Events = session.events();
    let _: [Option<Arc<Event>>; 2] = [events.next().await, events.try_next()];
    Ok(())
}

/// Programs move these between threads.
fn threads() {
    fn is_shared<T: Send + Sync + std::fmt::Debug>() {}
    _ = [is_shared::<Browser>, is_shared::<Page>, is_shared::<Receipt>, is_shared::<Session>];
    tokio::spawn(pages(1));
}
