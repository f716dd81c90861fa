import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

public class Nim {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        int total = 0;
        for (StringTokenizer piles = new StringTokenizer(in.readLine()); piles.hasMoreTokens(); ) {
            int pile = Integer.parseInt(piles.nextToken());
            total ^= pile % 2 == 1 ? pile / 2 + 1 : pile / 2 - 1;
        }
        System.out.println(total != 0 ? "koosaga" : "cubelover");
    }
}
