//! Reduces the report of a checked build to one line.

use std::path::Path;

pub const STACK_OVERFLOW: &str = "stack overflow";

/// What the sanitizers, the library's assertions or Rust's debug checks found, as `mine.cpp:14: signed overflow: 2147000000 + 2147000000`.
pub fn sanitizer_finding(stderr: &[u8], source: &Path) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<&str> = text.lines().collect();
    let (start, what) = (0..lines.len()).find_map(|at| Some((at, finding(&lines[at..])?)))?;
    let name = source.file_name()?.to_string_lossy();
    let place = lines[start..].iter().find_map(|line| own_place(line, &name));
    Some(format!("{}: {what}", place.unwrap_or_else(|| name.into_owned())))
}

/// The finding that starts at the first of `lines`, if one does.
fn finding(lines: &[&str]) -> Option<String> {
    let line = lines[0];
    if let Some((_, what)) = line.split_once(": runtime error: ") {
        return Some(undefined_behaviour(what));
    }
    if line.contains(" panicked at ") {
        let is_debug_check =
            |what: &&&str| what.contains("with overflow") || what.starts_with("unsafe precondition");
        return lines.get(1).filter(is_debug_check).map(|what| (*what).to_owned());
    }
    if let Some((function, condition)) = line.split_once(": Assertion ") {
        return Some(assertion(function, condition.trim_end_matches(" failed.").trim_matches(['\'', '`'])));
    }
    if let Some((_, thrown)) = line.split_once("terminate called after throwing an instance of ") {
        let what = lines
            .get(1)
            .and_then(|next| next.split_once("what():"))
            .map(|(_, what)| format!(": {}", what.trim()));
        return Some(format!("uncaught {}{}", thrown.trim_matches('\''), what.unwrap_or_default()));
    }
    let kind = line.split_once("ERROR: AddressSanitizer: ")?.1.split([' ', ':']).next()?;
    Some(bad_access(kind, lines))
}

fn undefined_behaviour(what: &str) -> String {
    match what.strip_prefix("signed integer overflow: ").and_then(|rest| rest.split_once(" cannot be")) {
        Some((operation, _)) => format!("signed overflow: {operation}"),
        None => what.to_owned(),
    }
}

fn assertion(function: &str, condition: &str) -> String {
    let signature = function.split(" [with ").next().unwrap_or(function);
    let containers =
        ["vector", "array", "deque", "basic_string", "priority_queue", "queue", "stack", "span", "list"];
    let container = containers.into_iter().find(|name| signature.contains(&format!("::{name}<")));
    match container.map(|name| name.trim_start_matches("basic_")) {
        Some(name) if signature.contains("operator[]") => format!("{name} index out of range"),
        Some(name) if condition.contains("empty()") => {
            let method =
                signature.rsplit("::").next().and_then(|last| last.split('(').next()).unwrap_or_default();
            format!("{method}() on an empty {name}")
        }
        _ => format!("assertion failed: {condition}"),
    }
}

fn bad_access(kind: &str, report: &[&str]) -> String {
    let what = match kind {
        "heap-buffer-overflow" => "outside an allocated block",
        "global-buffer-overflow" => "outside a global array",
        "stack-buffer-overflow" | "stack-buffer-underflow" | "dynamic-stack-buffer-overflow" => {
            "outside a local array"
        }
        "heap-use-after-free" => "of freed memory",
        "stack-use-after-scope" | "stack-use-after-return" => "of a local variable that has ended",
        "SEGV" => "at an invalid address",
        "stack-overflow" => return STACK_OVERFLOW.to_owned(),
        "FPE" => return "division by zero".to_owned(),
        "ABRT" => return "aborted".to_owned(),
        "attempting" => return "memory freed twice, or never allocated".to_owned(),
        "requested" | "allocator" => return "allocation of an impossible size".to_owned(),
        other => return other.replace('-', " "),
    };
    let writes = report.iter().take(4).any(|line| line.contains("WRITE"));
    let variable =
        report.iter().find_map(|line| Some(line.split_once("of global variable '")?.1.split_once('\'')?.0));
    let variable = variable.map(|name| format!(" (`{name}`)")).unwrap_or_default();
    format!("{} {what}{variable}", if writes { "write" } else { "read" })
}

/// `mine.cpp:14`, if the line points into the user's code: the file `name`, or any copied source.
fn own_place(line: &str, name: &str) -> Option<String> {
    let line_number = |after: &str| after.split([':', ' ']).next()?.parse::<u32>().ok();
    let in_main = line.match_indices(name).find_map(|(at, _)| {
        let starts_name = at == 0 || line[..at].ends_with(['/', ' ']);
        Some(format!(
            "{name}:{}",
            line_number(line[at + name.len()..].strip_prefix(':').filter(|_| starts_name)?)?
        ))
    });
    in_main.or_else(|| {
        let reported = line
            .split_once(": runtime error: ")
            .map(|(place, _)| place)
            .filter(|place| !place.starts_with('/'));
        let (path, after) = reported.or_else(|| Some(line.split_once("/sources/")?.1))?.split_once(':')?;
        Some(format!("{}:{}", path.rsplit('/').next()?, line_number(after)?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overflow_is_one_short_line() {
        let report = b"debug\nmine.cpp:14:9: runtime error: signed integer overflow: 2147000000 + 2147000000 cannot be represented in type 'int'\n";
        let finding = sanitizer_finding(report, Path::new("solutions/mine.cpp"));
        assert_eq!(finding.as_deref(), Some("mine.cpp:14: signed overflow: 2147000000 + 2147000000"));
    }

    #[test]
    fn a_rust_panic_is_a_finding_only_if_a_release_build_would_go_on() {
        let finding = |what| {
            let report = format!("thread 'main' (7) panicked at mine.rs:3:5:\n{what}\nnote: run with");
            sanitizer_finding(report.as_bytes(), Path::new("mine.rs"))
        };
        assert_eq!(
            finding("attempt to add with overflow").unwrap(),
            "mine.rs:3: attempt to add with overflow"
        );
        assert_eq!(finding("index out of bounds"), None);
    }

    #[test]
    fn ordinary_output_is_no_finding() {
        assert_eq!(sanitizer_finding(b"mine.cpp:3: x = 5\n\xff", Path::new("mine.cpp")), None);
    }
}
