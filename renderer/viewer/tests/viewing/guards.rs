//! Who is served, and who is not.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde_json::json;
use viewer::{Options, Viewer};

use crate::desk::{BALL, Desk, TestHost, at};

fn edit() -> String {
    json!({ "call": "set", "at": at("edges.thickness"), "to": { "constant": 0.5 } }).to_string()
}

#[test]
fn the_address_is_loopback_with_a_new_token_each_time() {
    let (first, second) = (Desk::new(BALL), Desk::new(BALL));
    assert!(first.client.host.starts_with("127.0.0.1:"));
    assert_eq!(first.client.token.len(), 32);
    assert_ne!(first.client.token, second.client.token);
}

#[test]
fn nothing_is_served_without_the_token() {
    let desk = Desk::new(BALL);
    let (client, token) = (&desk.client, &desk.client.token);
    assert_eq!(client.get("").status, 200);
    let zeros = "0".repeat(32);
    for prefix in
        ["", "/", &format!("/{zeros}"), &format!("/{}", &token[..31]), &format!("/{token}0")]
    {
        for (method, file) in [("GET", ""), ("GET", "main.js"), ("POST", "call")] {
            let reply =
                client.send(&format!("{method} {prefix}/{file}"), &[&client.own_host()], "");
            assert_eq!(reply.status, 403, "{method} {prefix}/{file}");
            assert!(!String::from_utf8_lossy(&reply.body).contains(token));
        }
    }
}

#[test]
fn another_host_or_origin_is_refused() {
    let desk = Desk::new(BALL);
    let (client, own) = (&desk.client, &desk.client.own_host());
    let port = client.host.split_once(':').unwrap().1;
    let own_origin = &format!("Origin: http://{}", client.host);
    let strangers: [&[&str]; 8] = [
        &[],
        &[&format!("Host: other.invalid:{port}")],
        &["Host: 127.0.0.1"],
        &[own, "Host: other.invalid"],
        &[own, "Origin: http://other.invalid"],
        &[own, "Origin: null"],
        &[own, &format!("{own_origin}0")],
        &[own, own_origin, "Origin: http://other.invalid"],
    ];
    for headers in strangers {
        assert_eq!(client.post_with(headers, &edit()).status, 403, "{headers:?}");
    }
    assert_eq!(desk.value("edges.thickness"), 0.0);
    assert_eq!(client.post_with(&[own, own_origin], &edit()).status, 200);
    assert_eq!(desk.value("edges.thickness"), 0.5);
}

#[test]
fn only_the_pages_files_are_served_and_all_of_them_are() {
    let desk = Desk::new(BALL);
    for file in ["scene.toml", "../Cargo.toml", "types.d.ts", "call"] {
        assert_eq!(desk.client.get(file).status, 404, "{file}");
    }
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() != "ts" {
            let reply = desk.client.get(path.file_name().unwrap().to_str().unwrap());
            assert_eq!(reply.body, std::fs::read(&path).unwrap(), "{path:?}");
            assert!(reply.head.contains("content-security-policy: default-src 'self';"));
        }
    }
}

#[test]
fn a_malformed_or_huge_call_is_refused() {
    let desk = Desk::new(BALL);
    let client = &desk.client;
    for body in ["", "{", r#"{"call":"explode"}"#, r#"{"call":"pick","x":"left","y":0}"#] {
        assert_eq!(client.post(body).status, 400, "{body}");
    }
    let headers = [&*client.own_host(), "Content-Length: 2000000"];
    assert_eq!(client.send(&format!("POST /{}/call", client.token), &headers, "").status, 413);
}

#[test]
fn a_port_is_taken_by_one_viewer_and_given_back() {
    let Desk { viewer, client, folder, .. } = Desk::new(BALL);
    let options = Options::default().with_port(client.host[10..].parse().unwrap());
    let refused = Viewer::start(TestHost::new(folder.path().join("scene.toml")), options).err();
    assert!(refused.unwrap().message().starts_with(&format!("cannot listen on {}", client.host)));
    drop(viewer);
    let start = Instant::now();
    while TcpListener::bind(&client.host).is_err() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_ticket_leads_to_the_page_once_and_is_no_token() {
    let desk = Desk::new(BALL);
    let (client, ticket) = (&desk.client, desk.viewer.ticket().unwrap());
    assert!(!ticket.contains(&client.token));
    let path = ticket.split_once(&client.host).unwrap().1;
    let get = |path: &str| client.send(&format!("GET {path}"), &[&client.own_host()], "");
    let secret = path.rsplit('/').next().unwrap();
    for wrong in [&path[..path.len() - 1], &format!("/{secret}/"), &format!("{path}/main.js")] {
        assert_eq!(get(wrong).status, 403, "{wrong}");
    }
    let reply = get(path);
    assert_eq!(reply.status, 303);
    assert!(reply.head.contains(&format!("location: {}", desk.viewer.address())));
    let again = get(path);
    assert!(again.status == 403 && !again.head.contains(&client.token));
}

/// Only root can start a program as another user, so for others this ends early.
#[test]
#[cfg(target_os = "linux")]
fn a_ticket_is_of_no_use_to_another_user() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    let desk = Desk::new(BALL);
    if desk.folder.path().metadata().unwrap().uid() != 0 {
        return;
    }
    let (host, ticket) = (&desk.client.host, desk.viewer.ticket().unwrap());
    let script = r#"exec 3<>"/dev/tcp/${0/://}"
        printf 'GET %s HTTP/1.1\r\nHost: %s\r\nConnection: close\r\n\r\n' "$1" "$0" >&3; cat <&3"#;
    let status_for = |user| {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script, host, ticket.split_once(host).unwrap().1]).uid(user);
        String::from_utf8(deadline::output(&mut bash).stdout).unwrap()[9..12].to_owned()
    };
    assert_eq!([65534, 0].map(status_for), ["403", "303"]);
}

#[test]
fn a_connection_that_never_ends_its_head_is_closed() {
    let desk = Desk::new(BALL);
    let streams = ["", "GET / HTTP/1.1\r\nHost: "].map(|start| {
        let mut stream = TcpStream::connect(&desk.client.host).unwrap();
        stream.set_read_timeout(Some(deadline::PATIENCE)).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    for mut stream in streams {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    assert_eq!(desk.client.get("").status, 200);
}
