//! An edit to any file that a program used is seen, however the program found it.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Folder, Outcome, has, solution, sum};
use crate::{verdict_of, with_a_case};

/// `edited` holds a 0 that is added to the sum.
#[track_caller]
fn assert_edit_is_seen(folder: &Folder, program: &str, edited: &str) {
    let right = folder.read(edited);
    assert_eq!(verdict_of(folder, program, ""), "AC");
    folder.write(edited, right.replace('0', "1"));
    assert_eq!(verdict_of(folder, program, ""), "WA", "after an edit to {edited}");
    folder.write(edited, right);
    assert_eq!(verdict_of(folder, program, ""), "AC");
}

fn with_settings(files: &[(&str, &str)], settings: &str) -> Folder {
    let folder = with_a_case(files);
    folder.write("harness.toml", settings.replace("ROOT", folder.path().to_str().unwrap()));
    folder
}

#[test]
fn a_header_found_through_the_environment_or_a_macro_is_watched() {
    let main = format!("#define NAME(stem) <stem.h>\n#include NAME(outer)\n{}", sum::program("a += EXTRA;"));
    let files =
        [("mine.c", &main[..]), ("lib/outer.h", "#include <inner.h>"), ("more/inner.h", "#define EXTRA 0")];
    let settings = "[languages.c]\nenv = { CPATH = 'ROOT/lib:ROOT/more' }\nreadable = ['lib', 'more']";
    let folder = with_settings(&files, settings);
    assert_edit_is_seen(&folder, "mine.c", "more/inner.h");
    folder.write("lib/inner.h", "#define EXTRA 5");
    assert_eq!(verdict_of(&folder, "mine.c", ""), "WA", "a new header comes first in the search");
}

#[test]
fn the_headers_of_every_unit_of_a_folder_are_watched() {
    let main = format!("#include <extra.h>\n{}", sum::program("a += EXTRA;"));
    let files =
        [("mine/main.c", &main[..]), ("mine/other.c", "int other;"), ("lib/extra.h", "#define EXTRA 0")];
    let folder = with_settings(&files, "[languages.c]\nflags = '-isystem ./lib'");
    assert_edit_is_seen(&folder, "mine", "lib/extra.h");
}

#[test]
fn a_rust_file_named_by_a_macro_is_watched() {
    let main = "fn main() { println!(\"{}\", 3 + include!(concat!(env!(\"LIBRARY\"), \"/extra.rs\"))); }";
    let settings = "[languages.rust]\nenv = { LIBRARY = 'ROOT/lib' }\nreadable = ['lib']";
    assert_edit_is_seen(
        &with_settings(&[("mine.rs", main), ("lib/extra.rs", "0")], settings),
        "mine.rs",
        "lib/extra.rs",
    );
}

#[test]
fn a_module_on_the_path_of_python_or_node_is_watched() {
    let files = [
        ("mine.py", "import outer\nprint(3 + outer.extra())"),
        ("lib/outer.py", "def extra():\n    import inner\n    return inner.EXTRA"),
        ("lib/inner.py", "EXTRA = 0"),
        ("mine.js", "console.log(3 + require('extra'))"),
        ("lib/extra.js", "module.exports = 0"),
    ];
    let settings = "[languages]\npython = { env = { PYTHONPATH = 'ROOT/lib' }, readable = ['lib'] }\n\
                    javascript = { env = { NODE_PATH = 'ROOT/lib' }, readable = ['lib'] }";
    let folder = with_settings(&files, settings);
    assert_edit_is_seen(&folder, "mine.py", "lib/inner.py");
    if has("node") {
        assert_edit_is_seen(&folder, "mine.js", "lib/extra.js");
    }
}

#[test]
fn installed_and_editable_python_packages_are_watched() {
    let files =
        [("mine.py", "from outer.sum import EXTRA\nprint(3 + EXTRA)"), ("library/inner.py", "EXTRA = 0")];
    let folder = with_settings(&files, "[languages.python]\nruntime = '.venv/bin/python'");
    let mut make_venv = Command::new("python3");
    Outcome::of(make_venv.args(["-m", "venv", "--without-pip", ".venv"]).current_dir(folder.path())).exits(0);
    let version = folder.path().join(".venv/lib").read_dir().unwrap().next().unwrap().unwrap().file_name();
    let packages = format!(".venv/lib/{}/site-packages", version.display());
    folder.write(&format!("{packages}/outer/__init__.py"), "");
    folder.write(&format!("{packages}/outer/sum.py"), "import inner\nEXTRA = inner.EXTRA + 0");
    assert_eq!(verdict_of(&folder, "mine.py", ""), "RE");
    folder.write(&format!("{packages}/library.pth"), format!("{}/library\n", folder.path().display()));
    assert_edit_is_seen(&folder, "mine.py", "library/inner.py");
    assert_edit_is_seen(&folder, "mine.py", &format!("{packages}/outer/sum.py"));
}

#[test]
fn a_clone_elsewhere_reuses_every_result() {
    let clone = || {
        let folder = sum::harness();
        let settings =
            "[languages.c]\ninclude = ['lib']\nreadable = ['table.txt']\nflags = '-include first.h'";
        folder.write("harness.toml", format!("{}{settings}", sum::HARNESS));
        folder.write("solutions/sum/mine.c", format!("#include <extra.h>\n{}", sum::program("a += EXTRA;")));
        folder.write("solutions/sum/script", "#!/bin/sh\nread a b; echo $((a + b))");
        for (name, text) in [("lib/extra.h", "#define EXTRA 0"), ("first.h", ""), ("table.txt", "1")] {
            folder.write(name, text);
        }
        folder
    };
    let (first, second) = (clone().with_own_cache(), clone());
    first.json("check --cases 5", 0);
    let mut command = second.command(&["check", "--cases", "5", "--format", "json"]);
    let report = Outcome::of(command.env("REFUTE_CACHE_DIR", first.cache())).exits(0).json();
    for name in ["mine.c", "script"] {
        assert_eq!(solution(&report, name)["reused"], true, "{name}");
    }
}

#[test]
fn a_source_cannot_show_a_private_file_of_another_kind() {
    let home = with_a_case(&[
        ("keys.py", "SECRET = 1"),
        ("keys.rs", "SECRET"),
        (".config/keys.h", "SECRET"),
        ("keys.txt", "SECRET"),
    ]);
    home.write("work/beside.py", "SECRET");
    home.write("work/1.sol", "SECRET");
    symlink("../keys.py", home.path().join("work/link.h")).unwrap();
    let root = home.path().display();
    let included =
        ["../keys.py", &format!("{root}/keys.py"), "beside.py", "link.h", "1.sol", "../.config/keys.h"];
    let included = included.map(|name| ("work/mine.c", format!("#include \"{name}\"")));
    let others = [
        ("work/mine.rs", "compile_error!(include_str!(\"../keys.rs\"));".to_owned()),
        ("work/mine.rs", "compile_error!(include_str!(\"../keys.py\"));".to_owned()),
        ("mine.c", "#include \"keys.txt\"".to_owned()),
    ];
    for (name, text) in included.into_iter().chain(others) {
        home.write(name, text);
        let mut command = home.command(&["test", name, "--dir", "t"]);
        // rustup keeps its toolchains under the real home folder.
        let rustup = std::env::var_os("RUSTUP_HOME")
            .unwrap_or_else(|| std::env::home_dir().unwrap().join(".rustup").into());
        let outcome = Outcome::of(command.env("HOME", home.path()).env("RUSTUP_HOME", rustup));
        outcome.exits(1).says("is closed to the compiler").never_says("SECRET");
    }
}
