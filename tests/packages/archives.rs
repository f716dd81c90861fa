//! An archive cannot write outside the harness, or expand without bound.

use zip::write::SimpleFileOptions;

use crate::support::Folder;
use crate::*;

/// Importing it is refused with `complaint`, and nothing is written.
#[track_caller]
fn assert_refused(archive: Vec<u8>, complaint: &str) {
    let folder = Folder::new();
    folder.write("inner/p.zip", archive);
    folder.refute("-C inner import p.zip").exits(2).says(complaint);
    assert_eq!(folder.files(""), ["inner/p.zip"]);
}

/// An archive whose directory says that each of its files has `size` bytes.
fn claiming(size: u32, files: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zipped(files);
    for at in 0..archive.len() {
        if archive[at..].starts_with(b"PK\x01\x02") {
            archive[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    archive
}

#[test]
fn a_name_that_leads_outside_is_refused() {
    for name in ["../out.in", "/tmp/out.in", "data/../../out.in", "..\\out.in"] {
        assert_refused(zipped(&[("1.in", "1\n"), (name, "1\n")]), "leads outside the archive");
    }
}

#[test]
fn links_are_resolved_inside_the_archive_and_never_made() {
    let mut archive = zip::ZipWriter::new_append(Cursor::new(zipped(&[("a/1.in", "1\n")]))).unwrap();
    let links = [("b", "a"), ("2.in", "b/1.in"), ("3.in", "../secret"), ("4.in", "4.in"), ("a/up", "..")];
    for (name, target) in links {
        archive.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
    }
    let folder = Folder::with(&[("secret", "5\n")]);
    folder.write("inner/p.zip", archive.finish().unwrap().into_inner());
    assert_omits(&arrived(&folder, "-C inner import p.zip"), "3.in", "leads outside");
    assert_eq!(folder.files("inner/cases/p"), ["2.in", "a/1.in", "b/1.in"]);
    assert!(!folder.path().join("inner/cases/p/2.in").is_symlink());
}

#[test]
fn a_bomb_is_refused_before_it_is_unpacked() {
    let files = [("1.in", "0".repeat(100_000))];
    assert_refused(claiming(2 << 30, &files), "at most 1 GB");
    assert_refused(claiming(300 << 20, &files), "200 times its size");
    assert_refused(claiming(10, &files), "1.in: cannot copy it");
}

#[test]
fn depth_and_counts_have_limits() {
    assert_refused(zipped(&[(&*format!("{}1.in", "a/".repeat(40)), "")]), "32 deep");
    assert_refused(zipped(&[(&*"a".repeat(2000), "")]), "at most 1024 bytes");
    assert_refused(zipped(&[("problem.xml", "<a>".repeat(10_000))]), "nested too deeply");
    let solutions = "<solution/>".repeat(1001);
    let problem =
        format!("<p><judging><testset/></judging><assets><solutions>{solutions}</solutions></assets></p>");
    assert_refused(zipped(&[("problem.xml", problem)]), "the limit is 1000");
    let info = "timelimit = 1\n[[tests]]\nname = 'a.cpp'\nnumber = 1000000000000\n";
    assert_refused(zipped(&[("info.toml", info), ("sol/correct.cpp", "")]), "at most 200000 tests");
}

#[test]
fn aliases_in_yaml_cannot_multiply() {
    let level = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{}, ", n - 1).repeat(10));
    let settings = "k0: &k0 [x]\n".to_owned() + &(1..10).map(level).collect::<String>();
    assert_refused(zipped(&[("problem.yaml", settings)]), "problem.yaml");
}

#[test]
fn a_side_folder_cannot_name_places_outside_the_problem() {
    let side = |files: &str, settings: &str| {
        let manifest =
            format!(r#"{{"version": 1, "id": "p", "files": {{{files}}}, "derived": [], "stated": {{}}}}"#);
        zipped(&[("refute/manifest.json", &*manifest), ("refute/harness.toml", settings), ("1.in", "1\n")])
    };
    assert_refused(side(r#""cases/../../x": "1.in""#, ""), "no place for a file");
    assert_refused(side(r#""harness.toml": "1.in""#, ""), "no place for a file");
    assert_refused(side("", "[problems.p]\nchecker = '/bin/sh'\n"), "leads outside");
    assert_refused(side("", "[problems.p]\ncommands = ['../../../x 1']\n"), "leads outside");
}
