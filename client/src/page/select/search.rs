//! Bringing an option into a list that shows only some: by its value, by typing or by scrolling.

use super::widget::Widget;
use super::{list, no_such_option};
use crate::Result;
use crate::tree::focused;
use crate::wire::{Action, ActionParams, Node, NodeId};

/// Screens of a list that are looked through.
const MOST_SCREENS: usize = 200;
/// Screens overlap, so that no option is missed at an edge.
const SCREEN_SHARE: f64 = 0.9;

impl Widget<'_> {
    /// The option, which is in the tree now.
    pub(super) async fn look_up(&mut self, choice: &str) -> Result<Node> {
        self.open().await?;
        let first = self.options();
        if let Some(option) = list::named(&first, choice) {
            return Ok(option.clone());
        } else if let Some(option) = self.by_value(&first, choice).await? {
            return Ok(option.clone());
        } else if let Some(option) = self.by_typing(choice).await? {
            return Ok(option);
        }
        let found = self.by_scrolling(choice).await?;
        found.ok_or_else(|| no_such_option(first.iter().map(Node::name)))
    }

    /// ARIA gives an option no value, so widgets keep it in an attribute. A title has its words
    /// without those of its icons.
    async fn by_value<'n>(&mut self, options: &'n [Node], value: &str) -> Result<Option<&'n Node>> {
        let detailed = self.page.detailed().await?;
        for described in detailed.content.descendants() {
            let Some(option) = options.iter().find(|option| option.id == described.id) else {
                continue;
            };
            let attributes = self.page.attributes(described).await?;
            if ["value", "data-value", "title"]
                .iter()
                .any(|&name| attributes.get(name).is_some_and(|own| own == value))
            {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    /// An autocomplete lists an option only once it has been typed.
    async fn by_typing(&mut self, choice: &str) -> Result<Option<Node>> {
        let Some((field, old)) = self.search_field().map(|field| (field.id, field.value.clone()))
        else {
            return Ok(None);
        };
        self.write(field, choice).await?;
        self.wait_for(|options| list::named(options, choice).is_some()).await?;
        let found = list::named(&self.options(), choice).cloned();
        if found.is_none() {
            self.write(field, &old).await?;
        }
        Ok(found)
    }

    /// The control, a field in it, or the field that took the focus when its list opened.
    pub(super) fn search_field(&self) -> Option<&Node> {
        let root = &self.now.content;
        let control = root.find(self.id)?;
        let is_its_own =
            |field: &&Node| self.closed.as_ref().is_some_and(|closed| !closed.contains(&field.id));
        let mut fields = control.descendants().chain(root.find(focused(root)).filter(is_its_own));
        fields.find(|field| field.actions.contains(&Action::Input))
    }

    async fn write(&mut self, field: NodeId, text: &str) -> Result<()> {
        let mut input = ActionParams::new(field, Action::Input);
        input.text = Some(text.to_owned());
        self.perform(input).await
    }

    /// A virtual list holds only the options that are in view.
    async fn by_scrolling(&mut self, choice: &str) -> Result<Option<Node>> {
        let first = self.options().first().map(|option| option.id);
        let Some(id) = first.and_then(|id| Some(list::scroller(&self.now.content, id)?.id)) else {
            return Ok(None);
        };
        let detailed = self.page.detailed().await?;
        let bounds = detailed.content.find(id).and_then(|node| node.bounds).unwrap_or_default();
        let screen = SCREEN_SHARE * f64::from(bounds.height.max(1));
        let mut last = None;
        for _ in 0..MOST_SCREENS {
            let Some(at) = self.now.content.find(id).and_then(|node| node.scroll) else { break };
            let delta = match last {
                None if at.y > 0 => -f64::from(at.y),
                Some(y) if y == at.y || at.y >= at.max_y => break,
                _ => screen,
            };
            last = Some(at.y);
            let mut scroll = ActionParams::new(id, Action::Scroll);
            scroll.delta_y = Some(delta);
            self.perform(scroll).await?;
            if let Some(option) = list::named(&self.options(), choice) {
                return Ok(Some(option.clone()));
            }
        }
        Ok(None)
    }
}
