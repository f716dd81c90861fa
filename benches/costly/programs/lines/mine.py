best = here = -10**18
for _ in range(int(input())):
    here = max(here, 0) + int(input())
    best = max(best, here)
print(best)
