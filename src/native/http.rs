//! HTTP for datasets.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use ureq::Agent;
use ureq::config::{ConfigBuilder, RedirectAuthHeaders};
use ureq::tls::TlsConfig;
use ureq::typestate::AgentScope;

use crate::dataset::{HttpRequest, HttpResponse, MAX_FILE_BYTES};
use crate::error::{Error, Kind, Result};

/// What every client here shares: statuses are replies, and no credential follows a redirect.
#[allow(deprecated, reason = "`ring` lacks post-quantum key exchange, but builds with a plain C compiler")]
pub fn client() -> ConfigBuilder<AgentScope> {
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::Never)
        .user_agent(concat!("scry-eval/", env!("CARGO_PKG_VERSION")))
}

pub fn dataset_agent() -> Agent {
    let stall = Some(Duration::from_secs(HttpRequest::STALL_SECONDS.into()));
    // Silence ends a transfer and slowness does not, so a large file still arrives over a poor line.
    client()
        .timeout_resolve(stall)
        .timeout_connect(stall)
        .timeout_per_read(stall)
        .max_idle_connections_per_host(8)
        .build()
        .into()
}

pub async fn get(agent: &Agent, request: &HttpRequest<'_>, token: Option<&str>) -> Result<HttpResponse> {
    let mut call = agent.get(request.url);
    if let Some(range) = request.range_header() {
        call = call.header("Range", range);
    }
    if let Some(token) = token {
        call = call.header("Authorization", format!("Bearer {token}"));
    }
    blocking::unblock(move || {
        let unreachable = |cause: String| Error::new(Kind::Unreachable, cause);
        let response = call.call().map_err(|error| unreachable(error.to_string()))?;
        let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let (reply, mut body) = (HttpResponse::new(response.status().as_u16(), header), Vec::new());
        let read = response.into_body().into_reader().take(MAX_FILE_BYTES + 1).read_to_end(&mut body);
        read.map_err(|error| unreachable(format!("the reply broke off ({error})")))?;
        HttpResponse::check_size(body.len() as u64)?;
        Ok(HttpResponse { body: body.into(), ..reply })
    })
    .await
}
