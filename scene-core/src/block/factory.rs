//! The description of a block type, which makes its instances, and the builder of one.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use super::block_type::BlockType;
use super::migration::{Migration, Stored};
use super::role_class::{Object, RoleClass};
use crate::config::{AnyRole, Configurable, Init, Param, Params, RoleId, Rows, Value, is_word};
use crate::error::{Error, ErrorKind, Result};

/// Values that their parameters have accepted, each with its row in the table, in the order of the rows.
pub(crate) type Settled = Vec<(usize, Value)>;
type Make = Box<dyn Fn(Settled, &mut Init) -> Result<Arc<AnyRole>> + Send + Sync>;
type Cast<R> = Box<dyn Fn(Arc<AnyRole>) -> Option<Arc<R>> + Send + Sync>;

/// A type that knows its own factory. `#[block(...)]` on the derive implements it.
#[diagnostic::on_unimplemented(note = "add `#[block(name = \"...\")]` to the struct `{Self}`")]
pub trait Registrable: Configurable + Send + Sync {
    /// Describes the type for a [`Registry`](crate::Registry).
    fn factory() -> BlockFactory;
}

/// Describes one block type and makes its instances.
pub struct BlockFactory {
    name: String,
    doc: String,
    version: u32,
    origin: String,
    block_type: BlockType,
    params: Params,
    outputs: Params,
    passes: Vec<String>,
    /// The declared roles come first. Each has a `Cast` to it.
    roles: Vec<(RoleId, Box<dyn Any + Send + Sync>)>,
    declared_roles: usize,
    classes: Vec<RoleClass>,
    flaw: Option<Error>,
    library: Option<Arc<Path>>,
    pub(super) migration: Option<Migration>,
    pub(crate) make: Make,
    pub(super) exit: fn(&mut AnyRole),
}

impl BlockFactory {
    /// Starts to describe `T` by hand, as the block type called `name`.
    pub fn builder<T: Configurable + Send + Sync>(name: &str) -> FactoryBuilder<T> {
        let table = Rows::of::<T>();
        let make = move |values: Settled, init: &mut Init| {
            let mut object = T::with_defaults();
            table.store(&mut object, values)?;
            table.init(&mut object, init).map(|()| object)
        };
        let exit = |object: &mut AnyRole| object.downcast_mut().map_or((), T::exit);
        let mut builder = FactoryBuilder::new(name, table.params().clone(), make, exit);
        builder.factory.flaw = table.check().err();
        builder.with_doc(T::doc())
    }

    /// The name that files and calls use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The help for the type.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// The version of the type's code, which saved scenes record.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The crate or plugin that defines it.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The plugin that it was loaded from. That is among the [files](crate::Instance::files) of its blocks.
    pub fn library(&self) -> Option<&Path> {
        self.library.as_deref()
    }

    pub(crate) fn depend_on_library(&mut self, path: Arc<Path>) {
        self.library = Some(path);
    }

    /// Its identity.
    pub fn block_type(&self) -> &BlockType {
        &self.block_type
    }

    /// Its regist table.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The table of its named [outputs](crate::Outputs).
    pub fn outputs(&self) -> &Params {
        &self.outputs
    }

    pub(crate) fn output_row(&self, name: &str) -> Result<usize> {
        let is_named = |output: &Param| output.names().any(|known| known == name);
        self.outputs.iter().position(is_named).ok_or_else(|| {
            let message = format!("a `{}` has no output `{name}`", self.name);
            Error::new(ErrorKind::UnknownName, message).with_help(self.outputs_in_words())
        })
    }

    pub(super) fn outputs_in_words(&self) -> String {
        let names = Vec::from_iter(self.outputs.iter().map(|it| format!("`{}`", it.name())));
        match names.is_empty() {
            true => "it has no named outputs".to_owned(),
            false => format!("it has {}, each written as `BLOCK.OUTPUT`", names.join(", ")),
        }
    }

    /// The names of the passes that it [writes](crate::State::write).
    pub fn passes(&self) -> &[String] {
        &self.passes
    }

    /// The roles that it declares.
    pub fn roles(&self) -> impl ExactSizeIterator<Item = RoleId> {
        self.roles[..self.declared_roles].iter().map(|(role, _)| *role)
    }

    /// Whether a `Ref<R>` accepts it.
    pub fn plays<R: ?Sized + 'static>(&self) -> bool {
        self.plays_role(RoleId::of::<R>())
    }

    /// Whether a reference to `role` accepts it.
    pub fn plays_role(&self, role: RoleId) -> bool {
        self.roles.iter().any(|(played, _)| *played == role)
    }

    /// Whether it is a shader of any type.
    pub fn is_shader(&self) -> bool {
        self.classes.iter().any(|class| matches!(class, RoleClass::Shader(_)))
    }

    pub(super) fn fits_surface_port(&self) -> bool {
        self.classes.iter().any(|class| matches!(class, RoleClass::Shader(_) | RoleClass::Surface))
    }

    /// Whether its blocks call those that they depend on.
    pub(super) fn is_recursive(&self) -> bool {
        self.classes.iter().any(|class| !matches!(class, RoleClass::Object))
    }

    /// Whether `object` is a shader whose result depends on its inputs alone.
    pub(super) fn ignores_state(&self, object: &Arc<AnyRole>) -> bool {
        let varies = |class: &_| matches!(class, RoleClass::Shader(varies) if varies(self, object));
        self.is_shader() && self.passes.is_empty() && !self.classes.iter().any(varies)
    }

    /// The roles that it plays without declaring them, such as its own struct.
    pub(crate) fn implied_roles(&self) -> impl Iterator<Item = RoleId> {
        self.roles[self.declared_roles..].iter().map(|(role, _)| *role)
    }

    /// Adds an implied role that only code within a plugin can use.
    pub(crate) fn imply_foreign_role(&mut self, role: RoleId) {
        self.roles.push((role, Box::new(())));
    }

    pub(crate) fn cast<R: ?Sized + 'static>(&self, object: &Arc<AnyRole>) -> Option<Arc<R>> {
        let (_, cast) = self.roles.iter().find(|(role, _)| *role == RoleId::of::<R>())?;
        cast.downcast_ref::<Cast<R>>()?(Arc::clone(object))
    }

    /// Refuses a declaration that cannot work.
    pub(super) fn check(&self) -> Result<()> {
        let misnamed = || Error::invalid("its name must be a word of letters, digits and `_`");
        let flaw = if is_word(&self.name) { self.flaw.clone() } else { Some(misnamed()) };
        let label = format!("the block type `{}` from `{}`", self.name, self.origin);
        flaw.map_or(Ok(()), |flaw| Err(flaw.with_block(label)))
    }
}

impl PartialEq for BlockFactory {
    fn eq(&self, other: &Self) -> bool {
        self.block_type == other.block_type
    }
}

impl fmt::Debug for BlockFactory {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "BlockFactory({})", self.name)
    }
}

/// A [`BlockFactory`] for the struct `T` in the making.
pub struct FactoryBuilder<T> {
    factory: BlockFactory,
    category: Option<String>,
    /// The role through which its outputs are read.
    outputs: Option<(RoleId, Box<dyn Any + Send + Sync>)>,
    id: Option<(u32, u32)>,
    object: PhantomData<fn() -> T>,
}

impl<T: Send + Sync + 'static> FactoryBuilder<T> {
    /// A type whose table is not that of a Rust struct.
    pub(crate) fn new(
        name: &str,
        params: Params,
        make: impl Fn(Settled, &mut Init) -> Result<T> + Send + Sync + 'static,
        exit: fn(&mut AnyRole),
    ) -> Self {
        let factory = BlockFactory {
            name: name.to_owned(),
            doc: String::new(),
            version: 1,
            origin: std::any::type_name::<T>().split("::").next().unwrap_or_default().to_owned(),
            block_type: BlockType::new("", 0, 0),
            flaw: params.check().err(),
            params,
            outputs: Params::default(),
            passes: Vec::new(),
            roles: Vec::new(),
            declared_roles: 0,
            classes: Vec::new(),
            library: None,
            migration: None,
            make: Box::new(move |values, init| Ok(Arc::new(make(values, init)?))),
            exit,
        };
        Self { factory, category: None, outputs: None, id: None, object: PhantomData }
    }

    /// Declares a role. Write `with_role::<dyn Light>(|block| block)`.
    pub fn with_role<R: ?Sized + 'static>(mut self, coerce: fn(Arc<T>) -> Arc<R>) -> Self {
        self.factory.roles.push(Self::role(coerce));
        self
    }

    fn role<R: ?Sized + 'static>(
        coerce: fn(Arc<T>) -> Arc<R>,
    ) -> (RoleId, Box<dyn Any + Send + Sync>) {
        let cast: Cast<R> = Box::new(move |object| object.downcast().ok().map(coerce));
        (RoleId::of::<R>(), Box::new(cast))
    }

    pub(crate) fn with_output_table<R: ?Sized + 'static>(
        mut self,
        outputs: Params,
        coerce: fn(Arc<T>) -> Arc<R>,
    ) -> Self {
        (self.factory.outputs, self.outputs) = (outputs, Some(Self::role(coerce)));
        self
    }

    pub(crate) fn with_flaw(mut self, flaw: Option<Error>) -> Self {
        self.factory.flaw = self.factory.flaw.or(flaw);
        self
    }

    /// Declares a pass that it [writes](crate::State::write).
    pub fn with_pass(mut self, name: &str) -> Self {
        self.factory.passes.push(name.to_owned());
        let message = || format!("the pass `{name}` must be named by letters, digits and `_`");
        self.with_flaw((!is_word(name)).then(|| Error::invalid(message())))
    }

    /// Declares a role that only code within a plugin can use.
    pub(crate) fn with_foreign_role(mut self, role: RoleId) -> Self {
        self.factory.imply_foreign_role(role);
        self
    }

    /// Gives the type its help.
    pub fn with_doc(mut self, doc: &str) -> Self {
        doc.clone_into(&mut self.factory.doc);
        self
    }

    /// Gives the code a version other than 1.
    pub fn with_version(mut self, version: u32) -> Self {
        self.factory.version = version;
        self
    }

    /// Gives the function that brings the [`Stored`] values of any earlier version up to this one.
    pub fn with_migration(
        mut self,
        migrate: impl Fn(&mut Stored) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.factory.migration = Some(Box::new(migrate));
        self
    }

    /// Names the crate or plugin that defines the type, in place of the crate of `T`.
    pub fn with_origin(mut self, origin: &str) -> Self {
        origin.clone_into(&mut self.factory.origin);
        self
    }

    /// Gives the category, in place of that of the first role.
    pub fn with_category(self, category: &str) -> Self {
        Self { category: Some(category.to_owned()), ..self }
    }

    /// Gives the two integers of the [`BlockType`], in place of a hash of the name.
    pub fn with_id(self, aa: u32, bb: u32) -> Self {
        Self { id: Some((aa, bb)), ..self }
    }

    /// The finished factory.
    pub fn build(mut self) -> BlockFactory {
        self.factory.declared_roles = self.factory.roles.len();
        let of_first_role = self.factory.roles().next().map(|role| role.category());
        let category = self
            .category
            .take()
            .or(of_first_role)
            .unwrap_or_else(|| if self.outputs.is_some() { "shader" } else { "block" }.into());
        self.factory.block_type = match self.id {
            Some((aa, bb)) => BlockType::new(&category, aa, bb),
            None => BlockType::from_name(&category, &self.factory.name),
        };
        self.factory.classes = self.factory.roles().flat_map(RoleClass::of).collect();
        if let Some(role) = self.outputs.take() {
            self.factory.roles.push(role);
            self.factory.classes.push(RoleClass::Recursive);
        }
        if self.factory.classes.iter().any(|class| matches!(class, RoleClass::Object)) {
            self = self.with_role::<dyn Object>(|block| block);
        }
        self.with_role::<T>(|block| block).with_role::<AnyRole>(|block| block).factory
    }
}
