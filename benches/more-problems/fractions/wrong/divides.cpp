// Needs two large fractions that differ by about 1e-18.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    ll a, b, c, d;
    cin >> a >> b >> c >> d;
    double left = 1.0 * a / b, right = 1.0 * c / d;
    puts(left < right ? "<" : left > right ? ">" : "=");
}
