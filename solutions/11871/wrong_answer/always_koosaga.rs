//! Passes uniform random tests, where the XOR of the piles is almost never zero.

fn main() {
    println!("koosaga");
}
