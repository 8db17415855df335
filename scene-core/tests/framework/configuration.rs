use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use scene_core::prelude::*;
use scene_core::{ErrorKind, Kind, Param, Table};

use crate::support::*;

#[test]
fn each_int_type_takes_what_it_can_hold() {
    #[derive(Configurable)]
    struct Widths {
        #[param(default = 8080)]
        port: u16,
        tiny: i8,
        bytes: Vec<u8>,
        large: u64,
    }
    let mut widths = Widths::with_defaults();
    widths.set("tiny", -128).unwrap();
    widths.push("bytes", 255_u8).unwrap();
    widths.set("large", 1_u64 << 62).unwrap();
    let refusal = widths.set("port", 65_536).unwrap_err();
    assert_eq!(refusal.message(), "expected 0 to 65535, found 65536");
    assert!(widths.set("large", u64::MAX).is_err() && widths.push("bytes", -1).is_err());
    assert_eq!(
        (widths.port, widths.tiny, widths.bytes, widths.large),
        (8080, -128, vec![255], 1 << 62)
    );
    assert_eq!(Widths::params().named("port").unwrap().max(), Some(65_535.0));
}

#[test]
fn the_seven_types_are_set_as_fields_and_pushed_as_lists() {
    let (color, vector, point) = (Color::new(0.1, 0.2, 0.3), Vec3::Y, Point::new(0.0, 0.0, 10.0));
    let cases: [(&str, &str, Value); 7] = [
        ("power", "floats", 2.5.into()),
        ("switch", "switches", true.into()),
        ("offset", "ints", (-3).into()),
        ("text", "texts", "héllo".into()),
        ("color", "colors", color.into()),
        ("direction", "vectors", vector.into()),
        ("position", "points", point.into()),
    ];
    let mut all = Everything::with_defaults();
    for (field, list, value) in cases {
        all.set(field, value.clone()).unwrap();
        all.push(list, value.clone()).unwrap();
        all.push(list, value.clone()).unwrap();
        assert_eq!(all.get(field).unwrap(), value);
        assert_eq!(all.get(list).unwrap(), Value::List(vec![value.clone(), value]));
    }
    assert_eq!((all.power, all.switch, all.offset, &*all.text), (2.5, true, -3, "héllo"));
    assert_eq!((all.color, all.direction, all.position), (color, vector, point));
    assert_eq!((all.floats, all.points), (vec![2.5; 2], vec![point; 2]));
}

#[test]
fn values_are_converted_only_without_loss() {
    let mut all = Everything::with_defaults();
    all.set("power", 7).unwrap();
    all.set("precise", 0.1).unwrap();
    all.set("from", [1, 2, 3]).unwrap();
    all.set("color", "#ff8000").unwrap();
    all.set("tiling", 4).unwrap();
    all.set("turn", [0, 0, 0, 2]).unwrap();
    all.set("filter", "ewa").unwrap();
    all.set("limit", Value::None).unwrap();
    all.set("shadow.bias", 0.5).unwrap();
    all.set("file", "a b.png").unwrap();
    all.set("cloud", [[0, 1, 2], [3, 4, 5]]).unwrap();
    assert_eq!((all.power, all.precise, all.position), (7.0, 0.1, Point::new(1.0, 2.0, 3.0)));
    assert!((all.color.g - 0.215_86).abs() < 1e-5 && (all.color.r, all.color.b) == (1.0, 0.0));
    assert_eq!((all.tiling, all.turn), (Vec2::splat(4.0), Quat::IDENTITY));
    assert_eq!((all.filter, all.limit, all.shadow.bias), (Filter::Elliptical, None, 0.5));
    assert_eq!((all.file.to_str(), all.cloud[1]), (Some("a b.png"), Point::new(3.0, 4.0, 5.0)));
}

#[test]
fn a_refusal_says_what_was_expected_and_changes_nothing() {
    let cases: Vec<(&str, Value, &str)> = vec![
        ("powr", 1.into(), "did you mean `power`?"),
        ("power", "high".into(), "expected a number, found the string \"high\""),
        ("power", 100.5.into(), "expected 0 to 100, found 100.5"),
        ("power", (-1).into(), "expected 0 to 100, found -1"),
        ("power", f32::NAN.into(), "expected a finite number, found NaN"),
        ("precise", f64::INFINITY.into(), "expected a finite number"),
        ("precise", ((1_i64 << 53) + 1).into(), "has no exact float"),
        ("shadow.bias", 1e300.into(), "does not fit a 32-bit float"),
        ("shadow.bias", 16_777_217.into(), "has no exact float"),
        ("count", 2.0.into(), "expected a whole number, found the float 2.0"),
        ("count", (-1).into(), "expected 0 to 4294967295, found -1"),
        ("offset", (1_i64 << 31).into(), "to 2147483647"),
        ("switch", 1.into(), "expected `true` or `false`"),
        ("position", Vec3::ONE.into(), "expected a point (three numbers), found a vector"),
        ("direction", Point::ORIGIN.into(), "found a point"),
        ("direction", 1.into(), "expected a vector"),
        ("direction", [1, 2].into(), "found a list of 2"),
        ("color", Color::new(0.0, -1.0, 0.0).into(), "expected at least 0"),
        ("color", "#12345".into(), "expected a colour"),
        ("turn", [0, 0, 0, 0].into(), "quaternion"),
        ("matrix", [1; 16].into(), "ending 0, 0, 0, 1"),
        ("filter", "catmul_rom".into(), "did you mean `catmull_rom`?"),
        ("text", Value::None, "found nothing"),
        ("floats", 1.into(), "expected a list"),
        ("floats", vec![Value::from(1), "x".into()].into(), "expected a number"),
        ("colors", [1, 0, 0].into(), "one colour or three greys"),
        ("cloud", [1, 2, 3, 4].into(), "expected an array of point"),
        ("cloud", vec![vec![1, 2], vec![3, 4, 5, 6]].into(), "expected an array of point"),
        ("cloud", Array::from(vec![Point::new(f32::NAN, 0.0, 0.0)]).into(), "finite"),
        ("indices", [-1].into(), "expected an array of index"),
        ("tint", "clouds".into(), "only in a scene"),
    ];
    let mut all = Everything::with_defaults();
    let before = format!("{all:?}");
    for (name, value, expected) in cases {
        assert_says(all.set(name, value), &[expected]);
    }
    assert_says(all.push("power", 1), &["`power`: takes a number, not a list", "use `set`"]);
    assert_eq!(all.clear("power").unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(format!("{all:?}"), before);
}

#[test]
fn a_bound_that_no_float_holds_exactly_is_itself_allowed() {
    #[derive(Configurable)]
    struct Narrow {
        #[param(default = 0.7, min = 0.7, max = 1.1)]
        value: f32,
    }
    let mut narrow = Narrow::with_defaults();
    narrow.set("value", 0.7).unwrap();
    narrow.set("value", 1.1).unwrap();
    assert!(narrow.set("value", 1.100_001).is_err());
}

#[test]
fn reset_and_clear_undo_configuration() {
    let mut all = Everything::with_defaults();
    all.set("power", 9).unwrap();
    all.set("floats", [1, 2]).unwrap();
    all.reset("power").unwrap();
    all.clear("floats").unwrap();
    assert_eq!((all.power, all.floats.len()), (1.0, 0));
}

#[test]
fn an_array_is_shared_not_copied() {
    let (mut all, indices) = (Everything::with_defaults(), Array::from(vec![1_u32; 1000]));
    all.set("indices", indices.clone()).unwrap();
    assert_eq!(all.indices.as_ptr(), indices.as_ptr());
}

#[test]
fn the_table_tells_all_that_was_declared() {
    let power = &Everything::params()[0];
    assert_eq!((power.name(), power.doc()), ("power", "How strong it is, at most."));
    assert_eq!((power.kind(), power.default_value()), (&Kind::Float, &Value::Float(1.0)));
    assert_eq!((power.min(), power.max(), power.unit()), (Some(0.0), Some(100.0), Some("W")));
    let choices = Everything::params().named("filter").unwrap().variants().iter().map(Param::name);
    assert_eq!(Vec::from_iter(choices), ["nearest", "catmull_rom", "ewa"]);
    assert_eq!(Everything::params().named("from").unwrap().name(), "position");
}

mod renamed {
    pub use scene_core as engine;
}

#[test]
fn generics_raw_identifiers_flattening_and_a_renamed_crate_work() {
    #[derive(Configurable)]
    #[configurable(crate = renamed::engine)]
    struct Wide<T, S, const N: usize> {
        r#loop: T,
        #[param(rename = "all", alias = "every")]
        list: Vec<T>,
        #[param(flatten, default = Shadow { bias: 2.0, soft: true })]
        shadow: Shadow,
        #[param(skip)]
        cache: S,
        #[param(skip, default = [7; N])]
        fixed: [u8; N],
    }
    let mut numbers = Wide::<u32, Vec<()>, 2>::with_defaults();
    let mut texts = Wide::<String, (), 1>::with_defaults();
    numbers.set("loop", 3).unwrap();
    numbers.push("every", 4).unwrap();
    texts.set("loop", "three").unwrap();
    texts.set("bias", 0).unwrap();
    assert!(numbers.set("loop", "three").is_err() && numbers.set("cache", 1).is_err());
    assert_eq!(
        (numbers.r#loop, numbers.list, numbers.cache, numbers.fixed),
        (3, vec![4], vec![], [7; 2])
    );
    assert_eq!((&*texts.r#loop, texts.shadow.bias), ("three", 0.0));
    texts.reset("bias").unwrap();
    assert_eq!(texts.shadow.bias, 2.0);
}

#[test]
fn a_table_can_be_written_by_hand() {
    struct Lamp {
        watts: f32,
    }
    impl Configurable for Lamp {
        fn with_defaults() -> Self {
            Self { watts: 60.0 }
        }

        fn regist(table: &mut Table<Self>) {
            table.add(
                Param::new("power").with_min(0.0),
                |lamp| &lamp.watts,
                |lamp| &mut lamp.watts,
            );
        }
    }
    let mut registry = Registry::new();
    registry.add_factory(scene_core::BlockFactory::builder::<Lamp>("lamp").build()).unwrap();
    let mut block = registry.create("lamp").unwrap();
    assert_eq!(block.get("power").unwrap(), Value::Float(60.0));
    assert_says(block.set("power", -1), &["at least 0"]);
    block.set("power", 40).unwrap();
    let mut scene = Scene::new(registry);
    scene.add("desk", block).unwrap();
    assert_eq!(instance(&mut scene, "desk").downcast::<Lamp>().unwrap().watts, 40.0);
}

#[test]
fn a_refusing_struct_exits_the_inner_ones_that_had_started() {
    #[derive(Configurable)]
    struct Pair {
        first: Link,
        second: Link,
    }
    let mut pair = Pair::with_defaults();
    pair.set("first.tag", 1).unwrap();
    pair.set("second.tag", 2).unwrap();
    pair.set("second.refuses", true).unwrap();
    assert_says(pair.init(), &["was told to refuse"]);
    assert_eq!(events(), ["init 1", "exit 1"]);
    pair.reset("second.refuses").unwrap();
    pair.init().unwrap();
    pair.exit();
    assert_eq!(events(), ["init 1", "init 2", "exit 2", "exit 1"]);
}

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises about `layout` are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System.alloc` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn setting_a_number_does_not_allocate() {
    let mut all = Everything::with_defaults();
    let mut block = Registry::linked().unwrap().create("everything").unwrap();
    let cases = || -> [(&str, Value); 5] {
        [
            ("power", 2.0.into()),
            ("power", 3.into()),
            ("count", 4.into()),
            ("shadow.bias", 0.5.into()),
            ("color", Color::WHITE.into()),
        ]
    };
    let mut shapes = crate::shapes::Shapes::with_defaults();
    shapes.push("layers", Value::table([])).unwrap();
    // A block makes room for a value the first time that it is set.
    cases().into_iter().for_each(|(name, value)| block.set(name, value).unwrap());
    let before = ALLOCATIONS.get();
    for (name, value) in cases() {
        all.set(name, value.clone()).unwrap();
        block.set(name, value).unwrap();
    }
    for name in ["exposure", "corners.1", "layers.0.weight", "layers.0.shadow.bias", "timeout"] {
        shapes.set(name, 0.5).unwrap();
    }
    assert_eq!(ALLOCATIONS.get(), before);
}
