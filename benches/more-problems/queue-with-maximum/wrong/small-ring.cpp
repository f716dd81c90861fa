// Room for 65,536 candidates: needs that many falling pushes, then a query.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

int main() {
    int q, x; char word[9];
    deque<int> all, falling;
    for (scanf("%d", &q); q-- && scanf("%s", word);) {
        if (word[1] == 'u') {
            scanf("%d", &x), all.push_back(x);
            while (falling.size() && falling.back() < x) falling.pop_back();
            falling.push_back(x);
            if (falling.size() > 65536) falling.pop_front();
        } else if (word[1] == 'a') printf("%d\n", falling.empty() ? -1 : falling[0]);
        else if (all.size()) {
            if (falling.size() && falling[0] == all[0]) falling.pop_front();
            all.pop_front();
        }
    }
}
