//! A draft in a form that can be stored: each unnamed block once, after those that it holds.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use scene_core::{AnyArray, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::draft::{Draft, Unnamed};

#[derive(Default, Serialize, Deserialize)]
struct Flat {
    blocks: Vec<(String, Vec<(String, Entry)>)>,
    value: Entry,
}

/// Constants are bare, as in a scene file. The parameter that takes one gives it its type again.
#[derive(Default, Serialize, Deserialize)]
enum Entry {
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    /// Its bits, since JSON's decimals may be read back a little off.
    Float(u64),
    Text(String),
    Path(OsString),
    Named(String),
    Unnamed(usize),
    List(Vec<Entry>),
    Table(Vec<(String, Entry)>),
}

impl Entry {
    fn of(value: &Value) -> Self {
        let floats = |floats: &[f32]| {
            Self::List(floats.iter().map(|&it| Self::Float(f64::from(it).to_bits())).collect())
        };
        match value {
            Value::Bool(switch) => Self::Bool(*switch),
            Value::Int(int) => Self::Int(*int),
            Value::Float(float) => Self::Float(float.to_bits()),
            Value::String(text) => Self::Text(text.to_string()),
            Value::Path(path) => Self::Path(path.as_os_str().to_owned()),
            Value::Transform(transform) => floats(&transform.to_rows()),
            Value::List(elements) => Self::List(elements.iter().map(Self::of).collect()),
            Value::Table(all) => {
                Self::Table(all.iter().map(|(key, it)| (key.clone(), Self::of(it))).collect())
            }
            Value::Array(AnyArray::Byte(bytes)) => Self::ints(bytes),
            Value::Array(AnyArray::Index(indices)) => Self::ints(indices),
            Value::Array(array) => floats(array.as_floats().unwrap_or_default()),
            other => other.as_channels().map_or(Self::Nothing, |channels| floats(&channels)),
        }
    }

    fn ints(ints: &[impl Copy + Into<i64>]) -> Self {
        Self::List(ints.iter().map(|&int| Self::Int(int.into())).collect())
    }

    fn drafts_of(
        entries: Vec<(String, Self)>,
        blocks: &[Draft],
    ) -> Result<Vec<(String, Draft)>, &'static str> {
        entries.into_iter().map(|(key, it)| Ok((key, it.into_draft(blocks)?))).collect()
    }

    fn into_draft(self, blocks: &[Draft]) -> Result<Draft, &'static str> {
        Ok(Draft::Constant(match self {
            Self::Nothing => Value::None,
            Self::Bool(switch) => switch.into(),
            Self::Int(int) => int.into(),
            Self::Float(bits) => f64::from_bits(bits).into(),
            Self::Text(text) => text.into(),
            Self::Path(path) => PathBuf::from(path).into(),
            Self::Named(name) => return Ok(Draft::Named(name)),
            Self::Unnamed(index) => return blocks.get(index).cloned().ok_or("a block is missing"),
            Self::List(entries) => {
                let drafts = entries.into_iter().map(|entry| entry.into_draft(blocks));
                return drafts.collect::<Result<_, _>>().map(Draft::List);
            }
            Self::Table(entries) => return Self::drafts_of(entries, blocks).map(Draft::Table),
        }))
    }
}

type Indexes = HashMap<*const Unnamed, usize>;

impl Flat {
    fn add_each(
        &mut self,
        drafts: &[(String, Draft)],
        indexes: &mut Indexes,
    ) -> Vec<(String, Entry)> {
        drafts.iter().map(|(name, it)| (name.clone(), self.add(it, indexes))).collect()
    }

    fn add(&mut self, draft: &Draft, indexes: &mut Indexes) -> Entry {
        match draft {
            Draft::Constant(value) => Entry::of(value),
            Draft::Named(name) => Entry::Named(name.clone()),
            Draft::List(all) => Entry::List(all.iter().map(|it| self.add(it, indexes)).collect()),
            Draft::Table(entries) => Entry::Table(self.add_each(entries, indexes)),
            Draft::Unnamed(block) => {
                if let Some(&index) = indexes.get(&Arc::as_ptr(block)) {
                    return Entry::Unnamed(index);
                }
                let values = self.add_each(&block.values, indexes);
                indexes.insert(Arc::as_ptr(block), self.blocks.len());
                self.blocks.push((block.type_name.clone(), values));
                Entry::Unnamed(self.blocks.len() - 1)
            }
        }
    }
}

impl Serialize for Draft {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut flat = Flat::default();
        flat.value = flat.add(self, &mut HashMap::new());
        flat.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Draft {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (flat, mut blocks) = (Flat::deserialize(deserializer)?, Vec::new());
        for (type_name, values) in flat.blocks {
            let values = Entry::drafts_of(values, &blocks).map_err(de::Error::custom)?;
            blocks.push(Self::new_block(type_name, values));
        }
        flat.value.into_draft(&blocks).map_err(de::Error::custom)
    }
}
