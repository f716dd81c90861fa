//! A stored set goes out of date with what it was made from, and with nothing else.

use crate::support::sum::{HARNESS, harness, program};
use crate::support::{Folder, solution};

const GEN: &str = "gen --cases 3 --mutants 0";

fn with_header(name: &str) -> Folder {
    let folder = harness();
    folder.write(
        "solutions/sum/reference.c",
        format!("#include <{name}>\n{}", program("a += a > 5 ? OFFSET : 0;")),
    );
    folder
}

#[test]
fn an_edited_header_of_the_reference_makes_the_set_stale_and_stops_export() {
    let folder = with_header("offset.h");
    folder.write("harness.toml", format!("{HARNESS}include_dirs = ['lib']\n"));
    folder.write("lib/offset.h", "#define OFFSET 1\n");
    folder.refute(GEN).exits(0);
    folder.refute("gen --check").exits(0);
    folder.write("lib/offset.h", "#define OFFSET 0\n");
    folder.refute("gen --check").exits(1).says("lib/offset.h has changed");
    for target in ["icpc", "polygon", "oj"] {
        folder.refute(&format!("export --to {target} --out package")).exits(2).says("refute gen sum");
    }
    folder.refute("gen").exits(0);
    folder.refute("export --to oj --out package").exits(0);
}

#[test]
fn so_do_a_library_outside_the_harness_and_a_compiler_flag() {
    let (folder, library) = (with_header("offset.h"), Folder::with(&[("offset.h", "#define OFFSET 1\n")]));
    let path = library.path().display();
    let settings =
        format!("{HARNESS}[languages.c]\nenv = {{ C_INCLUDE_PATH = '{path}' }}\nreadable = ['{path}']\n");
    folder.write("harness.toml", &settings);
    folder.refute(GEN).exits(0);
    folder.refute("gen --check").exits(0);
    assert!(!folder.read("cases/sum/generated/manifest.json").contains("refute-test"));
    library.write("offset.h", "#define OFFSET 0\n");
    folder.refute("gen --check").exits(1).says("used by solutions/sum/reference.c has changed");
    folder.write("harness.toml", format!("{settings}flags = '-DX'\n"));
    folder.refute("gen --check").exits(1).says("[languages] has changed");
}

#[test]
fn a_clone_with_other_line_ends_is_unchanged() {
    let folder = with_header("offset.h");
    folder.write("harness.toml", format!("{HARNESS}include_dirs = ['lib']\n"));
    folder.write("lib/offset.h", "#define OFFSET 0\n");
    folder.refute(GEN).exits(0);
    let before = folder.json("check", 0);
    let clone = Folder::new();
    clone.copy(folder.path(), ".");
    assert_eq!(solution(&clone.json("check", 0), "reference.c")["reused"], true);
    clone.files(".").iter().for_each(|name| clone.write(name, clone.read(name).replace('\n', "\r\n")));
    clone.refute("gen --check").exits(0);
    let after = clone.json("check", 0);
    let [before, after] =
        [&before, &after].map(|report| &solution(report, "reference.c")["source_fingerprint"]);
    assert_eq!(before, after);
    clone.refute("gen").exits(0).never_says("edited");
}
