use super::phrases::GRAMMARS;
use super::{Refusal, Statement, read};
use crate::fuzzing::{Mutator, naming, rounds};
use crate::input;
use crate::spec::{Source, Spec};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/statements/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn spec_of(statement: &Statement) -> Spec {
    Spec::parse(Source::new("test", statement.description.as_ref().unwrap())).unwrap()
}

/// Inputs have `/` for a line break.
#[track_caller]
fn exact(name: &str, valid: &[&str], invalid: &[&str]) -> Statement {
    let statement = read(&fixture(name), &[]).unwrap();
    let spec = spec_of(&statement);
    assert!(!spec.text().starts_with('#'), "{}", spec.text());
    for (text, is_valid) in valid.iter().map(|it| (it, true)).chain(invalid.iter().map(|it| (it, false))) {
        let outcome = input::validate(&spec, (text.replace('/', "\n") + "\n").as_bytes());
        assert_eq!(outcome.is_ok(), is_valid, "{text} under\n{}", spec.text());
    }
    statement
}

#[test]
fn every_phrase_compiles() {
    assert!(GRAMMARS.iter().all(|grammar| grammar.compile_all() > 20));
}

#[test]
fn a_page_with_a_format_block_gives_its_tree_limits_and_tolerance() {
    let invalid = ["1/5", "2/0 1/1 2", "2/1 1/2 1", "3/1 1 1/1 2/1 2"];
    let judging = exact("atcoder.html", &["2/1 1000000000/1 2"], &invalid).judging;
    assert_eq!((judging.time_limit_ms, judging.memory_limit_kib), (Some(3000), Some(1 << 20)));
    assert_eq!(judging.tolerance.as_deref(), Some("0.000001"));
}

#[test]
fn a_japanese_grid_has_its_alphabet_and_width() {
    exact("japanese.md", &["1 2/#."], &["1 2/#", "1 1/x", "0 1"]);
}

#[test]
fn pasted_text_loses_its_doubled_symbols() {
    let statement = exact("pasted.txt", &["1/2/2 1"], &["1/2/1 1", "1/1/1", "1/2/1 3"]);
    assert!(statement.judging.ignores_case);
    let description = statement.description.unwrap();
    assert!(description.contains("as cases") && description.contains("sum(n) <= 2e5"), "{description}");
}

#[test]
fn latex_and_a_separate_list_of_limits_are_read() {
    let ferries = exact("kattis.tex", &["1000 1/1000 1 1000000"], &["1001 1/1 2 0", "2 1/1 3 0"]);
    assert!(ferries.judging.several_answers);
    exact("cses.md", &["2 1/1 1000000000/2 2"], &["2 1/1 1/2 1", "2 1/1 1/1 3"]);
}

#[test]
fn korean_prose_is_read_from_markdown_html_and_text() {
    exact("11871.md", &["2/1 2147000000"], &["1/2147000001", "2/1"]);
    assert_eq!(exact("16886.html", &["100000"], &["100001", "0"]).judging.memory_limit_kib, Some(512 << 10));
    exact("2600.txt", &["1 2 30/1 1/1 1/1 1/1 1/500 500"], &["1 1 30/1 1/1 1/1 1/1 1/1 1", "1 2 3/1 1"]);
}

/// Its lines are joined by `;`, and it has no remarks.
#[track_caller]
fn described(input: &str, sample: &str) -> String {
    let description = remarked(input, sample);
    assert!(!description.starts_with('#'), "{description}");
    description
}

fn remarked(input: &str, sample: &str) -> String {
    let heading = if input.is_ascii() { "Input" } else { "입력" };
    let text = format!("## {heading}\n\n{input}\n\n```input1\n{}\n```\n", sample.replace('/', "\n"));
    let description = read(&text, &[]).unwrap().description.unwrap();
    description.lines().map(str::trim).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_korean_limit_goes_to_the_value_that_its_noun_was_given_by() {
    let input = "첫째 줄에 상자의 개수 N과 공의 개수 M이 주어진다. (1 ≤ N, M ≤ 50) 둘째 줄에 상자의 높이가 주어진다. \
        셋째 줄에 공의 무게가 주어진다. 상자의 높이는 900 이하의 자연수이다. 공의 무게는 5 이상 70 이하이다.";
    assert_eq!(described(input, "2 3/4 5/6 7 8"), "N M: 1..50; a[N]: 1..900; b[M]: 5..70");
}

#[test]
fn a_korean_owner_is_no_value_and_a_topic_stays_the_subject() {
    let input = "첫째 줄에 수열 B의 크기 N(2 ≤ N ≤ 90)이 주어진다. 둘째 줄에 B_1부터 B_N까지 주어진다. (1 ≤ B_i ≤ 40) \
        셋째 줄에 두 정수 X와 Y가 주어진다. X는 1 이상 30 이하이다. Y는 1 이상 60 이하이며, X보다 크다.";
    assert_eq!(described(input, "2/4 5/6 7"), "N: 2..90; B[N]: 1..40; X: 1..30, Y: max(1, X+1)..60");
}

#[test]
fn the_limits_of_subtasks_are_not_those_of_the_problem() {
    let page = "<h2>입력</h2><p>첫째 줄에 N이 주어진다.</p><h2>출력</h2><p>답</p><h2>제한</h2><p>$1 \\le N \\le 70\\, 000$</p>";
    let table = "<h2>서브태스크</h2><table><tr><th>배점</th><th>제한</th></tr><tr><td>20</td><td>N ≤ 9</td></tr></table>";
    for subtasks in [table, "<h2>서브태스크 1 (20점)</h2><p>N ≤ 9</p>"] {
        let text = format!("{page}{subtasks}<h2>예제 입력 1</h2><pre>3</pre>");
        assert_eq!(read(&text, &[]).unwrap().description.unwrap(), "N: 1..7e4\n");
    }
}

#[test]
fn korean_stock_phrases_give_lengths_letters_counts_and_commands() {
    for (input, sample, expected) in [
        ("첫째 줄에 N이 주어진다. (N = 3 또는 8)", "3", "N: 3 | 8"),
        (
            "첫째 줄에 Q가 주어진다. (1 ≤ Q ≤ 90) 둘째 줄에 Q개의 정수 Q_i가 주어진다. (1 ≤ Q_i ≤ 4)",
            "2/1 3",
            "Q: 1..90; Q_2[Q]: 1..4",
        ),
        (
            "첫째 줄에 S가 주어진다. (2 ≤ S의 길이 ≤ 30) S는 p, q, r로만 이루어져 있다.",
            "pq",
            r#"S: string(2..30, "pqr")"#,
        ),
        (
            "첫째 줄에 정수 세 개가 주어진다. 이 수는 4 이상 80 이하이고, 모두 다르다.",
            "4 5 6",
            "require b != c",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 60)이 주어진다. 둘째 줄에 숫자 N개가 공백 없이 주어진다.",
            "3/507",
            "string(N,",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 60)이 주어진다. 다음 N개의 줄에 구간 i와 j가 주어진다. (1 ≤ i ≤ j ≤ 7)",
            "2/1 2/3 3",
            "i j: 1..7 sorted",
        ),
        (
            "첫째 줄에 '.'과 'K'로 이루어진 문자열 S가 주어진다. 'K'는 한 번만 주어진다.",
            ".K",
            r#"count(S, "K") == 1"#,
        ),
        (
            "각 테스트 케이스는 정수 N(1 ≤ N ≤ 50)으로 주어진다. 마지막 줄에는 0이 주어진다.",
            "2/1/8/0",
            "{ N: 1..50 }; 0",
        ),
        (
            "첫째 줄에 N(2 ≤ N ≤ 60)이 주어진다. 다음 N-1개의 줄에 길의 양 끝과 길이가 주어진다. 길이는 500 이하의 자연수이다.",
            "3/1 2 9/2 3 8",
            "as tree { a b: 1..N, c: 1..500 }",
        ),
    ] {
        let description = remarked(input, sample);
        assert!(description.contains(expected), "{input}\n{description}");
    }
}

#[test]
fn korean_rows_are_counted_and_named_however_their_lines_are_told_of() {
    for (input, sample, expected) in [
        (
            "첫째 줄에 N과 M이 주어진다. (1 ≤ N, M ≤ 40) 둘째 줄부터 N+1번째 줄까지 x가 주어진다. (1 ≤ x ≤ 7) \
             N+2번째 줄부터 N+M+1번째 줄까지 y가 주어진다. (2 ≤ y ≤ 8)",
            "2 1/1/1/2",
            "N M: 1..40; repeat N { x: 1..7 }; repeat M { y: 2..8 }",
        ),
        (
            "첫째 줄에 K가 주어진다. (1 ≤ K ≤ 40) 다음 K개의 줄에 $K_x$와 $K_y$가 주어진다. ($0 \\le K_x, K_y \\le 6$)",
            "1/2 3",
            "K: 1..40; repeat K { Kx Ky: 0..6 }",
        ),
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 40) 다음 N개의 줄에 p q가 주어진다. (1 ≤ p, q ≤ 6) \
             다음 N개의 줄에 p q가 주어진다. (3 ≤ p, q ≤ 90)",
            "1/2 3/4 5",
            "N: 1..40; repeat N { p q: 1..6 }; repeat N { p_2 q_2: 3..90 }",
        ),
        (
            "첫째 줄에 N이 주어진다. (1 ≤ N ≤ 3, 000) 둘째 줄에 정수 i가 주어진다. (1 ≤ i ≤ N)",
            "4/2",
            "N: 1..3000; i: 1..N",
        ),
        (
            "첫째 줄과 둘째 줄에 소문자로 이루어진 문자열 P와 Q가 각각 주어진다. (1 ≤ |P| ≤ 70; 2 ≤ |Q| ≤ 9)",
            "abc/de",
            r#"P: string(1..70, "a-z"); Q: string(2..9, "a-z")"#,
        ),
    ] {
        assert_eq!(described(input, sample), expected);
    }
}

#[test]
fn korean_rules_about_edges_totals_and_symbols_are_held() {
    let edges = "첫째 줄에 N과 M이 주어진다. (2 ≤ N, M ≤ 40) 다음 M개의 줄에 두 정수 u와 v가 주어진다. (1 ≤ u, v ≤ N)";
    let numbers = "첫째 줄에 N과 S가 주어진다. (1 ≤ N, S ≤ 40) 둘째 줄에 N개의 수가 주어진다. 각 수는 구간 [2, 60]에 속한다.";
    let board = "첫째 줄에 길이가 9인 문자열이 주어진다. 'o'는 땅, 'h'는 집, 'w'는 우물이다.";
    for (start, rule, sample, expected) in [
        (edges, "u와 v가 같은 경우는 없다.", "3 2/1 2/2 3", "repeat M { u v: 1..N distinct }"),
        (edges, "두 마을 사이의 길은 최대 하나이다.", "3 2/1 2/2 3", "as simple graph"),
        (numbers, "수의 합은 항상 S를 넘는다.", "2 3/2 5", "a[N]: 2..60; require sum(a) > S"),
        (
            board,
            "'h', 'w'는 정확히 하나씩 주어진다.",
            "oohooowoo",
            r#"count(s, "h") == 1; require count(s, "w") == 1"#,
        ),
        (board, "우물은 한 곳만 있다.", "ohhooowoo", r#"`require count(s, "w") == 1` is a guess"#),
        (numbers, "단, 빈 자리는 -1이다.", "2 3/-1 5", "a[N]: -1 | 2..60"),
        (numbers, "서로 다른 자리에 같은 수가 있을 수 있다.", "2 3/2 5", "a[N]: 2..60"),
        (
            "첫째 줄에 수 X가 주어진다.",
            "X는 900자리를 넘지 않는다.",
            "17",
            r#""0-9"); require X[1] != "0" or X == "0""#,
        ),
        ("첫째 줄에 출발 시각이 주어진다.", "", "09:45", r#"pattern("([01][0-9]|2[0-3]):[0-5][0-9]")"#),
    ] {
        let description = remarked(&format!("{start} {rule}"), sample);
        assert!(description.contains(expected), "{rule}\n{description}");
    }
}

#[test]
fn a_quotient_as_a_limit_admits_no_value_that_the_exact_one_does_not() {
    let input =
        |limits| format!("The only line contains two integers $n$ and $k$ ($3 \\le n \\le 99$, ${limits}$).");
    assert_eq!(described(&input(r"n/3 \le k \le n"), "4 2"), "n: 3..99, k: (n+2)/3..n");
    assert_eq!(described(&input(r"1 \le k < n/2"), "5 2"), "n: 3..99, k: 1..(n-1)/2");
    assert_eq!(described(&input(r"\lfloor n/3 \rfloor \le k \le n"), "4 1"), "n: 3..99, k: n/3..n");
}

#[test]
fn a_rule_about_the_cells_of_a_matrix_that_cannot_be_held_is_listed() {
    let input = "The first line contains $n$ ($1 \\le n \\le 9$). Each of the next $n$ lines contains $n$ integers \
        $a_{i,1}, \\ldots, a_{i,n}$ ($0 \\le a_{i,j} \\le 5$). It is guaranteed that $a_{i,j} = a_{j,i}$.";
    assert!(remarked(input, "2/0 1/1 0").starts_with("# Not held: It is guaranteed"));
}

#[test]
fn an_english_property_goes_to_the_name_before_it_and_a_total_to_the_sizes() {
    let input = "The first line contains the number of test cases $t$ ($1 \\le t \\le 9$). The first line of each test case \
        contains $n$ and $k$ ($1 \\le n \\le 99$, $n$ is odd, $1 \\le k \\le \\lceil n/2 \\rceil$). The second line contains $n$ integers \
        $a_1, \\ldots, a_n$ ($0 \\le a_i \\le 5$). The sum of the array sizes over all test cases does not exceed $200$.";
    let description = described(input, "1/3 1/0 1 2");
    assert!(
        description.contains("k: 1..(n+1)/2; a[n]: 0..5; require n%2 == 1; }; require sum(n) <= 200"),
        "{description}"
    );
}

#[test]
fn queries_that_are_told_of_by_their_kind_become_alternatives() {
    let input = "The first line contains one integer $q$ ($1 \\le q \\le 70$). The next $q$ lines describe the queries. \
        If $t = 1$, two integers follow, $l$ and $r$ ($1 \\le l \\le r \\le 80$). \
        If $t = 2$, there is an integer $x$ ($0 \\le x \\le 9$) after it.";
    let description = described(input, "2/1 2 3/2 0");
    assert!(description.contains("one of {; 1, l r: 1..80 sorted; 2, x: 0..9; }"), "{description}");
    let description = described(&format!("{input} There is at least one query of type $2$."), "2/1 2 3/2 0");
    assert!(description.ends_with("require len(x) >= 1"), "{description}");
}

#[test]
fn a_row_may_start_with_its_own_length() {
    let input = "The first line contains $n$ ($1 \\le n \\le 30$), the number of different shelves. Each of the next $n$ \
        lines contains an integer $k_i$ ($1 \\le k_i \\le 5$) and then $k_i$ integers $b_{i,1}, \\ldots, b_{i,k_i}$ \
        ($0 \\le b_{i,j} \\le 99$).";
    assert_eq!(described(input, "2/1 7/2 0 4"), "n: 1..30; repeat n { k: 1..5, b[k]: 0..99 }");
}

#[test]
fn a_limit_that_a_sample_breaks_is_listed_and_not_held() {
    let statement = read(&fixture("cses.md").replace(r"x_i \le 10^9", r"x_i \le 4"), &[]).unwrap();
    let spec = spec_of(&statement);
    assert!(input::read(&spec, statement.samples[0].input.as_bytes()).is_ok());
    assert!(input::unread_in(spec.text()).any(|sentence| sentence.contains("x_i")), "{}", spec.text());
}

#[test]
fn what_is_no_statement_is_refused() {
    assert!(matches!(read("%PDF-1.7", &[]), Err(Refusal::Pdf)));
    assert!(matches!(read(&"<p>a</p>".repeat(3 << 20), &[]), Err(Refusal::TooLarge)));
    assert!(matches!(read(&format!("<html>{}", "<div>".repeat(100_000)), &[]), Err(Refusal::TooDeep)));
    assert!(matches!(read("<html><form>Password <input></form></html>", &[]), Err(Refusal::NoInputSection)));
}

#[test]
fn a_damaged_statement_gives_a_refusal_or_a_description_that_accepts_its_samples() {
    let names =
        ["atcoder.html", "japanese.md", "pasted.txt", "kattis.tex", "cses.md", "11871.md", "2600.txt"];
    let texts = names.map(fixture);
    let mut mutator = Mutator::new(&texts);
    for text in texts.iter().cycle().take(rounds(49)) {
        let damaged = (0..4).fold(text.clone(), |text, _| mutator.mutated_text(&text));
        naming(&damaged, || {
            for statement in read(&damaged, &[]).iter().filter(|statement| statement.description.is_some()) {
                let spec = spec_of(statement);
                assert!(
                    statement
                        .samples
                        .iter()
                        .all(|sample| input::read(&spec, sample.input.as_bytes()).is_ok())
                );
            }
        });
    }
}
