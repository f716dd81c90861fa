//! `refute listen`, with the test in the place of the browser.

use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use crate::support::Folder;
use crate::*;

const EXTENSION: &str = "Host: localhost\r\nContent-Type: application/json\r\nOrigin: moz-extension://1";
const TASK: &str = r#"{"name": "A. ../Sum\u001b", "group": "Round 1", "url": "https://example.com/1/A",
    "memoryLimit": 512, "timeLimit": 1500, "input": {"type": "stdin"}, "output": {"type": "stdout"},
    "tests": [{"input": "2\n1 20\n", "output": "21\n"}, {"input": "3\n4 5 6", "output": "15"}]}"#;

struct Listening {
    child: Child,
    port: u16,
}

impl Listening {
    fn start(folder: &Folder, count: &str) -> Self {
        let mut command = folder.command(&["listen", "--port", "0", "--count", count]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| line.split_once("127.0.0.1:")?.1.split(';').next()?.parse().ok());
        Self { port: port.unwrap(), child }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Gives the reply's status.
    fn send(&self, method: &str, headers: &str, body: &str) -> u16 {
        let (mut stream, mut reply) = (self.connect(), String::new());
        write!(stream, "{method} / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply.split(' ').nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_problem_is_started_once_however_often_it_is_sent() {
    let folder = Folder::new();
    let mut listening = Listening::start(&folder, "4");
    let _silent = listening.connect();
    assert_eq!(listening.send("POST", EXTENSION, TASK), 200);
    let settings = folder.read("harness.toml");
    for line in ["[problems.a-sum]", "time_limit = \"1500ms\"", "memory_limit = \"512MB\"", "a[n]"] {
        assert!(settings.contains(line), "{line} is not in\n{settings}");
    }
    assert_eq!(folder.read("cases/a-sum/samples/2.in"), "3\n4 5 6\n");
    assert_eq!(listening.send("POST", EXTENSION, TASK), 200);
    assert_eq!(folder.read("harness.toml"), settings);
    folder.write("harness.toml", settings.replace("1500ms", "3s"));
    assert_eq!(listening.send("POST", EXTENSION, TASK), 200);
    assert_eq!(listening.send("POST", EXTENSION, &TASK.replace("/1/A", "/2/A")), 200);
    assert!(listening.child.wait().unwrap().success());
    assert_eq!(folder.read("harness.toml").matches("[problems.").count(), 2);
    assert_eq!(folder.files("cases/a-sum-2").len(), 4);
}

#[test]
fn a_web_page_or_a_faulty_request_changes_nothing() {
    let folder = Folder::new();
    let listening = Listening::start(&folder, "1");
    for (method, headers, body, status) in [
        ("POST", EXTENSION.replace("moz-extension://1", "https://example.com"), TASK, 403),
        ("POST", EXTENSION.replace("localhost", "example.com"), TASK, 403),
        ("POST", EXTENSION.replace("application/json", "text/plain"), TASK, 415),
        ("OPTIONS", EXTENSION.to_owned(), "", 405),
        ("POST", format!("{EXTENSION}\r\nContent-Length: 99999999999"), "", 413),
        ("POST", EXTENSION.to_owned(), "{\"name\": 1", 400),
    ] {
        assert_eq!(listening.send(method, &headers, body), status, "{headers}");
    }
    assert!(folder.files("").is_empty());
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Folder::new().refute(&format!("listen --port {port}")).exits(2).says(&format!("port {port}"));
}
