//! What a stock renderer tells the bridge: a DOM snapshot, and the agent's measures.
#![no_main]
#![expect(dead_code, reason = "the bridge's private modules are included whole")]

#[path = "../../bridge/src/agent/mod.rs"]
mod agent;
#[path = "../../bridge/src/gather"]
mod gather {
    mod dom;
    mod facts;
    mod geometry;
    mod measure;
    mod paint;
    mod snapshot;
    mod style;

    use ace_core::scene::Scene;

    pub fn scene(json: &[u8]) -> Option<Scene> {
        let (snapshot, answer, marked): (snapshot::Snapshot, measure::Answer, _) =
            serde_json::from_slice(json).ok()?;
        let dom = dom::Dom::new(snapshot.documents.first()?, &snapshot.strings)?;
        let measures = answer.into_measures(&measure::paths(&dom).0, marked);
        Some(Scene::new(facts::Builder::new(&dom, &measures, &mut [].into(), true).build()))
    }
}

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    if let Some(scene) = gather::scene(json) {
        ace_core::tree::FrameTree::of(&scene, &Default::default());
    }
});
