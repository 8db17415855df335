//! Answers a request: with one of the page's files, or by making a call.

use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{HeaderValue, LOCATION};
use hyper::{Method, Request, StatusCode};
use serde_json::json;

use super::assets;
use super::calls::{Answer, Call};
use super::guard::{Admission, Guard};
use crate::app::App;

type Response = hyper::Response<Full<Bytes>>;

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

/// `peer` is the port that the request comes from.
pub async fn answer(
    guard: &Guard,
    app: Arc<App>,
    request: Request<Incoming>,
    peer: u16,
) -> Response {
    let path = match guard.admit(&request, peer) {
        Ok(Admission::To(path)) => path,
        Ok(Admission::ByTicket) => return redirection(guard.address()),
        Err(reason) => return refusal(StatusCode::FORBIDDEN, reason),
    };
    match (request.method(), assets::find(path)) {
        (&Method::GET, Some((media_type, text))) => response(StatusCode::OK, media_type, text),
        (&Method::POST, _) if path == "call" => call(app, request.into_body()).await,
        _ => refusal(StatusCode::NOT_FOUND, "there is no such page"),
    }
}

async fn call(app: Arc<App>, body: Incoming) -> Response {
    if body.size_hint().exact().is_none_or(|length| length > MOST_BODY_BYTES) {
        let reason = "a call states its length, of at most 1 MiB";
        return refusal(StatusCode::PAYLOAD_TOO_LARGE, reason);
    }
    let Ok(body) = body.collect().await else {
        return refusal(StatusCode::BAD_REQUEST, "the call was cut short");
    };
    let call: Call = match serde_json::from_slice(&body.to_bytes()) {
        Ok(call) => call,
        Err(cause) => {
            return refusal(StatusCode::BAD_REQUEST, &format!("the call is malformed: {cause}"));
        }
    };
    match tokio::task::spawn_blocking(move || call.make(&app)).await {
        Ok(Ok(Answer::Json(answer))) => response(StatusCode::OK, JSON, answer.to_string()),
        Ok(Ok(Answer::Bytes(bytes))) => response(StatusCode::OK, "application/octet-stream", bytes),
        Ok(Err(error)) => {
            let refused = json!({ "refused": error.message(), "help": error.help() });
            response(StatusCode::OK, JSON, refused.to_string())
        }
        Err(panic) => refusal(StatusCode::INTERNAL_SERVER_ERROR, &panic.to_string()),
    }
}

fn redirection(address: String) -> Response {
    let mut response = refusal(StatusCode::SEE_OTHER, "");
    response.headers_mut().extend(address.try_into().map(|address| (LOCATION, address)));
    response
}

fn refusal(status: StatusCode, reason: &str) -> Response {
    response(status, "text/plain; charset=utf-8", reason.to_owned())
}

fn response(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
