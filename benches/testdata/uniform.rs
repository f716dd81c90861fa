//! The generators that most people would write: every count, number and letter is uniform within its limits.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::Result;

const BILLION: i64 = 1_000_000_000;
/// The limit of most counts, and of their sum over the tests of one input.
const MOST: i64 = 200_000;

struct Writer {
    random: Xoshiro256PlusPlus,
    text: String,
}

/// Endless.
pub fn inputs(problem: &str, seed: u64) -> Result<impl Iterator<Item = String>> {
    let write: fn(&mut Writer) = match problem {
        "balanced-brackets" => |out| {
            let length = out.draw(1, MOST);
            out.letters(length, b"()[]{}<>");
        },
        "close-pairs" => |out| out.tests(Writer::tree),
        "convex-hull" => |out| out.rows(MOST, &[(-BILLION, BILLION); 2]),
        "distinct-windows" => |out| {
            let length = out.draw(1, MOST);
            out.line(&[(length, length), (1, length)]);
            out.letters(length, &Vec::from_iter(b'a'..=b'z'));
        },
        "geometric-sum" => |out| drop(out.line(&[(1, BILLION * BILLION); 2])),
        "grid-maze" => Writer::maze,
        "make-permutation" => |out| out.tests(|out, count| out.array(count, 1, count)),
        "multiset-commands" => Writer::commands,
        "permutation-order" => |out| {
            let mut numbers = Vec::from_iter(1..=out.line(&[(1, MOST / 2)])[0]);
            numbers.shuffle(&mut out.random);
            out.numbers(&numbers);
        },
        "primality" => |out| out.rows(1000, &[(1, BILLION * BILLION)]),
        "shortest-route" | "spanning-forest" => |out| {
            let sizes = out.line(&[(1, MOST / 2), (0, MOST)]);
            (0..sizes[1]).for_each(|_| drop(out.line(&[(1, sizes[0]), (1, sizes[0]), (1, BILLION)])));
        },
        "smallest-missing-sum" => |out| {
            let count = out.line(&[(1, MOST)])[0];
            out.array(count, 1, BILLION);
        },
        "stepping-stones" => |out| {
            let count = out.line(&[(1, MOST / 2), (1, 100)])[0];
            out.array(count, 0, BILLION);
        },
        "wythoff-game" => |out| out.rows(MOST / 2, &[(0, BILLION * BILLION); 2]),
        _ => return Err(format!("{problem} has no uniform generator").into()),
    };
    let mut out = Writer { random: Xoshiro256PlusPlus::seed_from_u64(seed), text: String::new() };
    Ok(std::iter::repeat_with(move || {
        write(&mut out);
        std::mem::take(&mut out.text)
    }))
}

impl Writer {
    fn draw(&mut self, least: i64, greatest: i64) -> i64 {
        self.random.random_range(least..=greatest)
    }

    fn numbers(&mut self, numbers: &[i64]) {
        self.text += &(numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n");
    }

    /// One number from each range.
    fn line(&mut self, ranges: &[(i64, i64)]) -> Vec<i64> {
        let numbers: Vec<i64> = ranges.iter().map(|&(least, greatest)| self.draw(least, greatest)).collect();
        self.numbers(&numbers);
        numbers
    }

    fn array(&mut self, count: i64, least: i64, greatest: i64) {
        self.line(&vec![(least, greatest); count as usize]);
    }

    /// A count, and that many lines.
    fn rows(&mut self, most: i64, ranges: &[(i64, i64)]) {
        for _ in 0..self.line(&[(1, most)])[0] {
            self.line(ranges);
        }
    }

    fn letters(&mut self, count: i64, alphabet: &[u8]) {
        let letters = (0..count).map(|_| char::from(alphabet[self.random.random_range(0..alphabet.len())]));
        self.text.extend(letters.chain(['\n']));
    }

    /// The tests share the limit of their total size evenly.
    fn tests(&mut self, test: fn(&mut Self, i64)) {
        let tests = self.line(&[(1, 10_000)])[0];
        for _ in 0..tests {
            let size = self.line(&[(1, MOST / tests)])[0];
            test(self, size);
        }
    }

    fn tree(&mut self, vertices: i64) {
        for child in 2..=vertices {
            self.line(&[(1, child - 1), (child, child)]);
        }
    }

    fn maze(&mut self) {
        let sides = self.line(&[(1, 1000), (2, 1000)]);
        (0..sides[0]).for_each(|_| self.letters(sides[1], b".#"));
        for mark in ["S", "G"] {
            let free: Vec<usize> = self.text.match_indices(['.', '#']).map(|(at, _)| at).collect();
            let at = free[self.random.random_range(0..free.len())];
            self.text.replace_range(at..=at, mark);
        }
    }

    fn commands(&mut self) {
        for _ in 0..self.line(&[(1, MOST)])[0] {
            let command = ["add ", "del ", "size\n", "max\n"][self.random.random_range(0..4)];
            self.text += command;
            if command.ends_with(' ') {
                self.line(&[(-BILLION, BILLION)]);
            }
        }
    }
}
