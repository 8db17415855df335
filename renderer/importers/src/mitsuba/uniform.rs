//! The textures that are one colour all over.

use scene_core::{Color, Result};

use super::spectrum::Spectrum;
use super::tree::Object;
use super::values::{Property, words};

/// `None` for any other kind of texture.
pub(super) fn spectrum(object: &Object) -> Result<Option<Spectrum>> {
    let scale = || object.number("scale").map(|scale| scale.unwrap_or(1.0));
    let number = |name| object.number(name)?.ok_or_else(|| object.lacks(&format!("`{name}`")));
    Ok(Some(match object.kind.as_str() {
        "d65" | "rawconstant" | "rgb" | "srgb" | "uniform" => {
            Spectrum::of_color(color(object)? * scale()?)
        }
        "blackbody" => Spectrum::black_body(number("temperature")?.into(), scale()?.into()),
        "irregular" => sampled(object, &list(object, "wavelengths")?)?,
        "regular" => {
            let (first, last) = (number("wavelength_min")?, number("wavelength_max")?);
            let count = list(object, "values")?.len();
            let wavelength = |step| first + (last - first) * step as f32 / (count - 1) as f32;
            sampled(object, &Vec::from_iter((0..count).map(wavelength)))?
        }
        _ => return Ok(None),
    }))
}

fn color(object: &Object) -> Result<Color> {
    let Some(entry) = object.entry("color").or(object.entry("value")) else {
        return Ok(Color::WHITE);
    };
    match entry.value {
        Property::Color(color) => Ok(color),
        Property::Number(level) => Ok(Color::grey(level as f32)),
        Property::Vector(channels) => Ok(channels.to_array().into()),
        Property::Spectrum(spectrum) => Ok(spectrum.reflected),
        // A texture that `d65` holds.
        Property::Object(_) if object.kind == "d65" => Ok(Color::WHITE),
        _ => Err(entry.expected("an <rgb> or a <float>")),
    }
}

fn list(object: &Object, name: &str) -> Result<Vec<f32>> {
    let number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
    let numbers = object.text(name)?.and_then(|text| words(text).map(number).collect());
    numbers.ok_or_else(|| object.lacks(&format!("`{name}`, a <string> of numbers")))
}

fn sampled(object: &Object, wavelengths: &[f32]) -> Result<Spectrum> {
    let values = list(object, "values")?;
    let is_paired = values.len() == wavelengths.len();
    let samples = Vec::from_iter(wavelengths.iter().copied().zip(values));
    let spectrum = Spectrum::sampled(&samples).filter(|_| is_paired);
    spectrum.ok_or_else(|| object.lacks("two or more rising wavelengths, and a value for each"))
}
