// The floor: runs two snapshot hosts on the same inputs again and again, on every core, and does
// nothing else. There is no sandbox, and no input is made, copied or remembered, and no output read.
//
// usage: floor SECONDS FIRST SECOND INPUT...    It prints how many cases went through both.
// It is compiled after the host's own source, for the layout of a batch.
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

struct driven {
    int requests, replies;
    struct batch *batch;
};

static void expect(int is_so, const char *what) {
    if (is_so) return;
    fprintf(stderr, "floor: cannot %s\n", what);
    exit(1);
}

static void hear(const struct driven *program, char first_letter) {
    char reply[256];
    expect(read(program->replies, reply, sizeof reply) > 0 && *reply == first_letter, "drive the host");
}

static struct driven start(char *path, char **inputs, int count) {
    int requests[2], replies[2], memory = memfd_create("batch", MFD_CLOEXEC);
    expect(!pipe2(requests, O_CLOEXEC) && !pipe2(replies, O_CLOEXEC) && !ftruncate(memory, SHARED_SIZE), "make pipes");
    if (fork() == 0) {
        int places[] = {memfd_create("in", 0), memfd_create("out", 0), 2, requests[0], replies[1], memory};
        for (int number = 0; number < 6; number++) places[number] = fcntl(places[number], F_DUPFD_CLOEXEC, 6);
        for (int number = 0; number < 6; number++) dup2(places[number], number);
        execve(path, (char *[]){path, NULL}, (char *[]){"REFUTE_HOST=snapshot", NULL});
        _exit(1);
    }
    close(replies[1]);
    char *shared = mmap(NULL, SHARED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    struct driven program = {requests[1], replies[0], (struct batch *)shared};
    *program.batch = (struct batch){.count = count, .output_limit = 1 << 26, .memory_limit = 1 << 28};
    for (size_t index = 0, at = INPUT_AT; index < program.batch->count; index++) {
        int file = open(inputs[index], O_RDONLY);
        ssize_t size = read(file, shared + at, OUTPUT_AT - at);
        expect(size > 0 && close(file) == 0, "read an input");
        program.batch->runs[index] = (struct run){.input_at = at, .input_size = size};
        at += size;
    }
    hear(&program, 'r');
    return program;
}

static uint64_t run_batch(const struct driven *program) {
    expect(write(program->requests, "batch\n", 6) == 6, "reach the host");
    hear(program, 'd');
    const struct run *last = &program->batch->runs[program->batch->done - 1];
    expect(last->outcome == EXITED && last->detail == 0, "run the program");
    return program->batch->done;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    expect(argc > 4 && argc - 4 <= MOST_RUNS, "use these arguments");
    double end = now() + atof(argv[1]);
    uint64_t *runs = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &cores) || fork() != 0) continue;
        CPU_ZERO(&cores);
        CPU_SET(core, &cores);
        sched_setaffinity(0, sizeof cores, &cores);
        struct driven first = start(argv[2], argv + 4, argc - 4), second = start(argv[3], argv + 4, argc - 4);
        while (now() < end) __atomic_add_fetch(runs, run_batch(&first) + run_batch(&second), __ATOMIC_RELAXED);
        return 0;
    }
    for (int status; wait(&status) > 0;) expect(status == 0, "finish");
    printf("%lu\n", *runs / 2);
}
