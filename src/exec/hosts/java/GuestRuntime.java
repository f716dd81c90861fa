package refute;

/** Takes the place of `Runtime` in the program's classes. */
public final class GuestRuntime {
    private static final GuestRuntime INSTANCE = new GuestRuntime();

    private GuestRuntime() {}

    public static GuestRuntime getRuntime() {
        return INSTANCE;
    }

    public void exit(int status) {
        Run.current.exit(status);
    }

    public void halt(int status) {
        Run.current.halt(status);
    }

    public void addShutdownHook(Thread hook) {
        Run.current.addHook(hook);
    }

    public boolean removeShutdownHook(Thread hook) {
        return Run.current.removeHook(hook);
    }

    public int availableProcessors() {
        return Runtime.getRuntime().availableProcessors();
    }

    public long freeMemory() {
        return Runtime.getRuntime().freeMemory();
    }

    public long totalMemory() {
        return Runtime.getRuntime().totalMemory();
    }

    public long maxMemory() {
        return Runtime.getRuntime().maxMemory();
    }

    public void gc() {
        Runtime.getRuntime().gc();
    }
}
