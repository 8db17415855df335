//! `new`: writes a shader crate from a template or an SPDL file.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use scene_core::{Error, ErrorKind, Registry, Result, Source};

use super::swatch::{Slot, scene_text};
use super::{from_spdl, package, spdl, vendor};
use crate::console;

const MOST_SPDL_BYTES: u64 = 4 << 20;

/// Names that would hide a crate or a type that the new crate uses.
const TAKEN: &str = "alloc core std test proc_macro scene_core verify lobes glam build deps examples incremental \
    array bounds bsdf coefficients color configurable fresnel input light light_extent light_query light_sample lobe \
    medium microfacets minnaert none ok option point result shade_result shader some state string surface transform vec vec2 vec3";

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A pattern that gives a colour
    Color,
    /// A surface made of built-in lobes
    Surface,
    /// A surface with a BSDF of its own
    Bsdf,
    /// A light
    Light,
    /// A medium, such as mist
    Medium,
}

struct Template {
    code: &'static str,
    slot: Slot,
    /// The body of its test at a point.
    point_test: &'static str,
    /// What its picture test expects.
    picture: &'static [u8],
}

impl Kind {
    fn template(self) -> Template {
        macro_rules! template {
            ($name:literal, $slot:ident) => {
                Template {
                    code: include_str!(concat!("templates/", $name, ".rs")),
                    slot: Slot::$slot,
                    point_test: include_str!(concat!("templates/", $name, "_point.txt")),
                    picture: include_bytes!(concat!("templates/", $name, ".png")),
                }
            };
        }
        match self {
            Self::Color => template!("color", Color),
            Self::Surface => template!("surface", Surface),
            Self::Bsdf => template!("bsdf", Surface),
            Self::Light => template!("light", Light),
            Self::Medium => template!("medium", Medium),
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The name of the folder, the crate and the block type. In the type's name `-` becomes `_`
    #[arg(required_unless_present = "update")]
    name: Option<String>,
    /// Refresh the `vendor` folder of the crate that you are in, so that it builds for this program
    #[arg(long, conflicts_with_all = ["name", "kind", "spdl", "source"])]
    update: bool,
    /// What the block is
    #[arg(long, value_enum, default_value = "color")]
    kind: Kind,
    /// Take the parameters of a shader from this SPDL file
    #[arg(long, value_name = "FILE", conflicts_with = "kind")]
    spdl: Option<PathBuf>,
    /// Depend on Raymason's source in this folder or git URL [default: RAYMASON_SOURCE, or else a copy of this program's, in the crate's `vendor`]
    #[arg(long, value_name = "FOLDER|URL")]
    source: Option<String>,
}

impl Args {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let Some(name) = &self.name else { return vendor::update() };
        let type_name = type_name(name, registry)?;
        let struct_name = struct_name(&type_name);
        let named = |template: &str| {
            template
                .replace("\"my_block\"", &format!("\"{type_name}\""))
                .replace("MyBlock", &struct_name)
        };
        let (code, slot) = match (&self.spdl, self.kind) {
            (Some(path), _) => {
                let source = Source::read(path, MOST_SPDL_BYTES)?;
                (from_spdl::code(&spdl::read(&source)?, &type_name, &struct_name)?, Slot::Color)
            }
            (None, kind) => (named(kind.template().code), kind.template().slot),
        };
        // Read here, since clap would take the variable for a conflict with --update.
        let source = self.source.clone().or_else(|| std::env::var("RAYMASON_SOURCE").ok());
        let mut files = package::files(name, source.as_deref())?;
        let mut lib = library(&code, &type_name);
        // What a shader from SPDL should give is not known yet.
        if self.spdl.is_none() {
            let template = self.kind.template();
            lib += &format!("\n{}", template.point_test.replace("my_block", &type_name));
            files.push(("tests/scene.png".into(), template.picture.to_vec()));
            files.push((
                "tests/picture.rs".into(),
                include_bytes!("templates/picture_test.txt").to_vec(),
            ));
        }
        let own = [
            ("src/lib.rs", lib),
            ("scene.toml", scene_text(&type_name, slot).replace("= 192", "= 480")),
            (".cargo/config.toml", package::settings()),
            (".gitignore", "/target\n/.cargo/config.toml\n".to_owned()),
        ];
        files.extend(own.map(|(file, text)| (file.into(), text.into_bytes())));
        write_crate(Path::new(name), &files)?;
        let library = libloading::library_filename(&type_name);
        console::print(format_args!(
            "Wrote {name}/src/lib.rs. To test it and look at it:\n\n  cd {name}\n  cargo test\n  cargo build --release\n  \
             raymason render scene.toml --plugin target/release/{} -o picture.png",
            library.display()
        ))
    }
}

/// The folder appears whole or not at all, so that a failure does not block the next try.
fn write_crate(folder: &Path, files: &vendor::Files) -> Result<()> {
    let unmade = |cause: std::io::Error| Error::io("cannot make the folder", folder, &cause);
    if folder.symlink_metadata().is_ok() {
        return Err(unmade(std::io::ErrorKind::AlreadyExists.into()));
    }
    let scratch = tempfile::Builder::new().prefix(".raymason-").tempdir_in(".").map_err(unmade)?;
    let draft = scratch.path().join(folder);
    files.iter().try_for_each(|(file, text)| vendor::write_within(&draft, file, text))?;
    std::fs::rename(draft, folder).map_err(unmade)
}

fn type_name(name: &str, registry: &Registry) -> Result<String> {
    let type_name = name.replace('-', "_");
    let is_allowed =
        |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
    if !type_name.starts_with(|letter: char| letter.is_ascii_lowercase())
        || !type_name.chars().all(is_allowed)
    {
        let error = Error::invalid(format!("{name:?} cannot name a crate and a block type"));
        return Err(
            error.with_help("start with a letter, and use only a to z, digits, `_` and `-`")
        );
    }
    let is_taken = TAKEN.split_whitespace().any(|taken| taken == type_name)
        || from_spdl::is_keyword(&type_name);
    if is_taken || registry.factory(&type_name).is_ok() {
        let error = Error::new(
            ErrorKind::Clash,
            format!("the name `{type_name}` is taken by Rust or by Raymason"),
        );
        return Err(error.with_help(format!("choose another, such as `my_{type_name}`")));
    }
    Ok(type_name)
}

fn struct_name(type_name: &str) -> String {
    let capitalised = |word: &str| {
        word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default()
    };
    type_name.split('_').map(capitalised).collect()
}

fn library(code: &str, type_name: &str) -> String {
    format!(
        "{code}\nscene_core::export_plugin!();\n\n#[test]\nfn passes_verification() {{\n    verify::verify(\"{type_name}\").unwrap();\n}}\n"
    )
}
