package refute;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;

/** The standard streams of one run. They are opened anew, since a program may close them. */
final class Streams implements AutoCloseable {
    private static final String ENCODING = System.getProperty("stdout.encoding", Charset.defaultCharset().name());

    private final FileInputStream in = new FileInputStream("/proc/self/fd/0");
    private final FileOutputStream out = new FileOutputStream("/proc/self/fd/1", true);
    private final FileOutputStream err = new FileOutputStream("/proc/self/fd/2", true);

    Streams() throws IOException {
        Guest.in = in.getFD();
        Guest.out = out.getFD();
        Guest.err = err.getFD();
        System.setIn(new BufferedInputStream(in));
        System.setOut(new PrintStream(new BufferedOutputStream(out), true, ENCODING));
        System.setErr(new PrintStream(new BufferedOutputStream(err, 128), true, ENCODING));
    }

    /** What is still in a buffer is lost, as it is when a JVM ends. */
    @Override
    public void close() throws IOException {
        in.close();
        out.close();
        err.close();
    }
}
