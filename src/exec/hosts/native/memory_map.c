// Reads the process's mappings, and which of their pages are in use.

struct region {
    struct span span;
    // As in `rw-p`.
    const char *rights;
    int has_file;
    const char *name;
};

static uint64_t take_hex(char **text) {
    uint64_t number = 0;
    for (char digit; (digit = *(*text)++) >= '0';) number = number * 16 + (uint64_t)(digit - (digit >= 'a' ? 'a' - 10 : '0'));
    return number;
}

static char *after_next(char *text, char mark) {
    while (*text++ != mark) {}
    return text;
}

// A line is `START-END RIGHTS OFFSET DEVICE INODE NAME`.
static struct region parse_region(char *line) {
    struct region region;
    region.span.start = (char *)take_hex(&line);
    region.span.end = (char *)take_hex(&line);
    region.rights = line;
    char *inode = after_next(after_next(after_next(line, ' '), ' '), ' ');
    region.has_file = !after(inode, "0 ");
    for (region.name = after_next(inode, ' '); *region.name == ' ';) region.name++;
    return region;
}

// Returns 0 if the kernel does not list them.
static int for_each_region(void visit(struct region)) {
    enum { ROOM = 1 << 20 };
    long file = kernel(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY);
    if (file < 0) return 0;
    // Right after the host's state, so that the kernel lists the two as one.
    char *text = allocate(page_up(&host + 1), ROOM), *end = text;
    for (long size; (size = kernel(SYS_read, file, end, text + ROOM - end)) > 0;) end += size;
    kernel(SYS_close, file);
    int is_whole = end < text + ROOM;
    for (char *line = text; is_whole && line < end; line = after_next(line, '\n')) visit(parse_region(line));
    kernel(SYS_munmap, text, ROOM);
    return is_whole;
}

// Visits each page that the process has a copy of its own of. `mincore` would miss those that are swapped out.
static void for_each_private_page(struct span span, void visit(char *page, const void *context), const void *context) {
    const uint64_t present = 1UL << 63, swapped = 1UL << 62, of_file = 1UL << 61;
    uint64_t entries[2048];
    for (char *page = span.start; page < span.end;) {
        size_t count = least(sizeof entries / sizeof *entries, (size_t)(span.end - page) / PAGE);
        long size = (long)(count * sizeof *entries);
        if (kernel(SYS_pread64, host.page_map, entries, size, (uintptr_t)page / PAGE * sizeof *entries) != size)
            give_up("the kernel does not say which pages are in use");
        for (size_t index = 0; index < count; index++, page += PAGE)
            if (entries[index] & (present | swapped) && !(entries[index] & of_file)) visit(page, context);
    }
}

static void discard(struct span span) { kernel(SYS_madvise, span.start, size_of(span), MADV_DONTNEED); }
