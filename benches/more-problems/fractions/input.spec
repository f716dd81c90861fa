# Print <, = or > for a/b and c/d.
a b c d: 1..1e9
