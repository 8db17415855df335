//! Wires in the render tree. A block that loses its last wire stays, with a name.

use scene_core::{BlockId, Error, Kind, NamedOutput, Result, Scene, Value};
use serde::Deserialize;

use super::Editor;
use crate::document::{Action, Address, Draft, Key, gone};

/// A block's own value, or one of its named outputs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub at: Address,
    output: Option<String>,
}

/// An input, held by its owner's id, since naming a block changes addresses.
struct Port {
    owner: BlockId,
    keys: Vec<Key>,
    /// The block that is wired to it.
    source: Option<BlockId>,
}

impl Port {
    fn of(scene: &Scene, at: &Address) -> Result<Self> {
        let hops = at.hops(scene)?;
        let first = hops.iter().rposition(|hop| hop.part.is_none()).unwrap_or_default();
        let behind_output =
            |id| scene.block(id).ok().and_then(NamedOutput::parts).map_or(id, |(source, _)| source);
        let source = at.value(scene)?.as_link().map(behind_output);
        Ok(Self {
            owner: hops[first].owner.ok_or_else(gone)?,
            keys: at.path[first..].to_vec(),
            source,
        })
    }
}

impl Editor<'_, '_> {
    /// Gives the block that the wire comes from.
    pub fn wire(
        &mut self,
        from: Source,
        to: Option<Address>,
        off: Option<Address>,
    ) -> Result<BlockId> {
        let (scene, source) = (self.scene(), from.at.block(self.scene())?);
        if to == off {
            return Ok(source);
        }
        if let Some(output) = &from.output {
            scene.block(source)?.factory().outputs().named(output)?;
        }
        let [to, off] = [to, off].map(|at| at.map(|at| Port::of(scene, &at)).transpose());
        let (to, off) = (to?, off?);
        self.describe(if to.is_some() { "Connect" } else { "Disconnect" }, source);
        let name = self.ensure_name(source)?;
        if let Some(input) = to {
            input.source.map(|old| self.ensure_name(old)).transpose()?;
            let draft = match &from.output {
                Some(output) => Draft::output(&name, output),
                None => Draft::Named(name),
            };
            self.make(self.address(input.owner)?.along(&input.keys), Action::Set(draft))?;
        }
        if let Some(input) = off {
            self.disconnect(self.address(input.owner)?.along(&input.keys))?;
        }
        Ok(source)
    }

    /// Goes back to the constant that was there or to the default, or takes a child out of its list.
    pub fn disconnect(&mut self, at: Address) -> Result<()> {
        let hop = at.last_hop(self.scene())?;
        let (param, covered) = (hop.end(), self.transaction.document().covered_at(&at));
        let is_reference = matches!(param.kind(), Kind::Ref(_));
        let action = match (covered, hop.index) {
            (Some(constant), _) => Action::Set(constant.clone()),
            (None, Some(_)) if param.holds() => Action::Remove,
            // An element stays, since other lists or a mesh's faces may count on the order.
            (None, Some(_)) if !is_reference => {
                Action::Set(Draft::Constant(match param.default_value() {
                    Value::None => 0.0.into(),
                    default => default.clone(),
                }))
            }
            (None, None) if !param.is_required() => Action::Reset,
            _ => return Err(Error::invalid(format!("`{at}` needs a block"))),
        };
        self.make(at, action)
    }
}
