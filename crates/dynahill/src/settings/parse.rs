//! The forms that settings' values take.

use std::{
    env,
    net::{SocketAddr, ToSocketAddrs},
    ops::RangeInclusive,
    path::PathBuf,
    time::Duration,
};

const YEAR: Duration = Duration::from_secs(366 * 24 * 3600);

pub fn number(range: RangeInclusive<usize>) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            format!("it must be a whole number from {} to {}", range.start(), range.end())
        })
    }
}

pub fn threads(text: &str) -> Result<usize, String> {
    number(1..=pmars::MAX_THREADS)(text)
}

pub fn rounds(text: &str) -> Result<u32, hill::BadRule> {
    hill::Rules::check_rounds(text.parse().unwrap_or(0))
}

pub fn segment_size(text: &str) -> Result<u32, hill::BadRule> {
    hill::Rules::check_segment_size(text.parse().unwrap_or(0))
}

pub fn boolean(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("it must be true or false"),
    }
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = humantime::parse_duration(&text.to_lowercase()).ok();
    let duration = duration.filter(|duration| (Duration::from_secs(1)..=YEAR).contains(duration));
    duration.ok_or("it must be a time from 1 second to 366 days, such as 30s, 90m, 6h or 1d")
}

pub fn unless_off(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.eq_ignore_ascii_case("off"))
}

pub fn interval(text: &str) -> Result<Option<Duration>, String> {
    unless_off(text).map(duration).transpose().map_err(|rule| format!("{rule}, or `off`"))
}

pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    first.ok_or("it must be an address and a port, such as 127.0.0.1:8080 or [::]:8080")
}

/// A site's address, without a closing slash. The site's links begin at the root, so it has no path.
pub fn site_url(text: &str) -> Result<String, &'static str> {
    let url = text.trim_end_matches('/');
    let host = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"));
    let is_host = |host: &&str| {
        !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c))
    };
    host.filter(is_host)
        .map(|_| url.to_owned())
        .ok_or("it must be like https://hill.example.org, without a path")
}

/// A path, in which `~/` means the home folder as it would to a shell.
pub fn path(text: &str) -> Result<PathBuf, &'static str> {
    match text.strip_prefix("~/") {
        Some(rest) => env::home_dir().map(|home| home.join(rest)).ok_or("there is no home folder"),
        None => Ok(text.into()),
    }
}
