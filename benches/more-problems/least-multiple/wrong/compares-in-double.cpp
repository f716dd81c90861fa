// Needs a product just above 1e18.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int n; ll x, multiple = 1;
    for (cin >> n; n-- && cin >> x;) {
        x /= gcd(x, multiple);
        if ((double)x * multiple > 1e18) return puts("large"), 0;
        multiple *= x;
    }
    cout << multiple << "\n";
}
