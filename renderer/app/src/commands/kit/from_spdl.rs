//! Writes the struct of a shader from its SPDL definition.

use scene_core::{Error, ErrorKind, Result};

use super::spdl::{Definition, Statement};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split_whitespace().any(|keyword| keyword == word)
}

/// Source in the form of the other templates. The shader passes on its first input of the output's type.
pub fn code(definition: &Definition, type_name: &str, struct_name: &str) -> Result<String> {
    let parameters = definition
        .property_set
        .body
        .iter()
        .filter(|statement| statement.after(&["Parameter"]).is_some());
    let (outputs, inputs): (Vec<_>, Vec<_>) = parameters.partition(|parameter| {
        parameter.words.get(2).is_some_and(|word| word.eq_ignore_ascii_case("output"))
    });
    let output = match outputs.first() {
        Some(output) => Some(rust_type(output)?)
            .filter(|name| is_shadeable(name))
            .ok_or_else(|| unsupported(output, "an output is a colour, a scalar or a vector"))?,
        None => "Color",
    };
    let mut fields: Vec<Field> = Vec::new();
    for input in inputs {
        let field = Field::read(input)?;
        if fields.iter().any(|earlier| earlier.name == field.name) {
            return Err(Error::new(
                ErrorKind::Clash,
                format!("two parameters come to `{}`", field.name),
            )
            .with_place(input.place.clone()));
        }
        fields.push(field);
    }
    let (state, result) =
        match fields.iter().find(|field| field.rust_type == format!("Input<{output}>")) {
            Some(field) => ("state", format!("self.{}.eval(state)", field.name)),
            None => ("_state", format!("Ok({output}::default())")),
        };
    let fields: String = fields.iter().map(Field::to_string).collect();
    let version = version(definition).unwrap_or(1);
    Ok(format!(
        "use scene_core::prelude::*;\n\n/// Say here what the shader does: this is its help.\n#[derive(Configurable)]\n\
         #[block(name = \"{type_name}\", version = {version}, role = Shader<{output}>)]\npub struct {struct_name} {{\n{fields}}}\n\n\
         impl Shader<{output}> for {struct_name} {{\n    fn eval(&self, {state}: &State) -> ShadeResult<{output}> {{\n        {result}\n    }}\n}}\n"
    ))
}

fn version(definition: &Definition) -> Option<u32> {
    // The `Type` before `Renderer` often has no `;`, which makes the two one statement.
    let mut parts = definition.meta_shader.as_ref()?.body.iter();
    let options = parts.find_map(|part| part.find(&["Options"]))?;
    options.find(&["version"])?.words.get(1)?.parse().ok()
}

fn is_shadeable(rust_type: &str) -> bool {
    ["f32", "Color", "Vec3"].contains(&rust_type)
}

fn unsupported(statement: &Statement, why: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("this parameter has no counterpart: {why}"))
        .with_place(statement.place.clone())
}

/// The `type` statement, and its name in lower case.
fn declared_type<'s, 'a>(parameter: &'s Statement<'a>) -> Result<(&'s Statement<'a>, String)> {
    let declared = parameter
        .find(&["type"])
        .and_then(|declared| Some((declared, declared.words.get(1)?.to_lowercase())));
    declared.ok_or_else(|| {
        Error::new(ErrorKind::Syntax, "the parameter has no `type`")
            .with_place(parameter.place.clone())
    })
}

fn rust_type(parameter: &Statement) -> Result<&'static str> {
    Ok(match declared_type(parameter)?.1.as_str() {
        "boolean" => "bool",
        "integer" => "i32",
        "scalar" => "f32",
        "color" | "texture" => "Color",
        "vector2" => "Vec2",
        "vector" | "vector3" => "Vec3",
        "vector4" => "Channels",
        "matrix" | "transform" => "Transform",
        "string" => "String",
        "data" => "Array<u8>",
        "reference" => "Ref<scene_core::AnyRole>",
        other => {
            return Err(unsupported(
                parameter,
                &format!("take out the `{other}`, and add a field by hand"),
            ));
        }
    })
}

struct Field {
    name: String,
    doc: String,
    rust_type: String,
    options: Vec<String>,
}

impl Field {
    fn read(parameter: &Statement) -> Result<Self> {
        let written = parameter.words.get(1).copied().unwrap_or_default();
        let lowered = |letter: char| {
            if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' }
        };
        let mut name: String = written.chars().map(lowered).collect();
        if is_keyword(&name) || !name.starts_with(|letter: char| letter.is_ascii_lowercase()) {
            name.insert_str(0, "the_");
        }
        let (declared, type_name) = declared_type(parameter)?;
        let item = declared.find(&["Parameter"]).filter(|_| type_name == "array");
        let single = item.unwrap_or(parameter);
        let plain = rust_type(single)?;
        let is_fixed = single
            .find(&["texturable"])
            .is_some_and(|texturable| texturable.after(&["texturable", "off"]).is_some());
        let element = if is_shadeable(plain) && !is_fixed {
            format!("Input<{plain}>")
        } else {
            plain.to_owned()
        };
        let rust_type = match item {
            Some(_) => format!("Vec<{element}>"),
            None if plain.starts_with("Ref") => format!("Option<{element}>"),
            None => element,
        };
        let title =
            parameter.find(&["title"]).and_then(|title| title.words.get(1)).unwrap_or(&written);
        let options = if item.is_some() { Vec::new() } else { options(parameter, plain)? };
        Ok(Self { name, doc: doc_comment(title), rust_type, options })
    }
}

/// `text` as one line with its Markdown escaped. A title that read as a code block would be run as
/// a doctest.
fn doc_comment(text: &str) -> String {
    let is_bidirectional =
        |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_blank =
        |letter: char| letter.is_control() || letter.is_whitespace() || is_bidirectional(letter);
    let words: Vec<_> = text.split(is_blank).filter(|word| !word.is_empty()).collect();
    let line = words.join(" ");
    // A line's first mark decides what kind of block it is, and `<` and `[` start HTML and links.
    let first_mark = line.find(|letter: char| !letter.is_ascii_digit());
    let mut escaped = String::new();
    for (at, letter) in line.char_indices() {
        let starts_block = Some(at) == first_mark
            && if at == 0 {
                ">#-+*_=`~|".contains(letter)
            } else {
                ".)".contains(letter) && line[at + 1..].starts_with(' ')
            };
        if starts_block || "\\<[".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// The default and the range.
fn options(parameter: &Statement, rust_type: &str) -> Result<Vec<String>> {
    let numbers = |statement: &Statement, words: &[&str]| -> Result<Vec<f32>> {
        let numbers: Option<_> = words
            .iter()
            .map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()))
            .collect();
        numbers.ok_or_else(|| {
            Error::new(ErrorKind::Syntax, "expected numbers").with_place(statement.place.clone())
        })
    };
    let is_number = ["f32", "i32"].contains(&rust_type);
    let bound = |key| match parameter.find(&["value", key]).filter(|_| is_number) {
        Some(statement) => {
            numbers(statement, &statement.words[2..]).map(|numbers| numbers.first().copied())
        }
        None => Ok(None),
    };
    let (min, max) = (bound("minimum")?, bound("maximum")?);
    let number = |number: f32| {
        if rust_type == "i32" { (number as i32).to_string() } else { format!("{number:?}") }
    };
    let is_default = |statement: &&Statement| {
        statement.after(&["value"]).is_some()
            && ["minimum", "maximum"].iter().all(|key| statement.after(&["value", key]).is_none())
    };
    let default = match parameter.body.iter().find(is_default) {
        Some(value) if rust_type == "bool" => Some(
            ["on", "true", "1"].iter().any(|on| value.after(&["value", on]).is_some()).to_string(),
        ),
        Some(value) if rust_type == "String" => value.words.get(1).map(|text| format!("{text:?}")),
        Some(value) => match (rust_type, &numbers(value, &value.words[1..])?[..]) {
            ("f32" | "i32" | "Color", &[single]) => Some(number(single)),
            ("Vec2", [x, y]) => Some(format!("Vec2::new({x:?}, {y:?})")),
            ("Color" | "Vec3", [x, y, z] | [x, y, z, _]) => {
                Some(format!("{rust_type}::new({x:?}, {y:?}, {z:?})"))
            }
            ("Channels", four @ [_, _, _, _]) => Some(format!("Channels::from({four:?})")),
            _ => {
                return Err(unsupported(
                    value,
                    "take out this value, and give the default by hand",
                ));
            }
        },
        None => min.filter(|&min| min > 0.0).or(max.filter(|&max| max < 0.0)).map(number),
    };
    let options = [("default", default), ("min", min.map(number)), ("max", max.map(number))];
    Ok(options.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?))).collect())
}

impl std::fmt::Display for Field {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(out, "    /// {}", self.doc)?;
        if !self.options.is_empty() {
            writeln!(out, "    #[param({})]", self.options.join(", "))?;
        }
        writeln!(out, "    pub {}: {},", self.name, self.rust_type)
    }
}
