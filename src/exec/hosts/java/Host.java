package refute;

public final class Host {
    public static void main(String[] args) throws Exception {
        new java.io.FileOutputStream("/proc/self/fd/4").write("unfit the JVM host is not written yet\n".getBytes());
    }
}
