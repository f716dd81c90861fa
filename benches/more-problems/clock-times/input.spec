# Print the minutes from the first time to the second, on a 12-hour clock.
repeat 2 { h: 1..12, m: 0..59, half: "AM" | "PM" }
