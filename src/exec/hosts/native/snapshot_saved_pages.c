// The pages that hold something at the snapshot. There may be many, of which a run writes to few.
//
// They go into files in memory, which are then mapped privately in their place. The first write to
// a page faults and gives it a private copy. Only those pages are copied back.

// About what a page costs to copy back, and to get anew.
enum { COPY_NANOS = 200, COPY_FAULT_NANOS = 4000 };

static void save_piece(char *start, size_t size, char *original) {
    long file = kernel(SYS_memfd_create, "snapshot", 0);
    if (kernel(SYS_write, file, start, size) != (long)size ||
        is_error(kernel(SYS_mmap, start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, 0)) ||
        kernel(SYS_mmap, original, size, PROT_READ, MAP_SHARED, file, 0) != (long)original)
        give_up("its memory is too large to save");
    kernel(SYS_close, file);
}

static void save_pages(void) {
    // The limit on the size of output holds for these files too.
    struct rlimit limit = {0};
    kernel(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    size_t most = greatest(least(limit.rlim_cur, 1 << 30) / PAGE, 1) * PAGE;
    char *original = SAVED_PLACE;
    for_each(span, host.saved) {
        for (size_t done = 0; done < size_of(*span); done += most)
            save_piece(span->start + done, least(most, size_of(*span) - done), original + done);
        original += size_of(*span);
    }
    host.written = (struct written *)allocate(WRITTEN_PLACE, (size_t)(original - SAVED_PLACE) / PAGE * sizeof *host.written);
}

// `first` is the first page of the span, with its original.
static void note_written_page(char *page, const void *first) {
    const struct written *start = first;
    host.written[host.written_count++] = (struct written){page, start->original + (page - start->page)};
}

static void find_written_pages(void) {
    host.written_count = 0;
    const char *original = SAVED_PLACE;
    for_each(span, host.saved) {
        for_each_private_page(*span, note_written_page, &(struct written){span->start, original});
        original += size_of(*span);
    }
    if (host.written_count == 0) give_up("the kernel does not tell which pages were written");
    if (host.first_written_count == 0) host.first_written_count = host.written_count;
}

// Runs pay for the pages that earlier ones wrote to, until dropping all the copies would have cost as much.
static void restore_saved_pages(int has_faulted) {
    if (has_faulted) find_written_pages();
    host.copy_nanos_wasted += (host.written_count - least(host.first_written_count, host.written_count)) * COPY_NANOS;
    if (host.copy_nanos_wasted > (8 * host.first_written_count + 100) * COPY_FAULT_NANOS) {
        for_each(span, host.saved) discard(*span);
        host.written_count = host.first_written_count = host.copy_nanos_wasted = 0;
    }
    for (size_t index = 0; index < host.written_count; index++) copy(host.written[index].page, host.written[index].original, PAGE);
}
