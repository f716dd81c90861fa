// Takes over before any constructor, since programs read their input in those. In a cold run it does nothing.

static void become_host(int argc, char **argv, char **environment) {
    for (char **variable = environment; *variable; variable++) {
        char *mode = after(*variable, "REFUTE_HOST=");
        if (!mode || !*mode) continue;
        int forks = after(mode, "fork") != NULL;
        // A program that executes itself must not become a host again.
        *mode = '\0';
        if (forks) {
            serve_forks(argc, argv);
        } else {
#if SNAPSHOTS
            serve_snapshots(environment, 0);
#else
            give_up("snapshots need x86-64 and glibc");
#endif
        }
        return;
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const before_constructors)(int, char **, char **) = become_host;
