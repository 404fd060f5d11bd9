//! `select`, on a native select.

use std::collections::{BTreeSet, HashMap};

use super::rules::Rules;
use super::{Op, Step, invalid, missing, unsupported};
use crate::semantics::field::{self, FieldKind};
use crate::wire::Refusal;

impl Rules<'_> {
    pub fn select(&self) -> Result<Vec<Step>, Refusal> {
        let scene = self.semantics.scene;
        if self.field != Some(FieldKind::Select) {
            return Err(unsupported(
                "The node is not a native select; click it, then click the option",
            ));
        }
        let values = match (&self.params.values, &self.params.value) {
            (Some(values), _) => values.as_slice(),
            (None, Some(value)) => std::slice::from_ref(value),
            (None, None) => return Err(missing("`value` or `values`")),
        };
        let options: Vec<_> = field::option_nodes(scene, self.target)
            .map(self.semantics.options_of(self.target))
            .collect();
        // Backwards, so that the first option with a value wins.
        let by_value: HashMap<&str, usize> = options
            .iter()
            .enumerate()
            .rev()
            .map(|(index, option)| (option.value.as_str(), index))
            .collect();
        // A client counts the options that were listed.
        let listed: Vec<_> = field::listed_options(scene, self.target).map(|(at, _)| at).collect();
        let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
        for index in
            self.params.indices.iter().flatten().filter_map(|&at| listed.get(at as usize).copied())
        {
            if let Some(option) = options.get(index) {
                named.entry(&option.value).or_default().push(index);
            }
        }
        let meant = |value: &String| match named.get(value.as_str()) {
            Some(indices) => indices.iter().copied().map(Some).collect(),
            None => vec![by_value.get(value.as_str()).copied()],
        };
        let mut chosen = Vec::new();
        for index in values.iter().collect::<BTreeSet<_>>().into_iter().flat_map(meant) {
            match index {
                Some(index) if !options[index].disabled => chosen.push(index as u32),
                Some(_) => {
                    return Err(invalid(
                        "That option is disabled or hidden. Choose another of the node's `options`.",
                    ));
                }
                None => {
                    return Err(invalid(
                        "No option has that value. Give the `value`, not the text, of one of the node's `options`.",
                    ));
                }
            }
        }
        chosen.sort_unstable();
        chosen.dedup();
        if chosen.len() > 1 && !scene.has_attribute(self.target, "multiple") {
            return Err(invalid("This select holds one option. Give one value."));
        }
        let is_unchanged = (0..)
            .zip(&options)
            .filter(|(_, option)| option.selected)
            .map(|(index, _)| index)
            .eq(chosen.iter().copied());
        Ok(if is_unchanged {
            Vec::new()
        } else {
            vec![Step::Focus { strict: false }, Step::Do(Op::Select(chosen))]
        })
    }
}
