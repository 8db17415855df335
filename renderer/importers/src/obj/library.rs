//! The statements of MTL files.
//!
//! The parser is ours because the conversion needs what was written and no defaults: which
//! statements are present, each map's options, whether Blender wrote the file, and the line of
//! each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use scene_core::{Color, Place, Result, Vec2};

use crate::lines::{self, Line, Mark};
use crate::report::{Report, in_file, quoted};
use crate::{files, search};

const NUMBERS: &[&str] = &[
    "kd", "ks", "ke", "tf", "kt", "ns", "ni", "d", "tr", "illum", "pr", "pm", "ps", "pc", "pcr",
    "aniso", "anisor",
];
const MAPS: &[&str] = &[
    "map_kd", "map_ks", "map_ke", "map_ns", "map_d", "map_pr", "map_pm", "map_ps", "bump", "norm",
];
/// The statements that name a picture and do not start with `map_`.
const OTHER_PICTURES: &[&str] = &["bump", "norm", "disp", "decal", "refl"];
/// These fake what a path tracer works out: ambient light and reflections. Blender keeps metalness
/// in `Ka` and `map_refl`.
const NEEDLESS: &[&str] = &["ka", "map_ka", "refl", "map_refl", "sharpness"];

/// A material as it is written. Keywords are in lower case.
pub(super) struct Definition {
    pub file: PathBuf,
    pub mark: Mark,
    pub is_from_blender: bool,
    pub numbers: HashMap<&'static str, Color>,
    pub maps: HashMap<&'static str, Map>,
}

/// A texture with its options.
pub(super) struct Map {
    pub name: String,
    pub mark: Mark,
    pub offset: Option<Vec2>,
    pub scale: Option<Vec2>,
    pub is_clamped: bool,
    pub bump: Option<f32>,
    /// What is added to the picture, and what it is multiplied by first.
    pub base_and_gain: Option<Vec2>,
    pub channel: Option<&'static str>,
    pub color_space: Option<&'static str>,
}

pub(super) type Library = HashMap<String, Definition>;

/// Reads the files that `mtllib` lines of `obj` name. A missing one is a warning.
pub(super) fn read(
    obj: &Path,
    statements: &[(String, Mark)],
    report: &mut Report,
) -> Result<Library> {
    let (folder, mut library) = (files::folder_of(obj), Library::new());
    let find = |name: &str| {
        let name = name.trim().trim_matches('"');
        search::find(folder, name)
            .or_else(|error| search::find(folder, &name.replace("\\ ", " ")).or(Err(error)))
    };
    let (mut seen, mut read) = (HashSet::new(), HashSet::new());
    for (names, mark) in statements.iter().filter(|(names, _)| seen.insert(names)) {
        let found = find(names)
            .map_or_else(|_| split_names(names).map(find).collect(), |path| vec![Ok(path)]);
        for path in found {
            match path {
                Ok(path) if !read.insert(path.clone()) => {}
                Ok(path) => read_file(&path, obj, &mut library, report)
                    .map_err(|error| in_file(&path, error))?,
                Err(error) => report
                    .warn(format!("{}; its materials are left out", error.message()), || {
                        mark.place(obj)
                    }),
            }
        }
    }
    Ok(library)
}

/// Names may hold spaces, so only a space after `.mtl` is taken to part two of them.
fn split_names(names: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = names.match_indices([' ', '\t']).map(|(end, _)| end).chain([names.len()]);
    let is_name = |end: &usize| {
        let before = names[..*end].trim_end_matches('"').as_bytes();
        *end == names.len()
            || before.last_chunk::<4>().is_some_and(|last| last.eq_ignore_ascii_case(b".mtl"))
    };
    ends.filter(is_name).map(move |end| &names[std::mem::replace(&mut start, end)..end]).take(100)
}

/// Whether Blender signed this OBJ or MTL file. It gives several statements meanings of its own.
pub(super) fn is_from_blender(path: &Path) -> Result<bool> {
    let mut lines = lines::of_file(path)?;
    while let Some(comment) = lines.next()?.filter(|line| line.starts_with(b"#")) {
        if comment.starts_with(b"# Blender") {
            return Ok(true);
        }
    }
    Ok(false)
}

fn read_file(path: &Path, obj: &Path, library: &mut Library, report: &mut Report) -> Result<()> {
    report.files.push(path.to_owned());
    let (mut lines, mut found) = (lines::of_file(path)?, Vec::new());
    let is_from_blender = is_from_blender(path)?;
    while let Some(mut line) = lines.next_joined()? {
        let Some(written) = line.word() else { continue };
        let keyword = String::from_utf8_lossy(written).to_lowercase();
        let keyword = if keyword == "map_bump" { "bump" } else { &keyword };
        let among =
            |keywords: &[&'static str]| keywords.iter().copied().find(|known| *known == keyword);
        if (keyword.starts_with("map_") || OTHER_PICTURES.contains(&keyword))
            && let Ok(Some(map)) = map(&mut line.clone())
        {
            report.named.extend(map.find(path, obj));
        }
        if keyword == "newmtl" {
            let (numbers, maps) = Default::default();
            found.push((
                line.name(),
                Definition {
                    file: path.to_owned(),
                    mark: line.mark(),
                    is_from_blender,
                    numbers,
                    maps,
                },
            ));
            continue;
        }
        let Some((_, definition)) = found.last_mut() else {
            report.warn("what comes before the first `newmtl` is ignored", || line.place());
            continue;
        };
        let is_spectral = matches!(line.clone().word(), Some(b"spectral" | b"xyz" | b"-halo"));
        let among_blenders = |keyword| among(&[keyword]).filter(|_| is_from_blender);
        if let Some(keyword) = among(NUMBERS).or(among_blenders("ka")).filter(|_| !is_spectral) {
            definition.numbers.insert(keyword, color(&mut line)?);
        } else if let Some(keyword) = among(MAPS).or(among_blenders("map_refl")) {
            definition.maps.extend(map(&mut line)?.map(|map| (keyword, map)));
        } else if among(NEEDLESS).is_none() {
            let form = if is_spectral { "this form of " } else { "" };
            report.warn(
                format!("{form}{} is not supported, and is ignored", quoted(written)),
                || line.place(),
            );
        }
    }
    for (name, definition) in found {
        library.entry(name).or_insert(definition);
    }
    Ok(())
}

fn color(line: &mut Line) -> Result<Color> {
    match (line.float()?, line.float()?, line.float()?) {
        (Some(r), Some(g), Some(b)) => Ok(Color::new(r, g, b)),
        (Some(all), None, _) => Ok(Color::grey(all)),
        _ => Err(line.error("expected 1 or 3 numbers")),
    }
}

/// Options may stand before or after the name, which may hold spaces. `None` if there is no name.
fn map(line: &mut Line) -> Result<Option<Map>> {
    let text = line.name();
    let mut map = Map {
        name: String::new(),
        mark: line.mark(),
        offset: None,
        scale: None,
        is_clamped: false,
        bump: None,
        base_and_gain: None,
        channel: None,
        color_space: None,
    };
    let (mut words, mut name) =
        (text.split_ascii_whitespace().peekable(), None::<std::ops::Range<usize>>);
    while let Some(word) = words.next() {
        let mut numbers = |most: usize, second: f32| {
            let is_finite = |word: &&str| word.parse().is_ok_and(f32::is_finite);
            let found: Vec<f32> =
                std::iter::from_fn(|| words.next_if(is_finite)?.parse().ok()).take(most).collect();
            let first = found
                .first()
                .ok_or_else(|| line.error(format!("expected a number after {}", quoted(word))));
            first.map(|&first| Some(Vec2::new(first, found.get(1).copied().unwrap_or(second))))
        };
        match word.to_lowercase().as_str() {
            "-o" => map.offset = numbers(3, 0.0)?,
            "-s" => map.scale = numbers(3, 1.0)?,
            "-mm" => map.base_and_gain = numbers(2, 1.0)?,
            "-bm" => map.bump = numbers(1, 0.0)?.map(|pair| pair.x),
            "-t" => _ = numbers(3, 0.0)?,
            "-clamp" => {
                map.is_clamped = words.next().is_some_and(|value| value.eq_ignore_ascii_case("on"))
            }
            "-imfchan" => {
                let channels = [
                    ("r", "red"),
                    ("g", "green"),
                    ("b", "blue"),
                    ("m", "alpha"),
                    ("l", "luminance"),
                ];
                map.channel = words
                    .next()
                    .and_then(|value| channels.iter().find(|pair| pair.0 == value))
                    .map(|pair| pair.1);
            }
            "-colorspace" => {
                let is_srgb = words.next().is_some_and(|value| value.eq_ignore_ascii_case("srgb"));
                map.color_space = Some(if is_srgb { "srgb" } else { "linear" });
            }
            "-blendu" | "-blendv" | "-boost" | "-cc" | "-texres" | "-type" => _ = words.next(),
            "#" => break,
            _ => {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                name = Some(name.map_or(start, |name| name.start)..start + word.len());
            }
        }
    }
    Ok(name.map(|name| Map { name: text[name].trim_matches('"').to_owned(), ..map }))
}

impl Map {
    /// Its picture, beside the `library` or else beside the `obj` file.
    pub fn find(&self, library: &Path, obj: &Path) -> Result<PathBuf> {
        let beside = |file| search::find(files::folder_of(file), &self.name);
        let found = beside(library).or_else(|error| beside(obj).or(Err(error)));
        found.map_err(|error| error.with_place(self.mark.place(library)))
    }
}

impl Definition {
    pub fn place(&self) -> Option<Place> {
        self.mark.place(&self.file)
    }
}
