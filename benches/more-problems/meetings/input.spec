# Print the most half-open intervals that overlap at one moment, and the total length that they cover.
n: 1..2e5
repeat n { l r: 0..1e9 increasing }
