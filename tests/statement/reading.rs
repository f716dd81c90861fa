//! `--statement`, from a file or an address, and the statements of packages.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::Path;

use crate::support::{Folder, REPOSITORY, solution};

const TOTALS: &str = "n, q = map(int, input().split())\nx = list(map(int, input().split()))\n\
                      for _ in range(q):\n    a, b = map(int, input().split())\n    print(sum(x[a - 1:b]))\n";

fn with_statements() -> Folder {
    let mine = TOTALS.replace("sum(x[a - 1:b])", "sum(set(x[a - 1:b]))");
    let folder = Folder::with(&[("ref.py", TOTALS), ("mine.py", &mine)]);
    folder.copy(&Path::new(REPOSITORY).join("tests/fixtures/statements"), ".");
    folder
}

#[test]
fn the_shipped_wrong_solutions_are_refuted_from_a_statement_alone() {
    let folder = with_statements();
    folder.copy(&Path::new(REPOSITORY).join("solutions"), "all");
    for statement in ["11871.md", "16886.html", "2600.txt"] {
        let own = format!("all/{}", statement.split('.').next().unwrap());
        for name in folder.files(&format!("{own}/wrong_answer")) {
            let line =
                format!("stress {own}/wrong_answer/{name} --ref {own}/reference.rs --statement {statement}");
            let report =
                folder.json(&format!("{line} --seed 1 --cases 3000 --no-shrink --no-checked-build"), 1);
            assert_eq!(solution(&report, &name)["verdict"], "WA");
        }
    }
}

#[test]
fn what_is_not_held_is_shown_before_the_search_and_beside_the_counterexample() {
    let folder = with_statements();
    let odd = "It is guaranteed that no \x1b[2J goat ''' eats a value.";
    folder.write("p.md", folder.read("cses.md").replace("the values.", &format!("the values. {odd}")));
    let outcome = folder.refute("stress mine.py --ref ref.py --statement p.md").exits(1).never_says("\x1b");
    assert_eq!(outcome.says("1 s · 512 MB").says("--input-file").stdout.matches("goat").count(), 2);

    folder.refute("init totals --statement p.md --time-limit 3s").exits(0);
    assert!(folder.read("harness.toml").contains("# Not held: It is guaranteed"));
    assert_eq!(folder.read("cases/totals/samples/1.out"), "11\n3\n");
    let report = folder.json("stress mine.py --ref ref.py --problem totals", 1);
    assert_eq!(report["problems"][0]["time_limit_ms"], 3000.0);
    assert!(solution(&report, "mine.py")["counterexample"]["unread"].to_string().contains("goat"));
}

#[test]
fn the_samples_are_run_and_several_answers_blame_nobody() {
    let folder = with_statements();
    folder.write("zero.py", "print(0)\n");
    folder.refute("stress zero.py --statement cses.md").exits(1).says("samples/statement-1");
    folder.write("one.py", "print(1)\n");
    let report = folder.json("stress zero.py --ref one.py --statement kattis.tex --cases 150", 0);
    assert_eq!(solution(&report, "zero.py")["search"]["conclusive"], false);
}

#[test]
fn an_address_is_fetched_and_a_refusal_says_what_to_do() {
    let folder = with_statements();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/p", server.local_addr().unwrap());
    let replies = [
        "302 Found\r\nLocation: /q\r\n\r\n".to_owned(),
        format!("200 OK\r\n\r\n{}", folder.read("atcoder.html")),
        "403 Forbidden\r\n\r\n".to_owned(),
        "302 Found\r\nLocation: http://127.0.0.1:1/\r\n\r\n".to_owned(),
    ];
    std::thread::spawn(move || {
        for (reply, mut stream) in replies.iter().zip(server.incoming().flatten()) {
            assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
            write!(stream, "HTTP/1.0 {reply}").unwrap();
        }
    });
    let line = format!("describe --statement {address}");
    assert_eq!(folder.json(&line, 0)["checker"], "float:1e-6");
    folder.refute(&line).exits(2).says("403").says("save the page and pass the file");
    folder.refute(&line).exits(2).says("another one");
}

#[test]
fn an_imported_package_gets_the_description_of_its_statement() {
    let folder = with_statements();
    folder.write("p/problem.yaml", "name: Totals\n");
    folder.write(
        "p/problem_statement/problem.en.md",
        folder.read("cses.md").split("# Example").next().unwrap(),
    );
    folder.write("p/data/sample/1.in", "3 2\n5 6 7\n1 2\n3 3\n");
    folder.write("p/data/sample/1.ans", "11\n7\n");
    let report = folder.json("import p --time-limit 1s", 0);
    assert!(report["problems"][0]["description"].as_str().unwrap().contains("2e5"), "{report}");
}
