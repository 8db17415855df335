{
use scene_core::prelude::*;
use standard as _;

let registry = Registry::linked()?;
let mut scene = Scene::new(registry.clone());
scene.add("clouds12", registry.create("clouds")?)?;

let mut mixer = registry.create("mixer")?;
mixer.push("input", "clouds12")?;
mixer.push("inputweight", 0.5)?;
let mixer = scene.add("mix", mixer)?;

let before = scene.snapshot()?;
scene.set(mixer, "inputweight.0", 0.25)?;
let after = scene.snapshot()?;
assert_eq!(before.find("clouds12"), after.find("clouds12"));
assert_ne!(before.find("mix"), after.find("mix"));
Ok::<(), Error>(())
}
