//! Certificates: the listener's own, and those that other servers may have.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use anyhow::{Context, Result, ensure};
use lettre::transport::smtp::client::{Certificate, CertificateStore, TlsParameters};
use tokio_rustls::{
    TlsAcceptor, TlsConnector,
    rustls::{
        ClientConfig, RootCertStore, ServerConfig,
        crypto::{CryptoProvider, ring},
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

/// The system's authorities, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name. One that rustls
/// cannot use must not spoil the rest.
static SYSTEM: LazyLock<Vec<CertificateDer<'static>>> = LazyLock::new(|| {
    let mut found = rustls_native_certs::load_native_certs();
    for error in found.errors {
        tracing::warn!("cannot read the system's certificate authorities: {error}");
    }
    found.certs.retain(|certificate| RootCertStore::empty().add(certificate.clone()).is_ok());
    found.certs
});

/// The files of the listener's certificate. They are read for each STARTTLS, so that a renewed
/// certificate needs no restart.
#[derive(Clone)]
pub struct Identity {
    chain: PathBuf,
    key: PathBuf,
}

/// The public authorities, the system's, and any of the operator's own.
#[derive(Clone, Default)]
pub struct Trust(Vec<CertificateDer<'static>>);

impl Identity {
    /// Checks that two PEM files hold a chain of certificates and its key.
    pub fn new(chain: PathBuf, key: PathBuf) -> Result<Self> {
        let identity = Self { chain, key };
        identity.acceptor().map(|_| identity)
    }

    pub(crate) fn acceptor(&self) -> Result<TlsAcceptor> {
        let chain = certificates(&self.chain)?;
        let key = PrivateKeyDer::from_pem_file(&self.key)
            .with_context(|| format!("cannot read a key in {}", self.key.display()))?;
        let config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(chain, key))
            .with_context(|| format!("cannot use the key in {}", self.key.display()))?;
        Ok(Arc::new(config).into())
    }
}

impl Trust {
    /// Also trusts the authorities in a PEM file.
    pub fn with_file(path: &Path) -> Result<Self> {
        let trust = Self(certificates(path)?);
        trust.connector().map(|_| trust)
    }

    pub(crate) fn connector(&self) -> Result<TlsConnector> {
        let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
        for certificate in SYSTEM.iter().chain(&self.0) {
            roots.add(certificate.clone())?;
        }
        let config = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Arc::new(config).into())
    }

    pub(crate) fn for_relay(
        &self,
        host: &str,
    ) -> Result<TlsParameters, lettre::transport::smtp::Error> {
        let mut parameters = TlsParameters::builder(host.to_owned())
            .certificate_store(CertificateStore::WebpkiRoots);
        for certificate in SYSTEM.iter().chain(&self.0) {
            parameters =
                parameters.add_root_certificate(Certificate::from_der(certificate.to_vec())?);
        }
        parameters.build_rustls()
    }
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but keeps the build lean")]
fn provider() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let chain: Vec<_> = CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot read the certificates in {}", path.display()))?;
    ensure!(!chain.is_empty(), "{} holds no certificate in PEM form", path.display());
    Ok(chain)
}
