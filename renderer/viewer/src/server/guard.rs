//! Keeps out other users of the machine, and other pages in the same browser.

use std::io;
use std::net::SocketAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hyper::Request;
use hyper::body::Incoming;

use super::peer::is_of_another_user;
use crate::random::random_name;
use crate::signal::lock;

/// Long enough for a browser to start on a busy machine.
const TICKET_LIFE: Duration = Duration::from_secs(120);
/// Stands in a ticket's address where the token would.
const TICKET_MARK: &str = "enter";

pub struct Guard {
    port: u16,
    host: String,
    origin: String,
    /// The first part of every path. A cookie would also be sent to the machine's other ports.
    token: String,
    tickets: Mutex<Vec<(String, Instant)>>,
}

pub enum Admission<'a> {
    /// To the path after the token.
    To(&'a str),
    /// By a ticket, which has now been used.
    ByTicket,
}

impl Guard {
    pub fn new(address: SocketAddr) -> io::Result<Self> {
        // Browsers leave out the usual port.
        let host =
            if address.port() == 80 { address.ip().to_string() } else { address.to_string() };
        let (origin, token) = (format!("http://{host}"), random_name()?);
        Ok(Self { port: address.port(), origin, host, token, tickets: Mutex::default() })
    }

    pub fn address(&self) -> String {
        format!("{}/{}/", self.origin, self.token)
    }

    /// An address that leads to the page once, and soon.
    pub fn ticket(&self) -> io::Result<String> {
        let ticket = random_name()?;
        let address = format!("{}/{TICKET_MARK}/{ticket}", self.origin);
        lock(&self.tickets).push((ticket, Instant::now()));
        Ok(address)
    }

    /// The error is why the request from the port `peer` is refused.
    pub fn admit<'a>(
        &self,
        request: &'a Request<Incoming>,
        peer: u16,
    ) -> Result<Admission<'a>, &'static str> {
        let all_are = |name, expected: &str| {
            request.headers().get_all(name).iter().all(|value| value == expected)
        };
        // Against DNS rebinding: a page from another host name that resolves to this machine would
        // pass as same-origin.
        if request.uri().authority().is_some_and(|host| *host != *self.host)
            || !request.headers().contains_key("host")
            || !all_are("host", &self.host)
        {
            return Err("the viewer answers only at the address that it printed");
        }
        if !all_are("origin", &self.origin) {
            return Err("the viewer answers only its own page");
        }
        match request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/')) {
            Some((token, path)) if is_same(token, &self.token) => Ok(Admission::To(path)),
            Some((TICKET_MARK, ticket)) if self.redeem(ticket, peer) => Ok(Admission::ByTicket),
            _ => Err("open the whole address that the viewer printed"),
        }
    }

    fn redeem(&self, given: &str, peer: u16) -> bool {
        let mut tickets = lock(&self.tickets);
        tickets.retain(|(_, issued)| issued.elapsed() < TICKET_LIFE);
        let found = tickets.iter().position(|(ticket, _)| is_same(given, ticket));
        // Another user can read it in a list of processes, and be quicker than the browser.
        let found = found.filter(|_| !is_of_another_user(peer, self.port));
        found.map(|index| tickets.remove(index)).is_some()
    }
}

/// Compares in constant time.
fn is_same(given: &str, secret: &str) -> bool {
    let difference = given.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
    given.len() == secret.len() && difference == 0
}
