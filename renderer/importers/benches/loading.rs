//! Time and peak memory from a file to a first image of 640 by 480 pixels and one sample.
//!
//! `cargo bench -p importers -- [MILLIONS OF TRIANGLES]...` (1 and 10 if none are given).
//! Each file is rendered by a process of its own, whose peak memory Linux reports.
#![expect(clippy::disallowed_methods, reason = "a benchmark waits as long as its case takes")]

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use importers::{Options, Staging};
use scene_core::{Registry, Vec2, Vec3};
use serde_json::{Value, json};
use {objects as _, standard as _};

type Outcome = Result<(), Box<dyn Error>>;
type Writer = fn(&Hills, &mut dyn Write) -> Outcome;

const NODES: usize = 200_000;

/// A square of terrain with normals and UVs.
struct Hills {
    side: u32,
}

impl Hills {
    fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 8]> {
        (0..(self.side + 1).pow(2)).map(|index| {
            let uv = Vec2::new((index % (self.side + 1)) as f32, (index / (self.side + 1)) as f32)
                / self.side as f32;
            let ((sin_u, cos_u), (sin_v, cos_v)) =
                ((20.0 * uv.x).sin_cos(), (20.0 * uv.y).sin_cos());
            let normal = Vec3::new(-cos_u * sin_v, 1.0, sin_u * cos_v).normalize();
            [uv.x, 0.05 * sin_u * sin_v, -uv.y, normal.x, normal.y, normal.z, uv.x, uv.y]
        })
    }

    fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        (0..2 * self.side.pow(2)).map(|index| {
            let (corner, row) = (index / 2 + index / 2 / self.side, self.side + 1);
            [[0, 1, row + 1], [0, row + 1, row]][index as usize % 2].map(|offset| corner + offset)
        })
    }

    fn obj(&self, out: &mut dyn Write) -> Outcome {
        for [x, y, z, nx, ny, nz, u, v] in self.vertices() {
            writeln!(out, "v {x:.6} {y:.6} {z:.6}\nvn {nx:.4} {ny:.4} {nz:.4}\nvt {u:.6} {v:.6}")?;
        }
        for [a, b, c] in self.triangles().map(|corners| corners.map(|index| index + 1)) {
            writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
        }
        Ok(())
    }

    fn ply_header(&self, encoding: &str) -> String {
        let columns = ["x", "y", "z", "nx", "ny", "nz", "u", "v"]
            .map(|name| format!("property float {name}\n"))
            .concat();
        let (vertices, faces) = (self.vertices().len(), self.triangles().len());
        format!(
            "ply\nformat {encoding} 1.0\nelement vertex {vertices}\n{columns}\
             element face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
        )
    }

    fn text_ply(&self, out: &mut dyn Write) -> Outcome {
        out.write_all(self.ply_header("ascii").as_bytes())?;
        for vertex in self.vertices() {
            writeln!(out, "{}", vertex.map(|number| format!("{number:.6}")).join(" "))?;
        }
        Ok(self.triangles().try_for_each(|[a, b, c]| writeln!(out, "3 {a} {b} {c}"))?)
    }

    fn binary_ply(&self, out: &mut dyn Write) -> Outcome {
        out.write_all(self.ply_header("binary_little_endian").as_bytes())?;
        self.binary(&[3], out)
    }

    /// The vertices, and then each triangle after `prefix`.
    fn binary(&self, prefix: &[u8], out: &mut dyn Write) -> Outcome {
        self.vertices()
            .try_for_each(|vertex| out.write_all(vertex.map(f32::to_le_bytes).as_flattened()))?;
        for triangle in self.triangles() {
            out.write_all(prefix)?;
            out.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
        }
        Ok(())
    }

    fn glb(&self, nodes: impl Iterator<Item = Value>, out: &mut dyn Write) -> Outcome {
        let (vertices, indices) = (self.vertices().len(), 3 * self.triangles().len());
        let floats = |offset: usize, shape: &str| json!({"bufferView": 0, "byteOffset": offset, "type": shape, "componentType": 5126, "count": vertices});
        let length = 32 * vertices + 4 * indices;
        let mut text = json!({
            "asset": {"version": "2.0"},
            "nodes": Value::from_iter(nodes),
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}],
            "accessors": [
                floats(0, "VEC3"), floats(12, "VEC3"), floats(24, "VEC2"),
                {"bufferView": 1, "type": "SCALAR", "componentType": 5125, "count": indices},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": 32 * vertices, "byteStride": 32},
                {"buffer": 0, "byteOffset": 32 * vertices, "byteLength": 4 * indices},
            ],
            "buffers": [{"byteLength": length}],
        })
        .to_string()
        .into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [whole, json, buffer] =
            [28 + text.len() + length, text.len(), length].map(|size| (size as u32).to_le_bytes());
        out.write_all(
            &[b"glTF\x02\0\0\0", &whole[..], &json, b"JSON", &text, &buffer, b"BIN\0"].concat(),
        )?;
        self.binary(&[], out)
    }
}

fn one_node(hills: &Hills, out: &mut dyn Write) -> Outcome {
    hills.glb([json!({"mesh": 0})].into_iter(), out)
}

fn many_nodes(hills: &Hills, out: &mut dyn Write) -> Outcome {
    let node = |index: usize| json!({"mesh": 0, "translation": [index % 450, 0, index / 450], "rotation": [0, 0.6, 0, 0.8]});
    hills.glb((0..NODES).map(node), out)
}

/// Renders `path`, and prints the times and the peak memory for each of `count` things.
fn render(path: &Path, count: f64) -> Outcome {
    let start = Instant::now();
    let mut opened = importers::open(path, &Registry::linked()?, &Options::default())?;
    opened.scene.set(opened.scene.settings(), "samples", 1)?;
    importers::stage(&mut opened, &Staging::default())?;
    let loaded = start.elapsed().as_secs_f64();
    let picture = raytracer::render(&opened.scene.snapshot()?)?;
    let total = start.elapsed().as_secs_f64();
    assert!(picture.rgba().iter().any(|pixel| pixel[3] > 0.0));

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    let bytes = 1024.0 * peak.unwrap_or(f64::NAN);
    println!("{loaded:8.2} {total:8.2} {:8.0} {:10.0}", bytes / 1e6, bytes / count);
    Ok(())
}

fn measure(name: &str, hills: &Hills, count: usize, write: Writer) -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(name);
    let mut file = BufWriter::new(File::create(&path)?);
    write(hills, &mut file)?;
    file.into_inner()?.sync_all()?;
    print!("{name:12} {count:10} ");
    std::io::stdout().flush()?;
    let status = Command::new(std::env::current_exe()?)
        .arg("--render")
        .arg(path)
        .arg(count.to_string())
        .status()?;
    if status.success() { Ok(()) } else { Err("the render failed".into()) }
}

fn main() -> Outcome {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, path, count] = &arguments[..]
        && flag == "--render"
    {
        return render(path.as_ref(), count.parse()?);
    }
    let asked: Vec<f64> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    println!("file              count   load s  image s  peak MB bytes each");
    for millions in if asked.is_empty() { vec![1.0, 10.0] } else { asked } {
        let hills = Hills { side: (millions * 5e5).sqrt().ceil() as u32 };
        let writers: [(&str, Writer); 4] = [
            ("binary.ply", Hills::binary_ply),
            ("text.ply", Hills::text_ply),
            ("mesh.obj", Hills::obj),
            ("mesh.glb", one_node),
        ];
        for (name, write) in writers {
            measure(name, &hills, hills.triangles().len(), write)?;
        }
    }
    measure("nodes.glb", &Hills { side: 16 }, NODES, many_nodes)
}
