# For each pair of segments print whether they share a point.
t: 1..1e4
repeat t { x1 y1 x2 y2 x3 y3 x4 y4: -1e9..1e9 }
