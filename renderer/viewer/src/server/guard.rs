//! Keeps out other users of the machine, and other pages in the same browser.

use std::io;
use std::net::SocketAddr;

use hyper::Request;
use hyper::body::Incoming;

pub struct Guard {
    host: String,
    origin: String,
    /// The first part of every path. A cookie would also be sent to the machine's other ports.
    token: String,
}

impl Guard {
    pub fn new(address: SocketAddr) -> io::Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|cause| io::Error::other(cause.to_string()))?;
        let token = format!("{:032x}", u128::from_le_bytes(random));
        // Browsers leave out the usual port.
        let host =
            if address.port() == 80 { address.ip().to_string() } else { address.to_string() };
        Ok(Self { origin: format!("http://{host}"), host, token })
    }

    pub fn address(&self) -> String {
        format!("{}/{}/", self.origin, self.token)
    }

    /// The path after the token, or why the request is refused.
    pub fn admit<'a>(&self, request: &'a Request<Incoming>) -> Result<&'a str, &'static str> {
        let all_are = |name, expected: &str| {
            request.headers().get_all(name).iter().all(|value| value == expected)
        };
        // Another host name that resolves to this machine would make its pages our origin.
        if request.uri().authority().is_some_and(|host| *host != *self.host)
            || !request.headers().contains_key("host")
            || !all_are("host", &self.host)
        {
            return Err("the viewer answers only at the address that it printed");
        }
        if !all_are("origin", &self.origin) {
            return Err("the viewer answers only its own page");
        }
        let parts = request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let admitted = parts.filter(|(token, _)| self.is_token(token));
        admitted.map(|(_, path)| path).ok_or("open the whole address that the viewer printed")
    }

    /// Takes as long wherever the first difference is.
    fn is_token(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        given.len() == self.token.len() && difference == 0
    }
}
