# Print the length of the longest palindromic substring, and the number of palindromic substrings.
s: string(1..2e5, "a-z")
