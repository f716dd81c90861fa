// The fork server: each run is a fork of the process as it was when the server started.

enum { REQUEST_ROOM = 4 << 20 };

static char *take_number(char *text, size_t *number) {
    for (*number = 0; *text >= '0' && *text <= '9'; text++) *number = *number * 10 + (size_t)(*text - '0');
    return text + 1;
}

// Reads one request, and points the places that refute left at the end of `argv` at its arguments.
static void take_request(char *request, int argc, char **argv) {
    size_t received = read_request(request, REQUEST_ROOM), count, length;
    char *text = request;
    while (*text++ != ' ') {}
    text = take_number(take_number(text, &count), &length);
    size_t total = (size_t)(text - request) + length;
    if (total > REQUEST_ROOM || count >= (size_t)argc) give_up("its arguments are too long");
    while (received < total) received += read_request(request + received, total - received);
    for (int index = argc - (int)count; index < argc; index++) {
        argv[index] = text;
        while (*text++) {}
    }
}

static void take_pipes(int pipes[2]) {
    char byte;
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(2 * sizeof(int))];
    } control;
    struct iovec body = {&byte, 1};
    struct msghdr message = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    if (kernel(SYS_recvmsg, HANDOVER, &message, 0) != 1 || message.msg_controllen == 0) quit(1);
    __builtin_memcpy(pipes, CMSG_DATA(&control.header), 2 * sizeof(int));
}

static void report_on(pid_t child, const struct set_up *set_up) {
    int status;
    struct rusage usage;
    if (kernel(SYS_wait4, child, &status, 0, &usage) < 0) quit(1);
    char line[96], *end = line;
    if (WIFEXITED(status))
        end = put_number(put_text(end, "exit "), WEXITSTATUS(status));
    else
        end = put_number(put_text(end, "signal "), WTERMSIG(status));
    end = put_number(put_text(end, " "), set_up->cpu_micros + cpu_micros(&usage));
    uint64_t memory_kib = (uint64_t)usage.ru_maxrss / RESIDENT_UNITS_PER_KIB;
    end = put_number(put_text(end, " "), memory_kib > set_up->memory_kib ? memory_kib : set_up->memory_kib);
    if (kernel(SYS_wait4, -1, NULL, WNOHANG | __WALL, NULL) != -ECHILD) end = put_text(end, " last");
    send_line(line, end);
}

// Returns in each child, which then goes on with the program.
static void serve_forks(int argc, char **argv, pid_t fork_process(void), const struct set_up *set_up) {
    char *request = allocate(NULL, REQUEST_ROOM);
    reply_ready(set_up);
    for (;;) {
        int pipes[2];
        take_request(request, argc, argv);
        int talks = after(request, "talk") != NULL;
        if (talks) take_pipes(pipes);
        pid_t child = fork_process();
        if (child < 0) quit(1);
        for (int stream = 0; talks && stream < 2; stream++) {
            if (child == 0) kernel(SYS_dup3, pipes[stream], stream, 0);
            kernel(SYS_close, pipes[stream]);
        }
        if (child == 0) break;
        report_on(child, set_up);
    }
    kernel(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    for (int descriptor = REQUESTS; descriptor <= HANDOVER; descriptor++) kernel(SYS_close, descriptor);
}
