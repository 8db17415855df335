//! Defines a role and two block types outside the framework, and wires them from a file.

use scene_core::Source;
use scene_core::prelude::*;

/// A role is an ordinary trait. Its name gives the category, `text_filter`.
trait TextFilter: Send + Sync {
    fn apply(&self, text: &str) -> String;
}

/// Puts one word in place of another.
#[derive(Configurable)]
#[block(name = "replace", role = TextFilter)]
struct Replace {
    /// What to look for.
    old: String,
    /// What to put there.
    new: String,
}

impl TextFilter for Replace {
    fn apply(&self, text: &str) -> String {
        text.replace(&self.old, &self.new)
    }
}

/// Applies filters one after another.
#[derive(Configurable)]
#[block(name = "pipeline", role = TextFilter)]
struct Pipeline {
    /// The filters, in order.
    stages: Vec<Ref<dyn TextFilter>>,
}

impl TextFilter for Pipeline {
    fn apply(&self, text: &str) -> String {
        self.stages.iter().fold(text.to_owned(), |text, stage| stage.apply(&text))
    }
}

const FILE: &str = r#"
format = 1

[blocks.main]
type = "pipeline"
stages = ["polite", { type = "replace", old = "world", new = "blocks" }]

[blocks.polite]
type = "replace"
old = "hey"
new = "hello"
"#;

fn filtered(text: &str) -> Result<String> {
    let (mut scene, _) = Scene::parse(Registry::linked()?, &Source::new("filters.toml", FILE))?;
    let main = scene.snapshot()?.get(scene.find("main")?)?.role::<dyn TextFilter>();
    Ok(main.ok_or_else(|| Error::invalid("`main` is not a text filter"))?.apply(text))
}

fn main() -> Result<()> {
    println!("{}", filtered("hey world")?);
    Ok(())
}

#[test]
fn both_stages_run() {
    assert_eq!(filtered("hey world").unwrap(), "hello blocks");
    assert_eq!(Registry::linked().unwrap().in_category("text_filter").count(), 2);
}
