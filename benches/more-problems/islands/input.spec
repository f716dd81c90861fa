# Count the groups of side-adjacent # cells.
h w: 1..1000
repeat h { row: string(w, ".#") }
