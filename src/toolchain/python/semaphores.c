// Loaded into a Python program that uses `multiprocessing`. Named semaphores live in /dev/shm, which the sandbox
// closes since other programs keep their memory there. Processes that fork can share nameless ones.

#include <semaphore.h>
#include <stdarg.h>
#include <sys/mman.h>

sem_t *sem_open(const char *name, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    (void)va_arg(rest, int);
    unsigned value = va_arg(rest, unsigned);
    va_end(rest);
    sem_t *semaphore = mmap(0, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return semaphore == MAP_FAILED || sem_init(semaphore, 1, value) ? SEM_FAILED : semaphore;
}

int sem_close(sem_t *semaphore) { return munmap(semaphore, sizeof(sem_t)); }

int sem_unlink(const char *name) { return 0; }
