//! The back end that uses only POSIX: temporary files, process groups, and `ps` to look at a long run.

mod process_list;

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use super::backend::Backend;
use super::launch::Launch;
use super::process::Process;

const ATTEMPTS: u32 = 500;

pub struct Portable;

impl Backend for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }

    fn shortfalls(&self) -> Vec<&'static str> {
        let is_blind = self.process_tree(std::process::id() as i32).is_empty();
        let mut all = vec![
            "a sandbox: programs run with all of your rights",
            "the time and the end of a process that outlives its parent or leaves its group",
            "the memory of several processes together, and sizes under refute's own few MB",
            "the same addresses in every run, so a read of garbage may not repeat",
        ];
        all.extend(is_blind.then_some("the memory limit while a run lasts, since `ps` is missing"));
        all
    }

    fn nameless_file(&self) -> io::Result<(File, File)> {
        let named = tempfile::NamedTempFile::new()?;
        let reader = File::open(named.path())?;
        Ok((named.into_file(), reader))
    }

    /// Each look starts a process.
    fn tick(&self) -> Duration {
        Duration::from_millis(50)
    }

    fn cpu_resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn process_tree(&self, root: i32) -> Vec<Process> {
        let mut others = process_list::all_processes();
        let mut tree: Vec<Process> = others.extract_if(.., |process| process.id == root).collect();
        let mut next = 0;
        while let Some(parent) = tree.get(next).map(|process| process.id) {
            tree.extend(others.extract_if(.., |process| process.parent == parent));
            next += 1;
        }
        tree
    }

    fn replace_process(&self, launch: &Launch, _: Option<OwnedFd>) -> io::Error {
        let Some((program, arguments)) = launch.argv.split_first() else {
            return io::ErrorKind::NotFound.into();
        };
        let mut command = Command::new(program);
        command.args(arguments).env_clear().envs(launch.env.iter().cloned());
        // A file that was just written stays busy until every process that was forked meanwhile has closed it.
        for _ in 0..ATTEMPTS {
            match command.exec() {
                error if error.raw_os_error() != Some(libc::ETXTBSY) => return error,
                _ => std::thread::sleep(Duration::from_millis(2)),
            }
        }
        io::Error::from_raw_os_error(libc::ETXTBSY)
    }
}
