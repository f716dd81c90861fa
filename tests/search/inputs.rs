use crate::support::Folder;

const MIXED: &str =
    "--input 'n: 2..6; a[n]: -1e9..1e9; s: string(n, \"ab\"); repeat n-1 as tree { u v: 1..n }'";

/// A new version of rand must not change what a seed gives. A change to the search may: then update this.
#[test]
fn a_seed_gives_the_same_input_in_every_build() {
    let golden = "6\n570212899 -890464534 -404919324 462033657 570212899 -890464534\nbbbbbb\n5 2\n3 2\n4 3\n4 6\n1 6\n";
    assert_eq!(Folder::new().refute(&format!("sample {MIXED} --seed 7")).exits(0).stdout, golden);
}

#[test]
fn samples_differ_are_valid_and_reach_both_ends() {
    let folder = Folder::new();
    folder.refute(&format!("sample {MIXED} --cases 40 --out made")).exits(0);
    folder.refute(&format!("validate {MIXED} made")).exits(0);
    let texts = folder.files("made").into_iter().map(|name| folder.read(&format!("made/{name}")));
    let texts: std::collections::BTreeSet<String> = texts.collect();
    assert_eq!(texts.len(), 40);
    for part in ["2\n-1000000000 -1000000000\n", "6\n1000000000 1000000000 "] {
        assert!(texts.iter().any(|text| text.starts_with(part)), "{part}");
    }
}

#[test]
fn a_value_that_must_differ_from_a_long_list_is_drawn_at_full_size() {
    let input = "--input 's[20000]: 1..1e5 increasing; repeat 20000 { t: 1..1e5; require t != s }'";
    let folder = Folder::new();
    folder.refute(&format!("sample {input} --cases 4 --out made")).exits(0);
    folder.refute(&format!("validate {input} made")).exits(0);
}

#[test]
fn a_description_that_cannot_be_met_is_refused_at_its_place() {
    let outcome = Folder::new().refute("sample --input 'n: 1..9; a[n]: 1..9; require sum(a) > 81'");
    outcome.exits(2).says("no input can meet this").says("--input:1:");
}
