//! Flags and personal settings.

use crate::support::Folder;
use crate::{cpp, verdict};

const CONFIG: &str = ".config/refute/config.toml";

fn by_macro() -> Folder {
    Folder::with(&[
        ("lib/t.h", "inline int twice(int n) { return n * K; }\n"),
        ("a/mine.cpp", &cpp("#include <t.h>")),
    ])
}

#[test]
fn flags_reach_the_compiler_and_the_command_that_repeats_a_failure() {
    let folder = by_macro();
    assert_eq!(verdict(&folder, "a/mine.cpp -I lib -D K=2", &[]), "AC");
    assert_eq!(verdict(&folder, "a/mine.cpp --flags '-Ilib -DK=2 -std=c++17'", &[]), "AC");
    folder
        .refute("stress a/mine.cpp --ref ref.py --input 'n: 1..9' -I lib -D A -D K=3")
        .exits(1)
        .says("-I lib -D A -D 'K=3'");
    folder.write("mine.txt", "print(2 * int(input()))\n");
    assert_eq!(verdict(&folder, "mine.txt --language python", &[]), "AC");
}

#[test]
fn personal_settings_lie_under_the_harness_and_can_be_ignored() {
    let folder = by_macro();
    folder.write(
        CONFIG,
        "[defaults]\ntime_limit = '7s'\n[languages.cpp]\nflags = '-DK=2'\ninclude = ['../../lib']\n",
    );
    assert_eq!(verdict(&folder, "a/mine.cpp", &[]), "AC");
    assert_eq!(verdict(&folder, "a/mine.cpp --no-config", &[]), "CE");
    let line = "stress a/mine.cpp --ref ref.py --input 'n: 1..9' --no-checked-build";
    folder.refute(line).says("7 s").says("with your settings in");
    folder.write("harness.toml", "[languages.cpp]\nflags = '-DK=3'\n");
    assert_eq!(verdict(&folder, "a/mine.cpp", &[]), "WA");
}

#[test]
fn a_mistake_in_the_personal_settings_names_its_line() {
    for text in [
        "[defaults]\ntime_limt = 1\n",
        "[defaults]\ninput = 'n: 1..9'\n",
        "[defaults]\nreads = 'a/b'\n",
        "\n[languages.lua]\nextensions = 'lua'\n",
    ] {
        Folder::with(&[(CONFIG, text)]).refute("sample --input 'n: 1..9'").exits(2).says("config.toml:2:");
    }
}

#[test]
fn a_language_that_is_only_data_can_be_added_there() {
    let folder = Folder::with(&[
        (CONFIG, "[languages.awk]\nextensions = 'awk'\nrun = 'awk -f {source}'\n"),
        ("a.awk", "{ print 2 * $1 }\n"),
    ]);
    assert_eq!(verdict(&folder, "a.awk", &[]), "AC");
}

#[test]
fn named_files_need_no_harness() {
    let source = "n = int(open('cow.in').read())\nprint(n + (n == 77) * FAULT, file=open('cow.out', 'w'))\n";
    let folder = Folder::with(&[
        ("ref.py", &source.replace("FAULT", "0")),
        ("mine.py", &source.replace("FAULT", "1")),
    ]);
    folder
        .refute("stress mine.py --ref ref.py --input 'n: 1..100' --reads cow.in --writes cow.out")
        .exits(1)
        .says("78");
}

#[test]
fn a_pool_of_processes_works_in_the_sandbox() {
    let source = "from multiprocessing import Pool, Value\nif __name__ == '__main__':\n    k = Value('i', 2)\n    \
                  with Pool(2) as pool: print(sum(pool.map(abs, [int(input())] * k.value)))\n";
    assert_eq!(verdict(&Folder::with(&[("mine.py", source)]), "mine.py", &[]), "AC");
}

#[test]
fn programs_find_what_judges_give_them() {
    let threads =
        cpp("#include <thread>\nint twice(int n) { std::thread([&] { n += n; }).join(); return n; }");
    let old_c = "f(n) { if (n < 0) return; return (char)255 < 0 ? 2 * n : 0; }\nmain(n) { scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); return 0; }\n";
    let rust = "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); \
                println!(\"{}\", s.trim().parse::<i32>().unwrap() * (1 + cfg!(ONLINE_JUDGE) as i32)); }\n";
    for (name, source) in [("a.cpp", &*threads), ("a.c", old_c), ("a.rs", rust)] {
        assert_eq!(verdict(&Folder::with(&[(name, source)]), name, &[]), "AC", "{name}");
    }
}
