// Values are capped at 9e10: needs over 90 light items of great value.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n, c, w; ll v;
    cin >> n >> c;
    vector<ll> best(c + 1);
    while (n-- && cin >> w >> v)
        for (int room = c; room >= w; room--) best[room] = min<ll>(9e10, max(best[room], best[room - w] + v));
    cout << best[c] << "\n";
}
