//! Photometric files of ANSI/IES LM-63, from the edition of 1986 on.
//!
//! After free text comes a `TILT=` line, and then only numbers, whose line breaks mean nothing. The
//! parser is our own because it must take files however they were saved (UTF-16, commas, a DOS end
//! mark), and name the line and column of a fault.

use std::f32::consts::TAU;
use std::path::Path;

use scene_core::prelude::*;
use scene_core::procedural::lerp;
use scene_core::{ErrorKind, Source};

/// A luminaire's intensity by direction, on no particular scale.
pub struct Profile {
    /// In degrees from -Z.
    vertical: Vec<f32>,
    /// In degrees from +X towards +Y.
    horizontal: Vec<f32>,
    /// A row for each horizontal angle.
    candelas: Vec<f32>,
}

/// The numbers of a file, with their places for messages.
struct Numbers<'a> {
    source: &'a Source,
    /// Where the last one lies.
    latest: std::ops::Range<usize>,
}

impl Numbers<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, message).with_place(self.source.place(self.latest.clone()))
    }

    fn next(&mut self, what: &str) -> Result<f32> {
        // DOS ended its files with Ctrl-Z.
        let is_gap = |letter: char| letter.is_whitespace() || matches!(letter, ',' | '\x1a');
        let text = self.source.text();
        let rest = text[self.latest.end..].trim_start_matches(is_gap);
        let word = rest.split(is_gap).next().filter(|word| !word.is_empty());
        let word = word.ok_or_else(|| self.error(format!("the file ends before {what}")))?;
        let start = text.len() - rest.len();
        self.latest = start..start + word.len();
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| self.error(format!("expected {what}, found `{word:.40}`")))
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let count = self.next(what)?;
        let is_sound = count >= 1.0 && count.fract() == 0.0;
        is_sound.then_some(count as usize).ok_or_else(|| self.error(format!("{what} is {count}")))
    }

    fn skip(&mut self, count: usize, what: &str) -> Result<()> {
        (0..count).try_for_each(|_| self.next(what).map(drop))
    }

    fn angles(&mut self, count: usize, what: &str, most: f32) -> Result<Vec<f32>> {
        let mut least = 0.0;
        let mut next = || {
            let angle = self.next(what)?;
            if !(least..=most).contains(&angle) {
                return Err(self.error(format!("expected {what} from {least} to {most}")));
            }
            least = angle;
            Ok(angle)
        };
        (0..count).map(|_| next()).collect()
    }
}

impl Profile {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let source = Source::new(path, encoding_rs::UTF_8.decode(bytes).0);
        let mut numbers = Numbers { source: &source, latest: 0..0 };
        let tilt = source.text().split_inclusive(['\n', '\r']).find_map(|line| {
            numbers.latest = numbers.latest.end..numbers.latest.end + line.len();
            let (key, value) = line.split_once('=')?;
            key.trim().eq_ignore_ascii_case("TILT").then_some(value.trim())
        });
        let Some(tilt) = tilt else {
            let message = format!("{} is no IES file: it has no `TILT=` line", path.display());
            return Err(Error::new(ErrorKind::Syntax, message));
        };
        // Tilting changes a lamp's output and not its pattern.
        if tilt.eq_ignore_ascii_case("INCLUDE") {
            numbers.skip(1, "the lamp's orientation")?;
            let pairs = numbers.count("the number of tilt angles")?;
            numbers.skip(pairs.saturating_mul(2), "a tilt angle or factor")?;
        }
        numbers.skip(3, "the lamps, their lumens and the multiplier")?;
        let columns = numbers.count("the number of vertical angles")?;
        let rows = numbers.count("the number of horizontal angles")?;
        if numbers.next("the photometric type")? != 1.0 {
            return Err(numbers.error("only type C photometry is read, whose number is 1"));
        }
        numbers.skip(7, "the luminaire's size, ballast and watts")?;
        let vertical = numbers.angles(columns, "a vertical angle", 180.0)?;
        let horizontal = numbers.angles(rows, "a horizontal angle", 360.0)?;
        // Photometers read a little below zero in the dark.
        let candelas = (0..rows * columns).map(|_| Ok(numbers.next("an intensity")?.max(0.0)));
        let mut candelas: Vec<f32> = candelas.collect::<Result<_>>()?;
        let peak = candelas.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        candelas.iter_mut().for_each(|candela| *candela /= peak);
        Ok(Self { vertical, horizontal, candelas })
    }

    /// Along a unit vector in the luminaire's space.
    pub fn intensity(&self, direction: Vec3) -> f32 {
        let down = direction.truncate().length().atan2(-direction.z).to_degrees();
        let Some(([above, below], descent)) = between(&self.vertical, down) else { return 0.0 };
        let around = self.folded(direction.y.atan2(direction.x).rem_euclid(TAU).to_degrees());
        let (rows, turn) = between(&self.horizontal, around).unwrap_or_else(|| {
            // The last plane is followed by the first.
            let last = self.horizontal.len() - 1;
            let past = |angle: f32| (angle - self.horizontal[last]).rem_euclid(360.0);
            ([last, 0], (past(around) / past(self.horizontal[0])).min(1.0))
        });
        let [from, to] = rows.map(|row| {
            let row = &self.candelas[row * self.vertical.len()..];
            lerp(row[above], row[below], descent)
        });
        lerp(from, to, turn)
    }

    /// The first and last horizontal angles say which symmetry the luminaire has.
    fn folded(&self, angle: f32) -> f32 {
        let mirrored = |angle: f32, plane: f32| plane - (angle - plane).abs();
        match self.horizontal[..] {
            [0.0, .., 90.0] => mirrored(mirrored(angle, 180.0), 90.0),
            [0.0, .., 180.0] => mirrored(angle, 180.0),
            [90.0, .., 270.0] => 90.0 + mirrored((angle - 90.0).rem_euclid(360.0), 180.0),
            _ => angle,
        }
    }
}

/// The two of `angles` on either side of `angle`, and how far it is from the first to the second.
fn between(angles: &[f32], angle: f32) -> Option<([usize; 2], f32)> {
    let after = angles.partition_point(|&other| other < angle);
    let (before, &to) = (after.saturating_sub(1), angles.get(after)?);
    match angles[before] {
        from if from < angle => Some(([before, after], (angle - from) / (to - from))),
        _ => (to == angle).then_some(([after; 2], 0.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each plane has one intensity, which falls to nothing at the horizon.
    fn text(planes: &[(u32, u32)]) -> String {
        let angles: Vec<_> = planes.iter().map(|it| it.0.to_string()).collect();
        let rows: Vec<_> = planes.iter().map(|it| format!("{0} {0} 0", it.1)).collect();
        let (count, angles, rows) = (planes.len(), angles.join(" "), rows.join("\n"));
        format!(
            "IESNA:LM-63-2002\n[TEST] TILT=no\nTILT=NONE\n1 -1 1 3 {count} 1 2 0 0 0\n1 1 10\n\
             0 45 90\n{angles}\n{rows}\n"
        )
    }

    fn parse(text: impl AsRef<[u8]>) -> Result<Profile> {
        Profile::parse(Path::new("a.ies"), text.as_ref())
    }

    fn towards(down: f32, around: f32) -> Vec3 {
        let (sin, cos) = down.to_radians().sin_cos();
        (Vec2::from_angle(around.to_radians()) * sin).extend(-cos)
    }

    #[test]
    fn each_symmetry_fills_the_circle() {
        let cases: [(&[_], _); 6] = [
            (&[(0, 4)], [4.0; 5]),
            (&[(0, 4), (90, 2)], [3.0, 2.0, 4.0, 2.0, 3.0]),
            (&[(0, 4), (180, 2)], [3.5, 3.0, 2.0, 3.0, 3.5]),
            (&[(90, 4), (270, 2)], [3.5, 4.0, 3.0, 2.0, 2.5]),
            (&[(0, 4), (180, 2), (270, 1)], [3.5, 3.0, 2.0, 1.0, 2.5]),
            (&[(0, 4), (180, 2), (360, 4)], [3.5, 3.0, 2.0, 3.0, 3.5]),
        ];
        for (planes, expected) in cases {
            let profile = parse(text(planes)).unwrap();
            for (around, expected) in [45.0, 90.0, 180.0, 270.0, 315.0].into_iter().zip(expected) {
                for (down, share) in [(30.0, 1.0), (67.5, 0.5), (100.0, 0.0)] {
                    let found = 4.0 * profile.intensity(towards(down, around));
                    assert!(
                        (found - expected * share).abs() < 1e-3,
                        "{planes:?} {around}: {found}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = text(&[(0, 4), (90, 2)]);
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants: [Vec<u8>; 7] = [
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean.replace("0 45 90", "0,45,\n\t9.0E1,").into(),
            clean.replace("TILT=NONE", "tilt = INCLUDE\n1\n2\n0 90\n1 0.9").into(),
            format!("{}\x1a", clean.trim_end()).into(),
            [b"[MANUFAC] 30\xb0\n", clean.as_bytes()].concat(),
            utf16,
        ];
        let fields = |it: Profile| (it.vertical, it.horizontal, it.candelas);
        for variant in variants {
            assert_eq!(fields(parse(variant).unwrap()), fields(parse(&clean).unwrap()));
        }
    }

    #[test]
    fn each_fault_is_named_with_its_line() {
        let clean = text(&[(0, 4)]);
        for (from, to, expected) in [
            ("TILT=NONE", "", "has no `TILT=` line"),
            ("4 4 0", "4 4", "a.ies:8:3: the file ends before an intensity"),
            ("4 4 0", "4 x 0", "a.ies:8:3: expected an intensity, found `x`"),
            ("0 45 90", "0 45 40", "a.ies:6:6: expected a vertical angle from 45 to 180"),
            ("3 1 1 2", "3 1 2 2", "only type C"),
            ("3 1 1 2", "0 1 1 2", "the number of vertical angles is 0"),
            ("3 1 1 2", "3e30 3e30 1 2", "expected a vertical angle"),
        ] {
            let message = parse(clean.replace(from, to)).err().unwrap().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
