//! Turns a scene into the text of its file.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::Path;

use super::arrays::ArrayWriter;
use super::text::{key_text, name_text, scalar_text, string_text, value_text};
use super::{FORMAT, LABEL_MARK, VERSION_MARK};
use crate::block::{Block, BlockFactory, BlockId};
use crate::config::{Param, Value};
use crate::error::Result;
use crate::graph::Scene;

/// Deeper blocks get a table of their own, so that no line grows without end.
const MOST_INLINE_DEPTH: usize = 6;
const MOST_INLINE_ARRAY_BYTES: usize = 192;

/// Stands for the array file's name, which is known last. TOML text never holds this character.
const ARRAY_FILE: char = '\0';

pub(super) struct Writer<'a> {
    scene: &'a Scene,
    path_text: &'a dyn Fn(&Path) -> Result<String>,
    pub arrays: ArrayWriter,
    /// By the name that is written, each with the version of its blocks.
    types: BTreeMap<Cow<'a, str>, (&'a BlockFactory, u32)>,
    /// The types that have blocks of more than one version.
    mixed_types: HashSet<&'a str>,
    labels: HashMap<BlockId, String>,
    /// Labels are numbered after these.
    labels_taken: usize,
    unwritten: VecDeque<BlockId>,
}

impl<'a> Writer<'a> {
    pub fn new(scene: &'a Scene, path_text: &'a dyn Fn(&Path) -> Result<String>) -> Self {
        Self {
            scene,
            path_text,
            arrays: ArrayWriter::default(),
            types: BTreeMap::new(),
            mixed_types: HashSet::new(),
            labels: HashMap::new(),
            labels_taken: 0,
            unwritten: VecDeque::new(),
        }
    }

    /// The whole file, without the settings in `left_out`.
    pub fn document(&mut self, left_out: &[&str]) -> Result<String> {
        let scene = self.scene;
        let blocks = || scene.blocks().filter_map(|id| scene.block(id).ok());
        let outdated = blocks().filter(|block| block.version() != block.factory().version());
        let versions: HashMap<_, _> =
            outdated.map(|it| (it.factory().name(), it.version())).collect();
        let differs = |it: &&Block| {
            versions.get(it.factory().name()).is_some_and(|&other| other != it.version())
        };
        self.mixed_types = blocks().filter(differs).map(|block| block.factory().name()).collect();
        // Label unnamed roots first, in the scene's order. Their ids in a render come from that
        // order, so saving must keep it.
        for id in scene.blocks() {
            let is_top_level = !scene.is_held(id)? && scene.block(id)?.factory().stands_alone();
            if scene.name(id)?.is_none() && (is_top_level || scene.dependants(id)?.len() == 0) {
                self.label(id);
            }
        }
        let mut text = format!("format = {FORMAT}\n\n[settings]\n");
        for (key, value) in self.pairs(scene.block(scene.settings())?, 0)? {
            if !left_out.contains(&key.as_str()) {
                text += &format!("{key} = {value}\n");
            }
        }
        let mut names: Vec<_> =
            scene.names().filter(|&name| scene.lookup(name) != Some(scene.settings())).collect();
        names.sort_unstable();
        text += &self.tables(&names)?;
        text += "\n[types]\n";
        for (name, (factory, version)) in &self.types {
            let id = factory.block_type();
            let (name, category, aa, bb) =
                (key_text(name), string_text(id.category()), id.aa(), id.bb());
            text += &format!(
                "{name} = {{ category = {category}, aa = {aa:#010x}, bb = {bb:#010x}, version = {version} }}\n"
            );
        }
        Ok(self.with_array_file(&text))
    }

    /// Some blocks, for the end of a file whose labels go up to `labels_taken`.
    pub fn appendix(&mut self, blocks: &[BlockId], labels_taken: usize) -> Result<String> {
        self.labels_taken = labels_taken;
        let mut names = Vec::new();
        for &id in blocks {
            match self.scene.name(id)? {
                Some(name) => names.push(name),
                None => _ = self.label(id),
            }
        }
        let text = self.tables(&names)?;
        Ok(self.with_array_file(&text))
    }

    fn with_array_file(&self, text: &str) -> String {
        text.replace(ARRAY_FILE, &self.arrays.file_name().unwrap_or_default())
    }

    /// The blocks of these names, and then all that have been given a label.
    fn tables(&mut self, names: &[&str]) -> Result<String> {
        let mut text = String::new();
        for name in names {
            self.table(&mut text, name, self.scene.find(name)?)?;
        }
        while let Some(id) = self.unwritten.pop_front() {
            let label = self.label(id);
            self.table(&mut text, &label, id)?;
        }
        Ok(text)
    }

    /// Whether what has been written stands by itself, with no labelled block or array file.
    pub fn is_self_contained(&self) -> bool {
        self.labels.is_empty() && self.arrays.file_name().is_none()
    }

    fn table(&mut self, text: &mut String, name: &str, id: BlockId) -> Result<()> {
        let block = self.scene.block(id)?;
        *text += &format!(
            "\n[blocks.{}]\ntype = {}\n",
            key_text(name),
            string_text(&self.type_name(block))
        );
        for (key, value) in self.pairs(block, 0)? {
            *text += &format!("{key} = {value}\n");
        }
        Ok(())
    }

    fn label(&mut self, id: BlockId) -> String {
        let number = self.labels_taken + self.labels.len() + 1;
        let label = self.labels.entry(id).or_insert_with(|| {
            self.unwritten.push_back(id);
            format!("{LABEL_MARK}{number}")
        });
        label.clone()
    }

    /// Where a type has blocks of several versions, each other than today's gets a name of its own
    /// in `[types]`, by whose id it is found again.
    fn type_name(&self, block: &'a Block) -> Cow<'a, str> {
        let (name, version) = (block.factory().name(), block.version());
        match version != block.factory().version() && self.mixed_types.contains(name) {
            true => format!("{name}{VERSION_MARK}{version}").into(),
            false => name.into(),
        }
    }

    /// The keys and values of a block. A dependency of the implied type adds dotted keys.
    fn pairs(&mut self, block: &'a Block, depth: usize) -> Result<Vec<(String, String)>> {
        self.types.insert(self.type_name(block), (block.factory(), block.version()));
        let mut pairs = Vec::new();
        for (param, value) in block.values() {
            if *value == Value::None && *param.default_value() == Value::None {
                continue;
            }
            let key = name_text(param);
            let inline = value.as_link().and_then(|id| self.inline(id, depth));
            let Some(implied) =
                inline.filter(|inner| param.creates() == Some(&self.type_name(inner)))
            else {
                pairs.push((key, self.value(param, value, depth)?));
                continue;
            };
            let inner = self.pairs(implied, depth + 1)?;
            match &inner[..] {
                [] => pairs.push((key, "{}".to_owned())),
                [(_, list)] if block.registry().implied_list(param).is_some() => {
                    pairs.push((key, list.clone()))
                }
                _ => pairs.extend(
                    inner.into_iter().map(|(inner_key, text)| (format!("{key}.{inner_key}"), text)),
                ),
            }
        }
        Ok(pairs)
    }

    fn inline(&self, id: BlockId, depth: usize) -> Option<&'a Block> {
        let is_private = self.scene.name(id).ok()?.is_none()
            && !self.scene.is_shared(id)
            && !self.labels.contains_key(&id);
        self.scene.block(id).ok().filter(|_| is_private && depth < MOST_INLINE_DEPTH)
    }

    pub fn value(&mut self, param: &Param, value: &Value, depth: usize) -> Result<String> {
        value_text(param, value, &mut |param, leaf| self.leaf(param, leaf, depth))
    }

    fn leaf(&mut self, param: &Param, value: &Value, depth: usize) -> Result<String> {
        Ok(match value {
            &Value::Link(id) => match (self.scene.name(id)?, self.inline(id, depth)) {
                (Some(name), _) => string_text(name),
                (None, None) => string_text(&self.label(id)),
                (None, Some(_)) if let Some(name) = self.scene.output_name(id) => {
                    string_text(&name)
                }
                (None, Some(block)) => {
                    let pairs = self.pairs(block, depth + 1)?;
                    let pairs: String =
                        pairs.iter().map(|(key, value)| format!(", {key} = {value}")).collect();
                    format!("{{ type = {}{pairs} }}", string_text(&self.type_name(block)))
                }
            },
            Value::Path(path) if !path.as_os_str().is_empty() => string_text(
                &(self.path_text)(path).map_err(|error| error.with_param(param.name()))?,
            ),
            Value::Array(array) if array.as_bytes().len() > MOST_INLINE_ARRAY_BYTES => {
                format!(
                    "{{ file = \"{ARRAY_FILE}\", offset = {}, count = {} }}",
                    self.arrays.offset_of(array),
                    array.len()
                )
            }
            constant => scalar_text(param.kind(), constant),
        })
    }
}
