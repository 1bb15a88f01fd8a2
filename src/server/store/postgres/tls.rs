//! TLS to PostgreSQL, with libpq's three degrees of trust.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature_with_raw_key};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::der::oid::db::{rfc4519::COMMON_NAME, rfc5280::ID_CE_SUBJECT_ALT_NAME};
use x509_cert::der::{Decode, Encode};
use x509_cert::{Certificate, TbsCertificate};

use crate::server::store::backend::Fault;

/// What the server's certificate must prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Nothing,
    Issuer,
    IssuerAndName,
}

#[derive(Clone)]
pub struct Tls {
    pub check: Check,
    /// The authorities to trust. Absent: the public ones.
    pub roots: Option<PathBuf>,
    /// The client's certificate and key.
    pub identity: Option<(PathBuf, PathBuf)>,
    /// Whether the handshake names the host (Server Name Indication).
    pub sends_name: bool,
}

impl Tls {
    /// Reads the files anew, so that a renewed certificate needs no restart.
    pub fn connector(&self) -> Result<MakeRustlsConnect, Fault> {
        let trusted = match &self.roots {
            Some(path) if self.check != Check::Nothing => certificates(path)?,
            _ => Vec::new(),
        };
        let mut roots = RootCertStore::empty();
        trusted.iter().try_for_each(|root| roots.add(root.clone()))?;
        if self.roots.is_none() {
            roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        }
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is far smaller than its successor")]
        let provider = ring::default_provider();
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Verifier { check: self.check, trusted, roots, algorithms };
        let builder = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match &self.identity {
            Some((certificate, key)) => builder.with_client_auth_cert(
                certificates(certificate)?,
                PrivateKeyDer::from_pem_file(key).map_err(|error| unreadable(key, &error))?,
            )?,
            None => builder.with_no_client_auth(),
        };
        config.enable_sni = self.sends_name;
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(MakeRustlsConnect::new(config))
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, Fault> {
    CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect)
        .and_then(|all: Vec<_>| if all.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(all) })
        .map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &pem::Error) -> Fault {
    Fault(format!("cannot read {} as PEM: {error}", path.display()))
}

/// Beyond the web's rules, it takes what PostgreSQL's manual has people make: a self-signed certificate that is its own
/// root, and one that names its host in the common name alone.
#[derive(Debug)]
struct Verifier {
    check: Check,
    /// The contents of `sslrootcert`.
    trusted: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.check == Check::Nothing {
            return Ok(ServerCertVerified::assertion());
        }
        let (parsed, fields) = (ParsedCertificate::try_from(certificate)?, fields(certificate)?);
        let [from, until] =
            [fields.validity.not_before, fields.validity.not_after].map(|at| at.to_unix_duration().as_secs());
        if !(self.trusted.contains(certificate) && (from..=until).contains(&now.as_secs())) {
            verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, intermediates, now, self.algorithms.all)?;
        }
        if self.check == Check::IssuerAndName && !has_only_common_name(&fields, &name.to_str()) {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        // By the bare key, so that an X.509 version 1 certificate will do where nothing else is asked of it.
        let key = fields(certificate)?.subject_public_key_info.to_der().map_err(|_| CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn fields(certificate: &CertificateDer<'_>) -> Result<TbsCertificate, CertificateError> {
    Certificate::from_der(certificate).map(|whole| whole.tbs_certificate).map_err(|_| CertificateError::BadEncoding)
}

/// Whether the common name is `host`, and there are no alternative names to overrule it.
fn has_only_common_name(fields: &TbsCertificate, host: &str) -> bool {
    let mut subject = fields.subject.0.iter().flat_map(|part| part.0.iter());
    fields.extensions.iter().flatten().all(|extension| extension.extn_id != ID_CE_SUBJECT_ALT_NAME)
        && subject.any(|name| name.oid == COMMON_NAME && name.value.value().eq_ignore_ascii_case(host.as_bytes()))
}
