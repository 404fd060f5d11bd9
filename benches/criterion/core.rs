//! The core's stages, and all of a read together, on pages of 100,000 nodes.

use std::time::Duration;

use ace_benches::{Page, SHAPES};
use ace_core::effects::{Noise, Watch};
use ace_core::page::{Frame, Ids, join};
use ace_core::scene::Scene;
use ace_core::tree::FrameTree;
use ace_core::wire::{PageContent, ReadParams};
use criterion::{BatchSize, Bencher, Criterion, SamplingMode};

const NODES: usize = 100_000;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(800))
        .configure_from_args();
    for shape in SHAPES {
        stages(&mut criterion, shape);
    }
    criterion.final_summary();
}

fn stages(criterion: &mut Criterion, shape: &str) {
    let facts = Page::new(shape, NODES).expect("a known shape").facts;
    let scene = Scene::new(facts.clone());
    let tree = tree_of(&scene);
    let mut ids = Ids::default();
    let content = joined(&mut ids, tree.clone());
    assert!(!content.truncated && content.content.descendants().count() > NODES / 1000);
    let mut changed = facts.clone();
    changed.records.last_mut().expect("a record").text = changed.store("Changed");
    let changed = Scene::new(changed);

    let mut group = criterion.benchmark_group(shape);
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("check", consuming(&facts, Scene::new));
    group.bench_function("tree", |bencher| bencher.iter(|| tree_of(&scene)));
    group.bench_function("join", consuming(&tree, |tree| joined(&mut ids, tree)));
    group.bench_function("encode", |bencher| bencher.iter(|| serde_json::to_string(&content)));
    group.bench_function(
        "read",
        consuming(&facts, |facts| {
            serde_json::to_string(&joined(&mut ids, tree_of(&Scene::new(facts))))
        }),
    );
    group.bench_function(
        "compare",
        consuming(&(scene.clone(), changed), |(before, after)| {
            Watch::new(before).compare(&after.into(), Noise::default())
        }),
    );
    group.finish();
}

fn tree_of(scene: &Scene) -> FrameTree {
    FrameTree::of(scene, &ReadParams::default())
}

fn joined(ids: &mut Ids, tree: FrameTree) -> PageContent {
    let frames = vec![Frame { document: 1, tree: Some(tree), ..Frame::default() }];
    join(ids, frames, &ReadParams::default(), String::new(), String::new(), true)
}

/// Times a stage that takes its input by value, without the copy.
fn consuming<Input: Clone, Output>(
    input: &Input,
    mut stage: impl FnMut(Input) -> Output,
) -> impl FnMut(&mut Bencher) {
    move |bencher| bencher.iter_batched(|| input.clone(), &mut stage, BatchSize::PerIteration)
}
