//! Numbers, written for people.

use crate::exec::ByteSize;

/// `12,345`
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 case`, `2,000 cases`
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..0.1 => format!("{:.0} µs", milliseconds * 1000.0),
        ..1.0 => format!("{milliseconds:.2} ms"),
        ..10.0 => format!("{milliseconds:.1} ms"),
        ..1000.0 => format!("{milliseconds:.0} ms"),
        100_000.0.. => {
            let seconds = (milliseconds / 1000.0).round() as u64;
            match seconds {
                ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
                _ => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
            }
        }
        _ => format!(
            "{} s",
            format!("{:.2}", milliseconds / 1000.0).trim_end_matches('0').trim_end_matches('.')
        ),
    }
}

pub fn memory(kib: u64) -> String {
    ByteSize::kib(kib).to_string()
}

pub fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        share if share > 0.0 && share < 1.0 => "<1%".to_owned(),
        share if share.is_finite() => format!("{share:.0}%"),
        _ => "-".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_the_unit_that_suits_it() {
        let times = [0.006, 0.42, 2.54, 404.0, 2000.0, 61_140.0, 212_460.0, 25_260_000.0].map(time);
        assert_eq!(times.join(", "), "6 µs, 0.42 ms, 2.5 ms, 404 ms, 2 s, 61.14 s, 3 min 32 s, 7 h 1 min");
    }
}
