// A position wins if some move leads to one that loses.
import java.util.Scanner;

public class WinTable {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] moves = {in.nextInt(), in.nextInt(), in.nextInt()};
        boolean[][] wins = new boolean[501][501];
        for (int first = 0; first <= 500; first++) {
            for (int second = 0; second <= 500; second++) {
                for (int taken : moves) {
                    if (taken <= first && !wins[first - taken][second]) wins[first][second] = true;
                    if (taken <= second && !wins[first][second - taken]) wins[first][second] = true;
                }
            }
        }
        for (int game = 0; game < 5; game++) {
            System.out.println(wins[in.nextInt()][in.nextInt()] ? "A" : "B");
        }
    }
}
