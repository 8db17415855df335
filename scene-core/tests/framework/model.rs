//! Random edits of a scene, beside a model that finds garbage by brute force.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scene_core::{BlockId, ErrorKind, Registry, Scene, Snapshot, Value};

use crate::support::{Link, empty_scene, events, link};

#[derive(Clone, Debug)]
enum Action {
    Create { named: bool },
    CreateInline(usize),
    Connect(usize, usize),
    Append(usize, usize),
    Disconnect(usize),
    Clear(usize),
    Set(usize, f32),
    Remove(usize),
    Snapshot,
    SaveAndLoad,
}

fn action() -> impl Strategy<Value = Action> {
    let pick = || 0..64_usize;
    prop_oneof![
        4 => any::<bool>().prop_map(|named| Action::Create { named }),
        2 => pick().prop_map(Action::CreateInline),
        4 => (pick(), pick()).prop_map(|(from, to)| Action::Connect(from, to)),
        4 => (pick(), pick()).prop_map(|(from, to)| Action::Append(from, to)),
        1 => pick().prop_map(Action::Disconnect),
        1 => pick().prop_map(Action::Clear),
        2 => (pick(), prop::num::f32::NORMAL | prop::num::f32::SUBNORMAL).prop_map(|(at, value)| Action::Set(at, value)),
        2 => pick().prop_map(Action::Remove),
        2 => Just(Action::Snapshot),
        1 => Just(Action::SaveAndLoad),
    ]
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Modelled {
    named: bool,
    value: f32,
    next: Option<i64>,
    others: Vec<i64>,
}

/// Blocks by their tag.
#[derive(Default)]
struct Model {
    blocks: BTreeMap<i64, Modelled>,
    /// Unnamed blocks that have never had a dependant.
    loose: BTreeSet<i64>,
}

impl Model {
    fn reachable(&self, roots: impl IntoIterator<Item = i64>) -> BTreeSet<i64> {
        let (mut seen, mut stack) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(tag) = stack.pop() {
            if seen.insert(tag) {
                stack.extend(self.blocks[&tag].next.iter().chain(&self.blocks[&tag].others));
            }
        }
        seen
    }

    fn collect(&mut self) {
        let named = self.blocks.iter().filter(|(_, block)| block.named).map(|(tag, _)| *tag);
        let live = self.reachable(named.chain(self.loose.iter().copied()));
        self.blocks.retain(|tag, _| live.contains(tag));
    }
}

struct Run {
    scene: Scene,
    model: Model,
    ids: BTreeMap<i64, BlockId>,
    snapshot: Option<Snapshot>,
    folder: tempfile::TempDir,
}

impl Run {
    fn tag_of(&self, id: BlockId) -> i64 {
        self.scene.get(id, "tag").unwrap().as_number().unwrap() as i64
    }

    fn links(&self) -> Vec<BlockId> {
        self.scene.blocks().filter(|&id| id != self.scene.settings()).collect()
    }

    fn act(&mut self, tag: i64, action: Action) {
        let tags: Vec<i64> = self.model.blocks.keys().copied().collect();
        let pick = |index: usize| tags[index % tags.len()];
        match action {
            Action::Create { named } => {
                let block = link(&self.scene, tag);
                if named {
                    self.scene.add(&format!("block {tag}"), block).unwrap();
                } else {
                    self.scene.add_unnamed(block).unwrap();
                    self.model.loose.insert(tag);
                }
                self.model.blocks.insert(tag, Modelled { named, ..Modelled::default() });
            }
            Action::Snapshot => self.check_snapshot(),
            Action::SaveAndLoad => self.save_and_load(),
            _ if tags.is_empty() => {}
            Action::CreateInline(at) => {
                self.scene.set(self.ids[&pick(at)], "next", link(&self.scene, tag)).unwrap();
                self.model.blocks.insert(tag, Modelled::default());
                self.modelled(pick(at)).next = Some(tag);
            }
            Action::Connect(from, to) | Action::Append(from, to) => {
                self.connect(pick(from), pick(to), matches!(action, Action::Append(..)));
            }
            Action::Disconnect(at) => {
                self.scene.reset(self.ids[&pick(at)], "next").unwrap();
                self.modelled(pick(at)).next = None;
            }
            Action::Clear(at) => {
                self.scene.clear(self.ids[&pick(at)], "others").unwrap();
                self.modelled(pick(at)).others.clear();
            }
            Action::Set(at, value) => {
                self.scene.set(self.ids[&pick(at)], "value", value).unwrap();
                self.modelled(pick(at)).value = value;
            }
            Action::Remove(at) => {
                self.scene.remove(self.ids[&pick(at)]).unwrap();
                self.modelled(pick(at)).named = false;
                self.model.loose.remove(&pick(at));
            }
        }
        self.model.collect();
    }

    fn modelled(&mut self, tag: i64) -> &mut Modelled {
        self.model.blocks.get_mut(&tag).unwrap()
    }

    fn connect(&mut self, from: i64, to: i64, appends: bool) {
        let (dependant, target) = (self.ids[&from], self.ids[&to]);
        let result = if appends {
            self.scene.push(dependant, "others", target)
        } else {
            self.scene.set(dependant, "next", target)
        };
        if self.model.reachable([to]).contains(&from) {
            return assert_eq!(result.unwrap_err().kind(), ErrorKind::Cycle);
        }
        result.unwrap();
        self.model.loose.remove(&to);
        if appends {
            self.modelled(from).others.push(to)
        } else {
            self.modelled(from).next = Some(to)
        }
    }

    fn save_and_load(&mut self) {
        let path = self.folder.path().join("scene.toml");
        self.scene.save(&path).unwrap();
        let text = std::fs::read_to_string(&path).unwrap();
        self.scene = Scene::load(Registry::linked().unwrap(), &path).unwrap().0;
        self.scene.save(&path).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        self.ids.clear();
    }

    fn check_snapshot(&mut self) {
        let snapshot = self.snapshot.insert(self.scene.snapshot().unwrap());
        let built = snapshot.blocks().filter_map(|instance| {
            let link = instance.downcast::<Link>()?;
            // A dependency must be the very instance that the snapshot has.
            assert!(
                instance
                    .dependencies()
                    .iter()
                    .all(|linked| snapshot.get(linked.id()).unwrap() == linked)
            );
            let (next, others) = (
                link.next.as_ref().map(|next| next.tag),
                link.others.iter().map(|other| other.tag).collect(),
            );
            Some((
                link.tag,
                Modelled { named: instance.name().is_some(), value: link.value, next, others },
            ))
        });
        assert_eq!(built.collect::<BTreeMap<_, _>>(), self.model.blocks);
    }

    fn check_scene(&mut self) {
        for (tag, &id) in &self.ids {
            assert_eq!(self.scene.contains(id), self.model.blocks.contains_key(tag));
        }
        let stored = self.links().into_iter().map(|id| {
            let get = |name| self.scene.get(id, name).unwrap();
            let tag = |value: &Value| value.as_link().map(|id| self.tag_of(id));
            for dependency in self.scene.dependencies(id).unwrap() {
                assert!(
                    self.scene.dependants(dependency).unwrap().any(|dependant| dependant == id)
                );
            }
            let modelled = Modelled {
                named: self.scene.name(id).unwrap().is_some(),
                value: get("value").as_number().unwrap() as f32,
                next: tag(&get("next")),
                others: get("others").elements().iter().filter_map(tag).collect(),
            };
            (self.tag_of(id), modelled)
        });
        assert_eq!(stored.collect::<BTreeMap<_, _>>(), self.model.blocks);
        assert_eq!(self.scene.block_count(), self.model.blocks.len() + 1);
        self.ids = self.links().into_iter().map(|id| (self.tag_of(id), id)).collect();
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_edits_leak_nothing_free_nothing_early_and_lose_no_value(actions in prop::collection::vec(action(), 1..80)) {
        events();
        let folder = tempfile::tempdir().unwrap();
        let mut run = Run { scene: empty_scene(), model: Model::default(), ids: BTreeMap::new(), snapshot: None, folder };
        for (tag, action) in (0..).zip(actions) {
            run.act(tag, action);
            run.check_scene();
        }
        run.check_snapshot();
        drop(run);
        let mut running = BTreeMap::<String, i32>::new();
        for event in events() {
            let (hook, tag) = event.split_once(' ').unwrap();
            let count = running.entry(tag.to_owned()).or_default();
            *count += if hook == "init" { 1 } else { -1 };
            prop_assert!(*count >= 0);
        }
        prop_assert!(running.values().all(|&count| count == 0));
    }
}
