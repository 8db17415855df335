//! A client that sends exactly the headers that it is given.

use std::io::{Read, Write};
use std::net::TcpStream;

pub struct Client {
    /// `127.0.0.1:PORT`.
    pub host: String,
    pub token: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Client {
    pub fn new(address: &str) -> Self {
        let (host, token) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { host: host.to_owned(), token: token.trim_end_matches('/').to_owned() }
    }

    /// `start` is a method and a path.
    pub fn send(&self, start: &str, headers: &[&str], body: &str) -> Reply {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let request = format!("{start} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n{body}");
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(deadline::PATIENCE)).unwrap();
        stream.set_write_timeout(Some(deadline::PATIENCE)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let gap = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..gap].to_vec()).unwrap();
        Reply { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(gap + 4) }
    }

    pub fn own_host(&self) -> String {
        format!("Host: {}", self.host)
    }

    pub fn get(&self, file: &str) -> Reply {
        self.send(&format!("GET /{}/{file}", self.token), &[&self.own_host()], "")
    }

    pub fn post_with(&self, headers: &[&str], body: &str) -> Reply {
        let length = format!("Content-Length: {}", body.len());
        self.send(&format!("POST /{}/call", self.token), &[headers, &[&length]].concat(), body)
    }

    pub fn post(&self, body: &str) -> Reply {
        self.post_with(&[&self.own_host()], body)
    }
}
