//! The page's files, which are part of the binary.

macro_rules! page_files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = page_files![
    "index.html",
    "icon.svg",
    "base.css",
    "layout.css",
    "properties.css",
    "color.js",
    "color-field.js",
    "dom.js",
    "fields.js",
    "frame.js",
    "graph.js",
    "icons.js",
    "keys.js",
    "main.js",
    "messages.js",
    "number-field.js",
    "offer.js",
    "outline.js",
    "picker.js",
    "picture.js",
    "properties.js",
    "rows.js",
    "server.js",
    "splitters.js",
    "toolbar.js",
    "viewport.js",
];

/// The media type and the text of the file at `path`.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let path = if path.is_empty() { "index.html" } else { path };
    let (_, text) = FILES.iter().find(|(name, _)| *name == path)?;
    let media_type = match path.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
