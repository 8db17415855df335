//! What an OpenEXR file's layers, windows and attributes mean.

use std::io::Cursor;

use exr::meta::attribute::Chromaticities;
use exr::prelude::*;

use crate::importing::common::{assert_color, image_quarters};

type Part = Layer<AnyChannels<FlatSamples>>;

/// Of 2 by 2 equal pixels.
fn part(attributes: LayerAttributes, channels: &[(&str, f32)]) -> Part {
    let channel =
        |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value; 4]));
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    Layer::new((2, 2), attributes, Encoding::FAST_LOSSLESS, channels)
}

fn file(attributes: ImageAttributes, parts: Vec<Part>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    Image::from_layers(attributes, parts).write().non_parallel().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

fn whole() -> ImageAttributes {
    ImageAttributes::with_size((2, 2))
}

fn plain(channels: &[(&str, f32)]) -> Vec<u8> {
    file(whole(), vec![part(LayerAttributes::default(), channels)])
}

const ORANGE: [(&str, f32); 3] = [("R", 0.6), ("G", 0.3), ("B", 0.1)];

#[test]
fn the_picture_is_the_finished_layer_wherever_it_stands() {
    let layers = [("V.AO", 0.1), ("V.Combined", 0.7), ("V.Mist", 0.2)];
    let names =
        layers.map(|(layer, value)| ["R", "G", "B"].map(|it| (format!("{layer}.{it}"), value)));
    let layered =
        Vec::from_iter(names.as_flattened().iter().map(|(name, value)| (&name[..], *value)));
    let grey = |value| [("R", value), ("G", value), ("B", value)];
    let parts = vec![
        part(LayerAttributes::named("depth"), &[("Z", 9.0)]),
        part(LayerAttributes::named("albedo"), &grey(0.1)),
        part(LayerAttributes::named("beauty"), &grey(0.7)),
    ];
    let lower_case = [
        ("N.x", 0.1),
        ("N.y", 0.1),
        ("N.z", 0.1),
        ("sky.red", 0.7),
        ("sky.green", 0.7),
        ("sky.blue", 0.7),
    ];
    for picture in [plain(&layered), file(whole(), parts), plain(&lower_case)] {
        assert_color(image_quarters(&picture, "")[0], [0.7; 3], 1e-6);
    }
}

#[test]
fn the_data_is_put_in_its_place_in_the_display_window() {
    for (display, data, expected) in [
        (IntegerBounds::new((0, 0), (4, 4)), (2, 0), [0.0, 0.6, 0.0, 0.0]),
        (IntegerBounds::new((-2, -2), (4, 4)), (-2, 0), [0.0, 0.0, 0.6, 0.0]),
        (IntegerBounds::new((0, 0), (2, 2)), (-1, -1), [0.6, 0.0, 0.0, 0.0]),
    ] {
        let part = part(LayerAttributes::default().with_position(data.into()), &ORANGE);
        let picture = file(ImageAttributes::new(display), vec![part]);
        assert_eq!(image_quarters(&picture, "").map(|color| color.r), expected);
    }
}

#[test]
fn colours_are_divided_by_alpha_and_data_is_not() {
    let picture = plain(&[("R", 0.4), ("G", 0.2), ("B", 0.1), ("A", 0.5)]);
    assert_color(image_quarters(&picture, "")[0], [0.8, 0.4, 0.2], 1e-6);
    for params in ["color_space = 'linear'", "divide_by_alpha = false"] {
        assert_color(image_quarters(&picture, params)[0], [0.4, 0.2, 0.1], 1e-6);
    }
}

/// The first colour is Mitsuba 3's, and the second is from the ACES matrix from AP1 to Rec. 709.
#[test]
fn other_primaries_become_rec_709_with_the_neutral_that_the_file_adopts() {
    let white = Vec2(0.32168, 0.33767);
    let ap1 = Chromaticities {
        red: Vec2(0.713, 0.293),
        green: Vec2(0.165, 0.83),
        blue: Vec2(0.128, 0.044),
        white,
    };
    for (adopted_neutral, expected) in
        [(None, [0.85, 0.261, 0.054]), (Some(white), [0.828, 0.263, 0.062])]
    {
        let part = part(LayerAttributes { adopted_neutral, ..Default::default() }, &ORANGE);
        let picture = file(ImageAttributes { chromaticities: Some(ap1), ..whole() }, vec![part]);
        assert_color(image_quarters(&picture, "")[0], expected, 3e-3);
        assert_color(image_quarters(&picture, "color_space = 'linear'")[0], [0.6, 0.3, 0.1], 1e-6);
    }
}

#[test]
fn xyz_and_luminance_with_chroma_become_rgb() {
    for red in [
        [("X", 0.4124), ("Y", 0.2126), ("Z", 0.0193)],
        [("Y", 0.2126), ("RY", 3.7037), ("BY", -1.0)],
    ] {
        assert_color(image_quarters(&plain(&red), "")[0], [1.0, 0.0, 0.0], 2e-3);
    }
}
