n = int(input())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
depth = {1: 0}
while len(depth) < n:
    for edge in edges:
        for u, v in (edge, edge[::-1]):
            if u in depth and v not in depth:
                depth[v] = depth[u] + 1
print(sum(depth.values()))
