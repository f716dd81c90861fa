# Count the perfect cubes from a to b.
a b: 1..1e18 sorted
