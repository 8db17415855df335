//! `info`: describes the block types.

use std::fmt::Write;

use scene_core::{BlockFactory, Registry, Result, describe};

use super::context::Context;
use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// A block type, such as point_light [default: list them all].
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// Print the regist tables as JSON.
    #[arg(long, group = "form")]
    json: bool,
    /// Print a JSON Schema with which an editor can complete scene files.
    #[arg(long, group = "form", conflicts_with = "name")]
    schema: bool,
    /// Print the type as a Softimage SPDL file.
    #[arg(long, group = "form", requires = "name")]
    spdl: bool,
    /// Print a scene file to edit and include, with one block of the type and all its defaults.
    #[arg(long, group = "form", requires = "name")]
    preset: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let registry = context.registry();
        let factory = self.name.as_deref().map(|name| registry.factory(name)).transpose()?;
        console::print(match factory {
            Some(factory) if self.json => describe::json([factory]),
            Some(factory) if self.spdl => describe::spdl(factory),
            Some(factory) if self.preset => describe::preset(factory),
            Some(factory) => table(factory),
            None if self.json => describe::json(registry.factories()),
            None if self.schema => describe::json_schema(registry),
            None => listing(registry),
        })
    }
}

fn listing(registry: &Registry) -> String {
    let width = registry.factories().map(|factory| factory.name().len()).max().unwrap_or(0);
    let mut text = String::new();
    for category in registry.categories() {
        _ = writeln!(text, "{category}");
        for factory in registry.in_category(category) {
            _ = writeln!(text, "  {:width$}  {}", factory.name(), first_sentence(factory.doc()));
        }
        text.push('\n');
    }
    text + "`raymason info TYPE` shows a type's parameters."
}

fn first_sentence(doc: &str) -> String {
    let paragraph = doc.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

fn table(factory: &BlockFactory) -> String {
    let roles: Vec<_> = factory.roles().map(|role| role.to_string()).collect();
    let mut text = format!("{}\n{}\n", factory.name(), indented(factory.doc(), 2));
    _ = writeln!(
        text,
        "  from {}, version {}, id {}",
        factory.origin(),
        factory.version(),
        factory.block_type()
    );
    if !roles.is_empty() {
        _ = writeln!(text, "  plays {}", roles.join(", "));
    }
    text.push_str(if factory.params().is_empty() {
        "\nIt has no parameters.\n"
    } else {
        "\nParameters\n"
    });
    text += &describe::listing(factory.params());
    if !factory.outputs().is_empty() {
        text += "\nOutputs, each connected as \"BLOCK.OUTPUT\"\n";
    }
    for output in factory.outputs().iter() {
        _ = write!(text, "  {}: {}\n{}", output.name(), output.kind(), indented(output.doc(), 6));
    }
    if !factory.passes().is_empty() {
        _ = writeln!(text, "\nIt writes to these, for --pass: {}", factory.passes().join(", "));
    }
    text
}

fn indented(doc: &str, by: usize) -> String {
    doc.lines().map(|line| format!("{:by$}{line}", "").trim_end().to_owned() + "\n").collect()
}
