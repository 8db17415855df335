//! The HTTP server, which lives for as long as its [`Server`] does.

mod assets;
mod calls;
mod editing;
mod guard;
mod input;
mod peer;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use guard::Guard;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use scene_core::{Error, ErrorKind, Result};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::app::App;

/// A connection that sends no whole head in this time is closed, so that silent ones do not pile up.
const HEADER_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Server {
    /// Taken when it is dropped.
    runtime: Option<Runtime>,
    address: String,
    guard: Arc<Guard>,
}

impl Server {
    /// Listens on `port`, or on any free one.
    pub fn start(app: Arc<App>, port: Option<u16>) -> Result<Self> {
        Self::listen(app, port.unwrap_or(0)).map_err(|cause| {
            let port = port.map(|port| format!(":{port}")).unwrap_or_default();
            Error::new(ErrorKind::Io, format!("cannot listen on 127.0.0.1{port}: {cause}"))
        })
    }

    fn listen(app: Arc<App>, port: u16) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let guard = Arc::new(Guard::new(listener.local_addr()?)?);
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let _context = runtime.enter();
        let address = guard.address();
        runtime.spawn(accept(TcpListener::from_std(listener)?, Arc::clone(&guard), app));
        Ok(Self { runtime: Some(runtime), address, guard })
    }

    /// The page's URL, with the token.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// A URL without the token, which leads to the page once.
    pub fn ticket(&self) -> Result<String> {
        let failure = |cause| Error::new(ErrorKind::Io, format!("cannot make a ticket: {cause}"));
        self.guard.ticket().map_err(failure)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Dropping a runtime would wait for the calls that are waiting for news.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

async fn accept(listener: TcpListener, guard: Arc<Guard>, app: Arc<App>) {
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // The program may be out of file handles for now.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        // Without it an answer can be held back for 40 ms. It fails only if the peer has gone.
        _ = stream.set_nodelay(true);
        let (guard, app) = (Arc::clone(&guard), Arc::clone(&app));
        let service = service_fn(move |request| {
            let (guard, app) = (Arc::clone(&guard), Arc::clone(&app));
            async move { Ok::<_, Infallible>(routes::answer(&guard, app, request, peer.port()).await) }
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
        tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
    }
}
