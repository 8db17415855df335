//! Numbers, colours and transforms as Mitsuba's XML writes them.

use scene_core::glam::{Mat3, Mat4};
use scene_core::{Color, Point, Quat, Result, Transform, Vec3};

use super::spectrum::Spectrum;
use super::xml::{Element, Folders};
use crate::lines;
use crate::report::quoted;

/// What a property holds.
#[derive(Clone)]
pub(super) enum Property {
    Number(f64),
    Boolean(bool),
    Text(String),
    Vector(Vec3),
    Color(Color),
    Spectrum(Spectrum),
    Transform(Transform),
    /// The `id` of an object, until all objects are known.
    Reference(String),
    /// An index into the tree.
    Object(usize),
}

/// The value of `element`, or `None` if it is an object.
pub(super) fn read(element: &Element, folders: &Folders) -> Result<Option<Property>> {
    let value = || element.need("value");
    Ok(Some(match element.tag.as_str() {
        "float" | "integer" => Property::Number(number(element, value()?)?),
        "boolean" => match value()?.trim().to_lowercase().as_str() {
            "true" => Property::Boolean(true),
            "false" => Property::Boolean(false),
            other => {
                return Err(
                    element.error(format!("expected true or false, found {}", quoted(other)))
                );
            }
        },
        "string" => Property::Text(value()?.to_owned()),
        "point" | "vector" => Property::Vector(vector(element, 0.0)?),
        "rgb" | "srgb" => Property::Color(color(element)?),
        "spectrum" if element.get("type").is_none() => {
            Property::Spectrum(spectrum(element, folders)?)
        }
        "blackbody" => {
            let kelvin = element.need("temperature")?.trim_end_matches(['K', 'k']);
            let scale = element.get("scale").map_or(Ok(1.0), |scale| number(element, scale))?;
            Property::Spectrum(Spectrum::black_body(number(element, kelvin)?, scale))
        }
        "transform" => {
            let then = |before, step| transform_step(step).map(|step| step * before);
            Property::Transform(element.children.iter().try_fold(Transform::IDENTITY, then)?)
        }
        "ref" => Property::Reference(element.need("id")?.to_owned()),
        _ => return Ok(None),
    }))
}

fn number(element: &Element, text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| (*number as f32).is_finite());
    number.ok_or_else(|| element.error(format!("expected a finite number, found {}", quoted(text))))
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter == ',' || letter.is_whitespace())
        .filter(|word| !word.is_empty())
}

fn numbers(element: &Element, attribute: &str) -> Result<Vec<f32>> {
    words(element.need(attribute)?).map(|word| Ok(number(element, word)? as f32)).collect()
}

fn triple(element: &Element, attribute: &str) -> Result<Vec3> {
    match numbers(element, attribute)?[..] {
        [all] => Ok(Vec3::splat(all)),
        [x, y, z] => Ok(Vec3::new(x, y, z)),
        _ => Err(element.error(format!("`{attribute}` takes 1 or 3 numbers"))),
    }
}

/// From `value`, or from `x`, `y` and `z`.
fn vector(element: &Element, missing: f32) -> Result<Vec3> {
    if element.get("value").is_some() {
        return triple(element, "value");
    }
    let axis = |name| {
        element.get(name).map_or(Ok(missing), |text| number(element, text).map(|n| n as f32))
    };
    Ok(Vec3::new(axis("x")?, axis("y")?, axis("z")?))
}

fn color(element: &Element) -> Result<Color> {
    let is_encoded = element.tag == "srgb";
    let text = element.need("value")?.trim();
    if text.starts_with('#') {
        let decoded = Color::from_hex(text).ok_or_else(|| element.error("expected `#rrggbb`"))?;
        return Ok(if is_encoded { decoded } else { decoded.map(Color::encode_srgb) });
    }
    let color = Color::from(triple(element, "value")?.to_array());
    Ok(if is_encoded { color.map(Color::decode_srgb) } else { color })
}

fn spectrum(element: &Element, folders: &Folders) -> Result<Spectrum> {
    let mut samples = Vec::new();
    if let Some(name) = element.get("filename") {
        let mut lines = lines::of_file(&folders.find(name, &element.place)?)?;
        while let Some(mut line) = lines.next()? {
            samples.extend(line.float()?.zip(line.float()?));
        }
    } else if element.need("value")?.contains(':') {
        let text = element.need("value")?.replace(':', " ");
        let flat: Vec<_> = words(&text).map(|word| number(element, word)).collect::<Result<_>>()?;
        let (pairs, []) = flat.as_chunks() else {
            return Err(element.error("expected pairs of `wavelength:value`"));
        };
        samples.extend(pairs.iter().map(|&[wavelength, value]| (wavelength as f32, value as f32)));
    } else {
        return Ok(match numbers(element, "value")?[..] {
            [level] => Spectrum::flat(level),
            _ => Spectrum::of_color(Color::from(triple(element, "value")?.to_array())),
        });
    }
    Spectrum::sampled(&samples)
        .ok_or_else(|| element.error("a spectrum needs two or more wavelengths, in rising order"))
}

fn transform_step(step: &Element) -> Result<Transform> {
    Ok(match step.tag.as_str() {
        "translate" => Transform::from_translation(vector(step, 0.0)?),
        "scale" => Transform::from_scale(vector(step, 1.0)?),
        "rotate" => {
            let axis =
                vector(step, 0.0)?.try_normalize().ok_or_else(|| step.error("it has no axis"))?;
            let angle = number(step, step.need("angle")?)?.to_radians() as f32;
            Transform::from_rotation(Quat::from_axis_angle(axis, angle))
        }
        "matrix" => match &numbers(step, "value")?[..] {
            nine if nine.len() == 9 => {
                Transform::new(Mat3::from_cols_slice(nine).transpose(), Vec3::ZERO)
            }
            // Mitsuba never reads the last row.
            sixteen if sixteen.len() == 16 => {
                let matrix = Mat4::from_cols_slice(sixteen).transpose();
                Transform::new(Mat3::from_mat4(matrix), matrix.w_axis.truncate())
            }
            _ => return Err(step.error("a matrix is 9 or 16 numbers")),
        },
        "lookat" => {
            let (eye, target) = (triple(step, "origin")?, triple(step, "target")?);
            let any_up = (target - eye).normalize_or_zero();
            let up = step
                .get("up")
                .map(|_| triple(step, "up"))
                .transpose()?
                .filter(|up| *up != Vec3::ZERO);
            let up = up.unwrap_or_else(|| any_up.normalize_or(Vec3::Z).any_orthonormal_pair().0);
            let looking = Transform::looking_at(Point::from(eye), Point::from(target), up);
            looking.ok_or_else(|| step.error("`target` is at `origin`, or straight along `up`"))?
                * about_face()
        }
        other => return Err(step.error(format!("<{other}> is not a step of a transform"))),
    })
}

/// Half a turn about Y, since Mitsuba looks down +Z and Raymason down -Z.
pub(super) fn about_face() -> Transform {
    Transform::from_scale(Vec3::new(-1.0, 1.0, -1.0))
}
