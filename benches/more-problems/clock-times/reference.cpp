#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int minutes() {
    int h, m; string half;
    cin >> h >> m >> half;
    return (h % 12 + (half == "PM" ? 12 : 0)) * 60 + m;
}
int main() {
    int from = minutes(), to = minutes();
    cout << (to - from + 1440) % 1440 << "\n";
}
