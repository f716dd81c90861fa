package refute;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The warm host of JVM programs, as hosts/protocol.md describes it. */
public final class Host {
    private final InputStream requests;
    private final OutputStream replies;
    private final byte[] buffer = new byte[4096];

    private Host() throws IOException {
        requests = new FileInputStream("/proc/self/fd/3");
        replies = new FileOutputStream("/proc/self/fd/4");
    }

    /** The arguments are the folder of the redirected classes, and the name of the main one. */
    public static void main(String[] args) throws IOException {
        Host host = new Host();
        try {
            host.serve(new Program(args[0], args[1]));
        } catch (Throwable trouble) {
            host.reply("unfit its host met " + trouble.toString().replace('\n', ' '));
        }
        Runtime.getRuntime().halt(0);
    }

    private void serve(Program program) throws Exception {
        Defaults defaults = new Defaults();
        Meter meter = new Meter();
        reply("ready");
        for (String[] arguments; (arguments = nextArguments()) != null; ) {
            meter.start();
            Run run = new Run(program, arguments);
            int status = run.perform() & 0xFF;
            String figures = meter.stop();
            defaults.restore();
            boolean isSpent = run.hasSpoiltTheHost() || !meter.makeRoom();
            reply("exit " + status + " " + figures + (isSpent ? " last" : ""));
        }
    }

    private void reply(String line) throws IOException {
        replies.write((line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Null when refute is gone. */
    private String[] nextArguments() throws IOException {
        int received = requests.read(buffer);
        if (received <= 0) return null;
        int start = 0;
        while (buffer[start++] != '\n') {}
        String[] words = new String(buffer, 0, start - 1, StandardCharsets.UTF_8).split(" ");
        byte[] text = new byte[Integer.parseInt(words[2])];
        System.arraycopy(buffer, start, text, 0, received - start);
        for (int filled = received - start; filled < text.length; filled += received) {
            received = requests.read(text, filled, text.length - filled);
            if (received <= 0) return null;
        }
        String[] arguments = new String(text, StandardCharsets.UTF_8).split("\0", -1);
        return Arrays.copyOf(arguments, Integer.parseInt(words[1]));
    }
}
