//! The worst that one client can do, one kind at a time.

use std::{
    io,
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use serde_json::json;
use tokio::{io::AsyncWriteExt, task::JoinSet, time::sleep};

use crate::{client::Client, melee, support::warrior};

/// How long a connection that does nothing is kept, before the next one takes its place.
const HOLD: Duration = Duration::from_secs(5);
const PASSWORD: &str = "a-long-password";

#[derive(Clone, Copy, Debug)]
pub enum Flood {
    SilentConnections,
    UnfinishedHeaders,
    UnfinishedForms,
    UnreadPages,
    ReturnedForms,
    Downloads,
    Trials,
    Comparisons,
    Challenges,
    Records,
    Autopsies,
    OptimaSteps,
    SlowChecks,
    SlowMails,
    LargeMails,
    BlankMails,
    KillMails,
    PasswordMails,
    TaggedAddresses,
    Withdrawals,
    SignUps,
    SignIns,
    AccountFiles,
}

/// What the floods aim at.
#[derive(Clone)]
pub struct Targets {
    /// The warriors with the largest pages.
    pages: [u64; 2],
    /// The token of an account with the largest warriors.
    token: String,
}

/// Each flood, and how many requests it keeps going at once.
pub const ALL: [(Flood, usize); 23] = [
    (Flood::SilentConnections, 1100),
    (Flood::UnfinishedHeaders, 1100),
    (Flood::UnfinishedForms, 150),
    (Flood::UnreadPages, 150),
    (Flood::ReturnedForms, 60),
    (Flood::Downloads, 60),
    (Flood::Trials, 20),
    (Flood::Comparisons, 20),
    (Flood::Challenges, 20),
    (Flood::Records, 20),
    (Flood::Autopsies, 20),
    (Flood::OptimaSteps, 20),
    (Flood::SlowChecks, 60),
    (Flood::SlowMails, 20),
    (Flood::LargeMails, 30),
    (Flood::BlankMails, 30),
    (Flood::KillMails, 20),
    (Flood::PasswordMails, 20),
    (Flood::TaggedAddresses, 20),
    (Flood::Withdrawals, 4),
    (Flood::SignUps, 20),
    (Flood::SignIns, 20),
    (Flood::AccountFiles, 60),
];

/// A number that no other entry, mail or address has had.
pub fn next_number() -> u32 {
    static NUMBER: AtomicU32 = AtomicU32::new(1);
    NUMBER.fetch_add(1, Ordering::Relaxed)
}

/// An entry that is no twin, with `extra` lines in it.
pub fn entry(name: &str, extra: &str) -> String {
    let number = next_number();
    let lines = format!("dat {}, {}\n{extra}\n     end", number / 8000, number % 8000);
    warrior(name, 2364).replace("     end", &lines)
}

/// A legal source of nearly the most bytes, most of them `text`.
fn large(text: &str) -> String {
    entry("Large", &format!("for 0\n{}\nrof", text.repeat(260_000 / text.len())))
}

fn slow() -> String {
    entry("Slow", "for 65534\nfor 36\nrof\nrof")
}

pub async fn prepare(client: Client) -> io::Result<Targets> {
    for _ in 0..8 {
        client.enter(&entry("Target", ";password right")).await?;
    }
    let other = Client { address: [127, 0, 0, 99].into(), ..client };
    let quotes = entry("Large", &format!(";strategy {}", "\"".repeat(260_000)));
    let pages = [other.enter(&large("#1")).await?.0, other.enter(&quotes).await?.0];
    let token = client.sign_up("Target", PASSWORD).await?;
    client.sign_in("Target", PASSWORD).await?;
    for _ in 0..8 {
        client.enter_as(Some(&token), &large("#1")).await?;
    }
    Ok(Targets { pages, token })
}

impl Flood {
    /// It goes on until `tasks` is dropped.
    pub fn start(self, at_once: usize, client: Client, targets: &Targets, tasks: &mut JoinSet<()>) {
        for _ in 0..at_once {
            let targets = targets.clone();
            tasks.spawn(async move {
                loop {
                    let _ = self.once(client, &targets).await;
                    // The flood shares the server's cores, which one from elsewhere would not.
                    sleep(Duration::from_millis(20 + 2 * at_once as u64)).await;
                }
            });
        }
    }

    async fn once(self, client: Client, Targets { pages, token }: &Targets) -> io::Result<()> {
        let number = next_number();
        let hold = async |to, bytes: String| {
            let mut stream = client.connect(to).await?;
            stream.write_all(bytes.as_bytes()).await?;
            sleep(HOLD).await;
            Ok(())
        };
        let ask = async |path: &str, body: String| client.ask(path, &body).await.map(drop);
        let send = async |sender: String, text: String| client.send(&sender, number, &text).await;
        let stranger = format!("stranger{number}@example.org");
        let form = "POST /submit HTTP/1.1\r\ncontent-length: 1048576\r\n\r\nsource=";
        let [imps, nano] = [melee::IMPS, melee::NANO_IMPS].map(|source| json!({"source": source}));
        match self {
            Self::SilentConnections => {
                let to = if number.is_multiple_of(20) { client.mail } else { client.site };
                hold(to, String::new()).await
            }
            Self::UnfinishedHeaders => {
                hold(client.site, format!("GET / HTTP/1.1\r\nx: {}", "x".repeat(80_000))).await
            }
            Self::UnfinishedForms => {
                hold(client.site, form.to_owned() + &"x".repeat(1_000_000)).await
            }
            Self::UnreadPages => {
                let id = pages[number as usize % 2];
                let request = |n| format!("GET /warriors/{id}?x={number}-{n} HTTP/1.1\r\n\r\n");
                hold(client.site, (0..5).map(request).collect()).await
            }
            Self::ReturnedForms => {
                hold(client.site, form.to_owned() + &"\"".repeat((1 << 20) - "source=".len())).await
            }
            Self::Downloads => {
                let path = ["/sources.tar.gz", "/api/v1/runs/1"][number as usize % 2];
                hold(client.site, format!("GET {path}?x={number} HTTP/1.1\r\n\r\n")).await
            }
            Self::Trials => ask("/api/v1/trial", entry("Trial", "")).await,
            Self::Comparisons => {
                ask("/api/v1/compare", json!({"first": nano, "second": nano}).to_string()).await
            }
            Self::Challenges => {
                ask("/api/v1/challenge?opponent=1&rounds=1000", melee::NANO_IMPS.to_owned()).await
            }
            Self::Records => {
                let body = json!({"warrior": imps, "opponent": nano, "round": 4}).to_string();
                let head = format!(
                    "POST /api/v1/workbench/record HTTP/1.1\r\ncontent-length: {}",
                    body.len()
                );
                hold(client.site, format!("{head}\r\n\r\n{body}")).await
            }
            Self::Autopsies => {
                let body = json!({"warrior": nano, "opponents": vec![imps; 20]});
                ask("/api/v1/workbench/autopsy", body.to_string()).await
            }
            Self::OptimaSteps => ask("/api/v1/optima?core=1000000&mod=1", String::new()).await,
            Self::SlowChecks => ask("/api/v1/check", slow()).await,
            Self::SlowMails => send(stranger, (0..8).map(|_| slow()).collect()).await,
            Self::LargeMails => {
                let extra = format!(";password word\n;strategy {}", "x".repeat(250_000));
                let eight = (0..8).map(|_| entry("Large", &extra)).collect();
                send("large@example.org".to_owned(), eight).await
            }
            Self::BlankMails => send(stranger, "\n".repeat(1_000_000)).await,
            Self::KillMails => {
                let passwords = ";password a\n;password b\n;password c\n;password d\n";
                send(stranger, passwords.to_owned() + &";kill Target\n".repeat(8)).await
            }
            Self::PasswordMails => {
                let eight = (0..8).map(|_| entry("Many", ";password word")).collect();
                send("many@example.org".to_owned(), eight).await
            }
            Self::TaggedAddresses => {
                let eight = (0..8).map(|_| entry("Tagged", "")).collect();
                send(format!("me+{number}@example.org"), eight).await
            }
            Self::Withdrawals => {
                let noise =
                    (0..4000u32).map(|n| hill::keyed_hash(&number.to_le_bytes(), &n.to_le_bytes()));
                let noise: String = noise.flatten().map(|byte| format!("{byte:02x}")).collect();
                client.withdraw(client.enter(&entry("Large", &format!(";{noise}"))).await?).await
            }
            Self::SignUps => client.sign_up(&format!("Author {number}"), PASSWORD).await.map(drop),
            // A right password counts against no limit, and costs as much as a wrong one.
            Self::SignIns => client.sign_in("Target", PASSWORD).await,
            Self::AccountFiles => {
                let head = format!("GET /api/v1/me/data HTTP/1.1\r\nauthorization: Bearer {token}");
                hold(client.site, format!("{head}\r\n\r\n")).await
            }
        }
    }
}
