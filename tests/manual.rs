//! Runs the examples of the manual. The word after a code fence says how:
//!
//! - `console`: each `$ refute …` line runs, in a copy of the shipped harness that the page has to itself.
//!   It exits with 0, or with N if it ends in `# exits N`. The lines under it are words of its output, in order:
//!   `…` stands for any text, and times and sizes of memory are not compared.
//! - `sh`: not run, but each `refute …` line has to name a real command and real flags.
//! - `toml`: a whole `harness.toml`; `toml fragment`: any TOML.
//! - `input`: a description, which is sampled and validated. A `text valid` block after it is one of its inputs.
//! - With `file=NAME`, any block is also written into the page's folder.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::{Folder, Outcome, REPOSITORY};

struct Block {
    /// The page and the line.
    place: String,
    words: Vec<String>,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let root = Path::new(REPOSITORY);
    let docs = walkdir::WalkDir::new(root.join("docs")).sort_by_file_name().into_iter().flatten();
    let docs =
        docs.map(|entry| entry.into_path()).filter(|path| path.extension().is_some_and(|end| end == "md"));
    [root.join("README.md")].into_iter().chain(docs).collect()
}

/// The fenced blocks, and the text outside them.
fn parse(page: &Path) -> (Vec<Block>, String) {
    let text = fs::read_to_string(page).unwrap();
    let (mut blocks, mut prose, mut lines) = (Vec::new(), String::new(), text.lines().zip(1..));
    while let Some((line, number)) = lines.next() {
        let Some((indent, info)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty())
        else {
            prose += &format!("{line}\n");
            continue;
        };
        let inside = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
        let text = inside.map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line))).collect();
        let words = info.split_whitespace().map(str::to_owned).collect();
        blocks.push(Block { place: format!("{}:{number}", page.display()), words, text });
    }
    (blocks, prose)
}

impl Block {
    fn is(&self, kind: &str) -> bool {
        self.words.iter().map(String::as_str).filter(|word| !word.starts_with("file=")).eq(kind.split(' '))
    }

    /// The arguments of each line that starts with `prompt`, the line, and the text under it.
    /// A line may go on after `\` or inside quotes.
    fn commands(&self, prompt: &str) -> Vec<(Vec<String>, String, String)> {
        let (mut commands, mut lines) = (Vec::new(), self.text.lines());
        while let Some(line) = lines.next() {
            let Some(rest) =
                line.strip_prefix(prompt).filter(|rest| rest.is_empty() || rest.starts_with(' '))
            else {
                continue;
            };
            let mut whole = rest.to_owned();
            while whole.ends_with('\\') || shlex::split(&whole).is_none() {
                let next = lines.next().unwrap_or_else(|| panic!("{}: unfinished command", self.place));
                whole = whole
                    .strip_suffix('\\')
                    .map_or(format!("{whole}\n{next}"), |start| format!("{start} {next}"));
            }
            let under: Vec<&str> = lines.clone().take_while(|line| !line.starts_with(prompt)).collect();
            commands.push((shlex::split(&whole).unwrap(), whole, under.join("\n")));
        }
        commands
    }

    fn expect(&self, outcome: Outcome, status: i32, what: &str) {
        let Outcome { status: found, stdout, stderr } = outcome;
        assert_eq!(found, Some(status), "{}: {what}\n{stdout}{stderr}", self.place);
    }
}

/// Its words, without times and sizes of memory.
fn steady_words(text: &str) -> String {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        if ["µs", "ms", "s", "KB", "MB"].contains(&word.trim_end_matches(',')) {
            words.pop();
        } else {
            words.push(word)
        }
    }
    words.join(" ")
}

fn is_excerpt(shown: &str, printed: &str) -> bool {
    let printed = steady_words(printed);
    let mut pieces = shown.split('…').map(steady_words);
    pieces.try_fold(&*printed, |rest, piece| Some(rest.split_once(&piece)?.1)).is_some()
}

fn all_blocks() -> Vec<Block> {
    pages().iter().flat_map(|page| parse(page).0).collect()
}

#[test]
fn console_examples_run() {
    let mut ran = 0;
    for page in pages() {
        let folder = Folder::shipped();
        for block in parse(&page).0 {
            if let Some(name) = block.words.iter().find_map(|word| word.strip_prefix("file=")) {
                folder.write(name, &block.text);
            }
            for (words, line, shown) in block.commands("$ refute").into_iter().filter(|_| block.is("console"))
            {
                let status =
                    line.rsplit_once("# exits ").map_or(0, |(_, status)| status[..1].parse().unwrap());
                let mut parts = words.split(|word| word == "<");
                let mut command = folder.command(parts.next().unwrap());
                if let Some([input]) = parts.next() {
                    command.stdin(fs::File::open(folder.path().join(input)).unwrap());
                }
                let outcome = Outcome::of(&mut command);
                let printed = format!("{}{}", outcome.stdout, outcome.stderr);
                assert!(is_excerpt(&shown, &printed), "{}: {line} printed\n{printed}", block.place);
                block.expect(outcome, status, &line);
                ran += 1;
            }
        }
    }
    assert!(ran >= 5);
}

#[test]
fn other_commands_name_real_flags() {
    let folder = Folder::new();
    for block in all_blocks().iter().filter(|block| block.is("sh")) {
        for (words, line, _) in block.commands("refute") {
            let is_shell = |word: &&String| {
                ["|", "&&", "||", "&", "--"].contains(&word.as_str()) || word.starts_with(['<', '>'])
            };
            let arguments: Vec<&str> =
                words.iter().take_while(|word| !is_shell(word)).map(String::as_str).collect();
            // Arguments are read in order, so an unknown one is refused before `--help` is reached.
            let outcome = Outcome::of(&mut folder.command(&[&arguments[..], &["--help"]].concat()));
            if !(outcome.stderr.contains("invalid value") && line.contains('$')) {
                block.expect(outcome, 0, &line);
            }
        }
    }
}

#[test]
fn settings_load() {
    for block in all_blocks() {
        if block.is("toml") {
            let folder = Folder::with(&[("harness.toml", &block.text), ("1.in", "1\n")]);
            block.expect(folder.refute("validate --input 'n: 1..9' 1.in"), 0, "harness.toml");
            let settings: toml::Table = block.text.parse().unwrap();
            let problems = settings.get("problems").and_then(toml::Value::as_table).into_iter().flatten();
            for description in problems.filter_map(|(_, problem)| problem.get("input")?.as_str()) {
                folder.write("a.spec", description);
                block.expect(folder.refute("sample --input-file a.spec --seed 1"), 0, description);
            }
        } else if block.is("toml fragment") {
            block.text.parse::<toml::Table>().unwrap_or_else(|error| panic!("{}: {error}", block.place));
        }
    }
}

#[test]
fn descriptions_give_valid_inputs_and_accept_their_examples() {
    let blocks = all_blocks();
    for (at, block) in blocks.iter().enumerate().filter(|(_, block)| block.is("input")) {
        let folder = Folder::with(&[("a.spec", &block.text)]);
        block.expect(folder.refute("sample --input-file a.spec --seed 1 --cases 6 --out made"), 0, "sample");
        if let Some(example) = blocks.get(at + 1).filter(|next| next.is("text valid")) {
            folder.write("made/example.in", &example.text);
        }
        block.expect(folder.refute("validate --input-file a.spec made"), 0, "validate");
    }
    let recipes = blocks.iter().filter(|block| block.is("input") && block.place.contains("cookbook.md"));
    assert!(recipes.count() >= 20);
}

#[test]
fn links_between_pages_resolve() {
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    let mut broken = Vec::new();
    for page in pages() {
        let prose: String = parse(&page).1.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name("").join(file) };
            let has_section =
                || parse(&target).1.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            if !(target.exists() && (section.is_empty() || has_section())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
