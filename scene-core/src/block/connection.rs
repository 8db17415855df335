//! Which block types a parameter can be connected to, and the error for one that does not fit.

use super::factory::BlockFactory;
use super::role_class::Controller;
use crate::config::{Kind, Param};
use crate::error::{Error, ErrorKind, Result};

impl Param {
    /// Whether a block of this type can be connected here, or to the elements of this list or map.
    pub fn connects_to(&self, factory: &BlockFactory) -> bool {
        self.innermost().is_driven_by(factory) || self.innermost().takes_as_block(factory)
    }

    /// Whether a block of this type would act here as a controller.
    pub(crate) fn is_driven_by(&self, factory: &BlockFactory) -> bool {
        self.kind().is_animatable()
            && factory.plays::<dyn Controller>()
            && !self.takes_as_block(factory)
    }

    fn takes_as_block(&self, factory: &BlockFactory) -> bool {
        match self.kind() {
            Kind::Ref(role) => factory.plays_role(*role),
            Kind::Input(_) => factory.is_shader(),
            Kind::SurfacePort => factory.fits_surface_port(),
            _ => false,
        }
    }

    pub(crate) fn check_connection(&self, factory: &BlockFactory) -> Result<()> {
        if self.is_driven_by(factory) || self.takes_as_block(factory) {
            return Ok(());
        }
        let (expected, category) = (self.kind().expectation(), factory.block_type().category());
        let message = format!("expected {expected}, found a `{}` ({category})", factory.name());
        let error = Error::new(ErrorKind::WrongType, message);
        if let Kind::Ref(role) = self.kind()
            && factory
                .roles()
                .chain(factory.implied_roles())
                .any(|played| played.is_namesake_of(role))
        {
            return Err(error.with_help(format!(
                "the role `{role}` works within one binary only, and cannot cross into or out of \
                 a plugin. Build both block types into the same plugin or program"
            )));
        }
        if !factory.outputs().is_empty()
            && matches!(self.kind(), Kind::Input(_) | Kind::SurfacePort)
        {
            return Err(error.with_help(factory.outputs_in_words()));
        }
        Err(match self.creates() {
            Some(created) => error.with_help(format!(
                "this takes a `{created}`, whose own parameters are set as `{}.NAME`",
                self.name()
            )),
            None => error,
        })
    }
}
