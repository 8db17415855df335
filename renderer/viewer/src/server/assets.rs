//! The page's files, which are part of the binary.

macro_rules! page_files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = page_files![
    "base.css",
    "block-header.js",
    "block-picker.js",
    "color-field.js",
    "color.js",
    "costs.js",
    "dom.js",
    "fields.js",
    "file-picker.js",
    "frame.js",
    "graph-layout.js",
    "graph.css",
    "graph.js",
    "guides.js",
    "handles.js",
    "icon.svg",
    "icons.js",
    "index.html",
    "keys.js",
    "layout.css",
    "look.js",
    "main.js",
    "messages.js",
    "news.js",
    "number-field.js",
    "offer.js",
    "operations.js",
    "outline-drag.js",
    "outline.js",
    "picker.js",
    "picture.css",
    "picture.js",
    "properties.css",
    "properties.js",
    "rows.js",
    "selection.js",
    "server.js",
    "space.js",
    "splitters.js",
    "toolbar.js",
    "viewport.js",
    "wiring.js",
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
