//! The calls to a page.

use ace_client::{Error, Find, Page, Read, Step, Verb, View};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::{Calls, parse, watches};
use crate::commands::{parse_step, save_pictures};
use crate::driver::Reply;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum Method {
    Do {
        /// Each is an object, or the words of `ace do`.
        steps: Vec<Value>,
        budget: Option<usize>,
        #[serde(default)]
        confined: bool,
    },
    Read(Read),
    Tree(Read),
    Find(Find),
    Changes {
        budget: Option<usize>,
    },
    More {
        budget: Option<usize>,
    },
    Watch {},
    Close {},
}

/// Answers the call that has asked for the page, and then the calls to it.
pub(super) async fn serve(
    mut page: Page,
    url: Option<String>,
    cancelled: CancellationToken,
    mut calls: Calls,
) {
    let server = calls.server.clone();
    if let Some(url) = url
        && let Err(error) = unless(&cancelled, page.navigate(&url)).await
    {
        _ = page.close().await;
        return server.answer(calls.handle, Err(error.into()));
    }
    server.answer(calls.handle, Ok(Reply::new("", json!({"targetId": page.target_id()}))));
    let ending = CancellationToken::new();
    let _ends_watches = ending.clone().drop_guard();
    while let Some(call) = calls.next().await {
        let reply = match call.parse() {
            Ok(Method::Close {}) => {
                let closed = page.close().await.map(|()| Reply::new("", ()));
                return server.answer(call.id, closed.map_err(Into::into));
            }
            Ok(Method::Watch {}) => {
                let started = unless(&call.cancelled, page.watch()).await;
                started.map_err(Into::into).map(|watch| {
                    tokio::spawn(watches::serve(watch, server.open_queue(call.id), ending.clone()));
                    Reply::new("", ())
                })
            }
            Ok(method) => answer(&mut page, method, &call.cancelled).await,
            Err(error) => Err(error.into()),
        };
        server.answer(call.id, reply);
    }
}

async fn unless<T>(
    cancelled: &CancellationToken,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    cancelled.run_until_cancelled(work).await.unwrap_or(Err(Error::Interrupted))
}

async fn answer(page: &mut Page, method: Method, cancelled: &CancellationToken) -> Result<Reply> {
    let view: View = match method {
        Method::Do { steps, budget, confined } => {
            let (steps, own_budget) = plan(steps, confined)?;
            let receipt =
                page.batch_until(&steps, budget.or(own_budget), cancelled.cancelled(), |_| {});
            let receipt = receipt.await?;
            let view = receipt.view.to_string();
            let mut reply = Reply::from(receipt);
            reply.json["view"]["text"] = view.into();
            let pictures = steps.iter().filter(|step| step.action == Verb::Screenshot);
            save_pictures(pictures.map(|step| step.files.as_ref()?.first().cloned()), &mut reply);
            return Ok(reply);
        }
        Method::Tree(read) => {
            return Ok(Reply::new("", unless(cancelled, page.tree(&read)).await?));
        }
        Method::Read(read) => unless(cancelled, page.read(&read)).await?,
        Method::Find(find) => unless(cancelled, page.find(&find)).await?,
        Method::Changes { budget } => unless(cancelled, page.changes(budget)).await?,
        Method::More { budget } => page.more(budget),
        Method::Watch {} | Method::Close {} => unreachable!("the loop answers these"),
    };
    Ok(Reply::new(&view, &view))
}

/// The steps, and the last budget that one of them names.
fn plan(written: Vec<Value>, confined: bool) -> Result<(Vec<Step>, Option<usize>), Error> {
    let (mut steps, mut budget) = (Vec::new(), None);
    for (n, step) in (1..).zip(written) {
        let planned = match step {
            Value::String(words) => parse_step(&words),
            object => parse(object).map(|step| (step, None)).map_err(Into::into),
        };
        let (mut step, own): (Step, _) = planned
            .map_err(|error| Error::Invalid(format!("step {n}: {error}; nothing was done")))?;
        if confined && reaches_out(&step) {
            let cause = "no script, picture or local file is allowed here";
            return Err(Error::Forbidden(format!("step {n}: {cause}; nothing was done")));
        }
        step.exact.get_or_insert(false);
        steps.push(step);
        budget = own.or(budget);
    }
    Ok((steps, budget))
}

/// With such a step, a model in training could set its own reward, or touch this machine's files.
fn reaches_out(step: &Step) -> bool {
    let is_on_web = |url: &str| url.starts_with("http://") || url.starts_with("https://");
    matches!(step.action, Verb::Eval | Verb::Screenshot)
        || !step.url.as_deref().is_none_or(is_on_web)
}
