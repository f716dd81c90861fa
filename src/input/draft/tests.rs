use std::collections::HashSet;
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::draft;
use crate::input::conformance::spec;
use crate::input::generate::{Generator, SourceConstants};
use crate::input::text_of;
use crate::spec::{Domain, Kind, Role, Spec, Statement, for_each_statement};

/// The draft on one line, without its comments.
fn drafted(samples: &[&str]) -> String {
    let text = draft(&samples.iter().map(|sample| sample.as_bytes()).collect::<Vec<_>>()).unwrap();
    assert!(text.starts_with("# ") && text.contains("guess"));
    let lines = text.lines().skip(1).map(|line| line.split("  # ").next().unwrap().trim());
    lines.collect::<Vec<_>>().join("; ").replace("{;", "{").replace("; }", " }")
}

#[test]
fn common_shapes_are_drafted_from_samples_as_statements_give_them() {
    let cases: &[(&[&str], &str)] = &[
        (&["1\n1\n", "2\n1 2\n", "4\n1 2 3 4\n", "2\n1 1\n", "6\n9 8 9 8 9 9\n"], "n: 1..10; a[n]: 1..10"),
        (&["3\n", "6\n", "100\n"], "n: 1..100"),
        (&["1 3 4\n4 1\n5 5\n10 2\n15 16\n30 14\n"], "a b c: 1..10; repeat 5 { x y: 1..100 }"),
        (&["3\n2\n5 -7\n1\n4\n3\n10 20 3000\n"], "t: 1..10; repeat t { n: 1..10; a[n]: -1e4..1e4 }"),
        (&["4 4\n1 2 5\n2 3 70\n3 4 1\n4 1 9\n"], "n m: 1..10; repeat m as graph { u v: 1..n, w: 1..100 }"),
        (&["3 3\n1 2 5\n2 3 70\n3 1 1\n"], "n m: 1..10; repeat m as graph { u v: 1..n, w: 1..100 }"),
        (
            &["5\n3 1 40 1 5\n1 2\n1 3\n3 4\n3 5\n"],
            "n: 1..10; a[n]: 1..100; repeat n - 1 as tree { u v: 1..n }",
        ),
        (&["5\n1 1 2 2\n", "1\n\n"], "n: 1..10; a[i in 2..n]: 1..i-1"),
        (&["2 3\n1 2 3\n4 5 6\n"], "h w: 1..10; repeat h { row[w]: 1..10 }"),
        (
            &["3 4\nS..#\n.#..\n...G\n"],
            "h w: 1..10; repeat h { row: string(w, \"#.GS\") }; require count(row, \"G\") == 1; require count(row, \"S\") == 1",
        ),
        (&["4 6\n101111\n101010\n101011\n111011\n"], "h w: 1..10; repeat h { row: string(w, \"01\") }"),
        (
            &["5 3\n5 4 3 2 1\n1 3\n2 4\n5 5\n"],
            "n m: 1..10; a[n]: 1..n distinct; repeat m { l r: 1..n sorted }",
        ),
        (
            &["5 4\n10 20 30 40 50\n1 2 77\n2 1 5\n3 4\n2 2 3\n"],
            "n q: 1..10; a[n]: 1..100; repeat q { one of { 1, x: 1..10, y: 1..100; 2, l r: 1..n sorted; 3, c: 1..10 } }",
        ),
        (
            &["5\npush 1\npush 20\ntop\npop\nsize\n"],
            "q: 1..10; repeat q { one of { \"push\", x: 1..100; \"top\"; \"pop\"; \"size\" } }",
        ),
        (
            &["7 3\nabacaba\n1 2 c\n2 1 7\n2 3 4\n"],
            "n q: 1..10; s: string(n, \"a-z\"); repeat q { one of { 1, x: 1..10, y: string(1..10, \"a-z\"); 2, l r: 1..n sorted } }",
        ),
        (&["1 1\n2 3\n3 4\n0 0\n"], "repeat 1..10 { x y: 1..10 }; 0, 0"),
        (&["1 1\n2 3\n", "9 8\n5 2\n3 4\n7 7\n"], "repeat 1..10 { x y: 1..10 }"),
        (&["3\n7\n3 8\n8 1 0\n"], "n: 1..10; repeat i in 1..n { row[i]: 0..10 }"),
        (&["2\n5 50 50 70 80 100\n3 70 90 80\n"], "n: 1..10; repeat n { m: 1..10, row[m]: 1..100 }"),
        (&["The quick fox\n", "hello, world\n", "a\n"], "line: string(1..100, \"a-zA-Z ,\")"),
        (&["2\n0.5 -1.25\n3 4.125\n"], "n: 1..10; repeat n { x: 0..10 decimals 1, y: -10..10 decimals 3 }"),
        (&["123456789012345678901234567890 7\n"], "s: pattern(\"[1-9][0-9]{0,99}\"), a: 1..10"),
        (
            &["3\nalice 90\nbob 85\ncarol 100\n"],
            "n: 1..10; repeat n { s: string(1..10, \"a-z\"), x: 1..100 }",
        ),
        (
            &["2\n2 3\n.#.\n...\n1 1\n#\n"],
            "t: 1..10; repeat t { h w: 1..10; repeat h { row: string(w, \"#.\") } }",
        ),
        (&["5\n4 1 5 2 3\n5\n1 3 7 9 5\n"], "n: 1..10; a[n]: 1..n distinct; m: 1..10; b[m]: 1..10"),
        (&["\u{feff}2 \r\n\r\n10  20\r\n\r\n"], "n: 1..10; a[n]: 1..100"),
        (&["ACAYKP\nCAPCAK\n"], "s: string(1..10, \"A-Z\"); t: string(1..10, \"A-Z\")"),
        (&["4 7\n6 13\n4 8\n3 6\n5 12\n"], "n k: 1..10; repeat n { x: 1..10, y: 1..100 }"),
        (&["4 5 1\n1 2\n1 3\n1 4\n2 4\n3 4\n"], "n m k: 1..10; repeat m as graph { u v: 1..n }"),
        (
            &["5 6\n1\n5 1 1\n1 2 2\n1 3 3\n2 3 4\n2 4 5\n3 4 6\n"],
            "n m: 1..10; a: 1..10; repeat m as graph { u v: 1..n, w: 1..10 }",
        ),
        (&["7\n6\n1 2\n2 3\n1 5\n5 2\n5 6\n4 7\n"], "n: 1..10; m: 1..10; repeat m as graph { u v: 1..n }"),
    ];
    for (samples, expected) in cases {
        assert_eq!(drafted(samples), *expected);
    }
}

/// The lines, arrays and repeats, with each name replaced by its number: all but the limits and orders.
fn shape(spec: &Spec) -> String {
    let named = spec.slots().iter().filter(|slot| slot.role == Role::Value);
    let names: Vec<&str> = named.map(|slot| slot.name.as_str()).collect();
    let count = |span| {
        let written = spec.excerpt(span).replace(['[', ']'], "").replace('-', " - ");
        let word = |word: &str| {
            names.iter().position(|name| *name == word).map_or(word.into(), |nth| format!("${nth}"))
        };
        written.split_whitespace().map(word).collect::<String>()
    };
    let mut shape = String::new();
    for_each_statement(spec.body(), &mut |statement| match statement {
        Statement::Line(line) => {
            for values in line.values() {
                for target in &values.targets {
                    shape += &match (&target.array, &values.domain) {
                        (Some(array), _) => format!("array({}) ", count(array.span)),
                        (_, Domain::String { length, .. }) if length.low.span == length.high.span => {
                            format!("string({}) ", count(length.low.span))
                        }
                        _ if spec.slot(target.slot).kind == Kind::Text => "string ".to_owned(),
                        _ => "number ".to_owned(),
                    };
                }
            }
            shape += "; ";
        }
        Statement::Repeat(repeat) => {
            shape += &format!("repeat({}) at depth {}; ", count(repeat.count.span), repeat.depth)
        }
        Statement::OneOf(_) => shape += "one of; ",
        _ => {}
    });
    shape
}

/// How many problems of the corpus get their own shape from `samples`, and how many there are.
fn score(samples: impl Fn(&Path, &Spec) -> Vec<Vec<u8>>) -> (usize, usize) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/problems");
    let folders = corpus.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let results = folders.filter(|folder| folder.join("input.spec").exists()).map(|folder| {
        let truth = spec(&std::fs::read_to_string(folder.join("input.spec")).unwrap());
        let samples = samples(&folder, &truth);
        let text = draft(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap_or("0".into());
        let is_right = shape(&spec(&text)) == shape(&truth);
        if !is_right {
            let samples: Vec<_> = samples.iter().map(|sample| String::from_utf8_lossy(sample)).collect();
            println!("{}: {samples:?}\n{text}", folder.display());
        }
        is_right
    });
    let results: Vec<bool> = results.collect();
    let score = (results.iter().filter(|&&is_right| is_right).count(), results.len());
    println!("{score:?}");
    score
}

#[test]
fn the_smallest_counterexamples_are_enough_for_most_of_the_corpus() {
    let (right, all) = score(|folder, _| {
        let files = folder.join("wrong").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let inputs = files.filter(|file| file.extension().is_some_and(|ending| ending == "in"));
        inputs.map(|file| std::fs::read(file).unwrap()).filter(|text| text.len() < 2000).collect()
    });
    assert!(all >= 15 && right * 10 >= all * 8, "{right} of {all}");
}

#[test]
fn three_small_generated_inputs_are_enough_for_most_of_the_corpus() {
    for seed in 1..=3 {
        let (right, all) = score(|_, spec| {
            let generator = Generator::new(spec.clone(), SourceConstants::default(), 1 << 28).unwrap();
            let plans = generator.tiny(seed).zip([8, 14, 20].repeat(10));
            let inputs =
                plans.filter_map(|(plan, tokens)| generator.realize(&generator.resized(&plan, tokens)).ok());
            let mut seen = HashSet::new();
            inputs
                .map(|input| text_of(spec, &input))
                .filter(|text| seen.insert(text.clone()))
                .take(3)
                .collect()
        });
        assert!(all >= 15 && right * 10 >= all * 8, "{right} of {all} with seed {seed}");
    }
}

#[test]
fn any_text_is_drafted_or_declined() {
    let pieces = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "07",
        "1.5",
        "a",
        "\"",
        "\\",
        "'''",
        "-",
        "한",
        "\0",
        " ",
        " ",
        " ",
        "\n",
        "\n",
        "\n",
        "99999999999999999999",
    ];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut drafts = 0;
    for _ in 0..150 {
        let text: String =
            (0..rng.random_range(0..25)).map(|_| pieces[rng.random_range(0..pieces.len())]).collect();
        let description = draft(&[text.as_bytes()]);
        assert!(description.as_ref().is_none_or(|text| !text.contains("'''")), "{text:?}");
        drafts += usize::from(description.is_some());
    }
    assert!(drafts > 60, "{drafts}");
    assert_eq!(draft(&[b"\n", b"\xff"]), None);
}
