//! The HTTP server: the page's files, and the calls that it makes.

mod assets;
mod calls;
mod guard;
mod input;

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Weak;

use guard::Guard;
use oxhttp::Server;
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use scene_core::{Error, ErrorKind, Result};
use serde_json::json;

use crate::studio::Studio;

const MOST_BODY_BYTES: u64 = 1 << 20;
const JSON: &str = "application/json";

/// On every answer. The page runs only its own scripts, cannot turn text into markup, and cannot be framed.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// Serves `studio` for as long as it lives, and gives the page's address.
pub fn listen(studio: Weak<Studio>, port: Option<u16>) -> Result<String> {
    let attempt = || -> io::Result<String> {
        // The library does not tell which port the system chose, so one is found beforehand.
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(0)))?.local_addr()?;
        let (guard, studio) = (Guard::new(address)?, studio.clone());
        let page = guard.address();
        Server::new(move |request| answer(&guard, &studio, request)).bind(address).spawn()?;
        Ok(page)
    };
    // Another program may take the port in between.
    attempt().or_else(|_| attempt()).map_err(|cause| {
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        Error::new(ErrorKind::Io, format!("cannot listen on 127.0.0.1{port}: {cause}"))
    })
}

fn answer(guard: &Guard, studio: &Weak<Studio>, request: &mut Request<Body>) -> Response<Body> {
    let path = match guard.admit(request) {
        Ok(path) => path.to_owned(),
        Err(reason) => return refusal(StatusCode::FORBIDDEN, reason),
    };
    let Some(studio) = studio.upgrade() else {
        return refusal(StatusCode::SERVICE_UNAVAILABLE, "the viewer has closed");
    };
    match (request.method(), assets::find(&path)) {
        (&Method::GET, Some((media_type, text))) => response(StatusCode::OK, media_type, text),
        (&Method::POST, _) if path == "call" => call(&studio, request),
        _ => refusal(StatusCode::NOT_FOUND, "there is no such page"),
    }
}

fn call(studio: &Studio, request: &mut Request<Body>) -> Response<Body> {
    if request.body().len().is_none_or(|length| length > MOST_BODY_BYTES) {
        return refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            "a call states its length, of at most 1 MiB",
        );
    }
    let call: calls::Call = match serde_json::from_reader(request.body_mut().take(MOST_BODY_BYTES))
    {
        Ok(call) => call,
        Err(cause) => {
            return refusal(StatusCode::BAD_REQUEST, &format!("the call is malformed: {cause}"));
        }
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| call.make(studio)));
    match outcome.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))) {
        Ok(calls::Answer::Json(answer)) => response(StatusCode::OK, JSON, answer.to_string()),
        Ok(calls::Answer::Bytes(bytes)) => {
            response(StatusCode::OK, "application/octet-stream", bytes)
        }
        Err(error) => {
            let refused = json!({ "refused": error.message(), "help": error.help() });
            response(StatusCode::OK, JSON, refused.to_string())
        }
    }
}

fn refusal(status: StatusCode, reason: &str) -> Response<Body> {
    response(status, "text/plain; charset=utf-8", reason.to_owned())
}

fn response(status: StatusCode, media_type: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
