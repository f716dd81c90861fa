// 16-bit borders: needs a pattern of 32,768 letters that occurs.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    string s, p;
    cin >> s >> p;
    string all = p + "#" + s;
    vector<short> border(all.size());
    int count = 0;
    for (size_t i = 1; i < all.size(); i++) {
        int k = border[i - 1];
        while (k && all[i] != all[k]) k = border[k - 1];
        border[i] = min(32767, k + (all[i] == all[k]));
        count += border[i] == (int)p.size();
    }
    cout << count << "\n";
}
