//! Block types and their factories, blocks as stored values, and blocks once initialised.

mod block_type;
mod build;
mod connection;
mod edit;
mod factory;
mod id;
mod instance;
mod migration;
mod reference;
mod registry;
mod retime;
mod role_class;
mod stored;

pub use block_type::BlockType;
pub use build::MOST_SHADER_DEPTH;
pub(crate) use build::{Identity, Recipe};
pub(crate) use factory::Settled;
pub use factory::{BlockFactory, FactoryBuilder, Registrable};
pub use id::BlockId;
pub(crate) use id::unique_number;
pub use instance::Instance;
pub(crate) use instance::{Label, Original};
pub use migration::Stored;
pub use reference::Ref;
pub use registry::{Registration, Registry};
pub(crate) use retime::Retimer;
pub use role_class::{Controller, Object};
pub(crate) use role_class::{RoleClass, RoleClassEntry};
pub use stored::Block;
