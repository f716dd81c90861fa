package refute;

import java.io.FileDescriptor;

/** Takes the place of `System.exit` and the fields of `FileDescriptor` in the program's classes. */
public final class Guest {
    public static FileDescriptor in;
    public static FileDescriptor out;
    public static FileDescriptor err;

    private Guest() {}

    public static void exit(int status) {
        Run.current.exit(status);
    }
}
