package refute;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;

/** The program's classes, and what their constants give away about them. */
final class Program {
    private final Map<String, byte[]> classes = new HashMap<>();
    private final String mainClass;
    /** The JVM initialises a class only once, and may finalize an object during a later run. */
    private final boolean canBeKept;
    private Image kept;

    /** Whether anything could act on an Error that passes: `finally` names Throwable too, and tasks catch all. */
    final boolean mayCatchErrors;
    /** Whether it could start a thread, or tell its own from the host's. */
    final boolean knowsThreads;

    Program(String folder, String mainClass) throws IOException {
        this.mainClass = mainClass;
        for (File file : new File(folder).listFiles()) {
            classes.put(file.getName(), Files.readAllBytes(file.toPath()));
        }
        canBeKept = !mentions("<clinit>", "finalize");
        mayCatchErrors = mentions("java/lang/Throwable", "java/lang/Error", "Executor", "Future", "ForkJoin");
        knowsThreads = mentions("java/lang/Thread", "ThreadLocal", "/concurrent/", "java/util/Timer", "parallel");
    }

    private boolean mentions(String... names) {
        for (byte[] bytes : classes.values()) {
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            for (String name : names) {
                if (text.contains(name)) return true;
            }
        }
        return false;
    }

    /** A copy of the program whose static fields are yet to be set. */
    Image image() throws ReflectiveOperationException {
        if (kept != null) return kept;
        Loader loader = new Loader();
        Image image = new Image(loader.loadClass(mainClass));
        if (canBeKept) {
            for (String name : classes.keySet()) image.saveStaticFields(loader.loadClass(name));
            kept = image;
        }
        return image;
    }

    void restore() throws ReflectiveOperationException {
        if (kept != null) kept.restoreStaticFields();
    }

    /** The next run gets new classes. */
    void abandonImage() {
        kept = null;
    }

    private final class Loader extends ClassLoader {
        Loader() {
            super(Program.class.getClassLoader());
        }

        /** Asking the parent first would cost an exception for each class. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) return Class.forName(name, false, getParent());
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
