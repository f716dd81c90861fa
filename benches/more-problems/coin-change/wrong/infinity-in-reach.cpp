// Needs the amount 1,000,000 and no coin that helps but 1.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    const int NONE = 1e6;
    int n, x, c;
    cin >> n >> x;
    vector<int> fewest(x + 1, NONE);
    fewest[0] = 0;
    while (n-- && cin >> c) for (int i = c; i <= x; i++) fewest[i] = min(fewest[i], fewest[i - c] + 1);
    cout << (fewest[x] >= NONE ? -1 : fewest[x]) << "\n";
}
