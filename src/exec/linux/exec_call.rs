//! The `exec` itself. The kernel carries a process's peak memory across it, so the supervisor's own size
//! is shed first: a small program would otherwise be charged several megabytes.

use std::collections::BTreeMap;
use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::param::page_size;

const ATTEMPTS: u32 = 500;
/// Written to `/proc/self/clear_refs`, it starts the peak again from the present size.
const RESET_PEAK: u8 = b'5';

/// Returns only if it fails. The caller must be the only thread of its process.
pub fn replace_process(
    argv: &[OsString],
    env: &[(OsString, OsString)],
    clear_refs: Option<OwnedFd>,
) -> io::Error {
    let env: BTreeMap<_, _> = env.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes())).collect();
    let words = argv.iter().map(|word| CString::new(word.as_bytes()));
    let variables = env.iter().map(|(&name, &value)| CString::new([name, b"=", value].concat()));
    let (Ok(words), Ok(variables)) =
        (words.collect::<Result<Vec<_>, _>>(), variables.collect::<Result<Vec<_>, _>>())
    else {
        return io::Error::from_raw_os_error(libc::EINVAL);
    };
    if words.is_empty() {
        return io::Error::from_raw_os_error(libc::ENOENT);
    }
    let (argv, env, code) = (pointers(&words), pointers(&variables), read_only_pages());
    let clear_refs = clear_refs.as_ref().map_or(-1, AsRawFd::as_raw_fd);
    // A file that was just written stays busy until every process that was forked meanwhile has
    // closed its copy of the descriptor.
    for _ in 0..ATTEMPTS {
        // SAFETY: both lists end with a null pointer and outlive the call, and `code` is `read_only_pages`'s.
        unsafe { release_pages_and_exec(code.as_ptr(), code.len(), clear_refs, argv.as_ptr(), env.as_ptr()) };
        match io::Error::last_os_error() {
            error if error.raw_os_error() != Some(libc::ETXTBSY) => return error,
            _ => std::thread::sleep(Duration::from_millis(2)),
        }
    }
    io::Error::from_raw_os_error(libc::ETXTBSY)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

unsafe extern "C" {
    static mut environ: *const *const c_char;
}

/// It calls nothing but libc, even unoptimised: one touch of other code can bring back 2 MB of it.
#[inline(never)]
unsafe fn release_pages_and_exec(
    code: *const Range<usize>,
    mut count: usize,
    clear_refs: c_int,
    argv: *const *const c_char,
    env: *const *const c_char,
) {
    let reset = RESET_PEAK;
    // SAFETY: the ranges are pages of files that were never writable, so they come back as they were.
    // No other thread reads `environ`, which `execvp` searches and passes on.
    unsafe {
        while count > 0 {
            count -= 1;
            let range = (code as usize + count * const { size_of::<Range<usize>>() }) as *const Range<usize>;
            libc::madvise((*range).start as *mut c_void, (*range).end - (*range).start, libc::MADV_DONTNEED);
        }
        libc::write(clear_refs, &raw const reset as *const c_void, 1);
        environ = env;
        libc::execvp(*argv, argv);
    }
}

/// The read-only pages of this executable and its libraries, but for those of [`release_pages_and_exec`].
fn read_only_pages() -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    // SAFETY: the callback takes its data for the vector that it is.
    unsafe { libc::dl_iterate_phdr(Some(add_read_only_pages), (&raw mut ranges).cast()) };
    let kept_from = release_pages_and_exec as *const () as usize / page_size() * page_size();
    let kept_to = kept_from + 2 * page_size();
    let around =
        |range: Range<usize>| [range.start..range.end.min(kept_from), range.start.max(kept_to)..range.end];
    ranges.into_iter().flat_map(around).filter(|range| !range.is_empty()).collect()
}

unsafe extern "C" fn add_read_only_pages(
    object: *mut libc::dl_phdr_info,
    _: usize,
    data: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description, which has `dlpi_phnum` headers, and `read_only_pages`'s vector.
    let (base, headers, ranges) = unsafe {
        let headers = std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        ((*object).dlpi_addr, headers, &mut *data.cast::<Vec<Range<usize>>>())
    };
    let is_read_only = |kind, flags| kind == libc::PT_LOAD && flags & libc::PF_W == 0;
    for header in headers.iter().filter(|header| is_read_only(header.p_type, header.p_flags)) {
        let start = base.wrapping_add(header.p_vaddr) as usize;
        let end = start + header.p_filesz as usize;
        ranges.push(start.next_multiple_of(page_size())..end / page_size() * page_size());
    }
    0
}
