//! `--denoise`. The tests that are ignored need `RAYMASON_OIDN`.

use crate::sandbox::Sandbox;

#[test]
fn without_the_library_it_says_how_to_get_it_before_any_work() {
    let sandbox = Sandbox::new();
    sandbox.refuses(
        "render absent.toml -o a.exr --denoise --oidn ./absent.so",
        1,
        &["absent.so", "conda-forge openimagedenoise"],
    );
    assert!(!sandbox.has("a.exr"));
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn error_falls_at_least_fourfold_at_16_samples() {
    // A dome keeps out the sky, so that much of the light has bounced.
    const INDOORS: &str = "\n[blocks.dome]\ntype = \"node\"\nobject = { type = \"sphere\", radius = 8 }\n\
        material.surface = { type = \"diffuse\", color = 0.8 }\n";
    let sandbox = Sandbox::new();
    sandbox.write("room.toml", [crate::sandbox::ROOM, INDOORS].concat());
    sandbox.run("render room.toml --size 128x96 --samples 128 --seed 1 -o converged.exr");
    sandbox.run("render room.toml --size 128x96 --samples 16 -o noisy.exr");
    sandbox.run("render room.toml --size 128x96 --samples 16 --denoise -o clean.exr");
    let [converged, noisy, clean] =
        ["converged.exr", "noisy.exr", "clean.exr"].map(|name| sandbox.exr(name));
    let gain = noisy.error_against(&converged) / clean.error_against(&converged);
    println!("denoising divides the error by {gain:.1}");
    assert!(gain >= 4.0);
    assert_eq!(clean.channels["noisy.G"], noisy.channels["G"]);
    assert_eq!(clean.channels["A"], noisy.channels["A"]);
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn a_split_render_is_denoised_when_it_is_merged() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml --no-learning --denoise -o whole.exr");
    sandbox
        .run("render room.toml --no-learning --pass albedo,normal --region 0,0,32,10 -o top.exr");
    sandbox.run(
        "render room.toml --no-learning --pass albedo,normal --region 0,10,32,14 -o bottom.exr",
    );
    sandbox.run("merge top.exr bottom.exr --denoise -o merged.exr");
    sandbox.exr("merged.exr").assert_close(&sandbox.exr("whole.exr"));

    sandbox.run("render room.toml --no-learning --denoise --region 0,0,32,10 -o top.exr");
    sandbox.refuses("merge top.exr bottom.exr -o again.exr", 1, &["denoised"]);
    sandbox.run("render room.toml -o bare.exr");
    sandbox.refuses("merge bare.exr --denoise -o again.exr", 1, &["--pass albedo,normal"]);
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn a_denoised_picture_is_developed_as_any_other() {
    let sandbox = Sandbox::new();
    sandbox.run("render room.toml -o a.exr --denoise");
    sandbox.run("render room.toml -o direct.png --denoise");
    for flags in ["", "--denoise"] {
        sandbox.run(&format!("merge a.exr -o a.png {flags}"));
        assert!(sandbox.rgb8("a.png") == sandbox.rgb8("direct.png"));
    }
}

#[test]
#[ignore = "needs Open Image Denoise"]
fn light_passes_and_caught_shadows_are_cleaned_and_still_add_up() {
    let sandbox = Sandbox::new();
    let lamp = "\n[blocks.rig]\ntype = 'node'\nobject = 'key'\nlight_group = 'key'\n";
    sandbox.write("room.toml", [crate::sandbox::ROOM, lamp].concat());
    let render = "render room.toml --size 128x96 --transparent --set floor.shadow_catcher=true \
        --pass light_groups,emission,direct,indirect,diffuse,specular,transmission";
    sandbox.run(&format!("{render} --samples 256 --seed 1 -o converged.exr"));
    sandbox.run(&format!("{render} --samples 4 -o noisy.exr"));
    sandbox.run(&format!("{render} --samples 4 --denoise -o clean.exr"));
    let [converged, noisy, clean] =
        ["converged.exr", "noisy.exr", "clean.exr"].map(|name| sandbox.exr(name).channels);
    for name in ["light_key.R", "light_other.B", "diffuse.G", "indirect.R", "A"] {
        let error = |values: &[f32]| -> f32 {
            values.iter().zip(&converged[name]).map(|(a, b)| (a - b).powi(2)).sum()
        };
        let gain = error(&noisy[name]) / error(&clean[name]);
        println!("denoising divides the error of {name} by {gain:.1}");
        assert!(gain > 1.5, "{name}");
    }
    for set in [
        &["light_key", "light_other"][..],
        &["emission", "direct", "indirect"],
        &["emission", "diffuse", "specular", "transmission"],
    ] {
        for (at, whole) in clean["G"].iter().enumerate() {
            let parts = set.iter().map(|name| clean[&format!("{name}.G")][at]);
            assert!(
                parts.clone().all(|part| part >= 0.0) && (parts.sum::<f32>() - whole).abs() < 1e-5
            );
            assert!(clean["A"][at] > 0.0 || *whole == 0.0);
        }
    }
}
