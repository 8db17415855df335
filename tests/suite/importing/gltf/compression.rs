//! Quantization, meshopt and Draco, against the model that they were made from.

use crate::importing::common::*;

/// The first is not compressed.
pub const SAMPLES: [&[u8]; 5] = [
    include_bytes!("../compressed/plain.glb"),
    include_bytes!("../compressed/quantized.glb"),
    include_bytes!("../compressed/meshopt_ext.glb"),
    include_bytes!("../compressed/meshopt_khr.glb"),
    include_bytes!("../compressed/draco.glb"),
];

fn is_near(a: &Corner, b: &Corner) -> bool {
    a.position.abs_diff_eq(b.position, 0.005)
        && a.normal.abs_diff_eq(b.normal, 0.02)
        && a.uv.abs_diff_eq(b.uv, 0.005)
        && a.color.zip(b.color, |a, b| (a - b).abs()).max_channel() < 0.02
}

#[test]
fn a_compressed_model_has_the_triangles_and_the_motion_of_the_plain_one() {
    let [plain, compressed @ ..] =
        SAMPLES.map(|bytes| triangles_at(&mut Folder::new().open("a.glb", bytes), 0.8));
    assert_eq!(plain.len(), 128);
    for (sample, found) in compressed.iter().enumerate() {
        assert_eq!(found.len(), plain.len());
        for expected in &plain {
            // Encoders reorder triangles, and turn each one's corners round.
            let is_it = |triangle: &[Corner; 3]| {
                (0..3).any(|turn| (0..3).all(|n| is_near(&triangle[(n + turn) % 3], &expected[n])))
            };
            assert!(found.iter().any(is_it), "sample {} lacks {expected:?}", sample + 1);
        }
    }
}
