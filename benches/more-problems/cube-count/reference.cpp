#include <bits/stdc++.h>
using namespace std;
using ll = long long;

ll root(ll n) {
    ll r = pow((double)n, 1.0 / 3);
    while (r * r * r > n) r--;
    while ((r + 1) * (r + 1) * (r + 1) <= n) r++;
    return r;
}
int main() { ll a, b; cin >> a >> b; cout << root(b) - root(a - 1) << "\n"; }
