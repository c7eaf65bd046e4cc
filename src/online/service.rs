//! Asks the service over HTTP, and leaves it alone for a while after a failure.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dashmap::DashMap;
use ureq::Agent;
use ureq::http::{StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};

use super::{Reply, Request};

pub const DEFAULT_SERVICE: &str = "https://api.opentofu.org";

const CONNECT_TIME: Duration = Duration::from_secs(10);
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// The list of modules is far larger than any other answer, so it gets this many times as long.
const LONG_ANSWER_FACTOR: u32 = 6;
const PAUSE: Duration = Duration::from_secs(60);
const MAX_PAUSE: Duration = Duration::from_secs(3600);

pub struct Service {
    pub url: String,
    agent: Agent,
    answer_time: Duration,
    /// The last failure of each request, until it is tried again. One under `None` holds back every request.
    failures: DashMap<Option<Request>, Failure>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub message: String,
    /// It is not tried again before this.
    pub until: Instant,
    pub is_rate_limit: bool,
}

/// Returns the URL as requests are appended to it.
pub fn check_service_url(url: &str) -> Result<String> {
    let uri: Uri = url.parse().context("the service's address is not a URL")?;
    let is_web = matches!(uri.scheme_str(), Some("http" | "https"));
    let authority =
        uri.authority().filter(|_| is_web).context("the service's URL must start with `https://` or `http://`")?;
    ensure!(!authority.as_str().contains('@'), "the service's URL must not hold a user name or a password");
    ensure!(!url.contains(['?', '#']), "the service's URL must not have a query or a fragment");
    Ok(url.trim_end_matches('/').to_owned())
}

impl Service {
    /// It uses the proxy that the environment names, and the system's certificates.
    pub fn new(url: String) -> Self {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(env!("CARGO_PKG_NAME"))
            .timeout_connect(Some(CONNECT_TIME))
            .http_status_as_error(false)
            // The user has agreed to one host.
            .max_redirects(0);
        Self { url, agent: config.build().into(), answer_time: ANSWER_TIME, failures: DashMap::new() }
    }

    /// Returns `None` after a failure, which [`Self::failures`] then has.
    pub fn ask(&self, request: &Request) -> Option<Reply> {
        let keys = [None, Some(request.clone())];
        if keys.iter().any(|key| self.failures.get(key).is_some_and(|failure| failure.until > Instant::now())) {
            return None;
        }
        keys.iter().for_each(|key| _ = self.failures.remove(key));
        self.download(request).map_err(|setback| self.note(request, setback)).ok()
    }

    pub fn failures(&self) -> Vec<Failure> {
        self.failures.iter().map(|failure| failure.clone()).collect()
    }

    pub fn problems(&self) -> BTreeSet<String> {
        self.failures.iter().map(|failure| failure.message.clone()).collect()
    }

    fn download(&self, request: &Request) -> Result<Reply, Setback> {
        let time = self.answer_time * if *request == Request::Modules { LONG_ANSWER_FACTOR } else { 1 };
        let call = self.agent.get(format!("{}{}", self.url, request.path())).config().timeout_global(Some(time));
        let response = call.build().call()?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND | StatusCode::GONE => return Ok(Reply::Absent),
            StatusCode::TOO_MANY_REQUESTS => {
                let seconds = response.headers().get(header::RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
                return Err(Setback::RateLimit(seconds.map_or(PAUSE, Duration::from_secs).min(MAX_PAUSE)));
            }
            other => return Err(Setback::BadAnswer(format!("the service answered with status {}", other.as_u16()))),
        }
        let mut body = response.into_body().into_reader().take((request.max_mib() << 20) + 1);
        match Reply::read(request, &mut body) {
            _ if body.limit() == 0 => {
                Err(Setback::BadAnswer(format!("the answer is larger than {} MiB", request.max_mib())))
            }
            Err(error) => Err(Setback::of_body(error)),
            Ok(reply) => Ok(reply),
        }
    }

    fn note(&self, request: &Request, setback: Setback) {
        let (url, is_rate_limit) = (&self.url, matches!(setback, Setback::RateLimit(_)));
        let (key, pause, message) = match setback {
            Setback::Unreachable(reason) => (None, PAUSE, format!("cannot reach {url}: {reason}")),
            Setback::RateLimit(pause) => (None, pause, format!("{url} has asked for fewer requests")),
            Setback::BadAnswer(reason) => {
                (Some(request.clone()), PAUSE, format!("cannot download {request}: {reason}"))
            }
        };
        self.failures.insert(key, Failure { message, until: Instant::now() + pause, is_rate_limit });
    }
}

enum Setback {
    Unreachable(String),
    RateLimit(Duration),
    BadAnswer(String),
}

impl Setback {
    /// The reason never quotes the answer, which may be anything.
    fn of_body(error: io::Error) -> Self {
        match ureq::Error::from(error) {
            timeout @ ureq::Error::Timeout(_) => timeout.into(),
            _ => Self::BadAnswer("the answer is malformed or cut short".to_owned()),
        }
    }
}

impl From<ureq::Error> for Setback {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(ureq::Timeout::Connect) => Self::Unreachable("it does not answer".to_owned()),
            ureq::Error::Timeout(_) => Self::BadAnswer("the service is too slow".to_owned()),
            other => Self::Unreachable(other.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn gives_up_on_an_answer_that_never_starts_or_never_ends() {
        for start in ["", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n["] {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            let agent = Agent::config_builder().proxy(None).build().into();
            let service = Service { agent, answer_time: Duration::from_millis(200), ..Service::new(url) };
            let stalling = std::thread::spawn(move || {
                let (mut stream, _) = listener.accept().unwrap();
                stream.write_all(start.as_bytes()).unwrap();
                stream
            });
            assert_eq!(service.ask(&Request::Providers), None);
            let problems = Vec::from_iter(service.problems());
            assert_eq!(problems, ["cannot download the list of providers: the service is too slow"]);
            drop(stalling);
        }
    }

    #[test]
    fn refuses_an_address_that_is_no_plain_web_address() {
        assert_eq!(check_service_url("https://example.com/mirror/").unwrap(), "https://example.com/mirror");
        for url in ["example.com", "ftp://example.com", "https://me:secret@example.com", "https://example.com/?a", ""] {
            assert!(!check_service_url(url).unwrap_err().to_string().contains("secret"), "{url}");
        }
    }
}
