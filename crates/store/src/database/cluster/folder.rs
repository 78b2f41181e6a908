//! The cluster's folder, and the account that PostgreSQL runs as.

use std::{
    fs::{self, DirBuilder, File},
    io,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd},
        unix::{
            fs::{DirBuilderExt, MetadataExt, fchown},
            process::CommandExt,
        },
    },
    path::{Path, PathBuf},
    process::Command,
};

use nix::{
    errno::Errno,
    fcntl::{AT_FDCWD, OFlag, openat},
    sys::stat::Mode,
    unistd::{Uid, User, mkfifo},
};

use crate::{Error, Result};

pub(super) const NAME: &str = "postgres";

const PRIVATE: Mode = Mode::S_IRUSR.union(Mode::S_IWUSR);

/// A socket's path ends at 103 bytes on macOS and 107 on Linux; its file name takes 14.
const LONGEST_SOCKET_FOLDER: usize = 88;

/// Holds `data`, the server's socket and log, and the locks.
#[derive(Debug)]
pub(super) struct Folder {
    path: PathBuf,
    handle: File,
    /// The user and group to run as, when this process is root. PostgreSQL refuses to be.
    account: Option<(u32, u32)>,
}

impl Folder {
    pub(super) fn open(data: &Path) -> Result<Self> {
        fs::create_dir_all(data).map_err(Error::file(data))?;
        let path = data.canonicalize().map_err(Error::file(data))?.join(NAME);
        let made = DirBuilder::new().mode(0o700).recursive(true).create(&path);
        made.map_err(Error::file(&path))?;
        let account = Uid::effective().is_root().then(|| account_for(&path)).transpose()?;
        let handle = open_for(account, AT_FDCWD, &path, OFlag::O_DIRECTORY);
        Ok(Self { handle: handle.map_err(Error::file(&path))?, path, account })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Opens or creates a file that the cluster's account can open too.
    pub(super) fn file(&self, name: &str) -> Result<File> {
        self.open_with(name, OFlag::O_WRONLY | OFlag::O_APPEND | OFlag::O_CREAT)
    }

    /// The FIFO's writing end. The server runs for as long as any process holds one.
    pub(super) fn lifeline(&self) -> Result<File> {
        let path = self.path.join("lifeline");
        match mkfifo(&path, PRIVATE) {
            Ok(()) | Err(Errno::EEXIST) => {}
            Err(errno) => return Err(Error::file(path)(errno.into())),
        }
        // Opening it for writing alone would wait for a reader.
        self.open_with("lifeline", OFlag::O_RDWR)
    }

    /// A shell that runs `script` as the cluster's account, with the folder in `$folder`.
    ///
    /// Where the folder's path is too long for a socket, or leads through a folder that the
    /// account cannot enter, Linux lets the script use an inherited descriptor in its place.
    pub(super) fn shell(&self, script: &str) -> Result<Command> {
        let mut shell = Command::new("/bin/sh");
        shell.arg("-c").arg(format!("exec 3<&0 </dev/null; folder=$1; shift\n{script}"));
        let folder =
            if self.needs_descriptor() { Path::new("/proc/self/fd/3") } else { &self.path };
        shell.arg("dynahill-postgres").arg(folder);
        shell.stdin(self.handle.try_clone().map_err(Error::file(&self.path))?);
        // The server must not see the hill's secrets, nor a Ctrl-C meant for one of its users.
        shell.env_clear().env("PATH", "/usr/bin:/bin").env("LC_ALL", "C");
        shell.current_dir("/").process_group(0);
        if let Some((user, group)) = self.account {
            shell.uid(user).gid(group);
        }
        Ok(shell)
    }

    pub(super) fn path_for_client(&self) -> PathBuf {
        if self.needs_descriptor() {
            return format!("/proc/self/fd/{}", self.handle.as_raw_fd()).into();
        }
        self.path.clone()
    }

    fn needs_descriptor(&self) -> bool {
        let is_closed = |(user, _)| {
            let mut above = self.path.ancestors().filter_map(|folder| folder.metadata().ok());
            above.any(|folder| folder.uid() != user && folder.mode() & 0o001 == 0)
        };
        // PostgreSQL reads its socket folder as a list, in which these have a meaning.
        let is_awkward = self.path.to_str().is_none_or(|path| path.contains([',', '"']));
        let is_long = self.path.as_os_str().len() > LONGEST_SOCKET_FOLDER;
        cfg!(target_os = "linux") && (is_long || is_awkward || self.account.is_some_and(is_closed))
    }

    fn open_with(&self, name: &str, flags: OFlag) -> Result<File> {
        let file = open_for(self.account, self.handle.as_fd(), Path::new(name), flags);
        file.map_err(Error::file(self.path.join(name)))
    }
}

/// Opens a file and hands it to `account`. Root does so in that account's own folder, where a
/// link must not lead it to give away anything else.
fn open_for(
    account: Option<(u32, u32)>,
    folder: BorrowedFd,
    path: &Path,
    flags: OFlag,
) -> io::Result<File> {
    let links = if account.is_some() { OFlag::O_NOFOLLOW } else { OFlag::empty() };
    let file = File::from(openat(folder, path, flags | links | OFlag::O_CLOEXEC, PRIVATE)?);
    if let Some((user, group)) = account {
        fchown(&file, Some(user), Some(group))?;
    }
    Ok(file)
}

/// The owner of the cluster or of the data folder, unless that is root.
fn account_for(path: &Path) -> Result<(u32, u32)> {
    let mut folders = path.ancestors().take(2).filter_map(|folder| folder.metadata().ok());
    let owner = folders.find(|folder| folder.uid() != 0).map(|folder| (folder.uid(), folder.gid()));
    let named = |name| User::from_name(name).ok()?.map(|it| (it.uid.as_raw(), it.gid.as_raw()));
    owner.or_else(|| named("postgres")).or_else(|| named("nobody")).ok_or_else(|| {
        let advice = "run as another user, or set DATABASE_URL";
        Error::Cluster(format!(
            "PostgreSQL cannot run as root, and there is no user `nobody`; {advice}"
        ))
    })
}
