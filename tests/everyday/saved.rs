//! The contents of files, as editors, shells and browsers leave them.

use crate::support::{has, sum};
use crate::{FUSSY, folder_of_cases};

/// Each way of saving `text`, and what `validate` calls it.
fn saved_forms(text: &str) -> Vec<(Vec<u8>, &'static str)> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(to_bytes).collect()
    };
    vec![
        (windows.clone().into(), "CRLF"),
        (text.replace('\n', "\r").into(), "carriage return"),
        (format!("\u{feff}{text}").into(), "byte-order mark"),
        (utf16(u16::to_le_bytes), "UTF-16"),
        (utf16(u16::to_be_bytes), "UTF-16"),
        (text.replace('\n', "  \n").into(), "trailing space"),
        (format!("{text}\n\n").into(), "blank line"),
        (text.trim_end().into(), "missing newline"),
        (text.replace(' ', "\u{a0}").into(), "non-breaking space"),
        (text.replace(' ', "\t").into(), "tab"),
    ]
}

#[test]
fn a_solution_gets_the_clean_input_and_validate_names_the_fault_and_mends_it() {
    let folder = sum::harness();
    folder.write("fussy.c", FUSSY);
    let forms = saved_forms("1 2\n");
    for (nth, (bytes, _)) in forms.iter().enumerate() {
        folder.write(&format!("cases/sum/{nth}.in"), bytes);
        folder.write(&format!("cases/sum/{nth}.out"), "3\n");
    }
    folder.refute("test fussy.c").exits(0).says("passed 11 stored cases");
    folder.refute("run fussy.c cases/sum/3.in").exits(0);

    let report = folder.json("validate", 1);
    for (nth, (_, fault)) in forms.iter().enumerate() {
        let mut files = report["files"].as_array().unwrap().iter();
        let file = files.find(|file| file["path"] == format!("cases/sum/{nth}.in")).unwrap();
        assert!(file["message"].as_str().unwrap().contains(fault) && file["fixable"] == true, "{file}");
    }
    folder.refute("validate --fix").exits(0);
    (0..forms.len()).for_each(|nth| assert_eq!(folder.read(&format!("cases/sum/{nth}.in")), "1 2\n"));
}

#[test]
fn fix_leaves_a_file_whose_values_are_wrong() {
    let folder = sum::harness();
    folder.write("bad.in", "1 2000\r\n");
    folder.refute("validate --fix bad.in").exits(1).says("bad.in:1:3: `b` is 2000, above its limit 1000");
    assert_eq!(folder.read("bad.in"), "1 2000\r\n");
}

#[test]
fn answers_are_read_however_they_were_saved() {
    let folder = folder_of_cases();
    folder.write("mine.c", sum::program("printf(\"= \");"));
    for (nth, (bytes, _)) in saved_forms("= 3\n").into_iter().filter(|(_, fault)| *fault != "tab").enumerate()
    {
        folder.write(&format!("t/{nth}.in"), "1 2\n");
        folder.write(&format!("t/{nth}.out"), bytes);
    }
    for checker in ["tokens", "lines"] {
        folder
            .refute(&format!("test mine.c --dir t --checker {checker}"))
            .exits(0)
            .says("passed 9 stored cases");
    }
}

#[test]
fn settings_and_descriptions_are_read_however_they_were_saved() {
    let harness =
        "# 합\n[problems.sum]\ntime_limit = \"1.5 sec\"\ninput = '''\na b: 1..1,000\nrequire a < b\n'''\n";
    let folder = sum::harness();
    folder.write("over.in", "1 1001\n");
    let verdicts_are_right = |flags: &str| {
        let outcome = folder.refute(&format!("validate cases/sum/samples/1.in over.in {flags}"));
        outcome.exits(1).says("above its limit 1000").says("1 of 2 files invalid");
    };
    for (bytes, _) in saved_forms(harness) {
        folder.write("harness.toml", bytes);
        verdicts_are_right("");
    }
    for (bytes, _) in saved_forms("# 합\na b: 1..10^3\nrequire 1 ≤ a ≤ b\n") {
        folder.write("sum.spec", bytes);
        verdicts_are_right("--input-file sum.spec");
    }
}

#[test]
fn settings_in_a_national_encoding_are_refused_by_line() {
    let folder = sum::harness();
    folder.write("harness.toml", b"[problems.sum]\n# \xc7\xd5\n");
    folder.refute("validate").exits(2).says("harness.toml: line 2 is not UTF-8");
}

#[test]
fn sources_build_with_a_mark_or_with_comments_in_a_national_encoding() {
    let java = "public class Main { public static void main(String[] a) { System.out.println(3); } }\n";
    let languages = [
        ("gcc", "c", "//", sum::program("")),
        ("python3", "py", "#", "print(3)\n".to_owned()),
        ("rustc", "rs", "//", "fn main() { println!(\"3\"); }\n".to_owned()),
        ("javac", "java", "//", java.to_owned()),
    ];
    for (_, extension, comment, source) in languages.into_iter().filter(|(tool, ..)| has(tool)) {
        let folder = folder_of_cases();
        let (korean, russian) = (b" \xc7\xd5\xb0\xe8 ", b" \xf1\xf3\xec\xec\xe0\r\n");
        // In GBK the second byte of this letter is a backslash, which would join the next line to the comment.
        let chinese = b" \xd5\x5c\n";
        let comments = [comment.as_bytes(), korean, russian, comment.as_bytes(), chinese].concat();
        let utf16 = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms = [format!("\u{feff}{source}").into(), [comments, source.into()].concat(), utf16];
        for (nth, bytes) in forms.iter().enumerate() {
            folder.write(&format!("s{nth}.{extension}"), bytes);
        }
        folder
            .refute(&format!("test s0.{extension} s1.{extension} s2.{extension} --dir t"))
            .exits(0)
            .says("3 solutions");
    }
}
