//! What operations edit with. It takes `BlockId`s, since addresses change as blocks get names and
//! parents.

use scene_core::{BlockId, Error, Kind, Param, Result, Scene, Value};

use super::outcome::Outcome;
use crate::document::{Action, Address, Addresses, Draft, Edit, Key, Transaction, gone, title};
use crate::hierarchy::{Pose, linked, placer_of};
use crate::paint::Viewport;

pub struct Editor<'a, 'd> {
    pub transaction: &'a mut Transaction<'d>,
    pub viewport: Result<Viewport>,
    pub seconds: f64,
    pub outcome: Outcome,
}

impl Editor<'_, '_> {
    pub fn scene(&self) -> &Scene {
        self.transaction.scene()
    }

    /// Labels the command for Undo, unless an enclosing operation already has.
    pub fn describe(&mut self, verb: &str, id: BlockId) {
        let label = format!("{verb} {}", title(self.scene(), id));
        self.transaction.label.get_or_insert(label);
    }

    pub fn address(&self, id: BlockId) -> Result<Address> {
        Addresses::new(self.scene()).of(id).ok_or_else(gone)
    }

    /// Of the parameter that `names` lead to, through blocks that may have names or may be implied.
    pub fn param_at(&self, id: BlockId, names: &[&str]) -> Result<Address> {
        if let [first, rest @ ..] = names
            && let Some(next) = linked(self.scene(), id, first).filter(|_| !rest.is_empty())
        {
            return self.param_at(next, rest);
        }
        let keys: Vec<_> = names.iter().map(|&name| Key(name.to_owned(), None)).collect();
        Ok(self.address(id)?.along(&keys))
    }

    pub fn make(&mut self, at: Address, action: Action) -> Result<()> {
        self.transaction.make(Edit { at, action })
    }

    pub fn connect(&mut self, id: BlockId, names: &[&str], target: BlockId) -> Result<()> {
        let name = self.ensure_name(target)?;
        self.make(self.param_at(id, names)?, Action::Set(Draft::Named(name)))
    }

    /// Sets a constant. It does not take the place of an animation.
    pub fn set(&mut self, id: BlockId, names: &[&str], value: impl Into<Value>) -> Result<()> {
        let at = self.undriven(id, names)?;
        self.make(at, Action::Set(Draft::constant(value)))
    }

    pub fn reset(&mut self, id: BlockId, names: &[&str]) -> Result<()> {
        let at = self.param_at(id, names)?;
        let is_set = at.last_hop(self.scene())?.stored(self.scene()).is_some();
        if is_set { self.make(at, Action::Reset) } else { Ok(()) }
    }

    pub fn undriven(&self, id: BlockId, names: &[&str]) -> Result<Address> {
        let at = self.param_at(id, names)?;
        let Some(driver) = at.value(self.scene())?.as_link() else { return Ok(at) };
        let driver = title(self.scene(), driver);
        Err(Error::invalid(format!("`{at}` is driven by `{driver}`"))
            .with_help("edit that, or disconnect it"))
    }

    /// Makes a block under `stem`, with a number if that is taken.
    pub fn create(&mut self, stem: &str, draft: Draft) -> Result<BlockId> {
        let name = self.vacant_name(stem);
        self.make(Address::named(&name), Action::Create(draft))?;
        self.scene().find(&name)
    }

    /// See [`placer_of`].
    pub fn placer(&self, id: BlockId) -> Result<BlockId> {
        let unplaced = || format!("`{}` has no place in the scene", title(self.scene(), id));
        placer_of(self.scene(), id).ok_or_else(|| Error::invalid(unplaced()))
    }

    /// Where the block was as the operation began.
    pub fn pose(&self, id: BlockId) -> Result<Pose> {
        Pose::of(self.scene(), self.transaction.snapshot()?, id, self.seconds)
    }

    /// The block's float parameters that have this unit, apply and are not zero, with their values.
    pub fn params_with_unit(&self, id: BlockId, unit: &str) -> Result<Vec<(Param, f32)>> {
        let block = self.scene().block(id)?;
        let params = block.factory().params();
        let value_of =
            |param| crate::document::stored(block, param).unwrap_or(param.default_value());
        let params_with_unit = params.iter().filter(|param| {
            param.unit() == Some(unit)
                && *param.kind().constant() == Kind::Float
                && param.condition().is_none_or(|it| it.holds(params, value_of))
        });
        let numbers =
            params_with_unit.filter_map(|it| Some((it.clone(), value_of(it).as_number()? as f32)));
        Ok(numbers.filter(|(_, number)| *number != 0.0).collect())
    }
}

/// The number with the fewest digits that is within about `tolerance` of `number`.
pub fn rounded(number: f32, tolerance: f32) -> f32 {
    let step = 10f64.powf(f64::from(tolerance).log10().floor());
    let rounded = ((f64::from(number) / step).round() * step) as f32;
    // Adding zero takes the sign off a zero.
    if rounded.is_finite() { rounded + 0.0 } else { number }
}
