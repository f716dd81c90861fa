# Add two long numbers.
a: pattern("0|[1-9][0-9]{0,999}")
b: pattern("0|[1-9][0-9]{0,999}")
