//! glTF and GLB.

mod animation;
mod cameras;
mod compression;
mod culling;
mod files;
mod geometry;
mod materials;

use importers::Opened;
use serde_json::{Value, json};

use crate::importing::common::Folder;

pub use compression::SAMPLES;

const SQUARE: [f32; 12] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0];

/// A model in the making.
#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Model {
    /// One node with a square of side 2 that faces +Z, and shows a picture upright.
    pub fn square() -> Self {
        let mut model = Self {
            json: json!({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]}),
            buffer: Vec::new(),
        };
        let positions = model.floats("VEC3", &SQUARE);
        let uvs = model.floats("VEC2", &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
        let indices = model.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]);
        model.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "indices": indices}]}));
        model
    }

    /// Adds to a top-level list, and gives the new element's index.
    pub fn add(&mut self, list: &str, element: Value) -> usize {
        let mut elements = self.json[list].as_array().cloned().unwrap_or_default();
        elements.push(element);
        let index = elements.len() - 1;
        self.json[list] = elements.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    pub fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.add(
            "accessors",
            json!({"bufferView": view, "type": shape, "componentType": component, "count": count}),
        )
    }

    pub fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        let width = match shape {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        self.accessor(shape, 5126, numbers.len() / width, &bytes_of(numbers))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn with_material(mut self, material: Value) -> Self {
        self.primitive()["material"] = self.add("materials", material).into();
        self
    }

    /// Makes `picture` the next texture.
    pub fn with_texture(mut self, picture: &[u8]) -> Self {
        let view = self.view(picture);
        let image = self.add("images", json!({"bufferView": view}));
        self.add("textures", json!({"source": image}));
        self
    }

    /// The JSON of a `.gltf` whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut model = self.clone();
        model.add("buffers", json!({"uri": uri, "byteLength": self.buffer.len()}));
        format!("{:#}\n", model.json)
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut model = self.clone();
        model.add("buffers", json!({"byteLength": self.buffer.len()}));
        let mut text = model.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [whole, json, buffer] =
            [28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()]
                .map(|length| (length as u32).to_le_bytes());
        [b"glTF\x02\0\0\0", &whole[..], &json, b"JSON", &text, &buffer, b"BIN\0", &self.buffer]
            .concat()
    }

    pub fn open(&self) -> Opened {
        Folder::new().open("a.glb", self.glb())
    }
}

fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A material that shows its base colour as it is.
pub fn unlit(base: Value) -> Value {
    json!({"pbrMetallicRoughness": base, "extensions": {"KHR_materials_unlit": {}}})
}
