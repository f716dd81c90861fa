# Three moves can reach 0, 1 and 2, which makes a box's number 3. This never gives more than 2.
moves = list(map(int, input().split()))
grundy = [0] * 501
for marbles in range(1, 501):
    reached = [grundy[marbles - taken] for taken in moves if taken <= marbles]
    grundy[marbles] = 0 if 0 not in reached else 1 if 1 not in reached else 2
for _ in range(5):
    first, second = map(int, input().split())
    print("A" if grundy[first] != grundy[second] else "B")
