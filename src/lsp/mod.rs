//! The language server: a thin front end, and the only layer that knows LSP types.
//!
//! One thread takes messages in order, applies edits and makes snapshots. All else runs on the analysis pool. A feature
//! is one file in `handlers/` with a function from a [`state::view::SnapshotView`] to its answer, one method in
//! `server.rs`, and one line in `capabilities.rs`; `handlers/formatting.rs` is an example. `state/support.rs` says
//! which forms the client takes.

mod capabilities;
mod errors;
mod handlers;
mod push;
mod server;
mod state;
mod transport;

use std::io;
use std::process::ExitCode;

use tower_lsp::LspService;

use crate::schema::{language, releases};
use crate::value::functions;
use crate::workspace::STACK_BYTES;
use handlers::status;
use server::Server;

/// Speaks LSP on standard input and output until the client leaves.
pub fn serve() -> io::Result<ExitCode> {
    read_ahead();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .max_blocking_threads(cores + 4)
        .build()?;
    let was_shut_down = runtime.block_on(async {
        let (mut service, socket) = LspService::build(Server::new)
            .custom_method(status::METHOD, Server::status)
            .custom_method(handlers::navigation::LENS_REFERENCES, Server::lens_references)
            .finish();
        transport::run(&mut service, socket, io::stdin(), io::stdout(), transport::Limits::default()).await;
        service.inner().was_shut_down()
    });
    runtime.shutdown_background();
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Every first answer needs the language's own tables, and a core is idle while the client introduces itself.
fn read_ahead() {
    _ = std::thread::Builder::new().spawn(|| {
        language::configuration();
        releases::of_configuration();
        functions::lookup("length");
    });
}
