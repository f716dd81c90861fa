//! `refute template`.

use crate::support::Folder;

const GUESSER: &str = "low, high = 1, int(input())\nwhile True:\n    middle = (low + high) // 2\n    print(middle, flush=True)\n    \
                       reply = input()\n    if reply == '=': break\n    low, high = (low, middle - 1) if reply == '<' else (middle + 1, high)\n";

#[test]
fn every_template_works_as_it_is() {
    for (language, ending) in [("cpp", "cpp"), ("python", "py")] {
        let folder = Folder::with(&[
            ("ref.py", "input()\nprint(max(map(int, input().split())))\n"),
            ("mine.py", "input()\nprint(input().split()[0])\n"),
            ("guess.py", GUESSER),
            ("stuck.py", "input()\nwhile True: print(0, flush=True); input()\n"),
            ("bad.in", "1\n0\n"),
        ]);
        for role in ["checker", "interactor", "generator", "validator"] {
            let source = folder.refute(&format!("template {role} --language {language}")).exits(0).stdout;
            folder.write(&format!("{role}.{ending}"), source);
        }
        let tools = format!(
            "--ref ref.py --gen generator.{ending} --validator validator.{ending} --checker checker.{ending} --cases 30"
        );
        folder.refute(&format!("stress ref.py {tools}")).exits(0).never_says("invalid");
        folder.refute(&format!("stress mine.py {tools}")).exits(1).says("expected");
        folder
            .refute(&format!("validate --validator validator.{ending} bad.in"))
            .exits(1)
            .says("out of range");
        let tools = format!(
            "--interactor interactor.{ending} --input 'n: 1..1e9, secret: 1..n' --cases 30 --no-shrink"
        );
        folder.refute(&format!("stress guess.py {tools}")).exits(0);
        folder.refute(&format!("stress stuck.py {tools}")).exits(1).says("too many guesses");
    }
}
