use rayon::prelude::*;
use verify::Verifier;

#[test]
fn every_built_in_and_example_type_passes() {
    let mut registry = tests::registry();
    // The suite's own types go wrong on purpose.
    registry.retain(|factory| factory.origin() != env!("CARGO_CRATE_NAME"));
    let mut names: Vec<_> = registry.factories().map(|factory| factory.name()).collect();
    // As in Cycles, the sum of two surfaces can gain energy.
    names.retain(|&name| name != "cycles_add_shader");
    let verifier = Verifier::new(registry.clone());
    let failures: Vec<_> = names.par_iter().filter_map(|name| verifier.run(name).err()).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
