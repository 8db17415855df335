//! Which channels of an OpenEXR file are its picture.

use std::collections::HashMap;

use exr::meta::header::Header;

/// What renderers and compositors call the layer that holds the finished picture.
const BEAUTIES: [&str; 8] = ["", "combined", "beauty", "rgba", "rgb", "color", "image", "main"];

/// What the channels hold, with the likeliest to be the picture first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Model {
    Rgb,
    /// Luminance, and how far red and blue are from it.
    Chroma,
    Xyz,
    Grey,
    /// X, Y and Z in a layer, which are those of a normal or a position.
    Vector,
    /// The only channel of its part, such as a depth.
    Lone,
}

const CHANNELS: [(Model, &[&str]); 5] = [
    (Model::Rgb, &["r", "g", "b"]),
    (Model::Rgb, &["red", "green", "blue"]),
    (Model::Chroma, &["y", "ry", "by"]),
    (Model::Xyz, &["x", "y", "z"]),
    (Model::Grey, &["y"]),
];

pub struct ExrLayer {
    pub part: usize,
    pub model: Model,
    /// Indices into the part's channels, with alpha last if there is one.
    pub channels: Vec<usize>,
    pub has_alpha: bool,
}

/// The finished picture if a layer is named as one, or else the first in colour.
pub fn pick(headers: &[Header]) -> Option<ExrLayer> {
    let flat = headers.iter().enumerate().filter(|(_, header)| !header.deep);
    let layers = flat.flat_map(|(part, header)| layers_of(part, header));
    let best = layers.min_by_key(|(name, layer)| {
        let is_beauty = BEAUTIES.contains(&name.rsplit('.').next().unwrap_or_default());
        (layer.model > Model::Grey, !is_beauty, layer.model, !name.is_empty())
    });
    best.map(|(_, layer)| layer)
}

/// Each with its name in lower case.
fn layers_of(part: usize, header: &Header) -> Vec<(String, ExrLayer)> {
    let lower_case = |text: &exr::prelude::Text| text.to_string().to_lowercase();
    let names: Vec<_> = header.channels.list.iter().map(|it| lower_case(&it.name)).collect();
    let split: Vec<_> =
        names.iter().map(|name| name.rsplit_once('.').unwrap_or(("", name))).collect();
    let indices: HashMap<_, _> = split.iter().copied().zip(0..).collect();
    let part_name = header.own_attributes.layer_name.as_ref().map(lower_case).unwrap_or_default();

    let layer = |prefix: &str| {
        let find = |channel: &str| indices.get(&(prefix, channel)).copied();
        let (mut model, mut channels) = CHANNELS.into_iter().find_map(|(model, names)| {
            Some((model, names.iter().map(|name| find(name)).collect::<Option<Vec<_>>>()?))
        })?;
        if model == Model::Xyz && !prefix.is_empty() {
            model = Model::Vector;
        }
        let alpha = find("a").or(find("alpha"));
        channels.extend(alpha);
        let name = if prefix.is_empty() { &part_name } else { prefix };
        Some((name.to_owned(), ExrLayer { part, model, channels, has_alpha: alpha.is_some() }))
    };
    let mut layers: Vec<_> = split.iter().filter_map(|&(prefix, _)| layer(prefix)).collect();
    if names.len() == 1 {
        let lone = ExrLayer { part, model: Model::Lone, channels: vec![0], has_alpha: false };
        layers.push((part_name, lone));
    }
    layers
}
