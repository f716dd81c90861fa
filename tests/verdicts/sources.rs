//! Sources as people save them give the same result as clean ones, in every language.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use encoding_rs::{EUC_KR, GBK, WINDOWS_1251};

use crate::support::{Outcome, has};
use crate::with_a_case;

struct Language {
    tool: &'static str,
    comment: &'static str,
    extensions: &'static [&'static str],
    text: &'static str,
}

const C: Language = Language {
    tool: "cc",
    comment: "//",
    extensions: &["c", "C"],
    text: "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }",
};
const CPP: Language = Language {
    tool: "g++",
    extensions: &["CPP", "cc", "cxx", "c++", "C"],
    text: "#include <cstdio>\nint main() { int a, b; std::scanf(\"%d %d\", &a, &b); std::printf(\"%d\", a + b); }",
    ..C
};
const RUST: Language =
    Language { tool: "rustc", extensions: &["rs", "RS"], text: "fn main() { println!(\"3\"); }", ..C };
const PYTHON: Language = Language {
    tool: "python3",
    comment: "#",
    extensions: &["py", "PY"],
    text: "print(sum(map(int, input().split())))",
};
const PYPY: Language = Language { tool: "pypy3", extensions: &["pypy"], ..PYTHON };
const JAVASCRIPT: Language =
    Language { tool: "node", extensions: &["js", "JS", "mjs", "cjs"], text: "console.log(3)", ..C };
const JAVA: Language = Language {
    tool: "javac",
    extensions: &["java", "JAVA"],
    text: "package 풀이; public class 합 { public static void main(String[] args) { System.out.println(3); } }",
    ..C
};
const GO: Language = Language {
    tool: "go",
    extensions: &["go", "GO"],
    text: "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }",
    ..C
};
const KOTLIN: Language =
    Language { tool: "kotlinc", extensions: &["kt", "KT"], text: "fun main() = println(3)", ..C };

/// Each way of saving goes with another odd name, which saves building every pair.
fn variants(language: &Language) -> Vec<(&'static [u8], Vec<u8>)> {
    let ascii = language.text.replace("풀이", "answer").replace('합', "Sum");
    let with = |remark: &str, text: &str| {
        format!("{} {remark}\r\n{}\r\n", language.comment, text.replace('\n', "\r\n"))
    };
    let wide = format!("\u{feff}{}", with("합", language.text));
    vec![
        ("풀이 폴더/D_π 예제".as_bytes(), format!("\u{feff}{}", language.text).into_bytes()),
        (b"-o", EUC_KR.encode(&with("두 수의 합", &ascii)).0.into_owned()),
        (b"it's \"$(a)\"; #%20?{flags}", GBK.encode(&with("两数之和 誠", &ascii)).0.into_owned()),
        (b"a:b,c=d/@1.2", WINDOWS_1251.encode(&with("сумма, вся", &ascii)).0.into_owned()),
        (b"not \xc7\xd5 unicode", wide.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ]
}

fn assert_accepted_however_saved(language: &Language, count: usize) {
    if !has(language.tool) {
        return;
    }
    let folder = with_a_case(&[]);
    let mut files = Vec::new();
    let extensions = language.extensions.iter().cycle();
    for ((stem, bytes), extension) in variants(language).into_iter().zip(extensions).take(count) {
        let name = PathBuf::from(OsStr::from_bytes(&[stem, b".", extension.as_bytes()].concat()));
        let path = folder.path().join(&name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        files.push(name);
    }
    Outcome::of(folder.command(&["test", "--dir", "t", "--"]).args(files)).exits(0).says("D_π 예제");
}

#[test]
fn the_common_languages_are_accepted_however_they_are_saved() {
    for (language, count) in [(C, 5), (CPP, 5), (PYTHON, 5), (JAVASCRIPT, 5), (RUST, 3), (JAVA, 2)] {
        assert_accepted_however_saved(&language, count);
    }
}

#[test]
#[ignore = ".ci/steps/toolchains.sh runs it"]
fn go_and_pypy_are_accepted_however_they_are_saved() {
    for language in [PYPY, GO] {
        assert_accepted_however_saved(&language, 5);
    }
}

#[test]
#[ignore = ".ci/steps/kotlin.sh runs it"]
fn kotlin_is_accepted_however_it_is_saved() {
    assert_accepted_however_saved(&KOTLIN, 2);
}

#[test]
fn a_compile_error_names_the_users_file() {
    let folder = with_a_case(&[("풀이 1.c", "int main(void) { return missing; }")]);
    folder.refute("test '풀이 1.c' --dir t").exits(1).says("풀이 1.c:1:25: error").never_says("entries/");
}

#[test]
fn a_source_that_only_a_guess_could_read_is_refused_with_the_cure() {
    let folder = with_a_case(&[]);
    folder.write("literal.py", EUC_KR.encode("# 합\nprint('합')").0);
    folder.write("unmarked.c", C.text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("name.py", EUC_KR.encode("합 = 3").0);
    for (name, cause) in [
        ("literal.py", "literal.py:2: error: a string"),
        ("unmarked.c", "UTF-16"),
        ("name.py", "is not UTF-8"),
    ] {
        folder.refute(&format!("test {name} --dir t")).exits(1).says(cause).says("save it as UTF-8");
    }
}

#[test]
fn a_source_that_only_an_older_standard_takes_is_built_under_it() {
    let variable_length = "#include <istream>\nvoid read(std::istream &in, int n) { char s[n]; in >> s; }";
    let explicit_pair = "#include <utility>\nvoid pair(int a) { std::make_pair<int, int>(a, a); }";
    for (start, standard) in [(variable_length, "gnu++17"), (explicit_pair, "gnu++98")] {
        let folder = with_a_case(&[("mine.cpp", &format!("{start}\n{}", CPP.text))]);
        folder.refute("test mine.cpp --dir t").exits(0).says(&format!("mine.cpp was built as {standard}"));
    }
}
