//! Damaged descriptions and inputs, through all that takes them.

use super::{spec, suite};
use crate::fuzzing::{Mutator, naming, rounds};
use crate::input::generate::{Generator, SourceConstants};
use crate::input::{Coverage, figure, read, text_of, validate};
use crate::spec::{Source, Spec};

/// Whatever is read can be mended, measured and drawn.
fn take(spec: &Spec, text: &[u8], coverage: &mut Coverage) -> bool {
    let (strict, lenient) = (validate(spec, text), read(spec, text));
    assert!(strict.is_err() || strict == lenient);
    let Ok(input) = lenient else { return false };
    if let Ok(mended) = validate(spec, &text_of(spec, &input)) {
        coverage.record(spec, &mended);
        figure(spec, &mended);
    }
    true
}

#[test]
fn damaged_inputs_are_read_or_refused() {
    let cases = suite().cases;
    let mut mutator = Mutator::new(cases.iter().flat_map(|case| &case.valid));
    let mut taken = 0;
    for case in cases.iter().filter(|case| !case.valid.is_empty()) {
        let spec = spec(&case.description);
        let mut coverage = Coverage::new(&spec);
        for _ in 0..rounds(200) {
            let text = mutator.pick(&case.valid).clone();
            let text = mutator.mutated(text.as_bytes());
            let shown = (&case.description, text.escape_ascii().to_string());
            naming(shown, || taken += usize::from(take(&spec, &text, &mut coverage)));
        }
        naming(&case.description, || assert!(coverage.is_within_ends()));
    }
    assert!(taken > 500, "{taken}");
}

#[test]
fn damaged_descriptions_are_refused_or_give_valid_inputs_within_their_limits() {
    let cases = suite().cases;
    let mut mutator = Mutator::new(cases.iter().map(|case| &case.description));
    let mut accepted = 0;
    for _ in 0..rounds(2000) {
        let case = mutator.pick(&cases);
        let description = mutator.mutated_text(&case.description);
        naming(&description, || {
            let Ok(spec) = Spec::parse(Source::new("--input", &description)) else { return };
            accepted += 1;
            let mut coverage = Coverage::new(&spec);
            for text in case.valid.iter().chain(&case.invalid) {
                take(&spec, text.as_bytes(), &mut coverage);
            }
            if let Ok(generator) = Generator::new(spec.clone(), SourceConstants::default(), 10_000) {
                for input in generator.tiny(1).take(3).filter_map(|plan| generator.realize(&plan).ok()) {
                    coverage.record(&spec, &validate(&spec, &text_of(&spec, &input)).unwrap());
                }
            }
            assert!(coverage.is_within_ends());
        });
    }
    assert!(accepted > 200, "{accepted}");
}
