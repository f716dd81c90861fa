#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<int> tails;
    for (int x; n-- && cin >> x;) {
        auto at = lower_bound(tails.begin(), tails.end(), x);
        if (at == tails.end()) tails.push_back(x);
        else *at = x;
    }
    cout << tails.size() << endl;
}
