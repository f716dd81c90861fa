
/* Added by refute. The program above follows the ICPC convention, and this makes it follow testlib's: before
   anything else it runs itself again with the arguments that it expects, and translates the exit status.
   It needs Linux and glibc. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((constructor(102))) static void refute_as_testlib(int count, char **given) {
    static char feedback[] = "./";
    const char *own[] = {REFUTE_ARGUMENTS NULL}, *words[4 + sizeof own / sizeof *own] = {given[0]};
    int used = 1, status = 0, next;
    FILE *file;
    if (getenv("REFUTE_AS_ICPC")) return;
    if (REFUTE_ROLE != 'v') {
        if (count < 3) _exit(3);
        words[used++] = given[1], words[used++] = count > 3 ? given[3] : "/dev/null", words[used++] = feedback;
    }
    for (next = 0; own[next]; next++) words[used++] = own[next];
    if (REFUTE_ROLE == 'c' && !freopen(given[2], "r", stdin)) _exit(3);
    if (REFUTE_ROLE == 'i' && (file = fopen(given[2], "w"))) fclose(file);
    if (fork() == 0) {
        setenv("REFUTE_AS_ICPC", "1", 1);
        execv("/proc/self/exe", (char **)words);
        _exit(3);
    }
    close(0), close(1);
    if (wait(&status) < 0 || !WIFEXITED(status)) _exit(3);
    if (REFUTE_ROLE != 'v' && (file = fopen("judgemessage.txt", "r"))) {
        while ((next = fgetc(file)) != EOF) fputc(next, stderr);
        remove("judgemessage.txt");
    }
    _exit(WEXITSTATUS(status) == 42 ? 0 : WEXITSTATUS(status) == 43 && REFUTE_ROLE != 'v' ? 1 : 3);
}
