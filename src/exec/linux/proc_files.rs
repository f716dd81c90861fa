//! What `/proc` says about a process and its descendants.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use crate::exec::ByteSize;
use crate::exec::process::{Process, WaitsForInput};

impl Process {
    /// `None` if it is gone.
    pub fn read(id: i32) -> Option<Self> {
        Self::parse(id, &fs::read(format!("/proc/{id}/stat")).ok()?)
    }

    fn parse(id: i32, stat: &[u8]) -> Option<Self> {
        // The name before it may hold any byte, spaces and brackets too.
        let name_end = stat.iter().rposition(|&byte| byte == b')')?;
        let fields: Vec<&str> = str::from_utf8(&stat[name_end + 1..]).ok()?.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
        Some(Self {
            id,
            parent: number(4)? as i32,
            is_busy: matches!(*fields.first()?, "R" | "D"),
            is_held: *fields.first()? == "D",
            is_only_forked: number(9)? & libc::PF_FORKNOEXEC as u64 != 0,
            threads: number(20)? as usize,
            own_cpu: time(number(14)? + number(15)?),
            system_cpu: time(number(15)?),
            reaped_cpu: time(number(16)? + number(17)?),
            resident: ByteSize(number(24)? * page_size() as u64),
        })
    }

    /// Whether any thread is running, or only waits for a CPU or the disk.
    pub fn has_busy_thread(&self) -> bool {
        let is_runnable = |thread| {
            let stat = fs::read(format!("/proc/{}/task/{thread}/stat", self.id)).ok()?;
            Some(Self::parse(thread, &stat)?.is_busy)
        };
        self.is_busy
            || (self.threads > 1 && self.thread_ids().into_iter().any(|id| is_runnable(id) == Some(true)))
    }

    /// The most that any of its threads shows of waiting for standard input.
    pub fn waits_for_input(&self) -> WaitsForInput {
        let of_thread = |thread| match fs::read_to_string(format!("/proc/{}/task/{thread}/syscall", self.id))
        {
            Ok(call) => WaitsForInput::during(&call),
            Err(_) => WaitsForInput::Perhaps,
        };
        self.thread_ids().into_iter().map(of_thread).max().unwrap_or(WaitsForInput::No)
    }

    /// Its resident size, with each page that it shares divided among the sharers.
    pub fn proportional_size(&self) -> Option<ByteSize> {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.id)).ok()?;
        let amount = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        Some(ByteSize::kib(amount.split_whitespace().next()?.parse().ok()?))
    }

    pub fn thread_ids(&self) -> Vec<i32> {
        if self.threads == 1 { vec![self.id] } else { numbered_entries(&format!("/proc/{}/task", self.id)) }
    }

    fn children(&self) -> Vec<Self> {
        static KERNEL_LISTS_CHILDREN: LazyLock<bool> =
            LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
        if !*KERNEL_LISTS_CHILDREN {
            let everyone = numbered_entries("/proc").into_iter().filter_map(Self::read);
            return everyone.filter(|process| process.parent == self.id).collect();
        }
        let list = |thread| fs::read_to_string(format!("/proc/{}/task/{thread}/children", self.id)).ok();
        let lists: String = self.thread_ids().into_iter().filter_map(list).collect();
        lists.split_whitespace().filter_map(|id| Self::read(id.parse().ok()?)).collect()
    }

    /// Parents come before their children.
    pub fn descendants(&self) -> Vec<Self> {
        let mut found = self.children();
        let mut next = 0;
        while let Some(process) = found.get(next) {
            found.extend(process.children());
            next += 1;
        }
        found
    }
}

impl WaitsForInput {
    /// `call` is the number and the arguments of the system call that a thread is in.
    fn during(call: &str) -> Self {
        const EVENT_LOOPS: &[libc::c_long] = &[
            libc::SYS_epoll_pwait,
            libc::SYS_ppoll,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait,
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll,
        ];
        let mut words = call.split(' ');
        match (words.next().and_then(|number| number.parse().ok()), words.next()) {
            (Some(libc::SYS_read | libc::SYS_readv), Some("0x0")) => Self::Yes,
            // It may have opened its input again.
            (Some(libc::SYS_read | libc::SYS_readv), _) => Self::Perhaps,
            (Some(number), _) if EVENT_LOOPS.contains(&number) => Self::Perhaps,
            _ => Self::No,
        }
    }
}

pub fn descendants_of(id: i32) -> Vec<Process> {
    Process::read(id).map(|process| process.descendants()).unwrap_or_default()
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_looks_like_fields_does_not_shift_them() {
        let stat = b"7 (a) R 9 (\xff) S 1 7 7 0 -1 0 0 0 0 0 30 20 0 0 20 0 3 0 5 1000 2 0";
        let process = Process::parse(7, stat).unwrap();
        assert_eq!((process.parent, process.threads, process.is_busy), (1, 3, false));
        assert_eq!(process.own_cpu, Duration::from_millis(500));
    }
}
