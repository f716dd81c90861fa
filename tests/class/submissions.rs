//! `--submissions`, `--csv` and `--out`.

use std::io::Write;

use crate::support::{Folder, solution};

const DOUBLE: &str = "print(2 * int(input()))\n";
const SEARCH: &str = "--ref ref.py --input 'n: 1..1e9' --seed 1 --cases 200";

#[test]
fn every_entry_of_a_zip_gets_a_row_under_its_own_name() {
    let folder = Folder::with(&[("ref.py", DOUBLE)]);
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path().join("all.zip")).unwrap());
    for (name, text) in [
        ("김 철수/hw.py", DOUBLE),
        ("=s2.py", "print(0)\n"),
        ("s3.py.txt", DOUBLE),
        ("s4.pdf", "%PDF-1.7\n"),
        ("s5/one.py", DOUBLE),
        ("s5/two.py", DOUBLE),
        ("reference.py", "print(0)\n"),
        (".DS_Store", "x"),
    ] {
        archive.start_file(format!("week 1/{name}"), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    for _ in 0..2 {
        folder
            .refute(&format!("stress --submissions all.zip {SEARCH} --csv marks.csv --html page.html"))
            .exits(1);
    }
    let table = folder.read("marks.csv");
    assert!(table.starts_with("\u{feff}problem,solution,verdict,passed,total"));
    let mut rows: Vec<String> = table
        .lines()
        .skip(1)
        .map(|row| row.split(',').skip(1).take(2).collect::<Vec<_>>().join(" "))
        .collect();
    rows.sort();
    assert_eq!(
        rows,
        ["'=s2.py WA", "reference.py WA", "s3.py.txt AC", "s4.pdf SKIPPED", "s5 SKIPPED", "김 철수 AC"]
    );
    let page = folder.read("page.html");
    assert!(
        page.find("id=\"problems\"") < page.find("id=\"failures\"")
            && page.contains("2 solutions fail on the same input")
    );

    folder.write("marks.csv", table.replacen("counterexample", "counterexample,mark", 1));
    folder
        .refute(&format!("stress --submissions all.zip {SEARCH} --csv marks.csv"))
        .exits(2)
        .says("choose another name");
}

#[test]
fn a_submission_can_use_neither_the_reference_nor_another_one() {
    let right = "#include <stdio.h>\nint main() { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", 2 * n); }\n";
    let folder = Folder::with(&[
        ("reference.c", right),
        ("all/honest.c", right),
        ("t/1.in", "2\n"),
        ("t/1.out", "4\n"),
    ]);
    let root = folder.path().display();
    for (name, path) in [
        ("a", "reference.c".to_owned()),
        ("b", "honest.c".to_owned()),
        ("c", format!("{root}/reference.c")),
        ("d", format!("{root}/all/honest.c")),
    ] {
        folder.write(&format!("all/{name}.c"), format!("#include \"{path}\"\n"));
    }
    let report = folder.json("test --submissions all --dir t --ref reference.c -I . --csv marks.csv", 1);
    assert!(
        ["a.c", "b.c", "c.c", "d.c"].iter().all(|name| solution(&report, name)["verdict"] == "CE"),
        "{report:#}"
    );
    assert!(
        folder.read("marks.csv").contains("honest.c,AC,1,1,")
            && folder.read("marks.csv").contains("a.c,CE,0,1,")
    );
}

#[test]
fn a_counterexample_is_written_to_a_file_but_over_none_of_the_users() {
    let folder = Folder::with(&[
        ("ref.py", DOUBLE),
        ("mine.py", "n = int(input())\nprint(2 * n + (n > 6))\n"),
        ("notes.txt", "mine"),
    ]);
    folder.refute(&format!("stress mine.py {SEARCH} --out hack.txt")).exits(1).says("file ");
    assert_eq!(folder.read("hack.txt"), "7\n");
    folder.refute(&format!("stress mine.py {SEARCH} --out notes.txt")).exits(2);
}
