{
use scene_core::prelude::*;

#[derive(Configurable)]
struct Lamp {
    /// How much light it gives.
    #[param(default = 60.0, min = 0.0, unit = "W")]
    power: f32,
    #[param(alias = "from")]
    position: Point,
    filters: Vec<Color>,
}

let mut lamp = Lamp::with_defaults();
lamp.set("power", 100)?;
lamp.set("from", Point::new(0.0, 2.0, 0.0))?;
lamp.push("filters", "#ffe0c0")?;
assert_eq!(lamp.set("power", -1).unwrap_err().to_string(), "`power`: expected at least 0, found -1");
lamp.init()?;
Ok::<(), Error>(())
}
