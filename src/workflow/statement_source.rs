//! Gets the text of `--statement`: from a file, standard input or the web.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use ureq::http::Uri;

use super::SetupError;
use crate::problem::clean_case;
use crate::statement::{self, MAX_BYTES, Statement};

const TIME_LIMIT: Duration = Duration::from_secs(15);
const MOST_REDIRECTS: usize = 3;

pub fn load_statement(source: &Path) -> Result<Statement, SetupError> {
    let name = source.to_string_lossy();
    let refused = |reason: String| SetupError::Usage(format!("the statement {name}: {reason}"));
    let is_address = ["http://", "https://"].iter().any(|start| name.to_lowercase().starts_with(start));
    let bytes = match &*name {
        _ if is_address => {
            fetch(&name).map_err(|reason| format!("{reason}; save the page and pass the file"))
        }
        "-" => start_of(std::io::stdin()),
        _ => std::fs::File::open(source).map_err(|error| error.to_string()).and_then(start_of),
    };
    let text = String::from_utf8_lossy(&clean_case(bytes.map_err(refused)?)).into_owned();
    statement::read(&text, &[]).map_err(|refusal| refused(refusal.to_string()))
}

fn start_of(source: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() > MAX_BYTES { Err(statement::Refusal::TooLarge.to_string()) } else { Ok(bytes) }
}

/// It follows a redirect only within the host that the user named.
#[expect(
    deprecated,
    reason = "statements are public, and the newer provider's C code would lengthen the first build"
)]
fn fetch(address: &str) -> Result<Vec<u8>, String> {
    // It fails only if that has been done already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = ureq::Agent::config_builder().timeout_global(Some(TIME_LIMIT)).max_redirects(0);
    let agent: ureq::Agent = config.user_agent(concat!("refute/", env!("CARGO_PKG_VERSION"))).build().into();
    let mut address: Uri = address.parse().map_err(|_| "it is not a valid address")?;
    for _ in 0..=MOST_REDIRECTS {
        let response = agent.get(&address).call().map_err(|error| match error {
            ureq::Error::StatusCode(status) => format!("the site refused it with status {status}"),
            other => format!("it could not be fetched ({other})"),
        })?;
        if !response.status().is_redirection() {
            return start_of(response.into_body().into_reader());
        }
        let place =
            response.headers().get("location").and_then(|place| place.to_str().ok()).unwrap_or_default();
        let site = address.scheme_str().zip(address.authority()).filter(|_| place.starts_with('/'));
        let whole =
            site.map_or_else(|| place.to_owned(), |(scheme, host)| format!("{scheme}://{host}{place}"));
        let next = whole.parse::<Uri>().ok().filter(|next| next.authority() == address.authority());
        address = next.ok_or("the site sends it on to another one")?;
    }
    Err("the site redirects it again and again".to_owned())
}
