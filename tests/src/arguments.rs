use std::path::Path;

use ace_client::wire::{Action, ActionParams, Node};

/// An action on `node` with arguments that it is likely to take. `variant` chooses among them, and
/// `file` is what an upload gives. A drag still needs its goal.
pub fn plausible(node: &Node, action: Action, variant: usize, file: &Path) -> ActionParams {
    const KEYS: [&str; 8] =
        ["Enter", "x", "Tab", "Escape", "ArrowDown", " ", "Backspace", "Control+a"];
    let mut params = ActionParams::new(node.id, action);
    match action {
        Action::Input | Action::InputSubmit => params.text = Some(value(node, variant)),
        Action::Type => params.text = Some(["ab", "7", "xyz"][variant % 3].into()),
        Action::Keydown => params.key = Some(KEYS[variant % KEYS.len()].into()),
        Action::Select => {
            let others = node.options.iter().filter(|option| !option.selected);
            let option = others.cycle().nth(variant % 8);
            params.value = Some(option.map(|option| option.value.clone()).unwrap_or_default());
        }
        Action::Scroll if node.scroll.is_some() => {
            let delta = Some([60.0, -40.0, 500.0][variant % 3]);
            (params.delta_x, params.delta_y) = (delta, delta);
        }
        Action::Upload => params.files = Some(vec![file.display().to_string()]),
        _ => {}
    }
    params
}

fn value(node: &Node, variant: usize) -> String {
    let digit = variant % 9 + 1;
    match (node.input_type.as_str(), &*node.role) {
        ("date", _) => format!("2031-03-1{digit}"),
        ("time", _) => format!("1{digit}:30"),
        ("datetime-local", _) => format!("2031-03-1{digit}T09:30"),
        ("month", _) => format!("2031-0{digit}"),
        ("week", _) => format!("2031-W1{digit}"),
        ("color", _) => format!("#33669{digit}"),
        ("email", _) => format!("heron{digit}@example.test"),
        (_, "slider" | "spinbutton") => digit.to_string(),
        _ => format!("Heron {digit}"),
    }
}
