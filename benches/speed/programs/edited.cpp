// Wrong on purpose: a pile of 2 is given the number 1.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, total = 0;
    cin >> n;
    vector<int> piles(n);
    for (int &pile : piles) cin >> pile;
    sort(piles.begin(), piles.end());
    for (int pile : piles) total ^= pile <= 2 ? 1 : pile % 2 ? pile / 2 + 1 : pile / 2 - 1;
    cout << (total ? "koosaga" : "cubelover") << '\n';
}
