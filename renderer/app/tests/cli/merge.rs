//! Split renders.

use crate::sandbox::{MOVING, Sandbox};

const SHARES: [&str; 4] = [
    "--region 0,0,32,11",
    "--region 0,11,13,13",
    "--region 13,11,19,13 --sample-range 1-3",
    "--region 13,11,19,13 --sample-range 4-8",
];

fn split(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (number, share) in SHARES.iter().enumerate() {
        sandbox.run(&format!("render room.toml {flags} {share} -o {number}.exr"));
    }
    sandbox
}

#[test]
fn without_learning_a_split_render_equals_the_whole_within_rounding() {
    let flags = "--no-learning --pass albedo,normal,depth,object_id,direct";
    let sandbox = split(flags);
    sandbox.run(&format!("render room.toml {flags} -o whole.exr"));
    sandbox.run("merge 3.exr 0.exr 2.exr 1.exr -o merged.exr");
    let (merged, whole) = (sandbox.exr("merged.exr"), sandbox.exr("whole.exr"));
    merged.assert_close(&whole);
    assert_eq!(merged.channels["object_id.id"], whole.channels["object_id.id"]);
    assert_eq!(merged.attribute("samples").unwrap(), "8");
}

#[test]
fn with_learning_a_split_render_is_about_as_noisy_as_the_whole() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml --samples 768 --seed 9 -o converged.exr");
    let error = |name| sandbox.exr(name).error_against(&sandbox.exr("converged.exr"));
    // The error of one small picture varies by a fifth with the seed.
    let (mut merged, mut whole) = (0.0, 0.0);
    for seed in 0..3 {
        for (name, share) in [("whole", "1-96"), ("first", "1-32"), ("rest", "33-96")] {
            let flags = format!("--samples 96 --sample-range {share} --seed {seed}");
            sandbox.run(&format!("render room.toml {flags} -o {name}.exr"));
        }
        sandbox.run("merge first.exr rest.exr -o merged.exr");
        assert!(error("merged.exr") < error("rest.exr"));
        (merged, whole) = (merged + error("merged.exr"), whole + error("whole.exr"));
    }
    assert!(merged < 1.5 * whole, "{merged} and {whole}");
}

#[test]
fn parts_that_overlap_are_missing_or_do_not_belong_are_refused() {
    let sandbox = split("");
    let refused = |parts: &str, words: &[&str]| {
        sandbox.refuses(&format!("merge {parts} -o merged.exr"), 1, words);
    };
    refused("0.exr 1.exr 2.exr", &["missing", "samples 4-8 of region 13,11,19,13"]);
    refused("0.exr 2.exr 3.exr", &["missing", "samples 1-8 of region 0,11,13,13"]);
    refused("0.exr 1.exr 2.exr 3.exr 4.exr", &["4.exr is missing"]);
    refused("0.exr 1.exr 2.exr 3.exr 2.exr", &["overlap", "samples 1-3"]);
    refused("0.exr 1.exr --region 0,0,32,11", &["1.exr", "outside"]);
    refused("room.toml", &["room.toml is not a sound EXR"]);
    for (flags, difference) in [
        ("--set key.power=1", "scene"),
        ("--seed 1", "seed"),
        ("--frames 2", "frame"),
        ("--samples 9", "sample count"),
        ("--pass depth", "set of channels"),
    ] {
        sandbox.run(&format!("render room.toml {} {flags} -o other.exr", SHARES[3]));
        refused("0.exr 1.exr 2.exr other.exr", &["other.exr", &format!("another {difference}")]);
    }
    let part = sandbox.read("3.exr");
    sandbox.write("3.exr", &part[..part.len() - 1]);
    refused("0.exr 1.exr 2.exr 3.exr", &["3.exr is not a sound EXR"]);
    assert!(!sandbox.has("merged.exr"));
}

#[test]
fn a_missing_frame_does_not_hold_the_others_back() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("render room.toml {MOVING} --frames 2-3 -o linear.#.exr"));
    sandbox.run(&format!("render room.toml {MOVING} --frames 3 -o direct.png --view agx"));
    sandbox.refuses(
        "merge linear.#.exr --frames 1-3 -o shot.##.png --view agx",
        1,
        &["linear.1.exr is missing"],
    );
    assert!(sandbox.has("shot.02.png") && !sandbox.has("shot.01.png"));
    assert_eq!(sandbox.rgb8("shot.03.png"), sandbox.rgb8("direct.png"));
}
