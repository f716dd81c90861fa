// The program's standard streams, served from the shared memory as if they were files and a pipe.

static int is_open(long descriptor) {
    return (unsigned)descriptor <= 2 && !(host.process.closed_streams >> (unsigned)descriptor & 1);
}

static long close_stream(int descriptor) {
    if (!is_open(descriptor)) return -EBADF;
    host.process.closed_streams |= 1u << descriptor;
    return 0;
}

static size_t copy_input(void *to, size_t size, uint64_t offset) {
    if (offset >= host.run->input_size) return 0;
    size = least(size, host.run->input_size - offset);
    copy(to, shared(host.run->input_at + offset), size);
    return size;
}

static long read_stream(int descriptor, void *to, size_t size) {
    if (!is_open(descriptor) || descriptor == 2) return -EBADF;
    // The kernel checks the whole range, however little there is to read.
    if (descriptor == 1 || size > 1UL << 46) end_run(UNSUPPORTED_CALL, SYS_read);
    size = copy_input(to, size, host.process.input_offset);
    host.process.input_offset += size;
    return (long)size;
}

static void write_output(const void *from, size_t size) {
    struct run *run = host.run;
    size = least(size, host.batch->output_limit - run->output_size + 1);
    if (size > SHARED_SIZE - ERRORS_KEPT - run->output_at - run->output_size) end_run(EXCEPTIONAL, 0);
    copy(shared(run->output_at + run->output_size), from, size);
    run->output_size += size;
    if (run->output_size > host.batch->output_limit) end_run(OVER_OUTPUT_LIMIT, 0);
}

static void write_error(const char *from, size_t size) {
    uint64_t *used = &host.process.error_size;
    size_t kept = least(size, ERRORS_KEPT);
    if (*used + kept > sizeof host.errors) {
        copy(host.errors, host.errors + *used - ERRORS_KEPT, ERRORS_KEPT);
        *used = ERRORS_KEPT;
    }
    copy(host.errors + *used, from + size - kept, kept);
    *used += kept;
}

// Puts the end of standard error after the output.
static void publish_errors(void) {
    struct run *run = host.run;
    run->error_size = least(host.process.error_size, ERRORS_KEPT);
    const char *kept = host.errors + host.process.error_size - run->error_size;
    copy(shared(run->output_at + run->output_size), kept, run->error_size);
}

static long write_stream(int descriptor, void *from, size_t size) {
    if (!is_open(descriptor) || descriptor == 0) return -EBADF;
    if (size > 1UL << 46) end_run(UNSUPPORTED_CALL, SYS_write);
    if (descriptor == 1)
        write_output(from, size);
    else
        write_error(from, size);
    return (long)size;
}

static long each_part(long transfer(int, void *, size_t), int descriptor, const struct iovec *parts, int count) {
    long total = 0;
    for (int index = 0; index < count; index++) {
        long size = transfer(descriptor, parts[index].iov_base, parts[index].iov_len);
        if (size < 0) return size;
        total += size;
    }
    return total;
}

static long seek_stream(int descriptor, long offset, int whence) {
    if (!is_open(descriptor)) return -EBADF;
    if (descriptor == 2) return -ESPIPE;
    if (descriptor == 1 && offset == 0 && whence == SEEK_CUR) return (long)host.run->output_size;
    if (descriptor == 1 || (unsigned)whence > SEEK_END) end_run(UNSUPPORTED_CALL, SYS_lseek);
    if (whence == SEEK_CUR) offset += (long)host.process.input_offset;
    if (whence == SEEK_END) offset += (long)host.run->input_size;
    if (offset < 0) return -EINVAL;
    host.process.input_offset = (uint64_t)offset;
    return offset;
}

static uint64_t stream_size(int descriptor) {
    return descriptor == 0 ? host.run->input_size : descriptor == 1 ? host.run->output_size : 0;
}

// The host's own descriptors are files of the right kind, and only empty.
static long stat_stream(int descriptor, struct stat *status) {
    if (!is_open(descriptor)) return -EBADF;
    copy(status, &host.stream_status[descriptor], sizeof *status);
    status->st_size = (off_t)stream_size(descriptor);
    status->st_blocks = (status->st_size + PAGE - 1) / PAGE * (PAGE / 512);
    return 0;
}

static long statx_stream(int descriptor, long flags, long mask, char *status) {
    enum { SIZE_AT = 40 };
    if (!is_open(descriptor)) return -EBADF;
    long result = kernel(SYS_statx, descriptor, "", flags, mask, status);
    if (result == 0) *(uint64_t *)(status + SIZE_AT) = stream_size(descriptor);
    return result;
}

static long map_input(char *place, size_t size, long protection, long flags, uint64_t offset) {
    if (flags & MAP_SHARED && protection & PROT_WRITE) return -EACCES;
    if (offset % PAGE != 0) return -EINVAL;
    long start = map_anonymous(place, size, PROT_READ | PROT_WRITE, (flags & MAP_FIXED) | MAP_PRIVATE | MAP_NORESERVE);
    if (is_error(start)) return start;
    char *file_end = page_up((char *)start + copy_input((char *)start, size, offset));
    kernel(SYS_mprotect, start, file_end - (char *)start, protection);
    // Pages past the end of a file cannot be touched. Mapping the host's own empty input there
    // gives the same signal for it.
    size_t beyond = (size_t)(page_up((char *)start + size) - file_end);
    if (beyond > 0) kernel(SYS_mmap, file_end, beyond, protection, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, 0, 0);
    return start;
}

// Rust asks at its start whether the three streams are open.
static long poll_streams(struct pollfd *streams, size_t count, int timeout) {
    for (size_t index = 0; index < count; index++) {
        if (!is_open(streams[index].fd) || streams[index].events != 0 || timeout != 0) end_run(UNSUPPORTED_CALL, SYS_poll);
        streams[index].revents = 0;
    }
    return 0;
}
