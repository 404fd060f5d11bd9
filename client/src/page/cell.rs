//! Writing into a cell of a sheet, which has a field only while it is being edited.

use std::sync::Arc;

use super::Page;
use crate::act::same;
use crate::tree::focused;
use crate::wire::{Action, ActionParams, Code, Node, PageContent};
use crate::{Error, Postcondition, Result, Step, StepResult};

pub(super) fn is_sheet_cell(node: &Node) -> bool {
    node.role == "gridcell" && node.children.is_empty() && !node.actions.contains(&Action::Input)
}

impl Page {
    /// Opens the cell's editor, replaces its text and presses Enter.
    pub(super) async fn edit_cell(
        &mut self,
        step: &Step,
        cell: &Node,
        before: &Arc<PageContent>,
        result: &mut StepResult,
    ) -> Result<()> {
        if cell.readonly {
            return Err(Error::refused(Code::Readonly, "the cell is read-only"));
        }
        let open = ActionParams::new(cell.id, Action::DoubleClick);
        let editing = self.perform(&open, step, before, result).await?;
        let is_editor = |field: &&Node| {
            field.actions.contains(&Action::Input)
                && before
                    .content
                    .find(field.id)
                    .is_none_or(|old| !old.focused || old.value != field.value)
        };
        let Some(editor) = editing.content.find(focused(&editing.content)).filter(is_editor) else {
            let reason = "a double click on the cell opened no field; read the page";
            return Err(Error::refused(Code::Unsupported, reason));
        };
        let mut write = ActionParams::new(editor.id, Action::InputSubmit);
        write.text.clone_from(&step.text);
        let after = self.perform(&write, step, &editing, result).await?;
        let text = step.text.as_deref().unwrap_or_default();
        // A sheet may format a value, or compute one from it.
        result.postcondition = match after.content.find(cell.id).filter(|now| is_sheet_cell(now)) {
            Some(now) if same::reads_as(&now.text, text) => Postcondition::Verified,
            _ => Postcondition::Unverifiable,
        };
        Ok(())
    }
}
