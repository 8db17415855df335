//! Raymason's live page: property pages and a render region.
