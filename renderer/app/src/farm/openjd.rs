//! A job as an Open Job Description template, revision 2023-09.

use std::ffi::OsStr;
use std::path::PathBuf;

use scene_core::{Error, ErrorKind, Result};
use serde_json::{Value, json};

use super::folder::{self, Script};
use super::{Plan, flag};

const NAME: &str = "template.json";
const TITLE: &str = "Raymason render";
/// The longest value of a job parameter.
const MOST_CHARACTERS: usize = 1024;

/// Writes the template, and returns its path.
pub fn write(plan: &Plan) -> Result<PathBuf> {
    let mut words = Words::default();
    let program = words.parameter("Raymason", text(&plan.render[0])?)?;
    let mut render = words.literals(&plan.whole_render()[1..])?;
    let merge = words.literals(&plan.whole_merge()[1..])?;

    let split = &plan.split;
    let mut definitions = Vec::new();
    let mut define = |name: &'static str, start: String, range: Vec<&str>| {
        (!range.is_empty()).then(|| {
            definitions.push(json!({ "name": name, "type": "STRING", "range": range }));
            render.push(format!("{start}{{{{Task.Param.{name}}}}}"));
            name
        })
    };
    let parts: Vec<_> = split.parts().collect();
    let output = words.literal(&flag("output", plan.parts_folder().join("")))?;
    let frames = define("Frames", "--frames=".into(), split.frames().flatten().collect());
    let part_params = [
        define("Region", "--region=".into(), parts.iter().filter_map(|part| part.region).collect()),
        define(
            "Samples",
            "--sample-range=".into(),
            parts.iter().filter_map(|part| part.sample_range).collect(),
        ),
        define("Part", output, parts.iter().map(|part| part.file_name.as_str()).collect()),
    ];
    let part_params = match part_params.into_iter().flatten().collect::<Vec<_>>()[..] {
        [only] => only.to_owned(),
        ref together => format!("({})", together.join(", ")),
    };
    let combination =
        frames.into_iter().chain([part_params.as_str()]).collect::<Vec<_>>().join(" * ");

    // A task that is told before it is killed writes its checkpoint.
    let cancelation = json!({ "mode": "NOTIFY_THEN_TERMINATE", "notifyPeriodInSeconds": 30 });
    let script = |args| json!({ "actions": { "onRun": { "command": program, "args": args, "cancelation": cancelation } } });
    let template = json!({
        "specificationVersion": "jobtemplate-2023-09",
        "name": TITLE,
        "parameterDefinitions": words.parameters,
        "steps": [
            {
                "name": "Render",
                "parameterSpace": { "taskParameterDefinitions": definitions, "combination": combination },
                "script": script(render),
            },
            { "name": "Merge", "dependencies": [{ "dependsOn": "Render" }], "script": script(merge) },
        ],
    });
    let text = format!("{template:#}\n").into_bytes();
    folder::write(plan, &[Script { name: NAME, mark: TITLE, text }], |_| false)?;
    Ok(plan.folder.join(NAME))
}

/// Turns a user's text into format strings. These have no escape for `{{` and take no control
/// characters, so each of those becomes a job parameter, whose value is never read as a format.
#[derive(Default)]
struct Words {
    parameters: Vec<Value>,
}

impl Words {
    fn literals(&mut self, words: &[impl AsRef<OsStr>]) -> Result<Vec<String>> {
        words.iter().map(|word| self.literal(word.as_ref())).collect()
    }

    fn literal(&mut self, word: &OsStr) -> Result<String> {
        let mut format = String::new();
        let word = text(word)?;
        let is_special = |letter: char| letter.is_control() || matches!(letter, '{' | '}');
        for letter in word.chars() {
            if is_special(letter) {
                format += &self
                    .parameter(&format!("Character{}", u32::from(letter)), &letter.to_string())?;
            } else {
                format.push(letter);
            }
        }
        Ok(format)
    }

    /// Defines a job parameter if it is new, and returns the format that stands for it.
    fn parameter(&mut self, name: &str, value: &str) -> Result<String> {
        if value.chars().count() > MOST_CHARACTERS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("{value} is over {MOST_CHARACTERS} characters"),
            ));
        }
        let definition = json!({ "name": name, "type": "STRING", "default": value });
        if !self.parameters.contains(&definition) {
            self.parameters.push(definition);
        }
        Ok(format!("{{{{Param.{name}}}}}"))
    }
}

fn text(word: &OsStr) -> Result<&str> {
    word.to_str().ok_or_else(|| {
        Error::invalid(format!("a template cannot hold {}: it is not UTF-8", word.display()))
    })
}
