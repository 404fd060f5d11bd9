//! From the snapshot's numbering of paint layers to the order in which things are painted.

use super::dom::Dom;

/// Orders are doubled, which leaves room between two layers.
#[derive(Clone, Copy, Default)]
pub(super) struct PaintOrder {
    pub content: u32,
    pub background: u32,
}

/// The snapshot differs from painting in two ways. It numbers a box that only clips as a layer of
/// its own, and it puts a stacking context's content before its children of negative `z-index`.
pub(super) fn paint_orders(dom: &Dom) -> Vec<PaintOrder> {
    let number = |node| dom.first_box(node).map_or(0, |row| dom.document.layout.paint_orders[row]);
    let doubled = |node| number(node).saturating_mul(2);

    let mut layers = vec![0; dom.len()];
    let mut contexts = vec![0; dom.len()];
    let mut last_numbers: Vec<_> = (0..dom.len()).map(doubled).collect();
    let mut sunken = Vec::new();
    for node in 1..dom.len() {
        let parent = dom.parent(node);
        (layers[node], contexts[node]) = (layers[parent], contexts[parent]);
        let Some(style) = dom.style(node).filter(|_| dom.is_element(node)) else { continue };
        if dom.is_stacking_context(node) {
            if style.is_below_its_context() {
                sunken.push(node);
            }
            (layers[node], contexts[node]) = (node, node);
        } else if style.is_positioned() {
            layers[node] = node;
        }
    }
    for node in (1..dom.len()).rev() {
        last_numbers[dom.parent(node)] = last_numbers[dom.parent(node)].max(last_numbers[node]);
    }
    let mut contents: Vec<_> = (0..dom.len()).map(doubled).collect();
    for node in sunken {
        let context = contexts[dom.parent(node)];
        contents[context] = contents[context].max(last_numbers[node].saturating_add(1));
    }
    let order = |(node, &layer): (usize, &usize)| PaintOrder {
        content: contents[layer],
        background: if layer == node { doubled(node) } else { contents[layer] },
    };
    layers.iter().enumerate().map(order).collect()
}
