//! Denoising an image: its colours, the alpha of its caught shadows, and its light passes.

use std::sync::atomic::AtomicBool;

use raytracer::{Layer, Picture};
use scene_core::{Error, Result};

use super::oidn::{Denoiser, Guides};
use super::{
    ALBEDO, ALPHA, COLOR, Channel, NOISY, NORMAL, OutputImage, RESERVED_LAYERS, channel_names,
};

type RgbPixels = Vec<[f32; 3]>;

/// A denoised shadow fainter than this is an artefact of the denoiser, and becomes zero.
const FAINTEST_SHADOW: f32 = 0.002;

/// Why denoising ended early.
enum Halt {
    Stopped,
    Failed(Error),
}

impl Denoiser {
    /// Denoises a `picture` that has the albedo and normal layers, and its layers of light. Its former
    /// colours become the layer `noisy`. `None` if `stop` was raised meanwhile.
    pub fn clean(&self, picture: &Picture, stop: &AtomicBool) -> Result<Option<Picture>> {
        let mut image = OutputImage::of_picture(picture);
        if !self.denoise(&mut image, true, stop)? {
            return Ok(None);
        }
        let (mut parts, triples) =
            (picture.clone().into_parts(), |names| image.interleaved(names).unwrap_or_default());
        let with_alpha = |([r, g, b], a): ([f32; 3], f32)| [r, g, b, a];
        parts.rgba = triples(COLOR)
            .into_iter()
            .zip(image.values(ALPHA).unwrap_or_default())
            .map(with_alpha)
            .collect();
        for (layer, values) in parts.layers.iter_mut().filter(|(layer, _)| layer.is_light()) {
            let clean = image.interleaved(rgb(layer).each_ref().map(String::as_str));
            *values = clean.unwrap_or_default().into_flattened();
        }
        parts
            .layers
            .push((Layer::Shader(RESERVED_LAYERS[0].to_owned()), triples(NOISY).into_flattened()));
        Picture::from_parts(parts).map(Some)
    }

    /// Denoises `image`, and keeps its former colours as the layer `noisy`.
    /// Returns false, with the image half done, if `stop` was raised meanwhile.
    pub(crate) fn denoise(
        &self,
        image: &mut OutputImage,
        with_passes: bool,
        stop: &AtomicBool,
    ) -> Result<bool> {
        let guide = |layer: [&str; 3]| {
            image.interleaved(layer).ok_or_else(|| {
                Error::invalid("denoising needs the albedo and normal passes")
                    .with_help("render with `--pass albedo,normal`")
            })
        };
        // A picture that was denoised before is taken as it was rendered.
        let noisy = image.interleaved(NOISY).map_or_else(|| guide(COLOR), Ok)?;
        let width = image.region.width as usize;
        let guides = Guides { albedo: guide(ALBEDO)?, normal: guide(NORMAL)?, width };
        let clean = |pixels: &RgbPixels| {
            self.filter(pixels, &guides, stop).map_err(Halt::Failed)?.ok_or(Halt::Stopped)
        };
        match clean_image(image, noisy, with_passes, clean) {
            Ok(()) => Ok(true),
            Err(Halt::Stopped) => Ok(false),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

fn clean_image(
    image: &mut OutputImage,
    noisy: RgbPixels,
    with_passes: bool,
    clean: impl Fn(&RgbPixels) -> Result<RgbPixels, Halt>,
) -> Result<(), Halt> {
    let mut picture = clean(&noisy)?;
    image.set_layer(NOISY, &noisy);
    drop(noisy);
    let mut alpha = image.values(ALPHA).unwrap_or_default();
    if let Some(caught) = image.values("shadow_catcher.A") {
        let shadows = clean(&Vec::from_iter(alpha.iter().map(|&alpha| [alpha; 3])))?;
        for ((alpha, [_, shadow, _]), caught) in alpha.iter_mut().zip(shadows).zip(caught) {
            let shadow = if shadow < FAINTEST_SHADOW { 0.0 } else { shadow.min(1.0) };
            *alpha = *alpha * (1.0 - caught.min(1.0)) + shadow * caught.min(1.0);
        }
    }
    if image.metadata.is_transparent {
        picture.iter_mut().zip(&alpha).filter(|it| *it.1 <= 0.0).for_each(|it| *it.0 = [0.0; 3]);
    }
    image.channels.insert(ALPHA.to_owned(), Channel::Stored(alpha));
    image.set_layer(COLOR, &picture);
    if !with_passes {
        return Ok(());
    }

    let lights: Vec<_> = image.layers().into_iter().filter(Layer::is_light).collect();
    let mut lit = Vec::new();
    for layer in &lights {
        let names = rgb(layer);
        let pixels = image.interleaved(names.each_ref().map(String::as_str));
        if let Some(pixels) = pixels.filter(|it| it.as_flattened().iter().any(|&it| it != 0.0)) {
            image.set_layer(names.each_ref().map(String::as_str), &clean(&pixels)?);
            lit.push(layer.clone());
        }
    }
    let groups: Vec<_> =
        lights.iter().filter(|it| matches!(it, Layer::Light(_))).cloned().collect();
    let has_all_groups = groups.contains(&Layer::light_group(Layer::OTHER_LIGHT));
    let sets = [&Layer::BY_BOUNCE[..], &Layer::BY_LOBE]
        .into_iter()
        .chain(has_all_groups.then_some(&*groups));
    for set in sets {
        // A scene with no medium need not ask for `volume` to have the whole set.
        if set.iter().all(|layer| lights.contains(layer) || *layer == Layer::Volume) {
            let members: Vec<_> = set.iter().filter(|layer| lit.contains(layer)).collect();
            rescale_to_sum(image, &members, &picture);
        }
    }
    Ok(())
}

fn rgb(layer: &Layer) -> [String; 3] {
    let mut names = channel_names(layer);
    std::array::from_fn(|_| names.next().unwrap_or_default())
}

/// Scales `members` so that they add up to the `picture`, which they no longer do once each is
/// denoised by itself.
///
/// Emission belongs to the passes by bounce and to those by lobe, so scaling it for one set would
/// break the other. It is only clamped to the picture.
fn rescale_to_sum(image: &mut OutputImage, members: &[&Layer], picture: &RgbPixels) {
    let (emission, others): (Vec<&Layer>, Vec<_>) =
        members.iter().partition(|layer| ***layer == Layer::Emission && members.len() > 1);
    for channel in 0..3 {
        let mut rest: Vec<f32> = picture.iter().map(|pixel| pixel[channel].max(0.0)).collect();
        for layer in &emission {
            let own = image.stored(&rgb(layer)[channel]).iter_mut().zip(&mut rest);
            own.for_each(|(own, rest)| {
                *own = own.clamp(0.0, *rest);
                *rest -= *own;
            });
        }
        // Where all of them are black, they get equal parts.
        let weight = |value: f32| value.max(1e-12);
        let mut sums = vec![0.0; rest.len()];
        for layer in &others {
            let own = image.stored(&rgb(layer)[channel]);
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += weight(*own));
        }
        for layer in &others {
            let own = image.stored(&rgb(layer)[channel]).iter_mut().zip(rest.iter().zip(&sums));
            own.for_each(|(own, (rest, sum))| *own = weight(*own) / sum * rest);
        }
    }
}
