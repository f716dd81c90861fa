//! Holds a process to the files of its policy.

use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::exec::policy::{Policy, Role};

/// The newest rights that we ask for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V6;
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full"];

/// A rule holds on to an inode, and 9P, which serves WSL's Windows drives, may give a file a new one at each look-up.
pub fn works_on(path: &Path) -> bool {
    const PLAN_9: u32 = 0x0102_1997;
    rustix::fs::statfs(path).ok().is_none_or(|disk| disk.f_type as u32 != PLAN_9)
}

pub fn ruleset(policy: &Policy) -> Result<RulesetCreated, RulesetError> {
    let never = AccessFs::MakeChar | AccessFs::MakeBlock;
    let writing = match policy.role {
        Role::Tool => AccessFs::from_all(RIGHTS) & !never,
        // refute reads files back from the scratch folder, and must not be led out of it.
        Role::Program => AccessFs::from_all(RIGHTS) & !(never | AccessFs::MakeSym),
    };
    Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(&policy.readable, AccessFs::from_read(RIGHTS)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(RIGHTS)))?
        .add_rules(path_beneath_rules(&policy.writable, writing))
}

/// Not positive if the kernel has no Landlock.
pub fn landlock_version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call takes no ruleset and only returns a number.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) as _
    }
}
