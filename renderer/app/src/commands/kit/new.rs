use std::path::{Path, PathBuf};

use clap::ValueEnum;
use scene_core::{Error, ErrorKind, Registry, Result, Source};

use super::swatch::{Part, scene_text};
use super::{from_spdl, package, spdl, vendor};
use crate::console;

const MOST_SPDL_BYTES: u64 = 4 << 20;

/// Names that would hide a crate or a type that the new crate uses.
const TAKEN: &str = "alloc core std test proc_macro scene_core verify lobes glam build deps examples incremental \
    array bsdf color configurable fresnel input light light_extent light_query light_sample lobe microfacets minnaert \
    none ok option point result shade_result shader some state string surface transform vec vec2 vec3";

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
        let (template, part) = match (&self.spdl, self.kind) {
            (Some(path), _) => (
                from_spdl::template(&spdl::read(&Source::read(path, MOST_SPDL_BYTES)?)?)?,
                Part::Color,
            ),
            (None, Kind::Color) => (include_str!("templates/color.rs").to_owned(), Part::Color),
            (None, Kind::Surface) => {
                (include_str!("templates/surface.rs").to_owned(), Part::Surface)
            }
            (None, Kind::Bsdf) => (include_str!("templates/bsdf.rs").to_owned(), Part::Surface),
            (None, Kind::Light) => (include_str!("templates/light.rs").to_owned(), Part::Light),
        };
        // Read here, since clap would take the variable for a conflict with --update.
        let source = self.source.clone().or_else(|| std::env::var("RAYMASON_SOURCE").ok());
        let mut files = package::files(name, source.as_deref())?;
        let own = [
            ("src/lib.rs", library(&template, &type_name)),
            ("scene.toml", scene_text(&type_name, part).replace("= 192", "= 480")),
            (".gitignore", "/target\n".to_owned()),
        ];
        files.extend(own.map(|(file, text)| (file.into(), text.into_bytes())));
        let folder = Path::new(name);
        std::fs::create_dir(folder)
            .map_err(|cause| Error::io("cannot make the folder", folder, &cause))?;
        for (file, text) in files {
            let path = folder.join(file);
            let written = std::fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| std::fs::write(&path, text));
            written.map_err(|cause| Error::io("cannot write", &path, &cause))?;
        }
        let library = libloading::library_filename(&type_name);
        console::print(format_args!(
            "Wrote {name}/src/lib.rs. To test it and look at it:\n\n  cd {name}\n  cargo test\n  cargo build --release\n  \
             raymason render scene.toml --plugin target/release/{} -o picture.png",
            library.display()
        ))
    }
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

fn library(template: &str, type_name: &str) -> String {
    let capitalised = |word: &str| {
        word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default()
    };
    let struct_name: String = type_name.split('_').map(capitalised).collect();
    let code = template
        .replace("\"my_block\"", &format!("\"{type_name}\""))
        .replace("MyBlock", &struct_name);
    format!(
        "{code}\nscene_core::export_plugin!();\n\n#[test]\nfn passes_verification() {{\n    verify::verify(\"{type_name}\").unwrap();\n}}\n"
    )
}
