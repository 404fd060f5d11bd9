//! Whether a control holds what was asked for, in the form that the browser or the page gives it.

use url::Host;

use crate::text::fold;
use crate::wire::Node;

/// Whether the field holds `text`, as the browser stores it.
pub(crate) fn holds_text(field: &Node, text: &str) -> bool {
    let value = &field.value;
    // An editor keeps spaces and line breaks its own way.
    value.split_whitespace().eq(text.split_whitespace())
        || match (&*field.input_type, &*field.role) {
            ("color", _) => value.eq_ignore_ascii_case(text),
            ("time" | "datetime-local", _) => moment(value) == moment(text),
            ("date" | "month" | "week", _) => {
                value.trim_start_matches('0') == text.trim_start_matches('0')
            }
            ("email", _) => value.split(',').map(mailbox).eq(text.split(',').map(mailbox)),
            ("url", _) => {
                value.split_whitespace().collect::<String>() == text.replace(['\r', '\n'], "")
            }
            ("number" | "range", _) | (_, "spinbutton" | "slider") => {
                only_number(value).is_some() && only_number(value) == number(text)
            }
            _ => false,
        }
}

/// Whether a cell shows `text`, or that number in its own format.
pub(crate) fn reads_as(shown: &str, text: &str) -> bool {
    shown == text.trim() || number(text).is_some() && only_number(shown) == number(text)
}

/// Whether a slider holds the step that is nearest to `text`.
pub(crate) fn holds_nearest_step(slider: &Node, text: &str) -> bool {
    let (Some(held), Some(wanted)) = (number(&slider.value), number(text)) else { return false };
    let Some(step) = number(&slider.step).filter(|step| *step > 0.0) else { return false };
    // The last step may fall short of the maximum.
    let is_last = held < wanted && held + step > number(&slider.max).unwrap_or(100.0);
    (held - wanted).abs() <= step * if is_last { 1.0 } else { 0.500_001 }
}

pub(crate) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The number in a value that may have a unit or a currency, as `$1,200` and `30 °C` do.
fn only_number(value: &str) -> Option<f64> {
    let figures = value.trim_matches(|c: char| !c.is_ascii_digit() && c != '-');
    let is_grouped = figures.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    number(value).or_else(|| number(&figures.replace(',', "")).filter(|_| is_grouped))
}

/// The figures of a date or a time, without the zeros at its end that the browser leaves out.
fn moment(text: &str) -> Vec<&str> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let figures = whole.split(['-', 'T', ' ', ':']).map(|figure| figure.trim_start_matches('0'));
    let mut figures: Vec<_> = figures.chain([fraction.trim_end_matches('0')]).collect();
    while figures.len() > 1 && figures.last() == Some(&"") {
        figures.pop();
    }
    // Midnight is not an empty field.
    if text.is_empty() { Vec::new() } else { figures }
}

/// The browser writes a domain in ASCII.
fn mailbox(address: &str) -> String {
    match address.trim().rsplit_once('@') {
        Some((user, domain)) if let Ok(domain) = Host::parse(domain) => format!("{user}@{domain}"),
        _ => address.trim().to_owned(),
    }
}

/// An option's name, folded, and without the tick or icon that shows whether it is chosen.
pub(crate) fn unticked(name: &str) -> String {
    let is_tick = |c: char| {
        " ✓✔✅☑☐☒🗸√●○◉◯•\u{fe0e}\u{fe0f}".contains(c) || ('\u{e000}'..='\u{f8ff}').contains(&c)
    };
    let name = fold(name);
    match name.trim_matches(is_tick) {
        "" => name,
        bare => bare.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(input_type: &str, value: &str) -> Node {
        serde_json::from_value(serde_json::json!({"type": input_type, "value": value})).unwrap()
    }

    #[test]
    fn the_browsers_form_of_a_value_is_that_value() {
        for (kind, written, stored, is_same) in [
            ("datetime-local", "2031-03-09 14:30", "2031-03-09T14:30", true),
            ("datetime-local", "2031-03-09T14:00:00.000", "2031-03-09T14:00", true),
            ("datetime-local", "2031-03-09T14:30:05", "2031-03-09T14:30", false),
            ("time", "09:05:10.500", "09:05:10.5", true),
            ("time", "09:05:10.05", "09:05:10.5", false),
            ("time", "00:00", "", false),
            ("color", "#AA00FF", "#aa00ff", true),
            ("number", "1e3", "1000", true),
            ("range", "7.50", "7.5", true),
            ("number", "900", "250", false),
            ("range", "1200", "$1,200.00", true),
            ("range", "30", "30 °C", true),
            ("range", "15", "1,5", false),
            (
                "email",
                " a@b.example, c@bücher.example",
                "a@b.example,c@xn--bcher-kva.example",
                true,
            ),
            ("url", "https://a.example/\nb", "https://a.example/ b", true),
            ("", "a\r\nb\n", "a b", true),
            ("", "007", "7", false),
        ] {
            assert_eq!(holds_text(&field(kind, stored), written), is_same, "{written}");
        }
    }

    #[test]
    fn a_slider_rounds_to_its_step_and_no_further() {
        for (written, step, stored, is_same) in [
            ("37", "10", "40", true),
            ("2.5", "1", "3", true),
            ("100", "35", "70", true),
            ("70", "10", "50", false),
            ("2.5", "any", "3", false),
        ] {
            let mut slider = field("range", stored);
            slider.step = step.into();
            assert_eq!(holds_nearest_step(&slider, written), is_same);
        }
    }
}
