//! An action while a JavaScript dialog is open.

use super::{Act, Task};
use crate::engine::Request;
use crate::engine::shared::Asker;
use crate::page::Answer;

impl Act {
    /// The page stands still behind a dialog, so what follows the answer is compared with the scenes
    /// from before the action that opened it, if the session still has those.
    pub(super) fn on_dialog(&mut self, asker: &mut Asker) {
        self.tasks.clear();
        let Some(open) = &mut asker.dialog else { return };
        let answer;
        (self.label, answer) = open.act(self.target, &self.params);
        let dialog = open.clone();
        match answer {
            Err(refusal) => self.refuse(refusal),
            Ok(Answer::Nothing) => {}
            Ok(Answer::Edited { before }) => self.follow.observation.edited_prompt(&dialog, before),
            Ok(Answer::Close { accept }) => {
                self.take_over(asker);
                self.follow.observation.closed_dialog(&dialog);
                asker.close_dialog();
                let session = asker.session;
                asker.requests.push(Request::CloseDialog { session, accept, input: dialog.input });
                if asker.watch().is_none() {
                    self.tasks.push_back(Task::Watch);
                }
            }
        }
    }
}
