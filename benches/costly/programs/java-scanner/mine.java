import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        Set<Integer> seen = new HashSet<>();
        while (n-- > 0) seen.add(in.nextInt());
        System.out.println(seen.size());
    }
}
