// The mirrored radius is not cut at the right end.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    string s, t = "#";
    cin >> s;
    for (char c : s) t += c, t += '#';
    int n = t.size(), longest = 0;
    ll count = 0;
    vector<int> reach(n);
    for (int i = 0, centre = 0, right = 0; i < n; i++) {
        int r = i < right ? min(n - 1 - i, reach[2 * centre - i]) : 0;
        while (i - r > 0 && i + r + 1 < n && t[i - r - 1] == t[i + r + 1]) r++;
        reach[i] = r;
        if (i + r > right) centre = i, right = i + r;
        longest = max(longest, r), count += (r + 1) / 2;
    }
    cout << longest << " " << count << "\n";
}
