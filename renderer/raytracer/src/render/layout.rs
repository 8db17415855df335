//! What each of a pixel's numbers is.

use std::ops::Range;

use scene_core::{Error, ErrorKind, Result};

use crate::composite::Composite;
use crate::contents::Contents;
use crate::filter::FilterTable;
use crate::integrator::light_pass;
use crate::layer::Layer;

/// A pixel holds red, green, blue, coverage and its squared brightness, and then its layers.
pub(super) const BASE_CHANNELS: usize = 5;

/// A pixel is not divided by a mean sign below this, which would amplify noise.
const LEAST_SIGN: f32 = 0.1;

/// A layer's place.
pub(super) struct Slot {
    pub layer: Layer,
    pub channels: Range<usize>,
    /// Its number among a sample's shader values.
    pub shader: usize,
    /// Its number among a sample's [light passes](light_pass), if it is one.
    pub light_pass: Option<usize>,
}

pub(super) struct Layout {
    pub slots: Vec<Slot>,
    /// The channel of the samples' mean sign, if the filter has negative lobes.
    pub sign: Option<usize>,
    pub channels: usize,
    /// Empty if the scene has no catcher.
    catcher: Range<usize>,
    pub is_transparent: bool,
}

impl Layout {
    pub fn new(asked: &[Layer], contents: &Contents) -> Result<Self> {
        let groups = contents.view.light_groups().iter().map(String::as_str);
        let groups: Vec<_> = groups.chain([Layer::OTHER_LIGHT]).map(Layer::light_group).collect();
        let has_catchers = contents.materials.rules.has_catchers;
        let layers = asked.iter().flat_map(|layer| match layer {
            Layer::LightGroups => groups.clone(),
            Layer::Cryptomatte => vec![Layer::CryptoObject, Layer::CryptoMaterial],
            other => vec![other.clone()],
        });
        let (mut slots, mut channels, mut shaders) = (Vec::<Slot>::new(), BASE_CHANNELS, 0);
        for layer in layers.chain(has_catchers.then_some(Layer::ShadowCatcher)) {
            match slots.iter().find(|slot| slot.layer.name() == layer.name()) {
                Some(slot) if slot.layer == layer => continue,
                Some(_) => {
                    let message = format!("two layers would be called `{}`", layer.name());
                    return Err(Error::invalid(message).with_help("rename the shader"));
                }
                None => {}
            }
            let missing = |what: String| {
                Err(Error::new(ErrorKind::UnknownName, format!("the scene has no {what}")))
            };
            let light_pass = match &layer {
                Layer::Diffuse => Some(light_pass::DIFFUSE),
                Layer::Specular => Some(light_pass::SPECULAR),
                Layer::Transmission => Some(light_pass::TRANSMISSION),
                Layer::Volume => Some(light_pass::VOLUME),
                Layer::Light(name) => match groups.iter().position(|group| *group == layer) {
                    Some(group) => Some(light_pass::GROUPS + group),
                    None => return missing(format!("light group for the layer `{name}`")),
                },
                Layer::ShadowCatcher if !has_catchers => return missing("shadow catcher".into()),
                _ => None,
            };
            let (shader, start) = (shaders, channels);
            shaders += usize::from(matches!(layer, Layer::Shader(_)));
            channels += layer.channels().len();
            slots.push(Slot { layer, channels: start..channels, shader, light_pass });
        }
        let catcher = slots.iter().find(|slot| slot.layer == Layer::ShadowCatcher);
        let sign = contents.filter.as_ref().is_some_and(FilterTable::is_signed).then_some(channels);
        Ok(Self {
            catcher: catcher.map_or(0..0, |slot| slot.channels.clone()),
            slots,
            sign,
            channels: channels + usize::from(sign.is_some()),
            is_transparent: contents.settings().is_transparent(),
        })
    }

    pub fn has(&self, is_it: impl Fn(&Layer) -> bool) -> bool {
        self.slots.iter().any(|slot| is_it(&slot.layer))
    }

    /// Normalises a `pixel` by its samples' mean sign, so that a filter's negative lobes add no
    /// noise to a constant colour.
    #[inline]
    fn gain(&self, pixel: &[f32]) -> f32 {
        let sign = self.sign.map(|sign| pixel[sign]).filter(|sign| sign.abs() > LEAST_SIGN);
        sign.map_or(1.0, f32::recip)
    }

    /// A part that is yet to be merged with other samples keeps its catchers as surfaces.
    #[inline]
    pub fn composite(&self, pixel: &[f32], is_part: bool) -> Composite {
        let (gain, mut catcher) = (self.gain(pixel), [0.0; 10]);
        let catcher = &mut catcher[..if is_part { 0 } else { self.catcher.len() }];
        catcher
            .iter_mut()
            .zip(&pixel[self.catcher.clone()])
            .for_each(|(out, mean)| *out = mean * gain);
        Composite::new(std::array::from_fn(|at| pixel[at] * gain), catcher, self.is_transparent)
    }

    /// One `channel` of a layer, as it is shown.
    #[inline]
    pub fn value(&self, pixel: &[f32], (slot, channel): (&Slot, usize), is_part: bool) -> f32 {
        let (layer, mean) = (&slot.layer, pixel[slot.channels.start + channel]);
        if !layer.is_averaged() || layer.is_cryptomatte() && channel.is_multiple_of(2) {
            return mean;
        }
        let mean = mean * self.gain(pixel);
        match layer.is_light() || *layer == Layer::Alpha {
            true => self.composite(pixel, is_part).apply(layer, channel, mean),
            false => mean,
        }
    }
}
