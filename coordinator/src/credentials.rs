//! Where a coordinator listens, and the secrets and certificate that go with that.

use std::fs;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use plagbench_proto::{JoinFile, TLS_NAME, write_private};
use socket2::SockRef;
use tonic::transport::Identity;

use crate::Error;
use crate::error::AtPath;

/// A cluster starts its workers all at once. The default of 128 waiting connections would make most of them try again.
const BACKLOG: i32 = 4096;

/// A bound socket, with what a worker needs to call it.
pub struct Listener {
    pub(crate) socket: TcpListener,
    pub(crate) identity: Option<Identity>,
    join: JoinFile,
}

impl Listener {
    /// On loopback, for workers that are handed [`Self::join_file`] directly.
    pub fn private(run: &str) -> Result<Self, Error> {
        Self::plain(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), None, run)
    }

    /// On `address`, for workers that read `join_path`. Off loopback it uses TLS.
    ///
    /// `advertise` replaces this machine's own addresses in the join file.
    pub fn published(address: SocketAddr, advertise: Option<&str>, join_path: &Path, run: &str) -> Result<Self, Error> {
        // Also refuses to replace a file that is something else.
        let earlier = JoinFile::read(join_path)?.filter(|join| !join.finished && join.certificate.is_some());
        let key_path = key_path(join_path);
        let read_key = || fs::read_to_string(&key_path).at(&key_path);
        let listener = match earlier {
            // Made in advance, and perhaps on a read-only volume.
            Some(join) if join.run.is_none() => return Ok(Self::secure(bind(address)?, join, &read_key()?)),
            _ if address.ip().is_loopback() => Self::plain(address, advertise, run)?,
            // Workers may hold copies of the file, so a resumed run keeps its credentials and, if it can, its port.
            Some(join) if join.run.as_deref() == Some(run) && key_path.exists() => {
                let port = join.addresses.first().and_then(|address| port_of(address)).filter(|_| address.port() == 0);
                let same = port.and_then(|port| bind(SocketAddr::new(address.ip(), port)).ok());
                let socket = same.map_or_else(|| bind(address), Ok)?;
                let addresses = addresses(&socket, advertise)?;
                Self::secure(socket, JoinFile { addresses, ..join }, &read_key()?)
            }
            _ => {
                let socket = bind(address)?;
                let (join, key) = certify(join_path, new_join_file(addresses(&socket, advertise)?, Some(run))?)?;
                Self::secure(socket, join, &key)
            }
        };
        write_private(join_path, &listener.join.to_line()).at(join_path)?;
        Ok(listener)
    }

    pub fn join_file(&self) -> &JoinFile {
        &self.join
    }

    /// Takes down the notice of an earlier run's end, so that this run's workers wait for their coordinator.
    pub fn clear_finished(join_path: &Path) -> Result<(), Error> {
        match JoinFile::read(join_path)? {
            Some(join) if join.finished => fs::remove_file(join_path).at(join_path),
            _ => Ok(()),
        }
    }

    /// Notes in the join file that `run` is over, and destroys its key. Credentials made in advance are their maker's.
    pub fn mark_finished(join_path: &Path, run: &str) -> Result<(), Error> {
        let Some(join) = JoinFile::read(join_path)?.filter(|join| join.run.as_deref() == Some(run)) else {
            return Ok(());
        };
        if join.certificate.is_some() {
            let key_path = key_path(join_path);
            fs::remove_file(&key_path).at(&key_path)?;
        }
        write_private(join_path, &JoinFile { finished: true, ..join }.to_line()).at(join_path)
    }

    fn plain(address: SocketAddr, advertise: Option<&str>, run: &str) -> Result<Self, Error> {
        let socket = bind(address)?;
        let join = new_join_file(addresses(&socket, advertise)?, Some(run))?;
        Ok(Self { socket, identity: None, join })
    }

    fn secure(socket: TcpListener, join: JoinFile, key: &str) -> Self {
        Self {
            socket,
            identity: join.certificate.as_ref().map(|certificate| Identity::from_pem(certificate, key)),
            join,
        }
    }
}

/// Writes a join file and its key for a coordinator that will listen at `address`. Gives the key's path.
pub fn prepare_credentials(join_path: &Path, address: &str) -> Result<PathBuf, Error> {
    JoinFile::read(join_path)?;
    let (join, _) = certify(join_path, new_join_file(vec![address.to_owned()], None)?)?;
    write_private(join_path, &join.to_line()).at(join_path)?;
    Ok(key_path(join_path))
}

/// 256 bits from the operating system, in hex.
pub(crate) fn random_token() -> Result<String, Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| Error::Credentials(cause.to_string()))?;
    Ok(hex::encode(bytes))
}

fn new_join_file(addresses: Vec<String>, run: Option<&str>) -> Result<JoinFile, Error> {
    let (secret, countersign) = (random_token()?, random_token()?);
    Ok(JoinFile { addresses, secret, countersign, certificate: None, run: run.map(str::to_owned), finished: false })
}

/// Gives `join` a new certificate. Its key goes beside the join file, since workers need none and run folders get shared.
fn certify(join_path: &Path, join: JoinFile) -> Result<(JoinFile, String), Error> {
    let certified = rcgen::generate_simple_self_signed([TLS_NAME.to_owned()])
        .map_err(|cause| Error::Credentials(cause.to_string()))?;
    let (key_path, key) = (key_path(join_path), certified.signing_key.serialize_pem());
    write_private(&key_path, &key).at(&key_path)?;
    Ok((JoinFile { certificate: Some(certified.cert.pem()), ..join }, key))
}

/// The ending is one that no file of the user's will have.
fn key_path(join_path: &Path) -> PathBuf {
    join_path.with_added_extension("plagbench-key")
}

fn bind(address: SocketAddr) -> Result<TcpListener, Error> {
    let socket = TcpListener::bind(address).and_then(|socket| {
        SockRef::from(&socket).listen(BACKLOG)?;
        socket.set_nonblocking(true).map(|()| socket)
    });
    socket.map_err(|cause| Error::Listen { address, cause })
}

fn port_of(address: &str) -> Option<u16> {
    address.rsplit_once(':')?.1.parse().ok()
}

/// Numbers rather than the host's name, which other nodes often cannot resolve.
fn addresses(socket: &TcpListener, advertise: Option<&str>) -> Result<Vec<String>, Error> {
    let unknown = |cause| Error::Credentials(format!("this machine's addresses are unknown: {cause}"));
    let local = socket.local_addr().map_err(unknown)?;
    let mut hosts: Vec<IpAddr> = match advertise {
        Some(host) => match host.parse() {
            Ok(ip) => vec![ip],
            Err(_) if port_of(host).is_some() => return Ok(vec![host.to_owned()]),
            Err(_) => return Ok(vec![format!("{host}:{}", local.port())]),
        },
        None if local.ip().is_unspecified() => {
            let interfaces = if_addrs::get_if_addrs().map_err(unknown)?;
            interfaces.iter().map(if_addrs::Interface::ip).filter(|ip| ip.is_ipv4() || local.is_ipv6()).collect()
        }
        None => vec![local.ip()],
    };
    // Loopback answers or refuses at once, so it costs other nodes nothing to try it first.
    hosts.sort_by_key(|ip| !ip.is_loopback());
    Ok(hosts.into_iter().map(|ip| SocketAddr::new(ip, local.port()).to_string()).collect())
}

// Other systems cap the backlog at 128.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpStream;
    use std::time::Duration;

    use super::*;

    #[test]
    fn hundreds_of_workers_can_connect_before_the_first_is_accepted() {
        let listener = Listener::private("run").unwrap();
        let address = listener.socket.local_addr().unwrap();
        let connect = |_| TcpStream::connect_timeout(&address, Duration::from_secs(5)).ok();
        assert_eq!(Vec::from_iter((0..300).map_while(connect)).len(), 300);
    }
}
