use raytracer::*;
fn cpu() -> f64 {
    let s = std::fs::read_to_string("/proc/self/stat").unwrap();
    let f: Vec<_> = s.split(' ').collect();
    (f[13].parse::<f64>().unwrap() + f[14].parse::<f64>().unwrap()) / 100.0
}
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let mut opened =
        importers::open(a[1].as_ref(), &tests::registry(), &Default::default()).unwrap();
    let stage = Stage::prepare(&opened.scene.snapshot().unwrap(), 1, None).unwrap();
    let options = stage
        .options()
        .with_samples(a[2].parse().unwrap())
        .with_seed(a[3].parse().unwrap())
        .with_learning(std::env::var("K_PLAIN").is_err());
    let t = cpu();
    let mut render = Render::new(&stage, options).unwrap();
    render.finish().unwrap();
    let (t, s) = (cpu() - t, render.stats());
    for f in render.faults() {
        eprintln!("{f}");
    }
    let bytes: Vec<u8> =
        render.picture().rgba().iter().flatten().flat_map(|v| v.to_le_bytes()).collect();
    std::fs::write(&a[4], bytes).unwrap();
    println!(
        "{t} {} {} {}",
        s.rays as f64 / s.samples as f64,
        s.shadow_rays as f64 / s.samples as f64,
        s.learn_time.div_duration_f64(s.learn_time + s.trace_time)
    );
}
