# Print the day after a date.
y: 1..9999, m: 1..12, d: 1..31
require d <= 30 or m == 1 or m == 3 or m == 5 or m == 7 or m == 8 or m == 10 or m == 12
require m != 2 or d <= 28 or (d == 29 and y % 4 == 0 and (y % 100 != 0 or y % 400 == 0))
