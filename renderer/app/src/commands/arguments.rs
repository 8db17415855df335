//! Reads the values of flags. Each error says what was expected.

use std::ops::RangeInclusive;
use std::time::Duration;

use raytracer::Region;

type Parsed<T> = Result<T, &'static str>;

fn numbers<const N: usize>(text: &str, separators: &[char]) -> Option<[u32; N]> {
    let numbers = text.split(separators).map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn size(text: &str) -> Parsed<(u32, u32)> {
    match numbers(text, &['x', 'X', '×']) {
        Some([width, height]) if width > 0 && height > 0 => Ok((width, height)),
        _ => Err("expected a width and a height in pixels, such as 1920x1080"),
    }
}

pub fn region(text: &str) -> Parsed<Region> {
    match numbers(text, &[',']) {
        Some([x, y, width, height]) if width > 0 && height > 0 => {
            Ok(Region { x, y, width, height })
        }
        _ => Err("expected a corner and a size in pixels, such as 100,50,640,480"),
    }
}

/// `A-B` with both ends included, or one number.
pub fn span(text: &str) -> Parsed<RangeInclusive<u32>> {
    match numbers(text, &['-']).or_else(|| numbers(text, &[]).map(|[only]| [only, only])) {
        Some([0, _]) => Err("counting starts at 1"),
        Some([first, last]) if first > last => Err("the first must not come after the last"),
        Some([first, last]) if i32::try_from(last).is_ok() => Ok(first..=last),
        _ => Err("expected a number or a range, such as 7 or 1-48"),
    }
}

pub fn frames(text: &str) -> Parsed<RangeInclusive<u32>> {
    match span(text)? {
        frames if frames.end() - frames.start() < 1_000_000 => Ok(frames),
        _ => Err("one command takes at most 1,000,000 frames"),
    }
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    const A_CENTURY: f64 = 3.2e9;
    match text.parse() {
        Ok(seconds @ 1e-9..=A_CENTURY) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds above 0"),
    }
}

pub fn noise_level(text: &str) -> Parsed<f32> {
    match text.parse() {
        Ok(level @ f32::MIN_POSITIVE..=1.0) => Ok(level),
        _ => Err("expected a relative error above 0 and at most 1, such as 0.02"),
    }
}

pub fn tolerance(text: &str) -> Parsed<f32> {
    match text.parse() {
        Ok(share @ 0.0..) => Ok(share),
        _ => Err("expected a share of 0 or more, such as 0.02"),
    }
}

pub fn pixel(text: &str) -> Parsed<(u32, u32)> {
    match numbers(text, &[',']) {
        Some([x, y]) => Ok((x, y)),
        None => Err("expected a column and a row from the top left, such as 320,240"),
    }
}

pub fn stops(text: &str) -> Parsed<f32> {
    match text.parse() {
        Ok(stops @ -64.0..=64.0) => Ok(stops),
        _ => Err("expected a number of stops from -64 to 64"),
    }
}

pub fn definition(text: &str) -> Parsed<(String, String)> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
