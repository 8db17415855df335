//! Where the time of the picture on show has gone.

use std::time::Duration;

use raytracer::{BlockCost, Profile};
use scene_core::Scene;
use serde_json::{Value as Json, json};

use crate::document::Addresses;

const MOST_BLOCKS: usize = 500;

/// The slowest blocks first. One within a model has no address.
pub fn costs(scene: &Scene, profile: Option<&Profile>) -> Json {
    let Some(profile) = profile else { return json!({ "blocks": [], "renderer": null }) };
    let (blocks, mut addresses) = (profile.blocks(), Addresses::new(scene));
    let total = blocks.iter().map(|cost| cost.time).sum::<Duration>() + profile.renderer_time();
    let share = |time: Duration| time.as_secs_f64() / total.as_secs_f64().max(1e-9);
    let describe = |BlockCost { block, calls, time, .. }: &BlockCost| {
        json!({
            "address": addresses.of(block.id()),
            "name": block.name(),
            "type": block.factory().name(),
            "category": block.factory().block_type().category(),
            "share": share(*time),
            "nanoseconds": time.as_nanos() as f64 / (*calls).max(1) as f64,
        })
    };
    let blocks: Json = blocks.into_iter().take(MOST_BLOCKS).map(describe).collect();
    json!({ "blocks": blocks, "renderer": share(profile.renderer_time()) })
}
