# The table ends at 499, and a box can hold 500 marbles.
moves = list(map(int, input().split()))
grundy = [0] * 500
for marbles in range(1, 500):
    reached = [grundy[marbles - taken] for taken in moves if taken <= marbles]
    while grundy[marbles] in reached:
        grundy[marbles] += 1
for _ in range(5):
    first, second = map(int, input().split())
    print("A" if grundy[first] != grundy[second] else "B")
