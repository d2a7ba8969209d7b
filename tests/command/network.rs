//! Proxies, certificates and the Hub's token. A made-up name is only ever handed to a mock proxy.

use serde_json::json;

use crate::endpoint::{Call, Endpoint, Reply};
use crate::support::{Desk, Finished, known_issue};
use crate::tunnel::COMPANY;

const OPEN: &str = "task prompt --dataset hf:o/n";

/// The repository `o/n`.
fn repository(call: &Call) -> Reply {
    let body = if call.line.contains("/api/") {
        json!({ "sha": "c0ffee", "siblings": [{ "rfilename": "pairs.jsonl" }] })
    } else {
        json!({ "id": "shop__1", "ground_truth_issues": [known_issue()] })
    };
    Reply::Http(200, String::new(), body.to_string())
}

fn redirect(location: &str) -> Reply {
    Reply::with_header(307, &format!("Location: {location}"))
}

fn tokens(server: &Endpoint) -> Vec<String> {
    server.calls().iter().map(|call| call.headers.get("authorization").cloned().unwrap_or_default()).collect()
}

fn ask(desk: &Desk, origin: &str, variables: &[(&str, &str)]) -> Finished {
    desk.run_with(&format!("run --base-url {origin}/v1 --model m --out run.jsonl --dataset own"), variables)
}

#[test]
fn a_server_on_this_computer_is_never_asked_through_a_proxy() {
    let (proxy, endpoint) = (Endpoint::right(), Endpoint::right());
    let variables = ["HTTPS_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, proxy.origin.as_str()));
    ask(&Desk::with_pairs(1), &endpoint.origin, &variables).exits(0);
    assert_eq!((proxy.calls().len(), endpoint.calls().len()), (0, 1));
}

#[test]
fn another_host_is_asked_through_the_proxy_of_its_scheme() {
    let cases = [
        ("http://model.test", "http_proxy", "http://", "CONNECT model.test:80"),
        ("https://model.test", "HTTPS_PROXY", "", "CONNECT model.test:443"),
        ("https://model.test", "ALL_PROXY", "socks5h://", "SOCKS model.test:443"),
    ];
    for (origin, name, scheme, tunnel) in cases {
        let (desk, proxy) = (Desk::with_pairs(1), Endpoint::right());
        desk.write("company.pem", &COMPANY.authority_pem);
        ask(&desk, origin, &[(name, &proxy.origin.replace("http://", scheme)), ("SSL_CERT_FILE", "company.pem")])
            .exits(0);
        assert_eq!(proxy.calls()[0].tunnel.as_deref(), Some(tunnel));
    }
}

#[test]
fn a_bad_proxy_is_named_without_its_password() {
    let finished = ask(&Desk::with_pairs(1), "https://model.test", &[("HTTPS_PROXY", "ftp://me:hush@127.0.0.1")]);
    assert!(!finished.refuses("HTTPS_PROXY is not a proxy's address").stderr.contains("hush"));
}

#[test]
fn each_redirect_takes_its_own_route() {
    let last = Endpoint::start(repository);
    let location = format!("{}/last", last.origin);
    let proxy = Endpoint::start(move |_| redirect(&location));
    let first = Endpoint::start(|_| redirect("http://files.test/second"));
    let arguments = format!("task prompt --dataset {}/pairs.jsonl", first.origin);
    Desk::new().run_with(&arguments, &[("ALL_PROXY", &proxy.origin)]).exits(0);
    let tunnels = [&first, &proxy, &last].map(|server| server.calls()[0].tunnel.clone());
    assert_eq!(tunnels, [None, Some("CONNECT files.test:80".into()), None]);
}

#[test]
fn a_companys_authority_is_trusted_once_it_is_named() {
    let (desk, endpoint, hub) = (Desk::with_pairs(1), Endpoint::right(), Endpoint::start(repository));
    let [origin, hub_origin] = [&endpoint, &hub].map(|server| server.origin.replace("http:", "https:"));
    desk.write("authorities/company.pem", &COMPANY.authority_pem);
    ask(&desk, &origin, &[]).refuses("set SSL_CERT_FILE");
    ask(&desk, &origin, &[("SSL_CERT_FILE", "absent.pem")]).refuses("set SSL_CERT_FILE").says("absent.pem");
    desk.run_with(OPEN, &[("HF_ENDPOINT", &hub_origin)]).refuses("set SSL_CERT_FILE");
    assert!(endpoint.calls().is_empty() && hub.calls().is_empty());

    ask(&desk, &origin, &[("SSL_CERT_FILE", "authorities/company.pem")]).exits(0);
    desk.run_with(OPEN, &[("HF_ENDPOINT", &hub_origin), ("SSL_CERT_DIR", "authorities")]).exits(0);
}

#[test]
fn the_saved_token_is_used_unless_one_is_given() {
    for (given, expected) in [("", "Bearer hf_saved"), ("hf_given", "Bearer hf_given")] {
        let (desk, hub) = (Desk::new(), Endpoint::start(repository));
        desk.write(".cache/huggingface/token", "hf_saved\n");
        desk.run_with(OPEN, &[("HF_ENDPOINT", &hub.origin), ("HF_TOKEN", given)]).exits(0);
        assert_eq!(tokens(&hub), [expected; 2]);
    }
}

#[test]
fn an_expired_login_does_not_close_a_public_dataset() {
    let refuse_tokens =
        |call: &Call| if call.headers.contains_key("authorization") { Reply::error(401, "") } else { repository(call) };
    let (desk, hub) = (Desk::new(), Endpoint::start(refuse_tokens));
    desk.write(".cache/huggingface/token", "hf_expired");
    desk.run_with(OPEN, &[("HF_ENDPOINT", &hub.origin)]).exits(0).says("refused the token of `hf auth login`");
    assert_eq!(tokens(&hub), ["Bearer hf_expired", "", ""]);
}

#[test]
fn the_token_follows_a_redirect_until_that_leaves_the_hub() {
    let elsewhere = Endpoint::start(|call| redirect(call.line.split([' ', '?']).nth(2).unwrap()));
    let outside = elsewhere.origin.clone();
    let hub = Endpoint::start(move |call| match call.number {
        1 => redirect("/moved"),
        2 => redirect(&format!("{outside}/?http://{}/back", call.headers["host"])),
        _ => repository(call),
    });
    Desk::new().run_with(OPEN, &[("HF_ENDPOINT", &hub.origin), ("HF_TOKEN", "hf_given")]).exits(0);
    assert_eq!(tokens(&hub), ["Bearer hf_given", "Bearer hf_given", "Bearer hf_given", ""]);
    assert_eq!(tokens(&elsewhere), [""]);
}

#[test]
fn a_refusal_mentions_the_token_only_where_one_would_be_sent() {
    let (desk, hub) = (Desk::new(), Endpoint::start(|_| Reply::error(401, "")));
    desk.run_with(OPEN, &[("HF_ENDPOINT", &hub.origin)]).refuses("set HF_TOKEN or run `hf auth login`");
    desk.run_with(OPEN, &[("HF_ENDPOINT", &hub.origin), ("HF_TOKEN", "hf_given")]).refuses("the token in HF_TOKEN");
    let other_host = desk.run(&format!("task prompt --dataset {}/pairs.jsonl", hub.origin)).refuses("401");
    assert!(!other_host.stderr.contains("HF_TOKEN"));

    let gated = Endpoint::start(|_| Reply::with_header(403, "X-Error-Message: You are not on the list"));
    desk.run_with(OPEN, &[("HF_ENDPOINT", &gated.origin), ("HF_TOKEN", "hf_given")]).refuses("Ask for access");
}

#[test]
fn the_hubs_rate_limit_is_waited_out_unless_a_copy_is_cached() {
    let hub = Endpoint::start(|call| match call.number {
        0 => Reply::with_header(429, r#"RateLimit: "api";r=0;t=0"#),
        1 | 2 => repository(call),
        _ => Reply::with_header(429, r#"RateLimit: "api";r=0;t=299"#),
    });
    let (desk, variables) = (Desk::new(), [("HF_ENDPOINT", hub.origin.as_str())]);
    desk.run_with(OPEN, &variables).exits(0).says("asks for a wait of 1 s");
    desk.run_with(OPEN, &variables).exits(0).says("cached annotations");
}
