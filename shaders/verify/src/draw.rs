//! Generates random values for a parameter from its declared kind and range.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lobes::check::Random;
use scene_core::prelude::*;
use scene_core::{AnyArray, ElementKind, Kind, Param};

use crate::fixtures;

/// How many blocks deep a drawn connection goes.
const DEEPEST: u32 = 2;

/// The strings that are drawn, and the keys of maps.
const KEYS: [&str; 3] = ["color", "uv1", "é \"1\""];

#[derive(Clone, Copy)]
pub enum End {
    Low,
    High,
}

pub struct Generator {
    pub registry: Registry,
    pub files: Vec<PathBuf>,
    pub random: Random,
    /// Lists drawn together get one length, since they often go in pairs.
    pub list_length: usize,
    /// Makes every number an end of its range.
    pub end: Option<End>,
}

impl Generator {
    pub fn below(&mut self, count: usize) -> usize {
        (self.random.number() * count as f32) as usize
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.random.number() < probability
    }

    fn one_of<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.below(options.len())).cloned()
    }

    /// A value for `param`, unless nothing can be connected to it.
    pub fn value(&mut self, param: &Param, depth: u32) -> Option<Value> {
        let element = match (param.kind(), param.element()) {
            (_, Some(element)) => element,
            (Kind::Struct(_), _) => return Some(Value::Table(self.fields(param, depth))),
            (Kind::Choice(variants), _) => {
                let variant = &variants[self.below(variants.len())];
                let mut fields = self.fields(variant, depth);
                fields.insert("type".into(), variant.name().into());
                return Some(Value::Table(fields));
            }
            _ => return self.leaf(param, depth),
        };
        let fixed = if let Kind::List(_, length) = param.kind() { *length } else { None };
        let mut elements = (0..fixed.unwrap_or(self.list_length))
            .map(|_| self.value(element, depth))
            .collect::<Option<Vec<_>>>()?;
        if !param.is_list() {
            return Some(Value::Table(KEYS.map(String::from).into_iter().zip(elements).collect()));
        }
        // Times and positions must rise, and other lists do not mind.
        elements
            .sort_by(|a, b| a.as_number().unwrap_or(0.0).total_cmp(&b.as_number().unwrap_or(0.0)));
        Some(Value::List(elements))
    }

    /// A field stays at its default now and then, and whenever its check refuses what was drawn.
    fn fields(&mut self, owner: &Param, depth: u32) -> BTreeMap<String, Value> {
        let field = |field: &Param| {
            let is_drawn = field.is_required() || self.end.is_some() || self.chance(0.8);
            let value = is_drawn.then(|| self.value(field, depth))??;
            Some((field.name().to_owned(), field.accept(value).ok()?))
        };
        owner.fields().iter().filter_map(field).collect()
    }

    fn leaf(&mut self, param: &Param, depth: u32) -> Option<Value> {
        match param.kind() {
            Kind::SurfacePort if self.end.is_some() || self.chance(0.8) => {
                let name = if self.chance(0.5) { fixtures::VEIL } else { fixtures::LAMBERTIAN };
                self.registry.create(name).ok().map(Value::from)
            }
            Kind::Input(_) if self.chance(0.25) => self.pattern(param),
            Kind::Ref(_) => self.block(param, depth).map(Value::from),
            _ => self.constant(param),
        }
    }

    fn pattern(&mut self, param: &Param) -> Option<Value> {
        let mut pattern = self.registry.create(fixtures::PATTERN).ok()?;
        for end in ["low", "high"] {
            let constant = match self.constant(param)? {
                Value::Bool(switch) => f32::from(switch).into(),
                Value::Vector2(vector) => vector.extend(0.0).into(),
                other => other,
            };
            pattern
                .set(
                    end,
                    constant.as_channels().map_or(constant, |channels| channels.to_vec().into()),
                )
                .ok()?;
        }
        Some(pattern.into())
    }

    fn block(&mut self, param: &Param, depth: u32) -> Option<Block> {
        let registry = self.registry.clone();
        let fitting: Vec<_> = registry
            .factories()
            .filter(|factory| param.connects_to(factory))
            .map(|factory| factory.name())
            .collect();
        let fixture = [
            fixtures::PATCH,
            fixtures::PATTERN,
            fixtures::PICTURE,
            fixtures::VEIL,
            fixtures::LAMBERTIAN,
        ]
        .into_iter()
        .find(|fixture| fitting.contains(fixture) && self.chance(0.7));
        let name = fixture.or_else(|| self.one_of(&fitting).filter(|_| depth < DEEPEST))?;
        let mut block = registry.create_bare(name).ok()?;
        // Other parameters stay at their defaults, so that a fault in that type is not blamed on
        // the type under test.
        for inner in registry.factory(name).ok()?.params().iter() {
            if inner.is_required()
                || (matches!(inner.innermost().kind(), Kind::Array(_) | Kind::String)
                    && self.chance(0.3))
            {
                block.set(inner.name(), self.value(inner, depth + 1)?).ok()?;
            }
        }
        Some(block)
    }

    fn constant(&mut self, param: &Param) -> Option<Value> {
        Some(match param.kind().constant() {
            Kind::Bool => self.chance(0.5).into(),
            Kind::Int => self.int(param).into(),
            Kind::Float | Kind::Double => self.float(param).into(),
            Kind::Color => Color::from([(); 3].map(|()| self.within(param, 0.0, 1.0))).into(),
            Kind::Vector2 => Vec2::from([(); 2].map(|()| self.float(param))).into(),
            Kind::Vector => Vec3::from([(); 3].map(|()| self.float(param))).into(),
            Kind::Point => Point::from([(); 3].map(|()| self.float(param))).into(),
            Kind::Rotation => rotation(&mut self.random).into(),
            Kind::Channels => Channels::from(self.float(param)).into(),
            Kind::Transform => placement(&mut self.random).into(),
            Kind::String => self.one_of(&KEYS)?.into(),
            Kind::Path => self.one_of(&self.files.clone())?.into(),
            Kind::Array(element) => self.array(param, *element)?.into(),
            _ => return None,
        })
    }

    /// Ints are mostly counts, so they stay near the low end to keep the work small.
    fn int(&mut self, param: &Param) -> i64 {
        let default = param.default_value().as_number().unwrap_or(0.0);
        let least = param.min().unwrap_or(default.min(0.0) - 4.0).ceil();
        let most = param.max().unwrap_or(f64::MAX).min(default.max(least) + 3.0).max(least);
        (least + f64::from(self.random.number()) * (most - least + 1.0)).floor().min(most) as i64
    }

    /// Where the range has no declared bound, it reaches three times the default.
    fn float(&mut self, param: &Param) -> f32 {
        let reach = 3.0
            * param
                .default_value()
                .as_number()
                .map_or(1.0, |default| default.abs() as f32)
                .max(1.0);
        let (low, high) = (
            param.min().map_or(-reach, |min| min as f32),
            param.max().map_or(reach, |max| max as f32),
        );
        self.within(param, low.min(high - reach), high.max(low + reach))
    }

    /// From `low` to `high` as far as the declared range allows, with the ends and zero often.
    fn within(&mut self, param: &Param, low: f32, high: f32) -> f32 {
        let allowed = |number: f32| {
            number
                .max(param.min().unwrap_or(f64::MIN) as f32)
                .min(param.max().unwrap_or(f64::MAX) as f32)
        };
        let (low, high) = (allowed(low), allowed(high));
        allowed(match (self.end, self.below(12)) {
            (Some(End::Low), _) | (None, 0) => low,
            (Some(End::High), _) | (None, 1) => high,
            (None, 2) => 0.0,
            _ => low + (high - low) * self.random.number(),
        })
    }

    fn array(&mut self, param: &Param, element: ElementKind) -> Option<AnyArray> {
        let count = fixtures::VERTICES;
        let bytes = match element {
            ElementKind::Byte => fixtures::picture(),
            // As indices these fit the other arrays, and the first alone is a count of them all.
            ElementKind::Index => {
                let indices = match self.below(3) {
                    0 => vec![count as u32],
                    1 => vec![0; count],
                    _ => (0..count).map(|_| self.below(count) as u32).collect(),
                };
                return Some(Array::from(indices).into());
            }
            _ => {
                let low = if element == ElementKind::Float { 0.0 } else { -1.0 };
                let floats = count * element.size() / size_of::<f32>();
                (0..floats).flat_map(|_| self.within(param, low, 1.0).to_ne_bytes()).collect()
            }
        };
        AnyArray::from_bytes(element, &bytes)
    }
}

fn rotation(random: &mut Random) -> Quat {
    Quat::from_axis_angle(random.direction(), random.number() * std::f32::consts::TAU)
}

/// Any turn and a small move, with an even scale.
pub fn placement(random: &mut Random) -> Transform {
    Transform::from_parts(Vec3::splat(0.5 + random.number()), rotation(random), random.direction())
}
