from stairs import winning_moves

input()
print(winning_moves([int(word) for word in input().split()]))
