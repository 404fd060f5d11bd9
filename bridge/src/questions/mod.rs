//! Answers the engine's questions about one tab, from stock CDP and the agent.
//!
//! One task takes them in order, so that the bridge's own work never looks like a hang.

mod aim;
mod edits;
mod fence;
mod gate;
mod look;
mod perform;
mod pointer;
mod watch;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Weak;

use ace_core::action::{Verdict, files};
use ace_core::engine::{Answer, Event, Miss, Question, Request, SessionId, Ticket, WatchId};
use futures_util::FutureExt;
use tokio::sync::mpsc::UnboundedReceiver;
use watch::Watching;

use crate::tab::{Interruption, Tab};

/// Ends with the tab.
pub(crate) async fn serve(tab: Weak<Tab>, mut requests: UnboundedReceiver<Request>) {
    let mut watches = HashMap::<WatchId, Watching>::new();
    while let Some((request, tab)) = requests.recv().await.zip(tab.upgrade()) {
        match request {
            Request::Ask { ticket, session, question } => {
                let answering =
                    AssertUnwindSafe(answer(&tab, &mut watches, ticket, session, question));
                let answer = match answering.catch_unwind().await {
                    Ok(answer) => answer.map_err(|interruption| tab.miss(interruption)),
                    Err(_) => {
                        Err(Miss::Failed("the bridge failed on it; please report that".into()))
                    }
                };
                let mut state = tab.state();
                let standing = state.standing();
                state.tell(Event::Answered { ticket, answer, standing });
            }
            Request::Rest { watch, .. } => {
                watches.get_mut(&watch).into_iter().for_each(|watching| watching.rest(&tab))
            }
            Request::Unwatch { watch, .. } => {
                watches.remove(&watch).into_iter().for_each(|watching| watching.end(&tab))
            }
            _ => {}
        }
    }
}

async fn answer(
    tab: &Tab,
    watches: &mut HashMap<WatchId, Watching>,
    ticket: Ticket,
    session: SessionId,
    question: Question,
) -> Result<Answer, Interruption> {
    let frame = tab.state().sessions.get(&session).cloned().ok_or(Interruption::Closed)?;
    let gone = || Interruption::Gone;
    Ok(match question {
        Question::Look { read, with_activity } => {
            Answer::Looked(tab.guard(look::look(tab, &frame, read.as_ref(), with_activity)).await?)
        }
        Question::CheckFiles(paths) => {
            for path in &paths {
                if !tokio::fs::metadata(path).await.is_ok_and(|file| file.is_file()) {
                    return Ok(Answer::Files(Err(files::not_a_file(path))));
                }
            }
            Answer::Files(Ok(()))
        }
        Question::Watch(id) => {
            watches.insert(id, tab.guard(Watching::start(tab, id)).await?);
            Answer::Watching
        }
        Question::Plan { watch, node, role, params } => {
            match watches.get_mut(&watch).ok_or_else(gone)?.plan(node, role, &params) {
                Some(verdict) => Answer::Planned(verdict),
                // A frame that is there, and was not gathered, has not answered.
                None if tab.state().has_document(node.document) => {
                    return Err(Interruption::FrameHung);
                }
                None => Answer::Planned(Verdict::stale()),
            }
        }
        Question::Fence { watch, terms } => {
            let watching = watches.get_mut(&watch).ok_or_else(gone)?;
            Answer::Fenced(tab.guard(fence::renew(tab, watching, &terms)).await?)
        }
        Question::Aim { watch, document, role, placement } => {
            let watching = watches.get_mut(&watch).ok_or_else(gone)?;
            Answer::Aimed(tab.guard(aim::aim(watching, document, role, placement)).await?)
        }
        Question::Perform { watch, document, op, spot, held, is_lead_up } => {
            let watching = watches.get_mut(&watch).ok_or_else(gone)?;
            let performer =
                perform::Performer::new(tab, watching, document, spot, held, is_lead_up)?;
            Answer::Performed(performer.perform(ticket, op).await?)
        }
        Question::Poll { watch, capture } => Answer::Polled(
            tab.guard(watches.get_mut(&watch).ok_or_else(gone)?.poll(tab, capture)).await?,
        ),
        Question::Compare { watch, judgements } => Answer::Compared(
            tab.guard(watches.get_mut(&watch).ok_or_else(gone)?.compare(&judgements)).await?,
        ),
    })
}
