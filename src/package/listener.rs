//! The little HTTP that Competitive Companion speaks: one POST of JSON to a port on this machine.
//!
//! Any web page can make a browser send a request here. So a request counts only if it has what a page
//! cannot give it: no web origin, a JSON content type with no preflight, and this machine's name as its host.
//! `httparse` reads the request. The socket is ours, since the small servers bound neither a request's head
//! nor their connections.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Those that the extension sends to unless told otherwise, each of them some tool's.
pub const COMPANION_PORTS: [u16; 7] = [27121, 10045, 10043, 10042, 6174, 4244, 1327];
const MOST_HEADER_BYTES: u64 = 16 << 10;
const MOST_HEADERS: usize = 100;
const MOST_BODY_BYTES: u64 = 32 << 20;
const MOST_CONNECTIONS: usize = 32;
const READ_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub struct Listener {
    socket: TcpListener,
    readers: Vec<JoinHandle<()>>,
    sender: Sender<Request>,
    requests: Receiver<Request>,
}

pub struct Request {
    /// Or why the request is refused.
    pub body: Result<Vec<u8>, Refusal>,
    stream: TcpStream,
}

pub struct Refusal {
    status: &'static str,
    pub reason: &'static str,
}

impl Listener {
    pub fn bind(port: u16) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        let (sender, requests) = channel();
        Ok(Self { socket, readers: Vec::new(), sender, requests })
    }

    pub fn port(&self) -> u16 {
        self.socket.local_addr().map_or(0, |address| address.port())
    }

    /// Waits a moment for a request. Each is read by a thread of its own, so a silent client holds up nobody.
    pub fn poll(&mut self) -> Option<Request> {
        self.readers.retain(|reader| !reader.is_finished());
        while self.readers.len() < MOST_CONNECTIONS
            && let Ok((stream, _)) = self.socket.accept()
        {
            let sender = self.sender.clone();
            self.readers.push(thread::spawn(move || {
                if let Ok(body) = read_body(&stream) {
                    let _ = sender.send(Request { body, stream });
                }
            }));
        }
        self.requests.recv_timeout(POLL_INTERVAL).ok()
    }
}

impl Request {
    /// The reply has no CORS header, so a preflight fails.
    pub fn reply(mut self, was_taken: bool) {
        let status = match self.body {
            Err(refusal) => refusal.status,
            Ok(_) if was_taken => "200 OK",
            Ok(_) => "400 Bad Request",
        };
        let reply = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        let _ = self.stream.write_all(reply.as_bytes());
    }
}

fn read_body(mut stream: &TcpStream) -> io::Result<Result<Vec<u8>, Refusal>> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    let mut reader = BufReader::new(stream);
    let mut head = Vec::new();
    let mut limited = reader.by_ref().take(MOST_HEADER_BYTES);
    while !head.ends_with(b"\r\n\r\n") && !head.ends_with(b"\n\n") {
        if limited.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let length = header(&request, "content-length").and_then(|length| length.parse().ok());
    let Some(length) =
        length.or((request.method != Some("POST")).then_some(0)).filter(|&length| length <= MOST_BODY_BYTES)
    else {
        return Ok(Err(Refusal {
            status: "413 Content Too Large",
            reason: "it does not state a length of at most 32 MB",
        }));
    };
    if header(&request, "expect").as_deref() == Some("100-continue") {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    // Closing with a body unread would reset the connection, and the reply could be lost.
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body)?;
    Ok(refusal(&request).map_or(Ok(body), Err))
}

/// In lower case.
fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).to_ascii_lowercase())
}

fn refusal(request: &httparse::Request) -> Option<Refusal> {
    let extensions = ["chrome-extension://", "moz-extension://", "safari-web-extension://", "extension://"];
    let is_from_page = header(request, "origin")
        .is_some_and(|origin| !extensions.iter().any(|scheme| origin.starts_with(scheme)));
    let [host, content_type] = ["host", "content-type"].map(|name| header(request, name).unwrap_or_default());
    let (host, content_type) = (host.split(':').next(), content_type.split(';').next());
    let (status, reason) = if is_from_page {
        ("403 Forbidden", "it comes from a web page, not from an extension")
    } else if !matches!(host, Some("localhost" | "127.0.0.1")) {
        ("403 Forbidden", "it is addressed to another host than localhost")
    } else if request.method != Some("POST") {
        ("405 Method Not Allowed", "it is not a POST")
    } else if content_type.map(str::trim) != Some("application/json") {
        ("415 Unsupported Media Type", "its content type is not application/json")
    } else {
        return None;
    };
    Some(Refusal { status, reason })
}
