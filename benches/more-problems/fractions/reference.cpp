#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    ll a, b, c, d;
    cin >> a >> b >> c >> d;
    ll left = a * d, right = c * b;
    puts(left < right ? "<" : left > right ? ">" : "=");
}
