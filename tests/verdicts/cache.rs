//! Builds are kept by content, and no state of the cache or the disk gives a wrong result.

use std::fs::{self, File};
use std::process::Stdio;

use crate::support::{Folder, Outcome, has, sum};
use crate::{verdict_of, with_a_case, wrapped};

fn entries(folder: &Folder) -> usize {
    fs::read_dir(folder.cache().join("entries")).unwrap().count()
}

#[test]
fn a_build_is_made_again_exactly_when_its_content_changes() {
    let source = format!("#include \"lib/outer.h\"\n{}", sum::program("a += EXTRA;"));
    let folder = with_a_case(&[
        ("mine.c", &source),
        ("lib/outer.h", "#include \"../inner.h\"\n"),
        ("inner.h", "#ifndef EXTRA\n#define EXTRA 0\n#endif\n"),
    ])
    .with_own_cache();
    assert_eq!(verdict_of(&folder, "mine.c", ""), "AC");
    let built = entries(&folder);
    folder.write("mine.c", &source);
    assert_eq!((verdict_of(&folder, "mine.c", ""), entries(&folder)), ("AC".into(), built));

    folder.write("harness.toml", "[languages.c]\nflags = '-DEXTRA=1'\n");
    assert_eq!(verdict_of(&folder, "mine.c", ""), "WA");
    fs::remove_file(folder.path().join("harness.toml")).unwrap();
    folder.write("inner.h", "#ifndef EXTRA\n#define EXTRA 2\n#endif\n");
    assert_eq!(verdict_of(&folder, "mine.c", ""), "WA");
    assert_eq!(folder.files(""), ["inner.h", "lib/outer.h", "mine.c", "t/1.in", "t/1.out"]);
}

#[test]
fn a_python_module_beside_the_solution_is_part_of_its_content() {
    let main = "from lib.add import add\nprint(add(*map(int, input().split())))\n";
    let folder = with_a_case(&[("mine.py", main), ("lib/add.py", "def add(a, b): return a + b\n")]);
    assert_eq!(verdict_of(&folder, "mine.py", ""), "AC");
    folder.write("lib/add.py", "def add(a, b): return a - b\n");
    assert_eq!(verdict_of(&folder, "mine.py", ""), "WA");
}

#[test]
fn refutes_that_share_an_empty_cache_agree_and_an_entry_cut_short_is_made_again() {
    let folder = with_a_case(&[("mine.c", &sum::program(""))]).with_own_cache();
    let start = || folder.command(&["test", "mine.c", "--dir", "t"]).stdout(Stdio::piped()).spawn().unwrap();
    for refute in [start(), start(), start(), start()] {
        Outcome::from(refute.wait_with_output().unwrap()).exits(0);
    }
    for (name, is_cut) in [("program", true), ("manifest.json", true), ("program", false), ("", true)] {
        let files = walkdir::WalkDir::new(folder.cache()).into_iter().flatten();
        let damaged: Vec<_> = files
            .filter(|file| file.file_type().is_file() && file.path().to_string_lossy().ends_with(name))
            .collect();
        assert!(!damaged.is_empty());
        for file in damaged {
            let length = file.metadata().unwrap().len();
            let modified = file.metadata().unwrap().modified().unwrap();
            // After a power cut a file can have its size and time, and nothing but zeroes.
            let file = File::options().write(true).open(file.path()).unwrap();
            file.set_len(length / 2).unwrap();
            if !is_cut {
                file.set_len(length).and_then(|()| file.set_modified(modified)).unwrap();
            }
        }
        assert_eq!(verdict_of(&folder, "mine.c", "--fresh"), "AC", "after damage to {name:?}");
    }
}

#[test]
fn the_place_of_the_cache_changes_no_verdict() {
    let folder = with_a_case(&[
        ("캐시 a:b/package.json", r#"{ "type": "module" }"#),
        ("mine.js", "require('fs').writeSync(1, '3')"),
        ("Main.java", "class Main {}"),
    ]);
    let test = |file| {
        let mut command = folder.command(&["test", file, "--dir", "t", "--no-sandbox"]);
        Outcome::of(command.env("REFUTE_CACHE_DIR", folder.path().join("캐시 a:b")))
    };
    if has("node") {
        test("mine.js").exits(0);
    }
    if has("javac") {
        test("Main.java").exits(2).says("a class path cannot hold the `:`");
    }
}

/// Runs `refute test` with `variable` naming a disk of `kib` KB, of which `taken` are in use.
fn on_small_disk(folder: &Folder, variable: &str, kib: u32, taken: u32) -> Option<Outcome> {
    const SCRIPT: &str = r#"mount -t tmpfs -o size="$1"k small "$3" || exit 77
        head -c "$2"k /dev/zero > "$3/taken"; shift 3; exec "$@""#;
    let disk = tempfile::tempdir().unwrap();
    let (kib, taken, place) = (kib.to_string(), taken.to_string(), disk.path().to_str().unwrap());
    let wrapper = ["unshare", "-rm", "sh", "-c", SCRIPT, "sh", &kib, &taken, place];
    let mut command = wrapped(folder, &wrapper, "test mine.c --dir t --fresh");
    let outcome = Outcome::from(command.env(variable, place).output().ok()?);
    let has_no_disk = outcome.status == Some(77) || outcome.stderr.starts_with("unshare:");
    if has_no_disk {
        eprintln!("skipped: this user cannot mount a small disk");
    }
    (!has_no_disk).then_some(outcome)
}

#[test]
fn a_full_disk_gives_an_error_and_never_a_verdict() {
    let writes_a_file = "FILE *notes = fopen(\"notes\", \"w\");\
                         if (!notes || fputs(\"notes\", notes) < 0 || fclose(notes) != 0) abort();";
    let folder = with_a_case(&[("mine.c", &sum::program(writes_a_file))]);
    for kib in [4, 40, 300, 1000] {
        let Some(outcome) = on_small_disk(&folder, "REFUTE_CACHE_DIR", kib, 4) else { return };
        if outcome.status != Some(0) || kib < 300 {
            outcome.exits(2).says("cannot write to the build cache").says("REFUTE_CACHE_DIR");
        }
    }
    on_small_disk(&folder, "TMPDIR", 1000, 0).unwrap().exits(0);
    on_small_disk(&folder, "TMPDIR", 1000, 1000).unwrap().exits(2).says("is full");
}

#[test]
fn a_cache_in_the_users_own_folder_removes_and_changes_nothing_of_theirs() {
    let hex = "0123456789abcdef0123456789abcdef";
    let (entry, lock) = (format!("entries/{hex}/manifest.json"), format!("tmp/{hex}.lock"));
    let own = ["results/1.csv", "failures/a/b", "tmp/draft-report/a", "sizes.log", "tools/a", &entry, &lock];
    let folder = with_a_case(&[("mine.c", &sum::program("for (int i = 0; i < 50; i++) puts(\"0\");"))]);
    for name in own {
        folder.write(name, "1\n");
        File::open(folder.path().join(name)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    for _ in 0..2 {
        let mut command = folder.command(&["test", "mine.c", "--dir", "t"]);
        Outcome::of(command.env("REFUTE_CACHE_DIR", ".").env("REFUTE_CACHE_MB", "0")).exits(1);
    }
    own.into_iter().for_each(|name| assert_eq!(folder.read(name), "1\n", "{name}"));
}

#[test]
fn saved_failures_count_towards_the_bound() {
    let folder = with_a_case(&[("mine.c", &sum::program("for (int i = 0; i < 1000000; i++) puts(\"0\");"))]);
    let folder = folder.with_own_cache();
    for a in 1..=4 {
        folder.write("t/1.in", format!("{a} 2\n"));
        let mut command = folder.command(&["test", "mine.c", "--dir", "t"]);
        Outcome::of(command.env("REFUTE_CACHE_MB", "4")).exits(1).says("in full");
    }
    let files = walkdir::WalkDir::new(folder.cache()).into_iter().flatten();
    assert!(files.filter(|file| file.file_name() == "actual").count() <= 2);
}
