//! Gives each call its place in the queue as it is read, since the tasks that answer start in any order.

use std::sync::{Arc, Mutex};

use rmcp::RoleServer;
use rmcp::model::{ClientRequest, Extensions, GetExtensions, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;

use crate::driver::{Queue, Turn};

pub(super) struct InOrder<T>(pub T, pub Queue);

#[derive(Clone)]
struct Place(Arc<Mutex<Option<Turn>>>);

pub(super) fn take_turn(extensions: &Extensions) -> Option<Turn> {
    extensions.get::<Place>()?.0.lock().ok()?.take()
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for InOrder<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        item: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.0.send(item)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let mut message = self.0.receive().await?;
        if let JsonRpcMessage::Request(call) = &mut message
            && matches!(call.request, ClientRequest::CallToolRequest(_))
        {
            call.request.extensions_mut().insert(Place(Arc::new(Some(self.1.join()).into())));
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.0.close().await
    }
}
