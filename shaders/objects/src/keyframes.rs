use scene_core::glam::{DQuat, DVec4};
use scene_core::prelude::*;

/// How the value goes from one key to the next.
#[derive(Configurable, Clone, Copy, Default, PartialEq)]
enum Interpolation {
    /// It jumps at each key.
    Step,
    /// At a steady speed.
    #[default]
    Linear,
    /// Along a cubic Hermite spline.
    Cubic,
}

/// What the value does before the first key and after the last.
#[derive(Configurable, Clone, Copy, Default, PartialEq)]
enum Outside {
    /// It stays at the nearest key.
    #[default]
    Hold,
    /// The keys play again and again.
    Repeat,
    /// It goes on at the speed that it had.
    Extend,
}

/// Animates a number, switch, colour, vector, point or rotation through values at given times.
#[derive(Configurable)]
#[block(name = "keyframes", version = 1, role = Controller, init = Self::prepare)]
struct Keyframes {
    /// The time of each key, in rising order. Two keys at one time make a jump.
    #[param(unit = "s")]
    times: Vec<f64>,
    /// The value at each key, of one to four numbers.
    values: Vec<Channels>,
    /// How the value goes from one key to the next.
    interpolation: Interpolation,
    /// For cubic keys, the change per second on arriving at each. Left out, it is that of
    /// `out_tangents`, or else the slope between the key's neighbours and zero at both ends.
    #[param(condition = interpolation == "cubic")]
    in_tangents: Vec<Channels>,
    /// For cubic keys, the change per second on leaving each. Left out, it is as on arriving.
    #[param(condition = interpolation == "cubic")]
    out_tangents: Vec<Channels>,
    /// The values are quaternions (x, y, z, w), which turn the short way at a steady speed.
    quaternion: bool,
    /// What the value does before the first key and after the last.
    outside: Outside,
    #[param(skip)]
    keys: Vec<Key>,
}

struct Key {
    value: DVec4,
    arriving: DVec4,
    leaving: DVec4,
}

fn widen(channels: &Channels) -> DVec4 {
    DVec4::from_array(std::array::from_fn(|at| channels.get(at).copied().map_or(0.0, f64::from)))
}

impl Keyframes {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        self.check()?;
        let mut values: Vec<DVec4> = self.values.iter().map(widen).collect();
        let has_tangents = !(self.in_tangents.is_empty() && self.out_tangents.is_empty());
        // Given tangents belong to the quaternions as they are written.
        if self.quaternion && !has_tangents {
            let mut previous = values[0];
            for value in &mut values {
                *value = value.normalize() * 1f64.copysign(value.dot(previous));
                previous = *value;
            }
        }
        let key = |at: usize| {
            let (arriving, leaving) = (self.in_tangents.get(at), self.out_tangents.get(at));
            let tangent = |given: Option<&Channels>| given.map_or(self.slope(&values, at), widen);
            let (arriving, leaving) = (arriving.or(leaving), leaving.or(arriving));
            Key { value: values[at], arriving: tangent(arriving), leaving: tangent(leaving) }
        };
        self.keys = (0..values.len()).map(key).collect();
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let refuse = |param, message: String| Err(Error::invalid(message).with_param(param));
        let keys = self.times.len();
        let Some(width) = self.values.first().map(|value| value.len()) else {
            return refuse("values", "there must be at least one key".into());
        };
        let tangents = [("in_tangents", &self.in_tangents), ("out_tangents", &self.out_tangents)];
        let mut tangents = tangents.into_iter().filter(|(_, list)| !list.is_empty()).peekable();
        if let Some((param, _)) = tangents.peek()
            && self.interpolation != Interpolation::Cubic
        {
            return refuse(param, "only `interpolation = \"cubic\"` has tangents".into());
        }
        for (param, list) in [("values", &self.values)].into_iter().chain(tangents) {
            if list.len() != keys {
                return refuse(param, format!("there are {} of them for {keys} times", list.len()));
            }
            if let Some(key) = list.iter().position(|value| value.len() != width) {
                let count = list[key].len();
                return refuse(param, format!("key {key} has {count} numbers, not {width}"));
            }
        }
        if let Some(pair) = self.times.windows(2).find(|pair| pair[1] < pair[0]) {
            return refuse("times", format!("they must rise, but {} follows {}", pair[1], pair[0]));
        }
        let is_rotation = |value: &Channels| width == 4 && widen(value) != DVec4::ZERO;
        match self.values.iter().position(|value| self.quaternion && !is_rotation(value)) {
            Some(key) => refuse("values", format!("key {key} is no quaternion (x, y, z, w)")),
            None => Ok(()),
        }
    }

    /// The Catmull-Rom tangent. It is zero at a jump, and at the ends if the value is held there.
    fn slope(&self, values: &[DVec4], at: usize) -> DVec4 {
        let last = values.len() - 1;
        let step = |from: usize| (values[from + 1] - values[from], self.span(from));
        let (before, after) = match self.outside {
            _ if at > 0 && at < last => (step(at - 1), step(at)),
            Outside::Repeat if last > 0 && values[0] == values[last] => (step(last - 1), step(0)),
            Outside::Extend if last > 0 => (step(at.min(last - 1)), step(at.min(last - 1))),
            _ => return DVec4::ZERO,
        };
        if before.1.min(after.1) > 0.0 {
            (before.0 + after.0) / (before.1 + after.1)
        } else {
            DVec4::ZERO
        }
    }

    fn span(&self, from: usize) -> f64 {
        self.times[from + 1] - self.times[from]
    }

    fn evaluate(&self, time: f64) -> DVec4 {
        let last = self.keys.len() - 1;
        let (start, end) = (self.times[0], self.times[last]);
        let time = match self.outside {
            Outside::Repeat if end > start => start + (time - start).rem_euclid(end - start),
            _ => time,
        };
        // Compared as `f32`, in which model files store key times, so that a key on a frame is not
        // missed by rounding.
        let passed = self.times.partition_point(|&key| key as f32 <= time as f32);
        if (1..=last).contains(&passed) {
            return self.between(passed - 1, time.max(self.times[passed - 1]));
        }
        let nearest = passed.min(last);
        let (key, beyond) = (&self.keys[nearest], time - self.times[nearest]);
        let nearest_span = nearest.min(last.saturating_sub(1));
        match (self.outside, self.interpolation) {
            (Outside::Extend, Interpolation::Cubic) => {
                key.value + beyond * if passed == 0 { key.arriving } else { key.leaving }
            }
            (Outside::Extend, Interpolation::Linear)
                if last > 0 && self.span(nearest_span) > 0.0 =>
            {
                self.between(nearest_span, time)
            }
            _ => key.value,
        }
    }

    fn between(&self, from: usize, time: f64) -> DVec4 {
        let (first, second, span) = (&self.keys[from], &self.keys[from + 1], self.span(from));
        let amount = (time - self.times[from]) / span;
        match self.interpolation {
            Interpolation::Step => first.value,
            Interpolation::Linear if self.quaternion => {
                let [first, second] = [first, second].map(|key| DQuat::from_vec4(key.value));
                let turn = (second * first.inverse()).to_scaled_axis();
                (DQuat::from_scaled_axis(turn * amount) * first).into()
            }
            Interpolation::Linear => first.value + (second.value - first.value) * amount,
            Interpolation::Cubic => {
                let slopes = [first.leaving * span, second.arriving * span];
                hermite([first.value, second.value], slopes, amount)
            }
        }
    }
}

/// Written from the first value, so that equal keys with flat tangents give exactly that value.
fn hermite(ends: [DVec4; 2], slopes: [DVec4; 2], t: f64) -> DVec4 {
    let rest = 1.0 - t;
    ends[0]
        + (ends[1] - ends[0]) * (t * t * (3.0 - 2.0 * t))
        + (slopes[0] * rest - slopes[1] * t) * (t * rest)
}

impl Controller for Keyframes {
    fn value(&self, time: f64) -> Channels {
        let value = self.evaluate(time);
        let value = if self.quaternion { value.normalize_or(DVec4::W) } else { value };
        self.values[0].map(|channel, _| value[channel] as f32)
    }
}
