//! Runs a duplicator at as many times of the shutter as its copies need, and joins them by key.

use std::collections::HashMap;
use std::rc::Rc;

use super::collector::{CallState, Collector, Resolver};
use super::lifetime::Lifetime;
use super::limits::check_keys;
use super::motion::{Motion, blend, blends_well, refine};
use super::object::{guarded, retimed};
use super::plan::Part;
use crate::block::Ref;
use crate::error::Result;
use crate::math::Transform;
use crate::roles::{Duplicates, Duplicator, Shutter};

const MOST_SEGMENTS: usize = 64;

/// How finely the shutter is cut to see when a copy without a lifetime comes or goes.
const PRESENCE_SEGMENTS: usize = 32;

/// Many copies get fewer segments, so that the product stays below this.
const MOST_SAMPLED_COPIES: usize = 4_000_000;

/// The copies at one time, sorted by key.
type Sample = Rc<Vec<Part>>;

pub struct Generated {
    pub parts: Vec<Part>,
    pub replacements: HashMap<String, u32>,
    pub is_animated: bool,
    /// Whether some copy turns too fast for the samples that there was room for.
    pub is_too_fast: bool,
}

pub fn generate(
    duplicator: &Ref<dyn Duplicator>,
    resolver: &mut dyn Resolver,
    shutter: Shutter,
    least_segments: usize,
) -> Result<Generated> {
    let source = duplicator.instance();
    let mut run = |duplicator: &Ref<dyn Duplicator>, state: &mut CallState, moment| {
        guarded(source, || {
            let mut out = Collector::new(resolver, state, shutter, moment);
            duplicator.generate(&mut Duplicates(&mut out))?;
            out.finish()
        })
    };
    let mut state = CallState::default();
    let mut parts = run(duplicator, &mut state, 0.0)?;
    let mut is_too_fast = false;
    if !shutter.is_instant() && (source.is_animated() || state.has_read_time.get()) {
        let first = Rc::new(parts);
        let room = (MOST_SAMPLED_COPIES / first.len().max(1)).clamp(1, MOST_SEGMENTS);
        let most = 1 << room.ilog2();
        let sample = |moment: f32| {
            let then = retimed(duplicator, shutter.time_at(moment))?;
            if moment == 0.0 || (then.instance() == source && !state.has_read_time.get()) {
                return Ok(first.clone());
            }
            let parts = run(&then, &mut state, moment)?;
            Ok(if parts == *first { first.clone() } else { Rc::new(parts) })
        };
        let keys = refine(least_segments, most, sample, are_enough)?;
        is_too_fast = keys.len() > most && turns_sharply(&keys);
        parts = if keys.iter().all(|key| Rc::ptr_eq(key, &first)) {
            drop(keys);
            Rc::unwrap_or_clone(first)
        } else {
            guarded(source, || join(&keys))?
        };
    }
    let is_animated = source.is_animated() || state.has_read_frame.get();
    Ok(Generated { parts, replacements: state.replacements, is_animated, is_too_fast })
}

/// The copy with `key`, which most often is at `guess`.
fn find(sample: &[Part], key: u64, guess: usize) -> Option<&Part> {
    let searched = || sample.binary_search_by_key(&key, |part| part.key).ok().map(|at| &sample[at]);
    sample.get(guess).filter(|part| part.key == key).or_else(searched)
}

/// Whether blending `keys` predicts the `samples` between them, for every copy.
fn are_enough(keys: &[Sample], samples: &[(f32, Sample)]) -> bool {
    let first = &keys[0];
    let all = || keys.iter().chain(samples.iter().map(|(_, sample)| sample));
    if all().all(|sample| Rc::ptr_eq(sample, first)) {
        return true;
    }
    let has_same_copies =
        |sample: &Sample| sample.iter().map(|part| part.key).eq(first.iter().map(|part| part.key));
    if keys.len() <= PRESENCE_SEGMENTS && !all().all(has_same_copies) {
        return false;
    }
    // The tolerance is relative to the mean travel at least. Otherwise one copy that barely moves,
    // such as a particle at the top of its arc, would force more samples for all.
    let travel = |(index, part): (usize, &Part)| {
        let end = find(&keys[keys.len() - 1], part.key, index).unwrap_or(part);
        f64::from(end.motion.at(0.0).translation().distance(part.motion.at(0.0).translation()))
    };
    let mean_path = first.iter().enumerate().map(travel).sum::<f64>() / first.len() as f64;
    let mut path = Vec::new();
    first.iter().enumerate().all(|(index, part)| {
        path.clear();
        path.extend(
            all()
                .filter_map(|sample| find(sample, part.key, index))
                .map(|part| part.motion.at(0.0)),
        );
        let truths =
            samples.iter().zip(path.iter().skip(keys.len())).map(|((at, _), &truth)| (*at, truth));
        path.len() < keys.len() + samples.len()
            || blends_well(keys.len(), |key| path[key], truths, mean_path as f32)
    })
}

/// Whether some copy turns by over 30° between every two keys. A single such turn may be a jump.
fn turns_sharply(keys: &[Sample]) -> bool {
    let is_sharp = |pair: &[Sample], index: usize, key: u64| {
        let [from, to] =
            [0, 1].map(|at| Some(find(&pair[at], key, index)?.motion.at(0.0).linear()));
        from.zip(to).is_some_and(|(from, to)| {
            (0..3).any(|axis| from.col(axis).normalize().dot(to.col(axis).normalize()) < 0.866)
        })
    };
    let mut copies = keys[0].iter().enumerate();
    copies.any(|(index, part)| keys.windows(2).all(|pair| is_sharp(pair, index, part.key)))
}

/// Gives each copy a motion and a lifetime from its place in each of the evenly spaced `samples`.
fn join(samples: &[Sample]) -> Result<Vec<Part>> {
    let mut keys: Vec<u64> = samples[0].iter().map(|part| part.key).collect();
    for pair in samples.windows(2) {
        let is_new = |(index, part): &(usize, &Part)| find(&pair[0], part.key, *index).is_none();
        keys.extend(pair[1].iter().enumerate().filter(is_new).map(|(_, part)| part.key));
    }
    keys.sort_unstable();
    keys.dedup();

    let (mut found, mut path, mut stored) = (Vec::new(), Vec::<Transform>::new(), 0);
    let mut parts = Vec::with_capacity(keys.len());
    for (index, key) in keys.into_iter().enumerate() {
        found.clear();
        found.extend(samples.iter().map(|sample| find(sample, key, index)));
        let Some(&earliest) = found.iter().flatten().next() else { continue };
        let mut part = earliest.clone();
        if found.iter().any(Option::is_none) {
            let nearest = |moment: f32| (moment * (found.len() - 1) as f32).round() as usize;
            let presence = Lifetime::search(|moment| found[nearest(moment)].is_some());
            part.lifetime = part.lifetime.intersect(presence);
        }
        // While it is absent, a copy waits where it was last or will first be.
        path.clear();
        path.extend(found.iter().scan(earliest, |latest, &now| {
            *latest = now.unwrap_or(latest);
            Some(latest.motion.at(0.0))
        }));
        if path.iter().any(|transform| *transform != path[0]) {
            part.motion =
                Motion::following(1, |moment| Ok(blend(path.len(), |at| path[at], moment)))?;
            stored += part.motion.keys().len() as u64;
            check_keys(stored)?;
        }
        parts.push(part);
    }
    Ok(parts)
}
