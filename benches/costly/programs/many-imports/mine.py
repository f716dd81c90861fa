import bisect, collections, copy, decimal, fractions, functools, heapq, itertools, math, random, re, statistics, string, typing

n = int(input())
a = list(map(int, input().split()))
print(statistics.median_low(a))
