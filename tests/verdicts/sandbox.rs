//! The sandbox from the user's side, on files, a listener and a process that the test made.
//! Run as root, each test is repeated as an ordinary user.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Folder, Outcome, REPOSITORY, sum};
use crate::{verdict_of, with_a_case, wrapped};

const NOBODY: u32 = 65534;

fn assert_kernel_gives_everything() {
    let features = Folder::new().json("doctor", 0)["sandbox"].take();
    assert!(features.as_array().unwrap().iter().all(|feature| feature["available"] == true), "{features:#}");
}

/// A home folder that holds refute itself, a harness and a secret, all owned by `user`.
struct Home {
    folder: Folder,
    user: Option<u32>,
}

impl Home {
    fn of(user: Option<u32>) -> Self {
        let folder = Folder::with(&[
            ("secret", "secret"),
            ("work/harness.toml", sum::HARNESS),
            ("work/cases/sum/1.out", "3"),
            ("work/neighbour.c", ""),
        ]);
        folder.copy(&Path::new(REPOSITORY).join("tests/fixtures/exec/guards.c"), "work/guards.c");
        // The build folder may be closed to another user. `cp` keeps the copy from being open in our forks.
        let copy = Command::new("cp").arg(env!("CARGO_BIN_EXE_refute")).arg(folder.path()).status();
        assert!(copy.unwrap().success());
        for entry in walkdir::WalkDir::new(folder.path()) {
            chown(entry.unwrap().path(), user, user).unwrap();
        }
        Self { folder, user }
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("HOME", self.folder.path())
            .env("TOKEN", "secret");
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command.current_dir(self.folder.path().join("work"));
        command
    }

    fn attempt(&self, deed: &str, flags: &[&str]) -> String {
        self.folder.write("work/deed.txt", deed);
        let mut command = self.command(&self.folder.path().join("refute"));
        Outcome::of(command.args(["run", "guards.c", "deed.txt"]).args(flags)).exits(0).stdout
    }
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn each_guard_holds_for_root_and_for_an_ordinary_user() {
    assert_kernel_gives_everything();
    let is_root = rustix::process::geteuid().is_root();
    for user in [None].into_iter().chain(is_root.then_some(Some(NOBODY))) {
        let home = Home::of(user);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut bystander = home.command(Path::new("/bin/cat")).stdin(Stdio::piped()).spawn().unwrap();
        let root = home.folder.path().display();
        for deed in [
            format!("read {root}/secret"),
            format!("read {root}/work/cases/sum/1.out"),
            format!("read {root}/work/neighbour.c"),
            format!("list {root}/work"),
            format!("list {root}/.cache/refute/entries"),
            format!("write {root}/work/new"),
            format!("chmod {root}/secret"),
            format!("remove {root}/secret"),
            format!("tcp {}", listener.local_addr().unwrap().port()),
            format!("signal {}", bystander.id()),
            format!("read /proc/{}/environ", bystander.id()),
        ] {
            assert_eq!(home.attempt(&deed, &[]), "refused\n", "{deed} as {user:?}");
            assert_eq!(home.attempt(&deed, &["--no-sandbox"]), "done\n", "{deed} as {user:?}");
        }
        assert_eq!(home.attempt("processes 1000", &[]), "refused\n");
        assert_eq!(home.attempt("write own.txt", &[]), "done\n");
        bystander.wait().unwrap();
    }
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn where_the_kernel_lacks_a_feature_refute_says_so_once_and_the_other_guards_hold() {
    assert_kernel_gives_everything();
    let folder = sum::pair("");
    let fixtures = Path::new(REPOSITORY).join("tests/fixtures/exec");
    folder.copy(&fixtures.join("guards.c"), "guards.c");
    let wrapper = folder.path().join("without_call");
    Outcome::of(Command::new("cc").arg(fixtures.join("without_call.c")).arg("-o").arg(&wrapper)).exits(0);
    let signal = format!("signal {}", std::process::id());
    let read = format!("read {}/right.c", folder.path().display());
    for (call, feature, deed) in
        [(libc::SYS_landlock_create_ruleset, "Landlock", signal), (libc::SYS_seccomp, "seccomp", read)]
    {
        let refute = |line: &str| {
            let wrapper = [wrapper.to_str().unwrap(), &call.to_string()];
            Outcome::of(&mut wrapped(&folder, &wrapper, line)).exits(0)
        };
        let searched = refute(&format!("stress mine.c --ref right.c {} --cases 20", sum::INPUT));
        assert_eq!(searched.stderr.matches(&format!("this kernel lacks {feature}")).count(), 1);
        folder.write("deed.txt", deed);
        assert_eq!(refute("run guards.c deed.txt").stdout, "refused\n", "without {feature}");
    }
}

#[test]
fn a_solution_sees_nothing_of_the_users_environment() {
    let folder = Folder::with(&[("mine.sh", "#!/bin/sh\nenv")]);
    let outcome = Outcome::of(folder.command(&["run", "mine.sh"]).env("TOKEN", "secret"));
    outcome.exits(0).says("LANG=C.UTF-8").never_says("TOKEN");
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn a_crash_that_the_sandbox_may_have_caused_says_so() {
    assert_kernel_gives_everything();
    let folder = with_a_case(&[]);
    folder.write("mine.sh", format!("#!/bin/sh\nexec cat '{}/t/1.out'", folder.path().display()));
    folder.refute("test mine.sh --dir t").exits(1).says("try --no-sandbox");
    folder.refute("test mine.sh --dir t --no-sandbox").exits(0);
}

#[test]
#[ignore = "needs a kernel with the whole sandbox; .ci/steps/verdicts.sh runs it"]
fn a_source_can_include_its_own_data_but_not_an_answer_or_a_secret() {
    assert_kernel_gives_everything();
    let elsewhere = Folder::with(&[("secret.txt", "0")]);
    let secret = elsewhere.path().join("secret.txt");
    let folder =
        with_a_case(&[("table.txt", "0"), ("t/notes.txt", "0"), ("output1.txt", "0"), (".token", "0")]);
    symlink(&secret, folder.path().join("link.txt")).unwrap();
    symlink(&secret, folder.path().join("link.h")).unwrap();
    let verdict_with = |name: &str| {
        fs::write(folder.path().join("mine.c"), sum::program(&format!("a +=\n#include \"{name}\"\n;")))
            .unwrap();
        verdict_of(&folder, "mine.c", "")
    };
    assert_eq!(verdict_with("table.txt"), "AC");
    for name in
        ["t/1.out", "t/notes.txt", "output1.txt", ".token", "link.txt", "link.h", secret.to_str().unwrap()]
    {
        assert_eq!(verdict_with(name), "CE", "{name}");
    }
}
