// Needs a number just below a large square.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int t; ll n;
    for (cin >> t; t-- && cin >> n;) {
        ll r = sqrt((double)n);
        while ((r + 1) * (r + 1) <= n) r++;
        cout << r << "\n";
    }
}
