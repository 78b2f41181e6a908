//! `--hill` at an address that does not answer, or answers nonsense.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    thread,
};

use serde_json::json;

use crate::{DUCK, Folder, archive, column};

/// The address of a server that reads each request, and then leaves the rest to `answer`.
fn server(mut answer: impl FnMut(&mut TcpStream) -> io::Result<()> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            // The command may hang up first.
            let _ = answer(&mut stream);
        }
    });
    url
}

/// `head` is the status, and any headers after it.
fn reply(head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head = format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

/// A server that gives these replies in turn.
fn answering(replies: Vec<Vec<u8>>) -> String {
    let mut replies = replies.into_iter();
    server(move |stream| stream.write_all(&replies.next().unwrap_or_default()))
}

fn set(rounds: u32, text: &str) -> Vec<u8> {
    let opponents = json!([{ "rank": 1, "warrior": 7, "file": "1.red" }]);
    let index = json!({ "run": 3, "rounds": rounds, "opponents": opponents }).to_string();
    reply("200 OK", archive(&[("set/set.json", &index), ("set/1.red", text)]))
}

#[track_caller]
fn refuses(url: &str, words: &str) -> String {
    let complaint = Folder::with(&[]).fails(&format!("benchmark dwarf.red --hill {url}"), words);
    assert!(complaint.contains(&format!("the hill at {url}/ ")), "{complaint}");
    complaint
}

#[test]
fn an_address_that_is_no_web_address_is_refused() {
    Folder::with(&[]).fails("benchmark dwarf.red --hill hill.example", "http:// or https://");
}

#[test]
fn a_hill_that_hangs_up_does_not_answer() {
    refuses(&server(|_| Ok(())), "does not answer");
}

#[test]
fn a_silent_hill_is_given_up() {
    refuses(
        &server(|stream| io::copy(stream, &mut io::sink()).map(drop)),
        "does not answer in time",
    );
}

#[test]
fn an_endless_answer_is_cut_off() {
    let url = server(|stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?;
        io::copy(&mut io::repeat(0), stream).map(drop)
    });
    refuses(&url, "sends more than 32 MiB");
}

#[test]
fn each_kind_of_nonsense_is_named() {
    for (answer, words) in [
        (b"220 mail.example ready\r\n\r\n".to_vec(), "does not answer in HTTP"),
        (reply("200 OK", "<h1>Welcome</h1>"), "it is not a whole .tar.gz"),
        (reply("200 OK", archive(&[("duck.red", DUCK)])), "it has no valid set.json"),
        (set(4_000_000_000, DUCK), "no bout has 4000000000 rounds"),
        (set(2, "jmp nowhere"), "rank 1 is no warrior"),
        (reply("304 Not Modified", ""), "answers 304"),
        (reply("404 Not Found", ""), "is that the address of a DynaHill's home page?"),
        (reply("429 Too Many Requests\r\nRetry-After: 9", ""), "try again in 9 s"),
        (reply("500 Internal Server Error", ""), "answers 500"),
    ] {
        refuses(&answering(vec![answer]), words);
    }
}

#[test]
fn a_hills_words_cannot_steer_the_terminal() {
    let refusal = reply("400 Bad Request", json!({ "message": "\x1b[2Jgone" }).to_string());
    assert!(!refuses(&answering(vec![refusal]), "gone").contains('\x1b'));
}

#[test]
fn nonsense_does_not_replace_the_kept_set() {
    let url = answering(vec![set(2, DUCK), reply("200 OK", "Under repair")]);
    let (folder, arguments) =
        (Folder::with(&[]), format!("benchmark dwarf.red --hill {url} --json"));
    let (_, first, _) = folder.run(&arguments);
    assert_eq!(column(&first.parse().unwrap(), "name"), json!(["Duck"]));
    for cause in ["not a whole .tar.gz", "does not answer"] {
        let (code, printed, said) = folder.run(&arguments);
        assert_eq!((code, &printed), (0, &first));
        assert!(said.contains(cause) && said.contains("perhaps outdated"), "{said}");
    }
}

#[test]
fn a_set_that_cannot_be_kept_is_still_fought() {
    let folder = Folder::with(&[("cache", "A file is in the way.")]);
    let url = answering(vec![set(2, DUCK)]);
    let (code, printed, said) = folder.run(&format!("benchmark dwarf.red --hill {url}"));
    assert!(code == 0 && printed.ends_with("score 100.0\n"), "{printed}{said}");
    assert!(said.contains("warning: cannot keep"), "{said}");
}
