// Room for 250,000 islands: needs a full-size chequerboard.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int h, w, count = 0;
    cin >> h >> w;
    vector<string> grid(h);
    for (auto& row : grid) cin >> row;
    for (int i = 0; i < h; i++) for (int j = 0; j < w; j++) if (grid[i][j] == '#') {
        count = min(count + 1, 250000);
        vector<pair<int, int>> open = {{i, j}};
        while (!open.empty()) {
            auto [y, x] = open.back();
            open.pop_back();
            if (y < 0 || x < 0 || y >= h || x >= w || grid[y][x] != '#') continue;
            grid[y][x] = '.';
            open.insert(open.end(), {{y + 1, x}, {y - 1, x}, {y, x + 1}, {y, x - 1}});
        }
    }
    cout << count << "\n";
}
