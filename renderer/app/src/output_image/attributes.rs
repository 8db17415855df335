//! What an EXR's header says of an image.

use std::collections::BTreeMap;
use std::str::FromStr;

use exr::prelude::{AttributeValue, IntegerBounds, LayerAttributes, Text};
use raytracer::{Layer, Manifest, Region, cryptomatte};
use scene_core::glam::Mat4;

use super::{OutputImage, Record, RenderInfo};

pub fn of(image: &OutputImage) -> LayerAttributes {
    let (Region { x, y, .. }, metadata) = (image.region, &image.metadata);
    let mut header = LayerAttributes::default().with_position((x as i32, y as i32).into());
    header.software_name = Some(text(&format!("Raymason {}", image.record.version)));
    // OpenEXR multiplies a row by a matrix, so its rows are our columns.
    header.world_to_camera = metadata.world_to_camera.as_ref().map(Mat4::to_cols_array);
    header.world_to_normalized_device = metadata.world_to_ndc.as_ref().map(Mat4::to_cols_array);

    let mut own = attributes_of(&image.record);
    own.extend(metadata.is_transparent.then_some(("transparent", AttributeValue::I32(1))));
    if !image.shader_layers.is_empty() {
        own.push(("shaderLayers", json(&image.shader_layers)));
    }
    for (layer, manifest) in &metadata.manifests {
        if !layer.is_cryptomatte() {
            let names = manifest.iter().map(|(id, name)| (f32::from_bits(*id) as u32, name));
            own.push(("objectIds", json(&BTreeMap::from_iter(names))));
            continue;
        }
        let ids = manifest.iter().map(|(id, name)| (name, format!("{id:08x}")));
        header.other.extend([
            (cryptomatte_key(layer, "name"), words(layer.name())),
            (cryptomatte_key(layer, "hash"), words("MurmurHash3_32")),
            (cryptomatte_key(layer, "conversion"), words("uint32_to_float32")),
            (cryptomatte_key(layer, "manifest"), json(&BTreeMap::from_iter(ids))),
        ]);
    }
    header.other.extend(own.into_iter().map(|(name, value)| (attribute_name(name), value)));
    header
}

/// Gives `image` all that [`of`] wrote but the record.
pub fn read_into(image: &mut OutputImage, header: &LayerAttributes) {
    fn parsed<T: serde::de::DeserializeOwned>(header: &LayerAttributes, key: Text) -> Option<T> {
        let AttributeValue::Text(words) = header.other.get(&key)? else { return None };
        serde_json::from_slice(words.as_slice()).ok()
    }
    image.shader_layers = parsed(header, attribute_name("shaderLayers")).unwrap_or_default();
    let metadata = &mut image.metadata;
    metadata.world_to_camera = header.world_to_camera.as_ref().map(Mat4::from_cols_array);
    metadata.world_to_ndc = header.world_to_normalized_device.as_ref().map(Mat4::from_cols_array);
    metadata.is_transparent = header.other.contains_key(&attribute_name("transparent"));
    if let Some(names) = parsed::<BTreeMap<u32, String>>(header, attribute_name("objectIds")) {
        let manifest = names.into_iter().map(|(id, name)| ((id as f32).to_bits(), name));
        metadata.manifests.push((Layer::ObjectId, manifest.collect()));
    }
    for layer in [Layer::CryptoObject, Layer::CryptoMaterial] {
        let ids = parsed::<BTreeMap<String, String>>(header, cryptomatte_key(&layer, "manifest"));
        let entry = |(name, id): (_, String)| Some((u32::from_str_radix(&id, 16).ok()?, name));
        let manifest = ids.map(|ids| ids.into_iter().filter_map(entry).collect::<Manifest>());
        metadata.manifests.extend(manifest.map(|manifest| (layer, manifest)));
    }
}

fn cryptomatte_key(layer: &Layer, name: &str) -> Text {
    text(&format!("cryptomatte/{}/{name}", cryptomatte::key_of(layer.name())))
}

fn words(words: &str) -> AttributeValue {
    AttributeValue::Text(text(words))
}

fn json(value: &impl serde::Serialize) -> AttributeValue {
    words(&serde_json::to_string(value).unwrap_or_default())
}

pub fn region_of(bounds: IntegerBounds) -> Region {
    Region {
        x: bounds.position.x() as u32,
        y: bounds.position.y() as u32,
        width: bounds.size.width() as u32,
        height: bounds.size.height() as u32,
    }
}

/// As UTF-8, which is how OpenEXR's own library takes names.
pub fn text(words: &str) -> Text {
    Text::from_slice_unchecked(words.as_bytes())
}

fn attribute_name(name: &str) -> Text {
    text(&format!("raymason:{name}"))
}

fn attributes_of(record: &Record) -> Vec<(&'static str, AttributeValue)> {
    // OpenEXR's integer attribute has 32 bits, so a larger number is written as text.
    let number = |number: i128| {
        i32::try_from(number).map_or_else(|_| words(&number.to_string()), AttributeValue::I32)
    };
    let mut all =
        vec![("version", words(&record.version)), ("samples", number(record.samples.into()))];
    all.extend(record.recipe.as_deref().map(|recipe| ("recipe", words(recipe))));
    all.extend(record.exposure.map(|stops| ("exposure", AttributeValue::F32(stops))));
    if let Some(RenderInfo { scene, job, frame, seed, range, total, crop }) = &record.render_info {
        all.extend(job.as_deref().map(|job| ("job", words(job))));
        all.extend(crop.map(|Region { x, y, width, height }| {
            let bounds =
                IntegerBounds::new((x as i32, y as i32), (width as usize, height as usize));
            ("crop", AttributeValue::IntegerBounds(bounds))
        }));
        all.extend([
            ("scene", words(scene)),
            ("frame", number((*frame).into())),
            ("seed", number((*seed).into())),
            ("firstSample", number(i128::from(range.start) + 1)),
            ("lastSample", number(range.end.into())),
            ("totalSamples", number((*total).into())),
        ]);
    }
    all
}

pub fn record_in(header: &LayerAttributes) -> Option<Record> {
    fn get<T: FromStr>(header: &LayerAttributes, name: &str) -> Option<T> {
        match header.other.get(&attribute_name(name))? {
            AttributeValue::I32(number) => number.to_string().parse().ok(),
            AttributeValue::F32(number) => number.to_string().parse().ok(),
            AttributeValue::Text(words) => words.to_string().parse().ok(),
            _ => None,
        }
    }
    let render_info = || {
        let range = get::<u32>(header, "firstSample")?.checked_sub(1)?..get(header, "lastSample")?;
        let total = get(header, "totalSamples").filter(|&total| range.end <= total)?;
        let (scene, frame, seed) =
            (get(header, "scene")?, get(header, "frame")?, get(header, "seed")?);
        (!range.is_empty()).then_some(RenderInfo {
            scene,
            job: get(header, "job"),
            frame,
            seed,
            range,
            total,
            crop: match header.other.get(&attribute_name("crop")) {
                Some(&AttributeValue::IntegerBounds(bounds)) => Some(region_of(bounds)),
                _ => None,
            },
        })
    };
    Some(Record {
        version: get(header, "version")?,
        samples: get(header, "samples")?,
        render_info: render_info(),
        exposure: get(header, "exposure").filter(|stops| (-64.0..=64.0).contains(stops)),
        recipe: get(header, "recipe"),
    })
}
