//! `show_edges` at chosen points of chosen triangles.

use std::sync::atomic::{AtomicU32, Ordering};

use scene_core::prelude::*;
use scene_core::{Head, Host, Source};
use show_edges as _;

/// Gives `value`, and counts how often it is asked.
#[derive(Configurable)]
#[block(name = "counter", role = Shader<f32>)]
struct Counter {
    value: f32,
    #[param(skip)]
    calls: AtomicU32,
}

impl Shader<f32> for Counter {
    fn eval(&self, _: &State) -> ShadeResult<f32> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        Ok(self.value)
    }
}

struct On(Option<[Point; 3]>);

impl Host for On {
    fn triangle(&self) -> Option<[Point; 3]> {
        self.0
    }
}

const EDGE: f32 = 0.75;
const INSIDE: f32 = 0.25;

/// The grey at `[x, y]`, and how often `thickness`, `edgecolor` and `incolor` were evaluated.
fn shade(corners: Option<[[f32; 2]; 3]>, at: [f32; 2]) -> (f32, [u32; 3]) {
    let text = format!(
        "format = 1\n[blocks]
        edges = {{ type = 'show_edges', thickness = 'width', edgecolor = 'edge', incolor = 'inside' }}
        width = {{ type = 'counter', value = 0.1 }}
        edge = {{ type = 'counter', value = {EDGE} }}
        inside = {{ type = 'counter', value = {INSIDE} }}"
    );
    let (mut scene, _) =
        Scene::parse(Registry::linked().unwrap(), &Source::new("a.toml", text)).unwrap();
    let snapshot = scene.snapshot().unwrap();
    let point = |[x, y]: [f32; 2]| Point::new(x, y, 0.0);
    let host = On(corners.map(|corners| corners.map(point)));
    let state = State::new(Head::new(point(at), Vec3::Z, Vec2::ZERO), &host);
    let edges = Input::<f32>::connect(snapshot.find("edges").unwrap()).unwrap();
    let grey = edges.eval(&state).unwrap();
    let counter = |name| snapshot.find(name).unwrap().downcast::<Counter>().unwrap();
    (grey, ["width", "edge", "inside"].map(|name| counter(name).calls.load(Ordering::Relaxed)))
}

#[test]
fn thickness_is_in_world_units_whatever_the_size_of_the_triangle() {
    for side in [1.0, 1000.0] {
        let corners = Some([[0.0, 0.0], [side, 0.0], [0.0, side]]);
        let half = side / 2.0;
        let greys = [
            [0.3, 0.09],
            [0.09, 0.3],
            [half - 0.07, half - 0.07],
            [0.3, 0.11],
            [half - 0.08, half - 0.08],
        ]
        .map(|at| shade(corners, at).0);
        assert_eq!(greys, [EDGE, EDGE, EDGE, INSIDE, INSIDE]);
    }
}

#[test]
fn an_input_that_is_not_needed_is_not_evaluated() {
    let corners = Some([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    assert_eq!(shade(corners, [0.3, 0.05]), (EDGE, [1, 1, 0]));
    assert_eq!(shade(corners, [0.3, 0.3]), (INSIDE, [1, 0, 1]));
    assert_eq!(shade(None, [0.0, 0.0]), (INSIDE, [0, 0, 1]));
}

#[test]
fn a_degenerate_triangle_is_a_line_or_a_dot() {
    for corners in [[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0]], [[1.0, 0.0]; 3]] {
        assert_eq!([[1.0, 0.05], [1.2, 0.0]].map(|at| shade(Some(corners), at).0), [EDGE, INSIDE]);
    }
}
