package refute;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * Estimates the time and memory of each run, and keeps the heap as free as a new JVM's.
 *
 * <p>The figures need only be right enough to send a run that is near a limit to a new process.
 */
final class Meter {
    /** A shorter run is near no limit, and not worth asking the kernel about. */
    private static final long LONG_RUN_MICROS = 10_000;
    private static final long TICK_MICROS = 10_000;
    /** Only a full collection frees a run's classes, and closes the files that they left open. */
    private static final int RUNS_BETWEEN_COLLECTIONS = 400;

    private final Runtime runtime = Runtime.getRuntime();
    private final long heapLimit = runtime.maxMemory();
    private final long firstSize = peakSize();
    private long cpuMicros = processCpuMicros();
    private long startedNanos;
    private long usedBefore;
    private int runsSinceCollection;
    private boolean hasOutgrownTheLimit;

    Meter() throws IOException {}

    void start() {
        usedBefore = usedHeap();
        startedNanos = System.nanoTime();
    }

    /** Microseconds and kilobytes. */
    String stop() throws IOException {
        long micros = (System.nanoTime() - startedNanos) / 1000;
        long size = firstSize + Math.max(0, usedHeap() - usedBefore);
        if (micros > LONG_RUN_MICROS) {
            long before = cpuMicros;
            cpuMicros = processCpuMicros();
            micros = Math.min(micros, cpuMicros - before + TICK_MICROS);
            // A run that would break the limit alone takes this larger process past it too.
            hasOutgrownTheLimit = peakSize() > heapLimit;
        }
        return micros + " " + (hasOutgrownTheLimit ? heapLimit : Math.min(size, heapLimit)) / 1024;
    }

    /** Returns false if the next run could not have the memory that is its due. */
    boolean makeRoom() {
        if (hasOutgrownTheLimit) return false;
        if (++runsSinceCollection < RUNS_BETWEEN_COLLECTIONS && usedHeap() < heapLimit / 5) return true;
        runsSinceCollection = 0;
        Run.current = null;
        runtime.gc();
        return usedHeap() < heapLimit / 8;
    }

    private long usedHeap() {
        return runtime.totalMemory() - runtime.freeMemory();
    }

    private static long peakSize() throws IOException {
        String status = read("/proc/self/status");
        int start = status.indexOf("VmHWM:") + "VmHWM:".length();
        return Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim()) * 1024;
    }

    private static long processCpuMicros() throws IOException {
        String stat = read("/proc/self/stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * TICK_MICROS;
    }

    private static String read(String path) throws IOException {
        try (FileInputStream file = new FileInputStream(path)) {
            byte[] text = new byte[8192];
            return new String(text, 0, file.read(text), StandardCharsets.ISO_8859_1);
        }
    }
}
