use super::{Oracle, Stop, shrink};
use crate::input::conformance::{spec, suite};
use crate::input::{read, token_count, validate};
use crate::spec::Spec;

pub struct Predicate<'a> {
    /// Every candidate must be valid under it.
    spec: Option<&'a Spec>,
    fails: &'a dyn Fn(&str) -> bool,
    pub smallest: String,
    pub knows_validity: bool,
    pub effort: u32,
    questions: usize,
    pub most_questions: usize,
}

impl<'a> Predicate<'a> {
    #[track_caller]
    pub fn new(spec: Option<&'a Spec>, start: &str, fails: &'a dyn Fn(&str) -> bool) -> Self {
        assert!(fails(start), "the start must fail");
        let (smallest, most_questions) = (start.to_owned(), usize::MAX);
        Self { spec, fails, smallest, knows_validity: true, effort: 300, questions: 0, most_questions }
    }
}

impl Oracle for Predicate<'_> {
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop> {
        for (nth, text) in candidates.iter().map(|text| std::str::from_utf8(text).unwrap()).enumerate() {
            assert!(self.spec.is_none_or(|spec| validate(spec, text.as_bytes()).is_ok()), "{text:?}");
            self.questions += 1;
            if self.questions > self.most_questions {
                return Err(Stop);
            }
            if (self.fails)(text) {
                return Ok(Some(nth));
            }
        }
        Ok(None)
    }

    fn improved(&mut self, _: &'static str, text: &[u8]) {
        self.smallest = String::from_utf8(text.to_vec()).unwrap();
        assert!((self.fails)(&self.smallest));
    }

    fn turning_to_long_shots(&mut self) {}

    fn knows_validity(&self) -> bool {
        self.knows_validity
    }

    fn effort(&self) -> u32 {
        self.effort
    }
}

pub fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().filter_map(|token| token.parse().ok()).collect()
}

pub fn line(values: impl IntoIterator<Item = i64>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

pub fn list(values: &[i64]) -> String {
    format!("{}\n{}", values.len(), line(values.iter().copied()))
}

/// Scattered numbers in `low..=high`.
pub fn noise(seed: u64, count: usize, low: i64, high: i64) -> Vec<i64> {
    let hash = |nth: usize| xxhash_rust::xxh3::xxh3_64_with_seed(&nth.to_le_bytes(), seed);
    (0..count).map(|nth| low + (hash(nth) % (high - low + 1) as u64) as i64).collect()
}

#[track_caller]
fn shrunk_with_count(description: &str, start: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let spec = spec(description);
    let mut oracle = Predicate::new(Some(&spec), start, &fails);
    shrink(&spec, None, read(&spec, start.as_bytes()).unwrap(), &mut oracle);
    (oracle.smallest, oracle.questions)
}

#[track_caller]
fn shrunk(description: &str, start: &str, fails: impl Fn(&str) -> bool) -> String {
    shrunk_with_count(description, start, fails).0
}

/// From several scattered lists in which `planted` is hidden.
#[track_caller]
fn assert_minimum(values: &str, planted: &[i64], fails: fn(&[i64]) -> bool, minimum: &[i64]) {
    for seed in 0..3 {
        let mut start = noise(seed, 40, 1, 1_000_000);
        planted.iter().enumerate().for_each(|(nth, &value)| start[7 + nth * 11] = value);
        let description = format!("n: 1..1000; a[n]: {values}");
        assert_eq!(shrunk(&description, &list(&start), |text| fails(&numbers(text)[1..])), list(minimum));
    }
}

fn any_pair(values: &[i64], holds: impl Fn(i64, i64) -> bool) -> bool {
    (0..values.len()).any(|second| (0..second).any(|first| holds(values[first], values[second])))
}

#[test]
fn operations_stay_legal_while_they_shrink() {
    let description = "q: 1..999; var s = []; repeat q { one of { { 1, x: 1..1e9 not in s; add x to s }; { 2, x: in s; remove x from s } } }";
    let values = noise(1, 150, 1, 1_000_000_000);
    let operations = |kind: i64| values.iter().map(|&value| line([kind, value])).collect::<String>();
    let removes_twice =
        |text: &str| numbers(text)[1..].chunks(2).filter(|operation| operation[0] == 2).count() >= 2;
    let smallest = shrunk(description, &format!("300\n{}{}", operations(1), operations(2)), removes_twice);
    assert_eq!((numbers(&smallest)[0], smallest.len()), (4, 18), "{smallest}");
}

#[test]
fn a_list_that_is_not_its_own_reverse() {
    assert_minimum("-1e9..1e9", &[], |a| !a.iter().eq(a.iter().rev()), &[0, 1]);
}

#[test]
fn a_list_with_a_value_of_900_or_more() {
    assert_minimum("0..1e9", &[], |a| a.iter().any(|&value| value >= 900), &[900]);
}

#[test]
fn three_distinct_values() {
    let fails = |a: &[i64]| a.iter().collect::<std::collections::HashSet<_>>().len() >= 3;
    assert_minimum("-1e9..1e9", &[], fails, &[0, 1, 2]);
}

#[test]
fn two_equal_values_of_at_least_ten() {
    assert_minimum("1..1e9", &[765_432, 765_432], |a| any_pair(a, |x, y| x == y && x >= 10), &[10, 10]);
}

#[test]
fn two_values_a_small_distance_apart() {
    let near = |a: &[i64]| any_pair(a, |x, y| x >= 10 && (1..=4).contains(&x.abs_diff(y)));
    assert_minimum("1..1e9", &[765_432, 765_435], near, &[10, 6]);
    let adjacent = |a: &[i64]| any_pair(a, |x, y| x >= 10 && x.abs_diff(y) == 1);
    assert_minimum("1..1e9", &[765_432, 765_433], adjacent, &[10, 9]);
}

#[test]
fn an_index_that_points_back_at_its_pointer() {
    let fails = |text: &str| {
        let a = numbers(text);
        (1..a.len()).any(|at| a[at] as usize != at && a[a[at] as usize] as usize == at)
    };
    for seed in 0..3 {
        let mut start = noise(seed, 60, 1, 60);
        (start[16], start[41]) = (42, 17);
        assert_eq!(shrunk("n: 1..100; a[n]: 1..n", &list(&start), fails), "2\n2 1\n");
    }
}

#[test]
fn values_are_merged_and_exaggerated_so_that_fewer_overflow() {
    let overflows = |text: &str| numbers(text)[1..].iter().sum::<i64>() >= 1 << 31;
    let start = list(&noise(1, 500, 1, 10_000_000));
    assert_eq!(shrunk("n: 1..1000; a[n]: 1..1e9", &start, overflows), "3\n147483650 999999999 999999999\n");
}

#[test]
fn one_test_of_many_is_isolated_and_parallel_arrays_are_cut_together() {
    let test = |seed| format!("9\n{}{}", line(noise(seed, 9, 1, 50)), line(noise(seed + 99, 9, 1, 50)));
    let start = format!("30\n{}", (0..30).map(test).collect::<String>());
    let fails = |text: &str| {
        let lines: Vec<_> = text.lines().skip(1).map(numbers).collect();
        lines.chunks(3).any(|test| test[1].iter().zip(&test[2]).any(|(&a, &b)| a > 20 && b == a + 7))
    };
    let description = "t: 1..99; repeat t { n: 1..9; a[n]: 1..50; b[n]: 1..50 }";
    assert_eq!(shrunk(description, &start, fails), "1\n1\n21\n28\n");
}

#[test]
fn a_tree_is_contracted_to_the_exact_threshold_in_few_questions() {
    let label = |vertex: i64| vertex * 37 % 211 + 1;
    let edges =
        (1..211).map(|vertex| line([label(vertex), label(if vertex % 4 == 0 { vertex - 1 } else { 0 })]));
    let has_hub = |text: &str| {
        let mut degrees = vec![0; 212];
        numbers(text)[1..].iter().for_each(|&end| degrees[end as usize] += 1);
        degrees.iter().any(|&degree| degree >= 80)
    };
    let start = format!("211\n{}", edges.collect::<String>());
    let (smallest, questions) =
        shrunk_with_count("n: 1..1e5; repeat n - 1 as tree { u v: 1..n }", &start, has_hub);
    assert_eq!(token_count(smallest.as_bytes()), 1 + 2 * 80);
    assert!(questions < 1500, "{questions}");
}

#[test]
fn a_permutation_stays_one_and_keeps_its_cycle() {
    let start: Vec<i64> = (0..101).map(|at| (at * 3 + 5) % 101 + 1).collect();
    let has_long_cycle = |text: &str| {
        let p = numbers(text);
        (1..p.len()).any(|at| {
            std::iter::successors(Some(at), |&at| Some(p[at] as usize)).skip(1).take(4).all(|next| next != at)
        })
    };
    assert_eq!(shrunk("n: 1..200; p[n]: 1..n distinct", &list(&start), has_long_cycle), "5\n2 3 4 5 1\n");
}

#[test]
fn a_permutation_keeps_its_order_while_it_is_cut() {
    let start: Vec<i64> = (0..101).map(|at| (at * 37 + 5) % 101 + 1).collect();
    let inversions =
        |p: &[i64]| (0..p.len()).map(|at| p[..at].iter().filter(|&&left| left > p[at]).count()).sum();
    let fails = |text: &str| usize::ge(&inversions(&numbers(text)[1..]), &190);
    let reversed: Vec<i64> = (1..=20).rev().collect();
    assert_eq!(shrunk("n: 1..200; p[n]: 1..n distinct", &list(&start), fails), list(&reversed));
}

#[test]
fn brackets_stay_balanced_while_they_are_cut() {
    let is_deep_and_balanced = |text: &str| {
        let steps = text.trim().chars().map(|bracket| if bracket == '(' { 1 } else { -1 });
        let depths: Vec<i32> =
            steps.scan(0, |depth, step| Some(*depth + step).inspect(|&new| *depth = new)).collect();
        depths.last() == Some(&0) && depths.iter().min() == Some(&0) && depths.contains(&12)
    };
    let start = format!("{}{}\n", "(()(())()".repeat(15), "()(()))".repeat(15));
    let smallest = shrunk("s: string(1..999, \"()\")", &start, is_deep_and_balanced);
    assert_eq!(smallest, format!("{}{}\n", "(".repeat(12), ")".repeat(12)));
}

#[test]
fn a_grid_loses_rows_and_columns_and_keeps_its_marks() {
    let description = "h w: 1..9; repeat h { row: string(w, \".#S\") }; require count(row, \"S\") == 1";
    let is_below_a_wall = |text: &str| {
        let rows: Vec<_> = text.lines().skip(1).collect();
        rows.windows(2).any(|pair| pair[1].find('S').is_some_and(|at| at > 0 && &pair[0][at..=at] == "."))
    };
    assert_eq!(shrunk(description, "4 5\n.#.#.\n##..#\n#..S.\n.....\n", is_below_a_wall), "2 2\n#.\n#S\n");
}

#[test]
fn a_stated_total_follows_its_parts() {
    let description = "n: 1..9, s: 1..999; a[n]: 1..99; require sum(a) == s";
    let fails = |text: &str| numbers(text)[2..].iter().filter(|&&value| value > 30).count() >= 2;
    assert_eq!(shrunk(description, "5 200\n10 50 20 80 40\n", fails), "2 62\n31 31\n");
}

#[test]
fn queries_follow_the_elements_that_they_name() {
    let description =
        "n q: 1..99; a[n]: 0..99; repeat q { one of { 1, i: 1..n, x: 0..99; 2, l r: 1..n sorted } }";
    let fails = |text: &str| {
        let lines: Vec<_> = text.lines().map(numbers).collect();
        let sees = |query: &Vec<i64>| lines[1][query[1] as usize - 1..query[2] as usize] == [77, 78];
        lines[2..].iter().any(|query| query[0] == 2 && sees(query))
    };
    let start = "8 3\n5 9 1 4 77 78 3 2\n1 7 50\n2 5 6\n2 1 8\n";
    assert_eq!(shrunk(description, start, fails), "2 1\n77 78\n2 1 2\n");
}

#[test]
fn every_candidate_is_valid_whatever_the_description_and_the_answers() {
    for case in suite().cases {
        let spec = spec(&case.description);
        for (seed, start) in case.valid.iter().enumerate() {
            let fails = |text: &str| {
                text == start
                    || xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), seed as u64).is_multiple_of(5)
            };
            let mut oracle = Predicate { effort: 60, ..Predicate::new(Some(&spec), start, &fails) };
            shrink(&spec, None, validate(&spec, start.as_bytes()).unwrap(), &mut oracle);
            let smallest = oracle.smallest.into_bytes();
            assert!(
                validate(&spec, &smallest).is_ok() && token_count(&smallest) <= token_count(start.as_bytes()),
                "{}",
                case.name
            );
        }
    }
}

#[test]
fn stopping_keeps_the_best_so_far() {
    let (spec, start) = (spec("n: 1..1000; a[n]: 1..1e9"), list(&noise(0, 1000, 1, 1_000_000_000)));
    let fails = |text: &str| numbers(text).len() > 10;
    let mut oracle = Predicate { most_questions: 3, ..Predicate::new(Some(&spec), &start, &fails) };
    shrink(&spec, None, read(&spec, start.as_bytes()).unwrap(), &mut oracle);
    assert!(oracle.questions == 4 && (11..600).contains(&token_count(oracle.smallest.as_bytes())));
}
