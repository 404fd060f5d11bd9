//! A page that shows what a read kept and dropped.

use std::fmt::Write;

use crate::text::{clip, html};
use crate::tree::is_control;
use crate::view::outline;
use crate::wire::{Bounds, Node, PageContent};

const TEMPLATE: &str = include_str!("inspect.html");

/// `picture` is a PNG in Base64 of the page's first `width` by `height` CSS pixels.
pub(crate) fn report(page: &PageContent, picture: &str, [width, height]: [f64; 2]) -> String {
    let mut boxes = String::new();
    kept_boxes(&mut boxes, &page.content);
    let mut rows = String::new();
    for (n, dropped) in page.dropped.iter().enumerate() {
        let about = format!("dropped as {}: {} {}", dropped.cause, dropped.tag, dropped.text);
        write_box(&mut boxes, &format!("class=dropped id=d{n}"), dropped.bounds, &about);
        let [cause, tag, text] =
            [&dropped.cause, &dropped.tag, &dropped.text].map(|text| html(text));
        _ = writeln!(rows, "<tr><td><a href=#d{n}>{cause}</a><td>{tag}<td>{text}");
    }
    let omitted = page.omitted.unwrap_or_default();
    let (title, url) = (html(&page.title), html(&clip(&page.url, 200)));
    let (outline, picture) = (
        html(&crate::View::of(page).to_string()),
        html_escape::encode_double_quoted_attribute(picture),
    );
    let crate::wire::Omitted { hidden, transparent, clipped, occluded, .. } = omitted;
    format!(
        "{TEMPLATE}<title>Inspection of {title}</title>
<h1>{title}</h1><p>{url}
<p>Point at a box for its node. <b class=control>control</b> <b class=text>text or image</b>
<b class=dropped>dropped</b>
<div class=page><img alt=\"The page\" width={width} height={height} src=\"data:image/png;base64,{picture}\">
{boxes}</div>
<h2>Dropped</h2>
<table>
<tr><th>hidden<td>{hidden}<td>has no box, or is hidden by style
<tr><th>transparent<td>{transparent}<td>is fully transparent
<tr><th>clipped<td>{clipped}<td>lies where no scrolling reaches
<tr><th>occluded<td>{occluded}<td>is provably covered
</table>
<p>Of these, the top frame's that have a box:
<table><tr><th>Cause<th>Tag<th>Text
{rows}</table>
<h2>Kept</h2><pre>{outline}</pre>
"
    )
}

/// A frame's nodes have coordinates of their own, so the frame's box stands for them.
fn kept_boxes(out: &mut String, node: &Node) {
    let is_frame = node.role == "iframe";
    if let Some(bounds) =
        node.bounds.filter(|_| is_control(node) || is_frame || node.children.is_empty())
    {
        let class = if is_control(node) { "class=control" } else { "class=text" };
        write_box(out, class, bounds, &outline::describe(node, None));
    }
    node.children.iter().filter(|_| !is_frame).for_each(|child| kept_boxes(out, child));
}

fn write_box(out: &mut String, attributes: &str, bounds: Bounds, about: &str) {
    let Bounds { x, y, width, height, .. } = bounds;
    let style = format!("left:{x}px;top:{y}px;width:{width}px;height:{height}px");
    _ = writeln!(
        out,
        "<i {attributes} style=\"{style}\" title=\"{}\"></i>",
        html(&clip(about, 300))
    );
}
