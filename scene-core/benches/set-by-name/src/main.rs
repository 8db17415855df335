//! Sets the numbers of one struct by name, through `Configurable` and through bevy_reflect.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use bevy_reflect::{GetField, Reflect, Struct};
use scene_core::Configurable;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const NAMES: [&str; 4] = ["power", "radius", "softness", "range"];
const CALLS: usize = 4_000_000;

#[derive(Configurable, Reflect)]
struct Lamp {
    #[param(min = 0.0)]
    power: f32,
    shadow: bool,
    #[param(min = 0.0)]
    radius: f32,
    samples: u32,
    label: String,
    #[param(min = 0.0, max = 1.0)]
    softness: f32,
    range: f32,
}

/// Nanoseconds a call, and allocations.
fn measure(set: impl Fn(&mut Lamp, &str, f32)) -> (f64, usize) {
    let mut lamp = Lamp::with_defaults();
    let (region, start) = (Region::new(ALLOCATOR), Instant::now());
    for call in 0..CALLS {
        set(black_box(&mut lamp), black_box(NAMES[call % NAMES.len()]), black_box(0.5));
    }
    let measured =
        (start.elapsed().as_secs_f64() * 1e9 / CALLS as f64, region.change().allocations);
    assert_eq!([lamp.power, lamp.radius, lamp.softness, lamp.range], [0.5; 4]);
    measured
}

fn main() {
    let mut best = [(f64::MAX, 0); 3];
    for _ in 0..25 {
        let round = [
            measure(|lamp, name, value| Configurable::set(lamp, name, value).unwrap()),
            measure(|lamp, name, value| lamp.field_mut(name).unwrap().try_apply(&value).unwrap()),
            measure(|lamp, name, value| *lamp.get_field_mut(name).unwrap() = value),
        ];
        for (best, (time, allocations)) in best.iter_mut().zip(round) {
            *best = (best.0.min(time), best.1 + allocations);
        }
    }
    let titles = ["Configurable::set", "bevy_reflect try_apply", "bevy_reflect get_field_mut"];
    for (title, (time, allocations)) in titles.into_iter().zip(best) {
        println!(
            "{title:28}{time:6.2} ns {:5.2}x ours {allocations:3} allocations",
            time / best[0].0
        );
    }
}
