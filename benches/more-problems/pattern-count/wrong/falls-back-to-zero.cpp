// A mismatch forgets the border.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    string s, p;
    cin >> s >> p;
    string all = p + "#" + s;
    vector<int> border(all.size());
    int count = 0;
    for (size_t i = 1; i < all.size(); i++) {
        int k = border[i - 1];
        while (k && all[i] != all[k]) k = 0;
        border[i] = k + (all[i] == all[k]);
        count += border[i] == (int)p.size();
    }
    cout << count << "\n";
}
