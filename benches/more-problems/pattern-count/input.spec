# Count the occurrences of p in s, overlapping ones too.
s: string(1..2e5, "a-z")
p: string(1..2e5, "a-z")
