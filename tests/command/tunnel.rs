//! Lets the mock endpoint play a proxy and speak TLS. It answers for any name itself, and connects to nothing.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, LazyLock};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

const SOCKS_5: u8 = 5;
const TLS_HANDSHAKE: u8 = 22;

pub trait Duplex: Read + Write {}
impl<T: Read + Write> Duplex for T {}

/// A company's own authority, and a server that it vouches for as `127.0.0.1` and `model.test`.
pub struct Company {
    pub authority_pem: String,
    server: Arc<ServerConfig>,
}

pub static COMPANY: LazyLock<Company> = LazyLock::new(|| {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "Synthetic authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let (names, key) = (["127.0.0.1", "model.test"].map(String::from), KeyPair::generate().unwrap());
    let certificate = CertificateParams::new(names).unwrap().signed_by(&key, &authority).unwrap();
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    #[allow(deprecated, reason = "it is the provider that the command is built with")]
    let server = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let server = server.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let server = server.with_single_cert(vec![certificate.der().clone()], key.into()).unwrap();
    Company { authority_pem: authority.pem(), server: Arc::new(server) }
});

/// The stream that carries HTTP, and what a proxy was asked for, such as `SOCKS model.test:80`.
pub fn accept(mut stream: TcpStream) -> Option<(Box<dyn Duplex>, Option<String>)> {
    let tunnel = match next_byte(&stream)? {
        b'C' => Some(connect(&mut stream)?),
        SOCKS_5 => Some(socks(&mut stream)?),
        _ => None,
    };
    if next_byte(&stream)? != TLS_HANDSHAKE {
        return Some((Box::new(stream), tunnel));
    }
    Some((Box::new(StreamOwned::new(ServerConnection::new(COMPANY.server.clone()).unwrap(), stream)), tunnel))
}

fn next_byte(stream: &TcpStream) -> Option<u8> {
    let mut byte = [0];
    (stream.peek(&mut byte).ok()? == 1).then_some(byte[0])
}

fn take(stream: &mut TcpStream, count: u8) -> Option<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    stream.read_exact(&mut bytes).ok().map(|()| bytes)
}

fn connect(stream: &mut TcpStream) -> Option<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        head.push(take(stream, 1)?[0].into());
    }
    stream.write_all(b"HTTP/1.1 200 Mock\r\n\r\n").ok()?;
    Some(head.split_once(" HTTP/")?.0.to_owned())
}

/// RFC 1928, without a login and with the target as a name.
fn socks(stream: &mut TcpStream) -> Option<String> {
    let methods = take(stream, 2)?[1];
    take(stream, methods)?;
    stream.write_all(&[SOCKS_5, 0]).ok()?;
    let length = take(stream, 5)?[4];
    let (name, port) = (String::from_utf8(take(stream, length)?).ok()?, take(stream, 2)?);
    stream.write_all(&[SOCKS_5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).ok()?;
    Some(format!("SOCKS {name}:{}", u16::from_be_bytes([port[0], port[1]])))
}
