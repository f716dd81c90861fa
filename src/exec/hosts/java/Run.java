package refute;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** One run, which ends as a JVM does: after its last thread or at `exit`, and then its shutdown hooks. */
final class Run {
    /** The sandbox bounds the number of threads. */
    private static final int MOST_PARKED = 64;

    private static final Thread HOST = Thread.currentThread();
    private static final ThreadGroup THREADS = new Threads();
    /** The threads that called `exit` in this run or an earlier one, and will never return from it. */
    private static final Set<Thread> PARKED = ConcurrentHashMap.newKeySet();

    static volatile Run current;

    private final Program program;
    private final String[] arguments;
    private final Image image;
    private final List<Thread> hooks = new ArrayList<>();

    private boolean hasLeftThreads;
    private volatile int status;
    private volatile boolean hasRunOutOfMemory;
    private volatile boolean isEnding;
    private volatile boolean isHalted;
    private volatile Thread unwinding;

    Run(Program program, String[] arguments) throws ReflectiveOperationException {
        this.program = program;
        this.arguments = arguments;
        image = program.image();
        current = this;
    }

    /** Returns the exit status. */
    int perform() throws IOException, ReflectiveOperationException {
        int parkedBefore = PARKED.size();
        try (Streams streams = new Streams()) {
            if (program.knowsThreads || program.mayCatchErrors) {
                runOnThreads();
            } else {
                callMain();
            }
        }
        // A parked thread may hold the lock of a class, and one that is still running may write to its fields.
        hasLeftThreads = !liveThreads().isEmpty();
        if (PARKED.size() > parkedBefore || hasLeftThreads) program.abandonImage();
        program.restore();
        return status;
    }

    boolean hasSpoiltTheHost() {
        return hasRunOutOfMemory || PARKED.size() >= MOST_PARKED || hasLeftThreads;
    }

    private void callMain() {
        Throwable uncaught;
        try {
            image.run(arguments);
            return;
        } catch (InvocationTargetException wrapped) {
            uncaught = wrapped.getCause();
        } catch (Throwable fromInitializer) {
            uncaught = fromInitializer;
        }
        if (uncaught instanceof Exit) return;
        synchronized (this) {
            if (!isEnding) status = 1;
        }
        hasRunOutOfMemory |= uncaught instanceof OutOfMemoryError;
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, uncaught);
    }

    private void runOnThreads() {
        Thread first = new Thread(THREADS, "main") {
            @Override
            public void run() {
                callMain();
            }
        };
        first.setContextClassLoader(image.loader());
        first.start();
        for (Thread next = first; next != null && !isEnding; next = nextUserThread()) join(next);
        synchronized (this) {
            isEnding = true;
        }
        while (unwinding != null && unwinding.isAlive()) join(unwinding);
        if (isHalted) return;
        for (Thread hook : hooks) hook.start();
        for (Thread hook : hooks) {
            while (hook.isAlive() && !isHalted) join(hook);
        }
    }

    /** Returns early when the program exits. */
    private static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException exited) {
            // The caller looks again.
        }
    }

    private static Thread nextUserThread() {
        for (Thread thread : liveThreads()) {
            if (!thread.isDaemon()) return thread;
        }
        return null;
    }

    /** The program's threads. They are in the host's group, or in one inside it. */
    private static List<Thread> liveThreads() {
        ThreadGroup all = HOST.getThreadGroup();
        Thread[] threads = new Thread[all.activeCount() + 16];
        List<Thread> live = new ArrayList<>();
        for (int index = all.enumerate(threads) - 1; index >= 0; index--) {
            if (threads[index] != HOST && !PARKED.contains(threads[index])) live.add(threads[index]);
        }
        return live;
    }

    void halt(int wanted) {
        synchronized (this) {
            status = wanted;
            isHalted = true;
        }
        exit(wanted);
    }

    /** None of the program's code may run after this: the thread unwinds if nothing would notice, or else stays here. */
    void exit(int wanted) {
        Thread thread = Thread.currentThread();
        boolean unwinds = thread == HOST || (!program.mayCatchErrors && liveThreads().size() == 1 && hooks.isEmpty());
        synchronized (this) {
            // An exit during the shutdown waits for ever, and so does the shutdown if this is a hook.
            if (!isEnding && !isHalted) status = wanted;
            if (unwinds) unwinding = thread;
            else PARKED.add(thread);
            isEnding = true;
            if (thread != HOST) HOST.interrupt();
        }
        if (unwinds) throw new Exit();
        while (true) {
            LockSupport.park();
            Thread.interrupted();
        }
    }

    synchronized void addHook(Thread hook) {
        if (isEnding) throw new IllegalStateException("Shutdown in progress");
        if (hook.isAlive() || hooks.contains(hook)) throw new IllegalArgumentException("Hook previously registered");
        hooks.add(hook);
    }

    synchronized boolean removeHook(Thread hook) {
        if (isEnding) throw new IllegalStateException("Shutdown in progress");
        return hooks.remove(hook);
    }

    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Threads extends ThreadGroup {
        Threads() {
            super("main");
        }

        @Override
        public void uncaughtException(Thread thread, Throwable uncaught) {
            current.hasRunOutOfMemory |= uncaught instanceof OutOfMemoryError;
            if (!(uncaught instanceof Exit)) super.uncaughtException(thread, uncaught);
        }
    }
}
