// The memory of a started interpreter: megabytes, of which a run writes to little.
//
// The saved pages go into a file, which is then mapped privately in their place. The first write to
// a page faults and parts it from the file, and the kernel tells which pages are so parted. Only
// those are copied back.

static uint64_t take_hex(char **text) {
    uint64_t number = 0;
    for (char digit; (digit = *(*text)++) >= '0';) number = number * 16 + (uint64_t)(digit - (digit >= 'a' ? 'a' - 10 : '0'));
    return number;
}

static char *after_next(char *text, char mark) {
    while (*text++ != mark) {}
    return text;
}

// A line is `START-END rw-p OFFSET DEVICE INODE NAME`.
static void add_region(char *line) {
    char *start = (char *)take_hex(&line), *end = (char *)take_hex(&line);
    if (line[1] != 'w' || start == (char *)&host || start == (char *)host.batch) return;
    if (!after(line, "rw-p")) give_up("it has shared memory, or writable code");
    char *inode = after_next(after_next(after_next(line, ' '), ' '), ' ');
    if (start <= host.resume_stack && host.resume_stack < end)
        add_stack(end);
    else if (after(inode, "0 "))
        add_anonymous(start, end);
    else
        add_pages(&host.saved, start, end);
}

static long open_or_give_up(const char *path) {
    long file = kernel(SYS_openat, AT_FDCWD, path, O_RDONLY);
    if (file < 0) give_up("the kernel does not describe its memory");
    return file;
}

static void add_regions(void) {
    enum { ROOM = 1 << 20 };
    // Right after the host's state, so that the kernel lists the two as one.
    char *text = allocate(page_up(&host + 1), ROOM), *end = text;
    long file = open_or_give_up("/proc/self/maps");
    for (long size; (size = kernel(SYS_read, file, end, text + ROOM - end)) > 0;) end += size;
    if (end == text + ROOM) give_up("its memory is too scattered to save");
    kernel(SYS_close, file);
    for (char *line = text; line < end; line = after_next(line, '\n')) add_region(line);
    kernel(SYS_munmap, text, ROOM);
}

static void save_memory(char **environment) {
    (void)environment;
    keep_heap_mapped();
    add_regions();
    long file = kernel(SYS_memfd_create, "snapshot", 0);
    size_t offset = 0;
    for_each(span, host.saved) {
        size_t size = size_of(*span);
        if (kernel(SYS_write, file, span->start, size) != (long)size ||
            is_error(kernel(SYS_mmap, span->start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, offset)))
            give_up("its memory is too large to save");
        offset += size;
    }
    host.saved_copy = (char *)kernel(SYS_mmap, NULL, offset, PROT_READ, MAP_SHARED, file, 0);
    if (is_error((long)host.saved_copy)) give_up("its host found no memory");
    kernel(SYS_close, file);
    host.written = (struct written *)allocate(NULL, offset / PAGE * sizeof *host.written);
    host.page_map = open_or_give_up("/proc/self/pagemap");
}

static void note_written_pages(char *page, const char *original, size_t count) {
    const uint64_t present = 1UL << 63, swapped = 1UL << 62, of_file = 1UL << 61;
    uint64_t entries[512];
    long size = (long)(count * sizeof *entries);
    if (kernel(SYS_pread64, host.page_map, entries, size, (uintptr_t)page / PAGE * sizeof *entries) != size)
        give_up("the kernel does not describe its memory");
    for (size_t index = 0; index < count; index++, page += PAGE, original += PAGE)
        if (entries[index] & (present | swapped) && !(entries[index] & of_file))
            host.written[host.written_count++] = (struct written){page, original};
}

static void restore_saved_pages(int has_faulted) {
    if (has_faulted) {
        host.written_count = 0;
        const char *original = host.saved_copy;
        for_each(span, host.saved) {
            for (size_t done = 0; done < size_of(*span); done += 512 * PAGE)
                note_written_pages(span->start + done, original + done, least(512, (size_of(*span) - done) / PAGE));
            original += size_of(*span);
        }
        if (host.written_count == 0) give_up("the kernel does not tell which pages were written");
    }
    for (size_t index = 0; index < host.written_count; index++) copy(host.written[index].page, host.written[index].original, PAGE);
}
