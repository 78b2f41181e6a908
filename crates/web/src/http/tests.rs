//! The limits in time, on a paused clock.

use std::{convert::Infallible, time::Duration};

use axum::body::Body;
use futures_util::{StreamExt, stream};
use tokio::time::{advance, sleep};

use super::{Client, Limiter, gate::read_body};

#[tokio::test(start_paused = true)]
async fn a_body_has_60_seconds_to_arrive() {
    let read = async |millis| {
        let chunks =
            stream::iter([(0, "early "), (millis, "late")]).then(async |(millis, text)| {
                sleep(Duration::from_millis(millis)).await;
                Ok::<_, Infallible>(text)
            });
        let (kept, read) = read_body(Body::from_stream(chunks), 100).await;
        (kept, read.map_err(|error| error.code))
    };
    assert_eq!(read(59_990).await, ("early late".into(), Ok(())));
    assert_eq!(read(60_010).await, ("early ".into(), Err("too_slow")));
}

#[tokio::test(start_paused = true)]
async fn an_allowance_is_exact_and_the_wait_that_is_named_is_enough() {
    let client = Client([192, 0, 2, 1].into());
    for (allowance, seconds) in [(1, 60), (7, 9), (120, 1), (300, 1), (3000, 1)] {
        let limiter = Limiter::per_minute(allowance, "posts");
        assert!((0..allowance).all(|_| limiter.admit(client).is_ok()));
        let refusal = limiter.admit(client).unwrap_err();
        assert!(refusal.message.contains(&format!("in {seconds} second")), "{}", refusal.message);
        advance(Duration::from_secs(seconds)).await;
        assert!(limiter.admit(client).is_ok());
    }
}
